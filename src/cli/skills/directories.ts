/**
 * The directories from which each client loads skills.
 * @module
 */
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { ConfigError } from "../../core/errors.ts";
import type { Env } from "../../core/settings.ts";
import { readVariable } from "../variables.ts";

interface ClientDirectories {
  /** The parent of the user's `skills` directory, relative to the home directory. */
  user: string;
  /** The parent of a project's `skills` directory, relative to the project. */
  project: string;
  /** A directory in the home directory that exists if the client is in use. */
  marker: string;
}

/** Cursor and Gemini CLI read their own directories as well as `.agents`, so using those could duplicate each skill. */
const CLIENT_DIRECTORIES = {
  "claude-code": { user: ".claude", project: ".claude", marker: ".claude" },
  codex: { user: ".agents", project: ".agents", marker: ".codex" },
  cursor: { user: ".agents", project: ".agents", marker: ".cursor" },
  gemini: { user: ".agents", project: ".agents", marker: ".gemini" },
  vscode: { user: ".copilot", project: ".github", marker: ".vscode" },
} satisfies Record<string, ClientDirectories>;

export type SkillClient = keyof typeof CLIENT_DIRECTORIES;
export type SkillScope = "user" | "project";

export const SKILL_CLIENTS = Object.keys(CLIENT_DIRECTORIES) as SkillClient[];

export const isSkillClient = (name: string): name is SkillClient => Object.hasOwn(CLIENT_DIRECTORIES, name);

function resolveUserDirectory(name: string, env: Env): string {
  const override = name === ".claude" && readVariable(env, "CLAUDE_CONFIG_DIR");
  if (override) return override;
  const homeVariable = process.platform === "win32" ? "USERPROFILE" : "HOME";
  const home = readVariable(env, homeVariable);
  if (!home) throw new ConfigError(`${homeVariable} is not set. Set it, or pass --project.`);
  return join(home, name);
}

/** Returns the directory that holds the skills of `client`. The project is the working directory. */
export function getSkillsDirectory(client: SkillClient, scope: SkillScope, env: Env): string {
  const { user, project } = CLIENT_DIRECTORIES[client];
  return join(scope === "user" ? resolveUserDirectory(user, env) : join(process.cwd(), project), "skills");
}

/** Returns the clients that have a configuration directory for this user. */
export const detectSkillClients = (env: Env): SkillClient[] =>
  SKILL_CLIENTS.filter((client) => existsSync(resolveUserDirectory(CLIENT_DIRECTORIES[client].marker, env)));
