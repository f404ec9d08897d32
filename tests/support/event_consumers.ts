import assert from "node:assert/strict";
import { createTestToolkit, NOW } from "./sandbox.ts";

export const WAIT_TOOL = "feishu.wait_for_events";
export const MESSAGE_TYPE = "im.message.receive_v1";

/** Creates the payload of a received text message. `fields` override those of its `message`. */
export const createMessageEvent = (senderId, text, fields = {}) => ({
  sender: { sender_id: { open_id: senderId, user_id: "undeclared" }, sender_type: "user" },
  message: {
    message_id: `om_${crypto.randomUUID()}`,
    create_time: String(NOW),
    chat_id: "oc_direct",
    chat_type: "p2p",
    message_type: "text",
    content: JSON.stringify({ text }),
    user_agent: "undeclared",
    ...fields,
  },
});

/**
 * Creates a toolkit with events on and no login. `appendEvent` writes to its log, and `readEvents` returns the result
 * of a call that starts at the log's beginning and does not wait. `signIn` returns call options for a signed-in user.
 */
export async function createEventConsumer({ app = {}, ...options } = {}) {
  const { sandbox, toolkit } = createTestToolkit({
    as: null,
    approve: () => true,
    app: { events: "webhook", verificationToken: "a verification token", identities: ["user", "tenant"], ...app },
    ...options,
  });
  const { log } = await toolkit.getEventHub(toolkit.apps[0]);
  const startCursor = await log.getLatestCursor();
  const appendEvent = (type, event) => log.append({ key: crypto.randomUUID(), type, time: NOW, payload: { event } });
  const readEvents = (args = {}, callOptions = {}) =>
    toolkit.callUntyped(WAIT_TOOL, { cursor: startCursor, timeout_seconds: 0, ...args }, callOptions);
  const signIn = (id, restrictions = {}) => ({
    caller: { id, logins: { feishu: sandbox.login(id) }, ...restrictions },
  });
  async function callTool(name, args, callOptions = {}) {
    const { data, state, summary } = await toolkit.callUntyped(name, args, callOptions);
    assert.equal(state, "done", summary);
    return data;
  }
  const readItems = async (args = {}, callOptions = {}) =>
    (await callTool(WAIT_TOOL, { cursor: startCursor, timeout_seconds: 0, ...args }, callOptions)).items;
  return { sandbox, toolkit, startCursor, appendEvent, readEvents, readItems, signIn, callTool };
}
