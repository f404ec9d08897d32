/**
 * Edits one MCP server's entry in a JSONC or TOML document, and leaves the remaining text unchanged.
 * @module
 */
import { isDeepStrictEqual } from "node:util";
import { getByPath, isRecord, type UnknownRecord } from "../../utils/json.ts";
import { SetupError } from "./errors.ts";
import {
  findNodeAtLocation,
  type ParseError,
  parseJsonc,
  parseToml,
  parseTree,
  patchToml,
  printParseErrorCode,
  stringifyToml,
} from "./libraries.ts";

/** The key of the table of servers, and the server's name. */
export type EntryPath = [section: string, name: string];

export interface ConfigFormat {
  /** Throws if `text` is invalid. An empty document is an empty object. */
  parseDocument(text: string): unknown;
  /** Returns `text` with `entry` at `path`. `entry` has every key of the current entry. */
  writeEntry(text: string, path: EntryPath, entry: UnknownRecord): string;
}

const detectLineEnding = (text: string): string => text.includes("\r\n") ? "\r\n" : "\n";

const endLastLine = (text: string): string => !text || text.endsWith("\n") ? text : text + detectLineEnding(text);

const replaceEntry = (document: UnknownRecord, [section, name]: EntryPath, entry: UnknownRecord): UnknownRecord => (
  { ...document, [section]: { ...document[section] as UnknownRecord, [name]: entry } }
);

/** Replaces or inserts the value at `path`. The library's `modify` is not used, because it reformats adjacent lines. */
function setJsonValue(text: string, path: string[], value: unknown): string {
  const root = parseTree(text)!;
  const lineEnding = detectLineEnding(text);
  const indentUnit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const startLine = (depth: number): string => lineEnding + indentUnit.repeat(depth);
  const serialized = JSON.stringify(value, null, indentUnit).replaceAll("\n", startLine(path.length));
  const node = findNodeAtLocation(root, path);
  if (node) return text.slice(0, node.offset) + serialized + text.slice(node.offset + node.length);
  const parentPath = path.slice(0, -1);
  const parent = findNodeAtLocation(root, parentPath);
  if (!parent) return setJsonValue(text, parentPath, { [path.at(-1)!]: value });
  // The property becomes the first, after any comment on the line of the opening brace.
  const offset = parent.offset + /^\{([ \t]*\/\/[^\r\n]*)?/.exec(text.slice(parent.offset))![0].length;
  const suffix = parent.children!.length > 0 ? "," : text[offset] === "}" ? startLine(parentPath.length) : "";
  const property = `${startLine(path.length)}${JSON.stringify(path.at(-1))}: ${serialized}${suffix}`;
  return text.slice(0, offset) + property + text.slice(offset);
}

/** Sets only the values that differ between `current` and `next`, so that comments between them are kept. */
function mergeJsonValue(text: string, path: string[], current: unknown, next: unknown): string {
  if (isDeepStrictEqual(current, next)) return text;
  if (!isRecord(current) || !isRecord(next)) return setJsonValue(text, path, next);
  return Object.keys(next).reduce(
    (result, key) => mergeJsonValue(result, [...path, key], current[key], next[key]),
    text,
  );
}

export const JSONC_FORMAT: ConfigFormat = {
  parseDocument(text) {
    const errors: ParseError[] = [];
    const document = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors.length === 0) return document === undefined ? {} : document;
    const lineNumber = text.slice(0, errors[0].offset).split("\n").length;
    const code = printParseErrorCode(errors[0].error);
    throw new SetupError({
      en: `line ${lineNumber} is not valid JSON (${code})`,
      zh: `第 ${lineNumber} 行不是有效的 JSON（${code}）`,
    });
  },
  writeEntry(text, path, entry) {
    const source = parseTree(text) ? text : `${endLastLine(text)}{}${detectLineEnding(text)}`;
    return mergeJsonValue(source, path, getByPath(this.parseDocument(source), path), entry);
  },
};

export const TOML_FORMAT: ConfigFormat = {
  parseDocument(text) {
    try {
      return parseToml(text);
    } catch (error) {
      // The parser's message quotes the line, which may contain another server's secret.
      const { line = "?" } = error as { line?: number };
      throw new SetupError({ en: `line ${line} is not valid TOML`, zh: `第 ${line} 行不是有效的 TOML` });
    }
  },
  writeEntry(text, path, entry) {
    const document = parseToml(text);
    if (!getByPath(document, path)) {
      const { env, ...fields } = entry;
      const header = path.join(".");
      const tables = `${text.trim() && "\n"}[${header}]\n${stringifyToml(fields)}\n[${header}.env]\n${
        stringifyToml(env)
      }`;
      const appended = endLastLine(text) + tables.replaceAll("\n", detectLineEnding(text));
      try {
        parseToml(appended);
        return appended;
      } catch {
        // The section is an inline table, which a table header cannot extend.
      }
    }
    return patchToml(text, replaceEntry(document, path, entry));
  },
};

/** Returns `text` with the entry at `path` replaced by `updateEntry(current)`, after verifying that nothing else changed. */
export function editEntry(
  text: string,
  { format, path }: { format: ConfigFormat; path: EntryPath },
  updateEntry: (current: unknown) => UnknownRecord,
): string {
  const document = format.parseDocument(text);
  const [section] = path;
  if (!isRecord(document)) throw new SetupError({ en: "its top level is not an object", zh: "顶层不是对象" });
  if (section in document && !isRecord(document[section])) {
    throw new SetupError({ en: `"${section}" is not an object`, zh: `“${section}”不是对象` });
  }
  const current = getByPath(document, path);
  const entry = updateEntry(current);
  if (isDeepStrictEqual(structuredClone(current), structuredClone(entry))) return text;
  const result = format.writeEntry(text, path, entry);
  const expected = structuredClone(replaceEntry(document, path, entry));
  if (isDeepStrictEqual(structuredClone(format.parseDocument(result)), expected)) return result;
  throw new SetupError({
    en: `the edit of "${section}" did not have the expected result; check for duplicate keys`,
    zh: `修改“${section}”的结果与预期不符，请检查是否有重复的键`,
  });
}
