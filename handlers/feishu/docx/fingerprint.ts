/**
 * Detects whether a block has been edited.
 * @module
 */
import { computeFingerprint } from "../../../src/utils/digest.ts";
import { isRecord } from "../../../src/utils/json.ts";
import type { Element, Node, Payload } from "./blocks.ts";
import { decodeUrl } from "./markdown/render_text.ts";

/** The fields that the platform fills in or derives when it creates a block. */
const DERIVED_FIELDS = new Set(
  ["cells", "column_width", "merge_info", "sequence", "emoji_id", "width_ratio", "title", "fallback_type"],
);
const DEFAULT_VALUES: Record<string, unknown> = { align: 1, indentation_level: "NoIndent", wrap: true };

/** Returns `value` with sorted keys, and without derived fields, default values and empty containers. */
function normalizeValue(value: unknown, key = ""): unknown {
  if (!value || DERIVED_FIELDS.has(key) || DEFAULT_VALUES[key] === value) return;
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => normalizeValue(item)) : undefined;
  if (!isRecord(value)) return key === "url" ? decodeUrl(String(value)) : value;
  const entries = Object.keys(value).sort().map((name) => [name, normalizeValue(value[name], name)])
    .filter(([, field]) => field !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Merges adjacent text runs of one style, since the platform may split or merge them. */
function normalizeElements(elements: readonly Element[]): Element[] {
  const serializeStyle = (run: Element["text_run"]): string => JSON.stringify(normalizeValue(run?.text_element_style));
  const merged: Element[] = [];
  for (const element of elements) {
    const { text_run: run, equation } = element;
    const lastRun = merged.at(-1)?.text_run;
    if (equation) merged.push({ equation: { ...equation, content: equation.content.trim() } });
    else if (!run) merged.push(element);
    else if (lastRun && serializeStyle(lastRun) === serializeStyle(run)) lastRun.content += run.content;
    else if (run.content) merged.push({ text_run: { ...run } });
  }
  return merged;
}

/** Hashes a payload, so that what a request sent equals what the platform later returns for it. */
export const computePayloadFingerprint = (data: Payload): string =>
  computeFingerprint(JSON.stringify([normalizeValue({ ...data, elements: normalizeElements(data.elements ?? []) })]));

/** Hashes a node's own content, excluding its id and children. An image's token and size are set by its upload. */
export const computeContentFingerprint = ({ type, data }: Node): string =>
  `${type}.${computePayloadFingerprint(type === "image" ? { caption: data.caption } : data)}`;

/** Hashes a fetched node exactly, with its ids and descendants. */
export const computeTreeFingerprint = (node: Node): string => computeFingerprint(JSON.stringify(node));
