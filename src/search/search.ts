import { getDomain } from "../declaration/compiled.ts";
import { readPostings } from "./index_format.ts";
import { extractTerms } from "./terms.ts";

/** A document that matches a query. */
export interface SearchHit {
  name: string;
  score: number;
  /** The IDF-weighted fraction of query terms that reach `MIN_TERM_WEIGHT` in it. Unindexed terms lower it. */
  coverage: number;
  /** The query terms that occur in it, at any weight. */
  terms: string[];
}

/** The minimum weight, out of 9, at which a term counts as a document's topic and not as a mere mention. */
const MIN_TERM_WEIGHT = 5;
/** The fraction of a domain's score added to each of its tools. Terms such as "sheet" identify a domain, not a tool. */
const DOMAIN_SCORE_WEIGHT = 0.3;
/** Most Chinese bigrams in a sentence are not words, so an unindexed one lowers coverage less. */
const UNKNOWN_CHINESE_TERM_WEIGHT = 0.3;

/** Ranks the documents of a generated index by descending score. `names` lists them in index order. */
export function searchIndex(query: string, index: string, names: readonly string[]): SearchHit[] {
  const hits = new Map<string, SearchHit>();
  const domainScores = new Map<string, number>();
  let queryWeight = 0;
  for (const term of new Set(extractTerms(query))) {
    const postings = readPostings(term, index);
    const idf = Math.log((names.length + 1) / (postings.length + 0.5));
    const totalWeight = postings.reduce((sum, { weight }) => sum + weight, 9);
    queryWeight += idf * (postings.length === 0 && /^\W/.test(term) ? UNKNOWN_CHINESE_TERM_WEIGHT : 1);
    for (const { document, weight } of postings) {
      const name = names[document];
      const hit = hits.get(name) ?? { name, score: 0, coverage: 0, terms: [] };
      hit.score += idf * weight / 9;
      if (weight >= MIN_TERM_WEIGHT) hit.coverage += idf;
      hit.terms.push(term);
      hits.set(name, hit);
      domainScores.set(getDomain(name), (domainScores.get(getDomain(name)) ?? 0) + idf * weight / totalWeight);
    }
  }
  for (const hit of hits.values()) {
    hit.score += DOMAIN_SCORE_WEIGHT * domainScores.get(getDomain(hit.name))!;
    hit.coverage /= queryWeight;
  }
  return [...hits.values()].sort((a, b) => b.score - a.score);
}
