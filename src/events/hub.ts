/**
 * Connects an app's event source, a webhook or a long connection, to its callback handlers and its log.
 * @module
 */
import { bodyLimit } from "hono/body-limit";
import { Hono } from "hono/tiny";
import { Deadline } from "../core/deadline.ts";
import type { EventHub, EventHubOptions, EventLog, EventSocket } from "../core/event_hub.ts";
import type { ToolProvider } from "../core/provider.ts";
import type { ConnectionEndpoint, EventProtocol, IncomingEvent } from "../declaration/event_protocol.ts";
import { parseJson, type UnknownRecord } from "../utils/json.ts";
import { truncateText } from "../utils/text.ts";
import { StoredEventLog } from "./log.ts";
import { LongConnection, readConnectionError } from "./long_connection.ts";

/** Several times the largest message, 150 KB, after JSON escaping, encryption and base64. */
const MAX_WEBHOOK_BYTES = 2 ** 20;
/** Further events are not acknowledged, so a slow store cannot exhaust the memory. */
const MAX_QUEUED_EVENTS = 20_000;
const ENDPOINT_TIMEOUT_SECONDS = 15;
const FIRST_ATTEMPT_TIMEOUT_MS = 5000;

/** The parts of an app that its event source uses. */
export interface EventApp extends Pick<ToolProvider, "id" | "settings" | "credentials" | "secrets" | "fetch"> {
  createWebSocket?: (url: string) => EventSocket;
}

/** Requests the address of a new long connection, without opening it. Throws if the platform refuses. */
export function requestEndpoint(
  { fetch: fetchUrl = fetch, settings, credentials }: EventApp,
  protocol: EventProtocol,
  signal?: AbortSignal,
): Promise<ConnectionEndpoint> {
  return new Deadline(ENDPOINT_TIMEOUT_SECONDS, signal).runWithTimeout(Infinity, (requestSignal) => {
    const postJson = (route: string, body: UnknownRecord): Promise<Response> =>
      fetchUrl(settings.baseUrl + route, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(body),
        redirect: "manual",
        signal: requestSignal,
      });
    return protocol.requestEndpoint(postJson, credentials);
  });
}

/** The events of one app in one store. */
export class AppEventHub implements EventHub {
  readonly log: EventLog;
  readonly #app: EventApp;
  readonly #protocol: EventProtocol;
  readonly #options: EventHubOptions;
  readonly #webhookRouter = new Hono();
  #connection?: LongConnection;
  #queue: Promise<unknown> = Promise.resolve();
  #queuedCount = 0;

  constructor(app: EventApp, protocol: EventProtocol, options: EventHubOptions) {
    this.log = new StoredEventLog(options.store, app.id);
    this.#app = app;
    this.#protocol = protocol;
    this.#options = options;
    const sizeError = { error: "invalid_request", error_description: `The body exceeds ${MAX_WEBHOOK_BYTES} bytes.` };
    const limitBody = bodyLimit({ maxSize: MAX_WEBHOOK_BYTES, onError: (context) => context.json(sizeError, 413) });
    this.#webhookRouter.all("*", limitBody, (context) => this.#receiveWebhook(context.req.raw));
  }

  async connect(): Promise<void> {
    if (this.#app.settings.events !== "websocket") return;
    this.#connection ??= new LongConnection({
      store: this.#options.store,
      appId: this.#app.id,
      requestEndpoint: (signal) => requestEndpoint(this.#app, this.#protocol, signal),
      createSocket: this.#app.createWebSocket ?? ((url) => new WebSocket(url)),
      receiveBody: (body) => this.#receiveSocketBody(body),
      describeError: (error) => this.#describeError(error),
      reportError: (error) => this.#reportError(error),
    });
    await this.#connection.waitForFirstAttempt(FIRST_ATTEMPT_TIMEOUT_MS);
  }

  async getConnectionError(): Promise<string | undefined> {
    if (this.#app.settings.events !== "websocket") return;
    return this.#connection?.error ?? await readConnectionError(this.#options.store, this.#app.id);
  }

  async handleWebhook(request: Request): Promise<Response> {
    return await this.#webhookRouter.fetch(request);
  }

  async close(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    await connection?.close();
    await this.#queue;
  }

  #describeError(error: unknown): string {
    const message = error instanceof Error ? error.message : String(error);
    return this.#app.secrets.reduce((text, secret) => text.replaceAll(secret, "[redacted]"), message);
  }

  #reportError(error: unknown): void {
    const { onError = console.error } = this.#options;
    try {
      onError(`Events of ${this.#app.id}: ${this.#describeError(error)}`);
    } catch {
      // An error in the logger cannot be reported, and must not end the connection.
    }
  }

  #isForOtherApp({ appId = this.#app.id }: IncomingEvent): boolean {
    return appId !== this.#app.id;
  }

  /** Resolves when a handler has answered `event` or the log has stored it. Only then may it be acknowledged. */
  async #receiveEvent(event: IncomingEvent): Promise<UnknownRecord | undefined> {
    const { store, callbackHandlers = [] } = this.#options;
    for (const answerCallback of event.isCallback ? callbackHandlers : []) {
      const response = await answerCallback(event, { store, appId: this.#app.id });
      if (response) return response;
    }
    await this.log.append(event);
  }

  async #receiveWebhook(request: Request): Promise<Response> {
    const body = new Uint8Array(await request.arrayBuffer());
    const result = await this.#protocol.readWebhook({ headers: request.headers, body }, this.#app.credentials);
    if (!("event" in result)) return Response.json(result.body, { status: result.status });
    if (this.#isForOtherApp(result.event)) {
      const description = `The event is for the app "${
        truncateText(result.event.appId!)
      }", which is not this server's.`;
      return Response.json({ error: "wrong_app", error_description: description }, { status: 403 });
    }
    try {
      return Response.json(await this.#receiveEvent(result.event) ?? {});
    } catch (error) {
      this.#reportError(error);
      return Response.json({ error: "server_error", error_description: "The event was not stored." }, { status: 500 });
    }
  }

  /** Events are stored one at a time, in order of arrival. A callback skips the queue, because a user waits for it. */
  async #receiveSocketBody(body: string): Promise<UnknownRecord | undefined> {
    const event = this.#protocol.parseEvent(parseJson(body));
    // A redelivery would be as unusable, so these are acknowledged.
    if (!event) return void this.#reportError(`Ignored a delivery of ${body.length} characters that is not an event.`);
    if (this.#isForOtherApp(event)) return void this.#reportError(`Ignored an event for the app ${event.appId}.`);
    if (event.isCallback) return await this.#receiveEvent(event);
    if (this.#queuedCount >= MAX_QUEUED_EVENTS) {
      throw new Error(`${MAX_QUEUED_EVENTS} events are waiting to be stored.`);
    }
    this.#queuedCount++;
    const stored = this.#queue.then(() => {
      if (!this.#connection) throw new Error("The connection was closed before the event was stored.");
      return this.#receiveEvent(event);
    });
    this.#queue = stored.catch(() => {}).then(() => this.#queuedCount--);
    return await stored;
  }
}
