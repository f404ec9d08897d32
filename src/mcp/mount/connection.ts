/**
 * Connections to a mounted server. Only this module uses the MCP client, which is loaded on first use.
 * @module
 */
import {
  Client,
  type ConnectOptions,
  isJSONRPCRequest,
  isJSONRPCResponse,
  type PriorDiscovery,
  ProtocolError,
  ProtocolErrorCode,
  SdkHttpError,
  type StandardSchemaV1,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
  UnauthorizedError,
} from "./sdk_client.ts";
import { isRecord, type UnknownRecord } from "../../utils/json.ts";
import { VERSION } from "../../utils/version.ts";
import { Deadline, waitForAbort } from "../../core/deadline.ts";
import { tooLarge } from "../../core/errors.ts";
import { limitResponseSize } from "../../http/body.ts";
import { KeyedSemaphore } from "../../core/semaphore.ts";
import type { MountSettings } from "./options.ts";

/** A tool definition from a server's `tools/list` result. Only `name` is validated. */
export type RemoteToolDefinition = UnknownRecord & { name: string };

/** The requests that a mount sends to its server. */
export interface RemoteClient {
  listTools(): Promise<RemoteToolDefinition[]>;
  callTool(definition: RemoteToolDefinition, args: UnknownRecord): Promise<UnknownRecord>;
}

