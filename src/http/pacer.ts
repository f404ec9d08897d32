/**
 * Paces requests to their endpoints' rate limits. A request reserves a send time and sleeps until then. It never awaits
 * another request's promise, because on Workers a promise never settles once its request has ended.
 * @module
 */
import { LruCache } from "../utils/lru_cache.ts";
import type { Deadline } from "../core/deadline.ts";
import { createErrorFactory } from "../core/errors.ts";
import type { EndpointSpec, RateLimitSpec, RateWindow } from "../declaration/compiled.ts";
import type { ApiRequest } from "../declaration/profile.ts";
import { getByPath } from "../utils/json.ts";

/** Added to each window, because the platform counts a request on arrival and network latency varies. */
const WINDOW_MARGIN_MS = 100;
/** The time that must remain after a wait. A write that is aborted in flight has an unknown outcome. */
const MIN_REQUEST_MS = 500;
/** Beyond this count, the least recently used log is discarded. */
const MAX_LOG_COUNT = 10_000;

const createRateLimitError = createErrorFactory("retryable", "rate_limited");
const getWindowMs = ({ seconds }: RateWindow): number => seconds * 1000 + WINDOW_MARGIN_MS;

/** The past and reserved send times that count against one limit, for one key. */
class SendLog {
  readonly #windows: readonly RateWindow[];
  readonly #retentionMs: number;
  /** In ascending order. */
  readonly #times: number[] = [];

  constructor(windows: readonly RateWindow[]) {
    this.#windows = windows;
    this.#retentionMs = Math.max(...windows.map(getWindowMs));
  }

  get lastTime(): number {
    return this.#times.at(-1) ?? -Infinity;
  }

  /** Returns the index of the first time that is later than `time`. */
  #findIndexAfter(time: number): number {
    let low = 0;
    let high = this.#times.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#times[middle] > time) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Returns `time` if a request sent then would exceed no window, and otherwise the next time to try. */
  skipFullWindows(time: number): number {
    const times = this.#times;
    for (const window of this.#windows) {
      const windowMs = getWindowMs(window);
      for (let index = this.#findIndexAfter(time - windowMs); index + window.count <= times.length; index++) {
        const firstTime = times[index];
        const lastTime = times[index + window.count - 1];
        if (lastTime - time >= windowMs) break;
        if (lastTime - firstTime < windowMs) time = Math.max(time, firstTime + windowMs);
      }
    }
    return time;
  }

  addTime(time: number, now: number): void {
    // Expired times are removed in bulk, so that the amortized cost per request is constant.
    const expiredCount = this.#findIndexAfter(now - this.#retentionMs);
    if (expiredCount * 2 > this.#times.length) this.#times.splice(0, expiredCount);
    this.#times.splice(this.#findIndexAfter(time), 0, time);
  }

  removeTime(time: number): void {
    const index = this.#findIndexAfter(time) - 1;
    if (this.#times[index] === time) this.#times.splice(index, 1);
  }
}

/**
 * Returns the earliest time from `now` that every log allows. It may precede the reservations of requests that wait for
 * another resource, but never that of a request with the same `logs`.
 */
function findSendTime(logs: readonly SendLog[], now: number): number {
  let time = Math.max(now, logs.reduce((earliest, log) => Math.min(earliest, log.lastTime), Infinity));
  while (true) {
    const nextTime = logs.reduce((candidate, log) => log.skipFullWindows(candidate), time);
    if (nextTime === time) return time;
    time = nextTime;
  }
}

/** Returns the resources of `request` that a limit counts separately. There are none if its `keyField` is unset. */
function listResourceKeys({ keyField, separator }: RateLimitSpec, request: ApiRequest): string[] {
  if (!keyField) return [""];
  const value = String(getByPath(request, keyField) ?? "");
  return (separator ? [...new Set(value.split(separator))] : [value]).filter(Boolean);
}

/** The send times of one app in this process. */
export class Pacer {
  // Unlike `max`, `maxSize` allocates nothing at start-up.
  readonly #logs = new LruCache<SendLog>(MAX_LOG_COUNT);

  #getLogs({ id, rates = [] }: EndpointSpec, request: ApiRequest): SendLog[] {
    return rates.flatMap((limit) =>
      listResourceKeys(limit, request).map((resourceKey) => {
        const key = `${limit.name} ${limit.shared ? "" : id} ${resourceKey}`;
        let log = this.#logs.get(key);
        if (!log) this.#logs.set(key, log = new SendLog(limit.windows));
        return log;
      })
    );
  }

  /**
   * Resolves when `request` may be sent. Throws `rate_limited` at once if the wait would pass `deadline`. A request that
   * throws, or that is cancelled while it waits, does not count against any limit.
   */
  async waitForSlot(endpoint: EndpointSpec, request: ApiRequest, deadline: Deadline): Promise<void> {
    const logs = this.#getLogs(endpoint, request);
    if (logs.length === 0) return;
    deadline.throwIfAborted();
    // The clock is monotonic, so that a correction of the system time does not move the reservations.
    const now = Math.floor(performance.now());
    const sendTime = findSendTime(logs, now);
    const waitMs = sendTime - now;
    if (waitMs > 0 && waitMs + MIN_REQUEST_MS > deadline.remainingMs) {
      const waitSeconds = Math.ceil(waitMs / 1000);
      throw createRateLimitError(
        `The rate limit of ${endpoint.id} requires a wait of ${waitSeconds} s, which exceeds the call's remaining time.`,
        "Wait, then retry the same call.",
        { retry_after_seconds: waitSeconds },
      );
    }
    for (const log of logs) log.addTime(sendTime, now);
    if (waitMs === 0) return;
    try {
      await deadline.sleep(waitMs);
    } catch (error) {
      for (const log of logs) log.removeTime(sendTime);
      throw error;
    }
  }
}
