/**
 * Extracts a slide's text without its layout. Non-text content becomes a labelled placeholder.
 * @module
 */
import { truncateText } from "../../../src/utils/text.ts";
import { type Element, getChildElements, getDescendants } from "./xml.ts";

const DECORATIVE_ELEMENTS = [
  "style",
  "fill",
  "border",
  "shadow",
  "reflection",
  "transform",
  "line",
  "polyline",
  "icon",
];
const HEADING_TEXT_TYPES = ["title", "headline"];

function renderInline(node: Element | string): string {
  // Whitespace with a line break between tags is indentation.
  if (typeof node === "string") return node.includes("\n") && !node.trim() ? "" : node;
  if (node.name === "br") return "\n";
  const text = node.children.map(renderInline).join("");
  return node.name === "a" && node.attributes.href ? `[${text}](${node.attributes.href})` : text;
}

export const getInlineText = (element: Element): string => renderInline(element).trim();

function renderChart(chart: Element): string[] {
  const descendants = getDescendants(chart);
  const findElements = (name: string): Element[] => descendants.filter((element) => element.name === name);
  const series = findElements("chartField").map((field) => `${field.attributes.name}: ${getInlineText(field)}`);
  return [`[${["chart", ...findElements("chartTitle").map(getInlineText)].join(": ")}]`, ...series];
}

export function renderLines(element: Element): string[] {
  const { name, attributes } = element;
  const children = getChildElements(element);
  switch (name) {
    case "p":
      return [getInlineText(element)].filter(Boolean);
    case "ul":
    case "ol":
      return children.flatMap((item, index) => {
        const marker = name === "ol" ? `${index + 1}. ` : "- ";
        return renderLines(item).map((line, lineIndex) => (lineIndex === 0 ? marker : "  ") + line);
      });
    case "tr":
      return [`| ${children.map((cell) => renderLines(cell).join(" ").replaceAll("|", "\\|")).join(" | ")} |`];
    case "img":
      return [attributes.alt ? `[image: ${attributes.alt}]` : "[image]"];
    case "chart":
      return renderChart(element);
    case "note":
      return children.flatMap(renderLines).map((line, lineIndex) => lineIndex === 0 ? `Notes: ${line}` : line);
    case "data":
      return children.filter(({ name }) => !DECORATIVE_ELEMENTS.includes(name)).flatMap((child) => {
        const lines = renderLines(child);
        const { type = child.name } = child.attributes;
        return lines.length > 0 || child.name === "shape" ? lines : `[${type}]`;
      });
    default:
      return children.flatMap(renderLines);
  }
}

/** SML has no slide title, so this returns the first heading, or else the first line of text. */
export function getSlideTitle(slide: Element): string | undefined {
  const contents = getChildElements(slide).filter(({ name }) => name === "data").flatMap(getDescendants)
    .filter(({ name }) => name === "content");
  const headings = contents.filter(({ attributes }) => HEADING_TEXT_TYPES.includes(attributes.textType ?? ""));
  const [title] = [...headings, ...contents].flatMap(renderLines);
  return title && truncateText(title);
}
