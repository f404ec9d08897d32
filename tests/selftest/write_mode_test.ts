import assert from "node:assert/strict";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { feishuSuite } from "../../src/selftest/feishu/mod.ts";
import { createErrorResponse, editReplies, listWrites, runOnSandbox, selectScenarios, USER_ID } from "./support.ts";

const ONE_READ_TOOL = { tools: ["im.list_chats"] };
const OTHER_USER_ID = "ou_other";

const runWriteMode = (options) => runOnSandbox({ write: true, ...options, app: { ...ONE_READ_TOOL, ...options.app } });

const listFileTokens = (sandbox) => [...sandbox.files.all.keys()];

for (const [identity, app] of [["user", {}], ["tenant", { login: undefined, requester: USER_ID }]]) {
  Deno.test(`write mode passes on the sandbox as ${identity}, and removes what it created`, async () => {
    const sandbox = createSandbox();
    const fileTokens = listFileTokens(sandbox);
    const { report, requests, proposals, failedNames } = await runWriteMode({ sandbox, app });
    assert.deepEqual(failedNames, []);
    assert.deepEqual(report.jobs.filter(({ outcome }) => outcome !== "passed"), []);
    assert.equal(report.status, "passed");
    assert.equal(proposals.length, 1);
    assert.deepEqual(listFileTokens(sandbox), fileTokens);
    assert.ok(requests.length <= report.requestLimit);
    const messages = requests.filter(({ route }) => route === "POST /im/v1/messages");
    assert.deepEqual([...new Set(messages.map(({ body }) => body.receive_id))], [USER_ID]);
    for (const route of ["DELETE /im/v1/messages/", "DELETE /task/v2/tasks/", "DELETE /calendar/v4/calendars/"]) {
      assert.ok(requests.some((request) => request.route.startsWith(route)), route);
    }
  });
}

Deno.test("nothing is written if the user declines", async () => {
  const { run, requests } = await runWriteMode({ confirmWrites: () => Promise.resolve(false) });
  assert.equal(run, undefined);
  assert.deepEqual(listWrites(requests), []);
});

Deno.test("a job whose removal lacks a scope does not start, and the proposal names the scope", async () => {
  const { report, requests, proposals, summary, findCheck } = await runWriteMode({
    suite: selectScenarios("edit_document", "complete_task"),
    deniedScopes: /^(space|drive):/,
  });
  assert.equal(findCheck("edit_document").reason, "missing_scope");
  assert.equal(findCheck("complete_task").outcome, "passed");
  assert.deepEqual(proposals[0].missingScopes.user, ["space:document:delete"]);
  assert.equal(proposals[0].resources.length, 1);
  assert.ok(summary.includes("/auth?q=space:document:delete&token_type=user"));
  assert.ok(!requests.some(({ route }) => route.includes("/docx/")));
  assert.equal(report.status, "incomplete");
});

Deno.test("the scopes of the user's login count, and not only those of the app", async () => {
  const { requests, findCheck } = await runWriteMode({
    suite: selectScenarios("complete_task"),
    grantedScopes: { user: [] },
  });
  assert.equal(findCheck("complete_task").reason, "missing_scope");
  assert.deepEqual(listWrites(requests), []);
});

Deno.test("no message is sent if the user is unknown", async () => {
  const { requests, findCheck } = await runWriteMode({
    app: { login: undefined },
    suite: selectScenarios("send_message"),
  });
  assert.equal(findCheck("send_message").reason, "no_user");
  assert.deepEqual(listWrites(requests), []);
});

Deno.test("a failed job's resource is removed", async () => {
  const sandbox = createSandbox();
  const fileTokens = listFileTokens(sandbox);
  const { failedNames } = await runWriteMode({
    sandbox,
    suite: selectScenarios("edit_document"),
    intercept: ({ route }) => route.endsWith("/descendant") ? createErrorResponse(1770001) : undefined,
  });
  assert.deepEqual(failedNames, ["edit_document"]);
  assert.deepEqual(listFileTokens(sandbox), fileTokens);
});

