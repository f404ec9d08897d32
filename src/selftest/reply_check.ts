/**
 * Checks a reply against its declared type. Every path that it outputs consists of declared field names only, because
 * the other keys of a reply can be tenant content.
 * @module
 */
import type { ReplyType, ReplyTypes } from "../declaration/compiled.ts";
import { isRecord, type UnknownRecord } from "../utils/json.ts";

/** A field that is absent although it is required, or that has another type than the declared one. */
export interface ReplyIssue {
  path: string;
  expected: string;
  /** A JSON type, or `absent`. */
  actual: string;
  /**
   * Whether the suite lists the field as required, or a tool has read its mistyped value. Only such an issue fails a
   * check: platforms omit empty fields even if their declared type requires them.
   */
  isReliedOn: boolean;
}

/** The JSON types that were seen at each path. `*` stands for any key of a map, and `?` for any undeclared key. */
export type ReplyShape = Map<string, Set<string>>;

interface ReplyCheckOptions {
  type: ReplyType;
  definitions: ReplyTypes["definitions"];
  requiredPaths: readonly string[];
  /** Receives the types that the reply has. */
  shape: ReplyShape;
}

const getJsonType = (value: unknown): string => value === null ? "null" : Array.isArray(value) ? "array" : typeof value;

const joinPath = (path: string, key: string): string => path ? `${path}.${key}` : key;

/** Replaces `parent[key]` by an accessor that has the same value, and that marks `issue` when it is read. */
function trackReads(parent: UnknownRecord, key: string, issue: ReplyIssue): void {
  const value = parent[key];
  Object.defineProperty(parent, key, {
    configurable: true,
    enumerable: true,
    get() {
      issue.isReliedOn = true;
      return value;
    },
    set: (value) => Object.defineProperty(parent, key, { value, enumerable: true, writable: true }),
  });
}

/** Returns the issues of `reply`, and instruments the mistyped fields so that a later read sets `isReliedOn`. */
export function checkReply(
  reply: unknown,
  { type, definitions, requiredPaths, shape }: ReplyCheckOptions,
): ReplyIssue[] {
  const issues = new Map<string, ReplyIssue>();
  const resolveType = (type: ReplyType): ReplyType => typeof type === "number" ? definitions[type] : type;
  const recordType = (path: string, value: unknown): unknown =>
    shape.getOrInsertComputed(path, () => new Set()).add(getJsonType(value));

  function checkField(
    parent: UnknownRecord,
    key: string,
    path: string,
    fieldType: ReplyType,
    isRequired = false,
  ): void {
    const value = parent[key];
    const type = resolveType(fieldType);
    const expected = typeof type === "string" ? type : getJsonType(type);
    const isListed = requiredPaths.includes(path);
    const isAbsent = value === undefined || value === null;
    if (value !== undefined && path) recordType(path, value);
    if (isAbsent ? isRequired || isListed : expected !== "unknown" && expected !== getJsonType(value)) {
      const actual = isAbsent ? "absent" : getJsonType(value);
      const issue = issues.getOrInsert(`${path} ${actual}`, { path, expected, actual, isReliedOn: isListed || !path });
      if (!isAbsent) trackReads(parent, key, issue);
    } else if (Array.isArray(value) && Array.isArray(type)) {
      for (const index of value.keys()) checkField(value as never, String(index), `${path}[]`, type[0]);
    } else if (isRecord(value) && isRecord(type)) {
      checkObject(value, path, type as Record<string, ReplyType>);
    }
  }

  function checkObject(value: UnknownRecord, path: string, fields: Record<string, ReplyType>): void {
    for (const key of Object.keys(value)) {
      if ("*" in fields) checkField(value, key, joinPath(path, "*"), fields["*"]);
      else if (!Object.hasOwn(fields, key) && !Object.hasOwn(fields, `${key}!`)) {
        recordType(joinPath(path, "?"), value[key]);
      }
    }
    for (const [declaredKey, type] of "*" in fields ? [] : Object.entries(fields)) {
      const key = declaredKey.replace(/!$/, "");
      checkField(value, key, joinPath(path, key), type, key !== declaredKey);
    }
  }

  checkField({ reply }, "reply", "", type);
  return [...issues.values()];
}
