/**
 * The errors of a script, as the model receives them.
 * @module
 */
import { createErrorFactory, tooLarge, ToolError } from "../core/errors.ts";
import type { ErrorInfo } from "../declaration/errors.ts";
import { SCRIPT_LIMITS, type ScriptFailure, type ScriptRuntime } from "./protocol.ts";

export const createScriptError = createErrorFactory("validation", "script_error");

const UNDEFINED_VALUE_ERROR = /has the number NaN|invalid Date|of undefined/;

/** The first entry whose pattern matches an error's message gives its hint. */
const HINTS: [pattern: RegExp, hint: string][] = [
  [/^SyntaxError: unexpected character/, "Outside strings, use ASCII punctuation, not ，；（） or curly quotes."],
  [/^SyntaxError/, "script is the body of an async function in plain JavaScript: no types, import or export."],
  [
    /^ReferenceError: (fetch|require|process|Deno|Buffer|URL\w*|Text\w+coder|set(Timeout|Interval)|crypto|Temporal|structuredClone|could not load)\b/,
    "A script has only the ECMAScript built-ins, console and tools: no network, timers, modules or Temporal.",
  ],
  [/has the number|invalid Date/, "JSON cannot represent it. An empty cell is undefined: default it, as in `x ?? 0`."],
  [/Promise/, "Await each call, and use `await Promise.all(list.map(…))` for several."],
  [/not iterable|not a function/, "A tool returns an object, and a list is in its `items`. Check the value's type."],
  [/of (undefined|null)/, "An empty field is omitted, so use `?.`. To see a result's shape, return one item."],
  [/stack/, "Replace the recursion with a loop."],
];

function createLimitError(limit: NonNullable<ScriptFailure["limit"]>, { memoryBytes }: ScriptRuntime): ToolError {
  switch (limit) {
    case "time":
      return createErrorFactory("validation", "timeout")(
        `The script exceeded its compute time limit (at most ${SCRIPT_LIMITS.computeMs / 1000} s).`,
        "Check for an infinite loop, and join with a Map instead of nested loops. The clock is constant in a script.",
      );
    case "memory":
      return tooLarge(
        `The script exceeded its memory limit of ${memoryBytes / 2 ** 20} MiB.`,
        "Read fewer rows or fields, and check for unbounded growth.",
      );
    case "calls":
      return tooLarge(
        `The script exceeded its limit of ${SCRIPT_LIMITS.callCount} tool calls.`,
        "One call returns a whole list. Read it once, instead of once for each item.",
      );
    case "output":
      return tooLarge(
        `The script's arguments and return value exceed the limit of ${SCRIPT_LIMITS.outputChars} characters.`,
        "Return a summary, or fewer fields.",
      );
  }
}

/**
 * Returns the error for `failure`. `callError` is that of the tool call which caused it, if one did.
 * `fieldWarning` is the hint for an error that an undefined value causes.
 */
export function describeFailure(
  failure: ScriptFailure,
  runtime: ScriptRuntime,
  { callError, fieldWarning }: { callError?: ErrorInfo; fieldWarning?: string },
): ToolError {
  const { message, line, limit } = failure;
  const hint = UNDEFINED_VALUE_ERROR.test(message) && fieldWarning ||
    (HINTS.find(([pattern]) => pattern.test(message))?.[1] ?? "Correct the script, and run it again.");
  const info = limit ? createLimitError(limit, runtime).info : callError ?? createScriptError(message, hint).info;
  return new ToolError(line ? { ...info, message: `Script line ${line}: ${info.message}`, line } : info);
}
