import assert from "node:assert/strict";
import { connectTestClient } from "../../support/sandbox.ts";

const task = "写发布公告";
const findTaskByTitle = ({ sandbox }, title) => sandbox.tasks.all.find(({ summary }) => summary === title);
const undoWrite = (client, { write_id }) => client.call("feishu.undo_write", { write_id });

Deno.test("create_tasks with two different keys creates two tasks, and with the same key one", async () => {
  await using client = await connectTestClient();
  for (const idempotency_key of ["first", "second", "second"]) {
    await client.ok("task.create_tasks", { tasks: [{ summary: "甲" }], idempotency_key });
  }
  assert.equal(client.sandbox.tasks.all.filter(({ summary }) => summary === "甲").length, 2);
});

Deno.test("undoing in reverse order restores each state of a task", async () => {
  await using client = await connectTestClient();
  const readState = () => JSON.stringify(client.sandbox.tasks);
  const calls = [
    ["task.create_tasks", { tasks: [{ summary: "甲", due: "周五", description: "说明" }, { summary: "乙" }] }],
    ["task.create_task", { summary: "子任务", parent: "甲" }],
    ["task.update_task", { task: "甲", due: "周六 18:00", clear: ["description"] }],
    ["task.update_task", { task: "乙", summary: "丙", due: "周五" }],
    ["task.add_members", { task: "甲", members: ["me", "张三"] }],
    ["task.remove_members", { task: "甲", members: ["张三"] }],
    ["task.add_comment", { task: "甲", text: "已开始" }],
    ["task.complete_task", { task: "甲" }],
    ["task.reopen_task", { task: "甲" }],
  ];
  const history = [];
  for (const [tool, args] of calls) history.unshift([readState(), await client.ok(tool, args)]);
  for (const [state, { write_id }] of history) {
    await client.ok("feishu.undo_write", { write_id });
    assert.equal(readState(), state);
  }
});

Deno.test("undo keeps a created task that was edited, commented on or given a subtask", async () => {
  const edits = [
    (created) => created.description = "说明",
    (created) => created.members.push({ id: "ou_lisi", role: "follower" }),
    ({ guid }, { comments }) => comments.push({ id: "1", resource_id: guid, content: "收到" }),
    (created, { all }) => all.push({ ...all[0], guid: "subtask", parent_task_guid: created.guid }),
  ];
  for (const applyEdit of edits) {
    await using client = await connectTestClient();
    const created = await client.ok("task.create_tasks", { tasks: [{ summary: "甲" }, { summary: "乙" }] });
    applyEdit(findTaskByTitle(client, "甲"), client.sandbox.tasks);
    assert.match((await undoWrite(client, created)).text, /Not restored.*甲/);
    assert.deepEqual(["甲", "乙"].filter((title) => findTaskByTitle(client, title)), ["甲"]);
  }
});

Deno.test("undo keeps a field that was edited since, and a comment that has a reply", async () => {
  await using client = await connectTestClient();
  const target = findTaskByTitle(client, task);
  const { comments } = client.sandbox.tasks;
  const comment = await client.ok("task.add_comment", { task, text: "已开始" });
  const update = await client.ok("task.update_task", { task, summary: "公告", description: "说明" });
  target.description = "同事的说明";
  comments.push({ ...comments[0], id: "reply", reply_to_comment_id: comment.comment_id });
  await undoWrite(client, update);
  await undoWrite(client, comment);
  assert.deepEqual([target.summary, target.description, comments.length], [task, "同事的说明", 2]);
});

Deno.test("an edit during approval is a conflict only for a write that overwrites it", async () => {
  await using client = await connectTestClient({ approve: () => findTaskByTitle(client, task).description += "!" });
  await client.ok("task.update_task", { task, due: "周六" });
  assert.equal((await client.call("task.update_task", { task, description: "x" })).error.subtype, "conflict");
  assert.equal((await client.call("task.delete_task", { task })).error.subtype, "conflict");
});

Deno.test("a batch may change different fields of a task, but not one field twice", async () => {
  await using client = await connectTestClient();
  const runBatch = (...changes) =>
    client.call("feishu.run_batch", {
      calls: changes.map((change) => ({ tool: "task.update_task", arguments: { task, ...change } })),
    });
  assert.match((await runBatch({ due: "周六" }, { due: "周日" })).error.message, /same content/);
  assert.equal((await runBatch({ due: "周六" }, { description: "说明" })).isError, false);
});

Deno.test("a response that contradicts the request is partial", async () => {
  await using client = await connectTestClient({
    intercept: ({ pathname }, { method }) =>
      method === "PATCH" || pathname.endsWith("/add_members")
        ? Response.json({ code: 0, data: { task: findTaskByTitle(client, task) } })
        : undefined,
  });
  assert.equal((await client.call("task.complete_task", { task })).data.state, "partial");
  assert.equal((await client.call("task.add_members", { task, members: ["张三"] })).data.state, "partial");
});

Deno.test("undo restores a reminder and a task list's name, unless they changed since", async () => {
  const guid = "0a1b2c3d-1111-4222-8333-444455556666";
  const data = {
    task: { guid, due: { timestamp: "1804204800000" }, reminders: [{ id: "1", relative_fire_minute: 30 }] },
    tasklist: { guid, name: "旧名称" },
  };
  await using client = await connectTestClient({
    intercept({ pathname }, { body }) {
      if (!pathname.includes(guid)) return;
      const { reminders = [], tasklist } = JSON.parse(body ?? "{}");
      if (pathname.endsWith("_reminders")) data.task.reminders = reminders.map((item) => ({ id: "2", ...item }));
      Object.assign(data.tasklist, tasklist);
      return Response.json({ code: 0, data });
    },
  });
  const readState = () => [data.task.reminders[0].relative_fire_minute, data.tasklist.name];
  const setReminder = () => client.ok("task.set_reminder", { task: guid, minutes: 60 });
  const renameList = () => client.ok("task.rename_tasklist", { tasklist: guid, name: "新名称" });
  await undoWrite(client, await client.ok("task.remove_reminder", { task: guid }));
  for (const write of [await setReminder(), await renameList()]) await undoWrite(client, write);
  assert.deepEqual(readState(), [30, "旧名称"]);
  const writes = [await setReminder(), await renameList()];
  data.task.reminders[0].relative_fire_minute = 5;
  data.tasklist.name = "同事的名称";
  for (const write of writes) await undoWrite(client, write);
  assert.deepEqual(readState(), [5, "同事的名称"]);
});

Deno.test("a Chinese preview has the implied follower, and a due date before and after", async () => {
  await using client = await connectTestClient({ as: null, app: { language: "zh", requester: "ou_chenjing" } });
  const { task_id } = await client.ok("task.create_task", { summary: "甲", due: "周五", assignees: ["张三"] });
  assert.match(client.questions[0], /创建任务.*截止时间：2027年3月5日周五.*负责人：张三.*关注人：陈静/s);
  await client.ok("task.update_task", { task: task_id, due: "周六" });
  assert.match(client.questions[1], /任务：甲.*截止时间：2027年3月5日周五 → 2027年3月6日周六/s);
});
