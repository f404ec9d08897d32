import { join, resolve } from "node:path";
import process from "node:process";
import { getPermissionsUrl } from "../../../profiles/feishu/errors.ts";
import { profile as feishuProfile } from "../../../profiles/feishu/profile.ts";
import { ConfigError } from "../../core/errors.ts";
import { createEnumParser, type Env, parseList, readSetting } from "../../core/settings.ts";
import { findBrowserCommand } from "../browser.ts";
import { type Command, EXIT_CODES } from "../invocation.ts";
import { DEFAULT_PROFILE, getProfilePath, readProfile } from "../profiles.ts";
import { readOrigins, setUpApp } from "../setup/app.ts";
import { configureClient, type ServerEntry } from "../setup/client_config.ts";
import { detectClients, getLocalHost, MCP_CLIENTS } from "../setup/clients.ts";
import { readDesktopEnv } from "../setup/desktop_env.ts";
import { createUsageError, SetupError } from "../setup/errors.ts";
import { getRunningProgram, resolveLaunchCommand } from "../setup/launch_command.ts";
import { getServerEnv, type InitOptions, type SetupSession } from "../setup/session.ts";
import { signInUser } from "../setup/sign_in.ts";
import { Terminal } from "../setup/terminal.ts";
import { getRequiredScopes, selectEventSource, selectTools } from "../setup/tool_selection.ts";
import { isSkillClient } from "../skills/directories.ts";
import { formatSkillReports, hasSkippedSkill, installSkills } from "../skills/install.ts";
import { getLoginFilePath, getProfileDirectory, getStateDirectory, readVariable } from "../variables.ts";
import { printDiagnostics } from "./doctor.ts";

const parseLanguage = createEnumParser("zh", "en");

function parseClientIds(value: unknown): string[] {
  return value === "none" ? [] : [...new Set(parseList(value).map(createEnumParser(...Object.keys(MCP_CLIENTS))))];
}

function parseServerName(value: unknown): string {
  if (/^[A-Za-z0-9][\w-]*$/.test(String(value))) return String(value);
  throw new RangeError('ASCII letters, digits, "-" and "_"');
}

async function openSession(env: Env, options: InitOptions, terminal: Terminal): Promise<SetupSession> {
  const requestedLanguage = readSetting("--language", options.language, parseLanguage) ??
    readSetting("FEISHU_LANGUAGE", env.FEISHU_LANGUAGE, parseLanguage);
  terminal.language = requestedLanguage ?? terminal.language;
  const profileName = options.profile ?? readVariable(env, "FEISHU_PROFILE") ?? DEFAULT_PROFILE;
  const profilePath = getProfilePath(env, profileName);
  if (!profilePath || !getLoginFilePath(env) || !getStateDirectory(env)) {
    throw createUsageError({ en: "init requires HOME to be set.", zh: "init 需要设置 HOME 环境变量。" });
  }
  const profile = await readProfile(env, profileName) ?? { version: 1, settings: {} };
  const session = { env, options, terminal, profileName, profilePath, profile };
  const defaultLanguage = feishuProfile.getDefaultLanguage!(readOrigins(session).FEISHU_BASE_URL ?? "");
  terminal.language = requestedLanguage ??
    readSetting("FEISHU_LANGUAGE", profile.settings.FEISHU_LANGUAGE, parseLanguage) ??
    await terminal.askChoice("语言 / Language", { zh: "中文", en: "English" }, defaultLanguage);
  profile.settings.FEISHU_LANGUAGE = terminal.language;
  return session;
}

/** The entry has absolute paths, because a GUI application lacks the shell's `PATH` and `XDG_*` variables. */
async function createServerEntry({ env, profileName }: SetupSession, name: string): Promise<ServerEntry> {
  const stateDirectory = resolve(getStateDirectory(env)!);
  const [command, ...args] = await resolveLaunchCommand(getRunningProgram(), {
    installDirectory: join(stateDirectory, "installations"),
    searchPath: readVariable(env, "PATH") ?? "",
  });
  return {
    name,
    command,
    args: [...args, "stdio", "--profile", profileName],
    env: {
      FEISHU_PROFILE_DIRECTORY: resolve(getProfileDirectory(env)!),
      FEISHU_LOGIN_FILE: resolve(getLoginFilePath(env)!),
      FEISHU_STATE_DIRECTORY: stateDirectory,
      ...readDesktopEnv(getLocalHost(env)),
    },
  };
}

/** Without a terminal, a client's configuration is modified only if `--clients` names it. */
function askClientIds({ env, terminal }: SetupSession): Promise<string[]> {
  const choices = Object.fromEntries(Object.entries(MCP_CLIENTS).map(([id, { title }]) => [id, title]));
  const detected = terminal.isInteractive ? detectClients(getLocalHost(env)) : [];
  return terminal.askChoices(
    { en: "Which clients should be configured?", zh: "要配置哪些客户端？" },
    choices,
    detected,
  );
}

/** Runs `step`, and returns false after printing its expected failure, so that the independent steps still run. */
async function tryStep({ terminal }: SetupSession, step: () => Promise<void>): Promise<boolean> {
  try {
    await step();
    return true;
  } catch (error) {
    if (!(error instanceof SetupError) || error.exitCode !== EXIT_CODES.failed) throw error;
    terminal.printError(error.text);
    return false;
  }
}

async function setUpClient({ env, terminal }: SetupSession, id: string, entry: ServerEntry): Promise<void> {
  const { title } = MCP_CLIENTS[id];
  const { path, isChanged } = await configureClient(MCP_CLIENTS[id], entry, getLocalHost(env));
  terminal.printMessage({
    en: `${title}: ${isChanged ? "wrote" : "already has"} "${entry.name}" in ${path}`,
    zh: `${title}：${isChanged ? "已写入" : "已有"}“${entry.name}”，位于 ${path}`,
  });
}

