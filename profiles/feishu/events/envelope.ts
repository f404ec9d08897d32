import type { IncomingEvent } from "../../../src/declaration/event_protocol.ts";
import { getByPath, isRecord } from "../../../src/utils/json.ts";

const CALLBACK_TYPES = ["card.action.trigger", "url.preview.get"];
const MAX_ID_LENGTH = 256;

const isId = (value: unknown): value is string =>
  typeof value === "string" && value.length > 0 && value.length <= MAX_ID_LENGTH;

/** Schema 1.0 has seconds, schema 2.0 has milliseconds, and a callback has microseconds. */
function parseTime(value: unknown): number {
  const time = Number(value);
  if (!(time > 0 && time < 8e15)) return Date.now();
  return Math.floor(time < 1e11 ? time * 1000 : time < 1e14 ? time : time / 1000);
}

/** Parses an event of schema 2.0, or of schema 1.0, which approval events still use. */
export function parseEvent(body: unknown): IncomingEvent | undefined {
  if (!isRecord(body) || !isRecord(body.event)) return;
  const { token: _token, ...envelope } = body;
  const { token: _headerToken, ...header } = isRecord(body.header) ? body.header : {};
  const { event_id: id = body.uuid, event_type: type = body.event.type, app_id: appId = body.event.app_id } = header;
  if (!isId(id) || !isId(type)) return;
  // Feishu can deliver one message again under a new event id.
  const messageId = type === "im.message.receive_v1" && getByPath(body, ["event", "message", "message_id"]);
  return {
    key: isId(messageId) ? `message:${messageId}` : `event:${id}`,
    type,
    appId: appId ? String(appId) : undefined,
    time: parseTime(header.create_time ?? body.ts),
    isCallback: CALLBACK_TYPES.includes(type),
    payload: isRecord(body.header) ? { ...envelope, header } : envelope,
  };
}
