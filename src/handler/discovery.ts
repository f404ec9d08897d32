/**
 * The handlers of the discovery tools, which all platforms share.
 * @module
 */
import { toWireName } from "../declaration/compiled.ts";
import { suggestName } from "../utils/suggestions.ts";
import { isAllowedForCaller } from "../core/selection.ts";
import { notFound } from "../core/errors.ts";
import { truncateText } from "../utils/text.ts";
import type { BaseHandlerContext } from "./context.ts";
import { type SearchHit, searchIndex } from "../search/search.ts";

/** One result of {@link searchTools}. */
export interface FoundTool {
  /** The tool's wire name. */
  name: string;
  /** The tool's description. */
  description: string;
  /** The tool's risk. */
  risk: string;
  /** The JSON Schema of its arguments. */
  parameters: unknown;
  /** The dispatcher to call it through. Undefined if the tool is listed. */
  via?: string;
}

/** Searches the app's tools, excluding those that `caller.tools` or `caller.maxRisk` disallow. */
export async function searchAllowedTools(query: string, { app, caller }: BaseHandlerContext): Promise<SearchHit[]> {
  const { contracts, search: loadIndex } = app.registry!;
  return searchIndex(query, (await loadIndex()).index, Object.keys(contracts))
    .filter(({ name }) => app.findTool(name) && isAllowedForCaller(caller, name, contracts[name]));
}

/** Returns the callable tools that best match `query`, each with its input schema. */
export async function searchTools(
  { query, limit }: { query: string; limit: number },
  context: BaseHandlerContext,
): Promise<{ tools: FoundTool[] }> {
  const { app, availableTools } = context;
  const hits = (await searchAllowedTools(query, context)).filter(({ name }) => availableTools.callable.has(name));
  const tools = await Promise.all(
    hits.slice(0, limit).map(async ({ name }) => {
      const { description, risk, inputSchema: parameters } = await app.loadToolSpec!(name);
      const via = availableTools.listed.has(name)
        ? undefined
        : `${app.profile.name}_call_${risk === "read" ? "read" : "write"}`;
      return { name: toWireName(name), description, risk, parameters, via };
    }),
  );
  if (tools.length === 0) {
    context.tip("No enabled tool matches. Try other keywords; the operator may not have enabled it.");
  }
  return { tools };
}

/** Returns the route and request type of the API method `method`, and the tools that call it. */
export async function readSchema(
  { method }: { method: string },
  { app }: BaseHandlerContext,
): Promise<{ http: string; route: string; request: string; tools: string[] }> {
  const { methods } = await app.registry!.catalog();
  if (!Object.hasOwn(methods, method)) {
    const hint = suggestName(method, Object.keys(methods)) || "Find the method's id with capability_lookup.";
    throw notFound(`The API has no method "${truncateText(method)}".`, hint);
  }
  const [http, route, request, ...tools] = methods[method];
  return { http, route, request, tools: tools.map(toWireName) };
}

/** Returns the guide for `topic`, and the names of its subtopics. */
export async function readGuidance(
  { topic }: { topic: string },
  { app }: BaseHandlerContext,
): Promise<{ markdown: string; topics: string[] }> {
  const { guides } = (await app.registry!.manual()).manual;
  const topics = Object.keys(guides);
  const key = topic.toLowerCase();
  if (!topics.includes(key)) {
    throw notFound(
      `There is no guide "${truncateText(topic)}".`,
      suggestName(key, topics) || "Use one of the valid topics.",
      { valid: topics },
    );
  }
  return { markdown: guides[key], topics: topics.filter((other) => other.startsWith(`${key}/`)) };
}
