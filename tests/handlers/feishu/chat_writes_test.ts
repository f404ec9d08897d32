import assert from "node:assert/strict";
import { createErrorResponse, createTestToolkit } from "../../support/sandbox.ts";

const FILE = "message:om_plan/file_v3_plan";
const IMAGE = "message:om_design/img_v3_login";

/** `call` approves every write. It appends the prompt to `questions`, and runs `beforeApproval` first. */
function createFixture(options = {}) {
  const { sandbox, toolkit } = createTestToolkit(options);
  const questions = [];
  async function callTool(tool, args, beforeApproval = () => {}) {
    const result = await toolkit.call(tool, args, {
      async approve({ message }) {
        questions.push(message);
        await beforeApproval();
        return true;
      },
    });
    return { ...result, data: JSON.parse(result.summary) };
  }
  /** Sends a request to the sandbox as the user `userId`, and returns the response's data. */
  async function requestAs(userId, method, path, body = undefined) {
    const response = await sandbox.fetch(`${sandbox.app.baseUrl}/open-apis/im/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${await sandbox.login(userId).token()}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const { code, data } = await response.json();
    assert.equal(code, 0);
    return data;
  }
  const undoWrite = ({ data: { write_id } }, beforeApproval) =>
    callTool("feishu.undo_write", { write_id }, beforeApproval);
  return { sandbox, toolkit, chats: sandbox.chats, questions, call: callTool, undoWrite, requestAs };
}

/** Replaces the bytes of `FILE` with others of the same size, and returns the original ones. */
function overwriteFile({ uploads }) {
  const upload = uploads.get("file_v3_plan");
  const { bytes } = upload;
  upload.bytes = bytes.toReversed();
  return bytes;
}

Deno.test("W9: a file that changes during an approval callback is sent with the approved bytes", async () => {
  const { call, chats } = createFixture();
  let approvedBytes;
  await call("im.send_file", { to: "销售群", file: FILE }, () => approvedBytes = overwriteFile(chats));
  assert.deepEqual(chats.uploads.get(JSON.parse(chats.messages[0].content).file_key).bytes, approvedBytes);
});

for (const [isChanged, expected] of [[true, ["conflict", 2, 0]], [false, [undefined, 3, 1]]]) {
  Deno.test(`W9: with an approval ticket, ${isChanged ? "a changed file is a conflict" : "an unchanged file is sent"}`, async () => {
    const { toolkit, chats } = createFixture();
    const args = { to: "销售群", file: FILE };
    const { approval: { ticket } } = await toolkit.call("im.send_file", args, { approve: "later" });
    if (isChanged) overwriteFile(chats);
    const { error } = await toolkit.call("im.send_file", args, { answer: { ticket, approved: true } });
    assert.deepEqual([error?.category, chats.uploads.size, chats.messages.length], expected);
  });
}

Deno.test("an image of 10 MB is sent, and one byte more is rejected before approval", async () => {
  const { call, chats, questions } = createFixture();
  const upload = chats.uploads.get("img_v3_login");
  const sendImage = (byteCount) => {
    const bytes = new Uint8Array(byteCount);
    bytes.set(upload.bytes.subarray(0, 8));
    upload.bytes = bytes;
    return call("im.send_image", { to: "销售群", file: IMAGE });
  };
  const { error } = await sendImage(10 * 2 ** 20 + 1);
  assert.deepEqual([error.subtype, error.message, questions], ["too_large", "The file is larger than 10 MB.", []]);
  assert.equal((await sendImage(10 * 2 ** 20)).state, "done");
});

Deno.test("W10: a 222-character message is shown whole when it is sent, forwarded and recalled", async () => {
  const { call, questions } = createFixture();
  const text = `${"进".repeat(216)}请今天付款。`;
  const { data: { message_id: message } } = await call("im.send_message", { to: "项目群", text });
  await call("im.forward_message", { message, to: "销售群" });
  await call("im.recall_message", { message });
  assert.deepEqual(questions.map((question) => question.includes(text)), [true, true, true]);
});

Deno.test("a Chinese preview names the chat, the mentions and the effect of an undo", async () => {
  const { call, questions } = createFixture({ app: { language: "zh" } });
  await call("im.send_message", { to: "oc_project", text: "@李四 请确认", mention_all: true });
  assert.match(
    questions[0],
    /\n发送消息\n发送给：项目群（群聊）\n内容：@李四 请确认\n@所有人：是\n提及 \(2\)：李四、所有人\n/,
  );
  assert.match(questions[0], /7 天内可撤销。撤回该消息/);
});

Deno.test("W17: a file that the bot sent is recalled as the bot, although a user is signed in", async () => {
  const { call, chats, questions } = createFixture();
  const { data: { message_id: message } } = await call("im.send_file", { to: "销售群", file: FILE });
  const { state, data } = await call("im.recall_message", { message });
  assert.deepEqual([state, data.acted_as, chats.messages[0].deleted], ["done", "tenant", true]);
  assert.match(questions[1], /Acts as: The app/);
});

Deno.test("W17: the user's message is recalled as the user, although the app's identity is preferred", async () => {
  const { call } = createFixture({ app: { identities: ["tenant", "user"] } });
  const { state, data } = await call("im.recall_message", { message: "om_approved" });
  assert.deepEqual([state, data.acted_as], ["done", "user"]);
});

Deno.test("W17: the bot's card is updated as the bot, and the preview shows both versions", async () => {
  const { call, questions } = createFixture();
  const { state, data } = await call("im.update_card", { message: "om_build", text: "@李四 已回滚" });
  assert.deepEqual([state, data.acted_as], ["done", "tenant"]);
  assert.match(questions[0], /• Message: \[card\] 构建 482 通过.* → \[card\] 构建 482 通过.*@李四 已回滚/);
});

for (
  const [tool, args, expected] of [
    ["im.update_message", { message: "om_approved", text: "Hi" }, /requires a message that the bot sent/],
    ["im.update_message", { message: "om_budget", text: "Hi" }, /not visible to the bot/],
    ["im.update_message", { message: "om_build", text: "Hi" }, /has the type interactive/],
    ["im.update_card", { message: "om_approved", text: "Hi" }, /is not a card/],
    ["im.buzz_in_app", { message: "om_approved", users: ["李四"] }, /requires a message that the bot sent/],
    ["im.recall_message", { message: "om_contract" }, /not the owner or a manager/],
    ["im.recall_message", { message: "om_budget" }, /not the owner or a manager/],
    ["im.recall_message", { message: "om_slip" }, /already recalled/],
  ]
) {
  Deno.test(`W17: ${tool} of ${args.message} is rejected before approval`, async () => {
    const { call, questions } = createFixture();
    assert.match((await call(tool, args)).error.message, expected);
    assert.deepEqual(questions, []);
  });
}

Deno.test("W17: a bot's direct message that the user cannot see is recalled only by an undo", async () => {
  const { call, undoWrite, chats, questions } = createFixture();
  const sent = await call("im.send_file", { to: "张三", file: FILE });
  const { error } = await call("im.recall_message", { message: sent.data.message_id });
  assert.match(error.hint, /feishu\.undo_write/);
  assert.equal(questions.length, 1);
  assert.deepEqual([(await undoWrite(sent)).state, chats.messages[0].deleted], ["done", true]);
});

for (const [as, actorId] of [["ou_chenjing", "ou_chenjing"], [null, "cli_sandbox"]]) {
  Deno.test(`${actorId} can recall another member's message as a manager of the chat`, async () => {
    const { call, chats } = createFixture({ as });
    chats.all[1].managers = [actorId];
    assert.equal((await call("im.recall_message", { message: "om_contract" })).state, "done");
  });
}

