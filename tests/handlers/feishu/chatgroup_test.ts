import assert from "node:assert/strict";
import { connectTestClient } from "../../support/sandbox.ts";

const undoWrite = (client, { write_id }) => client.call("feishu.undo_write", { write_id });
const mockWriteResponse = (data) => ({ pathname }, { method }) =>
  method !== "GET" && pathname.includes("/im/") ? Response.json({ code: 0, data }) : null;

for (
  const [tool, args, reply] of [
    ["chatgroup.add_members", { chat: "项目群" }, { not_existed_id_list: ["ou_wangwu"] }],
    ["chatgroup.remove_members", { chat: "项目群" }, { invalid_id_list: ["ou_wangwu"] }],
    ["chatgroup.add_managers", { chat: "项目群" }, { chat_managers: ["ou_lisi"] }],
    ["chatgroup.remove_managers", { chat: "项目群" }, { chat_managers: ["ou_wangwu"] }],
    ["im.buzz_in_app", { message: "om_build" }, { invalid_user_id_list: ["ou_wangwu"] }],
  ]
) {
  Deno.test(`${tool} is partial when Feishu skips a user`, async () => {
    await using client = await connectTestClient({ intercept: mockWriteResponse(reply) });
    const { data, isError } = await client.call(tool, { ...args, users: ["李四", "王五"] });
    assert.deepEqual([isError, data.state, data.error.refused], [true, "partial", ["ou_wangwu"]]);
  });
}

Deno.test("set_speakers rejects non-members, and users in both add and remove, before requesting approval", async () => {
  await using client = await connectTestClient();
  const setSpeakers = (args) =>
    client.call("chatgroup.set_speakers", { chat: "项目群", who_can_post: "listed", ...args });
  assert.match((await setSpeakers({ add: ["李四", "王五"] })).error.message, /add contains non-members: ou_wangwu\./);
  assert.match((await setSpeakers({ add: ["李四"], remove: ["李四"] })).error.message, /in both/);
  assert.deepEqual(client.questions, []);
});

Deno.test("a chat created without an owner or requester returns a tip that the bot owns it", async () => {
  await using client = await connectTestClient({ as: null, intercept: mockWriteResponse({ chat_id: "oc_new" }) });
  assert.match((await client.call("chatgroup.create_chat", { name: "Launch" })).tips, /The bot owns this chat/);
});

Deno.test("the Chinese preview of a new chat shows the implied owner and the bot's role", async () => {
  await using client = await connectTestClient({ app: { language: "zh" } });
  await client.ok("chatgroup.create_chat", { name: "发布群", members: ["ou_lisi", "ou_zhangsan"] });
  assert.match(
    client.questions[0],
    /创建私有群\n群名称：发布群\n群成员 \(2\)：李四、张三\n群主：陈静\n应用机器人将入群并成为群管理员。/,
  );
});

Deno.test("an undo disbands a created chat, after the later writes to it are undone", async () => {
  await using client = await connectTestClient();
  const created = await client.ok("chatgroup.create_chat", { name: "Launch", members: ["李四"] });
  const { chat_id: chat } = created;
  const laterWrites = [
    await client.ok("chatgroup.update_chat", { chat, name: "Atlas", description: "Q2" }),
    await client.ok("chatgroup.add_members", { chat, users: ["张三"] }),
    await client.ok("im.send_message", { to: chat, text: "Hi" }),
  ];
  for (const write of [...laterWrites.toReversed(), created]) {
    assert.equal((await undoWrite(client, write)).error, undefined);
  }
  assert.deepEqual(client.sandbox.chats.all.map(({ name }) => name), ["项目群", "销售群"]);
});

for (
  const [change, tool, buildArgs] of [
    ["a message", "im.send_message", (to) => ({ to, text: "Hi" })],
    ["a new member", "chatgroup.add_members", (chat) => ({ chat, users: ["张三"] })],
    ["a new name", "chatgroup.update_chat", (chat) => ({ chat, name: "Atlas" })],
    ["a new owner", "chatgroup.transfer_chat", (chat) => ({ chat, owner: "李四" })],
  ]
) {
  Deno.test(`an undo keeps a created chat that has ${change}`, async () => {
    await using client = await connectTestClient();
    const created = await client.ok("chatgroup.create_chat", { name: "Launch", members: ["李四"] });
    await client.ok(tool, buildArgs(created.chat_id));
    assert.match((await undoWrite(client, created)).error.message, /Not restored.*Launch/);
    assert.equal(client.sandbox.chats.all.length, 3);
  });
}

