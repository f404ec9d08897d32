/**
 * Block builders for seed data and tests.
 * @module
 */
import type { Draft } from "./model.ts";

/** Plain text, or a text element in wire format. */
export type InlineContent = string | object;

const createElements = (contents: InlineContent[]): object[] =>
  contents.map((content) => typeof content === "string" ? { text_run: { content } } : content);

export const createStyledRun = (content: string, style: object): object => ({
  text_run: { content, text_element_style: style },
});
export const createLinkRun = (content: string, url: string): object =>
  createStyledRun(content, { link: { url: encodeURIComponent(url) } });
export const createMention = (user_id: string): object => ({ mention_user: { user_id } });

export const createTextBlock = (...contents: InlineContent[]): Draft => ({
  block_type: 2,
  text: { elements: createElements(contents) },
});
export const createBulletBlock = (...contents: InlineContent[]): Draft => ({
  block_type: 12,
  bullet: { elements: createElements(contents) },
});
export const createOrderedBlock = (...contents: InlineContent[]): Draft => ({
  block_type: 13,
  ordered: { elements: createElements(contents) },
});
export const createImageBlock = (token: string): Draft => ({ block_type: 27, image: { token } });
export const createSheetBlock = (token: string): Draft => ({ block_type: 30, sheet: { token } });
export const createBoardBlock = (token: string): Draft => ({ block_type: 43, board: { token } });

export function createHeadingBlock(level: number, content: string): Draft {
  return { block_type: 2 + level, [`heading${level}`]: { elements: createElements([content]) } };
}

export function createTodoBlock(done: boolean, ...contents: InlineContent[]): Draft {
  return { block_type: 17, todo: { elements: createElements(contents), style: { done } } };
}

export function createTableBlock(...rows: InlineContent[][]): Draft {
  const childDrafts = rows.flat().map((contents): Draft => ({
    block_type: 32,
    table_cell: {},
    childDrafts: [createTextBlock(contents)],
  }));
  return { block_type: 31, table: { property: { row_size: rows.length, column_size: rows[0].length } }, childDrafts };
}
