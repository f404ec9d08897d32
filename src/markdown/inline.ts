/**
 * Converts inline tokens, including HTML tags, to nodes.
 * @module
 */
import type { Token } from "markdown-exit/core";
import { decodeEntities } from "./tokenize.ts";
import { getInlineText, type Inline, type Link, type Styled } from "./tree.ts";

export interface Tag {
  /** In lower case. A comment's is `!--`. */
  name: string;
  isClosing: boolean;
  source: string;
}

/** The content that follows a block-level tag, or that precedes the first one. */
export interface Segment {
  tag?: Tag;
  children: Inline[];
}

export interface HtmlContext {
  /** The names that occur in the source both in an opening and in a closing tag. */
  pairedNames: ReadonlySet<string>;
  /** Receives the name of each tag that is not kept as text. */
  convertedNames: Set<string>;
  /** Receives each product whose asterisks CommonMark would read as emphasis. */
  products: Set<string>;
}

const STYLES = new Map<string, Styled["type"]>([
  ["b", "strong"],
  ["strong", "strong"],
  ["i", "emphasis"],
  ["em", "emphasis"],
  ["s", "delete"],
  ["del", "delete"],
  ["strike", "delete"],
  ["u", "underline"],
  ["ins", "underline"],
  ["sup", "superscript"],
  ["sub", "subscript"],
]);
const CODE_TAG = /^(code|kbd|samp|tt)$/;
const VOID_TAG = /^(!--|br|hr|wbr)$/;
/** Markup only at the start of a paragraph, or in one that starts with markup. */
const METADATA_TAG = /^(!doctype|meta)$/;
const TRANSPARENT_TAG = /^(a|span|font|small|big|mark|abbr|cite|var|picture)$/;
const BLOCK_TAG =
  /^(h[1-6r]|p|div|center|section|details|summary|blockquote|figure|figcaption|pre|[ou]l|li|d[ltd]|table|caption|t(head|body|foot|[rhd]))$/;
const OPTIONALLY_CLOSED_TAG = /^(p|li|t[rhd])$/;

