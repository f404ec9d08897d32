import assert from "node:assert/strict";
import { createTestToolkit } from "../support/sandbox.ts";
import { createWecomTestToolkit } from "../support/wecom.ts";

/** Creates a toolkit that approves every prompt. `getPrompt` returns the latest one. */
function createFixture() {
  const prompts = [];
  const { toolkit } = createTestToolkit({
    app: { language: "zh" },
    approve: ({ message }) => prompts.push(message) > 0,
  });
  return { callTool: async (name, args) => (await toolkit.call(name, args)).data, getPrompt: () => prompts.at(-1) };
}

const createReminder = (to) => ({ tool: "im.send_message", arguments: { to, text: "请交周报" } });

Deno.test("a batch's prompt states shared terms once, and starts with its high-risk calls", async () => {
  const { callTool, getPrompt } = createFixture();
  const countMatches = (pattern) => getPrompt().match(pattern)?.length ?? 0;
  const calls = ["张三", "李四"].map(createReminder);
  await callTool("feishu.run_batch", { calls });
  assert.deepEqual([/执行身份：/g, /风险：/g, /撤销：/g, /发送给：/g, /高风险/g].map(countMatches), [1, 1, 1, 2, 0]);

  calls.push({ tool: "task.delete_task", arguments: { task: "修复支付回调" } });
  await callTool("feishu.run_batch", { calls });
  assert.equal(getPrompt().split("\n\n")[1], "高风险操作：第 3 项");
  assert.deepEqual([/执行身份：/g, /风险：/g, /撤销：/g].map(countMatches), [1, 3, 3]);
});

Deno.test("each item with labelled fields has its own line", async () => {
  const { callTool, getPrompt } = createFixture();
  await callTool("task.create_tasks", { tasks: [{ summary: "甲", assignees: ["张三"] }, { summary: "乙" }] });
  assert.match(getPrompt(), /^│ 任务标题：甲; 负责人：张三\n│ 任务标题：乙$/m);
});

Deno.test("a calendar undo names chats, and omits the original write's opposite effect", async () => {
  const { callTool, getPrompt } = createFixture();
  const { event_id: event } = await callTool("calendar.create_event", {
    summary: "评审",
    start: "明天 15:00",
    attendees: ["张三"],
    chats: ["项目群"],
  });
  for (
    const [tool, args, expected, unexpected] of [
      ["update_event", { add_attendees: ["李四"] }, /^移除：李四$/m, /^邀请/m],
      ["remove_attendees", { attendees: ["张三"] }, /^邀请：张三$/m, /^移除/m],
      ["delete_event", {}, /^邀请 \(3\)：.*项目群/m, /取消/],
    ]
  ) {
    const { write_id } = await callTool(`calendar.${tool}`, { event, ...args });
    await callTool("feishu.undo_write", { write_id });
    assert.match(getPrompt(), expected);
    assert.doesNotMatch(getPrompt(), unexpected);
  }
});

Deno.test("adding an assignee does not show the task as unassigned", async () => {
  const { callTool, getPrompt } = createFixture();
  await callTool("task.add_members", { task: "修复支付回调", members: ["李四"] });
  assert.match(getPrompt(), /^• 李四：（无此角色） → 负责人$/m);
});

Deno.test("an existing chat member is not reported as added", async () => {
  const { callTool } = createFixture();
  const { chat_id: chat } = await callTool("chatgroup.create_chat", { name: "新群", members: ["张三"] });
  const { added } = await callTool("chatgroup.add_members", { chat, users: ["张三", "李四"] });
  assert.deepEqual(added.map(({ name }) => name), ["李四"]);
});

Deno.test("the undo of a WeCom message says that it recalls the message", async () => {
  const { call, questions } = createWecomTestToolkit({ app: { language: "zh" } });
  const { data: { write_id } } = await call("wecom_message.send_message", { to: ["张三"], text: "你好" });
  await call("wecom.undo_write", { write_id });
  assert.match(questions[1], /将撤回该消息/);
});
