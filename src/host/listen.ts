import { ConfigError } from "../core/errors.ts";
import { createRangeParser, type Env, readSetting } from "../core/settings.ts";

type FetchHandler = (request: Request) => Response | Promise<Response>;

/** The address to listen on. */
export interface ListenAddress {
  hostname: string;
  port: number;
  /** Appended to the error message if listening fails. */
  errorHint: string;
}

/** A server that is listening. */
export interface Listener {
  origin: string;
  port: number;
  /** Stops the server after in-flight responses are sent. */
  close(): Promise<void>;
}

export const readListenAddress = (env: Env): ListenAddress => ({
  hostname: readSetting("MCP_HOST", env.MCP_HOST, String) ?? "127.0.0.1",
  port: readSetting("PORT", env.PORT, createRangeParser(0, 65535)) ?? 8000,
  errorHint: "Set PORT or MCP_HOST.",
});

function listenOnDeno(handler: FetchHandler, { hostname, port }: ListenAddress): Omit<Listener, "origin"> {
  const server = Deno.serve({ hostname, port, onListen: () => {} }, (request) => handler(request));
  return { port: server.addr.port, close: () => server.shutdown() };
}

async function listenOnNode(
  handler: FetchHandler,
  { hostname, port }: ListenAddress,
): Promise<Omit<Listener, "origin">> {
  const { serve } = await import("@hono/node-server");
  return await new Promise((resolve, reject) => {
    // The adapter's replacement `Request` and `Response` globals would fail `instanceof` checks on `fetch` results.
    const options = { fetch: (request: Request) => handler(request), hostname, port, overrideGlobalObjects: false };
    const close = (): Promise<void> => new Promise((onClosed) => server.close(() => onClosed()));
    const server = serve(options, ({ port }) => resolve({ port, close }));
    server.once("error", reject);
  });
}

/** Serves `handler` on Deno or Node. Throws a `ConfigError` if `address` cannot be bound. */
export async function startListener(handler: FetchHandler, address: ListenAddress): Promise<Listener> {
  const { hostname, port, errorHint } = address;
  const host = hostname.includes(":") ? `[${hostname}]` : hostname;
  try {
    const server = "Deno" in globalThis ? listenOnDeno(handler, address) : await listenOnNode(handler, address);
    return { ...server, origin: `http://${host}:${server.port}` };
  } catch (error) {
    throw new ConfigError(`Cannot listen on ${host}:${port}: ${(error as Error).message}. ${errorHint}`);
  }
}
