import assert from "node:assert/strict";
import { connectTestClient, createTestToolkit } from "../support/sandbox.ts";

const AUTO_EXPOSE = { expose: "auto" };
const listToolNames = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);
const searchTools = async (agent, query) => (await agent.ok("feishu.tool_search", { query })).tools;

Deno.test("with more than 40 tools, the common ones are listed with the search tool and two dispatchers", async () => {
  await using agent = await connectTestClient({
    app: { ...AUTO_EXPOSE, tools: ["*", "okr.list_periods", "-feishu.tool_search"] },
  });
  const names = await listToolNames(agent);
  assert.ok(names.length <= 40);
  for (
    const name of ["feishu_tool_search", "feishu_call_read", "feishu_call_write", "im_send_message", "okr_list_periods"]
  ) {
    assert.ok(names.includes(name), name);
  }
  const [hit] = await searchTools(agent, "撤回消息");
  assert.deepEqual([hit.name, hit.via, hit.parameters.required], ["im_recall_message", "feishu_call_write", [
    "message",
  ]]);
});

Deno.test("with more than 40 tools, batches and undo are listed, and the history is found by search", async () => {
  await using agent = await connectTestClient({ app: AUTO_EXPOSE });
  const names = await listToolNames(agent);
  assert.ok(names.includes("feishu_run_batch") && names.includes("feishu_undo_write"));
  const [{ name, via }] = await searchTools(agent, "写入历史");
  assert.deepEqual([name, via], ["feishu_list_writes", "feishu_call_read"]);
  assert.deepEqual((await agent.ok(via, { tool: name })).items, []);
});

Deno.test('with at most 40 tools or expose "direct", every tool is listed and there is no dispatcher', async () => {
  for (const app of [{ ...AUTO_EXPOSE, tools: ["im.*"], writeTools: [] }, { expose: "direct" }]) {
    await using agent = await connectTestClient({ app });
    assert.equal((await listToolNames(agent)).length, agent.toolkit.apps[0].enabled.size);
    assert.equal((await agent.call("feishu.call_read", { tool: "im_list_chats" })).error.category, "policy");
  }
});

Deno.test("a read-only caller has no write dispatcher, and discovers no write tool", async () => {
  await using agent = await connectTestClient({ app: AUTO_EXPOSE, caller: { id: "reader", maxRisk: "read" } });
  assert.deepEqual((await listToolNames(agent)).filter((name) => name.includes("_call_")), ["feishu_call_read"]);
  assert.ok((await searchTools(agent, "send or recall a message")).every(({ risk }) => risk === "read"));
  assert.doesNotMatch((await agent.call("feishu.capability_lookup", { query: "recall message" })).text, /im_recall/);
});

Deno.test("a dispatched write is approved and audited under the target tool's name", async () => {
  const records = [];
  await using agent = await connectTestClient({ app: AUTO_EXPOSE, audit: (record) => records.push(record) });
  const { message_id: message } = await agent.ok("im.send_message", { to: "oc_project", text: "Oops" });
  await agent.ok("feishu.call_write", { tool: "im_recall_message", arguments: JSON.stringify({ message }) });
  assert.match(agent.questions[1], /Recall a message[^]*Risk: High risk/);
  assert.deepEqual([records.at(-1).tool, agent.sandbox.chats.messages.at(-1).deleted], ["im.recall_message", true]);
});

Deno.test("a dispatcher accepts only enabled, curated tools that match its risk", async () => {
  await using agent = await connectTestClient({ app: { ...AUTO_EXPOSE, writeTools: ["*", "-im.recall_message"] } });
  const getDispatchError = async (dispatcher, tool, args) =>
    (await agent.call(dispatcher, { tool, arguments: args })).error.message;
  assert.match(
    await getDispatchError("feishu.call_read", "im_send_message", { to: "oc_project", text: "x" }),
    /does not run/,
  );
  assert.match(await getDispatchError("feishu.call_write", "im_list_chats"), /does not run/);
  assert.match(
    await getDispatchError("feishu.call_read", "feishu_call_read", { tool: "im_list_chats" }),
    /does not run/,
  );
  assert.match(await getDispatchError("feishu.call_write", "im_recall_message", { message: "om_1" }), /not enabled/);
  assert.match(await getDispatchError("feishu.call_read", "im.v1.chat.list"), /There is no tool/);
  assert.match(await getDispatchError("feishu.call_read", "im_list_chats", { max_item: 1 }), /"max_items"\?/);
  assert.deepEqual([agent.sandbox.requests, agent.questions], [[], []]);
});

