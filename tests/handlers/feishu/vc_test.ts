import assert from "node:assert/strict";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const meeting = "6900000000000000001";

/** Connects a client whose requests are mocked by `replies`, which maps a path's last segment to data or a Response. */
const connectMockedClient = (replies) =>
  connectTestClient({
    intercept(url) {
      const reply = replies[url.pathname.split("/").at(-1)];
      return reply instanceof Response ? reply.clone() : reply && Response.json({ code: 0, data: reply });
    },
  });

Deno.test("end_meeting fails as ambiguous for a number shared by several meetings", async () => {
  await using client = await connectMockedClient({ list_by_no: { meeting_briefs: [{ id: "1" }, { id: "2" }] } });
  const { error } = await client.call("vc.end_meeting", { meeting: "123456789" });
  assert.deepEqual([error.subtype, error.candidates.length, client.questions], ["ambiguous", 2, []]);
});

Deno.test("set_host skips the write for the current host, and fails if the host does not change", async () => {
  await using client = await connectMockedClient({
    [meeting]: { meeting: { host_user: { id: "ou_chenjing" } } },
    set_host: { host_user: { id: "ou_lisi" } },
  });
  await client.ok("vc.set_host", { meeting, host: "me" });
  assert.deepEqual(client.questions, []);
  const { isError, data } = await client.call("vc.set_host", { meeting, host: "张三" });
  assert.deepEqual([isError, data.host.name], [true, "李四"]);
});

Deno.test("get_notes distinguishes a nonexistent document from a missing scope", async () => {
  await using client = await connectMockedClient({ [meeting]: { related_artifacts: { note_doc_token: "" } } });
  assert.match((await client.call("vc.get_notes", { meeting })).tips, /verbatim:read.*has no AI notes/s);
});

Deno.test("list_meeting_notes keeps an unreadable meeting, and reports Feishu's hit limit", async () => {
  await using client = await connectMockedClient({
    search: { total: 150, items: [{ id: meeting, display_info: "Sync" }] },
    [meeting]: createErrorResponse(121005, 403),
  });
  const { data, tips } = await client.call("workflow.list_meeting_notes");
  assert.deepEqual(data.items, [{ meeting_id: meeting, topic: "Sync", unavailable: "failure 121005" }]);
  assert.match(tips, /could not be read.*at most 150 hits/s);
});

Deno.test("a Chinese preview has the meeting's topic, and the host before and after", async () => {
  const data = { meeting: { topic: "周会", host_user: { id: "ou_chenjing" } } };
  await using client = await connectTestClient({
    app: { language: "zh" },
    approve: () => false,
    intercept: ({ pathname }) => pathname.endsWith(meeting) ? Response.json({ code: 0, data }) : undefined,
  });
  await client.call("vc.set_host", { meeting, host: "张三" });
  assert.match(client.questions[0], /设置主持人.*会议：周会.*主持人：陈静 → 张三/s);
});
