/**
 * The server side of the long connection.
 * @module
 */
import { decodeFrame, encodeFrame, FRAME_METHODS } from "../../../profiles/feishu/events/frames.ts";
import type { EventSocket } from "../../core/event_hub.ts";
import type { UnknownRecord } from "../../utils/json.ts";

const SERVICE_ID = 7;

type Outcome = { isAcknowledged: boolean; response?: UnknownRecord };

const decodeJson = (bytes?: Uint8Array): UnknownRecord => JSON.parse(new TextDecoder().decode(bytes));

/** One end of an in-memory WebSocket. */
class MemorySocket extends EventTarget implements EventSocket {
  binaryType = "arraybuffer";
  peer?: MemorySocket;

  send(data: Uint8Array<ArrayBuffer>): void {
    const { peer } = this;
    queueMicrotask(() => peer?.dispatchEvent(new MessageEvent("message", { data: data.slice().buffer })));
  }

  close(): void {
    for (const socket of this.peer ? [this, this.peer] : []) {
      socket.peer = undefined;
      queueMicrotask(() => socket.dispatchEvent(new Event("close")));
    }
  }
}

/** Returns the client end of a new in-memory WebSocket, and passes the server end to `accept` when it opens. */
export function createSocketPair(accept: (socket: EventSocket) => void): EventSocket {
  const client = new MemorySocket();
  const server = new MemorySocket();
  client.peer = server;
  server.peer = client;
  queueMicrotask(() => {
    accept(server);
    client.dispatchEvent(new Event("open"));
  });
  return client;
}

export class SocketServer {
  hasConnected = false;
  /** Each open socket, with the resolvers of its unacknowledged deliveries by id. */
  readonly #connections = new Map<EventSocket, Map<string, (outcome: Outcome) => void>>();
  readonly #connectionWaiters: (() => void)[] = [];
  #deliveryCount = 0;

  get connectionCount(): number {
    return this.#connections.size;
  }

  acceptSocket(socket: EventSocket): void {
    const pending = new Map<string, (outcome: Outcome) => void>();
    this.hasConnected = true;
    this.#connections.set(socket, pending);
    socket.binaryType = "arraybuffer";
    socket.addEventListener("message", (event) => {
      if (!this.#connections.has(socket)) return;
      const { headers, payload } = decodeFrame(new Uint8Array((event as MessageEvent).data));
      if (headers.type === "ping") {
        return socket.send(
          encodeFrame({ service: SERVICE_ID, method: FRAME_METHODS.control, headers: { type: "pong" } }),
        );
      }
      const { code, data } = decodeJson(payload);
      const response = typeof data === "string" ? decodeJson(Uint8Array.fromBase64(data)) : undefined;
      pending.get(headers.message_id)?.({ isAcknowledged: code === 200, response });
      pending.delete(headers.message_id);
    });
    for (const type of ["close", "error"]) socket.addEventListener(type, () => this.#removeSocket(socket));
    for (const resolve of this.#connectionWaiters.splice(0)) resolve();
  }

  async waitForConnection(): Promise<void> {
    if (this.#connections.size === 0) await new Promise<void>((resolve) => this.#connectionWaiters.push(resolve));
  }

  dropConnections(): void {
    for (const socket of this.#connections.keys()) {
      this.#removeSocket(socket);
      socket.close();
    }
  }

  /** Sends `payload` to one random connection, in frames of at most `fragmentBytes`. */
  sendEvent(payload: UnknownRecord, fragmentBytes: number): Promise<Outcome> {
    if (this.#connections.size === 0) return Promise.resolve({ isAcknowledged: false });
    const [socket, pending] = [...this.#connections][Math.floor(Math.random() * this.#connections.size)];
    const bytes = new TextEncoder().encode(JSON.stringify(payload));
    const message_id = `delivery${++this.#deliveryCount}`;
    const count = Math.ceil(bytes.length / fragmentBytes);
    for (let index = 0; index < count; index++) {
      socket.send(encodeFrame({
        service: SERVICE_ID,
        method: FRAME_METHODS.data,
        headers: { type: "event", message_id, sum: String(count), seq: String(index), trace_id: message_id },
        payload: bytes.subarray(index * fragmentBytes, (index + 1) * fragmentBytes),
      }));
    }
    return new Promise((resolve) => pending.set(message_id, resolve));
  }

  #removeSocket(socket: EventSocket): void {
    for (const resolve of this.#connections.get(socket)?.values() ?? []) resolve({ isAcknowledged: false });
    this.#connections.delete(socket);
  }
}
