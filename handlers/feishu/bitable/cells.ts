/**
 * Parses cell values, in both the API's response format and its request format.
 * @module
 */
import { roundFloatError } from "../../../src/handler/tables/decimals.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import { isEmpty, isRecord, type Scalar, type UnknownRecord } from "../../../src/utils/json.ts";
import { type Column, FIELD_TYPE, type FieldKind, getFieldKind } from "./schema.ts";

/** A record as the API returns it. */
export interface Row {
  record_id?: string;
  fields: UnknownRecord;
}

/** One value in a cell. `key` identifies it, and `label` is its display name. */
export interface Entry {
  key: Scalar;
  label?: string;
  /** The text of a text or URL cell without link targets. */
  visibleText?: string;
  /** The `extra` parameter of an attachment's URL. A Base with advanced permissions requires it for a download. */
  extra?: string;
}

export interface Cell {
  kind: FieldKind;
  entries: Entry[];
}

const LIST_KINDS: FieldKind[] = ["person", "chat", "attachment", "link"];
const MAX_DATE_MS = 253_402_214_400_000;
/** The part of an attachment's reference that changes with the table's revision, and does not identify the file. */
export const FILE_REFERENCE_QUERY = /\?extra=\S*$/;

function formatLink({ text = "", link }: UnknownRecord): string {
  return !link || link === text || link === `mailto:${text}` ? `${text}` : text ? `[${text}](${link})` : `${link}`;
}

/** Formats a segment of a text cell. A link that Feishu detected in plain text, such as `example.com`, is that text. */
export function formatTextSegment(segment: unknown): string {
  if (!isRecord(segment)) return `${segment}`;
  const { text, link } = segment as Record<string, string | undefined>;
  return text && link?.replace(/^https?:\/\//, "") === text ? text : formatLink(segment);
}

function parseEntry(item: unknown): Entry {
  if (!isRecord(item)) return { key: item as Scalar };
  const { id, file_token, location, name, full_address, link, text, url } = item as Record<string, string | undefined>;
  return {
    key: id ?? file_token ?? location ?? formatLink(item),
    label: full_address ?? name ?? link,
    visibleText: text,
    extra: url && (URL.parse(url)?.searchParams.get("extra") ?? undefined),
  };
}

export function parseCell({ fields }: Row, field: Column): Cell {
  const raw = Object.hasOwn(fields, field.name) ? fields[field.name] : undefined;
  const isWrapped = isRecord(raw) && "value" in raw;
  const kind = isWrapped ? getFieldKind(raw.type as number) : field.kind;
  const items = [isWrapped ? raw.value : raw].flat()
    .flatMap((item) => isRecord(item) && "link_record_ids" in item ? item.link_record_ids : item)
    .filter((item) => !isEmpty(item));
  // The API omits a checkbox that was never set.
  if (kind === "checkbox" && items.length === 0) return { kind, entries: [{ key: false }] };
  // The items of a text cell are segments of one string, but those of a lookup come from different rows.
  if (kind === "text" && items.length > 0 && field.type !== FIELD_TYPE.lookup) {
    const visibleText = items.map((segment) => isRecord(segment) ? segment.text || segment.link : segment).join("");
    return { kind, entries: [{ key: items.map(formatTextSegment).join(""), visibleText }] };
  }
  const entries = items.map((item) => parseEntry(isWrapped && typeof item === "number" ? roundFloatError(item) : item));
  return { kind, entries };
}

/** Returns a string that is equal for cells with the same values, in any order. */
export const getComparisonKey = ({ entries }: Cell): string => JSON.stringify(entries.map(({ key }) => key).sort());

export const isDate = (kind: FieldKind, key: Scalar): key is number =>
  kind === "date" && typeof key === "number" && Math.abs(key) < MAX_DATE_MS;

/** Returns `ms` at the precision that a read prints. */
export const truncateToSecond = (ms: number): number => Math.floor(ms / 1000) * 1000;

function formatEntry({ key, label, extra }: Entry, kind: FieldKind, timeZone: string): unknown {
  if (isDate(kind, key)) return formatTime(key, timeZone).replace(/T00:00:00.*/, "");
  if (kind === "attachment") {
    return { name: label, file: `media:${key}${extra ? `?${new URLSearchParams({ extra })}` : ""}` };
  }
  if (kind === "location") return { address: label, location: key };
  return LIST_KINDS.includes(kind) ? { id: key, name: label } : key;
}

/** Returns the cell's value for a tool result. The write tools accept the same format. */
export function formatCell({ kind, entries }: Cell, { type }: Column, timeZone: string): unknown {
  const values = entries.map((entry) => formatEntry(entry, kind, timeZone));
  const isList = values.length > 1 || type === FIELD_TYPE.multiSelect || LIST_KINDS.includes(kind);
  return isList && values.length > 0 ? values : values[0];
}
