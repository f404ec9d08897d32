/**
 * Renders a preview's changes: short values as the rows of a table, and long ones as a word diff.
 * @module
 */
import type { WritePreview } from "../../core/result.ts";
import { diffSequences, splitWords } from "../../utils/sequence_diff.ts";
import { type Content, isLongText, type Markup, renderElement, type Translator } from "./layout.ts";

type Change = WritePreview["changes"][number];

/** Bounds the CPU time of one diff. */
const MAX_DIFF_LENGTH = 20_000;
/** If more of the words differ, an inline diff is harder to read than the two whole texts. */
const MAX_EDIT_RATIO = 0.5;

const isLongChange = ({ before, after }: Change): boolean => isLongText(before + after);

/** Returns both texts whole: each word is either common to them, or marked as removed or added. */
function renderDiff({ before, after }: Change): Markup {
  const [oldWords, newWords] = [before, after].map(splitWords);
  const maxEdits = (oldWords.length + newWords.length) * MAX_EDIT_RATIO;
  const hunks = before.length + after.length <= MAX_DIFF_LENGTH && diffSequences(oldWords, newWords, maxEdits);
  if (!hunks) return renderElement("p", [renderElement("del", before), renderElement("ins", after)], "diff replaced");
  const markWords = (tag: string, words: string[]): Content =>
    words.length > 0 ? renderElement(tag, words.join("")) : "";
  const parts = hunks.map(({ oldStart, oldEnd, newStart, newEnd }, index) => [
    oldWords.slice(hunks[index - 1]?.oldEnd ?? 0, oldStart).join(""),
    markWords("del", oldWords.slice(oldStart, oldEnd)),
    markWords("ins", newWords.slice(newStart, newEnd)),
  ]);
  return renderElement("p", [parts, oldWords.slice(hunks.at(-1)?.oldEnd ?? 0).join("")], "diff");
}

function renderTable(changes: Change[], translate: Translator): Markup {
  const labels = [translate("位置", "Item"), translate("修改前", "Before"), translate("修改后", "After")];
  const rows = changes.map(({ subject, before, after }) =>
    [subject, renderElement("del", before), renderElement("ins", after)].map((cell) => renderElement("td", cell))
  );
  const header = labels.map((label) => renderElement("th", label));
  return renderElement("table", [header, ...rows].map((cells) => renderElement("tr", cells)), "changes");
}

/** Keeps the order of `changes`. Consecutive short ones share a table. */
export function renderChanges(changes: Change[], translate: Translator): Markup[] {
  const groups: Change[][] = [];
  for (const [index, change] of changes.entries()) {
    if (index > 0 && !isLongChange(change) && !isLongChange(changes[index - 1])) groups.at(-1)!.push(change);
    else groups.push([change]);
  }
  return groups.map((group) =>
    isLongChange(group[0])
      ? renderElement("div", [renderElement("p", group[0].subject, "muted"), renderDiff(group[0])])
      : renderTable(group, translate)
  );
}
