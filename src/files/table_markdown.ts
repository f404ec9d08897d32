import { formatLink, formatTableRow, type MarkdownWriter, MERGED_LEFT, MERGED_UP } from "./document.ts";
import type { Cell, FileTable } from "./table_model.ts";

function formatCell({ text, link, mergeOrigin }: Cell, rowNumber: number): string {
  if (!mergeOrigin) return formatLink(text, link);
  return mergeOrigin.row === rowNumber ? MERGED_LEFT : MERGED_UP;
}

/** Writes each table with its cells as a spreadsheet displays them. Blank rows are omitted. */
export function writeTables(tables: readonly FileTable[], writer: MarkdownWriter): void {
  for (const { name, isHidden, readRows, writeAnnotations } of tables) {
    if (writer.isFull) return;
    const rows = readRows();
    const hiddenCount = rows.filter((row) => row.isHidden).length;
    if (name !== undefined) writer.addBlock(`## Sheet: ${name}${isHidden ? " (hidden)" : ""}`);
    if (hiddenCount > 0) writer.addWarning(`Sheet "${name}" has hidden rows (${hiddenCount}), which are included.`);
    if (rows.length === 0) writer.addBlock("[empty]");
    const columnCount = rows.reduce((count, { cells }) => Math.max(count, cells.length), 0);
    for (const [index, { number, cells }] of rows.entries()) {
      if (writer.isFull) return;
      for (const { text, link = "" } of cells) writer.reserveLength(text.length + link.length);
      const line = formatTableRow(cells.map((cell) => formatCell(cell, number)), columnCount, index === 0);
      writer.addBlock(line, index === 0 ? "\n\n" : "\n");
    }
    writeAnnotations?.(writer);
  }
}