Deno.test("the owner of a chat can recall another member's message", async () => {
  const { state, data } = await createFixture().call("im.recall_message", { message: "om_design" });
  assert.deepEqual([state, data.acted_as], ["done", "user"]);
});

for (
  const [tool, args] of [["im.recall_message"], ["im.update_message", { text: "B" }], ["im.forward_message", {
    to: "销售群",
  }]]
) {
  Deno.test(`${tool} is a conflict if the message is edited during approval`, async () => {
    const { call, chats } = createFixture({ as: null });
    const { data: { message_id: message } } = await call("im.send_message", { to: "项目群", text: "A" });
    const edit = { msg_type: "text", content: '{"text":"C"}', updated: true };
    const { error } = await call(tool, { message, ...args }, () => Object.assign(chats.messages[0], edit));
    assert.equal(error.category, "conflict");
    assert.deepEqual(chats.messages.map(({ content, deleted }) => [content, deleted]), [[edit.content, false]]);
  });
}

Deno.test("a batch that edits one message twice is rejected before approval", async () => {
  const { call, questions } = createFixture();
  const calls = ["A", "B"].map((text) => ({ tool: "im.update_card", arguments: { message: "om_build", text } }));
  assert.match((await call("feishu.run_batch", { calls })).error.message, /same content as calls\[0\]/);
  assert.deepEqual(questions, []);
});

for (
  const [tool, args] of [
    ["im.send_message", { to: "项目群", text: "Hi" }],
    ["im.reply_message", { message: "om_plan", text: "Hi", in_thread: true }],
    ["im.send_card", { to: "项目群", text: "Hi" }],
    ["im.send_file", { to: "销售群", file: FILE }],
    ["im.send_image", { to: "销售群", file: IMAGE }],
    ["im.forward_message", { to: "销售群", message: "om_design" }],
    ["im.forward_merged", { to: "销售群", messages: ["om_design", "om_approved"] }],
    ["im.forward_thread", { to: "销售群", thread: "omt_launch" }],
  ]
) {
  Deno.test(`an undo of ${tool} recalls the message`, async () => {
    const { call, undoWrite, chats } = createFixture();
    const { state } = await undoWrite(await call(tool, args));
    assert.deepEqual([state, chats.messages.map(({ deleted }) => deleted)], ["done", [true]]);
  });
}

