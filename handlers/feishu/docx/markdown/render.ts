/**
 * Renders nodes as Markdown. A block that Markdown cannot express becomes a placeholder: a labelled link to `block:ID`,
 * which an edit can preserve.
 * @module
 */
import { splitIntoBatches } from "../../../../src/handler/batching.ts";
import { getHeadingLevel, getPlainText, isEmbed, isHeading, isListItem, type Node } from "../blocks.ts";
import { getAlertMarker } from "./alerts.ts";
import { getLanguageName } from "./languages.ts";
import { decodeUrl, escapeText, type LabelContext, renderLink, renderText } from "./render_text.ts";

/** `embedContent` has the Markdown to show under a placeholder, by block id. See embed_content.ts. */
export type BlockLabels = LabelContext & { embedContent?: ReadonlyMap<string, string> };

/** The payload fields of OKR and Jira blocks. */
interface LabelPayload {
  key?: string;
  period_name_zh?: string;
  period_name_en?: string;
  visible?: boolean;
  content?: Node["data"];
  progress_rate?: { percent?: number };
}

/** An em space, because Markdown does not preserve a run of ASCII spaces. */
const CELL_INDENT = "\u2003";

const EMBED_LABELS: Record<string, string> = {
  add_ons: "widget",
  bitable: "embedded Base",
  board: "whiteboard",
  grid: "columns",
  iframe: "embedded page",
  image: "empty image",
  reference_synced: "synced copy from document",
  sheet: "embedded sheet",
  source_synced: "synced block",
  unknown: "unknown block",
};

/** An attachment is a `view` block whose only child is the file. */
const getAttachedFile = (node: Node): Node | undefined =>
  node.type === "view" && node.children.length === 1 ? node.children[0] : undefined;

/** Returns an embed's type, with the id that the tools of its domain accept. */
export function describeEmbed(node: Node): string {
  const { type, data } = getAttachedFile(node) ?? node;
  const url = data.component?.url ?? data.url;
  const token = type === "file" && data.token ? `media:${data.token}` : data.token;
  const reference = token ?? data.task_id ?? data.chat_id ?? data.source_document_id ?? (url && decodeUrl(url));
  const label = EMBED_LABELS[type] ?? type.replaceAll("_", " ");
  const { key, period_name_zh, period_name_en, visible, content, progress_rate } = data as LabelPayload;
  const details = visible === false ? [] : [
    key ?? (period_name_zh || period_name_en),
    getPlainText(content ? { ...node, data: content } : node),
    progress_rate?.percent !== undefined && `${progress_rate.percent}%`,
  ];
  return [label, data.name, reference, ...details].filter(Boolean).join(" ");
}

/** `content` is the embed's content, where it cannot be quoted under the placeholder. */
const renderPlaceholder = (node: Node, labels?: BlockLabels, content?: string): string =>
  renderLink(
    labels ? describeEmbed(node) + (content ? `, read-only: ${content}` : "") : "",
    labels?.documentUrl ?? `block:${node.id}`,
  );

const renderImage = ({ data, source }: Node): string => `!${renderLink(data.caption?.content || "image", source!)}`;

