import { isRecord, type UnknownRecord } from "../../utils/json.ts";
import { takeTextPrefix } from "../../utils/text.ts";

const getJsonLength = (value: unknown): number => JSON.stringify(value)?.length ?? 0;
const TRUNCATION_MARKER = "…[cut]";
/** The minimum length reserved for a retained field. It fits an id. */
const MIN_FIELD_LENGTH = 48;
/** The minimum length reserved for a retained array item. It fits any number. */
const MIN_ITEM_LENGTH = 24;

function truncateArray(items: unknown[], maxLength: number, path: string, omissions: string[]): unknown[] {
  let usedLength = 1;
  const completeCount = items.findIndex((item) => (usedLength += getJsonLength(item) + 1) > maxLength);
  const count = Math.max(completeCount, maxLength - 2 < MIN_ITEM_LENGTH ? 0 : 1);
  if (count < items.length) omissions.push(`${items.length - count} of ${items.length} entries of ${path}`);
  return count > completeCount
    ? [truncateValue(items[0], maxLength - 2, `${path}[0]`, omissions)]
    : items.slice(0, count);
}

function truncateFields(fields: UnknownRecord, maxLength: number, path: string, omissions: string[]): UnknownRecord {
  const fieldSizes = Object.keys(fields).map((key) => ({ key, size: getJsonLength(fields[key]) }));
  let usedLength = 1;
  const kept = fieldSizes.filter(({ key, size }) =>
    (usedLength += getJsonLength(key) + 2 + Math.min(size, MIN_FIELD_LENGTH)) <= maxLength
  );
  if (kept.length < fieldSizes.length) {
    omissions.push(`${fieldSizes.length - kept.length} of ${fieldSizes.length} fields of ${path || "the result"}`);
  }
  const truncated = Object.fromEntries(kept.map(({ key }) => [key, fields[key]]));
  let remainingLength = maxLength - kept.reduce((sum, { key }) => sum + getJsonLength(key) + 2, 1);
  kept.sort((a, b) => a.size - b.size).forEach(({ key }, index) => {
    truncated[key] = truncateValue(
      fields[key],
      Math.floor(remainingLength / (kept.length - index)),
      path ? `${path}.${key}` : key,
      omissions,
    );
    remainingLength -= getJsonLength(truncated[key]);
  });
  return truncated;
}

/** Truncates `value` to `maxLength` characters of JSON, largest parts first. Appends each omission to `omissions`. */
function truncateValue(value: unknown, maxLength: number, path: string, omissions: string[]): unknown {
  if (getJsonLength(value) <= maxLength) return value;
  if (Array.isArray(value)) return truncateArray(value, maxLength, path, omissions);
  if (isRecord(value)) return truncateFields(value, maxLength, path, omissions);
  if (typeof value !== "string") return value;
  const prefix = takeTextPrefix(value, Math.max(maxLength - TRUNCATION_MARKER.length, 0));
  omissions.push(`${value.length - prefix.length} characters of ${path}`);
  return prefix + TRUNCATION_MARKER;
}

/** Truncated data, with a description of each omission that no page token can recover. */
export interface TruncatedData {
  data: UnknownRecord;
  omissions: string[];
}

export function truncateObject(data: UnknownRecord, maxLength: number): TruncatedData {
  const omissions: string[] = [];
  const truncationFlag = { truncated: true };
  if (getJsonLength(data) <= maxLength) return { data, omissions };
  // A truncated page token is unusable, so it is kept intact.
  const { has_more, page_token, ...rest } = data;
  const retainedFields = { ...page_token ? { has_more, page_token } : {}, ...truncationFlag };
  return {
    data: {
      ...truncateFields(page_token ? rest : data, maxLength - getJsonLength(retainedFields), "", omissions),
      ...retainedFields,
    },
    omissions,
  };
}

/** Keeps as many complete items as fit in `maxLength`, and at least one, so that pagination always advances. */
export function truncateList(
  data: UnknownRecord,
  maxLength: number,
  getPageToken: (count: number) => string | undefined,
): TruncatedData {
  const { items, has_more: _more, page_token: _token, ...headerFields } = data as UnknownRecord & {
    items: UnknownRecord[];
  };
  const omissions: string[] = [];
  const header = truncateValue(headerFields, Math.floor(maxLength / 2), "", omissions) as UnknownRecord;
  const buildPage = (count: number, pageItems = items.slice(0, count)): UnknownRecord => {
    const token = getPageToken(count);
    return { ...header, items: pageItems, has_more: token !== undefined, page_token: token };
  };
  let usedLength = getJsonLength(header);
  let count = items.findIndex((item) => (usedLength += getJsonLength(item) + 1) > maxLength);
  if (count < 0) count = items.length;
  while (count > 0 && getJsonLength(buildPage(count)) > maxLength) count--;
  if (count > 0 || items.length === 0) return { data: buildPage(count), omissions };
  const firstItem = truncateValue(
    items[0],
    maxLength - getJsonLength(buildPage(1, [])),
    "items[0]",
    omissions,
  ) as UnknownRecord;
  return { data: buildPage(1, [firstItem]), omissions };
}