Deno.test("an undo does not recall a message that has been edited", async () => {
  const { call, undoWrite, chats } = createFixture({ as: null });
  const sent = await call("im.send_message", { to: "项目群", text: "At 2" });
  await call("im.update_message", { message: sent.data.message_id, text: "At 3" });
  assert.match((await undoWrite(sent)).error.message, /Not restored.*At 3/);
  assert.equal(chats.messages[0].deleted, false);
});

Deno.test("an undo reports a message that is already recalled, and requests no approval", async () => {
  const { call, undoWrite, chats, questions } = createFixture();
  const sent = await call("im.send_message", { to: "项目群", text: "Hi" });
  chats.messages[0].deleted = true;
  assert.match((await undoWrite(sent)).error.message, /is already recalled/);
  assert.equal(questions.length, 1);
});

Deno.test("a recall whose response is lost is confirmed by a read when the call is repeated", async () => {
  const intercept = async (_, { method }, forwardRequest) =>
    method === "DELETE" ? (await forwardRequest(), createErrorResponse(1, 500)) : null;
  const { call } = createFixture({ intercept });
  const args = { message: "om_approved" };
  const { subtype, idempotency_key } = (await call("im.recall_message", args)).error;
  assert.equal(subtype, "outcome_unknown");
  assert.equal((await call("im.recall_message", { ...args, idempotency_key })).state, "done");
});

const listOperators = async ({ requestAs }, path) =>
  (await requestAs("ou_lisi", "GET", path)).items.map((item) => item.operator_id ?? item.operator.operator_id);
const REACTIONS = "/messages/om_plan/reactions";
const PINS = "/pins?chat_id=oc_project";

Deno.test("adding and removing a reaction are undone in reverse order, and a colleague's reaction stays", async () => {
  const fixture = createFixture();
  const { call, undoWrite, requestAs, questions } = fixture;
  const added = await call("im.add_reaction", { message: "om_plan", emoji: "👍" });
  await requestAs("ou_lisi", "POST", REACTIONS, { reaction_type: { emoji_type: "THUMBSUP" } });
  const removed = await call("im.remove_reaction", { message: "om_plan", reaction_id: added.data.reaction_id });
  assert.match(questions[1], /Reaction: 👍/);
  await undoWrite(removed);
  assert.deepEqual(await listOperators(fixture, REACTIONS), ["ou_lisi", "ou_chenjing"]);
  assert.equal((await undoWrite(added)).state, "done");
  assert.deepEqual(await listOperators(fixture, REACTIONS), ["ou_lisi"]);
});

Deno.test("a colleague's reaction cannot be removed, and the call is rejected before approval", async () => {
  const { call, requestAs, questions } = createFixture();
  const { reaction_id } = await requestAs("ou_lisi", "POST", REACTIONS, { reaction_type: { emoji_type: "OK" } });
  const { error } = await call("im.remove_reaction", { message: "om_plan", reaction_id });
  assert.deepEqual([error.subtype, questions], ["forbidden", []]);
});

Deno.test("an undo keeps a reaction and a pin that existed before the call", async () => {
  const fixture = createFixture();
  const { call, undoWrite, requestAs } = fixture;
  await requestAs("ou_chenjing", "POST", REACTIONS, { reaction_type: { emoji_type: "OK" } });
  await requestAs("ou_chenjing", "POST", "/pins", { message_id: "om_plan" });
  await undoWrite(await call("im.add_reaction", { message: "om_plan", emoji: "OK" }));
  await undoWrite(await call("im.pin_message", { message: "om_plan" }));
  for (const path of [REACTIONS, PINS]) assert.deepEqual(await listOperators(fixture, path), ["ou_chenjing"]);
});

Deno.test("pinning and unpinning are undone in reverse order", async () => {
  const fixture = createFixture();
  const pinned = await fixture.call("im.pin_message", { message: "om_plan" });
  await fixture.undoWrite(await fixture.call("im.unpin_message", { message: "om_plan" }));
  assert.deepEqual(await listOperators(fixture, PINS), ["ou_chenjing"]);
  await fixture.undoWrite(pinned);
  assert.deepEqual(await listOperators(fixture, PINS), []);
});

Deno.test("an undo keeps a pin that a colleague has replaced", async () => {
  const fixture = createFixture();
  const pinned = await fixture.call("im.pin_message", { message: "om_plan" });
  await fixture.requestAs("ou_lisi", "DELETE", "/pins/om_plan");
  await fixture.requestAs("ou_lisi", "POST", "/pins", { message_id: "om_plan" });
  assert.equal((await fixture.undoWrite(pinned)).error.category, "conflict");
  assert.deepEqual(await listOperators(fixture, PINS), ["ou_lisi"]);
});
