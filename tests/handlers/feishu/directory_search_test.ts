import assert from "node:assert/strict";
import { collectScopes } from "../../../src/codegen/reports/scopes.ts";
import { loadManifest } from "../../../src/core/manifest.ts";
import { feishuPlatform } from "../../../profiles/feishu/app.ts";
import { createSandbox } from "../../../src/sandbox/mod.ts";
import { connectTestClient, createErrorResponse, createTestToolkit } from "../../support/sandbox.ts";

const NAME_SCOPES = ["directory:employee.base.name.name:read", "directory:employee.base.base:read"];
const DEPARTMENT_ID_SCOPES = ["directory:department.base:read", "directory:department.external_id:read"];
const PARENT_SCOPES = ["directory:department.parent_id:read", "directory:department.organization:read"];
const MEMBERSHIP_SCOPE = "directory:employee.base.department:read";
const MAILBOX_SCOPE = "directory:employee.base.enterprise_email:read";
const FIELD_SCOPES = [
  ...NAME_SCOPES,
  ...DEPARTMENT_ID_SCOPES,
  ...PARENT_SCOPES,
  MEMBERSHIP_SCOPE,
  MAILBOX_SCOPE,
  "directory:department.name:read",
];
const MAILBOX = "san.zhang@corp.example.com";
const ZHANG_SAN = { base_info: { employee_id: "ou_zhangsan", name: { name: { default_value: "张三" } } } };

/** Connects with no signed-in user, as an app that lacks `withheldScopes`. */
async function connectAsApp(withheldScopes = [], options = {}) {
  const mcp = await connectTestClient({ as: null, ...options });
  for (const scope of withheldScopes) mcp.sandbox.people.withheldScopes.add(scope);
  mcp.sandbox.people.get("ou_zhangsan").enterprise_email = MAILBOX;
  return mcp;
}

const stubDirectory = (createResponse) => ({
  intercept: ({ pathname }) => pathname.includes("/directory/") ? createResponse() : null,
});
const stubDirectoryData = (data) => stubDirectory(() => Response.json({ code: 0, data }));

/** Returns the tenant scopes that `export scopes` lists when only `toolName` is enabled. */
async function listExportedScopes(toolName) {
  const manifest = await loadManifest(feishuPlatform);
  return collectScopes({ ...manifest, tools: manifest.tools.filter(({ name }) => name === toolName) }, ["tenant"])
    .tenant;
}

async function connectWithExportedScopes(toolName) {
  const exportedScopes = await listExportedScopes(toolName);
  return await connectAsApp(FIELD_SCOPES.filter((scope) => !exportedScopes.includes(scope)));
}

Deno.test("the sandbox returns only the required fields, and reports a withheld field in abnormals", async () => {
  const sandbox = createSandbox();
  sandbox.people.withheldScopes.add(MEMBERSHIP_SCOPE);
  const response = await sandbox.fetch(`${sandbox.app.baseUrl}/open-apis/directory/v1/employees/search`, {
    method: "POST",
    headers: { authorization: `Bearer ${await sandbox.login().token()}` },
    body: JSON.stringify({
      query: "张三",
      page_request: {},
      required_fields: ["base_info.email", "base_info.departments.department_id", "base_info.unknown"],
    }),
  });
  assert.deepEqual((await response.json()).data, {
    employees: [{ base_info: { email: "zhangsan@example.com" } }],
    page_response: { has_more: false },
    abnormals: [{
      id: "ou_zhangsan",
      row_error: 0,
      field_errors: { "base_info.departments.department_id": 1000, "base_info.unknown": 2003 },
    }],
  });
});

Deno.test("with only the exported scopes, the app finds a person by name and by company mailbox", async () => {
  await using mcp = await connectWithExportedScopes("contact.search_users");
  const { data, tips } = await mcp.call("contact.search_users", { query: "张三" });
  assert.deepEqual([data.items, tips], [[{ id: "ou_zhangsan", name: "张三", departments: ["研发部"] }], ""]);
  assert.equal((await mcp.ok("contact.search_users", { query: MAILBOX })).items[0].id, "ou_zhangsan");
});

Deno.test("with only the exported scopes, the app finds a department by name", async () => {
  await using mcp = await connectWithExportedScopes("contact.search_departments");
  assert.deepEqual((await mcp.ok("contact.search_departments", { query: "研发" })).items, [
    { department_id: "od-engineering", name: "研发部", parent: "the whole company" },
  ]);
});

Deno.test("the exported scopes cover the profile fields and the security label", async () => {
  const expectedScopes = [
    ["contact.get_users", "contact:user.department:readonly"],
    ["contact.get_users", "contact:user.employee:readonly"],
    ["drive.get_file_info", "drive:file.meta.sec_label.read_only"],
  ];
  for (const [toolName, scope] of expectedScopes) {
    assert.ok((await listExportedScopes(toolName)).includes(scope), `${toolName} needs ${scope}`);
  }
});

