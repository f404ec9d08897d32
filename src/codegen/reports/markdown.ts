/** Formats a Markdown table. `|` and `<` in cells are escaped, and whitespace is collapsed. */
export function formatTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const formatRow = (cells: readonly (string | number)[]): string =>
    `| ${cells.map((cell) => String(cell).replace(/[|<]/g, "\\$&").replace(/\s+/g, " ")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(formatRow).join("\n");
}

export const formatCode = (text: string): string => `\`${text}\``;

/** Joins `blocks` into a Markdown document, omitting empty ones. */
export const formatPage = (...blocks: (string | false)[]): string => `${blocks.filter(Boolean).join("\n\n").trim()}\n`;
