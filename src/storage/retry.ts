import { sleep } from "../core/deadline.ts";

/** Which errors to retry, and the exponential backoff between attempts. */
export interface RetryPolicy {
  isRetryable(error: unknown): boolean;
  maxAttempts: number;
  initialDelayMs: number;
  maxDelayMs: number;
}

const LOCK_RETRY_POLICY: RetryPolicy = {
  isRetryable: (error) => String(error).includes("database is locked"),
  maxAttempts: 200,
  initialDelayMs: 10,
  maxDelayMs: 35,
};

/** Waits after the failed attempt with the 1-based number `attempt`, for 50% to 100% of the backoff. */
export function waitForBackoff(
  attempt: number,
  { initialDelayMs, maxDelayMs }: Pick<RetryPolicy, "initialDelayMs" | "maxDelayMs">,
): Promise<void> {
  return sleep(Math.min(initialDelayMs * 2 ** (attempt - 1), maxDelayMs) * (1 - Math.random() / 2));
}

/** Runs `operation` until it succeeds or `policy` allows no further attempt. It receives the 1-based attempt number. */
export async function retryWithBackoff<T>(
  operation: (attempt: number) => T | Promise<T>,
  policy: RetryPolicy,
): Promise<T> {
  for (let attempt = 1;; attempt++) {
    try {
      return await operation(attempt);
    } catch (error) {
      if (attempt === policy.maxAttempts || !policy.isRetryable(error)) throw error;
      await waitForBackoff(attempt, policy);
    }
  }
}

/** Retries `operation` while another process has the local database locked. A locked attempt has no effect. */
export const retryWhileLocked = <T>(operation: () => T | Promise<T>): Promise<T> =>
  retryWithBackoff(operation, LOCK_RETRY_POLICY);
