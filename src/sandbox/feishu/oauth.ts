import { html } from "hono/html";
import { computeCodeChallenge } from "../../auth/client/pkce.ts";
import { APP_ID } from "./api.ts";
import { listKnownScopes } from "./gateway/facts.ts";
import type { People } from "./people.ts";
import { APP_SECRET, type Router } from "./server.ts";

const MAX_SCOPES = 50;
const CODE_TTL_SECONDS = 300;
const REFRESH_TTL_SECONDS = 604_800;
const AUTHORIZE_PATH = "/open-apis/authen/v1/authorize";
const VERIFY_PATH = "/oauth/v1/device/verify";

type Form = Record<string, string>;

/** The settings and state of the OAuth endpoints. Tests may modify them. */
export interface OAuth {
  /** Scopes that are omitted from a grant even if requested. */
  withheldScopes: string[];
  /** The `expires_in` of an access token. */
  accessTtlSeconds: number;
  /** The granted scopes by open_id. */
  grantedScopes: Map<string, Set<string>>;
  /** Each refresh token's user and expiry, and its error code once it is used or revoked. */
  refreshTokens: Map<string, { person: string; expiresAt: number; errorCode?: number }>;
}

export const createErrorResponse = (code: number | undefined, error: string, error_description: string): Response =>
  Response.json({ code, error, error_description }, { status: 400 });

/** Renders a form that posts the selected open_id as `user`. */
export async function renderUserPicker(people: People, heading: string): Promise<Response> {
  const buttons = people.all.map(({ open_id, name }) => html`<button name="user" value="${open_id}">${name}</button>`);
  const text = await html`
    <!DOCTYPE html>
    <title>Sandbox</title>
    <h1>${heading}</h1>
    <form method="post">${buttons}<button>Refuse</button></form>
  `;
  return new Response(String(text), { headers: { "content-type": "text/html; charset=utf-8" } });
}

