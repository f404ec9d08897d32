import assert from "node:assert/strict";
import { createClockFixture } from "../../support/sandbox_clock.ts";

const SEARCH_DELAY_MS = 10_000;
const createReply = (data) => Response.json({ code: 0, data });

Deno.test("a user's attachment is downloaded from a chat without the bot", async () => {
  const { call, sandbox } = createClockFixture();
  const [project] = sandbox.chats.all;
  project.members = project.members.filter((id) => id.startsWith("ou_"));
  const attachments = ["message:om_plan/file_v3_plan"];
  await call("mail.send_message", { to: ["lisi@example.com"], subject: "Plan", text: "Attached.", attachments });
  const [{ filename, bytes }] = sandbox.mailboxes.get("ou_lisi").messages[0].attachments;
  assert.deepEqual([filename, bytes], ["测试计划.pdf", sandbox.chats.uploads.get("file_v3_plan").bytes]);
});

Deno.test("a sender outside the contact range is named", async () => {
  const { call } = createClockFixture({
    intercept({ pathname }, { body }) {
      if (pathname.endsWith("/users/batch")) return createReply({});
      if (!pathname.endsWith("/users/basic_batch")) return;
      return createReply({ users: JSON.parse(body).user_ids.map((id) => ({ user_id: id, name: id.toUpperCase() })) });
    },
  });
  const { data } = await call("im.get_message", { message: "om_record" });
  const names = [data, ...data.forwarded].map(({ sender }) => sender.name);
  assert.deepEqual(names, ["OU_CHENJING", "OU_WANGWU", "OU_WANGFANG2"]);
});

Deno.test("a new message is in the history at once, and in the search after a delay", async () => {
  const { call, advanceClock } = createClockFixture();
  const { data: { message_id } } = await call("im.send_message", { to: "oc_project", text: "灰度开始" });
  const searchIds = async () =>
    (await call("im.search_messages", { query: "灰度" })).data.items.map((item) => item.message_id);
  assert.equal((await call("im.list_messages", { chat: "oc_project" })).data.items[0].message_id, message_id);
  assert.deepEqual(await searchIds(), []);
  advanceClock(SEARCH_DELAY_MS);
  assert.deepEqual(await searchIds(), [message_id]);
});

Deno.test("a chat's name is resolved again after a chat is renamed or created", async () => {
  const { call, advanceClock } = createClockFixture();
  const sendByName = () => call("im.send_message", { to: "项目群", text: "Hi" });
  assert.equal((await sendByName()).data.chat_id, "oc_project");
  await call("chatgroup.update_chat", { chat: "oc_project", name: "归档" });
  assert.equal((await sendByName()).error.subtype, "not_found");
  const { data: { chat_id } } = await call("chatgroup.create_chat", { name: "项目群" });
  advanceClock(SEARCH_DELAY_MS);
  assert.equal((await sendByName()).data.chat_id, chat_id);
});

Deno.test("a non-member is told that a chat's owner and settings are omitted", async () => {
  const outsider = await createClockFixture({ as: "ou_lisi" }).call("im.get_chat", { chat: "oc_sales" });
  assert.deepEqual([outsider.data.name, outsider.data.owner], ["销售群", undefined]);
  assert.match(outsider.tips, /only to members/);
  const member = await createClockFixture().call("im.get_chat", { chat: "oc_sales" });
  assert.deepEqual([member.data.owner.name, member.data.who_can_post], ["王五", "everyone"]);
  assert.doesNotMatch(member.tips, /only to members/);
});

Deno.test("the bot recalls a member's message only in a group that it created", async () => {
  const { call, sandbox } = createClockFixture({ as: null });
  assert.equal((await call("im.recall_message", { message: "om_design" })).error.api_code, 230026);
  sandbox.chats.all[0].isCreatedByBot = true;
  assert.equal((await call("im.recall_message", { message: "om_design" })).state, "done");
});

Deno.test("a write to a missing message, chat or draft is refused before approval", async () => {
  const { call, questions } = createClockFixture();
  assert.equal((await call("im.recall_message", { message: "om_none" })).error.api_code, 230001);
  assert.equal((await call("chatgroup.update_chat", { chat: "oc_none", name: "A" })).error.api_code, 232006);
  assert.equal((await call("mail.delete_draft", { draft: "none" })).error.api_code, 1234050);
  assert.equal((await call("mail.trash_messages", { messages: ["none"] })).error.api_code, 1230006);
  assert.deepEqual(questions, []);
});

Deno.test("a member's invitation awaits approval once the owner requires it", async () => {
  const { call, sandbox } = createClockFixture();
  sandbox.chats.all[1].settings = { membership_approval: "approval_required" };
  const { state, data } = await call("chatgroup.add_members", { chat: "销售群", users: ["李四"] });
  assert.deepEqual([state, data.awaiting_approval], ["pending", [{ id: "ou_lisi", name: "李四" }]]);
  assert.equal(sandbox.chats.all[1].members.includes("ou_lisi"), false);
});

Deno.test("a message can be edited 20 times", async () => {
  const { call } = createClockFixture({ as: null });
  const { data: { message_id: message } } = await call("im.send_message", { to: "oc_project", text: "v0" });
  const codes = [];
  for (let version = 1; version <= 21; version++) {
    codes.push((await call("im.update_message", { message, text: `v${version}` })).error?.api_code);
  }
  assert.deepEqual(codes, [...Array(20).fill(undefined), 230072]);
});

Deno.test("the chat preset's searches, member list, thread, direct history and reaction run on the demo", async () => {
  const { call } = createClockFixture();
  const listField = async (field, tool, args) => (await call(tool, args)).data.items.map((item) => item[field]);
  assert.deepEqual(await listField("name", "im.list_chats"), ["项目群", "销售群"]);
  assert.deepEqual(await listField("name", "im.search_chats", { query: "王五" }), ["销售群"]);
  assert.deepEqual(await listField("name", "im.list_members", { chat: "项目群" }), ["陈静", "张三", "李四"]);
  assert.deepEqual(await listField("message_id", "im.list_direct_messages", { user: "赵六" }), ["om_budget"]);
  assert.equal((await listField("text", "im.list_thread_messages", { thread: "om_launch" })).length, 3);
  await call("im.add_reaction", { message: "om_plan", emoji: "OK" });
  assert.deepEqual(await listField("emoji", "im.list_reactions", { message: "om_plan" }), ["OK"]);
});
