/**
 * Makes authorization codes and refresh tokens single-use. The provider's own checks are not atomic, and it accepts a
 * used refresh token until the next one is used.
 * @module
 */
import { Deadline } from "../../core/deadline.ts";
import { ToolError } from "../../core/errors.ts";
import type { Store, StoreKey } from "../../core/store.ts";
import { LockSet } from "../../pipeline/writes/locks.ts";
import { getJson, putJson } from "../../storage/json_records.ts";
import { computeDigest } from "../../utils/digest.ts";

export const REFRESH_TOKEN_IDLE_SECONDS = 30 * 86_400;
/** Issued tokens have about 90 characters. A much longer one is rejected without a lookup, because KV limits key size. */
export const MAX_TOKEN_LENGTH = 300;
/**
 * A client's concurrent calls each refresh with the same token, and the official clients discard their login if one
 * refresh fails. An identical request within this time therefore gets the first response again.
 */
const REPLAY_TTL_MS = 30_000;
/** Longer than the lease of a Feishu refresh, for which the lock's holder may wait. */
const LOCK_TIMEOUT_SECONDS = 45;
/** The parameter that holds the token, by `grant_type`. A revocation has no grant type. */
const TOKEN_PARAMETERS = new Map([["authorization_code", "code"], ["refresh_token", "refresh_token"], ["", "token"]]);

/** The dependencies of {@link handleTokenRequest}. */
export interface TokenEndpointContext {
  /** Must be encrypted, because it briefly holds issued tokens. */
  store: Store;
  callProvider(request: Request): Promise<Response>;
  isAccessTokenValid(token: string): Promise<boolean>;
}

interface ReplayRecord {
  requestDigest: string;
  body: { access_token: string };
}

/** Like the provider's responses, it is readable from any origin and is never cached. */
function createResponse(body: object, status = 200): Response {
  return Response.json(body, { status, headers: { "access-control-allow-origin": "*", "cache-control": "no-store" } });
}

const createInvalidGrantResponse = (description: string): Response =>
  createResponse({ error: "invalid_grant", error_description: description }, 400);

/** A token has the format `USER_ID:GRANT_ID:SECRET`. Returns the key of the record `name` of its grant. */
function getGrantKey(token: string, name: string): StoreKey {
  const [userId, grantId] = token.split(":");
  return [userId, `grant:${grantId}:${name}`];
}

async function refreshOnce(context: TokenEndpointContext, request: Request, token: string): Promise<Response> {
  const { store } = context;
  const tokenDigest = await computeDigest(token);
  // The digest covers the client's credentials, so only a request that the provider authenticated gets a replay.
  const requestDigest = await computeDigest([await request.clone().text(), request.headers.get("authorization")]);
  // The provider rejects every earlier token of the grant by itself.
  if (await getJson(store, getGrantKey(token, "used")) === tokenDigest) {
    const replay = await getJson<ReplayRecord>(store, getGrantKey(token, "replay"));
    return replay?.requestDigest === requestDigest && await context.isAccessTokenValid(replay.body.access_token)
      ? createResponse(replay.body)
      : createInvalidGrantResponse("The refresh token was already used.");
  }
  const response = await context.callProvider(request);
  if (response.ok) {
    const replay: ReplayRecord = { requestDigest, body: await response.clone().json() };
    await putJson(store, getGrantKey(token, "replay"), replay, REPLAY_TTL_MS);
    await putJson(store, getGrantKey(token, "used"), tokenDigest, REFRESH_TOKEN_IDLE_SECONDS * 1000);
  }
  return response;
}

/** Passes a token or revocation request to the provider, one at a time for each grant across all instances. */
export async function handleTokenRequest(context: TokenEndpointContext, request: Request): Promise<Response> {
  // The provider reports a malformed body.
  const form = await request.clone().formData().catch(() => new FormData());
  const parameter = TOKEN_PARAMETERS.get(String(form.get("grant_type") ?? ""));
  const token = String((parameter && form.get(parameter)) ?? "");
  if (token.length > MAX_TOKEN_LENGTH) {
    return createInvalidGrantResponse(`${parameter} has ${token.length} characters; the limit is ${MAX_TOKEN_LENGTH}.`);
  }
  if (token.split(":").length !== 3) return await context.callProvider(request);
  const locks = new LockSet({ store: context.store });
  try {
    await locks.acquire([getGrantKey(token, "lock")], new Deadline(LOCK_TIMEOUT_SECONDS));
    return await (parameter === "refresh_token" ? refreshOnce(context, request, token) : context.callProvider(request));
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return createResponse({ error: "temporarily_unavailable", error_description: error.message }, 503);
  } finally {
    await locks.release();
  }
}
