/**
 * Renders message content as Markdown. The content is a JSON string whose schema depends on `msg_type`.
 * @module
 */
import { formatTime } from "../../../src/handler/time/format.ts";
import { isRecord, parseJson, type UnknownRecord } from "../../../src/utils/json.ts";
import type { Api } from "../types.ts";
import { formatPlaceholder, type RenderContext, renderRichText, toArray, toText } from "./rich_text.ts";

export type RawMessage = Api["im.v1.message.list"]["item"];

const MAX_TIMESTAMP_MS = 253_402_300_800_000;

function renderSystemNotice(content: UnknownRecord, context: RenderContext): string {
  const text = toText(content.template).replace(
    /\{(\w+)\}/g,
    (_, name) =>
      toArray(content[name]).map((value) => toText(isRecord(value) && value.text) || renderRichText(value, context))
        .join(", "),
  );
  return formatPlaceholder(text || "notice");
}

function renderBody(type: string, content: UnknownRecord, context: RenderContext): string {
  switch (type) {
    case "text":
    case "hongbao":
      return toText(content.text);
    case "post":
      return renderRichText(content, context);
    case "interactive":
      return `[card] ${renderRichText(content, context) || (content.data ? JSON.stringify(content.data) : "")}`.trim();
    case "image":
      return context.formatAttachment("image", content.image_key);
    case "file":
    case "audio":
    case "media":
      return context.formatAttachment(
        `${type === "media" ? "video" : type} ${toText(content.file_name)}`,
        content.file_key,
      );
    case "folder":
      return formatPlaceholder("folder", content.file_name);
    case "share_chat":
      return formatPlaceholder("shared chat", content.chat_id);
    case "share_user":
      return formatPlaceholder("shared contact", content.user_id);
    case "calendar":
    case "general_calendar":
    case "share_calendar_event":
      return formatPlaceholder(
        "event",
        content.summary,
        [content.start_time, content.end_time].map(context.formatTimestamp).join("/"),
      );
    case "todo": {
      const due = context.formatTimestamp(content.due_time);
      return formatPlaceholder("task", renderRichText(content.summary, context), due && `due ${due}`, content.task_id);
    }
    case "vote":
      return formatPlaceholder("poll", `${toText(content.topic)}:`, toArray(content.options).map(toText).join(" / "));
    case "video_chat":
      return formatPlaceholder("call", content.topic, context.formatTimestamp(content.start_time));
    case "location":
      return formatPlaceholder("location", content.name, content.address);
    case "system":
      return renderSystemNotice(content, context);
    case "merge_forward":
      return formatPlaceholder("forwarded messages");
    default:
      return formatPlaceholder(type, renderRichText(content, context));
  }
}

/** Returns the text of `message`. Mentions are rendered as `@name`, and files as `[file a.pdf message:MESSAGE/KEY]`. */
export function renderContent(message: RawMessage, timeZone: string): string {
  if (message.deleted) return "[recalled]";
  const { message_id, msg_type: type = "unknown", mentions = [], body } = message;
  const names = new Map(mentions.flatMap(({ key, id, name }) => [[key, name || id], [id, name || id]]));
  // Feishu does not allow downloads from a card or a merge-forwarded message.
  const isFetchable = type !== "interactive" && !message.upper_message_id;
  const context: RenderContext = {
    getName: (key) => names.get(key),
    formatAttachment: (label, key) =>
      formatPlaceholder(label.trim(), isFetchable && key && `message:${message_id}/${toText(key)}`),
    formatTimestamp: (ms) =>
      Number(toText(ms)) > 0 && Number(ms) < MAX_TIMESTAMP_MS ? formatTime(Number(ms), timeZone) : "",
  };
  const content = parseJson(body?.content ?? "");
  const text = renderBody(type, isRecord(content) ? content : { text: body?.content }, context);
  return text.replace(/@_(user_\d+|all\b)/g, (key) => {
    const name = names.get(key) ?? (key === "@_all" ? "all" : undefined);
    return name ? `@${name}` : key;
  });
}
