/**
 * Mentions of people. Plans hold them in the API's read format, which has the name, and only requests use its write format.
 * @module
 */
import { isRecord } from "../../../src/utils/json.ts";
import { listSegments, type Segment } from "./rich_text.ts";

/** The limit of one request. */
export const MAX_MENTIONS = 50;

export const createMention = (id: string, name: string): Segment => ({
  type: "mention",
  mentionType: 0,
  text: `@${name}`,
  token: id,
});

/** Returns the open_id of the person that `segment` mentions. The API names that property `userID` or `token`. */
export function getMentionedId(segment: unknown): string | undefined {
  if (!isRecord(segment) || segment.type !== "mention") return;
  return [segment.userID, segment.token].find((id): id is string => typeof id === "string" && id.startsWith("ou_"));
}

export const countMentions = (value: unknown): number => listSegments(value).filter(getMentionedId).length;

/** Converts each mention in `value`, a cell or any nested list of cells, to one that notifies nobody and grants nothing. */
export function toWriteFormat<T>(value: T): T {
  if (Array.isArray(value)) return value.map(toWriteFormat) as T;
  const text = getMentionedId(value);
  if (!text) return value;
  const { segmentStyle } = value as Segment;
  return { type: "mention", textType: "openId", text, notify: false, grantReadPermission: false, segmentStyle } as T;
}

/** Replaces each match of `pattern`, which has one capturing group, in the plain text of `segments` with its mention. */
export const insertMentions = (
  segments: Segment[],
  pattern: RegExp,
  mentions: ReadonlyMap<string, Segment>,
): Segment[] =>
  segments.flatMap((segment) =>
    segment.type !== "text" ? segment : segment.text!.split(pattern)
      .flatMap((text, index) => index % 2 ? mentions.get(text)! : text ? { ...segment, text } : [])
  );