Deno.test("an interruption during a creation removes the resource", async () => {
  const sandbox = createSandbox();
  const fileTokens = listFileTokens(sandbox);
  const controller = new AbortController();
  const { report, requests } = await runWriteMode({
    sandbox,
    signal: controller.signal,
    intercept: editReplies(/^POST \/docx\/v1\/documents$/, () => controller.abort()),
  });
  assert.ok(requests.some(({ route }) => route.startsWith("DELETE /drive/v1/files/")));
  assert.deepEqual(listFileTokens(sandbox), fileTokens);
  assert.equal(report.status, "incomplete");
  assert.equal(report.jobs[0].reason, "interrupted");
});

Deno.test("a resource that cannot be removed is named in the summary, and only counted in the report", async () => {
  const { report, summary, sandbox } = await runWriteMode({
    suite: selectScenarios("edit_document"),
    intercept: ({ route }) => route.startsWith("DELETE /drive/") ? createErrorResponse(1061004) : undefined,
  });
  const token = listFileTokens(sandbox).at(-1);
  assert.ok(summary.includes(`NOT REMOVED  document ${token}`));
  assert.ok(!JSON.stringify(report).includes(token));
  assert.deepEqual([report.status, report.leftoverCount], ["failed", 1]);
});

Deno.test("a check creates nothing as a second identity that lacks the scope of the removal", async () => {
  const jobs = [{
    name: "create_as_app",
    creates: ["document"],
    run: ({ callTool, title }) => callTool("docx.create_document", { title }, "tenant"),
  }];
  const { report, requests } = await runWriteMode({
    suite: { jobs, assumptions: [] },
    grantedScopes: { tenant: ["docx:document"] },
  });
  assert.deepEqual(listWrites(requests), []);
  assert.deepEqual([report.jobs[0].reason, report.missingScopes.tenant], ["missing_scope", ["space:document:delete"]]);
});

const isRemoval = (route) => /^DELETE \/(drive|task|im|calendar)\//.test(route);

for (const isApplied of [true, false]) {
  Deno.test(`a removal whose reply is lost is repeated, if it was ${isApplied ? "" : "not "}applied`, async () => {
    const sandbox = createSandbox();
    const fileTokens = listFileTokens(sandbox);
    const failedRoutes = new Set();
    const { run } = await runWriteMode({
      sandbox,
      suite: { assumptions: [] },
      async intercept({ route }, forward) {
        if (!isRemoval(route) || failedRoutes.has(route)) return;
        failedRoutes.add(route);
        if (isApplied) await forward();
        return new Response("", { status: 502 });
      },
    });
    assert.ok(failedRoutes.size >= 6);
    assert.deepEqual(run.leftovers, []);
    assert.deepEqual(listFileTokens(sandbox), fileTokens);
  });
}

Deno.test("a first removal that finds no resource leaves it in the summary, with the error", async () => {
  const { summary } = await runWriteMode({
    suite: selectScenarios("edit_document"),
    intercept: ({ route }) => isRemoval(route) ? createErrorResponse(1061003) : undefined,
  });
  assert.match(summary, /^NOT REMOVED {2}document .*: not_found 1061003/m);
});

Deno.test("a job that is denied access makes the run incomplete, and the summary has the error", async () => {
  const { report, summary } = await runWriteMode({
    suite: selectScenarios("edit_document"),
    intercept: ({ route }) => route === "POST /docx/v1/documents" ? createErrorResponse(1770032) : undefined,
  });
  assert.deepEqual([report.status, report.jobs[0].reason], ["incomplete", "no_access"]);
  assert.match(summary, /^SKIP {2}job edit_document as user: \w+ 1770032/m);
});