/** The connection of one caller or conversation to a server. It connects on first use. */
export interface Connection {
  run<T>(deadline: Deadline, operation: (remote: RemoteClient) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

const MAX_TOOLS = 1000;
const MAX_PAGES = 50;
const CLOSE_TIMEOUT_SECONDS = 2;
const REJECTION_CODES = [
  ProtocolErrorCode.InvalidParams,
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.MethodNotFound,
];
const PASSTHROUGH_SCHEMA: StandardSchemaV1<unknown, UnknownRecord> = {
  "~standard": { version: 1, vendor: "none", validate: (value) => ({ value: isRecord(value) ? value : {} }) },
};

export const getHttpStatus = (error: unknown): number => error instanceof SdkHttpError ? error.status : 0;

/** Returns true if `error` proves that the server did not execute the request. */
export function isRequestRejected(error: unknown): boolean {
  if (error instanceof ProtocolError) return REJECTION_CODES.includes(error.code);
  return error instanceof UnauthorizedError ||
    (getHttpStatus(error) >= 400 && getHttpStatus(error) < 500 && getHttpStatus(error) !== 408);
}

/** Describes `error` for an error message. Omits the runtime's own message, which contains the URL. */
export function describeError(error: unknown): string {
  if (error instanceof ProtocolError) return `the server returned the error "${error.message}"`;
  if (error instanceof UnauthorizedError) return "the server returned HTTP 401";
  return getHttpStatus(error)
    ? `the server returned HTTP ${getHttpStatus(error)}`
    : "the connection failed, or the response was not valid MCP";
}

/** Creates a client with no capabilities, so the server cannot request sampling or elicitation. */
const createClient = (mode: "auto" | "legacy"): Client =>
  new Client({ name: "agent-tools", version: VERSION }, { versionNegotiation: { mode } });

/**
 * Connects `client`, and moves `tools` in each result to `unvalidatedTools`. This bypasses the client's validation,
 * which rejects the whole list if one definition is invalid.
 */
async function connectClient(client: Client, transport: Transport, options?: ConnectOptions): Promise<void> {
  await client.connect(transport, options);
  const handleMessage = transport.onmessage!;
  transport.onmessage = (message, extra) => {
    if (!("result" in message) || !("tools" in message.result)) return handleMessage(message, extra);
    handleMessage(
      { ...message, result: { ...message.result, tools: [], unvalidatedTools: message.result.tools } },
      extra,
    );
  };
}

function createRemoteClient(client: Client, signal: AbortSignal, { remainingMs }: Deadline): RemoteClient {
  // `signal` aborts the request, so the client's own timeout must be longer.
  const options = { signal, timeout: remainingMs + 1000 };
  return {
    async listTools() {
      const tools: unknown[] = [];
      for (let page = 0, cursor: unknown; page < MAX_PAGES && tools.length <= MAX_TOOLS; page++) {
        const result = await client.request({ method: "tools/list", params: { cursor } }, PASSTHROUGH_SCHEMA, options);
        if (!Array.isArray(result.unvalidatedTools)) throw new TypeError("The tools/list result has no tools array.");
        tools.push(...result.unvalidatedTools.slice(0, MAX_TOOLS + 1));
        cursor = result.nextCursor;
        if (cursor || tools.length > MAX_TOOLS) continue;
        return tools.filter((tool): tool is RemoteToolDefinition => isRecord(tool) && typeof tool.name === "string");
      }
      throw tooLarge(`The server lists more than ${MAX_TOOLS} tools or ${MAX_PAGES} pages.`, "Tell the operator.");
    },
    // Omit the output schema, so that a completed write cannot fail result validation.
    callTool: ({ name, inputSchema }, args) =>
      client.callTool({ name, arguments: args }, { ...options, toolDefinition: { name, inputSchema } as Tool }),
  };
}

/** Runs `operation`, and rejects at `deadline` even if the operation ignores its signal. */
function runWithDeadline<T>(deadline: Deadline, operation: (signal: AbortSignal) => Promise<T>): Promise<T> {
  return deadline.runWithTimeout(
    Infinity,
    (signal) => Promise.race([waitForAbort(signal).then(() => Promise.reject(signal.reason)), operation(signal)]),
  );
}

/** Adds `offset` to request ids. Each client numbers its requests from 0, but ids must be unique within a session. */
function offsetRequestIds(transport: Transport, offset: number): void {
  const send = transport.send.bind(transport);
  const handleMessage = transport.onmessage!;
  transport.send = (message, options) =>
    send(isJSONRPCRequest(message) ? { ...message, id: Number(message.id) + offset } : message, options);
  transport.onmessage = (message, extra) =>
    handleMessage(isJSONRPCResponse(message) ? { ...message, id: Number(message.id) - offset } : message, extra);
}

/** The state that a handshake negotiated. */
interface Session {
  prior: PriorDiscovery;
  sessionId?: string;
  protocolVersion?: string;
  clientCount: number;
}

/**
 * Stores only the negotiated session state, and creates a client for each operation. On Workers, streams and abort
 * signals belong to the request that created them, so a client cannot be shared between requests.
 */
class HttpConnection implements Connection {
  readonly settings: MountSettings;
  readonly #handshakeLock = new KeyedSemaphore(1);
  #session?: Session;

  constructor(settings: MountSettings) {
    this.settings = settings;
  }

  #createTransport(
    signal: AbortSignal,
    { sessionId, protocolVersion }: Partial<Session> = {},
  ): StreamableHTTPClientTransport {
    const { url, headers, fetch: customFetch } = this.settings;
    return new StreamableHTTPClientTransport(new URL(url!), {
      ...sessionId && { sessionId, protocolVersion },
      requestInit: { headers },
      redirectPolicy: "same-origin",
      async fetch(requestUrl, init = {}) {
        // No listener exists between calls, so the stream for server-initiated messages is never opened.
        const isStandaloneStream = init.method === "GET" && !new Headers(init.headers).has("last-event-id");
        if (isStandaloneStream) return new Response(null, { status: 405 });
        const combinedSignal = AbortSignal.any(init.signal ? [init.signal, signal] : [signal]);
        const response = await (customFetch ?? fetch)(String(requestUrl), { ...init, signal: combinedSignal });
        return response.status === 200 ? limitResponseSize(response) : response;
      },
    });
  }

  async #connect(client: Client, deadline: Deadline, signal: AbortSignal): Promise<void> {
    const session = this.#session ?? await this.#handshakeLock.run("", deadline, async () => {
      if (this.#session) return this.#session;
      const transport = this.#createTransport(signal);
      await connectClient(client, transport, { signal });
      const discover = client.getDiscoverResult();
      const { sessionId, protocolVersion } = transport;
      const prior: PriorDiscovery = discover ? { kind: "modern", discover } : { kind: "legacy" };
      this.#session = { prior, sessionId, protocolVersion, clientCount: 0 };
    });
    if (!session) return;
    const transport = this.#createTransport(signal, session);
    await connectClient(client, transport, { signal, prior: session.prior });
    if (session.sessionId) offsetRequestIds(transport, ++session.clientCount * (MAX_PAGES + 50));
  }

  async run<T>(deadline: Deadline, operation: (remote: RemoteClient) => Promise<T>): Promise<T> {
    const client = createClient("auto");
    const session = this.#session;
    try {
      return await runWithDeadline(deadline, async (signal) => {
        await this.#connect(client, deadline, signal);
        return await operation(createRemoteClient(client, signal, deadline));
      });
    } catch (error) {
      // The session expired, or the server changed its protocol era. It did not execute the request, so retry.
      if (!session || ![400, 404].includes(getHttpStatus(error))) throw error;
      if (this.#session === session) this.#session = undefined;
      return await this.run(deadline, operation);
    } finally {
      await client.close();
    }
  }

  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    if (!session?.sessionId) return;
    await runWithDeadline(
      new Deadline(CLOSE_TIMEOUT_SECONDS),
      (signal) => this.#createTransport(signal, session).terminateSession(),
    );
  }
}

/** Keeps one client connected, on hosts that allow it, and reconnects after that client closes. */
class PersistentConnection implements Connection {
  readonly createTransport: NonNullable<MountSettings["transport"]>;
  #current?: { client: Client; ready: Promise<void> };

  constructor(createTransport: NonNullable<MountSettings["transport"]>) {
    this.createTransport = createTransport;
  }

  #openClient(): { client: Client; ready: Promise<void> } {
    // Version negotiation would spawn a child process twice.
    const client = createClient("legacy");
    const clearCurrent = client.onclose = (): void => {
      if (this.#current?.client === client) this.#current = undefined;
    };
    const ready = (async () => await connectClient(client, await this.createTransport()))();
    ready.catch(clearCurrent);
    return { client, ready };
  }

  run<T>(deadline: Deadline, operation: (remote: RemoteClient) => Promise<T>): Promise<T> {
    return runWithDeadline(deadline, async (signal) => {
      const { client, ready } = this.#current ??= this.#openClient();
      await ready;
      return await operation(createRemoteClient(client, signal, deadline));
    });
  }

  async close(): Promise<void> {
    await this.#current?.client.close();
  }
}

export const createConnection = (settings: MountSettings): Connection =>
  settings.transport ? new PersistentConnection(settings.transport) : new HttpConnection(settings);
