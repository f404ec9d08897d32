/**
 * The wire formats in which a platform delivers events. The engine owns storage, timers and reconnection.
 * @module
 */
import type { UnknownRecord } from "../utils/json.ts";

/** An event or a callback, as the platform sent it. */
export interface IncomingEvent {
  /** The de-duplication key, which is the same for every delivery of the event. */
  key: string;
  /** The platform's name for the event type. */
  type: string;
  /** The id of the app that it was sent to. */
  appId?: string;
  /** When it occurred, in epoch milliseconds. */
  time: number;
  /** Whether the platform shows the response to a user, as for a click on a card. */
  isCallback: boolean;
  /** The decrypted body, without the verification token. */
  payload: UnknownRecord;
}

/** An HTTP request to the webhook route. */
export interface WebhookRequest {
  /** The HTTP headers. */
  headers: Headers;
  /** The raw body, which the signature covers. */
  body: Uint8Array<ArrayBuffer>;
}

/** An authenticated event, or the response to a request that is a URL check or is rejected. */
export type WebhookResult = { event: IncomingEvent } | { status: number; body: UnknownRecord };

/** One part of an event on a long connection. */
export interface EventFragment {
  /** Shared by the fragments of one delivery. */
  deliveryId: string;
  /** Zero-based. */
  index: number;
  /** The number of fragments in the delivery. */
  count: number;
  /** This fragment's part of the body. */
  bytes: Uint8Array;
  /** Encodes the acknowledgement of the whole delivery. If `isHandled` is false, the platform delivers it again. */
  encodeAck(outcome: { isHandled: boolean; response?: UnknownRecord; durationMs: number }): Uint8Array<ArrayBuffer>;
}

/** The address and frame codec of one long connection. */
export interface ConnectionEndpoint {
  /** The WebSocket URL, which is a credential. */
  url: string;
  /** The interval between pings that the platform requests. */
  pingIntervalMs: number;
  /** The encoded ping frame. */
  ping: Uint8Array<ArrayBuffer>;
  /** Decodes a binary message. Throws if it is malformed. */
  decodeFrame(bytes: Uint8Array): { fragment?: EventFragment; pingIntervalMs?: number };
}

/** A platform's event delivery. `credentials` are the app's, by option name. */
export interface EventProtocol {
  /** Authenticates and decrypts a webhook request. */
  readWebhook(request: WebhookRequest, credentials: Record<string, string | undefined>): Promise<WebhookResult>;
  /** Parses the JSON body of a delivery. Returns undefined if it is not an event. */
  parseEvent(body: unknown): IncomingEvent | undefined;
  /** Requests a new long connection with `post`, which sends JSON to a route. Throws if the platform refuses. */
  requestEndpoint(
    post: (route: string, body: UnknownRecord) => Promise<Response>,
    credentials: Record<string, string | undefined>,
  ): Promise<ConnectionEndpoint>;
}
