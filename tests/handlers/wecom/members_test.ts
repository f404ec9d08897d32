import assert from "node:assert/strict";
import { createWecomTestToolkit } from "../../support/wecom.ts";

const GET = "wecom_contact.get_user";

Deno.test("a phone lookup miss is cached, and lookups pause before WeCom's lockout", async () => {
  const { call, getSentInputs } = createWecomTestToolkit();
  for (const user of ["13900000000", "+86 139 0000 0000"]) assert.match((await call(GET, { user })).error.hint, /lock/);
  assert.equal(getSentInputs("user/getuserid").length, 1);
  for (let lastDigit = 1; lastDigit <= 9; lastDigit++) await call(GET, { user: `1390000000${lastDigit}` });
  assert.equal((await call(GET, { user: "13900000010" })).error.subtype, "lookups_paused");
  assert.equal(getSentInputs("user/getuserid").length, 10);
  for (const user of ["lina", "李娜", "lina@example.com"]) assert.equal((await call(GET, { user })).data.id, "lina");
});

Deno.test("a userid formatted like a phone number needs no phone lookup", async () => {
  const { call, sandbox: { directory: { members } }, getSentInputs } = createWecomTestToolkit();
  members.push({ ...members[0], userid: "13700000000", name: "赵六" });
  assert.equal((await call(GET, { user: "13700000000" })).data.name, "赵六");
  assert.deepEqual(getSentInputs("user/getuserid"), []);
});

Deno.test("a denied phone lookup is an error, not a miss", async () => {
  const intercept = (route) => route === "user/getuserid" && { errcode: 48002 };
  const { error } = await createWecomTestToolkit({ intercept }).call("wecom_contact.search_users", {
    query: "13800000001",
  });
  assert.equal(error.subtype, "api_not_granted");
});

Deno.test("a name search is limited to 100 WeCom departments", async () => {
  const { call, sandbox, getSentInputs } = createWecomTestToolkit();
  for (let id = 4; id <= 101; id++) sandbox.directory.departments.push({ id, name: `${id}组`, parentid: 1 });
  assert.equal((await call(GET, { user: "李娜" })).error.subtype, "too_large");
  assert.deepEqual(getSentInputs("user/simplelist"), []);
  const { data } = await call("wecom_contact.search_users", { query: "王", department: "研发部" });
  assert.deepEqual(data.items.map(({ id }) => id), ["wangwei2"]);
});

Deno.test("WeCom name lookups make at most 50 requests per page, and a failure only adds a tip", async () => {
  const follow_user = Array.from({ length: 80 }, (_, index) => `u${index}`);
  const interceptStaffList = (route) => route.endsWith("get_follow_user_list") && { follow_user };
  const { call, getSentInputs } = createWecomTestToolkit({ intercept: interceptStaffList });
  const largeResult = await call("wecom_customer.list_staff", { fetch_all: true });
  assert.deepEqual([largeResult.data.items.length, getSentInputs("user/get").length], [80, 50]);
  assert.match(largeResult.tips[0], /by id only/);

  const deniedToolkit = createWecomTestToolkit({ intercept: (route) => route === "user/get" && { errcode: 48002 } });
  const { state, data, tips } = await deniedToolkit.call("wecom_customer.list_staff");
  assert.deepEqual([state, JSON.stringify(data.items[0])], ["done", '{"user":{"id":"chenjing"}}']);
  assert.match(tips[0], /by id only\. An admin/);
});