/** Registers the OAuth routes. The sign-in page has no passwords: it posts `user`, an open_id, or omits it to deny. */
export function serveOAuth(router: Router, people: People): OAuth {
  const oauth: OAuth = {
    withheldScopes: [],
    accessTtlSeconds: 7200,
    grantedScopes: new Map(),
    refreshTokens: new Map(),
  };
  const codes = new Map<string, { person: string; parameters: Form; expiresAt: number; isUsed?: true }>();
  const devices = new Map<string, { scope: string; expiresAt: number; person?: string; isDenied?: true }>();
  const computeExpiry = (seconds: number): number => router.now() + seconds * 1000;
  const parseScopes = (scope = ""): string[] => scope.split(" ").filter(Boolean);

  function validateAuthorizationRequest({ client_id, scope }: Form): Response | undefined {
    if (client_id !== APP_ID) return createErrorResponse(20048, "invalid_client", "There is no such app.");
    if (parseScopes(scope).length > MAX_SCOPES) {
      return createErrorResponse(undefined, "invalid_scope", "Too many scopes.");
    }
    const missingScope = parseScopes(scope).find((name) => router.scopes.user?.includes(name) === false);
    if (missingScope) return createErrorResponse(20027, "invalid_scope", `The app lacks ${missingScope}.`);
  }

  const renderSignInPage = (): Promise<Response> => renderUserPicker(people, "Sign in to the sandbox as");

  function grantScopes(person: string, scope?: string): void {
    const grantedScopes = parseScopes(scope).filter((name) => !oauth.withheldScopes.includes(name));
    oauth.grantedScopes.set(
      people.get(person).open_id,
      new Set([...oauth.grantedScopes.get(person) ?? [], ...grantedScopes]),
    );
  }

  function issueTokens(person: string): Response {
    const scopes = oauth.grantedScopes.get(person)!;
    const access_token = router.generateId("u-sandbox-");
    const refresh_token = scopes.has("offline_access") ? router.generateId("ur-sandbox-") : undefined;
    router.tokens.set(access_token, person);
    router.authorizedScopes.set(access_token, [...scopes]);
    if (refresh_token) {
      oauth.refreshTokens.set(refresh_token, { person, expiresAt: computeExpiry(REFRESH_TTL_SECONDS) });
    }
    return Response.json({
      code: 0,
      access_token,
      expires_in: oauth.accessTtlSeconds,
      ...(refresh_token && { refresh_token, refresh_token_expires_in: REFRESH_TTL_SECONDS }),
      scope: [...scopes].join(" "),
      token_type: "Bearer",
    });
  }

  const GRANT_HANDLERS: Record<string, (form: Form) => Response | Promise<Response>> = {
    async authorization_code({ code, redirect_uri, code_verifier = "" }) {
      const record = codes.get(code);
      if (!record) return createErrorResponse(20003, "invalid_grant", "Unknown code.");
      if (record.isUsed) return createErrorResponse(20065, "invalid_grant", "The code was used.");
      if (record.expiresAt <= router.now()) return createErrorResponse(20004, "invalid_grant", "The code expired.");
      record.isUsed = true;
      const { code_challenge, code_challenge_method, redirect_uri: expectedRedirectUri } = record.parameters;
      if (redirect_uri !== expectedRedirectUri) {
        return createErrorResponse(20071, "invalid_grant", "Another redirect URI.");
      }
      const actualChallenge = code_challenge_method === "S256"
        ? await computeCodeChallenge(code_verifier)
        : code_verifier;
      return code_challenge && actualChallenge !== code_challenge
        ? createErrorResponse(20049, "invalid_grant", "PKCE failed.")
        : issueTokens(record.person);
    },
    refresh_token({ refresh_token }) {
      const record = oauth.refreshTokens.get(refresh_token);
      if (!record) return createErrorResponse(20026, "invalid_grant", "Unknown refresh token.");
      if (record.errorCode) {
        return createErrorResponse(record.errorCode, "invalid_grant", "The refresh token is spent or revoked.");
      }
      if (record.expiresAt <= router.now()) {
        return createErrorResponse(20037, "invalid_grant", "The refresh token expired.");
      }
      record.errorCode = 20073;
      return issueTokens(record.person);
    },
    "urn:ietf:params:oauth:grant-type:device_code"({ device_code }) {
      const record = devices.get(device_code);
      if (!record || record.expiresAt <= router.now()) {
        return createErrorResponse(undefined, "expired_token", "The code expired.");
      }
      if (record.isDenied) return createErrorResponse(undefined, "access_denied", "The user refused.");
      if (!record.person) return createErrorResponse(undefined, "authorization_pending", "Nobody has decided yet.");
      devices.delete(device_code);
      return issueTokens(record.person);
    },
  };

  router.addPublicRoute(
    `GET ${AUTHORIZE_PATH}`,
    ({ query }) => validateAuthorizationRequest(query) ?? renderSignInPage(),
  );
  router.addPublicRoute(`POST ${AUTHORIZE_PATH}`, ({ query, body }) => {
    const { user } = body as Form;
    const redirectUrl = new URL(query.redirect_uri);
    const code = router.generateId("code");
    const errorResponse = validateAuthorizationRequest(query);
    if (errorResponse) return errorResponse;
    if (user) {
      grantScopes(user, query.scope);
      codes.set(code, { person: user, parameters: query, expiresAt: computeExpiry(CODE_TTL_SECONDS) });
    }
    redirectUrl.searchParams.set(user ? "code" : "error", user ? code : "access_denied");
    if (query.state) redirectUrl.searchParams.set("state", query.state);
    return Response.redirect(redirectUrl, 302);
  });
  router.addPublicRoute("POST /open-apis/authen/v2/oauth/token", ({ body }) => {
    const form = body as Form;
    if (form.client_id !== APP_ID) return createErrorResponse(20048, "invalid_client", "There is no such app.");
    if (form.client_secret !== APP_SECRET) return createErrorResponse(20002, "invalid_client", "Wrong secret.");
    return GRANT_HANDLERS[form.grant_type]?.(form) ??
      createErrorResponse(20036, "unsupported_grant_type", "Unknown grant type.");
  });

  router.addPublicRoute("POST /oauth/v1/device_authorization", ({ body }, request) => {
    if (request.headers.get("authorization") !== `Basic ${btoa(`${APP_ID}:${APP_SECRET}`)}`) {
      return createErrorResponse(20002, "invalid_client", "Wrong secret.");
    }
    const user_code = router.generateId("CODE");
    const device_code = `device-${user_code}`;
    const verification_uri = new URL(VERIFY_PATH, request.url).href;
    devices.set(device_code, { scope: (body as Form).scope, expiresAt: computeExpiry(CODE_TTL_SECONDS) });
    return validateAuthorizationRequest(body as Form) ?? Response.json({
      device_code,
      user_code,
      verification_uri,
      verification_uri_complete: `${verification_uri}?user_code=${user_code}`,
      expires_in: CODE_TTL_SECONDS,
      interval: 1,
    });
  });
  router.addPublicRoute(`GET ${VERIFY_PATH}`, renderSignInPage);
  router.addPublicRoute(`POST ${VERIFY_PATH}`, ({ query, body }) => {
    const device = devices.get(`device-${query.user_code}`);
    const { user } = body as Form;
    if (!device) return createErrorResponse(undefined, "expired_token", "Unknown code.");
    if (user) grantScopes(user, device.scope);
    Object.assign(device, user ? { person: user } : { isDenied: true });
    return new Response("Go back to your terminal.");
  });

  router.addRoute("GET /application/v6/scopes", () => ({
    scopes: (["tenant", "user"] as const).flatMap((scope_type) =>
      (router.scopes[scope_type] ?? listKnownScopes()).map((scope_name) => ({
        scope_name,
        grant_status: 1,
        scope_type,
      }))
    ),
  }), "tenant");
  router.addRoute("GET /bot/v3/info", () => {
    return Response.json({ code: 0, msg: "ok", bot: { activate_status: 2, app_name: "Sandbox", open_id: "ou_bot" } });
  }, "tenant");
  return oauth;
}
