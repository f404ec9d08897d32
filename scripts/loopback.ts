import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

const LOOPBACK_HOST = "127.0.0.1";

/** An HTTP server on the loopback interface. Use it with `await using`. */
export interface LoopbackServer extends AsyncDisposable {
  origin: string;
  /** The URL of its MCP endpoint, if it has one. */
  url: string;
}

/** Serves `handler` on a loopback port that the operating system assigns. */
export function serveOnLoopback(handler: (request: Request) => Response | Promise<Response>): LoopbackServer {
  const controller = new AbortController();
  const options = { hostname: LOOPBACK_HOST, port: 0, signal: controller.signal, onListen() {} };
  const server = Deno.serve(options, (request) => handler(request));
  const origin = `http://${LOOPBACK_HOST}:${server.addr.port}`;
  return { origin, url: `${origin}/mcp`, [Symbol.asyncDispose]: () => (controller.abort(), server.finished) };
}

/**
 * Forwards TCP connections to the loopback port that `getTargetPort` returns at the time of each connection. It gives a
 * server that binds port 0 an origin that is known before it starts and survives its restarts.
 */
export async function startLoopbackProxy(getTargetPort: () => number): Promise<LoopbackServer> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (client) => {
    const target = connect({ host: LOOPBACK_HOST, port: getTargetPort(), noDelay: true });
    for (const [source, destination] of [[client, target], [target, client]]) {
      sockets.add(source);
      source.on("error", () => destination.destroy()).on("close", () => sockets.delete(source)).pipe(destination);
    }
  });
  await once(server.listen(0, LOOPBACK_HOST), "listening");
  const origin = `http://${LOOPBACK_HOST}:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    url: `${origin}/mcp`,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), "close");
    },
  };
}

/** Returns a port that is free now. Another process can take it first, so prefer binding port 0. */
export function findFreePort(): number {
  using listener = Deno.listen({ hostname: LOOPBACK_HOST, port: 0 });
  return listener.addr.port;
}
