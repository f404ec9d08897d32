/**
 * Converts inline Markdown nodes to a block's elements.
 * @module
 */
import { getInlineText, type Image, type Inline, type Link, type Styled } from "../../../../src/markdown/tree.ts";
import { createNode, type Element, type Node, type TextStyle } from "../blocks.ts";
import type { Conversions } from "./conversions.ts";

/** Images and placeholders are inline in Markdown, but separate blocks in a document. */
export type InlineItem = Element | Node;

const STYLE_NAMES = { strong: "bold", emphasis: "italic", delete: "strikethrough", underline: "underline" } as const;
/** The characters that have a Unicode superscript and subscript form, in the order of `SCRIPT_FORMS`. */
const SCRIPT_CHARACTERS = "0123456789+-=()ni";
const SCRIPT_FORMS = { superscript: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ", subscript: "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₙᵢ" };
/** A file reference with a prefix, or a drive file's token. */
const FILE_REFERENCE = /^(?:(?:export|media|message|file):[\w/-]+|\w{8,})$/;
/** A remark in parentheses that parses as the destination of a link, as in `[附件1](见下文)`. */
const PROSE_DESTINATION = /^(?=.*\p{sc=Han})[^./#:]+$/u;

/** Returns `url` if a document can link to it. */
function getAbsoluteUrl(url: string): string | undefined {
  const absoluteUrl = url.replace(/^(?:\/\/(?=\w)|(?=www\.[\w-]+\.\w))/i, "https://");
  const isLinkable = URL.canParse(absoluteUrl) &&
    !/^(javascript|vbscript|data|\w):$/.test(new URL(absoluteUrl).protocol);
  return isLinkable ? absoluteUrl : undefined;
}

export const createLinkStyle = (url: string): TextStyle => ({ link: { url: encodeURIComponent(url.toWellFormed()) } });

export const createTextRun = (content: string, style: TextStyle = {}): Element => ({
  text_run: Object.keys(style).length > 0 ? { content, text_element_style: style } : { content },
});

/** An escaped `@` ends its text run, which keeps `resolveMentions` from reading a name after it. */
export function convertInlineNodes(nodes: readonly Inline[], conversions: Conversions): InlineItem[] {
  const items: InlineItem[] = [];
  let openRun: { run: NonNullable<Element["text_run"]>; style: TextStyle; itemCount: number } | undefined;

  function addText(content: string, style: TextStyle): void {
    if (!content) return;
    const canExtend = openRun?.itemCount === items.length &&
      (openRun.style === style || JSON.stringify(openRun.style) === JSON.stringify(style));
    if (canExtend) openRun!.run.content += content;
    else {
      const element = createTextRun(content, style);
      openRun = { run: element.text_run!, style, itemCount: items.push(element) };
    }
  }

  function addLink({ url, children }: Link, style: TextStyle): void {
    const [, scheme, id] = /^(user|block):([\w-]*)$/.exec(url) ?? [];
    const absoluteUrl = getAbsoluteUrl(url);
    if (scheme === "user") items.push({ mention_user: { user_id: id } });
    else if (scheme === "block") items.push(id ? { ...createNode("placeholder"), id } : {});
    else if (PROSE_DESTINATION.test(url)) {
      addText("[", style);
      visitNodes(children, style);
      addText(`](${url})`, style);
    } else {
      const label: Inline[] = children.length > 0 || !absoluteUrl ? children : [{ type: "text", value: url }];
      if (!absoluteUrl) conversions.add("link", url || getInlineText(children));
      visitNodes(label, absoluteUrl ? { ...style, ...createLinkStyle(absoluteUrl) } : style);
    }
  }

  function addImage({ url, alt }: Image, style: TextStyle): void {
    const reference = conversions.resolveImage?.(url) ?? FILE_REFERENCE.exec(url)?.[0];
    const source = reference ?? getAbsoluteUrl(url);
    if (reference || (source && /^https?:/i.test(source) && !style.link)) {
      items.push({ ...createNode("image", alt && alt !== "image" ? { caption: { content: alt } } : {}), source });
      if (!style.link) return;
    }
    conversions.add(style.link ? "linkedImage" : "image", url || alt);
    addText(alt || (style.link ? decodeURIComponent(style.link.url) : ""), style);
  }

  function addStyled({ type, children }: Styled, style: TextStyle): void {
    if (type !== "superscript" && type !== "subscript") {
      return visitNodes(children, { ...style, [STYLE_NAMES[type]]: true });
    }
    const text = getInlineText(children);
    const forms = [...text].map((character) => SCRIPT_FORMS[type][SCRIPT_CHARACTERS.indexOf(character)]);
    if (children.every(({ type }) => type === "text") && forms.every(Boolean)) return addText(forms.join(""), style);
    conversions.add("script", text);
    visitNodes(children, style);
  }

  function visitNodes(nodes: readonly Inline[], style: TextStyle): void {
    for (const node of nodes) {
      if (node.type === "text") {
        addText(node.value, style);
        conversions.addInvalidImages(node.value);
        if (node.isEscaped) openRun = undefined;
      } else if (node.type === "inlineCode") addText(node.value, { ...style, inline_code: true });
      else if (node.type === "inlineMath") items.push({ equation: { content: node.value } });
      else if (node.type === "link") addLink(node, style);
      else if (node.type === "image") addImage(node, style);
      else if ("children" in node) addStyled(node, style);
      else addText(getInlineText([node]), style);
    }
  }

  visitNodes(nodes, {});
  return items;
}

export const createBlankText = (): Node => createNode("text", { elements: [createTextRun("")] });
