import assert from "node:assert/strict";
import { APPROVAL_CARD_MARKER } from "../../src/declaration/approval_card.ts";
import { createEventConsumer, createMessageEvent, MESSAGE_TYPE } from "../support/event_consumers.ts";
import { createErrorResponse } from "../support/sandbox.ts";

const OWNER = "ou_chenjing";
const OTHER = "ou_zhangsan";
const TIME = "2027-03-02T10:00:00+08:00";
const listTypes = (items) => items.map(({ type }) => type);

/** Posts a message to a new group, of which `OTHER` is not a member. Returns the `message` fields of its event. */
async function postPrivateMessage({ callTool, signIn }, text = "hello") {
  const { chat_id } = await callTool("chatgroup.create_chat", { name: "Private", members: [OWNER] });
  const sendOptions = signIn(OWNER, { id: "the user's own client" });
  const { message_id } = await callTool("im.send_message", { to: chat_id, text }, sendOptions);
  return { chat_id, message_id, chat_type: "group" };
}

Deno.test("a message has the fields of im.list_messages, and no undeclared field", async () => {
  const consumer = await createEventConsumer();
  const fields = await postPrivateMessage(consumer);
  await consumer.appendEvent(MESSAGE_TYPE, createMessageEvent(OWNER, "hello", fields));
  const mentions = [{ key: "@_user_1", id: { open_id: "ou_bot" }, name: "Bot" }];
  await consumer.appendEvent(MESSAGE_TYPE, createMessageEvent(OWNER, "@_user_1 hi", { mentions }));
  await consumer.appendEvent(
    MESSAGE_TYPE,
    createMessageEvent(OWNER, "", { mentions: [{ id: { open_id: "ou_other_bot" }, mentioned_type: "bot" }] }),
  );
  const [{ cursor: _cursor, ...first }, second, third] = await consumer.readItems();
  const { items } = await consumer.callTool("im.list_messages", { chat: fields.chat_id });
  assert.deepEqual(first, { type: MESSAGE_TYPE, ...items[0], chat: { id: fields.chat_id, name: "Private" } });
  assert.deepEqual([second.text, second.mentions_bot, second.direct], ["@Bot hi", true, true]);
  assert.equal(third.mentions_bot, undefined);
});

Deno.test("a signed-in user gets the events of their own chats, direct messages and card actions only", async () => {
  const consumer = await createEventConsumer();
  const { appendEvent, readItems, signIn } = consumer;
  const fields = await postPrivateMessage(consumer);
  const { message_id, chat_id } = fields;
  const reaction = {
    message_id,
    reaction_type: { emoji_type: "OK" },
    operator_type: "user",
    user_id: { open_id: OWNER },
  };
  const events = [
    [MESSAGE_TYPE, createMessageEvent(OWNER, "direct")],
    [MESSAGE_TYPE, createMessageEvent(OWNER, "group", fields)],
    ["im.message.reaction.created_v1", reaction],
    ["im.message.reaction.deleted_v1", reaction],
    ["im.message.recalled_v1", { message_id, chat_id }],
    ["card.action.trigger", {
      operator: { open_id: OWNER },
      token: "c-update-token",
      action: { tag: "button", value: { choice: 1 }, timezone: "undeclared" },
      context: { open_message_id: message_id, open_chat_id: chat_id },
    }],
  ];
  for (const [type, event] of events) await appendEvent(type, event);
  const items = await readItems({}, signIn(OWNER));
  assert.deepEqual(listTypes(items), events.map(([type]) => type));
  assert.deepEqual([items[2].emoji, items[2].user.name, items[2].time], ["OK", "陈静", TIME]);
  assert.deepEqual(items[5].action, { tag: "button", value: { choice: 1 } });
  assert.doesNotMatch(JSON.stringify(items), /undeclared|c-update-token/);
  assert.deepEqual(await readItems({}, signIn(OTHER)), []);
  assert.deepEqual(listTypes(await readItems({ chat: chat_id })), listTypes(items.slice(1)));
  assert.deepEqual(await readItems({ chat: "项目群" }), []);
});

Deno.test("access is checked as the user even if the app's identity is preferred, or else the call fails", async () => {
  const consumer = await createEventConsumer({ app: { identities: ["tenant", "user"] } });
  const { chat_id } = await consumer.callTool("chatgroup.create_chat", { name: "Private", members: [OWNER] });
  const { message_id } = await consumer.callTool("im.send_message", { to: chat_id, text: "hello" });
  await consumer.appendEvent("im.message.recalled_v1", { chat_id, message_id });
  assert.equal((await consumer.readItems({}, consumer.signIn(OWNER))).length, 1);
  assert.deepEqual(await consumer.readItems({}, consumer.signIn(OTHER)), []);
  const tenantOnly = consumer.signIn(OTHER, { identities: { feishu: ["tenant"] } });
  assert.equal((await consumer.readEvents({}, tenantOnly)).error.subtype, "identity_mismatch");
});

