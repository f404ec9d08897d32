/**
 * Presents the values of a form in a preview.
 * @module
 */
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { isRecord } from "../../../src/utils/json.ts";
import { TIMESTAMP } from "./form.ts";
import { joinWithLabel } from "../shared/preview_values.ts";

/** The keys of Feishu's composite values, such as a date range or a leave, that have a translation. */
const PART_NAMES = ["name", "start", "end", "interval", "unit", "reason"];

export const describeField = (name: PreviewValue, value: PreviewValue): PreviewValue => ({
  label: "form_field",
  values: { name, value },
});

export const joinValues = (values: readonly PreviewValue[]): PreviewValue => joinWithLabel("value_pair", values) ?? "";

export const describeRows = (rows: readonly PreviewValue[]): PreviewValue =>
  joinValues(rows.map((row, index) => ({ label: "form_row", values: { number: index + 1, row } })));

/** Presents a value that `decodeForm` returned. */
export function describeValue(value: unknown): PreviewValue {
  if (Array.isArray(value)) return (value.some(isRecord) ? describeRows : joinValues)(value.map(describeValue));
  if (isRecord(value)) {
    return joinValues(
      Object.entries(value).map(([name, part]) =>
        describeField(PART_NAMES.includes(name) ? { label: `part_${name}` } : name, describeValue(part))
      ),
    );
  }
  const text = String(value);
  const time = TIMESTAMP.test(text) && Date.parse(text);
  return time ? { time } : text;
}
