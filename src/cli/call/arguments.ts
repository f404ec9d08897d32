/**
 * Parses the part of a `call` command line that follows the tool's name.
 * @module
 */
import { readFile } from "node:fs/promises";
import process from "node:process";
import { buffer } from "node:stream/consumers";
import { RESERVED_FLAGS, toFlagName } from "../../codegen/reports/shell_usage.ts";
import { ConfigError } from "../../core/errors.ts";
import type { ToolSpec } from "../../declaration/compiled.ts";
import { isRecord, parseJson } from "../../utils/json.ts";
import { suggestName } from "../../utils/suggestions.ts";
import { truncateText } from "../../utils/text.ts";
import { OUTPUT_FORMATS, type OutputFormat } from "../invocation.ts";
import { convertFlagValues, FILE_SUFFIX, findToolFlag, getChoices, listToolFlags, type ToolFlag } from "./flags.ts";

const COMMAND_FLAGS = [...RESERVED_FLAGS, "format", "fetch-all"];
const STDIN_PATH = "-";

/** A value on the command line, or the path of a file that holds it. */
type ValueSource = { text: string } | { path: string };

export interface CallLine {
  help?: boolean;
  format?: OutputFormat;
  fetchAll?: boolean;
  /** The JSON operand. */
  operand?: ValueSource;
  values: Map<ToolFlag, ValueSource[]>;
}

const isOutputFormat = (value: string): value is OutputFormat => OUTPUT_FORMATS.includes(value as OutputFormat);

function createAmbiguityError(flagText: string, { name }: ToolSpec): ConfigError {
  return new ConfigError(
    `${flagText} is ambiguous, because ${name} has a parameter of that name. For the parameter, write ` +
      `\`call ${name} … -- ${flagText}\`. For the command's flag, write \`call ${flagText} ${name} …\`.`,
  );
}

function createUnknownFlagError(token: string, flags: ToolFlag[], spec: ToolSpec): ConfigError {
  const names = new Set([...flags.map(({ name }) => name), ...COMMAND_FLAGS]);
  const suggestion = suggestName(token, [...names].map((name) => `--${name}`));
  const help = `See \`feishu-tools call ${spec.name} --help\`.`;
  return new ConfigError(
    [`${spec.name} has no flag ${truncateText(token)}.`, suggestion, help].filter(Boolean).join(" "),
  );
}

function createOperandError(token: string, { name }: ToolSpec): ConfigError {
  return new ConfigError(
    `Unexpected argument "${truncateText(token)}". Pass each parameter as --name VALUE, and quote a value that ` +
      `contains spaces. See \`feishu-tools call ${name} --help\`.`,
  );
}

/** Whether `--format value` selects the output format, as opposed to setting the tool's parameter `flag`. */
function isCommandFormat(value: string, flag: ToolFlag | undefined, spec: ToolSpec): boolean {
  if (!flag) return true;
  if (!isOutputFormat(value)) return false;
  const choices = getChoices(flag);
  if (!choices) throw createAmbiguityError(`--format ${value}`, spec);
  return !choices.includes(value);
}

