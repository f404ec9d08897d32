/**
 * Delivers the tenant's events and callbacks, to a webhook or to a random long connection.
 * @module
 */
import type { EventSocket } from "../../core/event_hub.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { APP_ID } from "./api.ts";
import type { Chats } from "./chats/routes.ts";
import { createSocketPair, SocketServer } from "./event_sockets.ts";
import { postWebhook, type WebhookTarget } from "./event_webhook.ts";
import { DEMO_USER_ID } from "./people.ts";
import { APP_SECRET, type Router } from "./server.ts";

const CARD_CALLBACK = "card.action.trigger";
const SCHEMA_1_TYPES = ["approval_instance", "approval_task", "approval_cc"];

/** The outcome of one delivery. */
export interface EventDelivery {
  /** The event in its envelope. */
  payload: Record<string, unknown>;
  /** Whether the receiver acknowledged it. */
  isAcknowledged: boolean;
  /** The response to a callback: `{toast, card}`. */
  response?: Record<string, unknown>;
}

/**
 * The tenant's event delivery. `feishu({ ...sandbox.app, events: "websocket" })` connects to it in memory. The tenant's
 * own changes emit events too, without any subscription.
 */
export interface Events {
  /** If set, events are posted here instead of to a long connection. */
  webhook?: WebhookTarget;
  /** The maximum payload of one frame, in bytes. Larger events are fragmented. */
  fragmentBytes: number;
  /** The `PingInterval` that new connections receive, in seconds. */
  pingIntervalSeconds: number;
  /** The number of open long connections. */
  readonly connectionCount: number;
  /** Delivers `event` in its documented envelope. `header` overrides fields of a schema 2.0 header. */
  emit(type: string, event: object, header?: object): Promise<EventDelivery>;
  /** Delivers a complete envelope, such as the `payload` of an earlier delivery. */
  deliver(payload: Record<string, unknown>): Promise<EventDelivery>;
  /** Clicks a button with `value` on a message, as the open_id `operator`. A card in the response replaces the card. */
  clickCard(click: { messageId: string; operator?: string; value: unknown }): Promise<EventDelivery>;
  /** Resolves when every delivery so far has been acknowledged or has failed. */
  flush(): Promise<void>;
  /** Delivers the unacknowledged events again. A new connection does the same. Callbacks are never repeated. */
  redeliver(): Promise<void>;
  /** Resolves when a long connection is open. */
  waitForConnection(): Promise<void>;
  /** Serves a long connection on the open server side of a WebSocket, for a sandbox behind a real listener. */
  acceptSocket(socket: EventSocket): void;
  /** Closes every long connection. */
  dropConnections(): void;
}

/** Returns the tenant's event delivery, and a `createWebSocket` that connects to it in memory. */
export function serveEvents(
  router: Router,
  chats: Chats,
): { events: Events; createWebSocket(url: string): EventSocket } {
  const sockets = new SocketServer();
  const inFlight = new Set<Promise<unknown>>();
  const unacknowledged = new Set<UnknownRecord>();
  let webhookQueue: Promise<unknown> = Promise.resolve();
  let eventCount = 0;

  function createEnvelope(type: string, event: object, header?: object): UnknownRecord {
    const id = String(++eventCount).padStart(32, "0");
    const token = events.webhook?.verificationToken ?? "";
    const tenant = { app_id: APP_ID, tenant_key: "sandbox" };
    if (SCHEMA_1_TYPES.includes(type)) {
      return {
        ts: String(router.now() / 1000),
        uuid: id,
        token,
        type: "event_callback",
        event: { ...tenant, type, ...event },
      };
    }
    const create_time = `${router.now()}${type === CARD_CALLBACK ? "000" : ""}`;
    return {
      schema: "2.0",
      header: { event_id: id, event_type: type, create_time, token, ...tenant, ...header },
      event,
    };
  }

  async function sendPayload(payload: UnknownRecord): Promise<EventDelivery> {
    const { webhook, fragmentBytes } = events;
    const outcome = webhook
      ? webhookQueue.then(() => postWebhook(webhook, payload, router.now()))
      : sockets.sendEvent(payload, fragmentBytes);
    if (webhook) webhookQueue = outcome;
    const delivery = { payload, ...await outcome };
    const isCallback = (payload.header as UnknownRecord | undefined)?.event_type === CARD_CALLBACK;
    if (!delivery.isAcknowledged && !isCallback) unacknowledged.add(payload);
    return delivery;
  }

  const events: Events = {
    fragmentBytes: 65_536,
    pingIntervalSeconds: 120,
    get connectionCount() {
      return sockets.connectionCount;
    },
    emit: (type, event, header) => events.deliver(createEnvelope(type, event, header)),
    deliver(payload) {
      const delivery: Promise<EventDelivery> = sendPayload(payload).finally(() => inFlight.delete(delivery));
      inFlight.add(delivery);
      return delivery;
    },
    async clickCard({ messageId, operator = DEMO_USER_ID, value }) {
      const message = chats.messages.find(({ message_id }) => message_id === messageId);
      const delivery = await events.emit(CARD_CALLBACK, {
        operator: { tenant_key: "sandbox", open_id: operator, union_id: operator.replace("ou_", "on_") },
        token: `c-sandbox${eventCount}`,
        action: { tag: "button", value },
        host: "im_message",
        context: { open_message_id: messageId, open_chat_id: message?.chat_id },
      });
      const card = delivery.response?.card as { type?: string; data?: unknown } | undefined;
      if (message && card?.type === "raw") message.content = JSON.stringify(card.data);
      return delivery;
    },
    async flush() {
      while (inFlight.size > 0) await Promise.all(inFlight);
    },
    async redeliver() {
      const payloads = [...unacknowledged];
      unacknowledged.clear();
      await Promise.all(payloads.map(events.deliver));
    },
    waitForConnection: () => sockets.waitForConnection(),
    acceptSocket(socket) {
      sockets.acceptSocket(socket);
      events.redeliver();
    },
    dropConnections: () => sockets.dropConnections(),
  };

  // An app that has never had a receiver has no subscription, so the tenant's changes are not kept for it.
  router.eventListeners.push((type, event) =>
    void ((events.webhook || sockets.hasConnected) && events.emit(type, event))
  );
  router.addPublicRoute("POST /callback/ws/endpoint", ({ body }, request) => {
    const { AppID, AppSecret } = Object(body);
    if (AppID !== APP_ID || AppSecret !== APP_SECRET) return Response.json({ code: 514, msg: "auth failed", data: {} });
    const url = `${new URL(request.url).origin.replace(/^http/, "ws")}/callback/ws?device_id=1&service_id=7`;
    const reconnection = { ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 30 };
    const ClientConfig = { PingInterval: events.pingIntervalSeconds, ...reconnection };
    return Response.json({ code: 0, msg: "", data: { URL: url, ClientConfig } });
  });
  return { events, createWebSocket: () => createSocketPair(events.acceptSocket) };
}
