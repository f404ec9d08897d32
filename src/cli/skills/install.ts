/**
 * Installs the skills of the enabled tools for a user's clients.
 * @module
 */
import { renderSkills } from "../../codegen/reports/skills.ts";
import { ConfigError } from "../../core/errors.ts";
import { loadManifest } from "../../core/manifest.ts";
import type { Env } from "../../core/settings.ts";
import type { Language } from "../../declaration/tools.ts";
import { readEnabledTools } from "../enabled_tools.ts";
import { resolveEffectiveEnv } from "../environment.ts";
import type { Invocation } from "../invocation.ts";
import { DEFAULT_PROFILE } from "../profiles.ts";
import { loadBeforeLogin, readVariable } from "../variables.ts";
import { getSkillsDirectory, type SkillClient, type SkillScope } from "./directories.ts";
import { findOtherProfile, type SkillFiles, type SkillOutcome, syncSkills } from "./sync.ts";

export interface SkillTargets {
  /** The environment, with the profile's settings applied. */
  env: Env;
  clients: readonly SkillClient[];
  /** Defaults to `user`. */
  scope?: SkillScope;
}

/** What happened in one directory, which several clients may share. */
export interface SkillReport {
  directory: string;
  outcomes: SkillOutcome[];
  /** The profile whose skills the directory already has. If it is set, the directory was not modified. */
  otherProfile?: string;
}

export const hasSkippedSkill = (reports: SkillReport[]): boolean =>
  reports.some(({ outcomes, otherProfile }) => otherProfile || outcomes.some(({ status }) => status === "skipped"));

const MESSAGES = {
  en: {
    statuses: {
      installed: "installed",
      updated: "updated",
      unchanged: "unchanged",
      removed: "removed",
      skipped: "skipped",
    },
    empty: "no skills",
    formatProfileConflict: (profile: string) =>
      `not modified, because it has the skills of the profile "${profile}". Run \`skills install --project\` in ` +
      "this tenant's working directory, or run `skills uninstall` first.",
    formatConflict: (name: string, path?: string) =>
      `Skipped ${name}: ${path} was edited, or was not written by feishu-tools. Move it away, and run this again.`,
  },
  zh: {
    statuses: { installed: "已安装", updated: "已更新", unchanged: "无变化", removed: "已移除", skipped: "已跳过" },
    empty: "没有技能",
    formatProfileConflict: (profile: string) =>
      `未修改，其中已有配置“${profile}”的技能。请在此企业的工作目录中运行 \`skills install --project\`，` +
      "或先运行 `skills uninstall`。",
    formatConflict: (name: string, path?: string) =>
      `已跳过 ${name}：${path} 被修改过，或不是 feishu-tools 写入的。请移走它，然后重新运行。`,
  },
};

/** Replacing another profile's skills would redirect an agent's calls to another tenant, so it is refused. */
async function syncDirectory(directory: string, files: SkillFiles, profile?: string): Promise<SkillReport> {
  const otherProfile = profile && await findOtherProfile(directory, profile);
  return { directory, otherProfile, outcomes: otherProfile ? [] : await syncSkills(directory, files, profile) };
}

async function syncClients(
  { env, clients, scope = "user" }: SkillTargets,
  files: SkillFiles,
  profile?: string,
): Promise<SkillReport[]> {
  const reports: SkillReport[] = [];
  for (const directory of new Set(clients.map((client) => getSkillsDirectory(client, scope, env)))) {
    const report = await syncDirectory(directory, files, profile).catch((error) => {
      if (!error.code) throw error;
      throw new ConfigError(`Cannot update ${directory}: ${error.message}. Correct that, and run this again.`);
    });
    reports.push(report);
  }
  return reports;
}

/** The settings that determine the enabled tools, and the flags that a skill's commands need in order to use them. */
export type SkillSource = Pick<Invocation, "env" | "profile"> & { demo?: boolean };

const getProfileName = ({ env, profile }: SkillSource): string =>
  profile ?? readVariable(env, "FEISHU_PROFILE") ?? DEFAULT_PROFILE;

function listSkillFlags(source: SkillSource): string[] {
  if (source.demo) return ["--demo"];
  const name = getProfileName(source);
  return name === DEFAULT_PROFILE ? [] : ["--profile", name];
}

/** Renders the skills of every configured platform's enabled tools. */
export async function renderEnabledSkills(source: SkillSource): Promise<SkillFiles> {
  const files: [string, string][] = [];
  const readTools = (env: Env) => readEnabledTools({ ...source, env });
  for (const { platform, enabled } of await loadBeforeLogin(await resolveEffectiveEnv(source.env), readTools)) {
    files.push(...renderSkills(await loadManifest(platform), { enabled, flags: listSkillFlags(source) }));
  }
  return new Map(files);
}

/**
 * Installs or updates the skills of the enabled tools, and removes those that have none. A skill with an edited file is
 * skipped, and reported.
 */
export const installSkills = async (options: SkillTargets & SkillSource): Promise<SkillReport[]> =>
  await syncClients(options, await renderEnabledSkills(options), getProfileName(options));

/** Removes every installed skill that has no edited file. */
export const uninstallSkills = (targets: SkillTargets): Promise<SkillReport[]> => syncClients(targets, new Map());

/** Returns one line for each directory, and one for each skipped skill. */
export function formatSkillReports(reports: SkillReport[], language: Language): string {
  const { statuses, empty, formatConflict, formatProfileConflict } = MESSAGES[language];
  return reports.flatMap(({ directory, outcomes, otherProfile }) => {
    if (otherProfile) return `${directory}: ${formatProfileConflict(otherProfile)}`;
    const outcomesByStatus = Map.groupBy(outcomes, ({ status }) => status);
    const counts = [...outcomesByStatus].map(([status, { length }]) => `${statuses[status]} ${length}`);
    return [
      `${directory}: ${counts.join(", ") || empty}`,
      ...(outcomesByStatus.get("skipped") ?? []).map(({ name, conflictPath }) => formatConflict(name, conflictPath)),
    ];
  }).join("\n");
}
