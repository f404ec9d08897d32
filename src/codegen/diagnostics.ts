/** A code never changes its meaning, and is never reused. */
const DIAGNOSTIC_CODES = {
  internal: "GEN000",
  unknownMethod: "GEN001",
  unknownField: "GEN002",
  unknownResponseField: "GEN003",
  unboundField: "GEN004",
  unsupportedIdentity: "GEN005",
  riskTooLow: "GEN006",
  missingCode: "GEN007",
  orphanedCode: "GEN008",
  nameCollision: "GEN009",
  invalidName: "GEN010",
  refusedSchema: "GEN011",
  invalidExample: "GEN012",
  noTools: "GEN013",
  missingFacts: "GEN014",
  typeMismatch: "GEN015",
  contradiction: "GEN016",
  unusedFacts: "GEN017",
  missingSection: "GEN018",
  orphanedAsset: "GEN019",
  unknownReference: "GEN020",
  textTooLong: "GEN021",
  missingAsset: "GEN022",
  invalidDecision: "GEN023",
  invalidSection: "GEN024",
  incompatibleSdk: "GEN025",
  missingTranslation: "GEN026",
} as const;

/** The project lacks a package that the generator needs. The message is the package's name. */
export class MissingPackageError extends Error {}

/** One error in a project's declarations. */
export interface Diagnostic {
  code: string;
  file: string;
  /** The name of the tool, endpoint or asset. */
  subject: string;
  problem: string;
  fix: string;
}

/** Records a diagnostic for one subject. */
export type ErrorReporter = (kind: keyof typeof DIAGNOSTIC_CODES, problem: string, fix: string) => void;

/** Collects the diagnostics of a run, so that generation can continue after an error. */
export class Diagnostics {
  readonly items: Diagnostic[] = [];

  createReporter(file: string, subject: string): ErrorReporter {
    return (kind, problem, fix) => this.items.push({ code: DIAGNOSTIC_CODES[kind], file, subject, problem, fix });
  }

  /** Runs `operation`. If it throws, records the error as a diagnostic of `subject` and returns `undefined`. */
  async captureErrors<T>(
    file: string,
    subject: string,
    operation: (reportError: ErrorReporter) => T | Promise<T>,
  ): Promise<T | undefined> {
    const reportError = this.createReporter(file, subject);
    try {
      return await operation(reportError);
    } catch (error) {
      if (error instanceof MissingPackageError) {
        const fix = `Run \`npm install --save-dev ${error.message}\`.`;
        return void this.createReporter("package.json", error.message)(
          "incompatibleSdk",
          "The package is not installed.",
          fix,
        );
      }
      reportError(
        "internal",
        String(error),
        "Correct the declaration if the error refers to it. Otherwise this is a bug in the generator.",
      );
    }
  }
}

/** Formats a diagnostic for the terminal. */
export function formatDiagnostic({ code, file, subject, problem, fix }: Diagnostic): string {
  return `${code} ${file}: ${subject}: ${problem}\n  fix: ${fix}`;
}
