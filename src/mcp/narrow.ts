import type { ToolMetadata } from "../declaration/compiled.ts";
import type { ToolProvider } from "../core/provider.ts";
import type { Caller } from "../core/caller.ts";
import { findUnmatchedPattern, isSelected } from "../core/selection.ts";
import { parseList } from "../core/settings.ts";
import { truncateText } from "../utils/text.ts";

const MAX_PATTERNS = 200;
const MAX_PATTERN_LENGTH = 80;
const TRUE_VALUES = ["", "true", "1", "on"];
const FALSE_VALUES = ["false", "0", "off"];

/** Parses a list of tool patterns. A bare domain expands to `domain.*`, and a list of only exclusions implies `*`. */
function parsePatterns(text: string, metadataByName: Record<string, ToolMetadata>): string[] {
  const names = Object.keys(metadataByName);
  const isDomain = (entry: string): boolean => names.some((name) => name.startsWith(`${entry.replace(/^-/, "")}.`));
  const patterns = parseList(text).map((entry) => isDomain(entry) ? `${entry}.*` : entry);
  return patterns.every((pattern) => pattern.startsWith("-")) ? ["*", ...patterns] : patterns;
}

/**
 * Restricts `caller` by the query parameters `tools` and `read_only`, and the headers `X-MCP-Tools` and
 * `X-MCP-Read-Only`. A tool must satisfy all of them and the caller's own limits. Returns an error message if a value
 * is invalid.
 */
export function narrowCaller(
  caller: Caller,
  { url, headers }: Request,
  apps: readonly ToolProvider[],
): Caller | string {
  const query = url.includes("?") ? new URL(url).searchParams : undefined;
  const getValues = (parameter: string, header: string): string[] =>
    [...query?.getAll(parameter) ?? [], headers.get(header)].filter((value) => value !== null);
  const toolLists = getValues("tools", "x-mcp-tools");
  const readOnlyFlags = getValues("read_only", "x-mcp-read-only");
  // Ignoring a misspelled restriction would expose every tool.
  const misspelledKey = [...query?.keys() ?? []].find((key) => /^(tool|read.?only)$/i.test(key) && key !== "read_only");
  if (misspelledKey) return `Unknown query parameter "${misspelledKey}". Use tools or read_only.`;
  const invalidFlag = readOnlyFlags.find((flag) => ![...TRUE_VALUES, ...FALSE_VALUES].includes(flag.toLowerCase()));
  if (invalidFlag !== undefined) return `read_only must be true or false; received "${truncateText(invalidFlag)}".`;
  const narrowed: Caller = readOnlyFlags.some((flag) => TRUE_VALUES.includes(flag.toLowerCase()))
    ? { ...caller, maxRisk: "read" }
    : caller;
  if (toolLists.length === 0) return narrowed;

  const entries = parseList(toolLists);
  if (toolLists.length + entries.length > MAX_PATTERNS || entries.some((entry) => entry.length > MAX_PATTERN_LENGTH)) {
    return `tools must have fewer than ${MAX_PATTERNS} patterns, each of at most ${MAX_PATTERN_LENGTH} characters.`;
  }
  const metadataByName: Record<string, ToolMetadata> = Object.assign({}, ...apps.map(({ tools }) => tools));
  // A mounted server's tools are not known yet, so one wildcard entry represents them.
  for (const { dynamicDomain } of apps) {
    if (dynamicDomain) metadataByName[`${dynamicDomain}.*`] = { risk: "write", identities: [] };
  }
  const requestedPatterns = toolLists.map((list) => parsePatterns(list, metadataByName));
  const unmatchedMessage = findUnmatchedPattern(requestedPatterns.flat(), metadataByName);
  if (unmatchedMessage) return `tools: ${unmatchedMessage}`;
  const patternLists = caller.tools ? [caller.tools, ...requestedPatterns] : requestedPatterns;
  if (patternLists.length === 1) return { ...narrowed, tools: patternLists[0] };
  const hasExclusionInDomain = (name: string, patterns: readonly string[]): boolean =>
    name.endsWith(".*") && patterns.some((pattern) => pattern.startsWith(`-${name.slice(0, -2)}`));
  const isSelectedByAll = (name: string): boolean =>
    patternLists.every((patterns) =>
      isSelected(patterns, name, metadataByName[name]) && !hasExclusionInDomain(name, patterns)
    );
  return { ...narrowed, tools: Object.keys(metadataByName).filter(isSelectedByAll) };
}
