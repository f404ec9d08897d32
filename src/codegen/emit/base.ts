import { sortEntries } from "../shape.ts";
import { isSharedCode, type Located } from "../sources.ts";
import type { Surface } from "../surface.ts";
import { type FileMap, formatBlock, formatDataBlock, formatModule, formatTypeImport } from "./module.ts";

const formatDeclarations = (declarations: Map<string, Located<unknown>>): string =>
  formatDataBlock(sortEntries(declarations).map(([name, { value }]) => [name, value]), "  ");

/** Emits the declarations that an extension project's generator inherits. The runtime never loads them. */
export function emitBase(surface: Surface): FileMap {
  if (surface.base) return new Map();
  const { tools, curation, code } = surface;
  const base = formatBlock([
    ["tools", JSON.stringify(tools.map(({ spec }) => spec.name))],
    ["endpoints", formatDeclarations(curation.endpoints)],
    ["views", formatDeclarations(curation.views)],
    ["decisions", formatDeclarations(curation.decisions)],
    ["rates", formatDeclarations(curation.rates)],
    ["code", JSON.stringify([...code.keys()].filter(isSharedCode).sort())],
  ]);
  return new Map([["base.ts", formatModule(formatTypeImport("Base", surface), `export const base: Base = ${base};`)]]);
}
