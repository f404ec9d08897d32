import { feishuFromEnv } from "../../../profiles/feishu/app.ts";
import {
  appScopesProbe,
  botProbe,
  CONTACT_SCOPE,
  contactRangeProbe,
  createMemberNameProbe,
  createNameSearchProbe,
  createUserNameProbe,
  NAME_SEARCH_SCOPE,
  OUT_OF_RANGE_CODES,
  type Probe,
  rootDepartmentProbe,
  tenantKeyProbe,
} from "../../../profiles/feishu/checks.ts";
import { getConsoleUrl, getPermissionsUrl } from "../../../profiles/feishu/errors.ts";
import { profile } from "../../../profiles/feishu/profile.ts";
import { signInProfile } from "../../../profiles/feishu/sign_in.ts";
import { connectivityEndpoint } from "../../../profiles/wecom/checks.ts";
import { App } from "../../core/app.ts";
import type { ToolProvider } from "../../core/provider.ts";
import { redactLikelySecrets } from "../../pipeline/output/redact.ts";
import { Deadline } from "../../core/deadline.ts";
import { ConfigError, ToolError } from "../../core/errors.ts";
import { SignInError } from "../../auth/client/oauth.ts";
import { httpOptionsFromEnv } from "../../mcp/http.ts";
import type { Env } from "../../core/settings.ts";
import type { Identity, Language } from "../../declaration/tools.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { readListenAddress } from "../../host/listen.ts";
import { createLocalToolkit } from "../environment.ts";
import { applyLoginDefaults, loadBeforeLogin, readVariable } from "../variables.ts";
import { readOAuthSettings } from "../../auth/server/settings.ts";
import { createLocalLoginContext } from "../local_login.ts";
import { createOAuthClient, getScopeRequirements } from "../../host/sign_in.ts";
import { createToolkitFromEnv } from "../../host/toolkit.ts";
import { type Command, EXIT_CODES, sanitizeForTerminal } from "../invocation.ts";
import { getReportLanguage, type LocalizedText, selectText } from "../language.ts";
import { checkEvents, type Finding } from "./doctor_events.ts";
import { findUngrantedScopes } from "./status.ts";

const PROBE_TIMEOUT_SECONDS = 20;
const MAX_SAMPLED_DEPARTMENTS = 5;
const LOGIN_HINT = { en: "Run `feishu-tools login`.", zh: "请运行 `feishu-tools login`。" };

const CHINESE_STATUSES = { ok: "正常", note: "提示", FAIL: "失败" };
const CHINESE_SUBJECTS: Record<string, string> = {
  settings: "设置",
  mount: "挂载",
  wecom: "企业微信",
  credentials: "凭证",
  bot: "机器人",
  tenant: "企业",
  scopes: "权限",
  "app scopes": "应用权限",
  "user scopes": "用户权限",
  "contact range": "通讯录范围",
  "name search": "姓名搜索",
  events: "事件",
  login: "登录",
};

const isHosted = (env: Env): boolean => readVariable(env, "MCP_PUBLIC_URL") !== undefined;

/** Sends the probe's request as the tenant. The transport adds the token that it uses to `secrets`. */
export async function runProbe<Result>(
  app: App,
  { endpoint, request = {}, readResult }: Probe<Result>,
  secrets = new Set<string>(),
): Promise<Result> {
  const options = { deadline: new Deadline(PROBE_TIMEOUT_SECONDS), secrets, usage: { requests: 0, writes: 0 } };
  return readResult(await app.send(endpoint, request, { ...options, identity: "tenant" }) as UnknownRecord);
}

/** Converts an expected error to a `FAIL` finding, and rethrows any other. */
function describeFailure(error: unknown): Finding {
  if (error instanceof ToolError) return ["FAIL", error.message, error.info.hint];
  if (error instanceof ConfigError || error instanceof SignInError) return ["FAIL", error.message];
  throw error;
}

/** Validates the server's settings, and creates the apps as the hosted or local server would. */
async function loadApps(env: Env): Promise<readonly ToolProvider[]> {
  httpOptionsFromEnv(env);
  readListenAddress(env);
  const { apps } = isHosted(env)
    ? await createToolkitFromEnv({ ...env, FEISHU_IDENTITIES: readVariable(env, "FEISHU_IDENTITIES") ?? "user" })
    : await createLocalToolkit(env, false);
  return apps;
}

