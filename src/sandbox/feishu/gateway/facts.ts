/**
 * What Feishu's gateway requires of a request to each route. No fact is taken from `curation/`, so that the sandbox
 * rejects a wrong declaration.
 * @module
 */
import type { Identity } from "../../../declaration/tools.ts";
import { getRouteKey } from "../../../utils/route.ts";
import { FIELD_SCOPES } from "./field_scope_table.ts";
import { ADDITIONAL_IDENTITIES, ADDITIONAL_SCOPES, PROSE_RATES, UNDOCUMENTED_ROUTES } from "./manual_tables.ts";
import { DOCUMENTED_ROUTES } from "./route_table.ts";

/** The requirements of one route. */
export interface RouteFacts {
  /** The kinds of token that it accepts. */
  identities: string[];
  /** A token needs one scope from each group. */
  scopeGroups: Record<Identity, string[][]>;
  /** At most `count` requests in any interval of `windowMs`. */
  rates: { count: number; windowMs: number }[];
  /** The response fields at `paths` are returned only to a token that has one of `scopes`. */
  fieldScopes: { paths: string[]; scopes: string[] }[];
}

/** Applies to a route that no table has. A test ensures that the sandbox serves no such route. */
export const NO_FACTS: RouteFacts = {
  identities: ["tenant", "user"],
  scopeGroups: { tenant: [], user: [] },
  rates: [],
  fieldScopes: [],
};

type Row = string[][];

/** Parses a table whose first column is a route. Returns the other cells of each row, split into words, by route key. */
function parseTable(text: string): Map<string, Row[]> {
  const table = new Map<string, Row[]>();
  for (const [route, ...cells] of text.trim().split("\n").map((line) => line.split("|"))) {
    const key = getRouteKey(route.trim());
    table.set(key, [...table.get(key) ?? [], cells.map((cell) => cell.match(/\S+/g) ?? [])]);
  }
  return table;
}

const routeTable = new Map([...parseTable(DOCUMENTED_ROUTES), ...parseTable(UNDOCUMENTED_ROUTES)]);
const fieldScopeTable = parseTable(FIELD_SCOPES);
const additionalIdentityTable = parseTable(ADDITIONAL_IDENTITIES);
const additionalScopeTable = parseTable(ADDITIONAL_SCOPES);
const proseRateTable = parseTable(PROSE_RATES);

/** The scopes that a request can require on Feishu, and that no table has. */
const UNENFORCED_SCOPES = ["im:message.group_msg", "offline_access"];

/** Returns every scope that a route or a response field can require. */
export function listKnownScopes(): string[] {
  const tables = [routeTable, fieldScopeTable, additionalScopeTable];
  const scopes = tables.flatMap((table) => [...table.values()].flat().flatMap((row) => row.at(-1)!));
  return [...new Set([...scopes, ...UNENFORCED_SCOPES])];
}

/** Returns the facts of `route`, such as `GET /im/v1/chats/:chat_id`, or undefined if no table has it. */
export function findRouteFacts(route: string): RouteFacts | undefined {
  const key = getRouteKey(route);
  const [row] = routeTable.get(key) ?? [];
  if (!row) return;
  const [identities, rates, scopes] = row;
  const listScopeGroups = (identity: Identity): string[][] => [
    ...scopes.length > 0 ? [scopes] : [],
    ...(additionalScopeTable.get(key) ?? []).filter(([[rowIdentity]]) => rowIdentity === identity)
      .map(([, group]) => group),
  ];
  return {
    identities: [...identities, ...additionalIdentityTable.get(key)?.flat(2) ?? []],
    scopeGroups: { tenant: listScopeGroups("tenant"), user: listScopeGroups("user") },
    rates: [...rates, ...proseRateTable.get(key)?.flat(2) ?? []]
      .map((rate) => ({ count: parseInt(rate), windowMs: rate.endsWith("/min") ? 60_000 : 1000 })),
    fieldScopes: (fieldScopeTable.get(key) ?? []).map(([paths, scopes]) => ({ paths, scopes })),
  };
}
