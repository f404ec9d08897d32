/**
 * Gives the profile an app, by a scan or from credentials that the user enters, and verifies the app's scopes.
 * @module
 */
import process from "node:process";
import { text as readStreamText } from "node:stream/consumers";
import { feishuFromEnv } from "../../../profiles/feishu/app.ts";
import { appScopesProbe } from "../../../profiles/feishu/checks.ts";
import { ToolError } from "../../core/errors.ts";
import { createEnumParser, parseOrigin, readSetting } from "../../core/settings.ts";
import type { Identity } from "../../declaration/tools.ts";
import { runProbe } from "../commands/doctor.ts";
import type { ProfileSettings } from "../profiles.ts";
import { applyLoginDefaults, readVariable } from "../variables.ts";
import { createUsageError, SetupError } from "./errors.ts";
import { FEISHU_ORIGINS, LARK_ORIGINS } from "./registration.ts";
import { collectRegistration, registerApp } from "./scan.ts";
import { getServerEnv, saveProfile, type SetupSession } from "./session.ts";
import type { RequiredScopes } from "./tool_selection.ts";

const METHODS = {
  create: { en: "Create an app by scanning a QR code", zh: "扫码创建新应用" },
  extend: { en: "Use an existing app, and add the scopes by scanning", zh: "使用已有应用，扫码添加权限" },
  manual: { en: "Enter an app id and secret", zh: "手动输入 App ID 和 App Secret" },
};

type AppScopes = Record<Identity, string[]>;

const getRequestedAppId = ({ options, env }: SetupSession): string | undefined =>
  options["app-id"]?.trim() ?? readVariable(env, "FEISHU_APP_ID");

/** Returns the origins that the flags or the environment set. */
export function readOrigins({ options, env }: SetupSession): ProfileSettings {
  const baseUrl = readSetting("--base-url", options["base-url"], parseOrigin) ??
    readSetting("FEISHU_BASE_URL", env.FEISHU_BASE_URL, parseOrigin);
  const accountsUrl = readSetting("FEISHU_ACCOUNTS_URL", env.FEISHU_ACCOUNTS_URL, parseOrigin);
  return { ...baseUrl && { FEISHU_BASE_URL: baseUrl }, ...accountsUrl && { FEISHU_ACCOUNTS_URL: accountsUrl } };
}

/** Throws if `requested` would replace the stored app, or send its secret to another origin. */
function assertSameApp({ profile: { settings }, profileName }: SetupSession, requested: ProfileSettings): void {
  const name = Object.keys(requested).find((name) => requested[name] !== settings[name]);
  if (!settings.FEISHU_APP_ID || !name) return;
  throw createUsageError({
    en: `The profile "${profileName}" has ${name}=${settings[name] ?? ""}, but ${requested[name]} was requested. ` +
      "Pass --profile with a new name.",
    zh: `配置“${profileName}”的 ${name} 是 ${settings[name] ?? "默认值"}，而本次指定的是 ${
      requested[name]
    }。请用 --profile 指定新的名称。`,
  });
}

async function askAppId(session: SetupSession): Promise<string> {
  const appId = getRequestedAppId(session) ?? session.profile.settings.FEISHU_APP_ID ??
    session.profile.registration?.appId ??
    await session.terminal.askText({ en: "App ID (cli_…)", zh: "App ID（cli_…）" });
  if (appId && /^cli_\w+$/.test(appId)) return appId;
  // The value is not printed, because it may be a secret that was entered in the wrong place.
  throw createUsageError({
    en: "An app id that starts with cli_ is required. Pass it with --app-id.",
    zh: "需要以 cli_ 开头的 App ID。请用 --app-id 指定。",
  });
}

/** Reads the secret of `appId` from the environment, a prompt or standard input, and never from an argument. */
async function askAppSecret({ env, terminal }: SetupSession, appId: string): Promise<string> {
  const isSameApp = (readVariable(env, "FEISHU_APP_ID") ?? appId) === appId;
  const secret = (isSameApp ? readVariable(env, "FEISHU_APP_SECRET") : undefined) ??
    await terminal.askText("App Secret", { isSecret: true }) ??
    (process.stdin.isTTY ? "" : (await readStreamText(process.stdin)).trim());
  if (secret) return secret;
  throw createUsageError({
    en: `The secret of ${appId} is required. Pass it on standard input, or in FEISHU_APP_SECRET.`,
    zh: `需要 ${appId} 的 App Secret。请通过标准输入或 FEISHU_APP_SECRET 提供。`,
  });
}