/** Parses `tokens` without any I/O. After `--`, every flag is a parameter of the tool. */
export function parseCallLine(tokens: readonly string[], spec: ToolSpec): CallLine {
  const flags = listToolFlags(spec);
  const remaining = [...tokens];
  const line: CallLine = { values: new Map() };
  let acceptsCommandFlags = true;

  function isKnownFlag(token: string): boolean {
    const name = /^--([^=]+)/.exec(token)?.[1];
    return name !== undefined &&
      (COMMAND_FLAGS.includes(name) ||
        Boolean(findToolFlag(flags, name.replace(/[-_]file$/, "")) ?? findToolFlag(flags, name)));
  }

  /** A known flag in the position of a value usually means that an unquoted shell variable was empty. */
  function takeValue(name: string): string {
    const value = remaining.shift();
    if (value !== undefined && !isKnownFlag(value)) return value;
    const hint = value === undefined ? "" : ` If ${value} is the value, write --${name}=${value}.`;
    throw new ConfigError(`--${name} requires a value.${hint}`);
  }

  function takeBoolean(inlineValue?: string): string {
    return inlineValue ?? (/^(true|false)$/.test(remaining[0]) ? remaining.shift()! : "true");
  }

  function addValue(flag: ToolFlag, source: ValueSource): void {
    const sources = line.values.getOrInsert(flag, []);
    if (sources.push(source) > 1 && flag.schema.type !== "array") {
      throw new ConfigError(`--${flag.name} is given more than once, but takes one value.`);
    }
  }

  /** Returns false if `name` is not a flag of the command itself. */
  function parseCommandFlag(name: string, inlineValue?: string): boolean {
    const flag = findToolFlag(flags, name);
    if (name === "format") {
      const value = inlineValue ?? takeValue(name);
      if (!isCommandFormat(value, flag, spec)) addValue(flag!, { text: value });
      else if (isOutputFormat(value)) line.format = value;
      else throw new ConfigError(`--format must be one of ${OUTPUT_FORMATS.join(", ")}, but is "${value}".`);
    } else if (toFlagName(name) === "fetch-all" && !(flag && spec.remote)) {
      const value = takeBoolean(inlineValue);
      if (!/^(true|false)$/.test(value)) throw new ConfigError(`--${name} must be true or false, but is "${value}".`);
      line.fetchAll = value === "true";
    } else if (name === "profile") {
      const value = inlineValue ?? takeValue(name);
      if (flag) throw createAmbiguityError(`--profile ${value}`, spec);
    } else if (name === "demo" && inlineValue !== undefined) {
      throw new ConfigError("--demo does not take a value.");
    } else return name === "demo";
    return true;
  }

  function parseToolFlag(name: string, inlineValue?: string): void {
    const flag = findToolFlag(flags, name);
    if (flag) {
      const text = flag.schema.type === "boolean" ? takeBoolean(inlineValue) : inlineValue ?? takeValue(name);
      return addValue(flag, { text });
    }
    const fileFlag = toFlagName(name).endsWith(FILE_SUFFIX) && findToolFlag(flags, name.slice(0, -FILE_SUFFIX.length));
    if (fileFlag) return addValue(fileFlag, { path: inlineValue ?? takeValue(name) });
    const negatedFlag = /^no[-_]/.test(name) && inlineValue === undefined && findToolFlag(flags, name.slice(3));
    if (negatedFlag && negatedFlag.schema.type === "boolean") return addValue(negatedFlag, { text: "false" });
    throw createUnknownFlagError(`--${name}`, flags, spec);
  }

  while (remaining.length > 0) {
    const token = remaining.shift()!;
    const [, name, inlineValue] = /^--([^=]+)(?:=(.*))?$/s.exec(token) ?? [];
    if (acceptsCommandFlags && (token === "--help" || token === "-h")) return { ...line, help: true };
    if (token === "--") acceptsCommandFlags = false;
    else if (name) {
      if (!acceptsCommandFlags || !parseCommandFlag(name, inlineValue)) parseToolFlag(name, inlineValue);
    } else if (/^-./.test(token)) throw createUnknownFlagError(token, flags, spec);
    else if (line.operand) throw createOperandError(token, spec);
    else line.operand = token === STDIN_PATH ? { path: token } : { text: token };
  }
  // An operand with no bracket is a value without its flag or its quotes, and not malformed JSON.
  if (line.operand && "text" in line.operand && !/[[{]/.test(line.operand.text)) {
    throw createOperandError(line.operand.text, spec);
  }
  return line;
}

/** Reads UTF-8, or the UTF-16 that Windows PowerShell writes. Any other encoding would be silently corrupted. */
async function readSource(source: ValueSource): Promise<string> {
  if ("text" in source) return source.text;
  const label = source.path === STDIN_PATH ? "standard input" : source.path;
  const bytes = await (source.path === STDIN_PATH ? buffer(process.stdin) : readFile(source.path)).catch((error) => {
    throw new ConfigError(`Cannot read ${label}: ${error.message}`);
  });
  try {
    return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8", { fatal: true }).decode(
      bytes,
    );
  } catch {
    throw new ConfigError(`Cannot decode ${label} as UTF-8. Convert it, for example with \`iconv -f GBK -t UTF-8\`.`);
  }
}

/** Returns the tool's arguments. A flag overrides the JSON operand's property of the same name. */
export async function readArguments({ operand, values }: CallLine, spec: ToolSpec): Promise<unknown> {
  const sources = [operand, ...values.values()].flat();
  if (sources.filter((source) => source && "path" in source && source.path === STDIN_PATH).length > 1) {
    throw new ConfigError("Standard input (-) is given more than once. Pass the other values in files.");
  }
  const json = operand ? await readSource(operand) : "{}";
  const baseArguments = parseJson(json);
  // The pipeline reports an operand that is not a JSON object.
  if (!isRecord(baseArguments)) return json;
  const entries = await Array.fromAsync(
    values,
    async (
      [flag, sources],
    ) => [flag.parameter, convertFlagValues(await Array.fromAsync(sources, readSource), flag, spec)],
  );
  return { ...baseArguments, ...Object.fromEntries(entries) };
}
