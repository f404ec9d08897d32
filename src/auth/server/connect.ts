/**
 * Authorizes an MCP client: the consent page, a sign-in to Feishu, then a redirect to the client with an authorization
 * code issued by this server.
 * @module
 */
import { authorizationErrorRedirect, type AuthRequest } from "@cloudflare/workers-oauth-provider";
import { APP_ACCESS_FIELD, renderConsentPage } from "../pages/consent.ts";
import { createRedirect } from "../pages/layout.ts";
import {
  buildAuthorizeUrl,
  createFlowState,
  handleCallback,
  type OAuthFlowState,
  type OAuthServerContext,
  READ_SCOPE,
  WRITE_SCOPE,
} from "./flow.ts";
import type { GrantProps, Permission } from "./grants.ts";

/**
 * The provider stores the request between the steps, so `permissions` is bound to the page that showed it, even if the
 * settings change meanwhile. A request that release 0.1.0 stored has none.
 */
type ConsentAuthRequest = AuthRequest & { permissions?: Permission[] };

async function redirectToProvider(
  context: OAuthServerContext,
  { authRequest, flow }: { authRequest: ConsentAuthRequest; flow: OAuthFlowState },
  cookieHeaders: Headers,
): Promise<Response> {
  const { state, headers } = await context.provider.beginUpstream(authRequest, { data: flow, headers: cookieHeaders });
  return createRedirect(await buildAuthorizeUrl(context, flow, state), headers);
}

const removeWriteAccess = (permission: Permission): Permission => ({ ...permission, writeDomains: [] });

export async function showConsent(context: OAuthServerContext, request: Request): Promise<Response> {
  const { provider, appAccessUsers } = context;
  const authRequest: ConsentAuthRequest = await provider.parseAuthRequest(request);
  const client = await provider.describeConsent(authRequest);
  const requestsWrite = authRequest.scope.includes(WRITE_SCOPE) || !authRequest.scope.includes(READ_SCOPE);
  const permissions = requestsWrite ? context.permissions : context.permissions.map(removeWriteAccess);
  authRequest.permissions = permissions;
  const { handle, headers } = await provider.beginConsent(authRequest);
  const isAppAccessRestricted = !appAccessUsers.includes("*");
  return renderConsentPage(request, { client, handle, permissions, isAppAccessRestricted }, headers);
}

export async function submitConsent(context: OAuthServerContext, request: Request): Promise<Response> {
  const form = new URLSearchParams(await request.text());
  const handle = form.get("handle") ?? "";
  if (form.get("decision") !== "allow") {
    const { redirectTo, headers } = await context.provider.denyConsent(request, handle);
    return createRedirect(redirectTo, headers);
  }
  const readOnly = !form.has(WRITE_SCOPE);
  const scope = readOnly ? [READ_SCOPE] : [READ_SCOPE, WRITE_SCOPE];
  const { request: approvedRequest, headers } = await context.provider.approveConsent(request, handle, { scope });
  const permissions = (approvedRequest as ConsentAuthRequest).permissions
    ?.filter(({ identity, provider }) => identity === "user" || form.has(APP_ACCESS_FIELD, provider));
  const authRequest = { ...approvedRequest, permissions };
  return await redirectToProvider(context, { authRequest, flow: createFlowState(readOnly) }, headers);
}

/** Handles Feishu's redirect: creates the grant, and redirects to the MCP client. */
export async function handleConsentCallback(context: OAuthServerContext, request: Request): Promise<Response> {
  const { request: authRequest, data: flow, headers } = await context.provider.finishUpstream<OAuthFlowState>(request);
  const code = new URL(request.url).searchParams.get("code");
  if (!code) return createRedirect(authorizationErrorRedirect(authRequest, "access_denied"), headers);
  const { user, nextFlow } = await handleCallback(context, flow, code);
  if (nextFlow) return await redirectToProvider(context, { authRequest, flow: nextFlow }, headers);
  const { permissions } = authRequest as ConsentAuthRequest;
  const props: GrantProps = permissions ? { version: 2, permissions } : { version: 1 };
  const grant = { request: authRequest, userId: user.id, scope: authRequest.scope, metadata: {}, props };
  return createRedirect((await context.provider.completeAuthorization(grant)).redirectTo, headers);
}
