/**
 * Renders outgoing Markdown for a preview. It emits no link, image or attribute from the source: a URL is shown as text.
 * @module
 */
import { raw } from "hono/html";
import {
  type Block,
  getInlineText,
  type Inline,
  type ListItem,
  parseMarkdown,
  type Root,
} from "../../markdown/parse.ts";
import { collectWords } from "../../utils/sequence_diff.ts";
import { type Content, type Markup, renderElement, type Translator } from "./layout.ts";

const STYLE_TAGS = {
  strong: "strong",
  emphasis: "em",
  delete: "s",
  underline: "u",
  superscript: "sup",
  subscript: "sub",
};

/** The real host is appended if the URL does not start with it: user info or non-ASCII letters can imitate a host. */
function renderUrl(url: string): Markup {
  const { hostname, origin = "" } = URL.parse(url) ?? {};
  return renderElement("bdi", !hostname || url.toLowerCase().startsWith(origin) ? url : `${url} (${hostname})`, "url");
}

function renderInline(node: Inline, translate: Translator): Content {
  const renderChildren = (children: Inline[]): Content => children.map((child) => renderInline(child, translate));
  switch (node.type) {
    case "text":
      return node.value;
    case "break":
      return "\n";
    case "inlineCode":
    case "inlineMath":
      return renderElement("samp", node.value);
    case "footnoteReference":
      return renderElement("sup", `[${node.label}]`);
    case "image":
      return renderElement("span", [translate("图片：", "Image: "), node.alt, " ", renderUrl(node.url)], "image");
    case "link": {
      const isBareUrl = node.children.every(({ type }) => type === "text") && getInlineText(node.children) === node.url;
      return [isBareUrl ? "" : [renderElement("u", renderChildren(node.children)), " "], renderUrl(node.url)];
    }
    default:
      return renderElement(STYLE_TAGS[node.type], renderChildren(node.children));
  }
}

function renderBlock(node: Block, translate: Translator): Markup {
  const renderText = (nodes: Inline[]): Content => nodes.map((child) => renderInline(child, translate));
  const renderBlocks = (nodes: Block[]): Content => nodes.map((child) => renderBlock(child, translate));
  const renderItem = ({ checked, children }: ListItem, bullet: string): Markup => {
    const marker = checked === undefined ? bullet : `${bullet} ${checked ? "☑" : "☐"}`;
    return renderElement("li", [renderElement("span", marker), renderElement("div", renderBlocks(children))]);
  };
  switch (node.type) {
    case "paragraph":
      return renderElement("p", renderText(node.children));
    // Not a heading element, so that the content cannot add a section to the page's outline.
    case "heading":
      return renderElement("p", renderText(node.children), "heading");
    case "code":
      return renderElement("pre", [node.lang && renderElement("small", `${node.lang}\n`), node.value]);
    case "math":
      return renderElement("pre", node.value);
    case "thematicBreak":
      return raw("<hr>");
    case "blockquote":
      return renderElement("blockquote", [
        node.alert ? `[!${node.alert.toUpperCase()}]` : "",
        renderBlocks(node.children),
      ]);
    case "footnoteDefinition":
      return renderElement("blockquote", [`[${node.label}]`, renderBlocks(node.children)]);
    case "list":
      return renderElement(
        "ul",
        node.children.map((item, index) => renderItem(item, node.ordered ? `${node.start + index}.` : "•")),
      );
    case "table":
      return renderElement(
        "table",
        node.rows.map((cells, index) =>
          renderElement("tr", cells.map((cell) => renderElement(index === 0 ? "th" : "td", renderText(cell))))
        ),
      );
  }
}

/** Returns undefined if `source` exceeds the parser's limits. */
function tryParseMarkdown(source: string): Root | undefined {
  try {
    return parseMarkdown(source);
  } catch {
    return undefined;
  }
}

const isPlainText = ({ children }: Root, source: string): boolean =>
  children.map((block) =>
    block.type === "paragraph" && block.children.every(({ type }) => type === "text")
      ? getInlineText(block.children)
      : ""
  ).join("\n\n") === source.trim();

/**
 * Renders `source`, followed by the source itself. That is expanded if the rendering omits any of its words, as it does
 * for a comment, an HTML attribute or a link title.
 */
export function renderMarkdown(source: string, translate: Translator): Content {
  const root = tryParseMarkdown(source);
  if (!root || isPlainText(root, source)) return source;
  const rendering = renderElement("div", root.children.map((block) => renderBlock(block, translate)), "markdown");
  const renderedWords = collectWords(String(rendering).replace(/<[^>]*>|&#?\w+;/g, " "));
  const sourceWords = collectWords(source.replaceAll("[x]", ""));
  const isComplete = root.htmlTags.length + root.unusedUrls.length === 0 && sourceWords.isSubsetOf(renderedWords);
  const summary = isComplete
    ? translate("查看原文", "Show the source")
    : translate("原文（含上方未显示的内容）", "The source, with content that is not shown above");
  const content = [renderElement("summary", summary), renderElement("pre", source)];
  return [rendering, raw(isComplete ? "<details>" : "<details open>"), content, raw("</details>")];
}
