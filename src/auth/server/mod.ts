/**
 * Per-user OAuth. Cloudflare's provider is the authorization server, and its tokens only identify a user. The user's
 * Feishu tokens remain in the store, encrypted.
 * @module
 */
import type { App } from "../../core/app.ts";
import { OAuthAuthorizationServer, OAuthError } from "@cloudflare/workers-oauth-provider";
import { localhostAllowedHostnames } from "@modelcontextprotocol/server";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { Hono as Router } from "hono/tiny";
import { profile } from "../../../profiles/feishu/profile.ts";
import type { Caller } from "../../core/caller.ts";
import { ConfigError, ToolError } from "../../core/errors.ts";
import { type Login, LoginManager } from "../client/logins.ts";
import { createCipher, createEncryptedStore } from "../../storage/encryption.ts";
import { createHttpApp, type ExecutionContext, httpOptionsFromEnv, type ServerApp } from "../../mcp/http.ts";
import { type Env, readSetting } from "../../core/settings.ts";
import type { Store } from "../../core/store.ts";
import { createOAuthClient } from "../../host/sign_in.ts";
import { createToolkitFromEnv } from "../../host/toolkit.ts";
import { readApprovalWaitMs } from "../../core/approval_channel.ts";
import { buildApprovalUrl, SIGN_IN_PATH } from "./approve.ts";
import { createCallerRestrictions, type GrantProps, listPermissions, type Permission } from "./grants.ts";
import { createPageRouter } from "./routes.ts";
import type { OAuthSettings } from "./settings.ts";
import { READ_SCOPE, WRITE_SCOPE } from "./flow.ts";
import { handleTokenRequest, MAX_TOKEN_LENGTH, REFRESH_TOKEN_IDLE_SECONDS } from "./token_endpoint.ts";

const BEARER_PATTERN = new RegExp(`^Bearer +(\\S{1,${MAX_TOKEN_LENGTH}})$`, "i");
const TOKEN_PATH = "/oauth/token";
/** The limit for token and registration requests, which are unauthenticated. */
const MAX_OAUTH_BODY_BYTES = 65_536;
const APP_ACCESS_WARNING = "MCP_APP_ACCESS is not set, so no signed-in user can use WeCom, a mount or the app's " +
  "identity. Set it to the open_ids of the users who may, or to * for all of them.";

const isUserPermission = ({ identity }: Permission): boolean => identity === "user";

