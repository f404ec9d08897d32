import { forbidden, signInRequired, ToolError } from "../../../src/core/errors.ts";
import { isAccessDenied, tryCall } from "../../../src/handler/error_capture.ts";
import type { Context } from "../types.ts";

type RequesterContext = Context<"authen.v1.userInfo.get">;

/** Returns the open_id of the signed-in user, or else of the requester that the host configured. */
export async function findRequester(context: RequesterContext): Promise<string | undefined> {
  if (!context.can("authen.v1.userInfo.get")) return context.requester;
  return await context.cached("me", async () => (await context.call("authen.v1.userInfo.get", {})).open_id);
}

/** Like {@link findRequester}, but returns undefined and adds a tip if access to the user's info is denied. */
export async function findOptionalRequester(context: RequesterContext): Promise<string | undefined> {
  const id = await tryCall(findRequester(context));
  if (!(id instanceof ToolError)) return id;
  if (!isAccessDenied(id)) throw id;
  context.tip("The signed-in user could not be identified, so only the named people were added.");
}

/** Like {@link findRequester}, but throws if there is no requester. It never falls back to the bot. */
export async function requireRequester(context: RequesterContext): Promise<string> {
  const id = await findRequester(context);
  if (id) return id;
  const hint = "Ask the user to sign in, or for their name. The operator can also set FEISHU_REQUESTER.";
  throw signInRequired('No user is signed in, so "me" cannot be resolved.', hint);
}

/** Like {@link findRequester}, for access checks: throws if a user is signed in but their token may not be used. */
export async function findVerifiedRequester(context: RequesterContext): Promise<string | undefined> {
  const id = await findRequester(context);
  if (id || !context.isSignedIn) return id;
  throw signInRequired(
    "The signed-in user cannot be identified, because user tokens are disabled.",
    "The operator must add user to FEISHU_IDENTITIES.",
  );
}

/**
 * Returns the user to act for. A tenant token can act for anyone, so `requestedUser` must equal the requester if there
 * is one.
 */
export async function resolveActingUser(requestedUser: string | undefined, context: RequesterContext): Promise<string> {
  const user = await findVerifiedRequester(context) ?? requestedUser ?? await requireRequester(context);
  if (user === (requestedUser ?? user)) return user;
  throw forbidden(
    "This tool acts only for the user who makes the request.",
    "The other person must make the request themselves.",
  );
}
