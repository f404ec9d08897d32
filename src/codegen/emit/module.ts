/** File contents by path. */
export type FileMap = Map<string, string>;

/** Joins `parts` into the text of a generated TypeScript module. */
export const formatModule = (...parts: string[]): string =>
  `// Generated from the curation by gen.ts. Do not edit.\n${parts.join("\n\n")}\n`;

/** Formats an object literal or an interface body with one member per line, to keep diffs small. */
export function formatBlock(members: Iterable<readonly [string, string]>, indent = "", terminator = ","): string {
  const lines = [...members].map(([key, value]) => `${indent}  ${JSON.stringify(key)}: ${value}${terminator}\n`);
  return lines.length === 0 ? "{}" : `{\n${lines.join("")}${indent}}`;
}

/** Like {@link formatBlock}, with each value serialized as JSON. */
export const formatDataBlock = (members: Iterable<readonly [string, unknown]>, indent = ""): string =>
  formatBlock([...members].map(([key, value]) => [key, JSON.stringify(value)]), indent);

/** Formats the import of the type `name`, for a file that is `depth` directories below the project root. */
export const formatTypeImport = (
  name: string,
  { declarationModule }: { declarationModule?: string },
  depth = 2,
): string =>
  `import type { ${name} } from "${declarationModule ?? `${"../".repeat(depth)}src/declaration/compiled.ts`}";`;