function checkSettings({ enabled, registry, settings }: App): Finding {
  const writeCount = [...enabled].filter((name) => registry.contracts[name].risk !== "read").length;
  if (enabled.size === 0) {
    return ["FAIL", { en: "No tool is enabled.", zh: "没有启用任何工具。" }, {
      en: "Set FEISHU_TOOLS; `feishu-tools tools` lists them.",
      zh: "请设置 FEISHU_TOOLS；`feishu-tools tools` 可列出工具。",
    }];
  }
  const readCount = enabled.size - writeCount;
  const chineseIdentities = settings.identities.map((identity) => identity === "user" ? "用户" : "应用").join("、");
  return ["ok", {
    en: `${readCount} read and ${writeCount} write tools, acting as ${settings.identities.join(", then ")}.`,
    zh: `${readCount} 个读取工具，${writeCount} 个写入工具；身份顺序：${chineseIdentities}。`,
  }];
}

async function checkWecom(app: App): Promise<Finding> {
  await runProbe(app, { endpoint: connectivityEndpoint, readResult: () => {} });
  return ["ok", {
    en: `${app.id} accepts the secret and this machine's IP address. ${app.enabled.size} tools are enabled.`,
    zh: `${app.id} 接受该密钥和本机 IP 地址。已启用 ${app.enabled.size} 个工具。`,
  }];
}

async function checkBot(app: App): Promise<Finding> {
  const fix = {
    en: "In the developer console, add the Bot feature to the app, and publish a version.",
    zh: "请在开发者后台为应用添加机器人能力，并发布版本。",
  };
  const isRequired = app.settings.identities[0] === "tenant" && [...app.enabled].some((name) => name.startsWith("im."));
  const failureStatus = isRequired ? "FAIL" : "note";
  const bot = await runProbe(app, botProbe).catch(describeFailure);
  if (Array.isArray(bot)) {
    return [failureStatus, { en: `The app has no working bot: ${bot[1]}`, zh: `应用没有可用的机器人：${bot[1]}` }, fix];
  }
  return bot.isEnabled
    ? ["ok", { en: `${bot.name} is enabled.`, zh: `${bot.name} 已启用。` }]
    : [failureStatus, { en: `${bot.name} is not enabled.`, zh: `${bot.name} 未启用。` }, fix];
}

async function checkTenant(app: App, env: Env): Promise<Finding> {
  const actualKey = await runProbe(app, tenantKeyProbe).catch(describeFailure);
  if (Array.isArray(actualKey)) {
    return [
      "note",
      { en: `Cannot read the tenant key: ${actualKey[1]}`, zh: `无法读取企业标识：${actualKey[1]}` },
      {
        en: "Only per-user OAuth requires it; `feishu-tools login` prints it.",
        zh: "仅多用户 OAuth 需要它；`feishu-tools login` 会显示该值。",
      },
    ];
  }
  const configuredKey = readVariable(env, "FEISHU_TENANT_KEY") ?? actualKey;
  if (configuredKey === actualKey) {
    return ["ok", {
      en: `The tenant key, for FEISHU_TENANT_KEY, is ${actualKey}.`,
      zh: `企业标识（FEISHU_TENANT_KEY）是 ${actualKey}。`,
    }];
  }
  return ["FAIL", {
    en: `FEISHU_TENANT_KEY is ${configuredKey}, which is not the app's tenant.`,
    zh: `FEISHU_TENANT_KEY 是 ${configuredKey}，不是应用所属的企业。`,
  }, { en: `Set it to ${actualKey}.`, zh: `请将其设为 ${actualKey}。` }];
}

async function checkLogin({ settings: { login, identities } }: App, env: Env): Promise<Finding> {
  if (isHosted(env)) {
    return ["ok", {
      en: `Each user signs in. The app must list the redirect URL ${readOAuthSettings(env)!.origin}/callback.`,
      zh: `每位用户各自登录。应用须配置重定向 URL ${readOAuthSettings(env)!.origin}/callback。`,
    }];
  }
  if (!login) {
    const message = {
      en: 'No user is signed in, so search, mail and calls that refer to "me" are unavailable.',
      zh: "没有用户登录，因此无法使用搜索、邮件和涉及“我”的调用。",
    };
    return [identities.includes("user") ? "FAIL" : "note", message, LOGIN_HINT];
  }
  const oauth = createOAuthClient(env);
  const hasFixedToken = readVariable(env, "FEISHU_USER_ACCESS_TOKEN") !== undefined;
  try {
    const token = await login.token();
    const { name } = await oauth.fetchUser(token).catch(async () => await oauth.fetchUser(await login.token(token)));
    if (hasFixedToken) {
      return ["ok", {
        en: `FEISHU_USER_ACCESS_TOKEN belongs to ${name}. Its scopes cannot be checked.`,
        zh: `FEISHU_USER_ACCESS_TOKEN 属于 ${name}，无法检查其权限。`,
      }];
    }
    const context = createLocalLoginContext(env);
    const missingScopes = await findUngrantedScopes(env, context, (await context.logins.readLogin(context.owner))!);
    return missingScopes.length === 0 ? ["ok", { en: `Signed in as ${name}.`, zh: `已登录：${name}。` }] : ["FAIL", {
      en: `${name} has not granted: ${missingScopes.join(" ")}`,
      zh: `${name} 尚未授权：${missingScopes.join(" ")}`,
    }, LOGIN_HINT];
  } catch (error) {
    const isTransient = error instanceof ToolError && error.info.retryable;
    const fix = hasFixedToken
      ? {
        en: "Replace FEISHU_USER_ACCESS_TOKEN, or unset it and sign in.",
        zh: "请更换 FEISHU_USER_ACCESS_TOKEN，或取消该变量后登录。",
      }
      : LOGIN_HINT;
    return ["FAIL", describeFailure(error)[1], isTransient ? { en: "Try again shortly.", zh: "请稍后重试。" } : fix];
  }
}

