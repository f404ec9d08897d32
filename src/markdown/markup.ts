/**
 * Detects whether an edit of literal text changes anything that could be Markdown syntax.
 * @module
 */

const MARKUP_CHARACTER = /[*_~`[\]<>\\@＠#|]|:\/\//g;

/** Whether both texts have the same sequence of characters that can be markup. */
export const hasSameMarkup = (before: string, after: string): boolean =>
  before.match(MARKUP_CHARACTER)?.join("") === after.match(MARKUP_CHARACTER)?.join("");