Deno.test("the summary has the error that left an assumption undecided", async () => {
  const { summary } = await runWriteMode({
    suite: selectScenarios("task_key_replays"),
    intercept: ({ route }) => route === "POST /task/v2/tasks" ? createErrorResponse(99991677) : undefined,
  });
  assert.match(summary, /^SKIP {2}assumption task_key_replays: user_auth_required 99991677/m);
});

Deno.test("a creation whose reply is lost is named by its title", async () => {
  const { run, summary } = await runWriteMode({
    suite: selectScenarios("edit_document"),
    intercept: ({ route }, forward) =>
      route === "POST /docx/v1/documents" ? forward().then(() => new Response("", { status: 502 })) : undefined,
  });
  assert.ok(summary.includes(`NOT REMOVED  document titled "${run.title}"`));
});

Deno.test("every write rule refuses a resource or a recipient that is not the run's", async () => {
  const parameters = ["document_id", "spreadsheet_token", "app_token", "file_token", "token", "calendar_id"];
  const path = Object.fromEntries([...parameters, "event_id", "task_guid", "message_id"].map((name) => [name, "x_0"]));
  const body = { folder_token: "x", receive_id: OTHER_USER_ID, member_id: USER_ID, members: [{ id: OTHER_USER_ID }] };
  const endpoints = [...Object.keys(feishuSuite.writeRules), "im.v1.chat.create"];
  const jobs = endpoints.map((id) => ({
    name: id,
    creates: Object.keys(feishuSuite.resourceKinds),
    run: ({ sendRequest }) =>
      sendRequest({ id, http: "POST", route: "/write", identities: ["user"], scopes: [], writes: true }, {
        path,
        body,
      }),
  }));
  const { report, requests } = await runWriteMode({ suite: { jobs, assumptions: [] } });
  assert.deepEqual(report.jobs.map(({ reason }) => reason), endpoints.map(() => "write_refused"));
  assert.deepEqual(listWrites(requests), []);
});

const REFUSED_WRITES = {
  "an edit of an existing document": async ({ callTool, getValue }) =>
    await callTool("docx.append_content", { document: await getValue("document"), markdown: "a" }),
  "a message to a chat": async ({ callTool, getValue }) =>
    await callTool("im.send_message", { to: await getValue("chat"), text: "a" }),
  "a task in a task list": ({ sendRequest }) =>
    sendRequest("task.v2.task.create", { body: { summary: "a", tasklists: [{ tasklist_guid: "x" }] } }),
  "a grant of a created document to another user": async ({ callTool, sendRequest }) => {
    const { document_id: token } = await callTool("docx.create_document", { title: "a" });
    await sendRequest("drive.v1.permissionMember.create", { path: { token }, body: { member_id: OTHER_USER_ID } });
  },
  "an invitation of another user to a created event": async ({ callTool, sendRequest }) => {
    const { event_id } = await callTool("calendar.create_event", { summary: "a", start: "tomorrow 10:00" });
    const body = { attendees: [{ type: "user", user_id: OTHER_USER_ID }] };
    await sendRequest("calendar.v4.calendarEventAttendee.create", { path: { calendar_id: "x", event_id }, body });
  },
  "more resources than were confirmed": async ({ callTool }) => {
    for (const title of ["a", "b"]) await callTool("docx.create_document", { title });
  },
};

for (const [name, run] of Object.entries(REFUSED_WRITES)) {
  Deno.test(`write mode refuses ${name}`, async () => {
    const { report, requests } = await runWriteMode({
      app: { tools: ["im.list_chats", "search.find_documents"] },
      suite: { jobs: [{ name, creates: ["document", "event", "task", "message"], run }], assumptions: [] },
    });
    assert.equal(report.jobs[0].reason, "write_refused");
    const creations = listWrites(requests).filter(({ route }) => !route.startsWith("DELETE "));
    assert.match(creations.map(({ route }) => route).join(), /^(POST [^,]*\/(documents|events))?$/);
  });
}
