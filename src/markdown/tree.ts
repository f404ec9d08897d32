/**
 * The syntax tree of the Markdown dialect. Node names follow mdast. It has no HTML nodes: a known tag becomes the
 * equivalent node, and any other tag is text.
 * @module
 */

export interface Text {
  type: "text";
  /** Escapes and entities are decoded. A soft line break is `\n`. */
  value: string;
  /** Set on an `@` that was written as an escape or an entity, and so must not start a mention. */
  isEscaped?: true;
}

/** A style never contains itself. */
export interface Styled {
  type: "strong" | "emphasis" | "delete" | "underline" | "superscript" | "subscript";
  children: Inline[];
}

/** A link never contains a link. */
export interface Link {
  type: "link";
  /** Not percent-encoded and not validated: it may be relative, or have any scheme, including `javascript:`. */
  url: string;
  children: Inline[];
}

export interface Image {
  type: "image";
  /** See `Link.url`. */
  url: string;
  alt: string;
}

export type Inline =
  | Text
  | Styled
  | Link
  | Image
  | { type: "inlineCode"; value: string }
  | { type: "inlineMath"; value: string }
  | { type: "footnoteReference"; label: string }
  | { type: "break" };

/** The zero-based index of a block's first source line, and the index after its last. */
export type LineRange = [start: number, end: number];

export type AlertKind = "note" | "tip" | "important" | "warning" | "caution";

export interface Blockquote {
  type: "blockquote";
  alert?: AlertKind;
  children: Block[];
  lines: LineRange;
}

export interface ListItem {
  type: "listItem";
  /** Defined only in a task list item. */
  checked?: boolean;
  children: Block[];
  lines: LineRange;
}

export interface List {
  type: "list";
  ordered: boolean;
  start: number;
  children: ListItem[];
  lines: LineRange;
}

export interface Table {
  type: "table";
  /** One entry for each column. */
  align: ("left" | "center" | "right" | undefined)[];
  /** The cells by row, header first. A row may have fewer cells than `align` has entries. */
  rows: Inline[][][];
  lines: LineRange;
}

export type Block =
  | Blockquote
  | List
  | Table
  | { type: "paragraph"; children: Inline[]; lines: LineRange }
  | { type: "heading"; depth: number; children: Inline[]; lines: LineRange }
  | { type: "code"; lang: string; value: string; lines: LineRange }
  | { type: "math"; value: string; lines: LineRange }
  | { type: "footnoteDefinition"; label: string; children: Block[]; lines: LineRange }
  | { type: "thematicBreak"; lines: LineRange };

export interface Root {
  type: "root";
  children: Block[];
  /** The names of the HTML tags that were converted or dropped, with `!--` for a comment. */
  htmlTags: string[];
  /** The URLs of the link definitions that were dropped because no link uses them. */
  unusedUrls: string[];
  /** The excerpts, such as `a*b*c`, whose asterisks were kept as multiplication signs and could be emphasis. */
  products: string[];
}

/** Returns the visible text of `nodes`. */
export function getInlineText(nodes: readonly Inline[]): string {
  return nodes.map((node) => {
    if ("children" in node) return getInlineText(node.children);
    if ("value" in node) return node.value;
    return node.type === "image" ? node.alt : node.type === "break" ? "\n" : `[${node.label}]`;
  }).join("");
}
