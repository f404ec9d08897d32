import { isRecord } from "../../src/utils/json.ts";
import type { SignInFailureKind, SignInProfile } from "../../src/declaration/sign_in.ts";

const ACCOUNTS_URLS: Record<string, string> = {
  "https://open.feishu.cn": "https://accounts.feishu.cn",
  "https://open.larksuite.com": "https://accounts.larksuite.com",
};

const KNOWN_ERRORS: readonly { codes: number[]; kind: SignInFailureKind; hint?: string }[] = [
  { codes: [20050, 20072, 99991400], kind: "transient" },
  // The code or refresh token is unknown, expired, revoked or already used, or the user is deleted or suspended.
  { codes: [20003, 20004, 20065, 20026, 20037, 20064, 20073, 20008, 20066], kind: "invalid_grant" },
  { codes: [20010], kind: "invalid_grant", hint: "An admin must add this user to the app's availability range." },
  { codes: [20002, 20048], kind: "misconfigured", hint: "Check FEISHU_APP_ID and FEISHU_APP_SECRET." },
  { codes: [20009, 20069], kind: "misconfigured", hint: "An admin must publish and enable the app." },
  { codes: [20027], kind: "misconfigured", hint: "Enable the scopes that `feishu-tools doctor` lists." },
  { codes: [20071], kind: "misconfigured", hint: "Add the redirect URL to the app's security settings." },
  { codes: [20074], kind: "misconfigured", hint: "Allow refreshing user tokens in the app's security settings." },
];

/** OAuth on Feishu and Lark. The API reference omits the device flow, which follows the official CLI. */
export const signInProfile: SignInProfile = {
  // The app secret is sent to this origin, so an unknown `baseUrl`, such as a proxy, maps to itself.
  getAccountsUrl: (baseUrl) => ACCOUNTS_URLS[baseUrl] ?? baseUrl,
  routes: {
    authorize: "/open-apis/authen/v1/authorize",
    device: "/oauth/v1/device_authorization",
    token: "/open-apis/authen/v2/oauth/token",
    userInfo: "/open-apis/authen/v1/user_info",
  },
  refreshScope: "offline_access",
  maxScopes: 50,
  aggregateScopes: ["wiki:wiki:readonly", "bitable:app:readonly", "calendar:calendar:readonly"],
  readUser({ data }) {
    if (!isRecord(data) || typeof data.open_id !== "string" || typeof data.tenant_key !== "string") return;
    return { id: data.open_id, name: String(data.name ?? data.open_id), tenant: data.tenant_key };
  },
  clientAuthentication: { device: "client_secret_basic", token: "client_secret_post" },
  defaultDeviceCodeSeconds: 240,
  // The reference specifies JSON. The device grant is known only from the official CLI, which sends a form.
  encodeTokenRequest: (fields) =>
    "device_code" in fields
      ? { body: new URLSearchParams(fields) }
      : { body: JSON.stringify(fields), headers: { "content-type": "application/json; charset=utf-8" } },
  readRefreshTokenSeconds: (body) => body.refresh_token_expires_in,
  readError({ code, msg }) {
    const { kind, hint } = KNOWN_ERRORS.find(({ codes }) => codes.includes(code as number)) ?? {};
    // A successful response has `code: 0`.
    return {
      code: code ? String(code) : undefined,
      description: typeof msg === "string" ? msg : undefined,
      kind,
      hint,
    };
  },
};
