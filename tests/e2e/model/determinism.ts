/** A seeded random number generator and a virtual clock, which together make a concurrent run reproducible. */
import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { NOW } from "../../support/sandbox.ts";

/** A run that takes longer than this in virtual time has a deadlock or a livelock. */
const MAX_VIRTUAL_DURATION_MS = 24 * 60 * 60_000;

/** Creates a generator whose values are the SHA-256 of `seed` and a counter. */
export function createRandom(seed) {
  let counter = 0;
  const getFraction = () => createHash("sha256").update(`${seed}:${counter++}`).digest().readUInt32BE() / 2 ** 32;
  const getInteger = (min, max) => min + Math.floor(getFraction() * (max - min + 1));
  return {
    getFraction,
    /** Both bounds are inclusive. */
    getInteger,
    getBoolean: (probability) => getFraction() < probability,
    pickItem: (items) => items[getInteger(0, items.length - 1)],
    /** Returns from 1 to `maxCount` distinct items, or none if `items` is empty. */
    pickItems(items, maxCount) {
      const remaining = [...items];
      const length = Math.min(getInteger(1, maxCount), items.length);
      return Array.from({ length }, () => remaining.splice(getInteger(0, remaining.length - 1), 1)[0]);
    },
  };
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Runs `task` with fake timers. Whenever the microtask queue is empty, the clock advances to the earliest timer. */
export async function runOnVirtualClock(random, task) {
  const timers = new Map();
  let now = NOW;
  let timerCount = 0;
  function addTimer(callback, delayMs, intervalMs) {
    timers.set(++timerCount, { callback, time: now + Math.ceil(delayMs), intervalMs });
    return timerCount;
  }
  const replacements = [
    [globalThis, "setTimeout", (callback, delayMs = 0) => addTimer(callback, delayMs)],
    [globalThis, "setInterval", (callback, delayMs) => addTimer(callback, delayMs, delayMs)],
    [globalThis, "clearTimeout", (id) => timers.delete(id)],
    [globalThis, "clearInterval", (id) => timers.delete(id)],
    [Date, "now", () => now],
    [Math, "random", random.getFraction],
    // The native digest runs on a thread pool, so its completion order varies between runs.
    [
      crypto.subtle,
      "digest",
      (_, data) => Promise.resolve(Uint8Array.from(createHash("sha256").update(data).digest()).buffer),
    ],
  ];
  const originals = replacements.map(([owner, name]) => owner[name]);
  for (const [owner, name, replacement] of replacements) owner[name] = replacement;
  try {
    let isSettled = false;
    const result = task();
    Promise.allSettled([result]).then(() => isSettled = true);
    while (await setImmediate(), !isSettled) {
      if (timers.size === 0) continue;
      const [id, timer] = timers.entries().reduce((earliest, entry) =>
        entry[1].time < earliest[1].time ? entry : earliest
      );
      now = Math.max(now, timer.time);
      if (now > NOW + MAX_VIRTUAL_DURATION_MS) throw new Error(`task is pending after ${now - NOW} virtual ms.`);
      if (timer.intervalMs) timer.time += timer.intervalMs;
      else timers.delete(id);
      timer.callback();
    }
    return await result;
  } finally {
    replacements.forEach(([owner, name], index) => owner[name] = originals[index]);
  }
}
