import assert from "node:assert/strict";
import { createErrorResponse, editReplies, listWrites, manifest, runOnSandbox, selectScenarios } from "./support.ts";

const NO_SCENARIOS = selectScenarios();

Deno.test("read mode passes on the sandbox as both identities, within the announced limit, and sends no write", async () => {
  const { report, requests, announcements, findCheck, failedNames } = await runOnSandbox({ app: { tools: ["*"] } });
  assert.deepEqual(failedNames, []);
  for (const name of ["docx.read_document", "sheets.read_range", "bitable.query_records", "im.list_messages"]) {
    for (const identity of ["user", "tenant"]) assert.equal(findCheck(name, identity).outcome, "passed", name);
  }
  assert.deepEqual(announcements, [{ limit: report.requestLimit, sentCount: 0 }]);
  assert.equal(report.requestCount, requests.length);
  assert.ok(requests.length <= report.requestLimit);
  assert.deepEqual(listWrites(requests), []);
  assert.ok(!requests.some(({ route }) => route.includes("export_tasks")));
  assert.ok(report.jobs.every(({ reason }) => reason === "needs_write_mode"));
  assert.equal(report.endpoints["im.v1.chat.list"].shape["items[].chat_id"], "string");
});

Deno.test("only the enabled tools run, and one without a discovered argument is skipped", async () => {
  const { report } = await runOnSandbox({
    app: { tools: ["docx.read_document"], login: undefined },
    suite: NO_SCENARIOS,
  });
  assert.deepEqual(report.tools, [{
    name: "docx.read_document",
    identity: "tenant",
    outcome: "skipped",
    reason: "nothing_discovered",
    detail: "document",
  }]);
  assert.equal(report.status, "incomplete");
});

Deno.test("an empty list passes, and the tools that depend on it are skipped", async () => {
  const { findCheck } = await runOnSandbox({
    app: { tools: ["im.list_chats", "im.list_messages"] },
    suite: NO_SCENARIOS,
    intercept: editReplies(/^GET \/im\/v1\/chats$/, (data) => delete data.items),
  });
  assert.equal(findCheck("im.list_chats").outcome, "passed");
  assert.equal(findCheck("im.list_messages").reason, "nothing_discovered");
});

Deno.test("read mode refuses a write from a tool or from a raw request", async () => {
  const defineAssumption = (name, run) => ({ name, statement: "", method: "", run });
  const assumptions = [
    defineAssumption("tool", ({ callTool }) => callTool("task.create_task", { summary: "a" }).then(() => true)),
    defineAssumption("raw", ({ sendRequest }) => sendRequest("docx.v1.document.create", {}).catch(() => true)),
  ];
  const { requests, report } = await runOnSandbox({ app: { tools: ["im.list_chats"] }, suite: { assumptions } });
  assert.deepEqual(listWrites(requests), []);
  assert.deepEqual(report.assumptions.map(({ outcome, reason }) => `${outcome} ${reason}`), [
    "fails write_refused",
    "fails write_refused",
  ]);
});

Deno.test("the announced request limit is enforced", async () => {
  async function sendForever({ sendRequest }) {
    while (true) await sendRequest("im.v1.chat.list", {});
  }
  const { requests, report, findCheck } = await runOnSandbox({
    app: { tools: ["im.list_chats"] },
    suite: { jobs: [], assumptions: [{ name: "endless", statement: "", method: "", run: sendForever }] },
  });
  assert.ok(requests.length <= report.requestLimit);
  assert.equal(findCheck("endless").reason, "request_limit");
});

Deno.test("a missing scope skips the tool, and the summary has the link", async () => {
  const { report, summary, findCheck } = await runOnSandbox({
    app: { tools: ["im.list_chats", "wiki.list_spaces"], login: undefined },
    suite: NO_SCENARIOS,
    intercept: ({ route }) => route === "GET /im/v1/chats" ? createErrorResponse(99991672) : undefined,
  });
  const [scope] = manifest.endpoints["im.v1.chat.list"].scopes;
  assert.equal(findCheck("im.list_chats").reason, "missing_scope");
  assert.deepEqual(report.missingScopes, { tenant: [scope], user: [] });
  assert.equal(report.status, "incomplete");
  assert.ok(summary.includes(`/auth?q=${scope}&token_type=tenant`));
});

Deno.test("an undeclared field, or a mistyped one that no tool reads, is reported without a failure", async () => {
  const { report } = await runOnSandbox({
    app: { tools: ["im.list_chats"] },
    suite: NO_SCENARIOS,
    intercept: editReplies(/^GET \/im\/v1\/chats$/, ({ items }) => Object.assign(items[0], { avatar: 1, added: [] })),
  });
  const { issues, shape } = report.endpoints["im.v1.chat.list"];
  assert.equal(report.status, "passed");
  assert.deepEqual(issues, [{ path: "items[].avatar", expected: "string", actual: "number", isReliedOn: false }]);
  assert.match(shape["items[].?"], /array/);
});

Deno.test("rejected credentials end the run before any check", async () => {
  await assert.rejects(runOnSandbox({ app: { appSecret: "wrong" } }), ({ info }) => info.subtype === "bad_credentials");
});
