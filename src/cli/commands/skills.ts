import { ConfigError } from "../../core/errors.ts";
import { type Command, EXIT_CODES } from "../invocation.ts";
import { readToolSelections } from "../selection.ts";
import { detectSkillClients, isSkillClient, SKILL_CLIENTS, type SkillClient } from "../skills/directories.ts";
import { formatSkillReports, hasSkippedSkill, installSkills, uninstallSkills } from "../skills/install.ts";
import { loadBeforeLogin } from "../variables.ts";

const CLIENT_HINT = `Choose from: ${SKILL_CLIENTS.join(", ")}.`;

function parseClient(name: string): SkillClient {
  if (!isSkillClient(name)) throw new ConfigError(`Unknown client "${name}". ${CLIENT_HINT}`);
  return name;
}

/** Installs or uninstalls the skills for the named clients, or for those that this user has. */
export const runSkills: Command = async ({ operands: [action, ...names], env, profile, project }) => {
  if (action !== "install" && action !== "uninstall") {
    throw new ConfigError(`Unknown action "${action}". Usage: skills install|uninstall [CLIENT...] [--project].`);
  }
  const clients = names.length > 0 ? names.map(parseClient) : detectSkillClients(env);
  if (clients.length === 0) {
    throw new ConfigError(`No client was found. Name one, as in "skills ${action} claude-code". ${CLIENT_HINT}`);
  }
  const [selection] = await loadBeforeLogin(env, readToolSelections);
  const targets = { env, clients, scope: project ? "project" : "user" } as const;
  const reports = await (action === "install" ? installSkills({ ...targets, profile }) : uninstallSkills(targets));
  console.log(formatSkillReports(reports, selection?.settings.language ?? "zh"));
  return hasSkippedSkill(reports) ? EXIT_CODES.partial : EXIT_CODES.done;
};
