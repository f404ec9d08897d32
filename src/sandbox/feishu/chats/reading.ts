import { type Api, getPage, throwApiError } from "../api.ts";
import type { People } from "../people.ts";
import { createTimeFilter } from "./message_search.ts";
import type { ChatStore } from "./store.ts";
import { serializeMessage } from "./serialization.ts";

const MAX_BATCH_SIZE = 50;

function checkBatchSize(ids: readonly string[] | undefined): readonly string[] {
  return ids?.length && ids.length <= MAX_BATCH_SIZE ? ids : throwApiError(99992402, "field validation failed");
}

export function serveReading(api: Api, store: ChatStore, people: People): void {
  api.addRoute("GET /im/v1/messages", (call) => {
    const { query, actor } = call;
    const id = query.get("container_id") ?? "";
    const messages = store.listMessages(id);
    const isThread = query.get("container_id_type") === "thread";
    store.getJoinedChat(isThread ? messages[0]?.chat_id ?? throwApiError(230001, "no such thread") : id, actor);
    const matches = isThread
      ? [...messages]
      : messages.filter(createTimeFilter(query.get("start_time"), query.get("end_time")));
    const page = getPage(query.get("sort_type") === "ByCreateTimeDesc" ? matches.reverse() : matches, call, 50);
    return { ...page, items: page.items.map((message) => serializeMessage(message, people, query)) };
  });
  api.addRoute("GET /im/v1/messages/mget", ({ actor, query }) => ({
    items: checkBatchSize(query.getAll("message_ids")).flatMap((id) => store.findVisibleMessage(id, actor) ?? [])
      .map((message) => serializeMessage(message, people, query)),
  }));
  api.addRoute("GET /im/v1/messages/:id", ({ path, actor, query }) => {
    const message = store.getVisibleMessage(path.id, actor);
    // Unlike the list, this route returns no content for a recalled message.
    if (message.deleted) return { items: [{ ...serializeMessage(message, people), body: {} }] };
    const forwardedMessages = (message.forwardedMessages ?? []).map((forwarded) => ({
      ...serializeMessage(forwarded, people, query),
      upper_message_id: path.id,
    }));
    return { items: [serializeMessage(message, people, query), ...forwardedMessages] };
  });
  api.addRoute<{ message_ids?: string[] }>("POST /im/v1/messages/read_status", ({ body, actor }) => {
    const ids = checkBatchSize(body.message_ids);
    const items = ids.flatMap((id) => store.findVisibleMessage(id, actor) ?? []).map((message) => ({
      message_id: message.message_id,
      is_read: message.sender === actor || (message.readBy?.includes(actor) ?? false),
    }));
    return { items, invalid_message_ids: ids.filter((id) => !store.findVisibleMessage(id, actor)) };
  }, "user");
}
