/**
 * Converts a pptx file to Markdown: one section for each slide, in presentation order.
 * @module
 */
import {
  escapeBlockMarkers,
  formatSpans,
  formatTable,
  type MarkdownWriter,
  MERGED_LEFT,
  MERGED_UP,
  type TextSpan,
} from "./document.ts";
import { formatCounter } from "./docx_styles.ts";
import { createMalformedFileError } from "./errors.ts";
import { formatEquation } from "./office_math.ts";
import {
  findChild,
  findChildren,
  findDescendants,
  findTarget,
  readElements,
  readRelationships,
  readRootElement,
  type Relationship,
  type XmlElement,
} from "./xml.ts";
import type { ZipArchive } from "./zip.ts";

const MAX_LIST_LEVEL = 8;
const TITLE_TYPES = ["title", "ctrTitle"];
/** Placeholders that repeat on every slide or notes page. */
const DECORATION_TYPES = ["sldNum", "sldImg", "dt", "hdr"];
const COUNTER_FORMATS = new Map(
  Object.entries({ alphaLc: "lowerLetter", alphaUc: "upperLetter", romanLc: "lowerRoman", romanUc: "upperRoman" }),
);

interface PartContext {
  archive: ZipArchive;
  writer: MarkdownWriter;
  relationships: Map<string, Relationship>;
}

const isTrue = (value: string | undefined): boolean => value === "1" || value === "true";

/** Returns the placeholder type of `shape`, or an empty string if it is not a placeholder. */
function getPlaceholderType(shape: XmlElement): string {
  const placeholder = findChild(shape, "nvSpPr", "nvPr", "ph");
  return placeholder ? placeholder.attributes.type ?? "obj" : "";
}

function convertRun(run: XmlElement, { relationships, writer }: PartContext): TextSpan {
  if (run.name === "br") return { text: "\n" };
  if (run.name === "m") return { text: formatEquation(run) };
  const { strike = "noStrike", baseline = "0" } = findChild(run, "rPr")?.attributes ?? {};
  const link = relationships.get(findChild(run, "rPr", "hlinkClick")?.attributes["r:id"] ?? "");
  writer.reserveLength(link?.target.length ?? 0);
  return {
    text: findChild(run, "t")?.text ?? "",
    url: link?.type === "hyperlink" ? link.target : undefined,
    style: strike !== "noStrike" ? "del" : parseInt(baseline) > 0 ? "sup" : parseInt(baseline) < 0 ? "sub" : undefined,
  };
}

/** `hasBullets` is the default for a paragraph that does not set its own bullet. */
function renderTextBody(body: XmlElement | undefined, context: PartContext, hasBullets = false): string {
  const counters: (number | undefined)[] = [];
  return findChildren(body, "p").flatMap((paragraph) => {
    const text = escapeBlockMarkers(formatSpans(paragraph.children.map((run) => convertRun(run, context))).trim());
    if (!text) return [];
    const properties = findChild(paragraph, "pPr");
    const level = Math.min(Math.abs(parseInt(properties?.attributes.lvl ?? "") || 0), MAX_LIST_LEVEL);
    const numbering = findChild(properties, "buAutoNum")?.attributes;
    counters.length = level + 1;
    counters[level] = numbering && (counters[level] ?? Number(numbering.startAt ?? 1) - 1) + 1;
    const isBulleted = findChild(properties, "buChar") ?? findChild(properties, "buBlip") ??
      (hasBullets && !findChild(properties, "buNone"));
    if (!numbering && !isBulleted) return [text];
    const label = numbering && formatCounter(counters[level]!, COUNTER_FORMATS.get(numbering.type?.slice(0, 7) ?? ""));
    return [`${"    ".repeat(level)}${label ? `${label}.` : "-"} ${text}`];
  }).join("\n");
}

