/**
 * Work that does not fit in a call is deferred to its repeat, and is not a failure.
 * @module
 */
import { createErrorFactory, ToolError } from "../../../../src/core/errors.ts";
import type { BaseHandlerContext } from "../../../../src/handler/context.ts";

const DEFERRAL_SUBTYPES = ["rate_limited", "deadline"];

export const createDeferralError = (): ToolError =>
  createErrorFactory("retryable", "deadline")("The call has reached its time or size limit.", "Repeat the call.");

export const isDeferral = (value: unknown): boolean =>
  value instanceof ToolError && DEFERRAL_SUBTYPES.includes(value.info.subtype);

/**
 * Returns a context that has time for only half of the timeout. Saving repeats each asset's request, and a client
 * counts both phases against one timeout.
 */
export function reserveSaveTime<Context extends BaseHandlerContext>(context: Context): Context {
  const expiresAt = Date.now() + context.app.settings.timeoutSeconds * 1000 / 2;
  return { ...context, wait: async (ms) => Date.now() + ms < expiresAt && await context.wait(ms) };
}

/** Throws a deferral if the call is close to its timeout. */
export async function requireTime(context: Pick<BaseHandlerContext, "wait">): Promise<void> {
  if (!await context.wait(0)) throw createDeferralError();
}

/** Returns the value of `step`, or its `ToolError`. Unlike `tryCall`, it also returns a timeout. */
export function captureError<T>(step: Promise<T>): Promise<T | ToolError> {
  return step.catch((error) => {
    if (error instanceof ToolError && error.info.subtype !== "cancelled") return error;
    throw error;
  });
}
