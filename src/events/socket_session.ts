import type { EventSocket } from "../core/event_hub.ts";
import type { ConnectionEndpoint } from "../declaration/event_protocol.ts";
import type { UnknownRecord } from "../utils/json.ts";
import { FragmentBuffer } from "./fragments.ts";

const OPEN_TIMEOUT_MS = 15_000;
/** A connection that sends nothing for this long after a ping, or for a whole ping interval, is considered dead. */
const PONG_TIMEOUT_MS = 30_000;
/** How long a local close waits to answer the deliveries that are being handled. A callback is never redelivered. */
const DRAIN_TIMEOUT_MS = 3000;

export interface SessionOptions {
  endpoint: ConnectionEndpoint;
  signal: AbortSignal;
  /** Handles a complete body, and returns a callback's response. If it throws, the platform is asked to redeliver. */
  receiveBody(body: string): Promise<UnknownRecord | undefined>;
  onOpen(): void;
  reportError(error: unknown): void;
}

/** Serves `socket` until it closes, stops answering pings or `signal` aborts. Returns the reason, and never throws. */
export async function runSocketSession(socket: EventSocket, options: SessionOptions): Promise<string> {
  const { endpoint, signal, receiveBody, onOpen, reportError } = options;
  const { promise: ended, resolve: endSession } = Promise.withResolvers<string>();
  const listeners = new AbortController();
  const fragments = new FragmentBuffer();
  const inFlight = new Set<Promise<unknown>>();
  let drainTimer: ReturnType<typeof setTimeout> | undefined;
  let { pingIntervalMs } = endpoint;
  let pingTimer: ReturnType<typeof setTimeout> | undefined;
  let silenceTimer = setTimeout(endSession, OPEN_TIMEOUT_MS, `The socket did not open within ${OPEN_TIMEOUT_MS} ms.`);

  function sendPing(): void {
    const timeoutMs = Math.min(PONG_TIMEOUT_MS, pingIntervalMs);
    silenceTimer = setTimeout(endSession, timeoutMs, `The server did not answer a ping within ${timeoutMs} ms.`);
    pingTimer = setTimeout(sendPing, pingIntervalMs);
    socket.send(endpoint.ping);
  }

  async function receiveMessage(data: ArrayBuffer): Promise<void> {
    const { fragment, pingIntervalMs: newIntervalMs = pingIntervalMs } = endpoint.decodeFrame(new Uint8Array(data));
    pingIntervalMs = newIntervalMs;
    const body = fragment && fragments.addFragment(fragment);
    if (!fragment || body === undefined) return;
    const startedAt = Date.now();
    const outcome = await receiveBody(body).then((response) => ({ isHandled: true, response }), (error) => {
      if (!signal.aborted) reportError(error);
      return { isHandled: false };
    });
    if (!listeners.signal.aborted) socket.send(fragment.encodeAck({ ...outcome, durationMs: Date.now() - startedAt }));
  }

  // `event` is not typed as `Event`, because the Deno and Node declarations of that type conflict.
  const addListener = (target: EventTarget, type: string, listener: (event: object) => void): void =>
    target.addEventListener(type, listener, { signal: listeners.signal });
  socket.binaryType = "arraybuffer";
  addListener(socket, "open", () => {
    clearTimeout(silenceTimer);
    sendPing();
    onOpen();
  });
  addListener(socket, "message", (event) => {
    clearTimeout(silenceTimer);
    const { data } = event as MessageEvent;
    if (typeof data !== "string") {
      const task: Promise<unknown> = receiveMessage(data).catch(reportError).then(() => inFlight.delete(task));
      inFlight.add(task);
    }
  });
  // The error's own message is omitted, because it can contain the URL, which is a credential.
  addListener(socket, "error", () => endSession("The socket failed."));
  addListener(socket, "close", () => endSession("The server closed the socket."));
  addListener(signal, "abort", () => {
    const finishDrain = (): void => endSession("The connection was closed locally.");
    drainTimer = setTimeout(finishDrain, DRAIN_TIMEOUT_MS);
    Promise.all(inFlight).then(finishDrain);
  });

  const reason = await ended;
  listeners.abort();
  for (const timer of [pingTimer, silenceTimer, drainTimer]) clearTimeout(timer);
  socket.close();
  return reason;
}
