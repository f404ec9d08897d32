export const DAY_MS = 86_400_000;
const MAX_CACHED_DAYS = 10_000;
/** Offsets by time zone and day, for days without a transition. Computing an offset is the slow part of formatting. */
const offsetCache = new Map<string, number>();

const computeOffsetMinutes = (ms: number, timeZone: string): number =>
  Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(timeZone).offsetNanoseconds / 6e10;

function getOffsetMinutes(ms: number, timeZone: string): number {
  const day = Math.floor(ms / DAY_MS);
  const key = `${timeZone} ${day}`;
  const cachedOffset = offsetCache.get(key);
  if (cachedOffset !== undefined) return cachedOffset;
  const offset = computeOffsetMinutes(day * DAY_MS, timeZone);
  if (offset !== computeOffsetMinutes((day + 1) * DAY_MS, timeZone)) return computeOffsetMinutes(ms, timeZone);
  if (offsetCache.size === MAX_CACHED_DAYS) offsetCache.clear();
  offsetCache.set(key, offset);
  return offset;
}

/** Formats an instant as RFC 3339 with second precision and the offset of `timeZone`. */
export function formatTime(ms: number, timeZone: string): string {
  const offset = Math.round(getOffsetMinutes(Math.floor(ms), timeZone));
  const minuteMs = 60_000;
  const offsetText = new Date(Math.abs(offset) * minuteMs).toISOString().slice(11, 16);
  return `${new Date(ms + offset * minuteMs).toISOString().slice(0, 19)}${offset < 0 ? "-" : "+"}${offsetText}`;
}

/** Formats an instant as `YYYY-MM-DD` in `timeZone`. */
export const formatDate = (ms: number, timeZone: string): string => formatTime(ms, timeZone).slice(0, 10);
