/**
 * Maps between identities and the ids by which Feishu names the sender of a message or the author of a reaction.
 * @module
 */
import type { Identity } from "../../../src/declaration/tools.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { findRequester } from "../shared/me.ts";
import type { Context } from "../types.ts";

type ActorContext = Context<"authen.v1.userInfo.get">;

export const getAppId = ({ app }: BaseHandlerContext): string => app.credentials.appId!;

/** Returns the id that the call acts as: the signed-in user's open_id, or the app's id. */
export async function getActorId(context: ActorContext): Promise<string> {
  return context.identity === "user" ? await findRequester(context) ?? "" : getAppId(context);
}

/** Returns the caller's identity whose id is `actorId`, or undefined if it is another user or another app. */
export async function findActorIdentity(actorId: string, context: ActorContext): Promise<Identity | undefined> {
  if (actorId === getAppId(context)) return context.app.settings.identities.includes("tenant") ? "tenant" : undefined;
  if (context.can("authen.v1.userInfo.get") && actorId === await findRequester(context)) return "user";
}
