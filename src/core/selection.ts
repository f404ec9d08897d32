import { getDomain, type ToolMetadata, toWireName } from "../declaration/compiled.ts";
import { type Identity, type Risk, RISKS } from "../declaration/tools.ts";
import { isJournalTool } from "../declaration/journal.ts";
import { suggestName } from "../utils/suggestions.ts";
import type { ProviderProfile } from "../declaration/profile.ts";
import type { Caller } from "./caller.ts";
import { ConfigError } from "./errors.ts";
import { type AppSettings, getSettingName } from "./settings.ts";

type MetadataByName = Readonly<Record<string, ToolMetadata>>;

export const exceedsRisk = (risk: Risk, maxRisk: Risk): boolean => RISKS.indexOf(risk) > RISKS.indexOf(maxRisk);

const isToolName = (pattern: string): boolean => !pattern.startsWith("@") && !pattern.endsWith("*");

function matchesPattern(pattern: string, name: string, { presets }: ToolMetadata): boolean {
  if (pattern.startsWith("@")) return presets?.includes(pattern.slice(1)) ?? false;
  if (isToolName(pattern)) return pattern === name || pattern === toWireName(name);
  return pattern === "*" || pattern === `${getDomain(name)}.*`;
}

export const isExcluded = (patterns: readonly string[], name: string, metadata: ToolMetadata): boolean =>
  patterns.some((pattern) => pattern.startsWith("-") && matchesPattern(pattern.slice(1), name, metadata));

/** Whether `patterns` select the tool. An exclusion takes precedence regardless of its position. A journal tool needs no pattern. */
export function isSelected(patterns: readonly string[], name: string, metadata: ToolMetadata): boolean {
  const isIncluded = isJournalTool(metadata) || patterns.some((pattern) => matchesPattern(pattern, name, metadata));
  return isIncluded && !isExcluded(patterns, name, metadata);
}

/** Returns an error message for the first pattern that matches no tool, or undefined if all match. */
export function findUnmatchedPattern(patterns: readonly string[], tools: MetadataByName): string | undefined {
  const toolEntries = Object.entries(tools);
  const unmatched = patterns.map((pattern) => pattern.replace(/^-/, ""))
    .find((pattern) => !toolEntries.some(([name, metadata]) => matchesPattern(pattern, name, metadata)));
  if (unmatched === undefined) return;
  const validPatterns = toolEntries.flatMap((
    [name, { presets = [] }],
  ) => [name, `${getDomain(name)}.*`, ...presets.map((preset) => `@${preset}`)]);
  return `"${unmatched}" matches no tool. ${suggestName(unmatched, validPatterns)}`;
}

/** The reason why an app's settings disable a tool. */
export interface Exclusion {
  subtype: "tool_not_allowed" | "write_not_allowed" | "risk_exceeded" | "identity_mismatch";
  /** The change that enables the tool, as an imperative phrase. */
  requiredChange: string;
}

export const getUsableIdentities = (metadata: ToolMetadata, preferred: readonly Identity[]): Identity[] =>
  preferred.filter((identity) => metadata.identities.includes(identity));

export function findExclusion(
  name: string,
  metadata: ToolMetadata,
  { profile, settings }: { profile: ProviderProfile; settings: AppSettings },
): Exclusion | undefined {
  const isRead = metadata.risk === "read";
  const settingKey = isRead ? "tools" : "writeTools";
  if (metadata.role === "dispatcher") {
    return { subtype: "tool_not_allowed", requiredChange: "enable more than 40 tools" };
  }
  if (metadata.needs && !settings[metadata.needs]) {
    return { subtype: "tool_not_allowed", requiredChange: `supply a ${metadata.needs}` };
  }
  if (isJournalTool(metadata) && [...settings.tools, ...settings.writeTools].includes(`-${name}`)) {
    return { subtype: "tool_not_allowed", requiredChange: `remove -${name} from the settings` };
  }
  // With events off, no preset includes the tool. A wildcard or its name does, and a call then says how to turn them on.
  const lacksEvents = metadata.role === "events" && settings.events === "off";
  if (lacksEvents && !isSelected(settings.tools.filter((pattern) => !pattern.startsWith("@")), name, metadata)) {
    const requiredChange = `set ${getSettingName(profile, "events")} to websocket or webhook`;
    return { subtype: "tool_not_allowed", requiredChange };
  }
  if (!isSelected(settings[settingKey], name, metadata)) {
    const subtype = isRead ? "tool_not_allowed" : "write_not_allowed";
    return { subtype, requiredChange: `add it to ${getSettingName(profile, settingKey)}` };
  }
  if (exceedsRisk(metadata.risk, settings.maxRisk)) {
    return {
      subtype: "risk_exceeded",
      requiredChange: `raise ${getSettingName(profile, "maxRisk")} to ${metadata.risk}`,
    };
  }
  if (getUsableIdentities(metadata, settings.identities).length === 0) {
    const [requiredIdentity] = metadata.identities;
    const settingName = getSettingName(profile, "identities");
    const requiredChange = `${
      requiredIdentity === "user" ? "have a user sign in, and " : ""
    }allow ${requiredIdentity} in ${settingName}`;
    return { subtype: "identity_mismatch", requiredChange };
  }
}

/**
 * Returns the names of the enabled tools. A wildcard or preset skips a tool that another setting disables, but naming
 * such a tool explicitly throws a `ConfigError`.
 */
export function listEnabledTools(
  tools: MetadataByName,
  app: { profile: ProviderProfile; settings: AppSettings },
): string[] {
  const toolEntries = Object.entries(tools);
  for (const settingKey of ["tools", "writeTools"] as const) {
    const settingName = getSettingName(app.profile, settingKey);
    const unmatched = findUnmatchedPattern(app.settings[settingKey], tools);
    if (unmatched) throw new ConfigError(`${settingName}: ${unmatched}`);
    for (
      const pattern of app.settings[settingKey].filter((pattern) => isToolName(pattern) && !pattern.startsWith("-"))
    ) {
      const [name, metadata] = toolEntries.find(([name, metadata]) => matchesPattern(pattern, name, metadata))!;
      const expectedSettingName = getSettingName(app.profile, metadata.risk === "read" ? "tools" : "writeTools");
      if (!isSelected(app.settings[settingKey], name, metadata)) continue;
      const requiredChange = expectedSettingName === settingName
        ? findExclusion(name, metadata, app)?.requiredChange
        : `move it to ${expectedSettingName}`;
      if (requiredChange) {
        throw new ConfigError(`${settingName} includes ${name}, which cannot be enabled: ${requiredChange}.`);
      }
    }
  }
  const enabled = toolEntries.filter(([name, metadata]) => !findExclusion(name, metadata, app));
  return dropIdleJournalTools(enabled.map(([name, metadata]) => ({ ...metadata, name }))).map(({ name }) => name);
}

/** Removes the journal tools from one provider's `tools`, unless there is a write tool among them. */
export function dropIdleJournalTools<Tool extends ToolMetadata>(tools: Tool[]): Tool[] {
  return tools.some(({ risk, role }) => risk !== "read" && !role)
    ? tools
    : tools.filter((tool) => !isJournalTool(tool));
}

/** Whether the caller's own `tools` and `maxRisk` allow a tool. */
export function isAllowedForCaller({ tools, maxRisk }: Caller, name: string, metadata: ToolMetadata): boolean {
  return !(maxRisk && exceedsRisk(metadata.risk, maxRisk)) && (!tools || isSelected(tools, name, metadata));
}
