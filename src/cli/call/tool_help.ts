/**
 * The help of `call NAME --help`.
 * @module
 */
import process from "node:process";
import { formatCallCommand, quoteShellWord, RESERVED_FLAGS, toFlagName } from "../../codegen/reports/shell_usage.ts";
import type { Schema } from "../../declaration/compiled.ts";
import type { Risk } from "../../declaration/tools.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { OUTPUT_FORMATS, sanitizeForTerminal } from "../invocation.ts";
import { formatTable } from "../table.ts";
import { FILE_SUFFIX, findToolFlag, getChoices, listToolFlags, type ToolFlag } from "./flags.ts";
import type { FoundTool } from "./lookup.ts";

const RISK_NOTES: Record<Risk, string> = {
  read: "It changes nothing.",
  write: "A person must approve it, unless the approval setting is host.",
  "high-risk-write": "A person must always approve it.",
};
/** These parameters have no description in the schema, to save a model's context. */
const CONTROL_DESCRIPTIONS = new Map([
  ["page_token", "Continue from an earlier result's page_token."],
  ["max_items", "The maximum number of items."],
  ["dry_run", "Return the preview, and write nothing."],
  ["idempotency_key", "A repeated call with the same key does not write again."],
]);
const PLACEHOLDERS = {
  string: "TEXT",
  integer: "INTEGER",
  number: "NUMBER",
  boolean: "BOOLEAN",
  array: "JSON",
  object: "JSON",
};

const SHELL_OPTIONS = { isPowerShell: process.platform === "win32" };

/** Quotes `text` for a POSIX shell, or for PowerShell on Windows. */
export const quoteArgument = (text: string): string => quoteShellWord(text, SHELL_OPTIONS);

function createSampleValue({ type, items, enum: choices, default: defaultValue, minimum }: Schema): unknown {
  if (type === "array") return [createSampleValue(items ?? {})];
  const samples = { string: "text", integer: minimum ?? 1, number: minimum ?? 1, boolean: true, object: {} };
  return defaultValue ?? choices?.[0] ?? samples[type ?? "string"];
}

async function loadExample({ spec, platform }: FoundTool): Promise<UnknownRecord> {
  const example = (await platform?.registry.manual())?.manual.tools[spec.name].example;
  const requiredFlags = listToolFlags(spec).filter(({ isRequired }) => isRequired);
  return example ??
    Object.fromEntries(requiredFlags.map(({ parameter, schema }) => [parameter, createSampleValue(schema)]));
}

function formatFlagRow(flag: ToolFlag): string[] {
  const { name, parameter, schema, isRequired } = flag;
  const { type, properties } = schema.items ?? schema;
  const choices = getChoices(flag);
  const notes = [
    isRequired && "Required.",
    schema.description ?? CONTROL_DESCRIPTIONS.get(parameter),
    choices && `One of: ${choices.join(", ")}.`,
    properties && `Keys: ${Object.keys(properties).join(", ")}.`,
    schema.type === "array" && "Repeatable.",
    schema.default !== undefined && `Default: ${JSON.stringify(schema.default)}.`,
    RESERVED_FLAGS.includes(name) && "It must follow --.",
  ];
  const placeholder = schema.type === "boolean" ? "" : ` ${type ? PLACEHOLDERS[type] : "VALUE"}`;
  return ["", `--${name}${placeholder}`, notes.filter(Boolean).join(" ")];
}

export async function formatToolHelp(tool: FoundTool): Promise<string> {
  const { spec } = tool;
  const flags = listToolFlags(spec).filter(({ name }) => name !== "fetch-all" || spec.remote);
  const formatGroup = (group: readonly string[]): string => group.map((name) => `--${toFlagName(name)}`).join(", ");
  const formatPosition = findToolFlag(flags, "format") ? " Put it before the tool's name." : "";
  const canFetchAll = spec.risk === "read" && !spec.remote;
  const commandRows = [
    ["", `--FLAG${FILE_SUFFIX} PATH`, "Read a parameter's value from a file, or from standard input if PATH is -."],
    ["", "--format FORMAT", `The output format: ${OUTPUT_FORMATS.join(", ")}.${formatPosition}`],
    ...canFetchAll ? [["", "--fetch-all", "Print every page, past the result size limit."]] : [],
    ["", "--demo, --profile NAME", "Use the sandbox, or a stored profile."],
  ];
  const sections = [
    `Usage: feishu-tools call ${spec.name} [FLAGS] [JSON | -]`,
    spec.description,
    `Risk: ${spec.risk}. ${RISK_NOTES[spec.risk]}`,
    [
      flags.length > 0 ? `Parameters:\n${formatTable(flags.map(formatFlagRow))}` : "It has no parameters.",
      ...(spec.oneOf ?? []).map((group) => `  Give exactly one of ${formatGroup(group)}.`),
      ...(spec.someOf ?? []).map((group) => `  Give at least one of ${formatGroup(group)}.`),
    ].join("\n"),
    `Options:\n${formatTable(commandRows)}`,
    `Example:\n  ${formatCallCommand(spec.name, await loadExample(tool), SHELL_OPTIONS)}`,
  ];
  return sanitizeForTerminal(sections.join("\n\n"));
}
