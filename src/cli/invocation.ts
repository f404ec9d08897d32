import type { Env } from "../core/settings.ts";

export const OUTPUT_FORMATS = ["json", "table", "csv", "ndjson"] as const;
export type OutputFormat = typeof OUTPUT_FORMATS[number];

/** A parsed command line. Each flag's value is the property with the flag's name. */
export interface Invocation {
  /** The positional arguments after the command name. */
  operands: string[];
  demo: boolean;
  profile?: string;
  /** The flags of `call`, if they precede the tool's name. */
  format?: OutputFormat;
  "fetch-all"?: boolean;
  /** The flag of `tools`. */
  all?: boolean;
  /** The flags of `login`. */
  device?: boolean;
  "no-browser"?: boolean;
  port?: string;
  /** The flag of `selftest`. */
  write?: boolean;
  /** The flag of `skills`. */
  project?: boolean;
  /** The flags of `events`. */
  types?: string;
  chat?: string;
  cursor?: string;
  env: Env;
}

/** Runs a command and returns its exit code, 0 by default. A server returns none, and keeps the process alive. */
export type Command = (invocation: Invocation) => Promise<number | void>;

export interface FlagDefinition {
  description: string;
  /** The value's placeholder in help, such as `PORT`. A flag without one is boolean. */
  value?: string;
  choices?: readonly string[];
}

/** Flags by name, without the leading `--`. */
export type FlagTable = Record<string, FlagDefinition>;

export interface CommandDefinition {
  /** The heading under which `--help` lists the command. */
  group: "Setup" | "Tools" | "Servers";
  summary: string;
  /** Text that follows the flags in the command's help. */
  details?: string;
  /** The operands' syntax: `<REQUIRED>`, `[OPTIONAL]` or `[VARIADIC...]`. */
  operands?: string;
  /** The completion candidates for the first operand. */
  operandChoices?: readonly string[];
  flags?: FlagTable;
  /** Whether the command parses the flags that follow its first operand. They are then among its operands. */
  parsesOwnFlags?: boolean;
  /** Whether help and completion omit the command. */
  isHidden?: boolean;
  /** Whether the command gets the process's environment, without a profile's settings. */
  ignoresProfile?: boolean;
  /** Imports the implementation, so that start-up loads only the command that runs. */
  loadCommand(): Promise<Command>;
}

export type CommandTable = Record<string, CommandDefinition>;

/** The flags that every command accepts. */
export const GLOBAL_FLAGS: FlagTable = {
  profile: { value: "NAME", description: "Use the stored profile NAME" },
};

export const EXIT_CODES = {
  done: 0,
  failed: 1,
  usage: 2,
  denied: 3,
  unapproved: 4,
  partial: 5,
  pending: 6,
  retryable: 7,
} as const;

/** Replaces the control characters with which untrusted `text` could alter the terminal's display. */
export const sanitizeForTerminal = (text: string): string =>
  text.replace(/(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "�");
