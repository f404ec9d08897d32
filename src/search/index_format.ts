/**
 * The search index format: text with one line per term. It needs no parsing at load time, whereas a search library
 * would rebuild its data structures. A posting is the document delta in base 36, followed by a one-digit weight.
 * @module
 */

/** The index of a document that contains a term, and the term's weight in it, from 0 to 9. */
export interface Posting {
  document: number;
  weight: number;
}

/** Formats a term's line, with a leading newline. `postings` must be sorted by document. */
export function formatIndexLine(term: string, postings: readonly Posting[]): string {
  const encodedPostings = postings.map(({ document, weight }, index) =>
    (document - (postings[index - 1]?.document ?? 0)).toString(36) + weight
  );
  return `\n${term} ${encodedPostings.join(" ")}`;
}

/** Parses the postings on the first line for `term`. */
export function readPostings(term: string, index: string): Posting[] {
  const start = index.indexOf(`\n${term} `);
  if (start < 0) return [];
  let document = 0;
  return index.slice(start + term.length + 2, index.indexOf("\n", start + 1)).split(" ").map((posting) => ({
    document: document += parseInt(posting.slice(0, -1), 36),
    weight: Number(posting.at(-1)),
  }));
}
