/**
 * Writes Word files with text and tables, and no formatting.
 * @module
 */
import { createOfficePackage, escapeXml, SCHEMAS } from "../../../files/writers/office_package.ts";

/** A paragraph, or the rows of a table. */
export type Section = string | string[][];

export function createDocx(sections: readonly Section[]): Blob {
  const formatParagraphs = (text: string): string =>
    text.split("\n").map((line) => `<w:p><w:r><w:t xml:space="preserve">${escapeXml(line)}</w:t></w:r></w:p>`).join("");
  const formatRow = (cells: string[]): string =>
    `<w:tr>${cells.map((cell) => `<w:tc>${formatParagraphs(cell)}</w:tc>`).join("")}</w:tr>`;
  const body = sections.map((section) =>
    typeof section === "string"
      ? formatParagraphs(section)
      : `<w:tbl><w:tblPr/><w:tblGrid>${"<w:gridCol/>".repeat(section[0].length)}</w:tblGrid>${
        section.map(formatRow).join("")
      }</w:tbl><w:p/>`
  );
  return createOfficePackage({
    path: "word/document.xml",
    contentType: "wordprocessingml.document.main",
    chunks: [
      `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"><w:body>${body.join("")}</w:body></w:document>`,
    ],
  });
}
