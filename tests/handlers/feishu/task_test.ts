import assert from "node:assert/strict";
import { connectTestClient, createErrorResponse, createTestToolkit } from "../../support/sandbox.ts";

const findTaskByTitle = ({ tasks }, title) => tasks.all.find(({ summary }) => summary === title);
const isCreateRequest = (url, init) => init.method === "POST" && url.pathname.endsWith("/task/v2/tasks");

Deno.test("a task that the app creates is visible to the requester", async () => {
  await using mcp = await connectTestClient({ as: null, app: { requester: "ou_chenjing" } });
  await mcp.ok("task.create_task", { summary: "甲", assignees: ["张三"] });
  await mcp.ok("task.create_task", { summary: "乙" });
  const getRoles = (title) => findTaskByTitle(mcp.sandbox, title).members.map(({ id, role }) => `${role} ${id}`);
  assert.deepEqual(getRoles("甲"), ["assignee ou_zhangsan", "follower ou_chenjing"]);
  assert.deepEqual(getRoles("乙"), ["assignee ou_chenjing"]);
  await using anonymous = await connectTestClient({ as: null });
  assert.match(
    (await anonymous.call("task.create_task", { summary: "丙" })).tips,
    /only a task's assignees can see it/,
  );
});

Deno.test("a date-only due value is the same in every time zone, and is overdue only after that local day ends", async () => {
  for (const [timeZone, overdue] of [["America/Los_Angeles", undefined], ["Asia/Shanghai", true]]) {
    await using mcp = await connectTestClient({ app: { timeZone } });
    const task = await mcp.ok("task.create_task", { summary: "甲", due: "2027-03-01" });
    assert.deepEqual(findTaskByTitle(mcp.sandbox, "甲").due, { timestamp: "1803859200000", is_all_day: true });
    assert.deepEqual([task.due, task.overdue], ["2027-03-01", overdue]);
  }
});

Deno.test("due_by includes the tasks of that day", async () => {
  await using mcp = await connectTestClient();
  const listTitles = async (args) => (await mcp.ok("task.list_tasks", args)).items.map(({ summary }) => summary);
  assert.deepEqual(await listTitles({ due_by: "today" }), ["提交季度预算", "更新产品路线图", "准备需求评审"]);
  assert.deepEqual(await listTitles({ status: "done" }), ["回复客户反馈"]);
});

Deno.test("a partially failed batch reports the created tasks, and a retry creates only the rest", async () => {
  let createCount = 0;
  await using mcp = await connectTestClient({
    intercept: (url, init) =>
      isCreateRequest(url, init) && ++createCount === 2 ? createErrorResponse(1470403, 403) : undefined,
  });
  const { all } = mcp.sandbox.tasks;
  const initialCount = all.length;
  const tasks = ["甲", "乙", "丙"].map((summary) => ({ summary }));
  const { data } = await mcp.call("task.create_tasks", { tasks });
  assert.deepEqual([data.state, data.tasks, data.not_created], [
    "partial",
    [{ task_id: all.at(-1).guid, summary: "甲" }],
    2,
  ]);
  await mcp.ok("task.create_tasks", { tasks, idempotency_key: data.error.idempotency_key });
  assert.deepEqual(all.slice(initialCount).map(({ summary }) => summary), ["甲", "乙", "丙"]);
});

Deno.test("one ambiguous name fails the whole batch", async () => {
  await using mcp = await connectTestClient();
  const tasks = [{ summary: "甲", assignees: ["张三"] }, { summary: "乙", assignees: ["王芳"] }];
  assert.equal((await mcp.call("task.create_tasks", { tasks })).error.subtype, "ambiguous");
  assert.equal(findTaskByTitle(mcp.sandbox, "甲"), undefined);
});

Deno.test("a create response without a guid is an error", async () => {
  await using mcp = await connectTestClient({
    intercept: (url, init) => isCreateRequest(url, init) ? Response.json({ code: 0 }) : undefined,
  });
  assert.match((await mcp.call("task.create_task", { summary: "甲" })).error.message, /response has no task\.guid/);
});

Deno.test("a title resolves to a task assigned to another user, and a duplicate title is ambiguous", async () => {
  await using mcp = await connectTestClient();
  assert.equal((await mcp.ok("task.update_task", { task: "修复支付回调", due: "周五" })).due, "2027-03-05");
  await mcp.ok("task.create_task", { summary: "写发布公告" });
  assert.equal((await mcp.call("task.complete_task", { task: "写发布公告" })).error.candidates.length, 2);
});

Deno.test("when search is denied, a read still finds the user's own task", async () => {
  await using mcp = await connectTestClient({
    intercept: (url) => url.pathname.endsWith("/search") ? createErrorResponse(99991679) : undefined,
  });
  assert.equal((await mcp.ok("task.get_task", { task: "路线图" })).summary, "更新产品路线图");
  assert.equal((await mcp.call("task.get_task", { task: "支付" })).error.subtype, "missing_user_grant");
});

Deno.test("a no-op update sends no write", async () => {
  await using mcp = await connectTestClient();
  const task = findTaskByTitle(mcp.sandbox, "回复客户反馈").guid;
  assert.match((await mcp.call("task.complete_task", { task })).tips, /already done/);
  assert.equal((await mcp.ok("task.remove_reminder", { task })).removed, false);
  assert.deepEqual(mcp.questions, []);
});

Deno.test("a reminder needs a due date", async () => {
  await using mcp = await connectTestClient();
  assert.match(
    (await mcp.call("task.set_reminder", { task: "整理用户访谈", minutes: 5 })).error.message,
    /needs a due date/,
  );
});

Deno.test("a stand-up report names an unreadable section, and fails if every section is unreadable", async () => {
  const getReport = (deniedPaths) =>
    createTestToolkit({
      intercept: (url) => deniedPaths.test(url.pathname) ? createErrorResponse(99991679) : undefined,
    })
      .toolkit.call("workflow.get_standup_report", {});
  const { state, summary } = await getReport(/calendar/);
  assert.deepEqual([state, JSON.parse(summary).due.length], ["partial", 3]);
  assert.match(summary, /Failed to load the events/);
  assert.equal((await getReport(/calendar|task/)).error.subtype, "missing_user_grant");
});

Deno.test("a task search keeps its other hits when one cannot be read", async () => {
  const createHits = (mcp) => [{ id: "gone" }, { id: mcp.sandbox.tasks.all[0].guid }];
  const intercept = ({ pathname }) =>
    pathname.endsWith("/tasks/search") ? Response.json({ code: 0, data: { items: createHits(mcp) } }) : null;
  await using mcp = await connectTestClient({ intercept });
  const { state, items } = await mcp.ok("task.search_tasks", { query: "x" });
  assert.deepEqual([state, items.map(({ task_id }) => task_id)], ["partial", createHits(mcp).map(({ id }) => id)]);
});
