/**
 * Converts a message to Feishu's response format. Unlike in the request format, mentions are placeholders, and a post
 * has no locale key and no Markdown nodes.
 * @module
 */
import { APP_ID, serializeUserIds } from "../api.ts";
import type { People } from "../people.ts";
import type { Chat, Message } from "./store.ts";

type Node = { tag: string; text?: string; user_id?: string; [property: string]: unknown };
type Post = { title?: string; content: Node[][] };

const MENTION = /<at user_id="(\w+)">[^<]*<\/at>/g;
const CODE_BLOCK = /\n?^(```.*\n[^]*?^```)$\n?/m;
const INLINE_MARKUP =
  /(`[^`]+`|@_user_\d+|@_all|\[[^[\]]+\]\([^()]+\)|\*{3}[^*]+\*{3}|\*\*[^*]+\*\*|\*[^*]+\*|~~[^~]+~~)/;
const STYLES: Record<string, string[]> = {
  "*": ["italic"],
  "**": ["bold"],
  "***": ["bold", "italic"],
  "~~": ["lineThrough"],
};
const CARD_MENTION = /<at id=(\w+)>/g;

function parseInlineMarkup(source: string): Node {
  const [, label, href] = /^\[(.*)\]\((.*)\)$/.exec(source) ?? [];
  if (href) return { tag: "a", text: label, href };
  if (source.startsWith("@_")) return { tag: "at", user_id: source, user_name: "" };
  const delimiter = /^[*~]+/.exec(source)![0];
  return { tag: "text", text: source.slice(delimiter.length, -delimiter.length), style: STYLES[delimiter] };
}

/** Converts an `md` node to other nodes. Lists and quotes become text. */
function parseMarkdownNode(markdown: string): Node[][] {
  const parseLine = (line: string): Node[] =>
    line.split(INLINE_MARKUP).flatMap((text, index) =>
      index % 2 && text[0] !== "`" ? parseInlineMarkup(text) : text ? { tag: "text", text } : []
    );
  return markdown.split(CODE_BLOCK).flatMap((part, index) => {
    if (index % 2 === 0) return part ? part.split("\n").map(parseLine) : [];
    const [opening, ...lines] = part.split("\n");
    return [[{ tag: "code_block", language: opening.slice(3).toUpperCase(), text: lines.slice(0, -1).join("\n") }]];
  });
}

function serializePost({ title = "", content }: Post, registerMention: (id: string) => string): object {
  const lines = content.flatMap((nodes) =>
    nodes[0]?.tag === "md"
      ? parseMarkdownNode(nodes[0].text!.replace(MENTION, (_, id) => registerMention(id)))
      : [nodes.map((node) => node.tag === "at" ? { ...node, user_id: registerMention(node.user_id!) } : node)]
  );
  return { title, content: lines };
}

function serializeContent({ msg_type, content, deleted }: Message, registerMention: (id: string) => string): string {
  const replaceMentions = (text: string): string => text.replace(MENTION, (_, id) => registerMention(id));
  if (deleted) return "This message was recalled";
  if (msg_type === "text") return JSON.stringify({ text: replaceMentions(JSON.parse(content).text) });
  if (msg_type === "post") {
    return JSON.stringify(serializePost(Object.values<Post>(JSON.parse(content))[0], registerMention));
  }
  for (const [, id] of content.matchAll(CARD_MENTION)) registerMention(id);
  return content;
}

/** Returns the lossy form of a card that a read returns by default: its title, and a text node for each element. */
function simplifyCard(content: string): string {
  const { header, body, elements = body?.elements ?? [] } = JSON.parse(content);
  const toParagraph = ({ content, text }: { content?: string; text?: { content?: string } }): Node[] => [
    { tag: "text", text: content ?? text?.content ?? "" },
  ];
  return JSON.stringify({ title: header?.title?.content ?? null, elements: elements.map(toParagraph) });
}

/** `query` is that of the read request, and selects the form of a card. */
export function serializeMessage(message: Message, people: People, query?: URLSearchParams): Record<string, unknown> {
  const { message_id, chat_id, msg_type, deleted, updated = false, parent_id, thread_id, sender, createdAt } = message;
  const mentions: object[] = [];
  const content = serializeContent(message, (id) => {
    if (id === "all") return "@_all";
    const key = `@_user_${mentions.length + 1}`;
    const name = people.all.find(({ open_id }) => open_id === id)?.name;
    mentions.push({ key, id, id_type: "open_id", name, tenant_key: "sandbox" });
    return key;
  });
  const isSimplified = msg_type === "interactive" && !deleted &&
    query?.get("card_msg_content_type") !== "user_card_content";
  const senderType = sender === APP_ID
    ? { id_type: "app_id", sender_type: "app" }
    : { id_type: "open_id", sender_type: "user" };
  return {
    message_id,
    root_id: parent_id,
    parent_id,
    thread_id,
    msg_type,
    create_time: String(createdAt),
    update_time: String(createdAt),
    deleted,
    updated,
    chat_id,
    sender: { id: sender, ...senderType, tenant_key: "sandbox" },
    body: { content: isSimplified ? simplifyCard(content) : content },
    mentions: mentions.length > 0 ? mentions : undefined,
  };
}

/** Returns the `im.message.receive_v1` event for a user's `message` in `chat`. */
export function serializeReceipt(message: Message, chat: Chat, people: People): object {
  const { message_id, root_id, parent_id, thread_id, create_time, update_time, chat_id, body, mentions } =
    serializeMessage(message, people);
  const isUser = (id: string): boolean => people.all.some(({ open_id }) => open_id === id);
  return {
    sender: { sender_id: serializeUserIds(message.sender), sender_type: "user", tenant_key: "sandbox" },
    message: {
      ...{ message_id, root_id, parent_id, thread_id, create_time, update_time, chat_id },
      chat_type: chat.name === undefined ? "p2p" : "group",
      message_type: message.msg_type,
      content: (body as { content: string }).content,
      mentions: (mentions as { key: string; id: string; name?: string }[] | undefined)?.map(({ key, id, name }) => (
        { key, id: serializeUserIds(id), mentioned_type: isUser(id) ? "user" : "bot", name, tenant_key: "sandbox" }
      )),
    },
  };
}
