/**
 * Turns repeated calls of the events tool into one stream.
 * @module
 */
import { Deadline, waitForAbort } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import type { EventStreamOptions } from "../../core/options.ts";
import type { ToolResult } from "../../core/result.ts";
import type { ErrorInfo } from "../../declaration/errors.ts";
import type { UnknownRecord } from "../../utils/json.ts";

const INITIAL_RETRY_DELAY_MS = 500;
const MAX_RETRY_DELAY_MS = 30_000;

/** Runs one call. A continuation is not counted against the caller's rate limits. */
type EventsCall = (args: UnknownRecord, isContinuation: boolean) => Promise<ToolResult>;

/** Yields each event until `signal` aborts. It retries a transient failure from the same cursor, and throws any other. */
export async function* streamEvents(
  callTool: EventsCall,
  args: UnknownRecord,
  { signal, onTip }: EventStreamOptions,
): AsyncGenerator<UnknownRecord, void> {
  let { cursor } = args;
  let isContinuation = false;
  let retryDelayMs = INITIAL_RETRY_DELAY_MS;
  while (!signal?.aborted) {
    // The first call does not wait, so that the start position is known before anything can fail.
    const result = await callTool({ ...args, cursor, timeout_seconds: isContinuation ? 45 : 0 }, isContinuation);
    if (signal?.aborted) return;
    const error: ErrorInfo | undefined = result.state === "partial"
      ? JSON.parse(result.summary).partial_error
      : result.error;
    const items = (result.data?.items ?? []) as UnknownRecord[];
    if (error && !error.retryable && items.length === 0) throw new ToolError(error);
    for (const tip of result.error ? [result.error.message] : result.tips) onTip?.(tip);
    for (const item of items) {
      if (signal?.aborted) return;
      yield item;
    }
    cursor = result.data?.cursor ?? cursor;
    isContinuation ||= result.state !== "error";
    if (!error) retryDelayMs = INITIAL_RETRY_DELAY_MS;
    else if (!signal?.aborted) {
      await new Deadline(Infinity, signal).runWithTimeout(retryDelayMs, waitForAbort);
      retryDelayMs = Math.min(2 * retryDelayMs, MAX_RETRY_DELAY_MS);
    }
  }
}
