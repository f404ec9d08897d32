/**
 * The Markdown output that the readers of all formats share.
 * @module
 */
import { tooLarge } from "../core/errors.ts";
import { SPLIT_FILE_HINT } from "./errors.ts";

/** A file as Markdown. */
export interface ConvertedFile {
  text: string;
  /** What `text` omits or could not decode, as sentences. */
  warnings: string[];
}

/** The maximum length of a converted file. Conversion stops there, with a warning. */
export const MAX_MARKDOWN_CHARACTERS = 3_000_000;
const MAX_BLOCK_CHARACTERS = 10_000_000;
/** The text of a cell that is covered by a merge. Repeating the value would make it count twice. */
export const MERGED_LEFT = "[merged left]";
export const MERGED_UP = "[merged up]";

/** Collects the blocks and warnings of one conversion. */
export class MarkdownWriter {
  readonly #parts: string[] = [];
  readonly #warnings = new Set<string>();
  readonly #omissionCounts = new Map<string, number>();
  #length = 0;
  #pendingLength = 0;

  /** Whether text has been dropped at the length limit. The reader must then stop. */
  get isFull(): boolean {
    return this.#length > MAX_MARKDOWN_CHARACTERS;
  }

  /** Appends `block` after `separator`, unless it is blank. */
  addBlock(block: string, separator = "\n\n"): void {
    this.#pendingLength = 0;
    if (this.isFull || !block.trim()) return;
    const part = this.#length === 0 ? block : separator + block;
    this.#parts.push(part);
    this.#length += part.length;
  }

  /** Counts `length` towards the next block. A file can repeat a link, a shared string or a merge at almost no size. */
  reserveLength(length: number): void {
    if ((this.#pendingLength += length) <= MAX_BLOCK_CHARACTERS) return;
    throw tooLarge(
      `The file has a table or a paragraph of more than ${MAX_BLOCK_CHARACTERS} characters.`,
      SPLIT_FILE_HINT,
    );
  }

  addWarning(warning: string): void {
    this.#warnings.add(warning);
  }

  /** Counts an item that has no Markdown form, and returns its placeholder. */
  omitItem(kind: string, description = ""): string {
    this.#omissionCounts.set(kind, (this.#omissionCounts.get(kind) ?? 0) + 1);
    return description.trim() ? `[${kind}: ${description.trim().replace(/\s+/g, " ")}]` : `[${kind}]`;
  }

  finish(): ConvertedFile {
    const warnings = [...this.#warnings];
    const omissions = [...this.#omissionCounts].map(([kind, count]) => `${count} ${kind}${count === 1 ? "" : "s"}`);
    if (omissions.length > 0) warnings.push(`Left out of the text: ${omissions.join(", ")}.`);
    const text = this.#parts.join("");
    if (!this.isFull) return { text, warnings };
    warnings.push(`The text is truncated at ${MAX_MARKDOWN_CHARACTERS} characters. The rest of the file was not read.`);
    return { text: `${text.slice(0, MAX_MARKDOWN_CHARACTERS).toWellFormed()}\n\n[truncated]`, warnings };
  }
}

/** Escapes the lines of `text` that would be read as a heading, a quotation or a code fence. */
export const escapeBlockMarkers = (text: string): string => text.replace(/^(?=#{1,6} |>|```|~~~)/gm, "\\");

export function formatLink(label: string, url: string | undefined): string {
  if (!url || !label.trim() || label === url) return label;
  const encodeCharacter = (character: string): string => `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `[${label.replace(/[[\]]/g, "\\$&")}](${url.replace(/[ \t\r\n()<>]/g, encodeCharacter)})`;
}

/** Returns one line of a table. The first row includes the delimiter line. */
export function formatTableRow(cells: readonly string[], columnCount: number, isFirstRow: boolean): string {
  // An escaped pipe is left as it is, because escaping it again would double the length at each nested table.
  const escapeCell = (cell: string): string => cell.trim().replace(/(?<!\\)\|/g, "\\|").replace(/[\r\n]+/g, "<br>");
  // Only the first row is padded, so that one wide row does not make the output quadratic.
  const texts = Array.from({ length: isFirstRow ? columnCount : cells.length }, (_, i) => escapeCell(cells[i] ?? ""));
  return `| ${texts.join(" | ")} |${isFirstRow ? `\n|${" --- |".repeat(columnCount)}` : ""}`;
}

export function formatTable(rows: readonly (readonly string[])[]): string {
  const columnCount = rows.reduce((count, row) => Math.max(count, row.length), 0);
  return columnCount === 0 ? "" : rows.map((row, index) => formatTableRow(row, columnCount, index === 0)).join("\n");
}

/** A piece of a paragraph with one link target and one style. */
export interface TextSpan {
  text: string;
  url?: string;
  /** Only the styles that change the meaning of text are kept. */
  style?: "del" | "sup" | "sub";
}

/** Joins `spans`. Adjacent ones with the same format are merged first, because editors split runs arbitrarily. */
export function formatSpans(spans: readonly TextSpan[]): string {
  const mergedSpans: TextSpan[] = [];
  for (const span of spans.filter(({ text }) => text)) {
    const previous = mergedSpans.at(-1);
    if (previous && previous.url === span.url && previous.style === span.style) previous.text += span.text;
    else mergedSpans.push({ ...span });
  }
  return mergedSpans
    .map(({ text, url, style }) => formatLink(style && text.trim() ? `<${style}>${text}</${style}>` : text, url))
    .join("");
}
