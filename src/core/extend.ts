import { type Catalog, getDomain, type Registry, type ToolDocumentation, toWireName } from "../declaration/compiled.ts";
import { formatIndexLine, readPostings } from "../search/index_format.ts";
import type { Platform } from "./provider.ts";
import { ConfigError } from "./errors.ts";

/** A generated search index, with its document names in index order. */
interface NamedIndex {
  index: string;
  names: string[];
}

/** Appends the documents of `added` to `base`. A search reads a term's first line, so merged lines are prepended. */
function mergeIndexes(base: NamedIndex, added: NamedIndex): string {
  const names = [...new Set([...base.names, ...added.names])];
  const lines = (added.index.match(/^\S+/gm) ?? []).map((term) => {
    const addedPostings = readPostings(term, added.index)
      .map(({ document, weight }) => ({ document: names.indexOf(added.names[document]), weight }))
      .filter(({ document }) => document >= base.names.length);
    return addedPostings.length > 0 ? formatIndexLine(term, [...readPostings(term, base.index), ...addedPostings]) : "";
  });
  return lines.join("") + base.index;
}

function mergeCatalogs(base: Catalog, added: Catalog): Catalog {
  const methods = { ...base.methods };
  for (const [id, [http, route, request, ...tools]] of Object.entries(added.methods)) {
    methods[id] = [...methods[id] ?? [http, route, request], ...tools];
  }
  const getIndex = ({ index, methods }: Catalog): NamedIndex => ({ index, names: Object.keys(methods) });
  return { methods, index: mergeIndexes(getIndex(base), getIndex(added)) };
}

function mergeDocumentation(base: ToolDocumentation, added: ToolDocumentation): ToolDocumentation {
  return {
    tools: { ...base.tools, ...added.tools },
    endpoints: { ...added.endpoints, ...base.endpoints },
    guides: { ...base.guides, ...added.guides },
    decisions: { ...base.decisions, ...added.decisions },
  };
}

/** Caches the value and not the promise, because on Workers a promise is bound to the request that created it. */
function memoizeAsync<T>(load: () => Promise<T>): () => Promise<T> {
  let value: T | undefined;
  return async () => value ??= await load();
}

/**
 * Returns a platform that also has the tools of the generated registry `added`. They share an app's credentials,
 * settings and search index. Throws a `ConfigError` if a domain or a wire name already exists.
 */
export function extend({ profile, registry: base }: Platform, added: Registry): Platform {
  const names = Object.keys(base.contracts);
  const wireNames = new Set(names.map(toWireName));
  const conflictingName = Object.keys(added.contracts)
    .find((name) => Object.hasOwn(base.domains, getDomain(name)) || wireNames.has(toWireName(name)));
  if (conflictingName) {
    throw new ConfigError(`${conflictingName} clashes with the tools of ${profile.title}. Use a domain of your own.`);
  }
  const loadIndex = async ({ search, contracts }: Registry): Promise<NamedIndex> => ({
    index: (await search()).index,
    names: Object.keys(contracts),
  });
  const registry: Registry = {
    contracts: { ...base.contracts, ...added.contracts },
    domains: { ...base.domains, ...added.domains },
    routing: { ...base.routing, ...added.routing },
    search: memoizeAsync(async () => ({ index: mergeIndexes(await loadIndex(base), await loadIndex(added)) })),
    manual: memoizeAsync(async () => ({
      manual: mergeDocumentation((await base.manual()).manual, (await added.manual()).manual),
    })),
    catalog: memoizeAsync(async () => mergeCatalogs(await base.catalog(), await added.catalog())),
    translations: memoizeAsync(async () => ({
      translations: { ...(await base.translations?.())?.translations, ...(await added.translations?.())?.translations },
    })),
    listed: base.listed,
    shared: base.shared,
  };
  return { profile, registry };
}
