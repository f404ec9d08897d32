/**
 * Parses a command line against the command table, and runs the command.
 * @module
 */
import { Command as Parser, CommanderError, Option } from "commander";
import { ConfigError } from "../core/errors.ts";
import type { Env } from "../core/settings.ts";
import { VERSION } from "../utils/version.ts";
import {
  type CommandDefinition,
  type CommandTable,
  EXIT_CODES,
  type FlagDefinition,
  type FlagTable,
  GLOBAL_FLAGS,
  type Invocation,
} from "./invocation.ts";
import { applyProfile } from "./profiles.ts";

const HELP_FOOTER = `
Get started:
  feishu-tools call --demo im.list_chats --format table
  feishu-tools init
  feishu-tools call im.send_message --help

More help: feishu-tools help COMMAND | settings | exit-codes`;

function createOption(name: string, { value, description, choices }: FlagDefinition): Option {
  const option = new Option(value ? `--${name} <${value}>` : `--${name}`, description);
  return choices ? option.choices(choices) : option;
}

/** Returns the values of the flags that the command line has, by flag name. */
function readFlags(parser: Parser): Partial<Invocation> {
  const options = parser.options.filter((option) => parser.getOptionValueSource(option.attributeName()) === "cli");
  return Object.fromEntries(
    options.map((option) => [option.name(), option.negate || parser.getOptionValue(option.attributeName())]),
  );
}

/** Moves the command name to index 0, so that a command's flags may also precede it. */
function hoistCommandName(commands: CommandTable, args: string[]): string[] {
  const flags: FlagTable = Object.assign({}, GLOBAL_FLAGS, ...Object.values(commands).map(({ flags }) => flags));
  let index = 0;
  while (args[index]?.startsWith("-")) index += flags[args[index].slice(2)]?.value ? 2 : 1;
  return Object.hasOwn(commands, args[index]) ? [args[index], ...args.toSpliced(index, 1)] : args;
}

/**
 * Reads `--demo` and `--profile` from the operands of a command that parses its own flags, because they select the
 * settings. The command rejects either one in the position of another flag's value.
 */
function readTrailingFlags(operands: string[]): Partial<Invocation> {
  const tokens = operands.includes("--") ? operands.slice(0, operands.indexOf("--")) : operands;
  const profileIndex = tokens.findLastIndex((token) => /^--profile(=|$)/.test(token));
  const profile = profileIndex < 0 ? undefined : /=(.*)/.exec(tokens[profileIndex])?.[1] ?? tokens[profileIndex + 1];
  return { ...tokens.includes("--demo") && { demo: true }, ...profile !== undefined && { profile } };
}

async function runCommand(definition: CommandDefinition, invocation: Invocation): Promise<number | void> {
  const usesProfile = !invocation.demo && !definition.ignoresProfile;
  const env = usesProfile ? await applyProfile(invocation.env, invocation.profile) : invocation.env;
  if (env.FEISHU_EXTENSIONS || env.WECOM_EXTENSIONS) await (await import("./extensions.ts")).loadExtensions(env);
  const command = await definition.loadCommand();
  const exitCode = await command({ ...invocation, env });
  // A server returns no exit code, and continues to run.
  if (exitCode !== undefined && env.FEISHU_EVENTS) (await import("./forced_exit.ts")).scheduleForcedExit(env);
  return exitCode;
}

function createParser(commands: CommandTable, env: Env, setExitCode: (exitCode: number | void) => void): Parser {
  const program = new Parser("feishu-tools")
    .description("Feishu/Lark and WeCom tools for AI agents, over MCP and from the shell")
    .usage("COMMAND [FLAGS]")
    .version(VERSION, "--version", "Print the version")
    .helpOption("-h, --help", "Show help")
    .helpCommand(false)
    .configureHelp({ subcommandTerm: (parser) => parser.usage().replace("[options]", parser.name()) })
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText("after", HELP_FOOTER);
  for (const [name, definition] of Object.entries(commands)) {
    const parser = program.command(name, { hidden: definition.isHidden })
      .helpGroup(`${definition.group}:`)
      .description(definition.summary);
    if (definition.operands) parser.arguments(definition.operands);
    if (definition.parsesOwnFlags) parser.passThroughOptions();
    if (definition.details) parser.addHelpText("after", `\n${definition.details}`);
    for (const flag of Object.entries({ ...definition.flags, ...GLOBAL_FLAGS })) {
      parser.addOption(createOption(...flag));
    }
    parser.version(VERSION, "--version", "Print the version").action(async () => {
      const flags = { ...readFlags(parser), ...definition.parsesOwnFlags && readTrailingFlags(parser.args) };
      setExitCode(await runCommand(definition, { demo: false, ...flags, operands: parser.args, env }));
    });
  }
  program.command("help").argument("[TOPIC]").helpGroup("Help:")
    .description("Show help for a command, settings or exit-codes")
    .action(async (topic?: string) => (await import("./help.ts")).printHelp(program, topic));
  return program;
}

/** Runs the command that `args` names, and returns the exit code. */
export async function runProgram(commands: CommandTable, args: string[], env: Env): Promise<number> {
  let exitCode: number = EXIT_CODES.done;
  try {
    const parser = createParser(commands, env, (code) => exitCode = code ?? EXIT_CODES.done);
    await parser.parseAsync(hoistCommandName(commands, args), { from: "user" });
    return exitCode;
  } catch (error) {
    // Commander has already printed its message.
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT_CODES.done : EXIT_CODES.usage;
    if (!(error instanceof ConfigError)) throw error;
    console.error(error.message);
    return EXIT_CODES.usage;
  }
}
