import { type RetryPolicy, retryWithBackoff } from "./retry.ts";

/** The subset of a Workers KV binding that the OAuth provider uses. */
export type KvNamespace = Record<"get" | "list" | "put" | "delete", (...args: unknown[]) => Promise<unknown>>;

/** The delays total more than the one second for which KV rejects a further write to a key. */
const WRITE_RETRY_POLICY: RetryPolicy = {
  isRetryable: (error) => String(error).includes("429 Too Many Requests"),
  maxAttempts: 5,
  initialDelayMs: 300,
  maxDelayMs: 2000,
};

/**
 * Wraps `namespace` so that it retries a rate-limited write. A grant is written at the end of a sign-in, and again when
 * the client redeems its code, usually within the same second.
 */
export function createRetryingKv(namespace: KvNamespace): KvNamespace {
  return {
    get: (...args) => namespace.get(...args),
    list: (...args) => namespace.list(...args),
    put: (...args) => retryWithBackoff(() => namespace.put(...args), WRITE_RETRY_POLICY),
    delete: (...args) => retryWithBackoff(() => namespace.delete(...args), WRITE_RETRY_POLICY),
  };
}
