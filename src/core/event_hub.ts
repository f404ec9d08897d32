/**
 * The interface to an app's events. `src/events/` implements it, and is imported only if events are enabled.
 * @module
 */
import type { IncomingEvent } from "../declaration/event_protocol.ts";
import type { UnknownRecord } from "../utils/json.ts";
import type { Store } from "./store.ts";

/** An event in the log. */
export interface LoggedEvent extends Pick<IncomingEvent, "key" | "type" | "time" | "payload"> {
  /** The position after this event. */
  cursor: string;
}

/** Consecutive events of the log. */
export interface EventPage {
  /** In order of arrival. */
  events: LoggedEvent[];
  /** The position after the last event, or the requested cursor if there is none. */
  cursor: string;
}

/** One app's events in order of arrival, each stored once. */
export interface EventLog {
  /** Resolves when `event` is stored, with false if an event with its `key` already was. */
  append(event: Omit<LoggedEvent, "cursor">): Promise<boolean>;
  /** Returns the position after the newest event. */
  getLatestCursor(): Promise<string>;
  /**
   * Returns up to `limit` events after `cursor`, 100 by default. If there is none, it waits for one until `timeoutMs`,
   * 0 by default, has passed or `signal` aborts, and then returns an empty page. Throws a `ToolError` if `cursor` is
   * malformed, or if an event after it has expired; the latter has `oldest_cursor`, from which reading can continue.
   */
  read(cursor: string, options?: { limit?: number; timeoutMs?: number; signal?: AbortSignal }): Promise<EventPage>;
}

/**
 * Answers a callback within the platform's time limit. A callback that a handler answers is not logged; undefined passes
 * it to the next handler, and then to the log. It runs in the process that received the callback, which can be any
 * process that shares `store`.
 */
export type CallbackHandler = (
  callback: IncomingEvent,
  context: { store: Store; appId: string },
) => Promise<UnknownRecord | undefined>;

/** The toolkit's options that an {@link EventHub} uses. */
export interface EventHubOptions {
  /** Holds the log, and the lease on the long connection. */
  store: Store;
  /** Tried in order for each callback. */
  callbackHandlers?: readonly CallbackHandler[];
  /** Receives connection and delivery failures. `console.error` by default. */
  onError?: (message: string) => void;
}

/** An app's event log, and the source that appends to it. */
export interface EventHub {
  /** The log, which all processes with the same store share. */
  readonly log: EventLog;
  /**
   * Opens the long connection, or stands by while another process holds it, until `close`. It resolves after the first
   * attempt or 5 s, and does nothing in webhook mode. Call it before waiting for an event or a callback.
   */
  connect(): Promise<void>;
  /** Returns the reason why the long connection is down, in whichever process holds it, if its last attempt failed. */
  getConnectionError(): Promise<string | undefined>;
  /** Handles a request to the webhook route. */
  handleWebhook(request: Request): Promise<Response>;
  /** Closes the long connection, so that another process can take it over. `connect` reopens it. */
  close(): Promise<void>;
}

/** The subset of the standard `WebSocket` that a long connection uses. */
export interface EventSocket extends EventTarget {
  /** Set to `arraybuffer`. */
  binaryType: string;
  /** Sends one binary message. */
  send(data: Uint8Array<ArrayBuffer>): void;
  /** Starts the closing handshake. */
  close(): void;
}
