import { invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Codec, View } from "../types.ts";

/** Parses `mm:ss` or `h:mm:ss`, with an optional fraction, into milliseconds from the start of a recording. */
export function parseOffset(text: string): number {
  const match = /^(?:(\d{1,2}):(?=[0-5]\d:))?(\d{1,3}):([0-5]\d)(?:\.(\d{1,3}))?$/.exec(text.normalize("NFKC"));
  if (!match) {
    throw invalid(`"${truncateText(text)}" is not a recording offset.`, 'Write it as "12:30" or "1:02:30".');
  }
  const [, hours = "0", minutes, seconds, fraction = ""] = match;
  return ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + Number(fraction.padEnd(3, "0"));
}

export function formatOffset(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60]
    .map((part) => String(part).padStart(2, "0")).join(":");
}

export const offsetCodec: Codec<"recordingOffset"> = (input) => ({ value: parseOffset(input) });

export const offsetView: View<"RecordingOffset"> = (values) =>
  values.map((ms) => /^\d+$/.test(ms) ? formatOffset(Number(ms)) : ms);