/** Escapes the start of `line` so that it does not parse as a heading, list, quote or thematic break. */
const escapeBlockStart = (line: string): string =>
  line.replace(/^(?=[>+-]|#+(\s|$))/, "\\").replace(/^(\d+)(?=[.)](\s|$))/, "$1\\");

const renderQuote = (text: string): string => text.split("\n").map((line) => line ? `> ${line}` : ">").join("\n");
const joinParagraphs = (...texts: string[]): string => texts.filter(Boolean).join("\n\n");

export function renderFence(source: string, language: string): string {
  const code = source.replace(/\r\n?/g, "\n");
  const fence = "`".repeat(
    (code.match(/`+/g) ?? []).reduce((maxLength, run) => Math.max(maxLength, run.length), 2) + 1,
  );
  return `${fence}${language}\n${code}\n${fence}`;
}

/** A block in a table cell. `prefix` is its indent and list marker, which a Markdown cell can express only as text. */
export interface CellLine {
  node: Node;
  prefix: string;
}

/** Returns a line for each of a cell's `nodes` and their descendants, in document order. */
export function listCellLines(nodes: readonly Node[], indent = ""): CellLine[] {
  let listState: ListState = { number: 0 };
  return nodes.flatMap((node) => {
    const { type, data: { style } } = node;
    listState = type === "ordered"
      ? { list: type, number: getItemNumber(listState, style?.sequence) }
      : { number: listState.number };
    const marker = { ordered: `${listState.number}. `, bullet: "• ", todo: style?.done ? "☑ " : "☐ " }[type] ?? "";
    const children = getAttachedFile(node) ? [] : node.children;
    return [{ node, prefix: indent + marker }, ...listCellLines(children, marker ? indent + CELL_INDENT : indent)];
  });
}

/** A Markdown cell is one line, so the blocks in it are joined with line breaks. */
function renderCell({ children }: Node, labels?: BlockLabels): string {
  const lines = listCellLines(children).map(({ node, prefix }) => {
    if (isEmbed(node)) return renderPlaceholder(node, labels, labels?.embedContent?.get(node.id!));
    if (node.source) return renderImage(node);
    return (prefix + renderText(node.data.elements, labels)).trimEnd();
  });
  return lines.filter(Boolean).join("<br>").replaceAll("|", "\\|");
}

/** Returns a comment for each cell that a merged cell covers, by cell index. Parsing drops comments. */
function mapMergeComments({ data: { property }, children }: Node): Map<number, string> {
  const comments = new Map<number, string>();
  const columnCount = property?.column_size || 1;
  property?.merge_info?.forEach(({ row_span, col_span }, firstIndex) => {
    if (comments.has(firstIndex)) return;
    const rowCount = Math.min(row_span || 1, Math.ceil((children.length - firstIndex) / columnCount));
    const width = Math.min(col_span || 1, columnCount - firstIndex % columnCount);
    for (let offset = 1; offset < rowCount * width; offset++) {
      const index = firstIndex + Math.floor(offset / width) * columnCount + offset % width;
      comments.set(index, `<!-- merged with ${offset < width ? "left" : "above"} -->`);
    }
  });
  return comments;
}

function renderTable(table: Node, labels?: BlockLabels): string {
  const comments = labels && !labels.isPreview ? mapMergeComments(table) : undefined;
  const cells = table.children.map((cell, index) => renderCell(cell, labels) + (comments?.get(index) ?? ""));
  const [header = [], ...rows] = splitIntoBatches(cells, table.data.property?.column_size || 1);
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function renderListItem(node: Node, number: number, labels?: BlockLabels): string {
  const marker = node.type === "ordered" ? `${number}. ` : "- ";
  const checkbox = node.type !== "todo" ? "" : node.data.style?.done ? "[x] " : "[ ] ";
  // An empty item needs `&nbsp;`, or it would lose its checkbox or use its first child as its text.
  const text = escapeBlockStart(renderText(node.data.elements, labels)) || "&nbsp;";
  const renderedChildren = renderMarkdown(node.children, labels).replace(
    /(^|\n)(?=[^\n])/g,
    `$1${" ".repeat(marker.length)}`,
  );
  // Only a list that starts at 1 may follow a line of text directly.
  const isTight = /^ +(-|1\.) /.test(renderedChildren);
  return marker + checkbox + (isTight ? `${text}\n${renderedChildren}` : joinParagraphs(text, renderedChildren));
}

/** Renders `node` and its descendants. `number` applies to an ordered list item. */
export function renderNode(node: Node, labels?: BlockLabels, number = 1): string {
  const { type, data } = node;
  if (type === "table") return renderTable(node, labels);
  if (isListItem(node)) return renderListItem(node, number, labels);
  const renderedChildren = getAttachedFile(node) ? "" : renderMarkdown(node.children, labels);
  if (isEmbed(node)) {
    const content = labels?.embedContent?.get(node.id!);
    const placeholder = renderPlaceholder(node, labels, renderedChildren && content);
    const body = renderedChildren || content;
    return body ? renderQuote(joinParagraphs(placeholder, body)) : placeholder;
  }
  if (type === "image") return renderImage(node);
  if (type === "code") return renderFence(getPlainText(node), getLanguageName(data.style?.language));
  if (type === "divider") return "---";
  if (type === "callout") return renderQuote(joinParagraphs(getAlertMarker(data.background_color), renderedChildren));
  const text = renderText(data.elements, labels);
  if (isHeading(node)) {
    return joinParagraphs(
      text && `${"#".repeat(Math.min(getHeadingLevel(node), 6))} ${text.replace(/#$/, "\\#")}`,
      renderedChildren,
    );
  }
  const body = joinParagraphs(escapeBlockStart(text), renderedChildren);
  // An empty container is still visible, as a quote bar.
  return type === "quote_container" || (body && type === "quote") ? renderQuote(body) : body;
}

/** The list state after a sequence of siblings. */
export interface ListState {
  /** The list type of the previous sibling, if it is a list item. */
  list?: "ordered" | "bullet";
  number: number;
}

/** `sequence` is the item's own number, or "auto" if it continues the previous list. */
function getItemNumber({ list, number }: ListState, sequence: string | undefined): number {
  return Number(sequence) || (list === "ordered" || sequence === "auto" ? number + 1 : 1);
}

/** Renders `node` with its leading line breaks, and returns the next list state. A blank node yields empty text. */
export function renderSibling(
  node: Node,
  listState: ListState,
  labels?: BlockLabels,
): { text: string; listState: ListState } {
  const list = node.type === "ordered" ? "ordered" : isListItem(node) ? "bullet" : undefined;
  // The API cannot set item numbers, so, like labels, they are omitted when rendering for comparison.
  const number = list === "ordered" ? getItemNumber(listState, labels && node.data.style?.sequence) : listState.number;
  const text = renderNode(node, labels, number);
  return text
    ? { text: (list && list === listState.list ? "\n" : "\n\n") + text, listState: { list, number } }
    : { text, listState };
}

export function renderMarkdown(nodes: readonly Node[], labels?: BlockLabels): string {
  let listState: ListState = { number: 0 };
  let markdown = "";
  for (const node of nodes) {
    const next = renderSibling(node, listState, labels);
    [markdown, listState] = [markdown + next.text, next.listState];
  }
  return markdown.slice(2);
}

export const renderOutlineLine = (node: Node): string =>
  `${"#".repeat(getHeadingLevel(node))} ${escapeText(getPlainText(node), true)}`;
