import type { Identity } from "../../declaration/tools.ts";
import { isRecord } from "../../utils/json.ts";
import { APP_ID } from "./api.ts";
import { createErrorResponse, renderUserPicker } from "./oauth.ts";
import type { People } from "./people.ts";
import { APP_SECRET, type Router } from "./server.ts";

const PAGE_PATH = "/page/launcher";
const EXPIRY_SECONDS = 600;
const FEISHU_ACCOUNTS_HOST = "accounts.feishu.cn";
const ADDON_KEYS = ["preset", "scopes", "events", "callbacks"];

/** The settings and state of app registration. Tests may modify them. */
export interface AppRegistration {
  /** Feishu's accounts host withholds the secret of a `lark` tenant. */
  brand: "feishu" | "lark";
  /** Scopes that are not granted even if requested, as when an administrator must approve them. */
  withheldScopes: string[];
  /** The number of subsequent polls that are answered with `slow_down`. */
  slowDownCount: number;
  /** The number of confirmations that created an app. The sandbox has one app id, whose scopes each creation resets. */
  createdAppCount: number;
}

/** Decodes the scopes in `addons`. Like the real page, it ignores the whole payload if its shape is wrong. */
async function decodeAddonScopes(addons = ""): Promise<Partial<Record<Identity, string[]>>> {
  try {
    const compressed = new Blob([Uint8Array.fromBase64(addons, { alphabet: "base64url" })]).stream();
    const payload = await new Response(compressed.pipeThrough(new DecompressionStream("gzip"))).json();
    const isValid = Object.keys(payload).every((key) => ADDON_KEYS.includes(key)) && isRecord(payload.scopes) &&
      Object.entries(payload.scopes).every(([key, list]) => ["tenant", "user"].includes(key) && Array.isArray(list));
    return isValid ? payload.scopes : {};
  } catch {
    return {};
  }
}

/** Registers the routes that create or extend an app. The page posts `user`, an open_id, or omits it to deny. */
export function serveRegistration(router: Router, people: People): AppRegistration {
  const state: AppRegistration = { brand: "feishu", withheldScopes: [], slowDownCount: 0, createdAppCount: 0 };
  const records = new Map<string, { expiresAt: number; person?: string; isDenied?: true }>();

  function beginRegistration({ archetype, auth_method }: Record<string, string>, url: string): Response {
    if (archetype !== "PersonalAgent" || auth_method !== "client_secret") {
      return createErrorResponse(undefined, "invalid_request", "Unsupported archetype or auth_method.");
    }
    const user_code = router.generateId("APP");
    const verification_uri = new URL(PAGE_PATH, url).href;
    records.set(`device-${user_code}`, { expiresAt: router.now() + EXPIRY_SECONDS * 1000 });
    return Response.json({
      device_code: `device-${user_code}`,
      user_code,
      verification_uri,
      verification_uri_complete: `${verification_uri}?user_code=${user_code}`,
      expires_in: EXPIRY_SECONDS,
      interval: 1,
    });
  }

  function pollRegistration({ device_code }: Record<string, string>, url: string): Response {
    const record = records.get(device_code);
    if (!record) return createErrorResponse(undefined, "invalid_grant", "Unknown device code.");
    if (record.expiresAt <= router.now()) return createErrorResponse(undefined, "expired_token", "The code expired.");
    if (state.slowDownCount > 0) {
      state.slowDownCount--;
      return createErrorResponse(undefined, "slow_down", "The poll interval is too short.");
    }
    if (record.isDenied) return createErrorResponse(undefined, "access_denied", "The user refused.");
    if (!record.person) return createErrorResponse(undefined, "authorization_pending", "Nobody has decided yet.");
    const result = { client_id: APP_ID, user_info: { open_id: record.person, tenant_brand: state.brand } };
    if (state.brand === "lark" && new URL(url).host === FEISHU_ACCOUNTS_HOST) return Response.json(result);
    records.delete(device_code);
    return Response.json({ ...result, client_secret: APP_SECRET });
  }

  router.addPublicRoute("POST /oauth/v1/app/registration", ({ body }, { url }) => {
    const form = body as Record<string, string>;
    if (form.action === "begin") return beginRegistration(form, url);
    if (form.action === "poll") return pollRegistration(form, url);
    return createErrorResponse(undefined, "invalid_request", "Unknown action.");
  });
  router.addPublicRoute(`GET ${PAGE_PATH}`, () => renderUserPicker(people, "Confirm the sandbox app as"));
  router.addPublicRoute(`POST ${PAGE_PATH}`, async ({ query, body }) => {
    const record = records.get(`device-${query.user_code}`);
    const { user } = body as Record<string, string>;
    if (!record || record.expiresAt <= router.now() || record.person || record.isDenied) {
      return createErrorResponse(undefined, "expired_token", "The code is unknown, expired or used.");
    }
    const extendedAppId = query.createOnly === "true" ? undefined : query.clientID;
    if (extendedAppId && extendedAppId !== APP_ID) {
      return createErrorResponse(20048, "invalid_client", "There is no such app.");
    }
    if (user) {
      const requestedScopes = await decodeAddonScopes(query.addons);
      for (const identity of ["tenant", "user"] as const) {
        const currentScopes = extendedAppId ? router.scopes[identity] : [];
        const addedScopes = requestedScopes[identity]?.filter((scope) => !state.withheldScopes.includes(scope)) ?? [];
        router.scopes[identity] = currentScopes && [...new Set([...currentScopes, ...addedScopes])];
      }
      if (!extendedAppId) state.createdAppCount++;
    }
    Object.assign(record, user ? { person: people.get(user).open_id } : { isDenied: true });
    return new Response("Go back to your terminal.");
  });
  return state;
}
