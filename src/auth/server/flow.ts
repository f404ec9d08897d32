import type { OAuthHelpers } from "@cloudflare/workers-oauth-provider";
import type { App } from "../../core/app.ts";
import { createRandomSecret } from "../client/pkce.ts";
import type { LoginManager } from "../client/logins.ts";
import type { OAuthClient, PkceParameters } from "../client/oauth.ts";
import type { Cipher } from "../../storage/encryption.ts";
import type { Store } from "../../core/store.ts";
import type { SignedInUser } from "../../declaration/sign_in.ts";
import { getScopeRequirements } from "../../host/sign_in.ts";
import type { Permission } from "./grants.ts";
import type { OAuthSettings } from "./settings.ts";

// The scopes of the tokens that this server issues to MCP clients.
export const READ_SCOPE = "read";
export const WRITE_SCOPE = "write";

/** The dependencies of the route handlers. */
export interface OAuthServerContext extends OAuthSettings {
  app: App;
  /** The permissions that the consent page offers. */
  permissions: Permission[];
  oauth: OAuthClient;
  logins: LoginManager;
  store: Store;
  cipher: Cipher;
  /** This server's own authorization server. */
  provider: OAuthHelpers;
}

/**
 * The state of one authorization request to Feishu. A sign-in makes several if its scopes exceed the limit for one.
 * It is stored in cookies and in KV, so its keys must not change.
 */
export interface OAuthFlowState {
  verifier: string;
  readOnly: boolean;
  /** The number of required scopes that earlier requests have covered. */
  done: number;
}

/** The user who signed in belongs to a tenant other than `FEISHU_TENANT_KEY`. */
export class TenantMismatchError extends Error {
  readonly tenant: string;
  override name = "TenantMismatchError";

  constructor(tenant: string) {
    super(`The account belongs to the tenant "${tenant}", which is not FEISHU_TENANT_KEY.`);
    this.tenant = tenant;
  }
}

export function createFlowState(readOnly: boolean, scopeOffset = 0): OAuthFlowState {
  return { verifier: createRandomSecret(), readOnly, done: scopeOffset };
}

function getPkceParameters({ origin }: OAuthServerContext, { verifier }: OAuthFlowState): PkceParameters {
  return { redirectUri: `${origin}/callback`, verifier };
}

async function listRequiredScopes({ app }: OAuthServerContext, { readOnly }: OAuthFlowState): Promise<string[]> {
  // A user without app-wide access acts as themselves, even if the app prefers its own identity.
  const identities = (["user", "tenant"] as const).filter((identity) => app.settings.identities.includes(identity));
  return (await getScopeRequirements(app, { readOnly, identities })).scopes.user;
}

/** Returns the URL of Feishu's authorization page for the next batch of scopes in `flow`. */
export async function buildAuthorizeUrl(
  context: OAuthServerContext,
  flow: OAuthFlowState,
  state: string,
): Promise<string> {
  const scopes = context.oauth.selectScopeBatch((await listRequiredScopes(context, flow)).slice(flow.done));
  return await context.oauth.buildAuthorizeUrl(getPkceParameters(context, flow), state, scopes);
}

/** Exchanges `code` and stores the login. `nextFlow` is set if some required scopes have not been requested yet. */
export async function handleCallback(
  context: OAuthServerContext,
  flow: OAuthFlowState,
  code: string,
): Promise<{ user: SignedInUser; nextFlow?: OAuthFlowState }> {
  const { oauth, logins, tenant } = context;
  const tokens = await oauth.exchangeCode(getPkceParameters(context, flow), code);
  const user = await oauth.fetchUser(tokens.accessToken);
  if (user.tenant !== tenant) throw new TenantMismatchError(user.tenant);
  await logins.saveLogin(user.id, user, tokens);
  const requiredScopes = await listRequiredScopes(context, flow);
  const requestedScopes = oauth.selectScopeBatch(requiredScopes.slice(flow.done));
  const nextOffset = requiredScopes.findIndex((scope, index) =>
    index >= flow.done && !requestedScopes.includes(scope) && !tokens.scopes.includes(scope)
  );
  return { user, nextFlow: nextOffset < 0 ? undefined : createFlowState(flow.readOnly, nextOffset) };
}
