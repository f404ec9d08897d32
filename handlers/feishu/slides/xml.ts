/**
 * A single-pass parser for the XML subset that slides use. It checks well-formedness and keeps each element's source.
 * @module
 */
import { invalid, type ToolError } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";

export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: (Element | string)[];
  /** The element's XML, exactly as in the input. */
  source: string;
}

const MAX_DEPTH = 100;
const NAME = String.raw`[A-Za-z_][\w:.-]*`;
const ATTRIBUTE = String.raw`\s+(${NAME})\s*=\s*("[^"<]*"|'[^'<]*')`;
const ATTRIBUTES = new RegExp(ATTRIBUTE, "gy");
const TOKENS = new RegExp(
  [
    "(?<text>[^<]+)",
    String.raw`<(?<opened>${NAME})(?<attributes>(?:${ATTRIBUTE})*)\s*(?<empty>/)?>`,
    String.raw`</(?<closed>${NAME})\s*>`,
    String.raw`<!\[CDATA\[(?<literal>.*?)\]\]>`,
    String.raw`<!--.*?-->|<\?.*?\?>`,
  ].join("|"),
  "gsy",
);
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

export const escapeXml = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");

const unescapeXml = (text: string): string =>
  text.replace(/&(?:(amp|lt|gt|quot|apos)|#(\d+|x[\da-fA-F]+));/g, (entity, name, digits) => {
    const code = Number(`0${digits}`);
    return ENTITIES[name] ?? (code <= 0x10ffff ? String.fromCodePoint(code) : entity);
  });

const parseAttributes = (text: string): Element["attributes"] =>
  Object.fromEntries(
    [...text.matchAll(ATTRIBUTES)].map(([, name, quoted]) => [name, unescapeXml(quoted.slice(1, -1))]),
  );

const createSyntaxError = (problem: string): ToolError =>
  invalid(`The XML is malformed: ${problem}.`, "Pass one well-formed element, with < and & escaped in text.");

export const getChildElements = ({ children }: Element): Element[] =>
  children.filter((child) => typeof child !== "string");

export const getDescendants = (element: Element): Element[] =>
  getChildElements(element).flatMap((child) => [child, ...getDescendants(child)]);

export function parseXml(xml: string): Element {
  const document: Element = { name: "", attributes: {}, children: [], source: xml };
  const stack = [{ element: document, start: 0 }];
  let end = 0;
  for (const { 0: token, index: start, groups } of xml.matchAll(TOKENS)) {
    const { text, opened, attributes, empty, closed, literal } = groups!;
    const parent = stack.at(-1)!;
    end = start + token.length;
    if (text ?? literal) parent.element.children.push(literal ?? unescapeXml(text));
    if (opened) {
      const element = { name: opened, attributes: parseAttributes(attributes), children: [], source: token };
      parent.element.children.push(element);
      if (!empty && stack.push({ element, start }) > MAX_DEPTH) {
        throw createSyntaxError(`nesting exceeds ${MAX_DEPTH} levels`);
      }
    }
    if (closed) {
      if (closed !== parent.element.name) {
        throw createSyntaxError(`</${truncateText(closed)}> does not match the open element`);
      }
      parent.element.source = xml.slice(stack.pop()!.start, end);
    }
  }
  if (end < xml.length) throw createSyntaxError(`"${truncateText(xml.slice(end), 40)}" is not a valid tag`);
  if (stack.length > 1) throw createSyntaxError(`<${truncateText(stack.at(-1)!.element.name)}> is not closed`);
  const [root, ...rest] = document.children.filter((child) => typeof child !== "string" || child.trim());
  if (typeof root !== "object" || rest.length > 0) throw createSyntaxError("it must have exactly one root element");
  return root;
}

export function serializeXml({ name, attributes, children }: Element): string {
  const pairs = Object.entries(attributes)
    .flatMap(([key, value]) => value === undefined ? [] : ` ${key}="${escapeXml(value)}"`).join("");
  const inner = children.map((child) => typeof child === "string" ? escapeXml(child) : serializeXml(child)).join("");
  return inner ? `<${name}${pairs}>${inner}</${name}>` : `<${name}${pairs}/>`;
}
