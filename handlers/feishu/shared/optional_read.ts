import { ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";

/** The codes for "the caller is not in the chat" and "the message is invisible to the caller". */
const NOT_VISIBLE_CODES: unknown[] = [230002, 232011, 230050];
/** The codes for an invalid, recalled or deleted message, an invalid or disbanded chat, and a missing mail or draft. */
const MISSING_RESOURCE_CODES: unknown[] = [230001, 230011, 230110, 231003, 232006, 232009, 1230006, 1234050];

export const isNotVisible = (error: unknown): error is ToolError =>
  error instanceof ToolError && NOT_VISIBLE_CODES.includes(error.info.api_code);

/**
 * Returns the value of `read`, or undefined if it fails permanently, such as for a missing scope. Use it for the previous
 * state of a write that the caller may be allowed to make without reading. A transient failure is rethrown, and so is
 * Feishu's reply that a message, chat or mail is missing or not visible, because the write would fail too.
 */
export async function readIfPermitted<T>(read: Promise<T>): Promise<T | undefined> {
  const result = await tryCall(read);
  if (!(result instanceof ToolError)) return result;
  const { retryable, api_code: code } = result.info;
  if (retryable || MISSING_RESOURCE_CODES.includes(code) || isNotVisible(result)) throw result;
}
