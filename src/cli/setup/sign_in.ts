import { SignInError } from "../../auth/client/oauth.ts";
import type { ScopeRequirements } from "../../host/sign_in.ts";
import { createLoginFlow, signInWithDevice } from "../commands/login.ts";
import { createLocalLoginContext } from "../local_login.ts";
import { SetupError } from "./errors.ts";
import { getServerEnv, saveProfile, type SetupSession } from "./session.ts";

/**
 * Signs the user in unless the stored login meets `requirements`. It uses the device flow, because a scanned app has no
 * redirect URL. The user becomes the approver and the requester of a profile that has none. `appScopes` is undefined if
 * the app may not list its user scopes.
 */
export async function signInUser(
  session: SetupSession,
  requirements: ScopeRequirements,
  appScopes?: string[],
): Promise<void> {
  const { options, profile, terminal } = session;
  const context = createLocalLoginContext(getServerEnv(session));
  const { logins, owner } = context;
  const stored = await logins.readLogin(owner);
  const { maxScopes, refreshScope } = context.oauth.options.profile;
  // Feishu rejects a sign-in that requests a scope which the app lacks.
  const isAvailable = (scope: string): boolean => appScopes?.includes(scope) ?? true;
  const scopes = requirements.selectSignInScopes(appScopes ?? []).filter(isAvailable);
  const grantedScopes = stored?.scopes ?? [];
  const needsScopes = [...requirements.findMissingScopes("user", grantedScopes), refreshScope]
    .some((scope) => isAvailable(scope) && !grantedScopes.includes(scope));
  if (!stored || !logins.isActive(stored) || needsScopes) {
    const shouldSignIn = !options["no-login"] && await terminal.askConfirmation({
      en: "Sign in, so that tools can search, read your calendar and act as you?",
      zh: "现在登录，让工具能以你的身份搜索、查看日程和操作？",
    }, true);
    if (!shouldSignIn) return;
    if (scopes.filter((scope) => !grantedScopes.includes(scope)).length > maxScopes) {
      terminal.printMessage({
        en:
          `One authorization covers ${maxScopes} scopes and the tools need ${scopes.length}, so several links follow.`,
        zh: `每次授权最多 ${maxScopes} 项权限，而所选工具需要 ${scopes.length} 项，因此会依次显示多个链接。`,
      });
    }
    try {
      await signInWithDevice(createLoginFlow(context, scopes, grantedScopes), ({ url, userCode }) =>
        terminal.showLink({
          en: `To sign in, scan or open the link, and check that it shows the code ${userCode}:`,
          zh: `请扫码或打开链接登录，并核对验证码为 ${userCode}：`,
        }, url));
    } catch (error) {
      if (!(error instanceof SignInError)) throw error;
      const cause = error.kind === "invalid_grant" && !/\(\d+\)/.test(error.message)
        ? "授权被拒绝或已过期。"
        : error.message;
      throw new SetupError({
        en: `The sign-in failed: ${error.message}\nRun init again to retry it.`,
        zh: `登录失败：${cause}\n重新运行 init 即可重试。`,
      });
    } finally {
      terminal.dismissLink();
    }
  }
  const { person } = (await logins.readLogin(owner))!;
  profile.settings.FEISHU_APPROVER ??= person.id;
  profile.settings.FEISHU_REQUESTER ??= person.id;
  await saveProfile(session);
  terminal.printMessage({ en: `Signed in as ${person.name}.`, zh: `已登录：${person.name}。` });
}
