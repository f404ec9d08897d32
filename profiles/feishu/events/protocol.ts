import type { EventProtocol } from "../../../src/declaration/event_protocol.ts";
import { parseEvent } from "./envelope.ts";
import { requestEndpoint } from "./long_connection.ts";
import { readWebhook } from "./webhook.ts";

/** The event delivery of Feishu and Lark. */
export const eventProtocol: EventProtocol = { parseEvent, readWebhook, requestEndpoint };
