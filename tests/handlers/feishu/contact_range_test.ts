import assert from "node:assert/strict";
import { createTestToolkit } from "../../support/sandbox.ts";

const APP_RANGE_HINT = /contact range may be the cause.*https:\/\/open\.feishu\.cn\/app\/cli_sandbox\/auth$/;
const USER_RANGE_HINT = /visible range .* may be the cause.*https:\/\/feishu\.cn\/admin$/;
const ENGINEERING = { departmentIds: ["od-engineering"] };

/** Creates a toolkit on a tenant in which 王五 is in a sub-department of 研发部. `as` is the signed-in user, or null. */
function createFixture(as, app = {}) {
  const { sandbox: { people }, toolkit } = createTestToolkit({ as, app });
  people.departments.push({ open_department_id: "od-qa", name: "测试组", parent_department_id: "od-engineering" });
  people.get("ou_wangwu").department_ids = ["od-qa"];
  return { people, call: (tool, args) => toolkit.call(tool, args) };
}

const LOOKUPS_OUTSIDE_ENGINEERING = [
  ["contact.get_user", { user: "李四" }],
  ["contact.get_users", { users: ["ou_lisi"] }],
  ["contact.get_user", { user: "on_lisi" }],
  ["contact.get_department", { department: "销售部" }],
  ["im.send_message", { to: "李四", text: "Hi", dry_run: true }],
];

Deno.test("whatever the app does not find outside its contact range has a hint with the console link", async () => {
  const { people, call } = createFixture(null);
  people.contactRange = ENGINEERING;
  const contactLookups = ["lisi@example.com", "13800000002"].map((user) => ["contact.get_user", { user }]);
  for (const [tool, args] of [...LOOKUPS_OUTSIDE_ENGINEERING, ...contactLookups]) {
    const { error } = await call(tool, args);
    assert.equal(error?.category, "not_found", JSON.stringify(args));
    assert.match(error.hint, APP_RANGE_HINT, JSON.stringify(args));
  }
});

Deno.test("a user token is limited by the user's visible range, and not by the app's", async () => {
  const limitedApp = createFixture("ou_zhangsan");
  limitedApp.people.contactRange = ENGINEERING;
  assert.equal((await limitedApp.call("contact.get_user", { user: "李四" })).data.id, "ou_lisi");

  const { people, call } = createFixture("ou_zhangsan");
  people.visibleRanges.set("ou_zhangsan", ENGINEERING);
  for (const [tool, args] of LOOKUPS_OUTSIDE_ENGINEERING) {
    assert.match((await call(tool, args)).error.hint, USER_RANGE_HINT, JSON.stringify(args));
  }
});

Deno.test("an empty search has a tip that names the range", async () => {
  for (const [as, expectedHint] of [[null, APP_RANGE_HINT], ["ou_zhangsan", USER_RANGE_HINT]]) {
    const { people, call } = createFixture(as);
    people.contactRange = ENGINEERING;
    people.visibleRanges.set("ou_zhangsan", ENGINEERING);
    for (const [tool, query] of [["contact.search_users", "李四"], ["contact.search_departments", "销售"]]) {
      const { data, tips } = await call(tool, { query });
      assert.deepEqual(data.items, []);
      assert.match(tips.join(), expectedHint);
    }
  }
});

Deno.test("the range is named when only similar names are found, but not when a name is ambiguous", async () => {
  const { people, call } = createFixture(null);
  const sendMessage = (to) => call("im.send_message", { to, text: "Hi", dry_run: true });
  assert.doesNotMatch((await sendMessage("王芳")).error.hint, /range/);
  people.contactRange = ENGINEERING;
  people.get("ou_zhangsan").name = "李四海";
  const { error } = await sendMessage("李四");
  assert.deepEqual(error.candidates.map(({ id }) => id), ["ou_zhangsan"]);
  assert.match(error.hint, APP_RANGE_HINT);
});

Deno.test("the range of directory/v1 hides a person from the name search only", async () => {
  const { people, call } = createFixture(null);
  people.directoryRange = {};
  assert.match((await call("contact.get_user", { user: "李四" })).error.hint, /Organization \(组织架构\)/);
  assert.equal((await call("contact.get_user", { user: "lisi@example.com" })).data.name, "李四");
});

Deno.test("a range includes sub-departments and listed users, and excludes the root and other parents", async () => {
  const { people, call } = createFixture(null);
  people.contactRange = { ...ENGINEERING, userIds: ["ou_lisi"] };
  assert.equal((await call("contact.get_users", { users: ["王五", "李四"] })).data.items.length, 2);
  assert.equal((await call("contact.get_department", { department: "研发部" })).data.headcount, 3);
  assert.equal((await call("contact.list_parent_departments", { department: "od-qa" })).data.items[0].name, "研发部");
  assert.equal((await call("contact.list_departments", {})).error.api_code, 40004);
  assert.equal((await call("contact.list_department_members", { department: "od-product" })).error.api_code, 40004);
  assert.equal((await call("contact.get_user", { user: "ou_zhaoliu" })).error.api_code, 41050);
  people.contactRange = { departmentIds: ["od-qa"] };
  assert.deepEqual((await call("contact.list_parent_departments", { department: "od-qa" })).data.items, []);
});

Deno.test("a person who has left is found by id only", async () => {
  for (const as of [null, "ou_zhangsan"]) {
    const { people, call } = createFixture(as);
    people.get("ou_lisi").is_resigned = true;
    for (const user of ["李四", "lisi@example.com"]) {
      assert.equal((await call("contact.get_user", { user })).error.category, "not_found");
    }
    assert.equal((await call("contact.get_user", { user: "ou_lisi" })).data.resigned, true);
  }
});

Deno.test("the link leads to Lark's console for an app on Lark", async () => {
  // The toolkit's `fetch` is the sandbox, which ignores the host.
  const { call } = createFixture(null, { baseUrl: "https://open.larksuite.com" });
  const { error } = await call("contact.get_user", { user: "Nobody" });
  assert.match(error.hint, /https:\/\/open\.larksuite\.com\/app\/cli_sandbox\/auth$/);
});