function renderGraphicFrame(frame: XmlElement, context: PartContext): string {
  const { archive, writer, relationships } = context;
  const content = findChild(frame, "graphic", "graphicData")?.children[0];
  if (content?.name === "tbl") {
    const renderCell = (cell: XmlElement): string => {
      if (isTrue(cell.attributes.hMerge)) return MERGED_LEFT;
      return isTrue(cell.attributes.vMerge) ? MERGED_UP : renderTextBody(findChild(cell, "txBody"), context);
    };
    return formatTable(findChildren(content, "tr").map((row) => findChildren(row, "tc").map(renderCell)));
  }
  const diagramPath = relationships.get(content?.attributes["r:dm"] ?? "")?.target;
  if (!diagramPath) return writer.omitItem(content?.name === "chart" ? "chart" : "embedded object");
  const points = [...readElements(archive, diagramPath, ["pt"])];
  return points.map((point) => renderTextBody(findChild(point, "t"), context, true)).filter(Boolean).join("\n");
}

function renderShape(shape: XmlElement, context: PartContext): string[] {
  switch (shape.name) {
    case "sp": {
      const type = getPlaceholderType(shape);
      if (DECORATION_TYPES.includes(type)) return [];
      return [renderTextBody(findChild(shape, "txBody"), context, type === "obj" || type === "body")];
    }
    case "pic":
      return [context.writer.omitItem("image", findChild(shape, "nvPicPr", "cNvPr")?.attributes.descr)];
    case "graphicFrame":
      return [renderGraphicFrame(shape, context)];
    // Its children are alternative encodings of the same content.
    case "AlternateContent":
      return shape.children.slice(0, 1).flatMap((child) => renderShape(child, context));
    default:
      return shape.children.flatMap((child) => renderShape(child, context));
  }
}

function renderSpeakerNotes(path: string, { archive, writer }: PartContext): string {
  const context = { archive, writer, relationships: readRelationships(archive, path) };
  return findDescendants(readRootElement(archive, path), "sp")
    .filter((shape) => ["", "body", "obj"].includes(getPlaceholderType(shape)))
    .map((shape) => renderTextBody(findChild(shape, "txBody"), context)).filter(Boolean).join("\n");
}

function writeSlide(archive: ZipArchive, path: string, slideNumber: number, writer: MarkdownWriter): void {
  const context = { archive, writer, relationships: readRelationships(archive, path) };
  const slide = readRootElement(archive, path);
  const shapes = findChild(slide, "cSld", "spTree")?.children ?? [];
  const titleShape = shapes.find((shape) => TITLE_TYPES.includes(getPlaceholderType(shape)));
  const title = renderTextBody(findChild(titleShape, "txBody"), context).replaceAll("\n", " ");
  const isHidden = !isTrue(slide.attributes.show ?? "1");
  writer.addBlock(`## Slide ${slideNumber}${isHidden ? " (hidden)" : ""}${title && `: ${title}`}`);
  for (const shape of shapes) {
    if (shape !== titleShape) renderShape(shape, context).forEach((block) => writer.addBlock(block));
  }
  const notesPath = findTarget(context.relationships, "notesSlide");
  const notes = notesPath && renderSpeakerNotes(notesPath, context);
  if (notes) writer.addBlock(`### Speaker notes\n\n${notes}`);
  if (findTarget(context.relationships, "comments")) writer.addWarning("The comments on slides are left out.");
}

/** Writes the slides that the presentation part at `mainPath` lists. */
export function convertPptx(archive: ZipArchive, mainPath: string, writer: MarkdownWriter): void {
  const relationships = readRelationships(archive, mainPath);
  const slideIds = findChildren(findChild(readRootElement(archive, mainPath), "sldIdLst"), "sldId");
  for (const [index, { attributes }] of slideIds.entries()) {
    const path = relationships.get(attributes["r:id"] ?? "")?.target;
    if (!path) throw createMalformedFileError(archive.fileName, `slide ${index + 1} has no part.`);
    writeSlide(archive, path, index + 1, writer);
    if (writer.isFull) return;
  }
}