export function getAttribute({ source }: Tag, name: string): string | undefined {
  const attributes = source.matchAll(/\s([\w:.-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?/g);
  const match = attributes.find(([, key]) => key.toLowerCase() === name);
  return match && decodeEntities(match[2] ?? match[3] ?? match[4] ?? "");
}

const isLineBoundary = (token?: Token): boolean => !token || token.type === "softbreak";

/** Returns the tags that are markup. The others, such as `<String>` or an unclosed `<b>`, are text. */
function findMarkupTags(tokens: readonly Token[], { pairedNames }: HtmlContext): Map<Token, Tag> {
  const tags = new Map<Token, Tag>();
  const openTags = new Map<string, [Token, Tag][]>();
  tokens.forEach((token, index) => {
    const match = token.type === "html_inline" && /^<(\/?)(!--|!?[a-z][a-z\d-]*)/i.exec(token.content);
    if (!match) return;
    const name = match[2].toLowerCase();
    const tag = { name, isClosing: match[1] === "/", source: token.content };
    const isAloneOnLine = isLineBoundary(tokens[index - 1]) && isLineBoundary(tokens[index + 1]);
    let isMarkup = VOID_TAG.test(name) || (name === "img" && Boolean(getAttribute(tag, "src"))) ||
      (name === "source" && pairedNames.has("picture"));
    if (BLOCK_TAG.test(name)) {
      isMarkup ||= pairedNames.has(name) || isAloneOnLine || (tags.has(tokens[0]) && OPTIONALLY_CLOSED_TAG.test(name));
    } else if (METADATA_TAG.test(name)) {
      isMarkup = tags.has(tokens[0]) || (index === 0 && (isAloneOnLine || tokens[1].type === "html_inline"));
    } else if (STYLES.has(name) || CODE_TAG.test(name) || TRANSPARENT_TAG.test(name)) {
      if (!openTags.has(name)) openTags.set(name, []);
      const opener = tag.isClosing && openTags.get(name)!.pop();
      if (opener) tags.set(...opener);
      else if (!tag.isClosing) openTags.get(name)!.push([token, tag]);
      // An element may enclose several blocks, and an anchor is often left unclosed.
      const isAnchor = name === "a" && (tag.isClosing ? pairedNames.has(name) : /\s(href|name|id)=/i.test(tag.source));
      isMarkup = Boolean(opener) || isAnchor || (isAloneOnLine && pairedNames.has(name) && !CODE_TAG.test(name));
    }
    if (isMarkup) tags.set(token, tag);
  });
  return tags;
}

/** Builds nested nodes from a sequence of events in which HTML tags and Markdown delimiters may overlap. */
class InlineBuilder {
  readonly segments: Segment[] = [{ children: [] }];
  /** The open styles and link, outermost first, with the number of times that each was opened. */
  readonly #wrappers = new Map<string, { template: Styled | Link; count: number; node?: Styled | Link }>();
  codeDepth = 0;

  /** Returns the children of the innermost wrapper, after creating the wrappers that have no node yet. */
  #getSiblings(): Inline[] {
    let siblings = this.segments.at(-1)!.children;
    for (const wrapper of this.#wrappers.values()) {
      if (!wrapper.node || siblings.at(-1) !== wrapper.node) {
        siblings.push(wrapper.node = { ...wrapper.template, children: [] });
      }
      siblings = wrapper.node.children;
    }
    return siblings;
  }

  addNode(node: Inline): void {
    this.#getSiblings().push(node);
  }

  addText(value: string): void {
    if (!value) return;
    const type = this.codeDepth > 0 ? "inlineCode" : "text";
    const last = this.#getSiblings().at(-1);
    if (last?.type === type && !("isEscaped" in last)) last.value += value;
    else this.addNode({ type, value });
  }

  openWrapper(template: Styled | Link): void {
    const wrapper = this.#wrappers.get(template.type);
    if (wrapper) wrapper.count++;
    else this.#wrappers.set(template.type, { template, count: 1 });
  }

  closeWrapper(type: string): void {
    const wrapper = this.#wrappers.get(type);
    if (!wrapper || --wrapper.count > 0) return;
    // A link without a label is still a node.
    if (type === "link" && !wrapper.node) this.#getSiblings();
    this.#wrappers.delete(type);
  }

  addTag(tag: Tag): void {
    const { name, isClosing } = tag;
    const style = STYLES.get(name);
    const url = getAttribute(tag, name === "img" ? "src" : "href");
    if (BLOCK_TAG.test(name)) this.segments.push({ tag, children: [] });
    else if (CODE_TAG.test(name)) this.codeDepth += isClosing ? -1 : 1;
    else if (name === "br" && this.codeDepth > 0) this.addText("\n");
    else if (name === "br") this.addNode({ type: "break" });
    else if (name === "img") this.addNode({ type: "image", url: url!, alt: getAttribute(tag, "alt") ?? "" });
    else if (isClosing) this.closeWrapper(style ?? (name === "a" ? "link" : ""));
    else if (style) this.openWrapper({ type: style, children: [] });
    else if (name === "a" && url) this.openWrapper({ type: "link", url, children: [] });
  }
}

/** Converts `tokens` to nodes, split at each block-level HTML tag. */
export function convertToSegments(tokens: readonly Token[], context: HtmlContext): Segment[] {
  const builder = new InlineBuilder();
  const tags = findMarkupTags(tokens, context);
  for (const [index, token] of tokens.entries()) {
    const { type, content } = token;
    const tag = tags.get(token);
    if (type === "product") context.products.add(token.info);
    if (tag) {
      context.convertedNames.add(tag.name);
      builder.addTag(tag);
    } else if (type === "link_open") builder.openWrapper({ type: "link", url: token.attrGet("href")!, children: [] });
    else if (token.nesting > 0) builder.openWrapper({ type: STYLES.get(token.tag)!, children: [] });
    else if (token.nesting < 0) builder.closeWrapper(STYLES.get(token.tag) ?? "link");
    else if (type === "image") {
      const alt = getInlineText(convertToInline(token.children ?? [], context));
      builder.addNode({ type: "image", url: token.attrGet("src")!, alt });
    } else if (type === "code_inline") builder.addNode({ type: "inlineCode", value: content });
    else if (type === "math_inline") builder.addNode({ type: "inlineMath", value: content });
    else if (type === "footnote_reference") builder.addNode({ type: "footnoteReference", label: content });
    else if (type === "hardbreak") builder.addNode({ type: "break" });
    else if (type === "softbreak") builder.addText(tags.get(tokens[index - 1])?.name === "br" ? "" : "\n");
    else if (type === "text_special" && /^[@＠]$/.test(content) && builder.codeDepth === 0) {
      builder.addNode({ type: "text", value: content, isEscaped: true });
    } else builder.addText(content);
  }
  builder.closeWrapper("link");
  return builder.segments;
}

/** Removes the whitespace that the layout of HTML source leaves at the start and end of `nodes`. */
export function trimInline(nodes: readonly Inline[]): Inline[] {
  return nodes.flatMap((node, index) => {
    if (node.type !== "text") return node;
    let { value } = node;
    if (index === 0) value = value.replace(/^[ \t\n]+/, "");
    if (index === nodes.length - 1) value = value.replace(/(?<![ \t\n])[ \t\n]+$/, "");
    return value ? { ...node, value } : [];
  });
}

export const joinLines = (lines: readonly Inline[][]): Inline[] =>
  lines.filter(({ length }) => length > 0).flatMap((line, index) => index > 0 ? [{ type: "break" }, ...line] : line);

/** Converts `tokens` where no block is allowed, as in a table cell. Block-level tags become line breaks. */
export function convertToInline(tokens: readonly Token[], context: HtmlContext): Inline[] {
  const segments = convertToSegments(tokens, context);
  return segments.length === 1 ? segments[0].children : joinLines(segments.map(({ children }) => trimInline(children)));
}
