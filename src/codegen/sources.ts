import type { Decision, EndpointFacts, RateLimit, ToolDeclaration, ViewDeclaration } from "../declaration/mod.ts";
import type { Diagnostics } from "./diagnostics.ts";
import { getAnnotatedType, getNodeName, parseModule } from "./parse_types.ts";

/** The generator's interface to a project's files. Paths are relative to the root, with forward slashes. */
export interface Project {
  /** Lists the files under `directory` recursively, in a stable order. Returns none if it does not exist. */
  listFiles(directory: string): Promise<string[]>;
  readFile(path: string): Promise<string>;
  importModule(path: string): Promise<Record<string, unknown>>;
  /** Reads a file of an installed package. */
  readPackageFile(specifier: string): Promise<string>;
  /** Loads an installed package, in the version that the project has. */
  requirePackage(specifier: string): unknown;
  /** The module specifier that generated files import their types from. Unset for this package itself. */
  declarationModule?: string;
}

/** A declaration, with the file that contains it. */
export interface Located<T> {
  file: string;
  value: T;
}

/** The declarations under `curation/<platform>/`. */
export interface Curation {
  tools: Map<string, Located<ToolDeclaration>>;
  endpoints: Map<string, Located<EndpointFacts>>;
  views: Map<string, Located<ViewDeclaration>>;
  decisions: Map<string, Located<Decision>>;
  rates: Map<string, Located<RateLimit>>;
}

/** The name of the export that implements each handler, codec and view, by a key such as `Handler:im.send_message`. */
export type CodeExports = Map<string, Located<string>>;

const CODE_TYPES = ["Handler", "Codec", "BatchCodec", "View"];

/** Returns true if `key` is a codec's or a view's, which any tool may use. */
export const isSharedCode = (key: string): boolean => !key.startsWith("Handler:");

function addDeclaration<T>(
  declarations: Map<string, Located<T>>,
  name: string,
  declaration: Located<T>,
  diagnostics: Diagnostics,
): void {
  const existing = declarations.get(name);
  if (!existing) declarations.set(name, declaration);
  else {diagnostics.createReporter(declaration.file, name)(
      "nameCollision",
      `The name is also declared in ${existing.file}.`,
      "Remove one of the declarations.",
    );}
}

const listModules = async (project: Project, directory: string): Promise<string[]> =>
  (await project.listFiles(directory)).filter((file) => file.endsWith(".ts"));

export async function loadCuration(project: Project, platform: string, diagnostics: Diagnostics): Promise<Curation> {
  const curation: Curation = {
    tools: new Map(),
    endpoints: new Map(),
    views: new Map(),
    decisions: new Map(),
    rates: new Map(),
  };
  for (const file of await listModules(project, `curation/${platform}`)) {
    const module = await diagnostics.captureErrors(file, "module", () => project.importModule(file));
    for (const [exportName, declarations] of Object.entries(curation)) {
      for (const [name, value] of Object.entries(module?.[exportName] ?? {})) {
        addDeclaration(declarations, name, { file, value }, diagnostics);
      }
    }
  }
  return curation;
}

function* listImplementations(source: string): Generator<[key: string, exported: string]> {
  for (const statement of parseModule(source)) {
    if (statement.type !== "ExportNamedDeclaration" || statement.declaration?.type !== "VariableDeclaration") continue;
    for (const { id } of statement.declaration.declarations) {
      const type = getAnnotatedType(id);
      if (id.type !== "Identifier" || type?.type !== "TSTypeReference") continue;
      const typeName = getNodeName(type.typeName);
      const subject = type.typeArguments?.params[0];
      if (CODE_TYPES.includes(typeName) && subject?.type === "TSLiteralType") {
        yield [`${typeName}:${getNodeName(subject.literal)}`, id.name];
      }
    }
  }
}

/**
 * Finds the handlers, codecs and views. Modules are parsed and not imported, since they depend on the generated files.
 */
export async function findCode(project: Project, platform: string, diagnostics: Diagnostics): Promise<CodeExports> {
  const code: CodeExports = new Map();
  for (const file of await listModules(project, `handlers/${platform}`)) {
    const source = await project.readFile(file);
    const implementations = await diagnostics.captureErrors(file, "module", () => [...listImplementations(source)]);
    for (const [key, value] of implementations ?? []) addDeclaration(code, key, { file, value }, diagnostics);
  }
  return code;
}
