import { ToolError } from "../../../core/errors.ts";
import { parseJson, type UnknownRecord } from "../../../utils/json.ts";
import type { Assumption, CheckContext } from "../../suite.ts";
import { catchRejection, checkSamples, listRecords, listReplyRecords, listValues } from "../fixtures.ts";
import { isReplayed } from "./replay.ts";

const USER_TOKEN_UNSUPPORTED_CODE = 99991668;

const parseContent = (message: unknown): unknown => parseJson(String(listValues(message, "body.content")[0]));

const listMessages = (context: CheckContext, type: string): UnknownRecord[] =>
  listReplyRecords(context, "im.v1.message.list", "items").filter(({ msg_type }) => msg_type === type);

export const CHAT_ASSUMPTIONS: readonly Assumption[] = [{
  name: "post_content_v2",
  statement: "A post's `content_v2`, where present, is a list of paragraphs that has the Markdown source.",
  method: "Sends the user a Markdown post, and reads it back.",
  creates: ["message"],
  async run({ callTool, sendRequest, title, userId }) {
    const { message_id } = await callTool("im.send_message", { to: userId, text: `**${title}**\n\n- item` });
    const reply = await sendRequest("im.v1.message.get", { path: { message_id } });
    const paragraphs = listValues(parseContent(reply.items), "content_v2");
    if (paragraphs.length === 0) return;
    return paragraphs.every(Array.isArray) && listValues(paragraphs, "text").join("\n").includes(`**${title}**`);
  },
}, {
  name: "post_files",
  statement: "A post lists its attachments in `files`, each with `file_key` and `file_name`.",
  method: "Inspects the posts of the discovered chat.",
  run: (context) =>
    checkSamples(
      listMessages(context, "post").flatMap((post) => listRecords(parseContent(post), "files")),
      ({ file_key, file_name }) => typeof file_key === "string" && typeof file_name === "string",
    ),
}, {
  name: "message_key_replays",
  statement: "A repeated `uuid` returns the first message.",
  method: "Sends the user one message twice.",
  creates: ["message", "message"],
  run(context) {
    const content = JSON.stringify({ text: context.title });
    const body = { receive_id: context.userId, msg_type: "text", content, uuid: crypto.randomUUID() };
    const request = { query: { receive_id_type: "open_id" }, body };
    return isReplayed(context, { endpoint: "im.v1.message.create", request, idPath: "message_id" });
  },
}, {
  name: "user_downloads_attachment",
  statement: "A user's token can download a message's attachment.",
  method: "Downloads an image of the discovered chat as the user.",
  async run(context) {
    const [message] = listMessages(context, "image").filter(({ deleted }) => !deleted);
    if (!message) return;
    const path = { message_id: message.message_id, file_key: listValues(parseContent(message), "image_key")[0] };
    try {
      await context.sendRequest("im.v1.messageResource.get", { path, query: { type: "image" } }, "user");
      return true;
    } catch (error) {
      if (error instanceof ToolError && error.info.api_code === USER_TOKEN_UNSUPPORTED_CODE) return false;
      throw error;
    }
  },
}, {
  name: "card_content_can_be_resent",
  statement: "A card that is read as `user_card_content` keeps its mention ids, and is accepted as an update.",
  method: "The app sends the user a card with a mention, reads it, and updates it with what it read.",
  creates: ["message"],
  async run({ sendRequest, title, userId }) {
    const card = {
      schema: "2.0",
      body: { elements: [{ tag: "markdown", content: `${title} <at id=${userId}></at>` }] },
    };
    const body = { receive_id: userId, msg_type: "interactive", content: JSON.stringify(card) };
    const { message_id } = await sendRequest(
      "im.v1.message.create",
      { query: { receive_id_type: "open_id" }, body },
      "tenant",
    );
    const path = { message_id };
    const query = { card_msg_content_type: "user_card_content" };
    const [content] = listValues(
      await sendRequest("im.v1.message.get", { path, query }, "tenant"),
      "items.body.content",
    );
    return String(content).includes(userId) &&
      await catchRejection(sendRequest("im.v1.message.patch", { path, body: { content } }, "tenant")) !== undefined;
  },
}, {
  name: "repeated_reaction_is_not_added",
  statement: "A repeated reaction does not create a second one.",
  method: "Reacts twice to a message to the user, and lists the reactions.",
  creates: ["message"],
  async run({ callTool, sendRequest, title, userId }) {
    const { message_id } = await callTool("im.send_message", { to: userId, text: title });
    const request = { path: { message_id }, body: { reaction_type: { emoji_type: "OK" } } };
    await sendRequest("im.v1.messageReaction.create", request);
    await catchRejection(sendRequest("im.v1.messageReaction.create", request));
    return listRecords(await callTool("im.list_reactions", { message: message_id }), "items").length === 1;
  },
}, {
  name: "message_search_in_seconds",
  statement: "The time range of a message search is in seconds.",
  method: "Repeats a search that has results, with a range that ends tomorrow.",
  async run({ callTool }) {
    const hasResults = async (range: UnknownRecord): Promise<boolean> =>
      listRecords(await callTool("im.search_messages", { query: "a", max_items: 1, ...range }), "items").length > 0;
    return await hasResults({}) ? await hasResults({ since: "2016-01-01", until: "tomorrow" }) : undefined;
  },
}, {
  name: "member_sees_chat_mode",
  statement: "A member's reply for a group has `chat_mode` or `moderation_permission`.",
  method: "Reads the discovered chat.",
  async run({ getValue, sendRequest }) {
    const chat = await sendRequest("im.v1.chat.get", { path: { chat_id: await getValue("chat") } });
    return Boolean(chat.chat_mode ?? chat.moderation_permission);
  },
}, {
  name: "non_member_sees_no_chat_mode",
  statement: "A non-member's reply for a group has neither `chat_mode` nor `moderation_permission`.",
  method: "It needs a public group that the caller is not in.",
}, {
  name: "topic_list_omits_replies",
  statement: "`only_thread_root_messages` omits the replies in a topic group.",
  method: "Lists the discovered chat with and without it, if that is a topic group with a reply.",
  async run({ getValue, sendRequest }) {
    const chat_id = await getValue("chat");
    if ((await sendRequest("im.v1.chat.get", { path: { chat_id } })).chat_mode !== "topic") return;
    async function hasReplies(only_thread_root_messages: boolean): Promise<boolean> {
      const query = { container_id_type: "chat", container_id: chat_id, only_thread_root_messages };
      return listValues(await sendRequest("im.v1.message.list", { query }), "items.root_id").some(Boolean);
    }
    return await hasReplies(false) ? !await hasReplies(true) : undefined;
  },
}, {
  name: "basic_batch_returns_open_id",
  statement: "`users/basic_batch` returns the requested open_id as `user_id`.",
  method: "Inspects the replies to the look-ups of senders' names.",
  run: (context) =>
    checkSamples(
      listReplyRecords(context, "contact.v3.user.basicBatch", "users"),
      ({ user_id }) => String(user_id).startsWith("ou_"),
    ),
}, {
  name: "template_card_is_not_expanded",
  statement: "A template card reads back with the type `template`.",
  method: "It needs a template from the card builder.",
}, {
  name: "card_decodes_entities",
  statement: "The Markdown of a schema 1.0 card decodes numeric entities.",
  method: "A person must look at the card.",
}, {
  name: "post_image_has_own_size",
  statement: "A post's image without a width and height is shown at its own size.",
  method: "A person must look at the post.",
}, {
  name: "permanent_link_has_no_expiry",
  statement: "A permanent invitation link has no `expire_time` that reads as a date.",
  method: "It needs a new group, which write mode does not create.",
}];
