/**
 * Compares the new text of a post with the text that a read returns, so that an edit keeps what Markdown cannot express:
 * the title, images, videos, emoji, mentions and literal markup characters.
 * @module
 */
import { hasSameMarkup } from "../../../src/markdown/markup.ts";
import { getInlineText, parseInline } from "../../../src/markdown/parse.ts";
import { isRecord, parseJson, type UnknownRecord } from "../../../src/utils/json.ts";
import { diffSequences } from "../../../src/utils/sequence_diff.ts";
import { type RawMessage, renderContent } from "./content.ts";
import { findAtSigns } from "./mentions.ts";
import { toArray, toText } from "./rich_text.ts";
import type { Paragraph } from "./serialize.ts";

/** The new content of a post, in which a string is Markdown and a paragraph is sent as it is. */
export interface PostEdit {
  title?: string;
  segments: (string | Paragraph)[];
}

/** A line of the current text. `nodes` is set if the line is exactly one paragraph, which can be sent again. */
interface SourceLine {
  text: string;
  /** `text`, with `LITERAL_AT_SIGN` for each `@` that is not a mention. */
  markedText?: string;
  nodes?: Paragraph;
  isTitle?: boolean;
}

type NodeRenderer = (nodes: Paragraph) => string;

/** A read simplifies lists, quotes and inline code to text nodes, so such lines must be parsed again. */
const SIMPLIFIED_MARKDOWN = /^\s*(?:[-*+>]|\d+\.)(?: |$)|`/;
/** Inline syntax in a text node is literal, since a read simplifies only the constructs above. */
const INLINE_SYNTAX = /[*_~\\$<&]|\]\(/;
/** A noncharacter. */
const LITERAL_AT_SIGN = "\ufdd1";
const MAX_CHANGED_LINES = 1000;

/** Whether parsing the text of `nodes` as Markdown would lose an emoji or convert literal characters. */
const hasLiteralContent = (nodes: Paragraph): boolean =>
  nodes.some(({ tag, text }) => {
    const source = toText(text).replace(/^\s*\* |`[^`]*`/g, "");
    if (tag !== "text" || !INLINE_SYNTAX.test(source)) return tag === "emotion";
    return getInlineText(parseInline(source)) !== source;
  });

/** Returns `node` with `LITERAL_AT_SIGN` in place of each `@` that is text but would parse as a mention. */
function markLiteralAtSigns(node: UnknownRecord): UnknownRecord {
  if (node.tag !== "text" && node.tag !== "md") return node;
  const text = toText(node.text);
  const indexes = new Set(findAtSigns(text).map(({ index }) => index));
  // A read may have `@_user_1` for a mention, and a name inside `<at>`.
  const marked = text.replace(
    /<at\b[^<>]*>[^<>]*<\/at>|@_(?:user_\d+|all)|[@＠]/g,
    (match, index) => match.length === 1 && indexes.has(index) ? LITERAL_AT_SIGN : match,
  );
  return { ...node, text: marked };
}

/** Escapes each `@name` in `line` that is literal text, and not also a mention, in the line that it replaces. */
function escapeLiteralAtSigns(line: string, markedText = ""): string {
  if (!markedText.includes(LITERAL_AT_SIGN)) return line;
  return line.replace(
    /(?<!\\)[@＠](?=(.{1,2}))/gu,
    (sign, nameStart) =>
      markedText.includes(LITERAL_AT_SIGN + nameStart) && !markedText.includes(sign + nameStart) ? `\\${sign}` : sign,
  );
}

/** Escapes each `@name` in `text` that is literal in the text message `message`. Returns `text` for other types. */
function escapeTextEdit(message: RawMessage, text: string, timeZone: string): string {
  const content = parseJson(message.body?.content ?? "");
  if (message.msg_type !== "text" || !isRecord(content)) return text;
  const body = { content: JSON.stringify({ text: markLiteralAtSigns({ tag: "text", text: content.text }).text }) };
  return escapeLiteralAtSigns(text, renderContent({ ...message, body }, timeZone));
}

