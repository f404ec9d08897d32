/**
 * Reads the content of a worksheet that is not in its cells: comments, text boxes, images and charts.
 * @module
 */
import type { MarkdownWriter } from "./document.ts";
import { findChild, findDescendants, readElements, readRelationships, type XmlElement } from "./xml.ts";
import type { ZipArchive } from "./zip.ts";

/** Concatenates the text runs below `element`. */
const joinRuns = (element: XmlElement): string => findDescendants(element, "t").map(({ text }) => text).join("");

function formatAnnotation(element: XmlElement, writer: MarkdownWriter): string {
  if (element.name === "comment") return `[comment on ${element.attributes.ref}: ${joinRuns(element)}]`;
  if (element.name === "pic") return writer.omitItem("image");
  if (element.name === "graphicFrame") {
    return writer.omitItem(findChild(element, "graphic", "graphicData", "chart") ? "chart" : "diagram");
  }
  const text = findDescendants(element, "p").map(joinRuns).join("\n").trim();
  return text && `[text box: ${text}]`;
}

/** Writes the annotations of the worksheet at `path`. */
export function writeAnnotations(archive: ZipArchive, path: string, writer: MarkdownWriter): void {
  for (const { type, target } of readRelationships(archive, path).values()) {
    if ((type !== "comments" && type !== "drawing") || !archive.hasEntry(target)) continue;
    for (const element of readElements(archive, target, ["comment", "sp", "pic", "graphicFrame"])) {
      if (writer.isFull) return;
      writer.addBlock(formatAnnotation(element, writer));
    }
  }
}
