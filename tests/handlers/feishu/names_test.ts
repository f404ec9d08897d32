import assert from "node:assert/strict";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const stubNotFound = (routes) => ({ pathname }) =>
  routes.test(pathname) ? new Response("404 page not found", { status: 404 }) : null;

function addPeople({ people: { all } }, count, getName) {
  all.push(
    ...Array.from(
      { length: count },
      (_, index) => ({ ...all[0], open_id: `ou_${getName(index)}${index}`, name: getName(index) }),
    ),
  );
}

Deno.test("a duplicate name on a later search page makes the name ambiguous", async () => {
  await using mcp = await connectTestClient();
  addPeople(mcp.sandbox, 250, (index) => index === 249 ? "张三" : `张三${index}`);
  const { error } = await mcp.call("im.send_message", { to: "张三", text: "hi" });
  assert.deepEqual([error.candidates.length, mcp.sandbox.chats.messages], [2, []]);
});

Deno.test("with truncated search results, a write is rejected as ambiguous and a read adds a tip", async () => {
  await using mcp = await connectTestClient();
  addPeople(mcp.sandbox, 600, (index) => `张三${index}`);
  const { error } = await mcp.call("im.send_message", { to: "张三", text: "hi" });
  assert.deepEqual(error.candidates.map(({ id }) => id), ["ou_zhangsan"]);
  assert.match((await mcp.call("contact.get_user", { user: "张三" })).tips, /Not every match/);
  assert.match((await mcp.call("contact.search_users", { query: "张三" })).tips, /first 500 matches/);
});

Deno.test("a chat search continues after an empty page", async () => {
  const intercept = ({ pathname, searchParams }) =>
    pathname.endsWith("/chats/search")
      ? Response.json({
        code: 0,
        data: searchParams.has("page_token")
          ? { items: [{ chat_id: "oc_project", name: "项目群" }], has_more: false }
          : { has_more: true, page_token: "next" },
      })
      : null;
  await using mcp = await connectTestClient({ intercept });
  assert.equal((await mcp.ok("im.send_message", { to: "项目群", text: "hi" })).chat_id, "oc_project");
});

Deno.test("a person resolves from each supported input format", async () => {
  await using mcp = await connectTestClient();
  const inputs = ["＠张三", "张　三", "@ou_zhangsan", "张三 (ou_zhangsan)", "张三 <ZhangSan@example.com>"];
  for (const user of [...inputs, "ｚｈａｎｇｓａｎ＠example.com"]) {
    assert.equal((await mcp.ok("contact.get_user", { user })).id, "ou_zhangsan");
  }
  for (const to of inputs.slice(0, 4)) {
    assert.equal((await mcp.ok("im.send_message", { to, text: "hi" })).chat_id, "oc_with_ou_zhangsan");
  }
});

Deno.test("a chat name resolves if the people search is absent, but not if it fails", async () => {
  await using mcp = await connectTestClient({ as: null, intercept: stubNotFound(/directory/) });
  assert.match((await mcp.call("im.send_message", { to: "项目群", text: "hi" })).tips, /Only chats were searched/);
  assert.equal(mcp.sandbox.chats.messages.length, 1);
  await using unavailable = await connectTestClient({
    as: null,
    intercept: ({ href }) => href.includes("directory") ? createErrorResponse(99991403) : null,
  });
  assert.ok((await unavailable.call("im.send_message", { to: "项目群", text: "hi" })).isError);
});

Deno.test("an event and a task are created even if user_info is unavailable", async () => {
  await using mcp = await connectTestClient({ intercept: stubNotFound(/user_info/) });
  const event = await mcp.call("calendar.create_event", { summary: "对齐", start: "周五 10:00", attendees: ["张三"] });
  const task = await mcp.call("task.create_task", { summary: "对齐" });
  for (const { isError, tips } of [event, task]) {
    assert.deepEqual([isError, /could not be identified/.test(tips)], [false, true]);
  }
});
