import { type Api, type ApiCall, APP_ID, getPage, serializeUserIds, throwApiError } from "../api.ts";
import type { ChatStore } from "./store.ts";

interface Reaction {
  reaction_id: string;
  operator: { operator_id: string; operator_type: "app" | "user" };
  action_time: string;
  reaction_type: { emoji_type: string };
}

interface Pin {
  message_id: string;
  chat_id: string;
  operator_id: string;
  operator_id_type: "app_id" | "open_id";
  create_time: string;
}

/** Serves reactions and pins. */
export function serveMarking(api: Api, store: ChatStore): void {
  const reactionsByMessage = new Map<string, Reaction[]>();
  const pinsByMessage = new Map<string, Pin>();

  function getReactions({ path, actor }: ApiCall): Reaction[] {
    if (store.getVisibleMessage(path.id, actor, 231008).deleted) {
      throwApiError(231003, "The message is not found, maybe not exist or deleted.");
    }
    return reactionsByMessage.getOrInsert(path.id, []);
  }

  function emitReaction(change: "created" | "deleted", { path, actor }: ApiCall, reaction: Reaction): void {
    if (!store.findJoinedChat(store.messagesById.get(path.id)!.chat_id, APP_ID)) return;
    api.emitEvent(`im.message.reaction.${change}_v1`, {
      message_id: path.id,
      reaction_type: reaction.reaction_type,
      operator_type: reaction.operator.operator_type,
      ...actor === APP_ID ? { app_id: APP_ID } : { user_id: serializeUserIds(actor) },
      action_time: reaction.action_time,
    });
  }

  api.addRoute("GET /im/v1/messages/:id/reactions", (call) => {
    const type = call.query.get("reaction_type");
    return getPage(
      getReactions(call).filter(({ reaction_type }) => !type || reaction_type.emoji_type === type),
      call,
      50,
    );
  });
  api.addRoute<Pick<Reaction, "reaction_type">>("POST /im/v1/messages/:id/reactions", (call) => {
    const { actor, body: { reaction_type } } = call;
    const reactions = getReactions(call);
    // The API reference does not describe a repeated reaction. The sandbox returns the existing one.
    const existing = reactions.find((one) =>
      one.operator.operator_id === actor && one.reaction_type.emoji_type === reaction_type.emoji_type
    );
    if (existing) return existing;
    reactions.push({
      reaction_id: api.generateId("reaction_"),
      operator: { operator_id: actor, operator_type: actor === APP_ID ? "app" : "user" },
      action_time: String(api.now()),
      reaction_type,
    });
    emitReaction("created", call, reactions.at(-1)!);
    return reactions.at(-1);
  });
  api.addRoute("DELETE /im/v1/messages/:id/reactions/:reaction_id", (call) => {
    const reactions = getReactions(call);
    const index = reactions.findIndex(({ reaction_id }) => reaction_id === call.path.reaction_id);
    if (index < 0) throwApiError(231011, "The request has an invalid reaction_id.");
    if (reactions[index].operator.operator_id !== call.actor) {
      throwApiError(231007, "The operator has no permission to delete this reaction.");
    }
    emitReaction("deleted", call, reactions[index]);
    return reactions.splice(index, 1)[0];
  });

  api.addRoute("GET /im/v1/pins", (call) => {
    const { chat_id } = store.getJoinedChat(call.query.get("chat_id") ?? "", call.actor);
    return getPage([...pinsByMessage.values()].filter((pin) => pin.chat_id === chat_id).reverse(), call, 50);
  });
  api.addRoute<{ message_id: string }>("POST /im/v1/pins", ({ body: { message_id }, actor }) => {
    const { chat_id, deleted } = store.getVisibleMessage(message_id, actor);
    if (deleted) throwApiError(230011, "The message is recalled.");
    const pin = pinsByMessage.getOrInsert(message_id, {
      message_id,
      chat_id,
      operator_id: actor,
      operator_id_type: actor === APP_ID ? "app_id" : "open_id",
      create_time: String(api.now()),
    });
    return { pin };
  });
  api.addRoute("DELETE /im/v1/pins/:id", ({ path, actor }) => {
    pinsByMessage.delete(store.getVisibleMessage(path.id, actor).message_id);
  });
}
