import { readdir } from "node:fs/promises";
import { feishuFromEnv } from "../../../profiles/feishu/app.ts";
import type { Login } from "../../auth/client/logins.ts";
import type { Env } from "../../core/settings.ts";
import { applyLoginDefaults, getProfileDirectory, readVariable } from "../variables.ts";
import { getReportLanguage, type LocalizedText, selectText } from "../language.ts";
import { DEFAULT_PROFILE, readProfile } from "../profiles.ts";
import { createLocalLoginContext, type LocalLoginContext } from "../local_login.ts";
import { getScopeRequirements } from "../../host/sign_in.ts";
import { type Command, EXIT_CODES, sanitizeForTerminal } from "../invocation.ts";

const NO_LOGIN_MESSAGE = { en: "No user is signed in.", zh: "尚未登录。" };

export const printReport = (env: Env, text: LocalizedText): void =>
  console.log(sanitizeForTerminal(selectText(text, getReportLanguage(env))));

/** Returns the scopes that the enabled tools and token refresh require, and that the login lacks. */
export async function findUngrantedScopes(
  env: Env,
  { oauth }: LocalLoginContext,
  { scopes }: Login,
): Promise<string[]> {
  const { refreshScope } = oauth.options.profile;
  const requirements = await getScopeRequirements(feishuFromEnv(applyLoginDefaults(env)));
  return [...requirements.findMissingScopes("user", scopes), ...scopes.includes(refreshScope) ? [] : [refreshScope]];
}

/** Prints the stored state of `login`, without sending a request. Returns true if it has every required scope. */
export async function printLoginStatus(env: Env, context: LocalLoginContext, login: Login): Promise<boolean> {
  const { person: user, refreshToken, refreshExpiresAt, expiresAt } = login;
  const missingScopes = await findUngrantedScopes(env, context, login);
  const expiry = new Date(refreshExpiresAt ?? expiresAt).toISOString().replace(/:\d\d\.\d+Z/, "Z");
  const { clientId } = context.oauth.options;
  printReport(env, {
    en: `Signed in to ${clientId} as ${user.name} (${user.id}), in the tenant ${user.tenant}.`,
    zh: `${user.name}（${user.id}）已登录 ${clientId}，企业为 ${user.tenant}。`,
  });
  printReport(
    env,
    refreshToken
      ? {
        en: `The login is refreshed automatically on use. If unused, it expires at ${expiry}.`,
        zh: `登录会在使用时自动续期。如不使用，将于 ${expiry} 过期。`,
      }
      : { en: `The login expires at ${expiry}.`, zh: `登录将于 ${expiry} 过期。` },
  );
  printReport(env, { en: `It is stored in ${context.filePath}.`, zh: `登录信息保存在 ${context.filePath}。` });
  printReport(
    env,
    missingScopes.length === 0
      ? { en: "It has every scope that the enabled tools require.", zh: "已授予所启用工具需要的全部权限。" }
      : {
        en: `Not granted: ${missingScopes.join(" ")}\n` +
          "Run `feishu-tools doctor` to check whether the app has these scopes, then sign in again.",
        zh: `未授予：${
          missingScopes.join(" ")
        }\n请运行 \`feishu-tools doctor\` 检查应用是否具备这些权限，然后重新登录。`,
      },
  );
  if (readVariable(env, "FEISHU_USER_ACCESS_TOKEN")) {
    printReport(env, {
      en: "FEISHU_USER_ACCESS_TOKEN is set, and overrides it.",
      zh: "已设置 FEISHU_USER_ACCESS_TOKEN，它优先于此登录。",
    });
  }
  return missingScopes.length === 0;
}

/** Prints each stored profile, and marks the one in use. Returns their number. */
async function printProfiles(env: Env): Promise<number> {
  const directory = getProfileDirectory(env);
  const fileNames = directory ? await readdir(directory).catch(() => []) : [];
  const names = fileNames.filter((name) => name.endsWith(".json")).map((name) => name.slice(0, -".json".length)).sort();
  if (names.length === 0) return 0;
  const width = Math.max(...names.map((name) => name.length));
  const lines = await Array.fromAsync(names, async (name) => {
    const summary = await readProfile(env, name).then((profile) => {
      const { FEISHU_APP_ID, FEISHU_BASE_URL } = profile?.settings ?? {};
      const hint = {
        en: `Incomplete: run \`init --profile ${name}\`.`,
        zh: `未完成：请运行 \`init --profile ${name}\`。`,
      };
      return FEISHU_APP_ID ? `${FEISHU_APP_ID}  ${FEISHU_BASE_URL}` : selectText(hint, getReportLanguage(env));
    }, (error) => error.message);
    return `${name === readVariable(env, "FEISHU_PROFILE") ? "*" : " "} ${name.padEnd(width)}  ${summary}`;
  });
  printReport(env, { en: `Profiles in ${directory} (* is in use):`, zh: `${directory} 中的配置（* 为当前使用）：` });
  printReport(env, `${lines.join("\n")}\n`);
  return names.length;
}

export const runStatus: Command = async ({ env }) => {
  if (await printProfiles(env) > 0 && !readVariable(env, "FEISHU_APP_ID")) {
    printReport(env, {
      en: "No profile is in use. Select one with --profile NAME.",
      zh: "未使用任何配置。请用 --profile NAME 选择。",
    });
    return EXIT_CODES.denied;
  }
  const context = createLocalLoginContext(env);
  const login = await context.logins.readLogin(context.owner);
  if (login && context.logins.isActive(login)) return void await printLoginStatus(env, context, login);
  const { en, zh } = login
    ? {
      en: `The login of ${login.person.name} expired or was revoked.`,
      zh: `${login.person.name}的登录已过期或被撤销。`,
    }
    : NO_LOGIN_MESSAGE;
  const profileName = readVariable(env, "FEISHU_PROFILE") ?? DEFAULT_PROFILE;
  const command = `feishu-tools login${profileName === DEFAULT_PROFILE ? "" : ` --profile ${profileName}`}`;
  printReport(env, { en: `${en} Run \`${command}\`.`, zh: `${zh}请运行 \`${command}\`。` });
  return EXIT_CODES.denied;
};

export const runLogout: Command = async ({ env }) => {
  const { logins, owner } = createLocalLoginContext(env);
  const login = await logins.readLogin(owner);
  if (!login) return printReport(env, NO_LOGIN_MESSAGE);
  await logins.deleteLogin(owner);
  printReport(env, {
    en: `Deleted the login of ${login.person.name} from this machine. Feishu still lists the app as authorised.`,
    zh: `已从本机删除${login.person.name}的登录信息。飞书中仍保留对该应用的授权。`,
  });
};
