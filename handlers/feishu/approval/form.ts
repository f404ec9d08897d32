/**
 * Decodes a submitted form to plain values keyed by field name.
 * @module
 */
import { upstream } from "../../../src/core/errors.ts";
import { formatLabel } from "../../../src/handler/matching.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import { getByPath, isEmpty, isRecord, parseJson, type UnknownRecord } from "../../../src/utils/json.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context } from "../types.ts";

/** A form field, in a definition or in a submitted instance. */
export interface Widget {
  id: string;
  type: string;
  name?: string;
  value?: unknown;
  /** A submitted file's name, or an amount's currency. */
  ext?: unknown;
  open_ids?: string[];
  option?: unknown;
  externalData?: { externalDataLinkage?: boolean };
  children?: Widget[];
  required?: boolean;
  visible?: boolean;
  display_condition?: unknown;
  enable_default_value?: boolean;
}

interface DecodeContext {
  names: Map<string, string>;
  timeZone: string;
}

export const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;
/** Widget types whose values are redacted: personal data, and signed URLs that need no authentication. */
const REDACTED_TYPES = /^(account|telephone|address|attachment|image)/;

export const isWidgetList = (value: unknown): value is Widget[] =>
  Array.isArray(value) && value.every((item) => isRecord(item) && "id" in item && "type" in item);

export function parseForm(json: string): Widget[] {
  const widgets = parseJson(json || "[]");
  if (isWidgetList(widgets)) return widgets;
  throw upstream("The API response's form is not a JSON array of widgets.", "Ask the user to open it in Feishu.");
}

/** Returns the form without its signed file URLs, which can differ between two reads of the same form. */
export const removeSignedUrls = (json: string): string =>
  JSON.stringify(
    parseForm(json),
    (_, value) =>
      isRecord(value) && /^(attachment|image)/.test(`${value.type}`) ? { ...value, value: undefined } : value,
  );

const collectOpenIds = (value: unknown): string[] =>
  Array.isArray(value)
    ? value.flatMap(collectOpenIds)
    : isRecord(value)
    ? [...(value.open_ids as string[] | undefined) ?? [], ...collectOpenIds(value.value)]
    : [];

function toPlainValue(value: unknown, decodeContext: DecodeContext): unknown {
  if (typeof value === "string") {
    return TIMESTAMP.test(value) && Date.parse(value) ? formatTime(Date.parse(value), decodeContext.timeZone) : value;
  }
  if (Array.isArray(value)) {
    return value.length > 0 && isWidgetList(value)
      ? decodeWidgets(value, decodeContext)
      : value.map((item) => toPlainValue(item, decodeContext));
  }
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(([, entryValue]) => !isEmpty(entryValue));
  return Object.fromEntries(entries.map(([key, entryValue]) => [key, toPlainValue(entryValue, decodeContext)]));
}

function decodeWidget({ type, value, ext, open_ids }: Widget, decodeContext: DecodeContext): unknown {
  if (open_ids?.length) return open_ids.map((id) => formatLabel({ id, name: decodeContext.names.get(id) }));
  if (isEmpty(value) || type === "input" || type === "textarea") return value;
  if (REDACTED_TYPES.test(type)) {
    return `[${type.replace("V2", "")}${typeof ext === "string" && ext ? `: ${ext}` : ""}]`;
  }
  const currency = type === "amount" && getByPath(ext, ["currency"]);
  return currency ? `${value} ${currency}` : toPlainValue(value, decodeContext);
}

function decodeWidgets(widgets: readonly Widget[], decodeContext: DecodeContext): UnknownRecord {
  const values = new Map<string, unknown>();
  for (const widget of widgets) {
    const value = decodeWidget(widget, decodeContext);
    const name = widget.name || widget.type;
    // A `text` widget holds static instructions, not a value.
    if (widget.type !== "text" && !isEmpty(value)) {
      values.set(values.has(name) ? `${name} (${widget.id})` : name, value);
    }
  }
  return Object.fromEntries(values);
}

export async function decodeForm(json: string, context: Context<"contact.v3.user.batch">): Promise<UnknownRecord> {
  const widgets = parseForm(json);
  return decodeWidgets(widgets, {
    names: await lookUpUserNames(collectOpenIds(widgets), context),
    timeZone: context.timeZone,
  });
}
