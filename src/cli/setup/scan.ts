/**
 * Creates or extends the profile's app by a QR scan. Each state is stored before the next step, so a run can resume.
 * @module
 */
import { dirname, join } from "node:path";
import type { LocalizedText } from "../language.ts";
import type { ProfileSettings } from "../profiles.ts";
import { SetupError } from "./errors.ts";
import {
  buildRegistrationLink,
  FEISHU_ORIGINS,
  LARK_ORIGINS,
  type RegisteredApp,
  RegistrationClient,
  type RegistrationRequest,
} from "./registration.ts";
import { saveProfile, type SetupSession } from "./session.ts";

const FAILURE_MESSAGES: Record<string, LocalizedText> = {
  denied: {
    en: "The request was declined. Run init again for a new link.",
    zh: "请求已被拒绝。重新运行 init 可获取新链接。",
  },
  expired: { en: "The link expired. Run init again for a new one.", zh: "链接已过期。重新运行 init 可获取新链接。" },
  unreachable: {
    en: "The registration's result could not be fetched. Check the network, and run init again to collect it.",
    zh: "无法获取注册结果。请检查网络，然后重新运行 init 继续获取。",
  },
};

const isOfficialOrigin = (url: string): boolean => [FEISHU_ORIGINS.api, LARK_ORIGINS.api].includes(url);

/** Registration begins at Feishu's origin for both brands. A custom API origin is assumed to serve it too. */
const getRegistrationOrigin = ({ FEISHU_BASE_URL, FEISHU_ACCOUNTS_URL }: ProfileSettings): string =>
  FEISHU_ACCOUNTS_URL ?? (isOfficialOrigin(FEISHU_BASE_URL) ? FEISHU_ORIGINS.accounts : FEISHU_BASE_URL);

/** Returns `settings` with the credentials and the origins of `app`. An existing approver is kept. */
export function addRegisteredApp(settings: ProfileSettings, app: RegisteredApp): ProfileSettings {
  const origins = app.isLark ? LARK_ORIGINS : FEISHU_ORIGINS;
  return {
    ...app.openId && { FEISHU_APPROVER: app.openId, FEISHU_REQUESTER: app.openId },
    ...settings,
    ...isOfficialOrigin(settings.FEISHU_BASE_URL) && { FEISHU_BASE_URL: origins.api },
    ...settings.FEISHU_ACCOUNTS_URL === FEISHU_ORIGINS.accounts && { FEISHU_ACCOUNTS_URL: origins.accounts },
    FEISHU_APP_ID: app.appId,
    FEISHU_APP_SECRET: app.appSecret,
  };
}

async function storeApp(session: SetupSession, app: RegisteredApp): Promise<void> {
  const { profile, profilePath, terminal } = session;
  const { FEISHU_APP_ID: storedId = app.appId, FEISHU_APPROVER: _, FEISHU_REQUESTER: __, ...shared } = profile.settings;
  delete profile.registration;
  if (storedId !== app.appId) {
    // The page confirmed another app. Its secret gets its own profile, so that neither secret is lost.
    const name = app.appId.toLowerCase().replace(/[^a-z0-9_-]/g, "").slice(0, 40);
    await saveProfile({
      ...session,
      profilePath: join(dirname(profilePath), `${name}.json`),
      profile: { version: 1, settings: addRegisteredApp(shared, app) },
    });
    await saveProfile(session);
    throw new SetupError({
      en: `The page confirmed ${app.appId} instead of ${storedId}. To use it, run init --profile ${name}.`,
      zh: `页面确认的应用是 ${app.appId}，而不是 ${storedId}。如需使用它，请运行 init --profile ${name}。`,
    });
  }
  profile.settings = addRegisteredApp(profile.settings, app);
  await saveProfile(session);
  terminal.printMessage({
    en: `Stored the app ${app.appId} in ${profilePath}.`,
    zh: `应用 ${app.appId} 已保存到 ${profilePath}。`,
  });
}

/** Polls the registration of an interrupted run once. Returns true if it was confirmed, and its app is now stored. */
export async function collectRegistration(session: SetupSession): Promise<boolean> {
  const { profile } = session;
  if (!profile.registration) return false;
  // A rejected device code cannot be resumed, and must not block a new registration.
  const result = await new RegistrationClient().pollRegistration(profile.registration).catch(() => "expired" as const);
  if (typeof result === "object") await storeApp(session, result);
  else if (result === "denied") delete profile.registration;
  else if (result === "expired") profile.registration.expiresAt = 0;
  return typeof result === "object";
}

/** Creates an app with `scopes`, or adds them to the app `appId`. It reuses the profile's unexpired registration. */
export async function registerApp(
  session: SetupSession,
  request: Omit<RegistrationRequest, "isCreateOnly">,
): Promise<void> {
  const { profile, terminal } = session;
  const client = new RegistrationClient();
  const accountsUrl = getRegistrationOrigin(profile.settings);
  const previous = profile.registration?.accountsUrl === accountsUrl ? profile.registration : undefined;
  const isResumable = previous && previous.expiresAt > Date.now();
  const registration = isResumable ? previous : await client.beginRegistration(accountsUrl);
  profile.registration = { ...registration, appId: request.appId };
  await saveProfile(session);

  const mayHaveApp = previous && !isResumable && !request.appId;
  if (mayHaveApp) {
    terminal.printMessage({
      en: "The previous link expired. If you created an app with it, select that app on the page.",
      zh: "上次的链接已过期。如果已用它创建了应用，请在页面上选择该应用。",
    });
  }
  terminal.showLink({
    en: `Scan with Feishu or Lark, or open the link, to ${
      request.appId ? `extend ${request.appId}` : "create the app"
    }:`,
    zh: `请用飞书扫码或打开链接，以${request.appId ? `为 ${request.appId} 添加权限` : "创建应用"}：`,
  }, buildRegistrationLink(registration, { ...request, isCreateOnly: !mayHaveApp }));
  const result = await client.waitForDecision(registration);
  terminal.dismissLink();
  if (typeof result === "object") return await storeApp(session, result);
  if (result !== "unreachable") delete profile.registration;
  await saveProfile(session);
  throw new SetupError(FAILURE_MESSAGES[result]);
}