Deno.test("search finds the approval tool for 请假 among the default tools, and returns only enabled tools", async () => {
  await using agent = await connectTestClient({ app: { tools: ["@default"], writeTools: [] } });
  assert.match((await searchTools(agent, "请假"))[0].name, /^approval_/);
  assert.ok((await searchTools(agent, "send a message")).every(({ name }) => name !== "im_send_message"));
  assert.match((await agent.call("feishu.tool_search", { query: "zzzz" })).tips, /No enabled tool matches/);
  assert.deepEqual(agent.sandbox.requests, []);
});

Deno.test("capability_lookup reports curated, not_curated or absent", async () => {
  await using agent = await connectTestClient({ app: { writeTools: [] } });
  const lookUpCapability = (query) => agent.ok("feishu.capability_lookup", { query });
  const recall = await lookUpCapability("撤回消息");
  assert.deepEqual([recall.status, recall.tools[0]], ["curated", { name: "im_recall_message", enabled: false }]);
  const tabs = await lookUpCapability("sort chat tabs");
  assert.deepEqual([tabs.status, tabs.methods[0]], ["not_curated", "im.v1.chatTab.sortTabs"]);
  const accessControl = await lookUpCapability("门禁");
  assert.deepEqual([accessControl.status, accessControl.areas[0].state], ["not_curated", "forbidden"]);
  assert.equal((await lookUpCapability("order a pizza")).status, "absent");
  assert.equal((await lookUpCapability("点一份披萨")).status, "absent");
});

Deno.test("capability_lookup does not decide on a match of only part of the query", async () => {
  await using agent = await connectTestClient();
  const lookUpCapability = (query) => agent.ok("feishu.capability_lookup", { query });
  for (const query of ["import vcard", "read pdf", "智能表格 记录"]) {
    assert.equal((await lookUpCapability(query)).status, "unknown", query);
  }
  const { status, tools } = await lookUpCapability("能不能帮我创建一个日程");
  assert.deepEqual([status, tools[0].name], ["curated", "calendar_create_event"]);
});

Deno.test("schema_read and guidance_read return their content, or suggest the closest name", async () => {
  await using agent = await connectTestClient();
  const schema = await agent.ok("feishu.schema_read", { method: "im.v1.chatTab.sortTabs" });
  assert.deepEqual([schema.http, schema.route], ["POST", "/open-apis/im/v1/chats/:chat_id/chat_tabs/sort_tabs"]);
  assert.match(schema.request, /tab_ids\?: string\[\]/);
  assert.match((await agent.call("feishu.schema_read", { method: "im.v1.chat.lst" })).error.hint, /im.v1.chat.list/);
  assert.match((await agent.ok("feishu.guidance_read", { topic: "IM" })).markdown, /^# /);
  assert.match((await agent.call("feishu.guidance_read", { topic: "contacts" })).error.hint, /"contact"/);
});

Deno.test("the instructions have a line for each enabled domain, and no other", () => {
  const { toolkit } = createTestToolkit({ app: { tools: ["im.list_chats", "contact.get_user"], writeTools: [] } });
  assert.deepEqual(toolkit.instructions().split("\n").map((line) => line.split(":")[0]), ["contact", "im"]);
});

Deno.test("knowledge.search exists only with a retriever, which receives the caller", async () => {
  assert.equal(
    (await createTestToolkit().toolkit.call("knowledge.search", { query: "x" })).error.subtype,
    "unknown_tool",
  );
  assert.throws(() => createTestToolkit({ app: { tools: ["knowledge.search"] } }), /supply a retriever/);
  const retriever = ({ query, caller }) =>
    Promise.resolve([{ text: `${query} for ${caller.id}`, internal: 1 }, { text: "b" }]);
  await using agent = await connectTestClient({ app: { retriever }, caller: { id: "ann" } });
  assert.deepEqual(await agent.ok("knowledge.search", { query: "报销", limit: 1 }), {
    passages: [{ text: "报销 for ann" }],
  });
});