/** Creates the HTTP app that serves MCP, the authorization server and its pages. */
export async function createOAuthApp(
  env: Env,
  settings: OAuthSettings,
  storage: { store?: Store; kv: unknown; loadQuickJs?: () => Promise<WebAssembly.Module> },
): Promise<ServerApp> {
  if (!storage.store || !storage.kv) {
    throw new ConfigError("Per-user OAuth requires the bindings STORE and OAUTH_KV, as in deploy/wrangler.jsonc.");
  }
  const { origin, tenant, appAccessUsers } = settings;
  const resource = `${origin}/mcp`;
  const bindings = { OAUTH_KV: storage.kv };
  const cipher = await createCipher(settings.encryptionKey);
  const store = createEncryptedStore(storage.store, cipher);
  const oauth = createOAuthClient(env);
  const logins = new LoginManager({ store, oauth, signInHint: `Ask the user to sign in at ${origin}${SIGN_IN_PATH}` });

  const toolkit = await createToolkitFromEnv(env, {
    store,
    loadQuickJs: storage.loadQuickJs,
    feishu: readSetting("FEISHU_IDENTITIES", env.FEISHU_IDENTITIES, String) ? {} : { identities: ["user"] },
    approvalPage: {
      url: (ticket) => buildApprovalUrl(origin, ticket),
      always: settings.alwaysUseApprovalPage,
      waitMs: readApprovalWaitMs(env),
    },
    // A user who left the tenant must also lose access to the tenant token. Only a failed refresh detects that.
    authorize: async ({ caller }) => Boolean(await caller.logins![profile.name].token()),
  });

  const app = toolkit.apps.find((app): app is App => app.profile === profile)!;
  const allPermissions = listPermissions(toolkit.apps, app);
  const userPermissions = allPermissions.filter(isUserPermission);
  if (appAccessUsers.length === 0 && userPermissions.length < allPermissions.length) console.warn(APP_ACCESS_WARNING);

  function getEffectivePermissions(userId: string, props: GrantProps): Permission[] {
    if (props.version !== 2) return userPermissions;
    const hasAppAccess = appAccessUsers.includes("*") || appAccessUsers.includes(userId);
    return hasAppAccess ? props.permissions : props.permissions.filter(isUserPermission);
  }

  async function findActiveLogin(userId: string): Promise<Login | undefined> {
    const login = await logins.readLogin(userId);
    return logins.isActive(login) && login?.person.tenant === tenant ? login : undefined;
  }

  /** Feishu's refresh token expires after a week, so a client that calls no tool must also renew the login. */
  async function renewLogin(userId: string): Promise<void> {
    const login = await findActiveLogin(userId);
    if (!login) return;
    try {
      await logins.createUserLogin(userId, login).token();
    } catch (error) {
      // A permanent rejection is recorded in the stored login. After any other failure the login is still usable.
      if (!(error instanceof ToolError)) throw error;
    }
  }

  const provider = new OAuthAuthorizationServer<typeof bindings>({
    issuer: origin,
    resources: [resource],
    scopesSupported: [READ_SCOPE, WRITE_SCOPE],
    clientRegistrationEndpoint: `${origin}/oauth/register`,
    tokenEndpoint: origin + TOKEN_PATH,
    clientIdMetadataDocumentEnabled: settings.fetchesClientMetadata,
    refreshTokenIdleTTL: REFRESH_TOKEN_IDLE_SECONDS,
    allowPrivateUseRedirectUris: true,
    async tokenExchangeCallback({ userId, grantType }) {
      if (grantType === "refresh_token") await renewLogin(userId);
      // `invalid_grant` makes the client start a new sign-in instead of retrying indefinitely.
      if (!await findActiveLogin(userId)) {
        throw new OAuthError("invalid_grant", { description: "The Feishu login expired or was revoked." });
      }
    },
  });

  async function authenticateRequest(
    { headers }: Request,
    executionContext?: ExecutionContext,
  ): Promise<Caller | undefined> {
    const token = BEARER_PATTERN.exec(headers.get("authorization") ?? "")?.[1];
    const grant = token && await provider.validateToken(resource, token, bindings);
    const login = grant && await findActiveLogin(grant.userId);
    if (!login) return;
    const { userId: id, scope, props } = grant;
    return {
      ...createCallerRestrictions(toolkit.apps, getEffectivePermissions(id, props as GrantProps)),
      id,
      requester: id,
      logins: { [profile.name]: logins.createUserLogin(id, login, (task) => executionContext?.waitUntil?.(task)) },
      maxRisk: scope.includes(WRITE_SCOPE) ? undefined : "read",
    };
  }

  const metadataPath = "/.well-known/oauth-protected-resource";
  const challengeParameters = `resource_metadata="${origin}${metadataPath}/mcp", scope="${READ_SCOPE} ${WRITE_SCOPE}"`;
  const httpOptions = httpOptionsFromEnv(env);
  const mcpApp = createHttpApp(toolkit, {
    ...httpOptions,
    allowedHosts: httpOptions.allowedHosts ?? [new URL(origin).hostname, ...localhostAllowedHostnames()],
    authenticate: authenticateRequest,
    challenge: `Bearer ${challengeParameters}`,
    writeScopeChallenge: `Bearer error="insufficient_scope", ${challengeParameters}`,
  });
  const pageRouter = createPageRouter({
    ...settings,
    app,
    permissions: appAccessUsers.length > 0 ? allPermissions : userPermissions,
    oauth,
    logins,
    store,
    cipher,
    provider: provider.getOAuthApi(bindings),
  });
  const metadata = {
    resource,
    authorization_servers: [origin],
    scopes_supported: [READ_SCOPE, WRITE_SCOPE],
    bearer_methods_supported: ["header"],
  };
  for (const path of [metadataPath, `${metadataPath}/mcp`]) {
    pageRouter.use(path, cors({ allowMethods: ["GET"] })).get(path, (c) => c.json(metadata));
  }
  const sizeError = { error: "invalid_request", error_description: `The body exceeds ${MAX_OAUTH_BODY_BYTES} bytes.` };
  const isAccessTokenValid = async (token: string): Promise<boolean> =>
    Boolean(await provider.validateToken(resource, token, bindings));
  pageRouter.all("*", bodyLimit({ maxSize: MAX_OAUTH_BODY_BYTES, onError: (c) => c.json(sizeError, 413) }), (c) => {
    const callProvider = (request: Request): Promise<Response> => provider.fetch(request, bindings, c.env as never);
    const response = c.req.path === TOKEN_PATH
      ? handleTokenRequest({ store, callProvider, isAccessTokenValid }, c.req.raw)
      : callProvider(c.req.raw);
    // A token request may refresh the Feishu login, whose new tokens must be stored even if the client disconnects.
    (c.env as ExecutionContext | undefined)?.waitUntil?.(response);
    return response;
  });

  const router = new Router().route("/", mcpApp).all("*", (c) => {
    // Behind a proxy the request URL has an internal origin, but the provider matches endpoints by the public origin.
    const { pathname, search } = new URL(c.req.url);
    return pageRouter.fetch(new Request(origin + pathname + search, c.req.raw), c.env);
  });
  return Object.assign(router, { toolkit });
}
