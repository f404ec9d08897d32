import type { Deadline } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import { KeyedSemaphore } from "../core/semaphore.ts";

type TokenCacheEntry = { token: string; expiresAt: number } | { failure: ToolError };

/** Caches an app's tokens by credential. Concurrent calls share one fetch and its result or error. */
export class AppTokenCache {
  readonly #entries = new Map<string, TokenCacheEntry>();
  readonly #fetchLock = new KeyedSemaphore(1);

  async get(
    { credential, rejectedToken, deadline }: { credential: string; rejectedToken?: string; deadline: Deadline },
    fetchToken: () => Promise<{ token: string; seconds: number }>,
  ): Promise<string> {
    const cached = this.#entries.get(credential);
    if (cached && "token" in cached && cached.expiresAt > Date.now() && cached.token !== rejectedToken) {
      return cached.token;
    }
    return await this.#fetchLock.run(credential, deadline, async () => {
      const latest = this.#entries.get(credential);
      if (latest && latest !== cached) {
        if ("failure" in latest) throw latest.failure;
        return latest.token;
      }
      try {
        const { token, seconds } = await fetchToken();
        this.#entries.set(credential, { token, expiresAt: Date.now() + seconds * 1000 });
        return token;
      } catch (failure) {
        // Do not share an error caused by this call's cancellation or deadline.
        if (failure instanceof ToolError && !deadline.getAbortError()) this.#entries.set(credential, { failure });
        throw failure;
      }
    });
  }
}