Deno.test("approval, task and document events reach only a user who can read the resource", async () => {
  const { appendEvent, readItems, signIn, callTool } = await createEventConsumer();
  const { task_id } = await callTool("task.create_task", { summary: "Private" }, signIn(OWNER));
  const { url } = await callTool("docx.create_document", { title: "Private" }, signIn(OWNER));
  const file = { file_token: url.split("/").at(-1), file_type: "docx" };
  const { items: [{ instance_id }] } = await callTool("approval.list_tasks", {}, signIn(OWNER));
  const user = { open_id: OWNER };
  const events = [
    ["approval_instance", { instance_code: instance_id, status: "APPROVED" }],
    ["approval_task", { instance_code: instance_id, task_id: "1", open_id: OWNER, status: "PENDING" }],
    ["task.task.updated_v1", { task_id, obj_type: 5 }],
    ["task.task.update_user_access_v2", { task_guid: task_id, event_types: ["task_summary_update"] }],
    ["drive.file.edit_v1", { ...file, operator_id_list: [user], subscriber_id_list: [{ open_id: "undeclared" }] }],
    ["drive.file.title_updated_v1", { ...file, operator_id: user }],
    ["drive.notice.comment_add_v1", {
      notice_meta: { ...file, to_user_id: user },
      comment_id: "7",
      is_mentioned: true,
    }],
  ];
  for (const [type, event] of events) await appendEvent(type, event);
  await appendEvent("drive.notice.comment_add_v1", { notice_meta: { ...file, to_user_id: { open_id: OTHER } } });
  const items = await readItems({}, signIn(OWNER));
  assert.deepEqual(listTypes(items), events.map(([type]) => type));
  assert.deepEqual([items[0].status, items[2].changes, items[4].editors[0].name], ["approved", ["completed"], "陈静"]);
  assert.doesNotMatch(JSON.stringify(items), /undeclared/);
  const { applicant, waiting_for } = await callTool("approval.get_instance", { instance: instance_id }, signIn(OWNER));
  const participantIds = [OWNER, applicant.id, ...waiting_for.map(({ user }) => user.id)];
  const outsider = ["ou_lisi", "ou_wangwu", OTHER].find((id) => !participantIds.includes(id));
  assert.deepEqual(await readItems({}, signIn(outsider)), []);
  assert.deepEqual(await readItems({ types: ["approval_task"] }, { caller: { id: "host", requester: outsider } }), []);
  assert.deepEqual(await readItems({ chat: "项目群" }), []);
});

Deno.test("a caller gets no event from a domain in which it has no read tool", async () => {
  const { appendEvent, readItems, readEvents } = await createEventConsumer();
  await appendEvent(MESSAGE_TYPE, createMessageEvent(OWNER, "hello"));
  await appendEvent("approval_instance", { instance_code: "1" });
  const options = { caller: { id: "restricted", tools: ["feishu.*", "approval.*", "im.send_message"] } };
  assert.deepEqual(listTypes(await readItems({}, options)), ["approval_instance"]);
  assert.match((await readEvents({ types: [MESSAGE_TYPE] }, options)).error.message, /has none in: im/);
});

Deno.test("an access check that cannot complete delivers nothing and keeps the cursor", async () => {
  for (const [code, status] of [[1, 503], [99991677, 401]]) {
    let isFailing = false;
    const consumer = await createEventConsumer({
      app: { timeoutSeconds: 1 },
      intercept: ({ pathname }) =>
        isFailing && /messages\/om_/.test(pathname) ? createErrorResponse(code, status) : null,
    });
    await consumer.appendEvent(MESSAGE_TYPE, createMessageEvent(OWNER, "hello", await postPrivateMessage(consumer)));
    isFailing = true;
    const { state, data } = await consumer.readEvents({}, consumer.signIn(OWNER));
    assert.deepEqual([state, data], ["partial", { items: [], cursor: consumer.startCursor, has_more: true }]);
    isFailing = false;
    assert.equal((await consumer.readItems({}, consumer.signIn(OWNER))).length, 1);
  }
});

Deno.test("a bot's messages and reactions, and clicks on an approval card, are never delivered", async () => {
  const { appendEvent, readItems } = await createEventConsumer();
  for (const sender_type of ["bot", "app"]) {
    await appendEvent(MESSAGE_TYPE, { ...createMessageEvent("ou_bot", "hello"), sender: { sender_type } });
  }
  await appendEvent("im.message.reaction.created_v1", { message_id: "om_1", operator_type: "app" });
  const value = { [APPROVAL_CARD_MARKER]: "card id", approved: true };
  for (const action of [{ value }, { value: JSON.stringify(value) }]) {
    await appendEvent("card.action.trigger", { operator: { open_id: OWNER }, action });
  }
  assert.deepEqual(await readItems(), []);
});

Deno.test("a message sent as the user is not delivered to its caller, even if the event precedes the response", async () => {
  let pendingItems;
  const consumer = await createEventConsumer({
    async intercept({ pathname }, { method }, forward) {
      if (method !== "POST" || !pathname.endsWith("/im/v1/messages")) return;
      const response = await forward();
      const { message_id, chat_id } = (await response.clone().json()).data;
      await consumer.appendEvent(
        MESSAGE_TYPE,
        createMessageEvent(OWNER, "echo", { message_id, chat_id, chat_type: "group" }),
      );
      pendingItems = consumer.readItems({}, consumer.signIn(OWNER));
      await new Promise((resolve) => setTimeout(resolve, 200));
      return response;
    },
  });
  await consumer.callTool("im.send_message", { to: "项目群", text: "echo" }, consumer.signIn(OWNER));
  assert.deepEqual(await pendingItems, []);
  assert.equal((await consumer.readItems({}, consumer.signIn(OTHER))).length, 1);
});
