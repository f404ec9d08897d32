import { isRecord } from "../../../utils/json.ts";
import { throwApiError } from "../api.ts";
import type { People } from "../people.ts";
import type { Value } from "./grid.ts";

const MAX_MENTIONS = 50;

const isPersonMention = (segment: unknown): boolean =>
  isRecord(segment) && segment.type === "mention" && segment.textType !== "fileToken";

/** Checks the limit of one request, whose `values` may be in any nesting of ranges, rows and segments. */
export function checkMentionCount(values: unknown[]): void {
  if (values.flat(3).filter(isPersonMention).length > MAX_MENTIONS) throwApiError(90226, "excess limit", 200);
}

/** Converts the mentions of people in `values` from the write format to the read format. */
export function decodeMentions(values: Value[][], people: People): Value[][] {
  function decodeValue(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(decodeValue);
    if (!isPersonMention(value)) return value;
    const { text, textType, segmentStyle } = value as Record<string, unknown>;
    const person =
      people.all.find(({ open_id, email }) =>
        text === (textType === "email" ? email : textType === "openId" && open_id)
      ) ??
        throwApiError(90204, "invalid mention", 200);
    const mention = { type: "mention", mentionType: 0, text: `@${person.name}`, token: person.open_id };
    return segmentStyle ? { ...mention, segmentStyle } : mention;
  }
  return decodeValue(values) as Value[][];
}
