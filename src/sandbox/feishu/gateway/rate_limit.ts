import { ApiError } from "../api.ts";
import type { RouteFacts } from "./facts.ts";

/**
 * Returns a function that counts one request to a route at the time `nowMs`, and throws if it exceeds one of `rates`.
 * As on Feishu, the app and its users share the count. A rejected request is not counted.
 */
export function createRateLimiter(rates: RouteFacts["rates"]): (nowMs: number) => void {
  const maxCount = Math.max(0, ...rates.map(({ count }) => count));
  const requestTimes: number[] = [];
  return (nowMs) => {
    for (const { count, windowMs } of rates) {
      const waitMs = (requestTimes.at(-count) ?? -Infinity) + windowMs - nowMs;
      if (waitMs <= 0) continue;
      const headers = { "x-ogw-ratelimit-limit": `${count}`, "x-ogw-ratelimit-reset": `${Math.ceil(waitMs / 1000)}` };
      throw new ApiError(99991400, "request trigger frequency limit", 429, { headers });
    }
    if (requestTimes.push(nowMs) > maxCount) requestTimes.shift();
  };
}
