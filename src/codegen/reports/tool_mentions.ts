/**
 * Removes the mentions of disabled tools from guidance, so that a skill never directs an agent to one.
 * @module
 */

/** A script calls a tool as `tools.domain.verb_noun`. */
const TOOL_NAME = /\b(?!tools\.)\w+\.\w+/g;
const SENTENCE_BREAK = /(?<=[.?!]) /;

/** Whether `text` names a disabled tool. */
export type MentionTest = (text: string) => boolean;

export const createMentionTest = (disabledTools: ReadonlySet<string>): MentionTest => (text) =>
  (text.match(TOOL_NAME) ?? []).some((name) => disabledTools.has(name));

/** Removes each parenthesis that names a disabled tool, and then each sentence that still does. */
function filterSentences(text: string, hasMention: MentionTest): string {
  if (!hasMention(text)) return text;
  return text.replace(/\s+/g, " ").replace(/ \([^()]*\)/g, (parenthesis) => hasMention(parenthesis) ? "" : parenthesis)
    .split(SENTENCE_BREAK).filter((sentence) => !hasMention(sentence)).join(" ");
}

/** Like {@link filterSentences}, but keeps the first sentence, which defines a tool or a parameter. */
export function filterDescription(description: string, hasMention: MentionTest): string {
  const [firstSentence] = description.split(SENTENCE_BREAK);
  const definition = firstSentence.replace(TOOL_NAME, (name) => hasMention(name) ? "a disabled tool" : name);
  return filterSentences(definition + description.slice(firstSentence.length), hasMention);
}

function filterTable(table: string, hasMention: MentionTest): string {
  const [header, separator, ...rows] = table.replace(/ {2,}\|/g, " |").replace(/-{4,}/g, "---").split("\n");
  const keptRows = rows.filter((row) => !hasMention(row));
  return keptRows.length > 0 ? [header, separator, ...keptRows].join("\n") : "";
}

/** An item is removed whole if its first sentence is, because the others depend on it. */
function filterList(list: string, hasMention: MentionTest): string {
  return list.split(/\n(?=(?:-|\d+\.) )/).flatMap((item) => {
    const filtered = filterSentences(item, hasMention);
    const [firstWords] = item.match(/^\S+ \S+/) ?? [item];
    return filtered.startsWith(firstWords) ? [filtered] : [];
  }).join("\n");
}

function filterBlock(block: string, hasMention: MentionTest): string {
  if (block.startsWith("|")) return filterTable(block, hasMention);
  if (block.startsWith("```")) return hasMention(block) ? "" : block;
  return /^(-|\d+\.) /.test(block) ? filterList(block, hasMention) : filterSentences(block, hasMention);
}

/**
 * Returns `markdown` without the table rows, list items, code blocks and sentences that name a disabled tool, and
 * without the headings and lead-ins that are then left with no content. Tables also lose their padding.
 */
export function filterGuide(markdown: string, hasMention: MentionTest): string {
  const blocks = (markdown.match(/^```[^]*?^```$|^.+(?:\n.+)*/gm) ?? []).map((block) => filterBlock(block, hasMention));
  const isSectionHeading = (block: string): boolean => block.startsWith("## ");
  return blocks.filter((block, index) => block && !(block.endsWith(":") && blocks[index + 1] === ""))
    .filter((block, index, kept) => !(isSectionHeading(block) && isSectionHeading(kept[index + 1] ?? "## ")))
    .join("\n\n");
}
