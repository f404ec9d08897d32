/**
 * Renders a block's text as one line of Markdown that parses back to the same text.
 * @module
 */
import { formatTime } from "../../../../src/handler/time/format.ts";
import { matchProduct } from "../../../../src/markdown/products.ts";
import type { Element, TextStyle } from "../blocks.ts";

/** The data for rendering link labels. Without it, labels are omitted so that two renderings can be compared. */
export interface LabelContext {
  names: ReadonlyMap<string, string>;
  timeZone: string;
  /** Renders a mention as `@name` without its id, if the name is known. The output cannot be parsed back. */
  isPreview?: boolean;
  /** The destination of placeholders, in place of `block:`, for Markdown that is read outside the tools. */
  documentUrl?: string;
}

type TextRun = NonNullable<Element["text_run"]>;

/** An `@` before a name, except in an e-mail address or a scoped package name. */
export const MENTION_SIGN = /(?:(?<![\w.+/-])[@＠](?=\p{L})(?![\w.-]{1,80}\/)|[@＠](?=\p{sc=Han}))/u;
/** A `$` is escaped wherever it could close an equation, which leaves `$5` as it is. */
const MARKUP =
  /[\\*`[\]~]|<(?! )|&(?=#?\w+;)|\$(?=\$|$)|(?<!\s)\$(?![a-zA-Z\d])|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<=https?):(?=\/\/)/gu;
const MENTION_SIGNS = new RegExp(MENTION_SIGN, "gu");
const BACKTICK_SAFE = /^(?!\s)(?:(?!\\\|)[^`\r\n])+(?<![\s\\])$/;
const STYLES = ["bold", "italic", "strikethrough", "underline", "inline_code"] as const;

export function escapeText(text: string, isLabel = false): string {
  return text.replace(MARKUP, (match) => isLabel && match === ":" ? match : `\\${match}`).replace(/\r\n?|\n/g, "<br>");
}

export function decodeUrl(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}

function formatLink(url: string, label: string): string {
  const destination = url.replace(/[\s<>\\|`]/g, encodeURIComponent).replace(/[()]|&(?=#?\w+;)/g, "\\$&");
  return `[${label}](${destination})`;
}

/** Renders a link whose `label` is plain text. */
export const renderLink = (label: string, url: string): string => formatLink(url, escapeText(label, true));

const getStyleKey = ({ text_element_style: style = {} }: TextRun): string =>
  STYLES.map((name) => style[name] ? 1 : 0).join("") + (style.link?.url ?? "");

/** Merges adjacent text runs that differ only in styles that Markdown cannot express, such as colour. */
function mergeRuns(elements: readonly Element[]): Element[] {
  const merged: Element[] = [];
  for (const element of elements) {
    const run = element.text_run;
    const lastRun = merged.at(-1)?.text_run;
    if (!run) merged.push(element);
    else if (lastRun && getStyleKey(lastRun) === getStyleKey(run)) lastRun.content += run.content;
    else if (run.content) merged.push({ text_run: { ...run } });
  }
  return merged;
}

/** Renders `element` without emphasis. */
function renderElement(element: Element, labels?: LabelContext): string {
  const { text_run: run, mention_user: user, equation, reminder, file } = element;
  if (run) {
    const { content, text_element_style: { inline_code, link } = {} } = run;
    const text = escapeText(content, Boolean(link));
    if (!link && !inline_code) return text.replace(MENTION_SIGNS, (sign) => sign === "@" ? "\\@" : "&#65312;");
    const rendered = !inline_code ? text : BACKTICK_SAFE.test(content) ? `\`${content}\`` : `<code>${text}</code>`;
    return link?.url ? formatLink(decodeUrl(link.url), rendered) : rendered;
  }
  if (user) {
    const name = labels?.names.get(user.user_id) ?? "";
    return name && labels?.isPreview ? `@${name}` : renderLink(`@${name}`, `user:${user.user_id}`);
  }
  if (equation) return `$$${equation.content.trim().replace(/\s+/g, " ").replace(/\$$/, "$& ")}$$`;
  const page = element.mention_doc ?? element.link_preview;
  if (page) {
    const url = decodeUrl(page.url ?? element.mention_doc?.token ?? "");
    return renderLink(page.title || url, url);
  }
  if (!labels) return renderLink("", "block:");
  const destination = labels.documentUrl ?? "block:";
  const dueTime = Number(reminder?.expire_time);
  if (dueTime) return renderLink(`reminder ${formatTime(dueTime, labels.timeZone)}`, destination);
  return renderLink(file?.file_token ? `file media:${file.file_token}` : "inline content", destination);
}

/** Markdown parses `**` as emphasis only between certain characters. Elsewhere this uses an equivalent HTML tag. */
function applyEmphasis(text: string, style: TextStyle, before: string, after: string): string {
  const asterisks = "*".repeat((style.bold ? 2 : 0) + (style.italic ? 1 : 0));
  const tildes = style.strikethrough ? "~~" : "";
  const inner = style.underline ? `<u>${text}</u>` : text;
  if (!asterisks && !tildes) return inner;
  const isValidBoundary = (inside: string, outside: string): boolean =>
    /[^\s*~_\\]/.test(inside) && !/[*~_\\]/.test(outside) && !/^\d\d$/.test(inside + outside) &&
    (/^[\s\p{P}<>]?$/u.test(outside) || /[\p{L}\p{N}]/u.test(inside));
  // A single `*` inside a word may parse as a multiplication sign or a masked character.
  const mayBeLiteral = asterisks === "*" && ((/[\p{L}\p{N}]/u.test(before) && /^\d|[，、；=+]/.test(inner)) ||
    matchProduct(`${before}*${inner}*${after}`, before.length) !== undefined);
  const canUseDelimiters = !(asterisks && tildes) && !mayBeLiteral && !/[*~\\]/.test(inner);
  if (canUseDelimiters && isValidBoundary(inner[0], before) && isValidBoundary(inner.at(-1)!, after)) {
    return asterisks + tildes + inner + asterisks + tildes;
  }
  const tags = [style.bold && "b", style.italic && "i", style.strikethrough && "s"].filter(Boolean);
  return tags.reduce<string>((wrapped, tag) => `<${tag}>${wrapped}</${tag}>`, inner);
}

const hasEmphasis = (style: TextStyle = {}): boolean =>
  Boolean(style.bold || style.italic || style.strikethrough || style.underline);

/** Renders `elements`, omitting leading and trailing whitespace and line breaks. */
export function renderText(elements: readonly Element[] = [], labels?: LabelContext): string {
  const segments = mergeRuns(elements).map((element) => ({
    text: renderElement(element, labels),
    style: element.text_run?.text_element_style ?? {},
  }));
  const parts: string[] = [];
  segments.forEach(({ text, style }, index) => {
    const next = segments[index + 1];
    const after = hasEmphasis(next?.style) ? "<" : next?.text[0] ?? "";
    const part = applyEmphasis(text, style, parts.at(-1)?.at(-1) ?? "", after);
    parts.push(after === "[" ? part.replace(/!$/, "\\!") : part);
  });
  let line = parts.join("").trim();
  while (line.startsWith("<br>")) line = line.slice(4).trimStart();
  while (line.endsWith("<br>") && !/(?<!\\)(\\\\)*\\<br>$/.test(line.slice(-99))) line = line.slice(0, -4).trimEnd();
  return line;
}
