import assert from "node:assert/strict";
import { feishu, Toolkit } from "../../../mod.ts";
import { createSandbox } from "../../../src/sandbox/mod.ts";
import { ALL_TOOLS_ENABLED, connectTestClient, NOW } from "../../support/sandbox.ts";

const task = "写发布公告";
const editTask = ({ sandbox }, title, fields) =>
  Object.assign(sandbox.tasks.all.find(({ summary }) => summary === title), fields);

Deno.test("a task list is listed, gains a task, and shows it to a viewer who cannot add one", async () => {
  await using client = await connectTestClient();
  const { items: [{ name: tasklist }] } = await client.ok("task.list_tasklists");
  await client.ok("task.create_task", { summary: "灰度", tasklist });
  const { items } = await client.ok("task.list_tasklist_tasks", { tasklist, done: false });
  assert.deepEqual(items.map(({ summary }) => summary), [task, "修复支付回调", "灰度"]);
  await using viewer = await connectTestClient({ as: "ou_lisi" });
  assert.equal((await viewer.ok("task.get_task", { task })).summary, task);
  assert.equal((await viewer.call("task.create_task", { summary: "灰度", tasklist })).error.category, "authorization");
});

Deno.test("a due date that contradicts the task's start is refused before approval", async () => {
  await using client = await connectTestClient();
  editTask(client, task, { start: { timestamp: String(Date.parse("2027-03-04")), is_all_day: true } });
  const setDue = async (due) => (await client.call("task.update_task", { task, due })).error?.message;
  assert.match(await setDue("周六 18:00"), /both have a time of day, or neither/);
  assert.match(await setDue("明天"), /before the task's start, 2027-03-04/);
  assert.deepEqual(client.questions, []);
  assert.equal(await setDue("后天"), undefined);
});

Deno.test("only its creator completes a task that each assignee must complete", async () => {
  await using client = await connectTestClient();
  const members = ["ou_chenjing", "ou_lisi"].map((id) => ({ id, role: "assignee" }));
  for (const title of [task, "提交季度预算"]) editTask(client, title, { mode: 1, members });
  const { error } = await client.call("task.complete_task", { task: "提交季度预算" });
  assert.deepEqual([error.category, client.questions], ["authorization", []]);
  assert.ok((await client.ok("task.complete_task", { task })).completed_at);
});

Deno.test("the preview says that completing a repeating task creates the next one", async () => {
  await using client = await connectTestClient();
  editTask(client, task, { repeat_rule: "FREQ=DAILY;INTERVAL=1" });
  await client.ok("task.complete_task", { task });
  assert.match(client.questions[0], /the next one is created/);
});

Deno.test("the preview says that a reminder after the due time cannot be restored", async () => {
  await using client = await connectTestClient({ approve: () => false });
  editTask(client, task, { reminders: [{ id: "1", relative_fire_minute: -1080 }] });
  await client.call("task.set_reminder", { task, minutes: 30 });
  assert.match(client.questions[0], /cannot be restored/);
});

Deno.test("a new task or event is found by search only after a delay", async () => {
  let now = NOW;
  const sandbox = createSandbox({ now: () => now });
  const apps = [feishu({ ...sandbox.app, ...ALL_TOOLS_ENABLED, approval: "host", login: sandbox.login() })];
  const toolkit = new Toolkit({ apps, now: () => now });
  await toolkit.call("task.create_task", { summary: "灰度" });
  await toolkit.call("calendar.create_event", { summary: "灰度", start: "明天 15:00" });
  for (const expectedCount of [0, 1]) {
    for (const tool of ["task.search_tasks", "calendar.search_events"]) {
      assert.equal((await toolkit.call(tool, { query: "灰度" })).data.items.length, expectedCount);
    }
    now += 5000;
  }
});

Deno.test("the undo of a removal restores more members than one request accepts", async () => {
  await using client = await connectTestClient();
  const { all: people } = client.sandbox.people;
  const ids = Array.from({ length: 30 }, (_, index) => `ou_member${index}`);
  people.push(...ids.map((open_id) => ({ ...people[0], open_id })));
  const members = ids.flatMap((id) => ["assignee", "follower"].map((role) => ({ id, type: "user", role })));
  const stored = editTask(client, task, { members: [...members] });
  const { write_id } = await client.ok("task.remove_members", { task, members: ids });
  await client.ok("feishu.undo_write", { write_id });
  assert.deepEqual(stored.members, members);
});
