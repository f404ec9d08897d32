/**
 * Builds tool envelopes, the format of the golden files and of `export envelopes`. Specs are copied with rest
 * properties, so a field added to `ToolSpec`, `EndpointSpec` or `ToolDocumentation` appears without a change here.
 * @module
 */
import {
  type EndpointSpec,
  type FieldSpec,
  getDomain,
  type PagingSpec,
  type PlatformManifest,
  type Schema,
  type ToolDocumentation,
  type ToolSpec,
} from "../../declaration/compiled.ts";
import type { UnknownRecord } from "../../utils/json.ts";

type SnakeCase<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `_${Lowercase<First>}`}${SnakeCase<Rest>}`
  : Name;
type SnakeCaseKeys<T> = { [Key in keyof T as SnakeCase<Key>]: T[Key] };

/** An endpoint that a tool may call: every field of its spec and its documentation, with snake_case keys. */
export interface EnvelopeCall
  extends SnakeCaseKeys<Omit<EndpointSpec, "id" | "paging"> & ToolDocumentation["endpoints"][string]> {
  /** The endpoint's id. */
  endpoint: string;
  paging?: SnakeCaseKeys<PagingSpec>;
  /** Set if the endpoint is in the tool's `lookups`. */
  lookup?: true;
}

/** The remaining fields of a tool's spec and its documentation, with snake_case keys. */
export interface EnvelopeFacts extends
  SnakeCaseKeys<
    & Omit<ToolSpec, "name" | "description" | "inputSchema" | "calls" | "lookups">
    & ToolDocumentation["tools"][string]
  > {
  presets: readonly string[];
  calls: EnvelopeCall[];
  /** The response path of each result field whose name differs from it. The output schema does not show this. */
  sources: Record<string, string>;
  affordance: UnknownRecord;
}

/** A tool in its reviewed and exported form. Its {@link EnvelopeFacts} are under the key `x-<platform>`. */
export interface Envelope {
  name: string;
  description: string;
  parameters: Schema;
  [extensionKey: `x-${string}`]: EnvelopeFacts;
}

/** Returns the `x-<platform>` block of `envelope`. */
export const getEnvelopeFacts = (envelope: Envelope): EnvelopeFacts =>
  Object.entries(envelope).find(([key]) => key.startsWith("x-"))![1];

/** Converts a camelCase name to snake_case. */
export const toSnakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Converts only the top-level keys, because nested keys can be parameter names or request data. */
function toSnakeCaseKeys<T extends object>(source: T): SnakeCaseKeys<T> {
  const entries = Object.entries(source).map(([key, value]) => [toSnakeCase(key), value]);
  return Object.fromEntries(entries);
}

function listFieldSources(fields: readonly FieldSpec[], prefix = ""): [field: string, responsePath: string][] {
  return fields.flatMap(({ key, path, fields = [] }) => [
    ...path ? [[prefix + key, path.join(".")] as [string, string]] : [],
    ...listFieldSources(fields, `${prefix}${key}.`),
  ]);
}

function createEnvelopeCall(
  id: string,
  isLookup: boolean,
  { endpoints, documentation }: PlatformManifest,
): EnvelopeCall {
  const { id: endpoint, paging, ...spec } = endpoints[id];
  return {
    endpoint,
    ...toSnakeCaseKeys({ ...documentation.endpoints[id], ...spec }),
    paging: paging && toSnakeCaseKeys(paging),
    lookup: isLookup || undefined,
  };
}

function createEnvelope(tool: ToolSpec, manifest: PlatformManifest): Envelope {
  const { name, description, inputSchema, calls, lookups, ...spec } = tool;
  const { presets = [], affordance = {}, ...documentation } = manifest.documentation.tools[name];
  const facts: EnvelopeFacts = {
    ...toSnakeCaseKeys({ ...spec, ...documentation }),
    presets,
    calls: [...calls, ...lookups].map((id) => createEnvelopeCall(id, lookups.includes(id), manifest)),
    sources: Object.fromEntries(listFieldSources([...spec.returns, ...spec.header ?? []])),
    affordance,
  };
  return { name, description, parameters: inputSchema, [`x-${manifest.platform}` as const]: facts } as Envelope;
}

/** Returns one envelope for each tool of `manifest`. */
export const createEnvelopes = (manifest: PlatformManifest): Envelope[] =>
  manifest.tools.map((tool) => createEnvelope(tool, manifest));

/** Returns the envelopes of `manifest`, grouped by domain. */
export const groupEnvelopesByDomain = (manifest: PlatformManifest): [domain: string, tools: Envelope[]][] => [
  ...Map.groupBy(createEnvelopes(manifest), ({ name }) => getDomain(name)),
];
