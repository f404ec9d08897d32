import assert from "node:assert/strict";
import * as fc from "fast-check";
import { formatOffset, parseOffset } from "../../../handlers/feishu/minutes/offsets.ts";
import { connectTestClient } from "../../support/sandbox.ts";

Deno.test("a recording offset round-trips through formatOffset and parseOffset", async () => {
  const seconds = fc.integer({ min: 0, max: 99 * 3600 });
  await fc.assert(fc.property(seconds, (n) => parseOffset(formatOffset(n * 1000)) === n * 1000), { seed: 13 });
  assert.equal(parseOffset("90：00"), 5_400_000);
  for (const text of ["90", "1:60", "1:75:00", "-1:00", "noon"]) {
    assert.throws(() => parseOffset(text), /not a recording offset/);
  }
});

Deno.test("the pages of a long transcript concatenate to the full text", async () => {
  await using client = await connectTestClient();
  const lines = Array.from({ length: 3000 }, (_, n) => `这是第 ${n} 句话，说的是项目的进度。`);
  client.sandbox.minutes.all[0].utterances = lines.map((text, seconds) => ({ speaker: "张三", seconds, text }));
  let text = "";
  let page_token;
  do {
    const page = await client.ok("minutes.read_transcript", { minutes: "obcnWeekly", page_token });
    text += page.text;
    page_token = page.page_token;
  } while (page_token);
  assert.equal(text, lines.map((line) => `张三\n${line}`).join("\n\n"));
  assert.ok(client.calls.length > 1);
});

Deno.test("a meeting is found by keyword, and its summary has the action items", async () => {
  await using client = await connectTestClient();
  const { items: [hit] } = await client.ok("minutes.search_minutes", { query: "周会", since: "today" });
  const { action_items } = await client.ok("minutes.get_summary", { minutes: hit.url });
  assert.deepEqual([hit.snippet, action_items.flatMap(({ assignees }) => assignees)], ["Atlas 项目周会", [
    "张三",
    "李四",
  ]]);
});

Deno.test("another user's transcript is denied, without a retry as the tenant identity", async () => {
  await using client = await connectTestClient({ as: "ou_wangwu" });
  const { error } = await client.call("minutes.read_transcript", { minutes: "obcnWeekly" });
  assert.equal(error.category, "authorization");
  assert.deepEqual(client.sandbox.requests.map(({ actor }) => actor), ["ou_wangwu"]);
});

Deno.test("a rename has a Chinese preview, and its undo keeps a later title", async () => {
  await using client = await connectTestClient({
    app: { language: "zh" },
    intercept(_url, { method, body }) {
      if (method !== "PATCH") return;
      recording.title = JSON.parse(body).topic;
      return Response.json({ code: 0 });
    },
  });
  const [recording] = client.sandbox.minutes.all;
  for (const [laterTitle, expectedTitle] of [["复盘", "Atlas 项目周会"], ["同事的标题", "同事的标题"]]) {
    const { write_id } = await client.ok("minutes.update_title", { minutes: "obcnWeekly", title: "复盘" });
    recording.title = laterTitle;
    await client.call("feishu.undo_write", { write_id });
    assert.equal(recording.title, expectedTitle);
  }
  assert.match(client.questions[0], /重命名妙记.*标题：Atlas 项目周会 → 复盘/s);
});
