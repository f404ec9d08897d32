/**
 * Builds slides in SML, the API's XML format: lays out plain text, or validates XML that the model wrote.
 * @module
 */
import { invalid, tooLarge } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { type Element, escapeXml, getChildElements, getDescendants, parseXml, serializeXml } from "./xml.ts";

/** The tool arguments that describe one slide. */
export interface SlideInput {
  title?: string;
  body?: string;
  notes?: string;
  xml?: string;
}

const NAMESPACE = "http://www.larkoffice.com/sml/2.0";
const BULLET = /^[-*•]\s+/;
/** The page is 960 by 540. */
const TEXT_WIDTH = 840;
const BODY = { top: 130, height: 370, fontSizes: [22, 18, 16, 14, 12], lineSpacing: 1.5 };

const splitLines = (text: string): string[] => text.split(/[\r\n\v\f]/).map((line) => line.trim()).filter(Boolean);

const buildParagraph = (line: string): string => `<p>${escapeXml(line)}</p>`;
const buildParagraphs = (text: string): string => splitLines(text).map(buildParagraph).join("");

const buildBody = (text: string): string =>
  splitLines(text).map((line) =>
    BULLET.test(line) ? `<ul><li>${buildParagraph(line.replace(BULLET, ""))}</li></ul>` : buildParagraph(line)
  )
    .join("").replaceAll("</ul><ul>", "");

function buildTextBox(content: string, top: number, height: number, textType: string, fontSize: number): string {
  return `<shape type="text" topLeftX="60" topLeftY="${top}" width="${TEXT_WIDTH}" height="${height}">` +
    `<content textType="${textType}" fontSize="${fontSize}">${content}</content></shape>`;
}

/** Returns the largest font size at which `body` fits, assuming that a Latin character is 0.6 as wide as a CJK one. */
function selectFontSize(body: string): number {
  const widths = splitLines(body).map((line) =>
    [...line].reduce((sum, character) => sum + (character < "\u1100" ? 0.6 : 1), 0)
  );
  const size = BODY.fontSizes.find((size) =>
    widths.reduce((lineCount, width) => lineCount + Math.ceil(width * size / TEXT_WIDTH), 0) * size *
        BODY.lineSpacing <=
      BODY.height
  );
  if (size) return size;
  throw tooLarge(`body "${truncateText(body, 30)}" does not fit on one slide.`, "Split it across several slides.");
}

/** Serializes `root` with the attributes and children that the API requires. Without `id`, the API assigns one. */
export function normalizeXml(root: Element, id?: string): string {
  root.attributes.id = id;
  if (root.name === "slide") root.attributes.xmlns ??= NAMESPACE;
  for (const element of [root, ...getDescendants(root)]) {
    // The API rejects a `<note>` whose id differs from the slide's existing note, and a `<shape>` without `<content>`.
    if (element.name === "note" && element !== root) element.attributes.id = undefined;
    if (element.name === "shape" && !getChildElements(element).some(({ name }) => name === "content")) {
      element.children.push(parseXml("<content/>"));
    }
    if (element.name === "img" && /^https?:/i.test(element.attributes.src ?? "")) {
      throw invalid("The src of an <img> cannot be a URL.", "Use the token of an image in this presentation.");
    }
  }
  return serializeXml(root);
}

export function parseSlide(xml: string): Element {
  const root = parseXml(xml);
  if (root.name === "slide") return root;
  throw invalid(
    `xml must be a whole <slide>, not a <${truncateText(root.name)}>.`,
    "Wrap it in <slide><data>…</data></slide>.",
  );
}

export function buildSlideXml({ title, body, notes, xml }: SlideInput): string {
  if (xml ? title ?? body ?? notes : !(title ?? body)) {
    throw invalid(
      "A slide requires either xml, or a title or body with optional notes.",
      "Pass exactly one of the two forms.",
    );
  }
  if (xml) return normalizeXml(parseSlide(xml));
  const heading = title &&
    (body
      ? buildTextBox(buildParagraphs(title), 40, 80, "headline", 30)
      : buildTextBox(buildParagraphs(title), 190, 160, "title", 44));
  const text = body && buildTextBox(buildBody(body), BODY.top, BODY.height, "body", selectFontSize(body));
  const note = notes ? `<note><content>${buildParagraphs(notes)}</content></note>` : "";
  return `<slide xmlns="${NAMESPACE}"><data>${heading ?? ""}${text ?? ""}</data>${note}</slide>`;
}

export const buildPresentationXml = (title: string): string =>
  `<presentation xmlns="${NAMESPACE}" width="960" height="540"><title>${escapeXml(title)}</title></presentation>`;