/** Returns the app's scopes, or undefined if it has valid credentials but may not list them. */
async function fetchAppScopes(session: SetupSession, credentials?: ProfileSettings): Promise<AppScopes | undefined> {
  const app = feishuFromEnv(applyLoginDefaults(getServerEnv(session, credentials)));
  const issuedTokens = new Set<string>();
  try {
    return await runProbe(app, appScopesProbe, issuedTokens);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    if (issuedTokens.size > 0) return;
    const cause = error.message.replaceAll(app.credentials.appSecret!, "[redacted]");
    throw new SetupError({
      en: `${app.settings.baseUrl} issued no token to ${app.id}: ${cause}\n` +
        "Check the network and that the app is enabled. To enter the secret again, run init --method manual.",
      zh: `${app.settings.baseUrl} 未向 ${app.id} 颁发令牌：${cause}\n` +
        "请检查网络以及应用是否已启用。如需重新输入 App Secret，请运行 init --method manual。",
    });
  }
}

/** Stores the credentials only if they are valid, so that a typing error never replaces a working secret. */
async function enterCredentials(session: SetupSession): Promise<void> {
  const { profile, terminal } = session;
  const appId = await askAppId(session);
  const credentials = { FEISHU_APP_ID: appId, FEISHU_APP_SECRET: await askAppSecret(session, appId) };
  profile.settings.FEISHU_BASE_URL ??= await terminal.askChoice({ en: "Which platform?", zh: "使用哪个平台？" }, {
    [FEISHU_ORIGINS.api]: { en: "Feishu", zh: "飞书" },
    [LARK_ORIGINS.api]: "Lark",
  }, FEISHU_ORIGINS.api);
  await fetchAppScopes(session, credentials);
  Object.assign(profile.settings, credentials);
  delete profile.registration;
}

/** Returns undefined if the profile's app needs no registration. */
async function selectMethod(session: SetupSession): Promise<string | undefined> {
  const { options, env, profile, terminal } = session;
  const method = readSetting("--method", options.method, createEnumParser(...Object.keys(METHODS)));
  if (method === "create" && options["app-id"]) {
    throw createUsageError({
      en: "--method create does not accept --app-id.",
      zh: "--method create 不能与 --app-id 同用。",
    });
  }
  if (profile.settings.FEISHU_APP_ID) return method === "create" ? undefined : method;
  const appId = getRequestedAppId(session) ?? profile.registration?.appId;
  const defaultMethod = !appId ? "create" : readVariable(env, "FEISHU_APP_SECRET") ? "manual" : "extend";
  return method ??
    await terminal.askChoice({ en: "Which app should be used?", zh: "使用哪个应用？" }, METHODS, defaultMethod);
}

/** Stores the app in the profile. Returns its scopes, if they can be read. */
export async function setUpApp(session: SetupSession, required: RequiredScopes): Promise<AppScopes | undefined> {
  const { options, profile, terminal } = session;
  const isCollected = await collectRegistration(session);
  const requestedId = options.method === "create" ? undefined : getRequestedAppId(session);
  assertSameApp(session, { ...requestedId && { FEISHU_APP_ID: requestedId }, ...readOrigins(session) });
  Object.assign(profile.settings, readOrigins(session));
  const method = isCollected ? undefined : await selectMethod(session);
  const needsScan = method === "create" || method === "extend";
  if (needsScan) {
    const appId = method === "extend" ? await askAppId(session) : undefined;
    profile.settings.FEISHU_BASE_URL ??= FEISHU_ORIGINS.api;
    await registerApp(session, { ...required, appId });
  } else {
    if (method === "manual") await enterCredentials(session);
    await saveProfile(session);
  }

  const appScopes = await fetchAppScopes(session);
  const missingCount = appScopes ? required.findMissingScopes(appScopes).length : 0;
  if (needsScan || missingCount === 0) return appScopes;
  const shouldAddScopes = options["add-scopes"] ? options["add-scopes"] === "yes" : await terminal.askConfirmation({
    en: `The app lacks ${missingCount} scopes. Add them by scanning a QR code?`,
    zh: `应用缺少 ${missingCount} 项权限。现在扫码添加？`,
  }, terminal.isInteractive || method !== "manual");
  if (!shouldAddScopes) return appScopes;
  await registerApp(session, { ...required, appId: profile.settings.FEISHU_APP_ID });
  return await fetchAppScopes(session);
}
