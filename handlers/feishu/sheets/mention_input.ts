/**
 * Resolves each `@name` in the cells of a write to a mention.
 * @module
 */
import { tooLarge } from "../../../src/core/errors.ts";
import { findPeople, type PeopleContext } from "../shared/people.ts";
import type { EncodedCell, ParseOptions } from "./cells.ts";
import { countMentions, createMention, insertMentions, MAX_MENTIONS } from "./mentions.ts";
import { listSegments, packSegments, type Segment } from "./rich_text.ts";
import { listCells, mapCells, type Matrix } from "./snapshot.ts";

/** `@` and an e-mail address, a capitalized full name, or one word. An `@` inside an address or a URL does not match. */
const MENTION =
  /(?=@)(?<![\w.+-]|:\/\/\S{0,200})(@(?:[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|\p{Lu}[\p{L}'-]*(?: \p{Lu}[\p{L}'-]*)+|[\p{L}\d_·-]+))/gu;

export const listMentionTexts = (text: string): string[] => text.match(MENTION) ?? [];

const toSegments = ({ value }: EncodedCell): Segment[] =>
  typeof value === "string" ? [{ type: "text", text: value }] : listSegments(value);

const listCellMentionTexts = (cell: EncodedCell): string[] =>
  toSegments(cell).flatMap(({ type, text = "" }) => type === "text" ? listMentionTexts(text) : []);

/** Returns `cells` with mentions in place of `@name` if `mentions` is set. Throws if a name is unknown or ambiguous. */
export async function resolveMentions(
  cells: Matrix<EncodedCell>,
  { mentions }: ParseOptions,
  context: PeopleContext,
): Promise<Matrix<EncodedCell>> {
  const texts = mentions ? listCells(cells).flatMap(listCellMentionTexts) : [];
  const count = listCells(cells).reduce((sum, { value }) => sum + countMentions(value), texts.length);
  if (count > MAX_MENTIONS) {
    throw tooLarge(
      `rows has ${count} mentions; the maximum is ${MAX_MENTIONS}.`,
      "Split the rows across several calls.",
    );
  }
  if (texts.length === 0) return cells;
  const people = await findPeople(texts, context);
  const mentionsByText = new Map(people.map(({ id, name }, index) => [texts[index], createMention(id, name ?? id)]));
  return mapCells(
    cells,
    (cell) =>
      listCellMentionTexts(cell).length > 0
        ? { value: packSegments(insertMentions(toSegments(cell), MENTION, mentionsByText)) }
        : cell,
  );
}
