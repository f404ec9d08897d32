import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { MissingPackageError } from "./diagnostics.ts";
import { checkCommittedFiles, type FileMap, formatDiagnostic, generateFiles, type Project } from "./mod.ts";
import type { BuildProfile } from "../declaration/mod.ts";

const USAGE = `Usage: gen.ts [--golden | --check]

Writes generated/ from the declarations.
  --golden  Also rewrite golden/
  --check   Write nothing, and fail if either directory is out of date`;

/** Returns a `Project` backed by the directory `root`. */
export function openProject(root: URL): Project {
  const rootPath = fileURLToPath(root);
  const require = createRequire(new URL("package.json", root));
  function resolvePackage(specifier: string): string {
    try {
      return require.resolve(specifier);
    } catch {
      throw new MissingPackageError(/^(@[^/]+\/)?[^/]+/.exec(specifier)![0]);
    }
  }
  return {
    async listFiles(directory) {
      if (!existsSync(join(rootPath, directory))) return [];
      const entries = await readdir(join(rootPath, directory), { recursive: true, withFileTypes: true });
      return entries.filter((entry) => entry.isFile() && !entry.name.startsWith("."))
        .map((entry) => relative(rootPath, join(entry.parentPath, entry.name)).replaceAll(sep, "/")).sort();
    },
    readFile: (path) => readFile(join(rootPath, path), "utf8"),
    importModule: (path) => import(new URL(path, root).href),
    readPackageFile: (specifier) => readFile(resolvePackage(specifier), "utf8"),
    requirePackage: (specifier) => require(resolvePackage(specifier)),
  };
}

async function replaceDirectory(root: URL, directory: string, files: FileMap): Promise<void> {
  const rootPath = fileURLToPath(root);
  await rm(join(rootPath, directory), { recursive: true, force: true });
  for (const [path, text] of files) {
    await mkdir(dirname(join(rootPath, path)), { recursive: true });
    await writeFile(join(rootPath, path), text);
  }
}

/** The options of {@link runGenerator}. */
export interface GeneratorOptions {
  /** The directory that contains `curation/`. The URL must end with a slash. */
  root: URL;
  /** One profile for each platform under `curation/`. */
  profiles: readonly BuildProfile[];
  /** The command-line arguments: none, `--golden` or `--check`. */
  args: string[];
  /** The module specifier that generated files import their types from. The default is a path to `src/declaration/`. */
  declarationModule?: string;
}

/** Runs the generator, prints any errors, and returns the exit code. */
export async function runGenerator({ root, profiles, args, declarationModule }: GeneratorOptions): Promise<number> {
  const unknownArgument = args.find((argument) => argument !== "--golden" && argument !== "--check");
  if (unknownArgument) {
    const isHelp = unknownArgument === "--help" || unknownArgument === "-h";
    console.error(isHelp ? USAGE : `Unknown argument "${unknownArgument}".\n\n${USAGE}`);
    return isHelp ? 0 : 2;
  }
  const flags = { golden: args.includes("--golden"), check: args.includes("--check") };
  const project = { ...openProject(root), declarationModule };
  const generation = await generateFiles(project, profiles);
  const errors = generation.diagnostics.map(formatDiagnostic);
  if (errors.length === 0 && flags.check) errors.push(...await checkCommittedFiles(project, generation));
  errors.forEach((error) => console.error(error));
  if (errors.length > 0) return 1;
  if (!flags.check) await replaceDirectory(root, "generated", generation.generated);
  if (flags.golden) await replaceDirectory(root, "golden", generation.golden);
  return 0;
}