async function checkScopes(app: App, env: Env, appScopes: string[], identity: Identity): Promise<Finding> {
  const isInUse = identity === "tenant" || app.settings.identities.includes("user");
  const requirements = await getScopeRequirements(isInUse ? app : feishuFromEnv(applyLoginDefaults(env)));
  // Feishu rejects a sign-in that requests a scope which the app lacks, even if the app has a broader one.
  const missingScopes = identity === "tenant"
    ? requirements.findMissingScopes(identity, appScopes)
    : [...requirements.scopes.user, signInProfile.refreshScope].filter((scope) => !appScopes.includes(scope));
  if (missingScopes.length === 0) {
    return ["ok", {
      en: "The app has every scope that the enabled tools require.",
      zh: "应用已具备所启用工具需要的全部权限。",
    }];
  }
  const link = getConsoleUrl({ baseUrl: app.settings.baseUrl, credentials: app.credentials, identity }, missingScopes);
  const message = {
    en: `${isInUse ? "The app lacks" : "Before a user can sign in, the app needs"}: ${missingScopes.join(" ")}`,
    zh: `${isInUse ? "应用缺少" : "用户登录前，应用需要"}：${missingScopes.join(" ")}`,
  };
  return [isInUse ? "FAIL" : "note", message, {
    en: `Enable them, and publish a version: ${link}`,
    zh: `请开通这些权限，并发布版本：${link}`,
  }];
}

function formatRangeFix(
  { settings: { baseUrl }, credentials }: App,
  englishName: string,
  chineseName: string,
): LocalizedText {
  const link = getPermissionsUrl({ baseUrl, credentials });
  return {
    en: `Set the data range of ${englishName} (${chineseName}) to all members, and publish a version: ${link}`,
    zh: `请将${chineseName}的数据范围设为全部成员，并发布版本：${link}`,
  };
}

async function checkContactRange(app: App): Promise<Finding> {
  try {
    await runProbe(app, rootDepartmentProbe);
    return ["ok", { en: "The app may read all members.", zh: "应用可以读取全部成员。" }];
  } catch (error) {
    if (!(error instanceof ToolError && OUT_OF_RANGE_CODES.includes(error.info.api_code))) throw error;
    const message = {
      en: "The range is not all members. The app finds no one outside it by name, e-mail or phone.",
      zh: "范围不是全部成员。应用无法按姓名、邮箱或手机号找到范围之外的人。",
    };
    return ["note", message, formatRangeFix(app, "Contacts", "通讯录")];
  }
}

/** Returns the name of someone in the app's contact range, or undefined if a few requests find no one. */
async function findSampleName(app: App): Promise<string | undefined> {
  const { departmentIds, userIds } = await runProbe(app, contactRangeProbe);
  const probes = departmentIds.slice(0, MAX_SAMPLED_DEPARTMENTS).map(createMemberNameProbe);
  for (const probe of userIds.length > 0 ? [createUserNameProbe(userIds), ...probes] : probes) {
    const name = await runProbe(app, probe);
    if (name) return name;
  }
}

/** The search has a data range of its own, which is not configured by default. */
async function checkNameSearch(app: App): Promise<Finding> {
  const fix = formatRangeFix(app, "Organization", "组织架构");
  const name = await findSampleName(app);
  if (!name) {
    return ["note", {
      en: "Not checked, because no member of the contact range could be listed.",
      zh: "未检查，因为无法列出通讯录范围内的任何成员。",
    }, fix];
  }
  if (await runProbe(app, createNameSearchProbe(name))) {
    return ["ok", { en: "The app finds a member by name.", zh: "应用可以按姓名找到成员。" }];
  }
  // A signed-in user searches with their own token, so only company mailboxes depend on this search.
  const status = app.settings.identities.includes("user") ? "note" : "FAIL";
  return [status, {
    en: "The app's search does not find a member of its contact range by name.",
    zh: "应用无法按姓名搜索到通讯录范围内的成员。",
  }, fix];
}