function listSourceLines(content: UnknownRecord, renderNodes: NodeRenderer): SourceLine[] {
  const paragraphs = toArray(toArray(content.content_v2).length > 0 ? content.content_v2 : content.content);
  const lines = paragraphs.flatMap((paragraph): SourceLine[] => {
    const nodes = toArray(paragraph).filter(isRecord);
    const text = renderNodes(nodes);
    const isReusable = text && !text.includes("\n") && !nodes.some(({ tag }) => tag === "md") &&
      (!SIMPLIFIED_MARKDOWN.test(text) || hasLiteralContent(nodes));
    const markedLines = renderNodes(nodes.map(markLiteralAtSigns)).split("\n");
    return text.split("\n").map((line, index) => ({
      text: line,
      markedText: markedLines[index],
      nodes: isReusable ? nodes : undefined,
    }));
  });
  return content.title ? [{ text: toText(content.title), isTitle: true }, ...lines] : lines;
}

/** Returns `nodes`, whose text is `before`, with the text `after`, if the change is plain text inside one text node. */
function editNodes(nodes: Paragraph, [before, after]: string[], renderNodes: NodeRenderer): Paragraph | undefined {
  if (before === after) return nodes;
  if (!hasSameMarkup(before, after) || (SIMPLIFIED_MARKDOWN.test(after) && !SIMPLIFIED_MARKDOWN.test(before))) return;
  let start = 0;
  while (before[start] === after[start]) start++;
  let offset = 0;
  for (const [index, node] of nodes.entries()) {
    const rendered = renderNodes([node]);
    const text = toText(node.text);
    const textStart = offset + rendered.indexOf(text);
    offset += rendered.length;
    if (node.tag !== "text" || start < textStart || start > textStart + text.length) continue;
    const newText = after.slice(textStart, textStart + text.length + after.length - before.length);
    const edited = nodes.with(index, { ...node, text: newText });
    if (renderNodes(edited) === after) return edited;
  }
}

/** Returns, for each of `newLines`, the line that it equals or replaces. */
function pairLines(oldLines: readonly SourceLine[], newLines: readonly string[]): (SourceLine | undefined)[] {
  const hunks = diffSequences(oldLines.map(({ text }) => text), newLines, MAX_CHANGED_LINES);
  if (!hunks) return [];
  const pairs: (SourceLine | undefined)[] = [];
  let oldIndex = 0;
  for (const { oldStart, oldEnd, newStart, newEnd } of hunks) {
    while (oldIndex < oldStart) pairs.push(oldLines[oldIndex++]);
    for (let offset = 0; offset < newEnd - newStart; offset++) {
      pairs.push(oldStart + offset < oldEnd ? oldLines[oldStart + offset] : undefined);
    }
    oldIndex = oldEnd;
  }
  return pairs.concat(oldLines.slice(oldIndex));
}

/** Splits `text`, the new text of `message`, into the paragraphs that it keeps and the Markdown between them. */
export function buildPostEdit(message: RawMessage, text: string, timeZone: string): PostEdit {
  const content = parseJson(message.body?.content ?? "");
  if (message.msg_type !== "post" || !isRecord(content)) return { segments: [escapeTextEdit(message, text, timeZone)] };
  const renderNodes: NodeRenderer = (nodes) =>
    renderContent({ ...message, body: { content: JSON.stringify({ content: [nodes] }) } }, timeZone);
  const userIds = new Map([["@_all", "all"], ...(message.mentions ?? []).map(({ key, id }) => [key, id] as const)]);
  const toRequestNode = (node: UnknownRecord): UnknownRecord =>
    node.tag === "at"
      ? { tag: "at", user_id: userIds.get(toText(node.user_id)) ?? node.user_id, style: node.style }
      : node;
  const newLines = text.split(/\r?\n/);
  const pairs = pairLines(listSourceLines(content, renderNodes), newLines);
  const edit: PostEdit = { segments: [] };
  for (const [index, line] of newLines.entries()) {
    const { text: oldText = "", markedText, nodes, isTitle } = pairs[index] ?? {};
    if (index === 0 && isTitle && newLines.length > 1 && hasSameMarkup(oldText, line)) {
      edit.title = line;
      continue;
    }
    const edited = nodes && editNodes(nodes, [oldText, line], renderNodes);
    const markdown = escapeLiteralAtSigns(line, markedText).replace(
      /\[image ?([^[\]]*?) ?(message:om_[\w-]+\/img_[\w-]+)\]/g,
      "![$1]($2)",
    );
    const last = edit.segments.at(-1);
    if (edited) edit.segments.push(edited.map(toRequestNode));
    else if (typeof last === "string") edit.segments[edit.segments.length - 1] = `${last}\n${markdown}`;
    else edit.segments.push(markdown);
  }
  return edit;
}
