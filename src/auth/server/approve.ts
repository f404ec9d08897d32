/**
 * The routes of the approval page. The model has the link and may have the bearer token, so neither authenticates a
 * request here. Only a browser that has signed in to Feishu as the caller can view or decide an approval.
 * @module
 */
import { parse, serialize } from "hono/utils/cookie";
import { APPROVAL_TTL_MS } from "../../pipeline/writes/approval_rules.ts";
import { findPageApproval, type PageApproval, recordDecision } from "../../pipeline/writes/approval_page.ts";
import { createRandomSecret } from "../client/pkce.ts";
import { isTimingSafeEqual } from "../../utils/digest.ts";
import type { SignedInUser } from "../../declaration/sign_in.ts";
import { CSRF_FIELD, renderApprovalPage } from "../pages/approval.ts";
import { createRedirect, renderNoticePage } from "../pages/layout.ts";
import {
  buildAuthorizeUrl,
  createFlowState,
  handleCallback,
  type OAuthFlowState,
  type OAuthServerContext,
} from "./flow.ts";

/** Prefixes the OAuth `state` of a sign-in to this page, which shares its redirect URL with client authorization. */
export const APPROVAL_STATE_PREFIX = "approve.";
/** Renews the Feishu login of a user whose MCP client is already connected. */
export const SIGN_IN_PATH = "/sign-in";
const SESSION_COOKIE = "__Host-approver";
const COOKIE_ATTRIBUTES = { path: "/", secure: true, httpOnly: true, sameSite: "Lax" } as const;

/** The value of the session cookie. Its keys must not change. */
interface Session {
  person: SignedInUser;
  /** The CSRF token, which every form submission must include. */
  proof: string;
}

/** The value of the cookie that is set while the browser signs in to Feishu. Its keys must not change. */
interface PendingApproval {
  /** Absent for a sign-in through `SIGN_IN_PATH`. */
  ticket?: string;
  trip: OAuthFlowState;
}

export const buildApprovalUrl = (origin: string, ticket: string): string => `${origin}/approve/${ticket}`;

const getFlowCookieName = (state: string): string => `__Host-${state.replace(/[^\w.-]/g, "")}`;

/** Returns a `set-cookie` value that holds `value` and its expiry time, encrypted. */
async function serializeEncryptedCookie({ cipher }: OAuthServerContext, name: string, value: object): Promise<string> {
  const plaintext = JSON.stringify({ version: 1, until: Date.now() + APPROVAL_TTL_MS, value });
  return serialize(name, await cipher.encrypt(plaintext, name), {
    ...COOKIE_ATTRIBUTES,
    maxAge: APPROVAL_TTL_MS / 1000,
  });
}

/** Returns the value of the cookie `name`, or undefined if it is missing, expired or cannot be decrypted. */
async function readEncryptedCookie<T>(
  { cipher }: OAuthServerContext,
  request: Request,
  name: string,
): Promise<T | undefined> {
  const plaintext = await cipher.decrypt(parse(request.headers.get("cookie") ?? "", name)[name], name);
  const { until: expiresAt = 0, value } = JSON.parse(plaintext ?? "{}") as { until?: number; value: T };
  return expiresAt > Date.now() ? value : undefined;
}

/** Returns response headers that delete the cookie `name`. */
const clearCookie = (name: string): Headers =>
  new Headers({ "set-cookie": serialize(name, "", { ...COOKIE_ATTRIBUTES, maxAge: 0 }) });

async function redirectToProvider(
  context: OAuthServerContext,
  pending: PendingApproval,
  headers: Headers,
): Promise<Response> {
  const state = APPROVAL_STATE_PREFIX + createRandomSecret();
  headers.append("set-cookie", await serializeEncryptedCookie(context, getFlowCookieName(state), pending));
  return createRedirect(await buildAuthorizeUrl(context, pending.trip, state), headers);
}

export const beginSignIn = (context: OAuthServerContext): Promise<Response> =>
  redirectToProvider(context, { trip: createFlowState(false) }, new Headers());

/** Handles Feishu's redirect: starts a session, and redirects to the approval page. */
export async function handleApprovalCallback(context: OAuthServerContext, request: Request): Promise<Response> {
  const query = new URL(request.url).searchParams;
  const cookieName = getFlowCookieName(query.get("state")!);
  const code = query.get("code");
  const pending = await readEncryptedCookie<PendingApproval>(context, request, cookieName);
  if (!pending) return renderNoticePage(request, "invalidRequest");
  const headers = clearCookie(cookieName);
  if (!code) return renderNoticePage(request, "signInCancelled", { headers });
  const { user, nextFlow } = await handleCallback(context, pending.trip, code);
  if (nextFlow) return await redirectToProvider(context, { ...pending, trip: nextFlow }, headers);
  if (pending.ticket === undefined) return renderNoticePage(request, "signInRenewed", { headers });
  const session: Session = { person: user, proof: createRandomSecret() };
  headers.append("set-cookie", await serializeEncryptedCookie(context, SESSION_COOKIE, session));
  return createRedirect(buildApprovalUrl(context.origin, pending.ticket), headers);
}

function renderApprovalState(request: Request, session: Session, approval?: PageApproval): Response {
  const userName = session.person.name;
  if (!approval) {
    // The session may be for the wrong account. Clearing it makes the link start a new sign-in.
    return renderNoticePage(request, "approvalNotFound", { detail: userName, headers: clearCookie(SESSION_COOKIE) });
  }
  if (approval.approved !== undefined) {
    return renderNoticePage(request, approval.approved ? "approved" : "declined", {
      language: approval.question.language,
    });
  }
  return renderApprovalPage(approval, { userName, csrfToken: session.proof });
}

export async function showApproval(context: OAuthServerContext, request: Request, ticket: string): Promise<Response> {
  const session = await readEncryptedCookie<Session>(context, request, SESSION_COOKIE);
  if (!session) return await redirectToProvider(context, { ticket, trip: createFlowState(false) }, new Headers());
  return renderApprovalState(request, session, await findPageApproval(context.store, session.person.id, ticket));
}

export async function submitDecision(context: OAuthServerContext, request: Request, ticket: string): Promise<Response> {
  const session = await readEncryptedCookie<Session>(context, request, SESSION_COOKIE);
  const form = new URLSearchParams(await request.text());
  const csrfToken = form.get(CSRF_FIELD) ?? "";
  if (!session || !isTimingSafeEqual(csrfToken, session.proof)) return renderNoticePage(request, "invalidRequest");
  const decision = { caller: session.person.id, ticket, approved: form.get("decision") === "allow", now: Date.now() };
  return renderApprovalState(request, session, await recordDecision(context.store, decision));
}
