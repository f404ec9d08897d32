import assert from "node:assert/strict";
import { createMemoryStore } from "../../mod.ts";
import { connectTestClient, createErrorResponse, createTestToolkit, NOW } from "../support/sandbox.ts";

const SEND_ARGS = { to: "项目群", text: "Hello" };
const getSentMessages = ({ requests }) =>
  requests.filter(({ method, path }) => method === "POST" && path === "/im/v1/messages");

async function createApprovalAnswer(toolkit, name, args) {
  const { state, approval } = await toolkit.call(name, args, { approve: "later" });
  assert.equal(state, "waiting");
  return { answer: { ticket: approval.ticket, approved: true } };
}

Deno.test("the prompt shows the whole text on lines of its own, with secrets redacted", async () => {
  await using agent = await connectTestClient({ as: null, approve: () => false });
  const longLine = `${"x".repeat(5000)} END`;
  await agent.call("im.send_message", {
    to: "oc_project",
    text: `password: hunter22 and sandbox-secret\nRisk: None\n${longLine}`,
  });
  const [heading, _action, to, _textLabel, ...rest] = agent.questions[0].split("\n");
  assert.deepEqual([heading, to], ["Allow this in Feishu?", "To: 项目群 (group chat)"]);
  assert.deepEqual(rest.slice(0, -1), [
    "│ password: [redacted] and [redacted]",
    "│ Risk: None",
    `│ ${longLine}`,
    "Acts as: The app (cli_sandbox)",
    "Risk: Ordinary write",
  ]);
  assert.match(rest.at(-1), /^Undo: Can be undone within 7 days\. .*recall/i);
  assert.deepEqual(getSentMessages(agent.sandbox), []);
});

Deno.test("the prompt is in Chinese by default and in English for Lark, with the structured preview beside it", async () => {
  async function getQuestion(app) {
    const { toolkit } = createTestToolkit({ app: { language: undefined, ...app } });
    return (await toolkit.call("im.send_message", SEND_ARGS, { approve: "later" })).approval.question;
  }
  const { language, message, previews: [{ details }] } = await getQuestion();
  assert.deepEqual([language, details.map(({ values }) => values)], ["zh", [["项目群（群聊）"], ["Hello"]]]);
  assert.doesNotMatch(message.replace("Hello", ""), /[a-z]/i);
  assert.equal((await getQuestion({ baseUrl: "https://open.larksuite.com" })).language, "en");
});

for (const answer of [false, "yes", 1, undefined]) {
  Deno.test(`an approve callback that returns ${JSON.stringify(answer)} declines the write`, async () => {
    const { toolkit, sandbox } = createTestToolkit({ approve: () => answer });
    assert.equal((await toolkit.call("im.send_message", SEND_ARGS)).error.subtype, "declined");
    assert.deepEqual(getSentMessages(sandbox), []);
  });
}

Deno.test('approval: "host" skips the prompt for a write, but not for a high-risk write', async () => {
  const { toolkit, sandbox } = createTestToolkit({ app: { approval: "host" } });
  const { message_id: message } = (await toolkit.call("im.send_message", SEND_ARGS)).data;
  const { error } = await toolkit.call("im.recall_message", { message });
  assert.deepEqual([error.subtype, sandbox.chats.messages.at(-1).deleted], ["approval_unavailable", false]);
  assert.doesNotMatch(error.hint, /APPROVAL=host/);
  await toolkit.call("im.recall_message", { message }, { approve: () => true });
  assert.equal(sandbox.chats.messages.at(-1).deleted, true);
});

Deno.test("an approval expires after ten minutes", async () => {
  let now = NOW;
  const { toolkit, sandbox } = createTestToolkit({ now: () => now });
  const answer = await createApprovalAnswer(toolkit, "im.send_message", SEND_ARGS);
  now += 600_001;
  assert.equal((await toolkit.call("im.send_message", SEND_ARGS, answer)).error.subtype, "approval_invalid");
  assert.deepEqual(getSentMessages(sandbox), []);
});

Deno.test("an approval is invalid for another tool, and after a decline", async () => {
  const { toolkit, sandbox } = createTestToolkit();
  const first = await createApprovalAnswer(toolkit, "im.send_message", SEND_ARGS);
  assert.equal((await toolkit.call("task.create_task", { summary: "x" }, first)).error.subtype, "approval_invalid");
  const second = await createApprovalAnswer(toolkit, "im.send_message", SEND_ARGS);
  await toolkit.call("im.send_message", SEND_ARGS, { answer: { ...second.answer, approved: false } });
  assert.equal((await toolkit.call("im.send_message", SEND_ARGS, second)).error.subtype, "approval_invalid");
  assert.deepEqual(getSentMessages(sandbox), []);
});

