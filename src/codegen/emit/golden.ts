/**
 * Emits the files under `golden/<platform>/`. Every `*.json` file directly in that directory is an array of tool
 * envelopes, so all other content is in subdirectories.
 * @module
 */
import { extractRoutingLine, isEmpty, isRecord } from "../../declaration/mod.ts";
import { groupEnvelopesByDomain } from "../reports/envelope.ts";
import { sortEntries } from "../shape.ts";
import type { Surface } from "../surface.ts";
import { formatRequestType } from "./catalog.ts";
import { createManifest } from "./manifest.ts";
import type { FileMap } from "./module.ts";

const MAX_LINE_LENGTH = 120;

function formatInlineJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatInlineJson).join(", ")}]`;
  if (!isRecord(value) || isEmpty(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}: ${formatInlineJson(member)}`);
  return `{ ${members.join(", ")} }`;
}

/** Formats a nested value on one line if it fits, so that a diff shows a changed value beside its key. */
function formatJsonLines(value: unknown, indent = "", keyPrefix = ""): string {
  const line = indent + keyPrefix + formatInlineJson(value);
  const fitsOnOneLine = indent !== "" && line.length < MAX_LINE_LENGTH;
  if (fitsOnOneLine || typeof value !== "object" || isEmpty(value)) return line;
  const isArray = Array.isArray(value);
  const members = Object.entries(value!)
    .map(([key, member]) => formatJsonLines(member, `${indent}  `, isArray ? "" : `${JSON.stringify(key)}: `));
  const [open, close] = isArray ? "[]" : "{}";
  return `${indent}${keyPrefix}${open}\n${members.join(",\n")}\n${indent}${close}`;
}

/** The JSON round trip removes `undefined` members. */
const formatJsonFile = (value: unknown): string => `${formatJsonLines(JSON.parse(JSON.stringify(value)))}\n`;

/** Returns the golden files of one platform, by path relative to `golden/<platform>/`. */
export function emitGolden(surface: Surface): FileMap {
  const manifest = createManifest(surface);
  const { guides, decisions } = manifest.documentation;
  const domains = groupEnvelopesByDomain(manifest);
  const routing = Object.fromEntries(domains.map(([domain]) => [domain, extractRoutingLine(guides[domain])]));
  // A model reads these through `schema_read`. The request types of other endpoints are the SDK's, and not declared.
  const requests = Object.fromEntries(
    [...surface.endpoints].filter(([, { facts }]) => facts.manual ?? facts.query ?? facts.body)
      .map(([id, { request }]) => [id, formatRequestType(request)]),
  );
  return new Map([
    ...domains.map(([domain, tools]) => [`${domain}.json`, formatJsonFile(tools)] as const),
    ...Object.entries(guides).map(([topic, markdown]) => [`guides/${topic}.md`, markdown] as const),
    ...Object.entries({
      routing,
      decisions,
      requests,
      translations: Object.fromEntries(sortEntries(surface.assets.translations)),
    }).filter(([, table]) => !isEmpty(table))
      .map(([name, table]) => [`discovery/${name}.json`, formatJsonFile(table)] as const),
  ]);
}
