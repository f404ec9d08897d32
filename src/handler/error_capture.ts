import { ToolError } from "../core/errors.ts";
import type { BaseHandlerContext } from "./context.ts";

/**
 * Returns the value of `step`, or its `ToolError`. Cancellation, an exceeded deadline and any other exception are
 * rethrown, because they end the whole call.
 */
export async function tryCall<T>(step: Promise<T>): Promise<T | ToolError> {
  try {
    return await step;
  } catch (error) {
    if (error instanceof ToolError && !["cancelled", "deadline"].includes(error.info.subtype)) return error;
    throw error;
  }
}

/** Like {@link tryCall}, but returns undefined in place of the error. */
export async function tryOptional<T>(step: Promise<T>): Promise<T | undefined> {
  const result = await tryCall(step);
  return result instanceof ToolError ? undefined : result;
}

/** Loads a value that only the approval preview displays. Returns undefined if there is no preview or `load` fails. */
export async function loadForPreview<T>(
  load: () => Promise<T>,
  { isPreviewed }: Pick<BaseHandlerContext, "isPreviewed">,
): Promise<T | undefined> {
  return isPreviewed ? await tryOptional(load()) : undefined;
}

/** Returns a copy of `error` whose message is `"<prefix>: <message>"`. */
export function prefixError(prefix: string, error: ToolError): ToolError {
  return new ToolError({ ...error.info, message: `${prefix}: ${error.message}` });
}

/** Whether `error` is a permanent denial of access for this caller, as opposed to a transient failure. */
export function isAccessDenied({ info }: ToolError): boolean {
  return info.category === "authorization" || info.category === "not_found";
}