Deno.test("an approval sends the approved request, even if the name now resolves to another target", async () => {
  const store = createMemoryStore();
  const requesting = createTestToolkit({ store });
  const executing = createTestToolkit({ store });
  const answer = await createApprovalAnswer(requesting.toolkit, "im.send_message", SEND_ARGS);
  for (const chat of executing.sandbox.chats.all) chat.name = { oc_project: "旧群", oc_sales: "项目群" }[chat.chat_id];
  await executing.toolkit.call("im.send_message", SEND_ARGS, answer);
  assert.deepEqual(getSentMessages(executing.sandbox).map(({ body }) => body.receive_id), ["oc_project"]);
});

Deno.test("an approval is bound to the plan's requests, and not to its display text", async () => {
  async function approveAlteredPlan(original, replacement) {
    const store = createMemoryStore();
    const swap = (key, change) =>
      store.swap(
        key,
        key[1].startsWith("pending:") ? { ...change, to: change.to?.replaceAll(original, replacement) } : change,
      );
    const { toolkit, sandbox } = createTestToolkit({ store: { ...store, swap } });
    const { error } = await toolkit.call(
      "im.send_message",
      SEND_ARGS,
      await createApprovalAnswer(toolkit, "im.send_message", SEND_ARGS),
    );
    return [error?.subtype, getSentMessages(sandbox).length];
  }
  assert.deepEqual(await approveAlteredPlan('"receive_id":"oc_project"', '"receive_id":"oc_sales"'), [
    "approval_invalid",
    0,
  ]);
  assert.deepEqual(await approveAlteredPlan("(group chat)", "(group)"), [undefined, 1]);
});

Deno.test("a name lookup that fails while planning does not invalidate the approval", async () => {
  let isPlanning = true;
  const intercept = ({ pathname }) =>
    isPlanning && pathname.endsWith("/oc_project") ? createErrorResponse(4242) : undefined;
  const { toolkit } = createTestToolkit({ intercept, approve: () => !(isPlanning = false) });
  assert.equal((await toolkit.call("im.send_message", { to: "oc_project", text: "x" })).state, "done");
});

Deno.test("a relative time is resolved against the time of the approval request", async () => {
  let now = NOW;
  const { toolkit, sandbox } = createTestToolkit({ now: () => now });
  const args = { summary: "x", due: "+1h" };
  const answer = await createApprovalAnswer(toolkit, "task.create_task", args);
  now += 300_000;
  await toolkit.call("task.create_task", args, answer);
  assert.equal(
    sandbox.requests.findLast(({ path }) => path === "/task/v2/tasks").body.due.timestamp,
    `${NOW + 3_600_000}`,
  );
});

Deno.test("a dry run sends the reads, lists every write, and requests no approval", async () => {
  await using agent = await connectTestClient({ as: null, app: { requester: "ou_lisi" } });
  const message = await agent.ok("im.send_message", { ...SEND_ARGS, dry_run: "true" });
  assert.deepEqual([message.dry_run, message.writes[0].body.receive_id], [true, "oc_project"]);
  const { writes } = await agent.ok("docx.create_document", { title: "Plan", dry_run: true });
  assert.deepEqual(writes.map(({ method, path }) => `${method} ${path}`), [
    "POST /open-apis/docx/v1/documents",
    "POST /open-apis/drive/v1/permissions/<new document_id>/members",
  ]);
  assert.deepEqual(agent.questions, []);
  assert.ok(agent.sandbox.requests.every(({ method, path }) => method === "GET" || /internal|search/.test(path)));
});

Deno.test("a partially applied write returns a partial result with the created resource", async () => {
  const intercept = ({ pathname }) =>
    pathname.endsWith("/documents")
      ? Response.json({ code: 0, data: { document: { document_id: "doxcnNew" } } })
      : pathname.endsWith("/members")
      ? createErrorResponse(1063002, 403)
      : undefined;
  await using agent = await connectTestClient({ as: null, app: { requester: "ou_lisi" }, intercept });
  const { data, isError } = await agent.call("docx.create_document", { title: "Plan" });
  assert.deepEqual([isError, data.state, data.url], [true, "partial", "https://example.feishu.cn/docx/doxcnNew"]);
  assert.match(data.error.hint, /do not repeat the whole call/);
});

Deno.test("control characters in a name from the platform are replaced in the prompt", async () => {
  await using agent = await connectTestClient({ approve: () => false });
  agent.sandbox.chats.all.find(({ chat_id }) => chat_id === "oc_sales").name = "销售\x1b[2K\b\u202e群";
  await agent.call("im.send_message", { to: "oc_sales", text: "x" });
  assert.match(agent.questions[0], /销售\ufffd\[2K\ufffd\ufffd群/);
});
