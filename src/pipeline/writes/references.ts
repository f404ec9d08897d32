/**
 * References from one step of a plan to the output of another. In JSON a reference is the text `~NONCE.STEP.PATH~`, so it
 * also works inside a URL or a JSON-encoded field. `NONCE` is random for each plan, so user text cannot contain one.
 * @module
 */
import { isRecord } from "../../utils/json.ts";

/** The values of references, by `STEP.PATH`. */
export type ReferenceValues = Record<string, unknown>;

const createPattern = (nonce: string): RegExp => new RegExp(`~${nonce}\\.([\\w.$-]+)~`, "g");

export const formatReference = (nonce: string, path: string): string => `~${nonce}.${path}~`;

/** Returns an object whose properties, at any depth, are references below `path`. */
export function createReference(nonce: string, path: string): unknown {
  const formatText = (): string => formatReference(nonce, path);
  const rejectInspection = (): never => {
    throw new TypeError(`The output of step ${path} does not exist until the plan runs. Pass it to plan.compute.`);
  };
  return new Proxy({}, {
    get(_, key) {
      if (key === "toJSON" || key === Symbol.toPrimitive) return formatText;
      if (key === Symbol.iterator) return rejectInspection;
      // Without `then`, a handler can return a reference from an async function.
      return typeof key === "symbol" || key === "then" ? undefined : createReference(nonce, `${path}.${key}`);
    },
    ownKeys: rejectInspection,
  });
}

/** Returns the `STEP.PATH` of each reference in `text`. */
export function findReferences(nonce: string, text: string): string[] {
  return [...text.matchAll(createPattern(nonce))].map(([, path]) => path);
}

/** Returns the value at `path` in `output`. A name applied to a list selects that field of each item. */
export function selectOutput(output: unknown, [key, ...rest]: readonly string[]): unknown {
  if (key === undefined) return output;
  if (Array.isArray(output) && !(key in output) && !/^\d+$/.test(key)) {
    return output.map((item) => selectOutput(item, [key, ...rest]));
  }
  return typeof output === "object" && output !== null ? selectOutput(Reflect.get(output, key), rest) : undefined;
}

/** Returns a copy of `value` with each reference replaced by `resolve(path)`. A whole-string reference keeps its type. */
export function resolveReferences<T>(nonce: string, value: T, resolve: (path: string) => unknown): T {
  const pattern = createPattern(nonce);
  function resolveValue(inner: unknown): unknown {
    if (Array.isArray(inner)) return inner.map(resolveValue);
    if (isRecord(inner)) {
      return Object.fromEntries(Object.entries(inner).map(([key, item]) => [key, resolveValue(item)]));
    }
    if (typeof inner !== "string" || !inner.includes(nonce)) return inner;
    const paths = findReferences(nonce, inner);
    if (inner === formatReference(nonce, paths[0])) return resolve(paths[0]);
    const parts = paths.map(resolve);
    // Text with a missing part, such as a URL without its token, would be wrong.
    return parts.includes(undefined) ? undefined : inner.replace(pattern, () => String(parts.shift()));
  }
  return resolveValue(value) as T;
}
