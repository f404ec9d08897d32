/**
 * Renders Markdown as the HTML body of a mail. The HTML has only known elements, and loads no remote resource.
 * @module
 */
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { formatProductTip } from "../../../src/markdown/products.ts";
import {
  type Block,
  getInlineText,
  type Inline,
  type List,
  parseMarkdown,
  type Table,
} from "../../../src/markdown/parse.ts";

/** Receives a description of each construct that was converted. */
type Conversions = Set<string>;

const STYLE_TAGS = {
  strong: "strong",
  emphasis: "em",
  delete: "del",
  underline: "u",
  superscript: "sup",
  subscript: "sub",
};
const LINK_URL = /^(?:https?:\/\/|mailto:|tel:)/i;

export const escapeHtml = (text: string): string =>
  text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function renderLink(url: string, label: string, conversions: Conversions): string {
  const href = escapeHtml(url);
  if (LINK_URL.test(url)) return `<a href="${href}">${label || href}</a>`;
  conversions.add("a link that is not an absolute URL became text");
  // A document's mention or placeholder has an internal id.
  if (/^(?:user|block):/.test(url)) return label;
  return label && href && label !== href ? `${label} (${href})` : label || href;
}

function renderInline(nodes: readonly Inline[], conversions: Conversions, isInLink = false): string {
  return nodes.map((node) => {
    switch (node.type) {
      case "text":
        // Line breaks in mail are intentional.
        return escapeHtml(node.value).replaceAll("\n", "<br>");
      case "break":
        return "<br>";
      case "inlineCode":
        return `<code>${escapeHtml(node.value)}</code>`;
      case "inlineMath":
        conversions.add("an equation became its TeX source");
        return escapeHtml(`$${node.value}$`);
      case "footnoteReference":
        return `<sup>[${escapeHtml(node.label)}]</sup>`;
      case "link": {
        const label = renderInline(node.children, conversions, true);
        return renderLink(node.url, getInlineText(node.children).trim() && label, conversions);
      }
      case "image":
        // Each recipient's client would request the URL of an embedded image.
        conversions.add("an image became a link (pass a file in attachments)");
        return isInLink ? escapeHtml(node.alt) : renderLink(node.url, escapeHtml(node.alt), conversions);
      default:
        return `<${STYLE_TAGS[node.type]}>${renderInline(node.children, conversions, isInLink)}</${
          STYLE_TAGS[node.type]
        }>`;
    }
  }).join("");
}

function renderTable({ rows, align }: Table, conversions: Conversions): string {
  const renderedRows = rows.map((row, rowIndex) => {
    const tag = rowIndex === 0 ? "th" : "td";
    const cells = row.map((cell, index) =>
      `<${tag}${align[index] ? ` align="${align[index]}"` : ""}>${renderInline(cell, conversions)}</${tag}>`
    );
    return `<tr>${cells.join("")}</tr>\n`;
  });
  return `<table border="1" cellspacing="0" cellpadding="4">\n${renderedRows.join("")}</table>`;
}

function renderList({ ordered, start, children }: List, conversions: Conversions): string {
  const items = children.map(({ checked, children: blocks }) => {
    const checkbox = checked === undefined ? "" : checked ? "☑ " : "☐ ";
    return `<li>${checkbox}${renderItemBlocks(blocks, conversions)}</li>\n`;
  }).join("");
  return ordered ? `<ol${start === 1 ? "" : ` start="${start}"`}>\n${items}</ol>` : `<ul>\n${items}</ul>`;
}

/** The first paragraph of a list item or a footnote stays on the line of its marker. */
function renderItemBlocks(blocks: readonly Block[], conversions: Conversions): string {
  const [first, ...rest] = blocks;
  return first?.type === "paragraph"
    ? renderInline(first.children, conversions) + renderBlocks(rest, conversions)
    : renderBlocks(blocks, conversions);
}

function renderBlock(block: Block, conversions: Conversions): string {
  switch (block.type) {
    case "paragraph":
      return `<p>${renderInline(block.children, conversions)}</p>`;
    case "heading":
      return `<h${block.depth}>${renderInline(block.children, conversions)}</h${block.depth}>`;
    case "code":
    case "math":
      if (block.type === "math") conversions.add("an equation became its TeX source");
      return `<pre><code>${escapeHtml(block.value)}</code></pre>`;
    case "thematicBreak":
      return "<hr>";
    case "blockquote": {
      const label = block.alert ? `<p><strong>${block.alert.toUpperCase()}</strong></p>\n` : "";
      return `<blockquote>\n${label}${renderBlocks(block.children, conversions)}</blockquote>`;
    }
    case "footnoteDefinition":
      return `<div>[${escapeHtml(block.label)}] ${renderItemBlocks(block.children, conversions)}</div>`;
    case "list":
      return renderList(block, conversions);
    case "table":
      return renderTable(block, conversions);
  }
}

const renderBlocks = (blocks: readonly Block[], conversions: Conversions): string =>
  blocks.map((block) => `${renderBlock(block, conversions)}\n`).join("");

/** Converts `markdown` to HTML. With `context`, a tip names each construct that a mail cannot express. */
export function renderHtml(markdown: string, context?: Pick<BaseHandlerContext, "tip">): string {
  const { children, htmlTags, products } = parseMarkdown(markdown);
  if (products.length > 0) context?.tip(formatProductTip(products));
  const conversions: Conversions = new Set();
  const html = renderBlocks(children, conversions);
  if (htmlTags.length > 0) conversions.add(`HTML was converted or dropped (${htmlTags.join(", ")})`);
  if (conversions.size > 0) context?.tip(`In the mail, ${[...conversions].join("; ")}.`);
  return html;
}
