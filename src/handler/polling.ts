import type { BaseHandlerContext } from "./context.ts";

/** 20 seconds in total. After that, a ticket is more useful to a model than a longer wait. */
const JOB_DELAYS_MS = [300, 700, 1000, 2000, 3000, 4000, 4000, 5000];

/**
 * Calls `check` immediately and again after each of `delaysMs`, until it returns a value other than undefined.
 * Returns undefined if the delays run out, or if the next one would come too close to the call's deadline.
 */
export async function pollUntil<T>(
  check: () => Promise<T | undefined>,
  delaysMs: Iterable<number>,
  context: Pick<BaseHandlerContext, "wait">,
): Promise<T | undefined> {
  let result = await check();
  for (const delayMs of delaysMs) {
    if (result !== undefined || !await context.wait(delayMs)) break;
    result = await check();
  }
  return result;
}

/** Polls an asynchronous platform job. If it does not finish, marks the result as pending, with `resumeHint` as a tip. */
export async function pollJob<T>(
  check: () => Promise<T | undefined>,
  resumeHint: string,
  context: Pick<BaseHandlerContext, "wait" | "pending" | "tip">,
): Promise<T | undefined> {
  const result = await pollUntil(check, JOB_DELAYS_MS, context);
  if (result !== undefined) return result;
  context.pending();
  context.tip(`The job is still running. ${resumeHint}`);
}
