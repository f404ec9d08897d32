import { setImmediate } from "node:timers";

/**
 * Replaces `setTimeout`, `Date.now` and `performance.now` with a clock that moves only in `advance`. Use it
 * with `using`.
 */
export function installFakeClock() {
  const originals = { setTimeout, clearTimeout, dateNow: Date.now };
  const startTime = Date.now();
  const timers = new Set();
  let elapsedMs = 0;
  globalThis.setTimeout = (callback, delayMs = 0) => {
    const timer = { callback, dueMs: elapsedMs + Math.ceil(delayMs) };
    timers.add(timer);
    return timer;
  };
  globalThis.clearTimeout = (timer) => timers.delete(timer);
  Date.now = () => startTime + elapsedMs;
  performance.now = () => elapsedMs;
  const flushTasks = () => new Promise((resolve) => setImmediate(resolve));

  /** Runs the timers that are due within `durationMs`, in order. */
  async function advance(durationMs) {
    const endMs = elapsedMs + durationMs;
    while (true) {
      await flushTasks();
      const timer = [...timers].reduce((first, other) => other.dueMs < first.dueMs ? other : first, {
        dueMs: Infinity,
      });
      if (timer.dueMs > endMs) break;
      timers.delete(timer);
      elapsedMs = timer.dueMs;
      timer.callback();
    }
    elapsedMs = endMs;
  }

  return {
    getElapsedMs: () => elapsedMs,
    advance,
    /** Yields to the event loop, with the clock stopped, until `isDone()` returns true. */
    async flushUntil(isDone) {
      while (!isDone()) await flushTasks();
    },
    /** Returns the number of timers that are due within `durationMs`. */
    countTimers: (durationMs) => [...timers].filter(({ dueMs }) => dueMs <= elapsedMs + durationMs).length,
    [Symbol.dispose]() {
      globalThis.setTimeout = originals.setTimeout;
      globalThis.clearTimeout = originals.clearTimeout;
      Date.now = originals.dateNow;
      delete performance.now;
    },
  };
}
