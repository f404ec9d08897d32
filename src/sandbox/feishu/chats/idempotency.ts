import type { Api } from "../api.ts";

/** Returns a function that runs `operation` once per idempotency key within `windowMs`, and replays its result. */
export function createReplayCache(
  api: Api,
  windowMs: number,
): <T>(key: string | null | undefined, operation: () => T) => T {
  const entries = new Map<string, { result: unknown; expiresAt: number }>();
  return <T>(key: string | null | undefined, operation: () => T): T => {
    if (!key) return operation();
    if ((entries.get(key)?.expiresAt ?? 0) <= api.now()) {
      entries.set(key, { result: operation(), expiresAt: api.now() + windowMs });
    }
    return entries.get(key)!.result as T;
  };
}
