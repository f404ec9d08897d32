/**
 * Shell completion. Each script passes the words before the cursor to `__complete`, so it never needs regenerating.
 * @module
 */
import { ConfigError } from "../../core/errors.ts";
import type { Env } from "../../core/settings.ts";
import { getDomain } from "../../declaration/compiled.ts";
import { toFlagName } from "../../codegen/reports/shell_usage.ts";
import { getChoices, listToolFlags } from "../call/flags.ts";
import { findPlatformTool, listPlatforms, listToolNames } from "../call/lookup.ts";
import { HELP_TOPICS } from "../help.ts";
import { type Command, type CommandTable, type FlagTable, GLOBAL_FLAGS } from "../invocation.ts";

/** With no candidates, each script falls back to file names. */
const SCRIPTS = new Map([
  [
    "bash",
    `_feishu_tools() {
  local IFS=$'\\n'
  COMPREPLY=($(feishu-tools __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _feishu_tools feishu-tools`,
  ],
  [
    "zsh",
    `#compdef feishu-tools
_feishu_tools() {
  local -a candidates
  candidates=(\${(f)"$(feishu-tools __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#candidates )); then compadd -a candidates; else _files; fi
}
if [[ $funcstack[1] == _feishu-tools ]]; then _feishu_tools; else compdef _feishu_tools feishu-tools; fi`,
  ],
  [
    "fish",
    `function __feishu_tools_complete
  set -l current (commandline -ct)
  set -l candidates (feishu-tools __complete -- (commandline -opc)[2..] "$current" 2>/dev/null)
  if set -q candidates[1]
    printf '%s\\n' $candidates
  else
    __fish_complete_path "$current"
  end
end
complete -c feishu-tools -f -a '(__feishu_tools_complete)'`,
  ],
]);

export const runCompletion: Command = ({ operands: [shell] }) => {
  if (!SCRIPTS.has(shell)) {
    throw new ConfigError(`Unknown shell "${shell}". Choose from: ${[...SCRIPTS.keys()].join(", ")}.`);
  }
  return Promise.resolve(console.log(SCRIPTS.get(shell)));
};

/** Completion never contacts a mounted server, so a mounted tool has no flags here. */
async function loadToolFlags(name: string, env: Env): Promise<FlagTable> {
  const tool = await findPlatformTool(name, listPlatforms(env));
  return Object.fromEntries((tool ? listToolFlags(tool.spec) : []).map((flag) => [
    flag.name,
    { description: "", value: flag.schema.type === "boolean" ? undefined : "VALUE", choices: getChoices(flag) },
  ]));
}

function listFirstOperands(commandName: string, commands: CommandTable, env: Env): readonly string[] {
  if (commandName === "help") return [...listCommandNames(commands), ...HELP_TOPICS.keys()];
  const toolNames = listToolNames(listPlatforms(env));
  if (commandName === "call") return toolNames;
  if (commandName === "tools") return [...new Set(toolNames.map(getDomain)), ...toolNames];
  return commands[commandName]?.operandChoices ?? [];
}

const listCommandNames = (commands: CommandTable): string[] =>
  Object.keys(commands).filter((name) => !commands[name].isHidden);

/** Returns the candidates for `current`, which follows `words`. They are not yet filtered by its prefix. */
async function listCandidates(
  words: string[],
  current: string,
  commands: CommandTable,
  env: Env,
): Promise<readonly string[]> {
  const positionals: string[] = [];
  let flags: FlagTable = { ...GLOBAL_FLAGS, help: { description: "" } };
  const findFlag = (word: string): FlagTable[string] | undefined =>
    word.startsWith("--") ? flags[toFlagName(word.slice(2))] : undefined;
  for (let index = 0; index < words.length; index++) {
    const flag = findFlag(words[index]);
    if (flag?.value && ++index === words.length) return flag.choices ?? [];
    if (flag || words[index].startsWith("-")) continue;
    positionals.push(words[index]);
    if (positionals.length === 1) flags = { ...flags, ...commands[words[index]]?.flags };
    if (positionals.length === 2 && positionals[0] === "call") {
      flags = { ...flags, ...await loadToolFlags(words[index], env) };
    }
  }
  const [, inlineFlag] = /^(--[^=]+)=/.exec(current) ?? [];
  if (inlineFlag) return findFlag(inlineFlag)?.choices?.map((choice) => `${inlineFlag}=${choice}`) ?? [];
  const flagNames = Object.keys(flags).map((name) => `--${name}`);
  if (current.startsWith("-")) return flagNames;
  if (positionals.length === 0) return [...listCommandNames(commands), "help"];
  return positionals.length === 1 ? listFirstOperands(positionals[0], commands, env) : [];
}

/** Creates the command that prints the candidates for its last operand, one on each line. */
export const createCompleteCommand = (commands: CommandTable): Command => async ({ operands, env }) => {
  // Bash splits `--flag=value` into three words.
  const current = operands.at(-1) === "=" ? "" : operands.at(-1) ?? "";
  const candidates = await listCandidates(operands.slice(0, -1).filter((word) => word !== "="), current, commands, env);
  const matches = candidates.filter((candidate) => candidate.startsWith(current));
  if (matches.length > 0) console.log(matches.join("\n"));
};
