import { feishu, Toolkit } from "../../mod.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { serveOnLoopback } from "./hosts.ts";

export const MESSAGE_EVENT = "im.message.receive_v1";

export const createMessageEvent = (index, text = `消息 ${index}`) => ({
  sender: { sender_id: { open_id: "ou_zhangsan" }, sender_type: "user" },
  message: { message_id: `om_${index}`, chat_id: "oc_1", message_type: "text", content: JSON.stringify({ text }) },
});

/** Returns every event of `log` after `cursor`. */
export async function readAllEvents(log, cursor) {
  const events = [];
  for (let page = await log.read(cursor); page.events.length > 0; page = await log.read(page.cursor)) {
    events.push(...page.events);
  }
  return events;
}

/** Creates a toolkit with the long connection to `sandbox`, which `hub.connect` opens. */
export async function createReceiver(sandbox, appOptions = {}, toolkitOptions = {}) {
  const app = feishu({ ...sandbox.app, events: "websocket", ...appOptions });
  const errors = [];
  const toolkit = new Toolkit({ apps: [app], onError: (message) => errors.push(message), ...toolkitOptions });
  const hub = await toolkit.getEventHub(app);
  const cursor = await hub.log.getLatestCursor();
  const readEvents = () => readAllEvents(hub.log, cursor);
  return { toolkit, hub, errors, readEvents, [Symbol.asyncDispose]: () => toolkit.close() };
}

/** Serves a sandbox on a loopback port, with real WebSockets. `acceptSocket` replaces the sandbox's server side. */
export function serveEventTenant(acceptSocket = undefined) {
  const sandbox = createSandbox();
  const sockets = [];
  const server = serveOnLoopback((request) => {
    if (!request.headers.has("upgrade")) return sandbox.fetch(request);
    const { socket, response } = Deno.upgradeWebSocket(request);
    sockets.push(socket);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => (acceptSocket ?? sandbox.events.acceptSocket)(socket);
    return response;
  });
  const { appId, appSecret } = sandbox.app;
  return {
    sandbox,
    origin: server.origin,
    appOptions: { baseUrl: server.origin, fetch: undefined, createWebSocket: undefined },
    env: {
      FEISHU_APP_ID: appId,
      FEISHU_APP_SECRET: appSecret,
      FEISHU_BASE_URL: server.origin,
      FEISHU_EVENTS: "websocket",
    },
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.close();
      await server[Symbol.asyncDispose]();
    },
  };
}