/** Offers to install the skills for those of `clientIds` that load skills. */
async function setUpSkills(session: SetupSession, clientIds: string[]): Promise<void> {
  const { options, terminal, profileName } = session;
  const clients = clientIds.filter(isSkillClient);
  if (clients.length === 0) return;
  const shouldInstall = options.skills ? options.skills === "yes" : await terminal.askConfirmation({
    en: "Also install skills, which teach an agent to run these tools from its shell?",
    zh: "是否同时安装技能，让智能体学会在命令行中使用这些工具？",
  }, false);
  if (!shouldInstall) return;
  const profile = profileName === DEFAULT_PROFILE ? undefined : profileName;
  const reports = await installSkills({ env: getServerEnv(session), clients, profile }).catch((error) => {
    throw error instanceof ConfigError ? new SetupError(error.message) : error;
  });
  const summary = formatSkillReports(reports, terminal.language);
  if (hasSkippedSkill(reports)) throw new SetupError(summary);
  terminal.printMessage(summary);
}

function printNextSteps({ terminal, profile: { settings }, profileName }: SetupSession, clientIds: string[]): void {
  const titles = clientIds.map((id) => MCP_CLIENTS[id].title);
  const command = `feishu-tools tools${profileName === DEFAULT_PROFILE ? "" : ` --profile ${profileName}`}`;
  const context = { baseUrl: settings.FEISHU_BASE_URL, credentials: { appId: settings.FEISHU_APP_ID } };
  const consoleUrl = getPermissionsUrl(context);
  const example = settings.FEISHU_WRITE_TOOLS
    ? {
      en: '"Send me a Feishu message that says hello", and approve its preview',
      zh: "“给我发一条飞书消息：你好”，再批准预览",
    }
    : { en: '"Which Feishu groups am I in?"', zh: "“我在哪些飞书群里？”" };
  terminal.printMessage(
    titles.length > 0
      ? {
        en: `Restart ${titles.join(", ")}. Then ask: ${example.en}.`,
        zh: `请重启 ${titles.join("、")}，然后试着说：${example.zh}。`,
      }
      : {
        en: `No client was configured; --clients selects them. \`${command}\` lists the tools.`,
        zh: `未配置客户端，可用 --clients 指定。运行 \`${command}\` 可查看工具。`,
      },
  );
  terminal.printMessage({
    en: "Only the developer console can set the data ranges of Contacts and Organization, and who may use the app. " +
      `Set them if the app must find or message colleagues, and publish a version: ${consoleUrl}`,
    zh:
      `通讯录和组织架构的数据范围、应用的可用范围只能在开发者后台设置。如需让应用查找同事或给同事发消息，请设置后发布版本：${consoleUrl}`,
  });
}

async function runSetup(session: SetupSession): Promise<number> {
  const { options, terminal, profileName } = session;
  // Every flag is validated before an app is created.
  const requestedClientIds = readSetting("--clients", options.clients, parseClientIds);
  const serverName = readSetting("--server-name", options["server-name"], parseServerName) ??
    (profileName === DEFAULT_PROFILE ? "feishu" : `feishu-${profileName}`);
  await selectTools(session);
  selectEventSource(session);
  const required = await getRequiredScopes(session);

  const appScopes = await setUpApp(session, required);
  const missingScopes = appScopes ? required.findMissingScopes(appScopes) : [];
  if (missingScopes.length > 0) {
    terminal.printError({
      en: `The app lacks these scopes, which may be awaiting an administrator's approval: ${missingScopes.join(" ")}`,
      zh: `应用缺少以下权限，可能正在等待管理员审批：${missingScopes.join(" ")}`,
    });
  }
  const isSignInDone = await tryStep(session, () => signInUser(session, required.signedIn, appScopes?.user));
  const outcomes = [missingScopes.length === 0, isSignInDone];

  const clientIds = requestedClientIds ?? await askClientIds(session);
  const entry = clientIds.length > 0 && await createServerEntry(session, serverName);
  const configuredIds: string[] = [];
  for (const id of clientIds) {
    if (entry && await tryStep(session, () => setUpClient(session, id, entry))) configuredIds.push(id);
  }
  outcomes.push(configuredIds.length === clientIds.length);
  outcomes.push(await tryStep(session, () => setUpSkills(session, configuredIds)));

  terminal.printMessage({ en: "\nChecking the setup:", zh: "\n正在检查配置：" });
  outcomes.push(await printDiagnostics(getServerEnv(session)));
  const isComplete = outcomes.every(Boolean);
  terminal.printMessage(
    isComplete ? { en: "\nSetup is complete.", zh: "\n设置完成。" } : {
      en: "\nSetup is incomplete. Correct the problems above, and run init again: it keeps what is done.",
      zh: "\n设置尚未完成。请处理上述问题后重新运行 init，已完成的步骤会保留。",
    },
  );
  printNextSteps(session, configuredIds);
  return isComplete ? EXIT_CODES.done : EXIT_CODES.partial;
}

/** Runs `init`. `env` must not have a profile applied. */
export const runInit: Command = async ({ env, ...flags }) => {
  const options: InitOptions = flags;
  const hasTerminal = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  const browserCommand = hasTerminal && !options["no-browser"] ? findBrowserCommand(env) : undefined;
  const terminal = new Terminal(hasTerminal && !options.yes, browserCommand);
  try {
    return await runSetup(await openSession(env, options, terminal));
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    terminal.printError(error.text);
    return error.exitCode;
  } finally {
    terminal.dismissLink();
  }
};