/** Checks the data ranges that the enabled tools depend on. A check is skipped while a scope for it is missing. */
async function* checkDataRanges(app: App, appScopes: string[]): AsyncGenerator<[subject: string, Finding]> {
  const requirements = await getScopeRequirements(app);
  const missingScopes = requirements.findMissingScopes("tenant", appScopes);
  const isUsable = (scope: string): boolean =>
    requirements.scopes.tenant.includes(scope) && !missingScopes.includes(scope);
  if (!isUsable(CONTACT_SCOPE)) return;
  yield ["contact range", await checkContactRange(app).catch(describeFailure)];
  if (isUsable(NAME_SEARCH_SCOPE)) yield ["name search", await checkNameSearch(app).catch(describeFailure)];
}

function formatFinding(subject: string, [status, message, fix]: Finding, language: Language): string {
  // An ideographic space is as wide as a Chinese character, so the columns stay aligned.
  const [columns, fixLabel] = language === "zh"
    ? [`${CHINESE_STATUSES[status]}  ${CHINESE_SUBJECTS[subject].padEnd(7, "\u3000")} `, "处理："]
    : [status.padEnd(6) + subject.padEnd(15), "Fix: "];
  const fixLine = fix ? `\n${" ".repeat(21)}${fixLabel}${selectText(fix, language)}` : "";
  return columns + selectText(message, language) + fixLine;
}

/** Runs the checks and prints their findings. Returns true if none failed. */
export async function printDiagnostics(env: Env): Promise<boolean> {
  const secrets = ["FEISHU_APP_SECRET", "WECOM_SECRET"].flatMap((name) => readVariable(env, name) ?? []);
  let failureCount = 0;
  function printFinding(subject: string, finding: Finding): void {
    const text = formatFinding(subject, finding, getReportLanguage(env));
    console.log(sanitizeForTerminal(redactLikelySecrets(text, secrets, profile.tokenPatterns!)));
    if (finding[0] === "FAIL") failureCount++;
  }

  const apps = await loadBeforeLogin(env, loadApps).catch((error) => printFinding("settings", describeFailure(error)));
  if (!apps) return false;
  for (const app of apps) {
    if (!(app instanceof App)) {
      printFinding("mount", ["note", { en: `${app.id} was not contacted.`, zh: `未连接 ${app.id}。` }, {
        en: "`feishu-tools mounts` checks it.",
        zh: "可用 `feishu-tools mounts` 检查。",
      }]);
    } else if (app.profile.name === "wecom") {
      printFinding("wecom", await checkWecom(app).catch(describeFailure));
    }
  }
  const app = apps.find((app): app is App => app.profile === profile);
  if (!app) return failureCount === 0;
  printFinding("settings", checkSettings(app));

  // If the probe fails before a token is issued, the cause is the credentials rather than the request.
  const issuedTokens = new Set<string>();
  const appScopes = await runProbe(app, appScopesProbe, issuedTokens).catch(describeFailure);
  if (Array.isArray(appScopes) && issuedTokens.size === 0) {
    const fix = {
      en: "Check FEISHU_APP_ID, FEISHU_APP_SECRET and FEISHU_BASE_URL, and that the app is enabled.",
      zh: "请检查 FEISHU_APP_ID、FEISHU_APP_SECRET 和 FEISHU_BASE_URL，以及应用是否已启用。",
    };
    printFinding("credentials", ["FAIL", appScopes[1], fix]);
    return false;
  }
  printFinding("credentials", ["ok", {
    en: `${app.settings.baseUrl} accepts ${app.id}.`,
    zh: `${app.settings.baseUrl} 接受 ${app.id}。`,
  }]);
  printFinding("bot", await checkBot(app));
  // `init` does not request the scope of this check, because a single user never needs the tenant key.
  const isSingleUser = readVariable(env, "FEISHU_PROFILE") && !isHosted(env) && !readVariable(env, "FEISHU_TENANT_KEY");
  if (!isSingleUser) printFinding("tenant", await checkTenant(app, env));
  if (Array.isArray(appScopes)) {
    printFinding("scopes", ["FAIL", {
      en: `Cannot read the app's scopes: ${appScopes[1]}`,
      zh: `无法读取应用的权限：${appScopes[1]}`,
    }, appScopes[2]]);
  } else {
    printFinding("app scopes", await checkScopes(app, env, appScopes.tenant, "tenant"));
    printFinding("user scopes", await checkScopes(app, env, appScopes.user, "user"));
    for await (const [subject, finding] of checkDataRanges(app, appScopes.tenant)) printFinding(subject, finding);
  }
  for (const finding of await checkEvents(app)) printFinding("events", finding);
  printFinding("login", await checkLogin(app, env).catch(describeFailure));
  return failureCount === 0;
}

export const runDoctor: Command = async ({ env }) => await printDiagnostics(env) ? EXIT_CODES.done : EXIT_CODES.failed;
