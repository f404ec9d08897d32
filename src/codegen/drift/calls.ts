import type { EndpointSpec, PagingSpec, RateLimitSpec } from "../../declaration/mod.ts";
import { type Envelope, type EnvelopeCall, type EnvelopeFacts, getEnvelopeFacts } from "../reports/envelope.ts";
import {
  type Change,
  compareFields,
  compareSets,
  type FieldRules,
  formatPath,
  listCommonEntries,
  type SetRule,
  subtractItems,
} from "./changes.ts";

const formatRoute = ({ http, route }: EnvelopeCall): string => `${http} ${route}`;

function formatRateLimit({ name, windows, shared, keyField, separator }: RateLimitSpec): string {
  const details = [
    ...windows.map(({ count, seconds }) => `${count} in ${seconds} s`),
    shared && "shared",
    keyField && `per ${formatPath(keyField)}`,
    separator && `split at "${separator}"`,
  ];
  return `${name} (${details.filter(Boolean).join(", ")})`;
}

const listScopes = ({ scopes, user_scopes = [], extra_scopes = {} }: EnvelopeCall): string[] => [
  ...scopes,
  ...user_scopes,
  ...Object.values(extra_scopes).flat(),
];

const SET_RULES: SetRule<EnvelopeFacts>[] = [
  {
    getMembers: ({ identities }) => identities,
    addedText: "identity widened to",
    removedText: "no longer acts as",
    widensOn: "addition",
  },
  {
    getMembers: ({ calls }) => calls.flatMap(listScopes),
    addedText: "scope widened to",
    removedText: "no longer uses the scope",
    widensOn: "addition",
  },
  {
    getMembers: ({ calls }) => calls.map(formatRoute),
    addedText: "now calls",
    removedText: "no longer calls",
    widensOn: "addition",
  },
];

const CALL_RULES: FieldRules<EndpointSpec> & FieldRules<Pick<EnvelopeCall, "origin" | "unconfirmed" | "lookup">> = {
  scopes: { label: "scopes", widens: true },
  isOptionalLookup: { label: "optional lookup", widens: true },
  userScopes: { label: "user scopes", widens: true },
  extraScopes: { label: "extra scopes", widens: true },
  staging: { label: "staging flag", widens: true },
  key: { label: "idempotency key field", widens: true, format: formatPath },
  serial: { label: "write serialization field", widens: true },
  credential: { label: "credential", widens: true },
  upload: { label: "multipart upload flag", widens: true },
  download: { label: "download flag", widens: true },
  keySeconds: { label: "idempotency key lifetime", widens: true },
  rates: {
    label: "rate limits",
    widens: false,
    format: (limits: RateLimitSpec[]) => limits.map(formatRateLimit).join(" and "),
  },
  origin: { label: "contract origin", widens: false },
  unconfirmed: { label: "unconfirmed note", widens: false },
  lookup: { label: "lookup flag", widens: true },
  http: null,
  route: null,
  identities: null,
  writes: null,
  paging: null,
};

const PAGING_RULES: FieldRules<PagingSpec> = {
  items: { label: "items field", widens: true, format: formatPath },
  cursor: { label: "cursor field", widens: true, format: formatPath },
  first: { label: "first cursor", widens: true },
  size: { label: "page size field", widens: true, format: formatPath },
  quoted: { label: "fields sent as strings", widens: true },
  minSize: { label: "minimum page size", widens: true },
  maxSize: { label: "maximum page size", widens: true },
  next: { label: "next-cursor field", widens: true, format: formatPath },
  more: { label: "has-more field", widens: true, format: formatPath },
  last: { label: "last-page field", widens: true, format: formatPath },
};

const listChangedItems = (before: readonly string[], after: readonly string[]): string[] => [
  ...subtractItems(after, before),
  ...subtractItems(before, after),
];

/** Compares one endpoint. `reported` has the scopes and identities that were added to or removed from the tool. */
function* compareCall(
  before: EnvelopeCall,
  after: EnvelopeCall,
  reported: Record<"scopes" | "identities", string[]>,
): Generator<Change> {
  const route = formatRoute(after);
  if (before.writes !== after.writes) {
    const effect = after.writes ? "is now treated as a write" : "is now sent without approval, and in a dry run";
    yield { widens: !after.writes, description: `${route} ${effect}` };
  }
  for (const identity of subtractItems(listChangedItems(before.identities, after.identities), reported.identities)) {
    const isAdded = after.identities.some((candidate) => candidate === identity);
    yield { widens: isAdded, description: `${route} may ${isAdded ? "now" : "no longer"} be sent as ${identity}` };
  }
  const changedScopes = listChangedItems(listScopes(before), listScopes(after));
  const areScopesReported = changedScopes.length > 0 && subtractItems(changedScopes, reported.scopes).length === 0;
  const rules = areScopesReported ? { ...CALL_RULES, scopes: null, userScopes: null, extraScopes: null } : CALL_RULES;
  yield* compareFields(before, after, { rules, prefix: `${route}: ` });
  yield* compareFields(before.paging ?? {}, after.paging ?? {}, { rules: PAGING_RULES, prefix: `${route}: paging ` });
}

/** Compares a tool's identities and the endpoints that it may call. */
export function* compareCalls(before: Envelope, after: Envelope): Generator<Change> {
  const oldFacts = getEnvelopeFacts(before);
  const newFacts = getEnvelopeFacts(after);
  yield* compareSets(oldFacts, newFacts, SET_RULES);
  const reported = {
    scopes: listChangedItems(oldFacts.calls.flatMap(listScopes), newFacts.calls.flatMap(listScopes)),
    identities: listChangedItems(oldFacts.identities, newFacts.identities),
  };
  const [oldCalls, newCalls] = [oldFacts, newFacts].map(({ calls }) =>
    new Map(calls.map((call) => [call.endpoint, call]))
  );
  for (const [, oldCall, newCall] of listCommonEntries(oldCalls, newCalls)) {
    yield* compareCall(oldCall, newCall, reported);
  }
}
