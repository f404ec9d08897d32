/**
 * Renders skills in the Agent Skills format (agentskills.io/specification), for agents that call tools from a shell.
 * @module
 */
import { extractRoutingLine, LISTED_PRESETS, type PlatformManifest } from "../../declaration/compiled.ts";
import { VERSION } from "../../utils/version.ts";
import { type Envelope, getEnvelopeFacts, groupEnvelopesByDomain } from "./envelope.ts";
import { formatCode, formatPage, formatTable } from "./markdown.ts";
import { formatSchemaType } from "./reference.ts";
import { formatCallCommand, renderApproval, renderUsage, toFlagName } from "./shell_usage.ts";
import { createMentionTest, filterDescription, filterGuide, type MentionTest } from "./tool_mentions.ts";

/** Increment when the layout of a skill changes. */
const FORMAT_VERSION = "2";
/** An agent loads every description in every session, and all of `SKILL.md` whenever it uses the skill. */
const MAX_TRIGGERS = { chinese: 10, english: 6 };
const MAX_INLINE_COMMANDS = 8;

export interface SkillOptions {
  /** The names of the enabled tools. Defaults to every tool. */
  enabled?: readonly string[];
  /** Added to every command, such as `["--profile", "work"]`. */
  flags?: readonly string[];
}

interface SkillContext {
  manifest: PlatformManifest;
  flags: readonly string[];
  hasMention: MentionTest;
}

const isWrite = (tool: Envelope): boolean => getEnvelopeFacts(tool).risk !== "read";

function scorePresets(tool: Envelope): number {
  const { presets } = getEnvelopeFacts(tool);
  return Number(presets.length > 0) + Number(presets.some((preset) => LISTED_PRESETS.includes(preset)));
}

/** Returns each tool's first Chinese keyword, then each tool's second, and so on, followed by the tools' actions. */
function listTriggers(tools: Envelope[]): string[] {
  const chinese = tools.flatMap((tool) =>
    (getEnvelopeFacts(tool).keywords ?? []).filter((keyword) => /\p{sc=Han}/u.test(keyword))
      .map((keyword, rank) => ({ keyword, rank }))
  ).sort((a, b) => a.rank - b.rank).map(({ keyword }) => keyword);
  const english = tools.map(({ name }) => name.split(".")[1].replaceAll("_", " "));
  return [...[...new Set(chinese)].slice(0, MAX_TRIGGERS.chinese), ...english.slice(0, MAX_TRIGGERS.english)];
}

/** A JSON string is valid YAML, so no description can break the front matter. */
export const renderFrontMatter = (name: string, description: string): string =>
  [
    "---",
    `name: ${name}`,
    `description: ${JSON.stringify(description)}`,
    `metadata:\n  format_version: "${FORMAT_VERSION}"\n  package_version: "${VERSION}"`,
    "---",
  ].join("\n");

/** An example that calls a disabled tool, as a script can, is replaced by the command for the tool's help. */
function formatExample(tool: Envelope, { flags, hasMention }: SkillContext): string {
  const command = formatCallCommand(tool.name, getEnvelopeFacts(tool).example ?? {}, { flags });
  return hasMention(command) ? `${formatCallCommand(tool.name, {}, { flags })} --help` : command;
}

const formatShellBlock = (lines: string[]): string => ["```sh", ...lines, "```"].join("\n");

function renderToolSection(tool: Envelope, context: SkillContext): string {
  const { properties = {}, required = [] } = tool.parameters;
  const rows = Object.entries(properties).map(([name, schema]) => [
    formatCode(`--${toFlagName(name)}`) + (required.includes(name) ? " (required)" : ""),
    formatSchemaType(schema),
    filterDescription(schema.description ?? "", context.hasMention),
  ]);
  return formatPage(
    `## ${tool.name} (${getEnvelopeFacts(tool).risk})`,
    filterDescription(tool.description, context.hasMention),
    rows.length > 0 && formatTable(["Parameter", "Type", "Description"], rows),
    formatShellBlock([formatExample(tool, context)]),
  ).trimEnd();
}

function renderCommands(tools: Envelope[], context: SkillContext): string {
  const otherNames = tools.slice(MAX_INLINE_COMMANDS).map(({ name }) => formatCode(name));
  return formatPage(
    "## Commands",
    "Replace the example values with the user's, and omit any optional flag that their request does not need.",
    formatShellBlock(tools.slice(0, MAX_INLINE_COMMANDS).map((tool) => formatExample(tool, context))),
    otherNames.length > 0 && `Also enabled: ${otherNames.join(", ")}.`,
    renderUsage(context.flags),
  ).trimEnd();
}

function renderSkill(domain: string, enabledTools: Envelope[], context: SkillContext): [string, string][] {
  const { manifest: { platform, platformTitles, documentation: { guides } }, hasMention } = context;
  const name = (domain.startsWith(platform) ? domain : `${platform}-${domain}`).replaceAll("_", "-");
  const tools = enabledTools.toSorted((a, b) => scorePresets(b) - scorePresets(a));
  const hasWrites = tools.some(isWrite);
  const topics = Object.keys(guides).filter((key) => key.startsWith(`${domain}/`)).map((key) => ({
    file: `references/${key.slice(domain.length + 1)}.md`,
    text: formatPage(filterGuide(guides[key], hasMention)),
  }));
  const description = [
    `${platformTitles.join("/")}:`,
    filterDescription(extractRoutingLine(guides[domain]), hasMention),
    !hasWrites && "Only reading is enabled.",
    `Use for: ${listTriggers(tools).join(", ")}.`,
  ].filter(Boolean).join(" ");
  const skill = formatPage(
    renderFrontMatter(name, description),
    filterGuide(guides[domain], hasMention),
    renderCommands(tools, context),
    hasWrites && renderApproval(context.flags),
    "## References",
    [
      "- [Parameters and examples](references/tools.md)",
      ...topics.map(({ file, text }) => `- [${text.slice(2, text.indexOf("\n"))}](${file})`),
    ].join("\n"),
  );
  const reference = formatPage(`# Tools of ${domain}`, ...enabledTools.map((tool) => renderToolSection(tool, context)));
  return [{ file: "SKILL.md", text: skill }, { file: "references/tools.md", text: reference }, ...topics]
    .map(({ file, text }) => [`${name}/${file}`, text]);
}

/** Renders one skill for each domain that has an enabled tool. Returns file contents by path. */
export function renderSkills(
  manifest: PlatformManifest,
  { enabled, flags = [] }: SkillOptions = {},
): Map<string, string> {
  const disabled = new Set(manifest.tools.map(({ name }) => name).filter((name) => enabled && !enabled.includes(name)));
  const context = { manifest, flags, hasMention: createMentionTest(disabled) };
  const tools = manifest.tools.filter(({ name }) => !disabled.has(name));
  return new Map(
    groupEnvelopesByDomain({ ...manifest, tools }).flatMap(([domain, tools]) => renderSkill(domain, tools, context)),
  );
}
