/**
 * Applies a signed offset, such as `+2d` or `推迟两天`, to the date that a row has.
 * @module
 */
import { invalid, ToolError } from "../../../src/core/errors.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import { isRelativeChange, parseTime, type TimeParseContext } from "../../../src/handler/time/parse.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { isDate, parseCell, type Row } from "./cells.ts";
import { type Field, FIELD_TYPE } from "./schema.ts";

/** Returns `input` if it is a signed offset for a date field. A malformed date is reported when it is encoded. */
export function getDateOffset(input: unknown, field: Field, { now, timeZone }: TimeParseContext): string | undefined {
  const [text, ...rest] = [input].flat();
  if (field.type !== FIELD_TYPE.date || typeof text !== "string" || rest.length > 0) return;
  try {
    return isRelativeChange(text, { now, timeZone }) ? text : undefined;
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
  }
}

export const createEmptyDateError = (offset: string): ToolError =>
  invalid(
    `"${truncateText(offset)}" counts from the current value, but the cell is empty.`,
    'Pass the date, or an offset from now such as "in 2 days".',
  );

/** Returns the timestamp of the `field` cell of `row`, moved by `offset`. Throws if the cell is empty. */
export function shiftDate(offset: string, row: Row, field: Field, { now, timeZone }: TimeParseContext): number {
  const ms = parseCell(row, field).entries[0]?.key;
  if (!isDate(field.kind, ms)) throw createEmptyDateError(offset);
  const allDay = !field.property?.date_formatter?.includes("HH") && formatTime(ms, timeZone).includes("T00:00:00");
  return parseTime(offset, { now, timeZone, current: { ms, allDay } }).start.epochMilliseconds;
}
