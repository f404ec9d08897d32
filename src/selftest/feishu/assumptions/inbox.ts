import type { UnknownRecord } from "../../../utils/json.ts";
import type { Assumption, CheckContext } from "../../suite.ts";
import { checkSamples, listRecords, listReplyRecords, listValues } from "../fixtures.ts";

/** A message of this age is expected to be in the search index. */
const INDEXED_AGE_MS = 3_600_000;
/** The inbox stops after five consecutive idle chats, so the activity order may be wrong by fewer than that. */
const MAX_ORDER_ERROR = 5;

async function listChats(context: CheckContext, query: UnknownRecord): Promise<UnknownRecord[]> {
  const request = { query: { sort_type: "ByActiveTimeDesc", ...query } };
  return listRecords(await context.sendRequest("im.v1.chat.list", request, "user"), "items");
}

/** Whether a search by chat and time finds one of the listed texts that `isCandidate` accepts. */
async function isFoundByFilter(
  context: CheckContext,
  isCandidate: (message: UnknownRecord) => boolean,
): Promise<boolean | undefined> {
  const message = listReplyRecords(context, "im.v1.message.list", "items").filter(isCandidate)
    .find(({ msg_type, deleted, create_time }) =>
      msg_type === "text" && !deleted && Number(create_time) < Date.now() - INDEXED_AGE_MS
    );
  if (!message) return;
  const [start_time, end_time] = [-2000, 2000]
    .map((offsetMs) => new Date(Number(message.create_time) + offsetMs).toISOString().replace(/\.\d+Z/, "+00:00"));
  const body = { query: "", filter: { chat_ids: [message.chat_id], time_range: { start_time, end_time } } };
  const hits = listRecords(await context.sendRequest("im.v1.message.search", { body }, "user"), "items.meta_data");
  return hits.some(({ message_id, chat_id }) => message_id === message.message_id && chat_id === message.chat_id);
}

export const INBOX_ASSUMPTIONS: readonly Assumption[] = [{
  name: "chat_list_has_direct_chats",
  statement: "With `types=p2p,group`, a user's chat list has direct chats, with the `chat_mode` `p2p`.",
  method: "Looks for the chat of a direct message in the list.",
  async run(context) {
    const request = { body: { query: "", filter: { chat_type: "p2p" } } };
    const [id] = listValues(
      await context.sendRequest("im.v1.message.search", request, "user"),
      "items.meta_data.chat_id",
    );
    if (!id) return;
    const chats = await listChats(context, { types: "p2p,group", page_size: 100 });
    if (chats.some(({ chat_mode }) => chat_mode === "p2p")) return true;
    return chats.length < 100 ? false : undefined;
  },
}, {
  name: "activity_order_follows_messages",
  statement: "In activity order, no chat has a newer message than all of the five chats before it.",
  method: "Reads the newest message of the ten most active chats.",
  async run(context) {
    const times: number[] = [];
    for (const { chat_id } of await listChats(context, { types: "p2p,group", page_size: 10 })) {
      const query = { container_id_type: "chat", container_id: chat_id, sort_type: "ByCreateTimeDesc", page_size: 1 };
      const reply = await context.sendRequest("im.v1.message.list", { query }, "user");
      times.push(Number(listValues(reply, "items.create_time")[0] ?? 0));
    }
    if (times.length <= MAX_ORDER_ERROR) return;
    return times.slice(MAX_ORDER_ERROR)
      .every((time, index) => time <= Math.max(...times.slice(index, index + MAX_ORDER_ERROR)));
  },
}, {
  name: "filter_search_needs_no_keyword",
  statement: "`im/v1/messages/search` finds a message by its chat and an ISO 8601 range, with no keyword.",
  method: "Searches for a listed message that is over an hour old.",
  run: (context) => isFoundByFilter(context, ({ parent_id }) => !parent_id),
}, {
  name: "search_finds_thread_replies",
  statement: "`im/v1/messages/search` finds thread replies.",
  method: "Searches for a listed thread reply that is over an hour old.",
  run: (context) => isFoundByFilter(context, ({ thread_id, parent_id }) => Boolean(thread_id && parent_id)),
}, {
  name: "read_status_has_is_read",
  statement: "Each item of `messages/read_status` has `message_id` and a boolean `is_read`.",
  method: "Inspects the replies to `im.list_inbox`.",
  run: (context) =>
    checkSamples(
      listReplyRecords(context, "im.v1.message.readStatus", "items"),
      ({ message_id, is_read }) => typeof message_id === "string" && typeof is_read === "boolean",
    ),
}];
