/**
 * The client of Feishu's app registration, a device flow that creates or extends an app. The API reference omits it, so
 * it follows the official SDK and CLI.
 * @module
 */
import { gzipSync } from "node:zlib";
import { sleep } from "../../core/deadline.ts";
import type { Identity } from "../../declaration/tools.ts";
import { getByPath, isRecord, parseJson, type UnknownRecord } from "../../utils/json.ts";
import type { Fetch } from "../../utils/types.ts";
import type { PendingRegistration } from "../profiles.ts";
import { SetupError } from "./errors.ts";

export const FEISHU_ORIGINS = { api: "https://open.feishu.cn", accounts: "https://accounts.feishu.cn" };
export const LARK_ORIGINS = { api: "https://open.larksuite.com", accounts: "https://accounts.larksuite.com" };
const ROUTE = "/oauth/v1/app/registration";
const REQUEST_TIMEOUT_MS = 25_000;
const DEFAULT_INTERVAL_SECONDS = 5;
const DEFAULT_EXPIRY_SECONDS = 600;
const SLOW_DOWN_SECONDS = 5;

/** The app that the user confirmed. */
export interface RegisteredApp {
  appId: string;
  appSecret: string;
  /** The open_id of the user who confirmed. */
  openId?: string;
  isLark: boolean;
}

/** `unreachable` is a connection failure or a server error, after which the registration may still complete. */
export type PollResult = RegisteredApp | "pending" | "slow_down" | "unreachable" | "denied" | "expired";

/** What the confirmation page proposes. */
export interface RegistrationRequest {
  scopes: Record<Identity, string[]>;
  /** The event types and callbacks to subscribe to. The page cannot set their delivery mode. */
  subscriptions?: { events: string[]; callbacks: string[] };
  /** The app to extend. */
  appId?: string;
  /** Whether the page must not offer to select an existing app. */
  isCreateOnly: boolean;
}

const POLL_ERRORS = new Map<unknown, PollResult>([
  [undefined, "pending"],
  ["authorization_pending", "pending"],
  ["slow_down", "slow_down"],
  ["access_denied", "denied"],
  ["expired_token", "expired"],
  ["invalid_grant", "expired"],
]);

const readText = (value: unknown): string | undefined => typeof value === "string" && value ? value : undefined;

function createRejectionError({ error, error_description, msg }: UnknownRecord): SetupError {
  const cause = String(error_description ?? error ?? msg ?? "device_code?");
  return new SetupError({
    en: `The app registration was rejected: ${cause}. Create an app in the developer console, and use --method manual.`,
    zh: `应用注册被拒绝：${cause}。请在开发者后台创建应用，再使用 --method manual。`,
  });
}

export function buildRegistrationLink(
  { verificationUrl }: PendingRegistration,
  { scopes, subscriptions, appId, isCreateOnly }: RegistrationRequest,
): string {
  const link = new URL(verificationUrl);
  const eventAddons = subscriptions &&
    { events: { items: { tenant: subscriptions.events } }, callbacks: { items: subscriptions.callbacks } };
  const parameters = {
    from: "sdk",
    tp: "sdk",
    source: "feishu-tools",
    // `preset: false` omits the default template's scopes, so the app gets only those of the enabled tools.
    addons: gzipSync(JSON.stringify({ preset: false, scopes, ...eventAddons })).toString("base64url"),
    ...appId ? { clientID: appId } : isCreateOnly && { createOnly: "true" },
  };
  for (const [name, value] of Object.entries(parameters)) link.searchParams.set(name, value);
  return link.href;
}

export class RegistrationClient {
  readonly #fetch: Fetch;
  readonly #now: () => number;
  readonly #delay: (ms: number) => Promise<void>;

  constructor(options: { fetch?: Fetch; now?: () => number; delay?: (ms: number) => Promise<void> } = {}) {
    this.#fetch = options.fetch ?? ((url, init) => fetch(url, init));
    this.#now = options.now ?? Date.now;
    this.#delay = options.delay ?? sleep;
  }

  async beginRegistration(accountsUrl: string): Promise<PendingRegistration> {
    const body = await this.#postForm(accountsUrl, {
      action: "begin",
      archetype: "PersonalAgent",
      auth_method: "client_secret",
      request_user_info: "open_id tenant_brand",
    });
    if (!body) {
      throw new SetupError({
        en: `${accountsUrl} gave no valid response. Check the network and FEISHU_ACCOUNTS_URL, and run init again.`,
        zh: `${accountsUrl} 没有返回有效响应。请检查网络和 FEISHU_ACCOUNTS_URL，然后重新运行 init。`,
      });
    }
    const deviceCode = readText(body.device_code);
    const verificationUrl = URL.parse(String(body.verification_uri_complete));
    if (!deviceCode || !verificationUrl?.protocol.startsWith("http")) throw createRejectionError(body);
    return {
      accountsUrl,
      deviceCode,
      verificationUrl: verificationUrl.href,
      intervalSeconds: Math.max(Number(body.interval) || DEFAULT_INTERVAL_SECONDS, 1),
      expiresAt: this.#now() + (Number(body.expires_in) || DEFAULT_EXPIRY_SECONDS) * 1000,
    };
  }

  async pollRegistration(registration: PendingRegistration): Promise<PollResult> {
    const { accountsUrl, deviceCode } = registration;
    const body = await this.#postForm(accountsUrl, { action: "poll", device_code: deviceCode });
    if (!body) return "unreachable";
    const isLark = accountsUrl === LARK_ORIGINS.accounts || getByPath(body, ["user_info", "tenant_brand"]) === "lark";
    const appId = readText(body.client_id);
    const appSecret = readText(body.client_secret);
    const openId = readText(getByPath(body, ["user_info", "open_id"]));
    if (appId && appSecret) return { appId, appSecret, openId, isLark };
    // Only Lark's origin returns the secret of a Lark tenant's app. A custom origin is never left.
    if (isLark && accountsUrl === FEISHU_ORIGINS.accounts) {
      return await this.pollRegistration({ ...registration, accountsUrl: LARK_ORIGINS.accounts });
    }
    const result = POLL_ERRORS.get(body.error || undefined);
    if (!result) throw createRejectionError(body);
    return result === "pending" && this.#now() >= registration.expiresAt ? "expired" : result;
  }

  /** Polls until the user decides or the registration expires. */
  async waitForDecision(registration: PendingRegistration): Promise<PollResult> {
    let { intervalSeconds } = registration;
    while (true) {
      await this.#delay(intervalSeconds * 1000);
      const result = await this.pollRegistration(registration);
      if (result === "slow_down") intervalSeconds += SLOW_DOWN_SECONDS;
      else if (result !== "pending" && result !== "unreachable") return result;
      if (this.#now() >= registration.expiresAt) return result === "unreachable" ? result : "expired";
    }
  }

  /** Returns the response's JSON object, or undefined after a transient failure. */
  async #postForm(accountsUrl: string, fields: Record<string, string>): Promise<UnknownRecord | undefined> {
    try {
      const response = await this.#fetch(accountsUrl + ROUTE, {
        method: "POST",
        body: new URLSearchParams(fields),
        redirect: "manual",
        signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
      });
      const body = parseJson(await response.text());
      return isRecord(body) && response.status < 500 ? body : undefined;
    } catch {
      return undefined;
    }
  }
}