Deno.test("an undo of add_members keeps earlier members, and a new member who has become a manager", async () => {
  await using client = await connectTestClient();
  const [chat] = client.sandbox.chats.all;
  const originalMembers = [...chat.members];
  const added = await client.ok("chatgroup.add_members", { chat: "项目群", users: ["李四", "王五", "赵六"] });
  chat.managers = ["ou_zhaoliu"];
  assert.match((await undoWrite(client, added)).text, /Not restored.*赵六/);
  assert.deepEqual(chat.members, [...originalMembers, "ou_zhaoliu"]);
  assert.match(client.questions[1], /Removed from the chat: 王五\n/);
});

Deno.test("an undo of add_members by an ordinary member is rejected before approval", async () => {
  await using client = await connectTestClient();
  const added = await client.ok("chatgroup.add_members", { chat: "销售群", users: ["李四"] });
  assert.deepEqual([(await undoWrite(client, added)).error.subtype, client.questions.length], ["forbidden", 1]);
});

Deno.test("an undo of remove_members adds back only those who were members", async () => {
  await using client = await connectTestClient();
  const [chat] = client.sandbox.chats.all;
  const originalMembers = [...chat.members];
  const { data } = await client.call("chatgroup.remove_members", { chat: "项目群", users: ["李四", "王五"] });
  assert.equal((await undoWrite(client, data)).error, undefined);
  assert.deepEqual(chat.members, originalMembers);
});

Deno.test("an undo of update_chat restores the name, and keeps a colleague's description", async () => {
  await using client = await connectTestClient();
  const [chat] = client.sandbox.chats.all;
  const updated = await client.ok("chatgroup.update_chat", { chat: "项目群", name: "Atlas", description: "A" });
  assert.match(client.questions[0], /• Group name: 项目群 → Atlas/);
  chat.description = "B";
  await undoWrite(client, updated);
  assert.deepEqual([chat.name, chat.description], ["项目群", "B"]);
});

for (const [field, expectedCategory] of [["name", "conflict"], ["description", undefined]]) {
  Deno.test(`a change of ${field} during the approval of a new name gives the error ${expectedCategory}`, async () => {
    await using client = await connectTestClient({ approve: () => client.sandbox.chats.all[0][field] = "B" });
    const { error } = await client.call("chatgroup.update_chat", { chat: "oc_project", name: "A" });
    assert.deepEqual([error?.category, client.sandbox.chats.all[0][field]], [expectedCategory, "B"]);
  });
}

Deno.test("set_permissions shows each setting before and after, and an undo restores it", async () => {
  const settings = { add_member_permission: "all_members", share_card_permission: "allowed" };
  const intercept = ({ pathname }, { body }) =>
    pathname.endsWith("/chats/oc_project")
      ? Response.json({ code: 0, data: Object.assign(settings, body && JSON.parse(body)) })
      : null;
  await using client = await connectTestClient({ intercept });
  const updated = await client.ok("chatgroup.set_permissions", { chat: "oc_project", who_can_invite: "managers" });
  assert.match(client.questions[0], /share the group: All members → Only the owner and managers/);
  await undoWrite(client, updated);
  assert.deepEqual(settings, { add_member_permission: "all_members", share_card_permission: "allowed" });
});

Deno.test("independent changes to one chat compose in a batch", async () => {
  await using client = await connectTestClient();
  const { done } = await client.ok("feishu.run_batch", {
    calls: [
      { tool: "chatgroup.add_members", arguments: { chat: "oc_project", users: ["王五"] } },
      { tool: "chatgroup.update_chat", arguments: { chat: "oc_project", name: "Atlas" } },
    ],
  });
  assert.equal(done, 2);
});
