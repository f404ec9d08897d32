import assert from "node:assert/strict";
import { connectTestClient, NOW } from "../../support/sandbox.ts";

const DAY_MS = 86_400_000;
/** One start for each of 100 days, and so one on each boundary between windows. */
const STARTS = Array.from({ length: 100 }, (_, days) => NOW - (days + 1) * DAY_MS);

async function connectWithHistory() {
  const client = await connectTestClient();
  const { meetings, minutes } = client.sandbox;
  meetings.all.push(...STARTS.map((start) => ({ ...meetings.all[0], id: `${start}`, topic: "晨会", start })));
  minutes.all.push(
    ...STARTS.map((createdAt) => ({ ...minutes.all[0], token: `${createdAt}`, title: "晨会", createdAt })),
  );
  return client;
}

for (const [tool, idField] of [["vc.search_meetings", "meeting_id"], ["minutes.search_minutes", "minutes_id"]]) {
  Deno.test(`${tool} returns each hit of a range of several months once, at any page size`, async () => {
    await using client = await connectWithHistory();
    for (const max_items of [7, 28, 200]) {
      const ids = [];
      let page_token;
      do {
        const page = await client.ok(tool, { query: "晨会", since: "-100d", max_items, page_token });
        ids.push(...page.items.map((item) => Number(item[idField])));
        page_token = page.page_token;
      } while (page_token);
      assert.deepEqual(ids.sort((a, b) => b - a), STARTS);
    }
  });

  Deno.test(`${tool} states the start that it assumes, skips the future, and refuses over two years`, async () => {
    await using client = await connectWithHistory();
    const { data, tips } = await client.call(tool, { query: "晨会", until: "2026-11-23" });
    assert.equal(data.items.length, 2);
    assert.match(tips, /starts on 2025-11-2\d/);
    client.sandbox.requests.length = 0;
    await client.ok(tool, { query: "无", since: "2027-01-01", until: "2027-12-31" });
    assert.equal(client.sandbox.requests.filter(({ path }) => path.endsWith("/search")).length, 3);
    assert.match((await client.call(tool, { since: "2020-01-01", until: "now" })).error.message, /at most 731 days/);
  });
}

Deno.test("list_meeting_notes covers two months, and links to notes that can be read", async () => {
  await using client = await connectTestClient();
  const { items } = await client.ok("workflow.list_meeting_notes", { since: "-60d" });
  assert.deepEqual(items.map(({ topic, unavailable }) => [topic, unavailable]), [
    ["联调同步", undefined],
    ["设计走查", "no permission"],
    ["立项讨论", undefined],
  ]);
  assert.match((await client.call("docx.read_document", { document: items[0].notes_url })).text, /联调已完成一半/);
});

Deno.test("list_meetings reports a range that starts before Feishu's retention period", async () => {
  await using client = await connectTestClient({
    intercept: ({ pathname }) => pathname.endsWith("list_by_no") ? Response.json({ code: 0, data: {} }) : undefined,
  });
  const readTips = async (since) => (await client.call("vc.list_meetings", { number: "123456789", since })).tips;
  assert.match(await readTips("-91d"), /last 90 days/);
  assert.doesNotMatch(await readTips("-89d"), /last 90 days/);
});
