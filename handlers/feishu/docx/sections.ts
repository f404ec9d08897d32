/**
 * Locates a section by its heading's text, id or path, such as `Plan > Risks`.
 * @module
 */
import { ambiguous, notFound } from "../../../src/core/errors.ts";
import { findByName, normalizeName } from "../../../src/handler/matching.ts";
import { getInlineText, parseInline } from "../../../src/markdown/parse.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { getHeadingLevel, getPlainText, isHeading, type Node } from "./blocks.ts";

const MAX_LISTED = 40;
const MAX_CANDIDATES = 10;

export interface Heading {
  id: string;
  name: string;
  /** The index among the top-level nodes. */
  index: number;
  /** The names of the enclosing headings, outermost first. */
  ancestors: string[];
}

export const formatHeadingPath = ({ ancestors, name }: Heading): string => [...ancestors, name].join(" > ");

/** Returns the headings among the top-level `nodes`. */
export function listHeadings(nodes: readonly Node[]): Heading[] {
  let enclosingNodes: Node[] = [];
  return nodes.flatMap((node, index) => {
    if (!isHeading(node)) return [];
    enclosingNodes = [...enclosingNodes.filter((other) => getHeadingLevel(other) < getHeadingLevel(node)), node];
    const ancestors = enclosingNodes.slice(0, -1).map(getPlainText).filter(Boolean);
    return { id: node.id!, name: getPlainText(node), index, ancestors };
  });
}

/** A number such as `1.`, `（二）`, `1.1` or `第二章`. */
const NUMBERING =
  /^(?:第[\d一二三四五六七八九十]{1,4}(?:[章节条]|部分)[、:：\s]|\d{1,2}(?:\.\d{1,2}){1,5}(?=\p{sc=Han})|[(（]?(?:[\d.]{1,20}|[一二三四五六七八九十]+)[、.．)）\s])\s*/u;
const LEADING_EMOJI = /^[\p{Extended_Pictographic}\ufe0f\u200d\s]+/u;

/** Removes a heading's leading emoji, its number and its trailing colon. */
const removeDecoration = (name: string): string =>
  name.replace(LEADING_EMOJI, "").replace(NUMBERING, "").trimEnd().replace(/[:：]$/, "");

/** Returns the text of a heading that was copied as Markdown. Like `Heading.name`, it omits mentions. */
const removeMarkup = (section: string): string =>
  getInlineText(parseInline(section).filter((node) => node.type !== "link" || !node.url.startsWith("user:")));

/** Whether the normalized `path` names `heading` after one or more of its ancestors, in order. */
function matchesPath(path: string, { name, ancestors }: Heading): boolean {
  // Names are matched against the end of `path`, which is not split, because a name may contain ">".
  const removeLastName = (text: string, lastName: string): string | undefined => {
    const suffix = [lastName, removeDecoration(lastName)].map((variant) => `>${normalizeName(variant)}`)
      .find((variant) => text.endsWith(variant));
    return suffix && text.slice(0, -suffix.length);
  };
  const rest = removeLastName(`>${path}`, name);
  return Boolean(rest) &&
    ancestors.reduceRight((text, ancestor) => removeLastName(text, ancestor) ?? text, rest!) === "";
}

/** Returns the matches of the strictest comparison that has any. */
function matchHeadings(section: string, headings: Heading[]): Heading[] {
  const plainName = section.replace(/(^|>\s*)#+\s+|^#+/g, "$1").replace(/\\(?=\p{P}|\p{S})/gu, "");
  const path = normalizeName(plainName);
  const findByAlias = (input: string, getAlias: (heading: Heading) => string): Heading[] =>
    findByName(input, headings.map((heading) => ({ id: heading.id, name: getAlias(heading), heading })))
      .map(({ heading }) => heading);
  // "A > B" may be both the text of one heading and the path of another.
  const findByNameOrPath = (input: string): Heading[] => [
    ...new Set([...findByName(input, headings), ...input.includes(">") ? findByAlias(input, formatHeadingPath) : []]),
  ];
  return [
    findByNameOrPath(section),
    findByNameOrPath(plainName),
    findByAlias(plainName, ({ name }) => removeDecoration(name)),
    headings.filter((heading) => matchesPath(path, heading)),
    findByNameOrPath(removeMarkup(plainName)),
  ].find(({ length }) => length > 0) ?? [];
}

/** Returns the index range of `section`: from its heading to the next heading of the same or a higher level. */
export function findSection(nodes: readonly Node[], section: string): { start: number; end: number } {
  const headings = listHeadings(nodes);
  const matches = matchHeadings(section, headings);
  if (matches.length === 0) {
    const valid = headings.slice(0, MAX_LISTED)
      .map((heading) => section.includes(">") ? formatHeadingPath(heading) : truncateText(heading.name));
    throw notFound(`There is no section "${truncateText(section)}".`, "Use one of the document's headings.", { valid });
  }
  if (matches.length > 1) {
    const candidates = matches.slice(0, MAX_CANDIDATES).map((heading) => ({
      id: heading.id,
      path: formatHeadingPath(heading),
      under: heading.ancestors.map((name) => truncateText(name)).at(-1),
    }));
    const message = `${matches.length} sections are named "${truncateText(section)}".`;
    throw ambiguous(message, "Pass a candidate's path or id as section.", { candidates });
  }
  const start = matches[0].index;
  return { start, end: findSectionEnd(nodes, start) };
}

/** Returns the index after the last node of the section whose heading is `nodes[start]`. */
export function findSectionEnd(nodes: readonly Node[], start: number): number {
  const end = nodes.findIndex((node, index) => index > start && getHeadingLevel(node) <= getHeadingLevel(nodes[start]));
  return end < 0 ? nodes.length : end;
}