Deno.test("a missing scope for a field that matching depends on is an error that names the scope", async () => {
  const cases = [
    [NAME_SCOPES, "contact.get_user", { user: "张三" }],
    [NAME_SCOPES, "im.send_message", { to: "张三", text: "hi" }],
    [[MAILBOX_SCOPE], "contact.get_user", { user: MAILBOX }],
    [DEPARTMENT_ID_SCOPES, "contact.get_department", { department: "研发部" }],
    [DEPARTMENT_ID_SCOPES, "contact.search_departments", { query: "研发" }],
  ];
  for (const [scopes, toolName, args] of cases) {
    await using mcp = await connectAsApp(scopes);
    const { error } = await mcp.call(toolName, args);
    assert.deepEqual([error?.subtype, error?.required_scopes], ["missing_app_scope", [scopes[0]]], toolName);
    assert.ok(error.hint.includes(scopes[0]), error.hint);
  }
});

Deno.test("a missing scope for an optional field is a tip that names the scope, also on a cache hit", async () => {
  const cases = [
    [[MEMBERSHIP_SCOPE], "contact.search_users", "王芳", 2],
    [DEPARTMENT_ID_SCOPES, "contact.search_users", "王芳", 2],
    [PARENT_SCOPES, "contact.search_departments", "研发", 1],
  ];
  for (const [scopes, toolName, query, expectedCount] of cases) {
    await using mcp = await connectAsApp(scopes);
    for (const { data, tips } of [await mcp.call(toolName, { query }), await mcp.call(toolName, { query })]) {
      assert.equal(data.items.length, expectedCount);
      assert.ok(tips.includes(scopes[0]), tips);
    }
  }
});

Deno.test("a company mailbox resolves without the name scope, and an unknown one is not found", async () => {
  await using mcp = await connectAsApp(NAME_SCOPES);
  assert.equal((await mcp.ok("contact.get_user", { user: MAILBOX })).id, "ou_zhangsan");
  assert.equal((await mcp.call("contact.get_user", { user: "x@corp.example.com" })).error.subtype, "not_found");
});

Deno.test("a failed mailbox search is reported as that failure, not as an unknown person", async () => {
  await using mcp = await connectAsApp([], stubDirectory(() => createErrorResponse(99991672)));
  const { error } = await mcp.call("contact.get_user", { user: MAILBOX });
  assert.equal(error.subtype, "missing_app_scope");
  assert.match(error.hint, /directory:employee:search/);
});

Deno.test("a field error other than 1000 is not attributed to a scope", async () => {
  const employees = [{ base_info: { employee_id: "ou_zhangsan" } }];
  const abnormals = [{ id: "ou_zhangsan", row_error: 0, field_errors: { "base_info.name": 2000 } }];
  await using mcp = await connectAsApp([], stubDirectoryData({ employees, abnormals }));
  const { error } = await mcp.call("contact.get_user", { user: "张三" });
  assert.equal(error.subtype, "upstream_error");
  assert.match(error.message, /base_info\.name\.name.*2000/);
});

Deno.test("matches outside the contact range are an error, or a tip if other matches are visible", async () => {
  const abnormals = [{ id: "ou_hidden", row_error: 1000 }];
  await using noneVisible = await connectAsApp([], stubDirectoryData({ employees: [], abnormals }));
  const { error } = await noneVisible.call("contact.get_user", { user: "张三" });
  assert.deepEqual([error.subtype, /contact range/.test(error.message)], ["forbidden", true]);
  await using oneVisible = await connectAsApp([], stubDirectoryData({ employees: [ZHANG_SAN, {}], abnormals }));
  const { data, tips } = await oneVisible.call("contact.get_user", { user: "张三" });
  assert.deepEqual([data.id, /contact range/.test(tips)], ["ou_zhangsan", true]);
});

Deno.test("a department search that reaches the app's limit of 100 matches is reported as truncated", async () => {
  await using mcp = await connectAsApp();
  mcp.sandbox.people.departments.push(
    ...Array.from({ length: 120 }, (_, index) => ({ open_department_id: `od-${index}`, name: `研发部${index}` })),
  );
  assert.match((await mcp.call("contact.search_departments", { query: "研发部" })).tips, /first 100 matches/);
});

Deno.test("departments that contact/v3 returns without a name produce a hint that names the scope", async () => {
  const intercept = ({ pathname }) =>
    /contact\/v3\/departments\/(batch|search)/.test(pathname)
      ? Response.json({ code: 0, data: { items: [{ open_department_id: "od-engineering" }] } })
      : null;
  await using mcp = await connectTestClient({ intercept });
  const scope = /contact:department\.base:readonly/;
  assert.match((await mcp.call("contact.get_user", { user: "ou_zhangsan" })).tips, scope);
  assert.match((await mcp.call("contact.get_department", { department: "研发部" })).error.hint, scope);
});

Deno.test("a search for an unknown e-mail address returns no items, like an unknown name", async () => {
  const { toolkit } = createTestToolkit({ as: null });
  const { state, data, tips } = await toolkit.call("contact.search_users", { query: "no@example.com" });
  assert.deepEqual([state, data.items], ["done", []]);
  assert.match(tips.join(), /no@example\.com/);
});

Deno.test("the only candidate of an inexact name shows its department by name", async () => {
  const { error } = await createTestToolkit({ as: null }).toolkit.call("im.send_message", {
    to: "张",
    text: "Hi",
    dry_run: true,
  });
  assert.equal(error.subtype, "ambiguous");
  assert.doesNotMatch(error.candidates[0].departments.join(), /od-/);
});
