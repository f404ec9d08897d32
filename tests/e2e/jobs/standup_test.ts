import assert from "node:assert/strict";
import { createClockFixture } from "../../support/sandbox_clock.ts";

Deno.test("the stand-up report has the day's new event and the task that is due", async () => {
  const { call } = createClockFixture();
  await call("calendar.create_event", { summary: "灰度评审", start: "2027-03-02 20:00", end: "2027-03-02 20:30" });
  await call("task.create_task", { summary: "整理灰度名单", due: "today", assignees: ["me"] });
  const { state, data } = await call("workflow.get_standup_report");
  assert.equal(state, "done");
  assert.match(JSON.stringify(data.events), /灰度评审/);
  assert.match(JSON.stringify(data.due), /整理灰度名单/);
});
