/**
 * The handler of `capability_lookup`, which all platforms share.
 * @module
 */
import { toWireName } from "../declaration/compiled.ts";
import { type SearchHit, searchIndex } from "../search/search.ts";
import { extractTerms, isBigram } from "../search/terms.ts";
import type { BaseHandlerContext } from "./context.ts";
import { searchAllowedTools } from "./discovery.ts";

/** A hit with lower query coverage is not evidence that the capability exists. */
const MIN_COVERAGE = 0.6;
/** A hit with lower query coverage is not a reason to doubt that the capability is absent. */
const MIN_PARTIAL_COVERAGE = 0.35;
const MAX_HITS = 5;
/** Chinese phrases that frame a question, and name no capability. */
const QUESTION_PHRASES = /能不能|可不可以|有没有|是否|能否|支持|可以|帮我|我想|我要|[一这那][条份个张封]/g;

/** The result of {@link lookUpCapability}. */
export interface Capability {
  /**
   * `curated` if a tool matches, `not_curated` if the best match is an API method or area with no tool, `unknown` if
   * only part of the query matches, else `absent`.
   */
  status: "curated" | "not_curated" | "unknown" | "absent";
  /** The matching tools by wire name, and whether the caller can call each. */
  tools: { name: string; enabled: boolean }[];
  /** The ids of the matching API methods that have no tool. */
  methods: string[];
  /** The matching API areas that are not curated, with the recorded decision and its reason. */
  areas: { name: string; state: string; reason?: string }[];
}

const selectHits = (hits: SearchHit[], minCoverage: number): SearchHit[] =>
  hits.filter(({ coverage }) => coverage >= minCoverage).slice(0, MAX_HITS);

/** Reports whether the API has a capability that matches `args.query`, and whether a tool exposes it. */
export async function lookUpCapability(args: { query: string }, context: BaseHandlerContext): Promise<Capability> {
  const registry = context.app.registry!;
  const [catalog, { manual }] = await Promise.all([registry.catalog(), registry.manual()]);
  const query = args.query.replace(QUESTION_PHRASES, " ");
  const terms = new Set(extractTerms(query));
  const words = [...terms].filter((term) => !isBigram(term));
  const toolHits = await searchAllowedTools(query, context);
  const methodHits = searchIndex(query, catalog.index, Object.keys(catalog.methods))
    .filter(({ name }) => catalog.methods[name].length === 3);
  const areas = Object.entries(manual.decisions).filter(([name, { state, keywords = [] }]) =>
    state !== "curated" && [name, ...keywords].some((word) => extractTerms(word).every((term) => terms.has(term)))
  );
  const createResult = (status: Capability["status"], tools: SearchHit[], methods: SearchHit[]): Capability => ({
    status,
    tools: tools.map(({ name }) => ({ name: toWireName(name), enabled: context.availableTools.callable.has(name) })),
    methods: methods.map(({ name }) => name),
    areas: areas.map(([name, { state, reason }]) => ({ name, state, reason })),
  });
  context.tip("Matching is by keyword only. A method without a tool cannot be called.");

  const [tools, methods] = [toolHits, methodHits].map((hits) =>
    selectHits(hits.filter((hit) => words.every((word) => hit.terms.includes(word))), MIN_COVERAGE)
  );
  if (tools.length + methods.length + areas.length > 0) {
    const isMethodBetter = (methods[0]?.coverage ?? 0) > Math.max(0, ...tools.map(({ coverage }) => coverage)) + 0.01;
    const isCurated = tools.length > 0 && !isMethodBetter && areas.length === 0;
    return createResult(isCurated ? "curated" : "not_curated", tools, methods);
  }

  const indexedTerms = new Set([...toolHits, ...methodHits].flatMap((hit) => hit.terms));
  const isMostlyIndexed = words.filter((word) => indexedTerms.has(word)).length > words.length / 2;
  const [nearTools, nearMethods] = [toolHits, methodHits].map((hits) => selectHits(hits, MIN_PARTIAL_COVERAGE));
  if (!isMostlyIndexed || nearTools.length + nearMethods.length === 0) return createResult("absent", [], []);
  context.tip("These match only part of the query, and may be unrelated. Read their descriptions, or try other words.");
  return createResult("unknown", nearTools, nearMethods);
}
