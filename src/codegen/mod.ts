/**
 * The generator: validates a project's declarations against each platform's API, and returns the files to write.
 * @module
 */
import type { BuildProfile } from "../declaration/mod.ts";
import { compileSurface } from "./compile.ts";
import { type Diagnostic, Diagnostics } from "./diagnostics.ts";
import { detectDrift } from "./drift/mod.ts";
import { emitBase } from "./emit/base.ts";
import { emitCatalog } from "./emit/catalog.ts";
import { emitGolden } from "./emit/golden.ts";
import { emitDocumentation } from "./emit/manifest.ts";
import type { FileMap } from "./emit/module.ts";
import { emitRegistry } from "./emit/registry.ts";
import { emitReplyTypes } from "./emit/reply_types.ts";
import { emitRequestTypes } from "./emit/requests.ts";
import { emitSearch } from "./emit/search.ts";
import { emitTypes } from "./emit/types.ts";
import type { Project } from "./sources.ts";

export { type Diagnostic, formatDiagnostic } from "./diagnostics.ts";
export type { FileMap } from "./emit/module.ts";
export type { Project } from "./sources.ts";

/** The result of {@link generateFiles}. The files are complete only if `diagnostics` is empty. */
export interface GenerationResult {
  diagnostics: Diagnostic[];
  /** The files under `generated/`. */
  generated: FileMap;
  /** The files under `golden/`, for the current declarations. */
  golden: FileMap;
}

const EMITTERS = [
  emitRegistry,
  emitTypes,
  emitCatalog,
  emitSearch,
  emitDocumentation,
  emitBase,
  emitRequestTypes,
  emitReplyTypes,
];

/** Generates the files for `profiles` in memory, without writing them. */
export async function generateFiles(project: Project, profiles: readonly BuildProfile[]): Promise<GenerationResult> {
  const diagnostics = new Diagnostics();
  const generated: FileMap = new Map();
  const golden: FileMap = new Map();
  for (const profile of profiles) {
    await diagnostics.captureErrors(`profiles/${profile.name}`, profile.name, async () => {
      const surface = await compileSurface(project, profile, diagnostics);
      if (diagnostics.items.length > 0) return;
      for (const [file, text] of EMITTERS.flatMap((emit) => [...emit(surface)])) {
        generated.set(`generated/${profile.name}/${file}`, text);
      }
      for (const [file, text] of emitGolden(surface)) golden.set(`golden/${profile.name}/${file}`, text);
    });
  }
  return { diagnostics: diagnostics.items, generated, golden };
}

async function readDirectory(project: Project, directory: string): Promise<FileMap> {
  const files = await project.listFiles(directory);
  return new Map(await Promise.all(files.map(async (file) => [file, await project.readFile(file)] as const)));
}

function listFileMismatches(actual: FileMap, expected: FileMap): string[] {
  return [...new Set([...expected.keys(), ...actual.keys()])].filter((file) => actual.get(file) !== expected.get(file))
    .map((file) => `${file} is ${!actual.has(file) ? "missing" : expected.has(file) ? "stale" : "orphaned"}`);
}

/**
 * Compares the project's committed files with a generation result. Returns the report's lines, or none if they match.
 */
export async function checkCommittedFiles(
  project: Project,
  { generated, golden }: GenerationResult,
): Promise<string[]> {
  const reviewed = await readDirectory(project, "golden");
  const drift = detectDrift(reviewed, golden)
    .map(({ subject, description, widens }) => `${widens ? "WIDENS " : "changes"} ${subject}: ${description}`);
  const goldenErrors = drift.length > 0 ? drift : listFileMismatches(reviewed, golden);
  const generatedErrors = listFileMismatches(await readDirectory(project, "generated"), generated);
  return [
    ...goldenErrors.length > 0
      ? [...goldenErrors, "If these changes are intended, run the generator with --golden, and commit the diff."]
      : [],
    ...generatedErrors.length > 0 ? [...generatedErrors, "Run the generator without --check."] : [],
  ];
}
