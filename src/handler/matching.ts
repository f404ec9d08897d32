import { ambiguous, notFound, ToolError } from "../core/errors.ts";
import { tryCall } from "./error_capture.ts";
import { truncateText } from "../utils/text.ts";
import type { BaseHandlerContext, PageSource } from "./context.ts";

const MAX_CANDIDATES = 10;
const AMBIGUOUS_NAME_HINT = "Ask the user to choose a candidate, then pass its id.";
const SEARCH_LIMITS = { pages: 5, pageSize: 100 };

/** An entity that users identify by name. Any other fields help to distinguish candidates with the same name. */
export interface NamedEntity {
  /** The platform's id. */
  id: string;
  /** The display name. */
  name?: string;
}

/** The results of a search by name. */
export interface SearchResults<T> {
  /** The results that were fetched. */
  hits: T[];
  /** Whether further results exist. One of them may have the same name as a hit. */
  isTruncated?: boolean;
}

/** Fetches up to five pages of a search. A failure after the first page sets `isTruncated`. */
export async function collectSearchResults<T>(source: PageSource<T>): Promise<SearchResults<T>> {
  const firstPage = await source(undefined, SEARCH_LIMITS.pageSize);
  const hits = [...firstPage.items];
  let { next } = firstPage;
  for (let pageCount = 1; next !== undefined && pageCount < SEARCH_LIMITS.pages; pageCount++) {
    const page = await tryCall(source(next, SEARCH_LIMITS.pageSize));
    if (page instanceof ToolError) break;
    hits.push(...page.items);
    next = page.next;
  }
  return { hits, isTruncated: next !== undefined };
}

/**
 * Normalizes text for comparison. It ignores case, character width, Unicode composition, invisible characters, the type
 * and length of a space, and spaces beside Chinese characters or parentheses. Unlike NFKC, it keeps `²` distinct from `2`.
 */
export const normalizeText = (text: string): string =>
  text.replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    // Text copied from a PDF often has Kangxi radicals (U+2F00 to U+2FDF) in place of the identical ideographs.
    .replace(/[\u2F00-\u2FDF\uFF00-\uFFEF]+/g, (run) => run.normalize("NFKC"))
    .toLowerCase().replaceAll("ς", "σ").normalize("NFC")
    .replace(/\s+/g, " ").replace(/ (?=[\p{sc=Han}()])|(?<=[\p{sc=Han}()]) /gu, "").trim();

/** Like `normalizeText`, but also ignores all whitespace and compatibility forms. */
export const normalizeName = (name: string): string => normalizeText(name.normalize("NFKC")).replaceAll(" ", "");

/** Returns the candidates whose id or name equals `input`, or else those whose normalized name matches. */
export function findByName<T extends NamedEntity>(input: string, candidates: readonly T[]): T[] {
  const exactMatches = candidates.filter(({ id, name }) => id === input || name === input);
  return exactMatches.length > 0 ? exactMatches : filterByName(input, candidates);
}

function filterByName<T extends NamedEntity>(input: string, candidates: readonly T[]): T[] {
  const normalizedInput = normalizeName(input);
  return candidates.filter(({ name = "" }) => normalizeName(name) === normalizedInput);
}

/** Selects by id or name from a complete set, such as a Base's tables. Throws unless exactly one entity matches. */
export function selectByName<T extends NamedEntity>(input: string, entities: readonly T[], entityType: string): T {
  const matches = findByName(input, entities);
  if (matches.length === 1) return matches[0];
  const candidates = matches.map(({ id, name }) => ({ id, name }));
  const valid = entities.slice(0, 100).map((entity) => entity.name ?? entity.id);
  if (matches.length > 1) {
    throw ambiguous(`Several ${entityType}s are named "${truncateText(input)}".`, "Pass its id.", { candidates });
  }
  throw notFound(`There is no ${entityType} "${truncateText(input)}".`, "Use one of the valid names.", { valid });
}

/** Selects the hit named `input`. A read also accepts a single inexact hit, with a tip; a write never does. */
export function selectSearchResult<T extends NamedEntity>(
  input: string,
  results: readonly T[] | SearchResults<T>,
  { entityType, context }: { entityType: string; context: Pick<BaseHandlerContext, "isWrite" | "tip"> },
): T {
  const { hits: allHits, isTruncated } = "hits" in results ? results : { hits: results, isTruncated: false };
  // Pages of a ranked search can overlap.
  const hits = [...new Map(allHits.map((hit) => [hit.id, hit])).values()];
  const matches = filterByName(input, hits);
  if (isTruncated && matches.length < 2) {
    const problem = `Not every match for "${
      truncateText(input)
    }" could be read, so another ${entityType} may have that name.`;
    const candidates = (matches.length > 0 ? matches : hits).slice(0, MAX_CANDIDATES);
    if (context.isWrite || matches.length === 0) throw ambiguous(problem, AMBIGUOUS_NAME_HINT, { candidates });
    context.tip(problem);
  }
  if (matches.length === 1) return matches[0];
  if (hits.length === 1 && !context.isWrite) {
    context.tip(`No ${entityType} is named exactly "${truncateText(input)}", so the result is for "${hits[0].name}".`);
    return hits[0];
  }
  if (hits.length === 0) {
    throw notFound(`No ${entityType} matches "${truncateText(input)}".`, "Check the spelling, or pass an id.");
  }
  const problem = matches.length > 1 ? `More than one ${entityType} is named` : `No ${entityType} is named exactly`;
  throw ambiguous(`${problem} "${truncateText(input)}".`, AMBIGUOUS_NAME_HINT, {
    candidates: (matches.length > 1 ? matches : hits).slice(0, MAX_CANDIDATES),
  });
}

/** Formats an entity as `name (id)` for an approval prompt. */
export const formatLabel = ({ id, name }: NamedEntity): string => name ? `${name} (${id})` : id;
