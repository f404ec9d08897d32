/**
 * Tests the executor with handlers of the test's own. They replace the handler of `chatgroup.update_chat`, whose endpoint
 * has no idempotency key, and run against a mock that stores one name for each chat.
 */
import { createMemoryStore } from "../../mod.ts";
import { defineOperation } from "../../src/handler/mod.ts";
import { createTestToolkit, NOW } from "./sandbox.ts";

export const TOOL = "chatgroup.update_chat";
export const ARGS = { chat: "oc_project", name: "x" };

export const readName = defineOperation(
  "test.read_name",
  async (chat_id, { call }) => (await call("im.v1.chat.get", { path: { chat_id } })).name,
);

/** Appends a step that renames a chat. */
export const addRename = ({ plan }, chat_id, name, options) =>
  plan.add("im.v1.chat.update", { path: { chat_id }, body: { name } }, options);

/**
 * Returns a toolkit whose tool runs `handler(context, args)`. `onWrite(request, apply)` may return a response in place
 * of the mock's. `mock` is shared by toolkits that stand for several processes.
 */
export async function createPlanFixture(handler, { onWrite, app, mock = createMock(), ...options } = {}) {
  async function intercept({ pathname }, { method, body }) {
    const chat = /\/im\/v1\/chats\/(oc_\w+)$/.exec(pathname)?.[1];
    if (!chat) return;
    if (method === "GET") return Response.json({ code: 0, data: { name: mock.names[chat] ?? "" } });
    const { name } = JSON.parse(body);
    const apply = () => {
      mock.names[chat] = name;
      mock.writes.push(`${chat}=${name}`);
      return Response.json({ code: 0, data: {} });
    };
    return await onWrite?.({ chat, name }, apply) ?? apply();
  }
  const { toolkit, sandbox } = createTestToolkit({
    app: { approval: "host", ...app },
    store: mock.store,
    now: () => mock.now,
    intercept,
    ...options,
  });
  const { code } = await toolkit.apps[0].resolveTool(TOOL);
  code[`Handler:${TOOL}`] = (args, context) => (mock.planCount++, handler(context, args));
  return { toolkit, sandbox, mock, call: (args, callOptions) => toolkit.call(TOOL, { ...ARGS, ...args }, callOptions) };
}

export function createMock() {
  const mock = { names: {}, writes: [], planCount: 0, now: NOW };
  return Object.assign(mock, { store: createMemoryStore(() => mock.now) });
}

/** Returns a function that calls `createValue` the first time, and returns undefined after that. */
export function callOnce(createValue) {
  let isUsed = false;
  return (...args) => isUsed ? undefined : (isUsed = true, createValue(...args));
}

export const createBadGateway = () => new Response("Bad Gateway", { status: 502 });
