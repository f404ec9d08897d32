/**
 * Chooses the tools of a profile, and derives the scopes that they require.
 * @module
 */
import { feishuFromEnv } from "../../../profiles/feishu/app.ts";
import { CARD_CALLBACK } from "../../../profiles/feishu/events/envelope.ts";
import { signInProfile } from "../../../profiles/feishu/sign_in.ts";
import type { Identity } from "../../declaration/tools.ts";
import { getScopeRequirements, type ScopeRequirements } from "../../host/sign_in.ts";
import type { LocalizedText } from "../language.ts";
import { applyLoginDefaults, readVariable } from "../variables.ts";
import { getServerEnv, type SetupSession } from "./session.ts";

/** The presets that the prompt offers in addition to `@default` and `@everyday`. */
const OPTIONAL_PRESETS: Record<string, LocalizedText> = {
  "@docs": { en: "Documents", zh: "文档" },
  "@chat": { en: "Chat", zh: "消息与群" },
  "@base": { en: "Base", zh: "多维表格" },
  "@sheets": { en: "Sheets", zh: "电子表格" },
  "@calendar": { en: "Calendar", zh: "日历" },
  "@tasks": { en: "Tasks", zh: "任务" },
  "@drive": { en: "Drive", zh: "云盘" },
  "@approvals": { en: "Approvals", zh: "审批" },
  "@mail": { en: "Mail", zh: "邮件" },
};

/** The scopes of a profile's tools. */
export interface RequiredScopes {
  /** The scopes to give the app. */
  scopes: Record<Identity, string[]>;
  /** The event types and callbacks to subscribe the app to, if events are on. */
  subscriptions?: { events: string[]; callbacks: string[] };
  /** The requirements of the tools with a user signed in. */
  signedIn: ScopeRequirements;
  /** Returns the scopes that an app with `appScopes` lacks. */
  findMissingScopes(appScopes: Record<Identity, string[]>): string[];
}

/** Sets the tool settings from the flags, the environment or prompts. A stored selection is the default of the next run. */
export async function selectTools({ env, options, terminal, profile: { settings } }: SetupSession): Promise<void> {
  const flags = {
    FEISHU_TOOLS: options.tools,
    FEISHU_WRITE_TOOLS: options["write-tools"],
    FEISHU_MAX_RISK: options["max-risk"],
  };
  const overrides = Object.entries(flags).flatMap(([name, flag]) => {
    const value = flag ?? readVariable(env, name);
    return value === undefined ? [] : [[name, value === "none" ? "" : value]];
  });
  const keepQuestion = { en: "Keep the profile's current tools?", zh: "保留此配置当前的工具？" };
  if (overrides.length > 0) {
    const defaults = { FEISHU_TOOLS: "@default", FEISHU_WRITE_TOOLS: "@everyday" };
    Object.assign(settings, { ...defaults, ...settings }, Object.fromEntries(overrides));
  } else if (settings.FEISHU_TOOLS === undefined || !await terminal.askConfirmation(keepQuestion, true)) {
    const presets = await terminal.askChoices(
      {
        en: "Common tools are included. Add more tools for any area?",
        zh: "已包含常用工具。还需要哪些领域的更多工具？",
      },
      OPTIONAL_PRESETS,
      [],
    );
    const maxRisk = await terminal.askChoice({ en: "What may the agent do?", zh: "允许智能体做什么？" }, {
      write: { en: "Read, and write with my approval", zh: "读取，并在我批准后写入" },
      "high-risk-write": {
        en: "Also delete, overwrite and share, with my approval",
        zh: "还可在我批准后删除、覆盖和共享",
      },
      read: { en: "Only read", zh: "仅读取" },
    }, "write");
    settings.FEISHU_TOOLS = ["@default", ...presets].join(" ");
    settings.FEISHU_WRITE_TOOLS = maxRisk === "read" ? "" : ["@everyday", ...presets].join(" ");
    settings.FEISHU_MAX_RISK = maxRisk === "read" ? "write" : maxRisk;
  }
}

/** Sets the event source from the flag or the environment, and a webhook's secrets from the environment. */
export function selectEventSource({ env, options, profile: { settings } }: SetupSession): void {
  const source = options.events ?? readVariable(env, "FEISHU_EVENTS");
  if (source) settings.FEISHU_EVENTS = source.toLowerCase();
  for (const name of settings.FEISHU_EVENTS === "webhook" ? ["FEISHU_VERIFICATION_TOKEN", "FEISHU_ENCRYPT_KEY"] : []) {
    const secret = readVariable(env, name);
    if (secret) settings[name] = secret;
  }
}

/** Returns the scopes for use both with and without a login. Throws a `ConfigError` if a setting is invalid. */
export async function getRequiredScopes(session: SetupSession): Promise<RequiredScopes> {
  // Scopes are computed before the app exists and the scan or sign-in sets the approver. This app sends no request.
  const env = getServerEnv(session, {
    FEISHU_APP_ID: "unregistered",
    FEISHU_APP_SECRET: "unregistered",
    FEISHU_APPROVER: "ou_unregistered",
  });
  const app = feishuFromEnv(applyLoginDefaults(env));
  const signedIn = await getScopeRequirements(app);
  const requirements = [signedIn, await getScopeRequirements(app, { identities: ["tenant"] })];
  const tenant = [...new Set(requirements.flatMap(({ scopes }) => scopes.tenant))].sort();
  const user = [...signedIn.scopes.user, signInProfile.refreshScope];
  return {
    // The app keeps the narrow scopes too, which a sign-in for other tool settings requests.
    scopes: { tenant, user: [...new Set([...user, ...signedIn.selectSignInScopes()])] },
    subscriptions: app.settings.events === "off" ? undefined : {
      events: signedIn.eventTypes.filter((type) => type !== CARD_CALLBACK),
      callbacks: [CARD_CALLBACK],
    },
    signedIn,
    findMissingScopes: (appScopes) => [
      ...new Set([
        ...requirements.flatMap(({ findMissingScopes }) => findMissingScopes("tenant", appScopes.tenant)),
        ...user.filter((scope) => !appScopes.user.includes(scope)),
      ]),
    ],
  };
}
