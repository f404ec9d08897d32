import assert from "node:assert/strict";
import { connectTestClient } from "../../support/sandbox.ts";

const HOUR_MS = 3_600_000;
const WEEK_MS = 7 * 24 * HOUR_MS;
const SERIES = { summary: "同步", start: "2027-03-08 10:00", attendees: ["张三"], repeat: "FREQ=WEEKLY;COUNT=5" };
const WHOLE_SERIES = { event: "同步", series: true };
const FOLLOWING = { event: "同步", on: "2027-03-22", following: true };
const TASK = { task: "写发布公告", members: ["张三"] };

const findSeries = ({ calendars }) => calendars.events.find(({ summary }) => summary === "同步");
const findTask = ({ tasks }) => tasks.all.find(({ summary }) => summary === TASK.task);
const addAttendee = (sandbox) => findSeries(sandbox).attendees.push({ type: "user", id: "ou_lisi" });

/** Returns an edit that delays the occurrence at `index` by `delayMs`. */
const delayOccurrence = (index, delayMs = HOUR_MS) => (sandbox) => {
  const series = findSeries(sandbox);
  const originalStart = series.start + index * WEEK_MS;
  const event_id = series.event_id.replace(/0$/, originalStart / 1000);
  const start = originalStart + delayMs;
  sandbox.calendars.events.push({ ...series, event_id, start, end: start + HOUR_MS / 2, recurrence: undefined });
};

/** Each case has its calls, and an edit that someone makes while the last call waits for approval. */
const CASES = {
  "a deletion when the event gains an attendee": [[["calendar.delete_event", WHOLE_SERIES]], addAttendee],
  "a deletion of later occurrences when one is moved": [[["calendar.delete_event", FOLLOWING]], delayOccurrence(3)],
  "a split when a later occurrence is moved": [
    [["calendar.update_event", { ...FOLLOWING, summary: "新" }]],
    delayOccurrence(3),
  ],
  "a split when an earlier occurrence is moved into the new series": [
    [["calendar.update_event", { ...FOLLOWING, start: "-2d" }]],
    delayOccurrence(1, WEEK_MS - 24 * HOUR_MS),
  ],
  "a removal when the attendee has left": [
    [["calendar.remove_attendees", { ...WHOLE_SERIES, attendees: ["张三"] }]],
    (sandbox) => findSeries(sandbox).attendees.pop(),
  ],
  "a reply when the user has replied": [
    [["calendar.reply_to_event", { ...WHOLE_SERIES, reply: "tentative" }]],
    (sandbox) => findSeries(sandbox).attendees[0].rsvp_status = "decline",
  ],
  "the undo of a creation when an occurrence is moved": [[["feishu.undo_write"]], delayOccurrence(1)],
  "the undo of a deletion when the event exists again": [
    [["calendar.delete_event", WHOLE_SERIES], ["feishu.undo_write"]],
    (sandbox) => findSeries(sandbox).cancelled = false,
  ],
  "add_members when someone else has added the member": [
    [["task.add_members", TASK]],
    (sandbox) => findTask(sandbox).members.push({ id: "ou_zhangsan", role: "assignee" }),
  ],
  "remove_members when the member has gained a role": [
    [["task.add_members", TASK], ["task.remove_members", TASK]],
    (sandbox) => findTask(sandbox).members.push({ id: "ou_zhangsan", role: "follower" }),
  ],
};

for (const [name, [calls, edit]] of Object.entries(CASES)) {
  Deno.test(`a conflict stops ${name}`, async () => {
    let onApproval = () => {};
    await using client = await connectTestClient({ approve: () => (onApproval(), true) });
    const readState = () => JSON.stringify([client.sandbox.calendars.events, client.sandbox.tasks]);
    let { write_id } = await client.ok("calendar.create_event", SERIES);
    for (const [tool, args] of calls.slice(0, -1)) ({ write_id } = await client.ok(tool, args));
    let expectedState;
    onApproval = () => {
      edit(client.sandbox);
      expectedState = readState();
    };
    const [tool, args = { write_id }] = calls.at(-1);
    assert.equal((await client.call(tool, args)).error?.category, "conflict");
    assert.equal(readState(), expectedState);
  });
}

for (
  const [name, calls] of Object.entries({
    attendee: [["calendar.add_attendees", { attendees: ["张三"] }], ["calendar.remove_attendees", {
      attendees: ["张三"],
    }]]
      .map(([tool, args]) => [tool, { ...WHOLE_SERIES, ...args }]),
    reply: ["decline", "tentative"].map((reply) => ["calendar.reply_to_event", { ...WHOLE_SERIES, reply }]),
    series: [["calendar.add_attendees", { ...WHOLE_SERIES, attendees: ["李四"] }], [
      "calendar.delete_event",
      WHOLE_SERIES,
    ]],
    "task member": [["task.add_members", TASK], ["task.remove_members", TASK]],
  })
) {
  Deno.test(`a batch cannot change one ${name} twice`, async () => {
    await using client = await connectTestClient();
    await client.ok("calendar.create_event", SERIES);
    const { isError } = await client.call("feishu.run_batch", {
      calls: calls.map(([tool, args]) => ({ tool, arguments: args })),
    });
    assert.deepEqual([isError, client.questions.length], [true, 1]);
  });
}

for (
  const [field, value] of Object.entries({
    start: "+1h",
    summary: "新",
    description: "新",
    location: "新",
    repeat: "FREQ=DAILY",
  })
) {
  Deno.test(`an attendee's change of ${field} that Feishu ignores is not a success`, async () => {
    await using client = await connectTestClient({
      intercept({ pathname }, { method }) {
        if (method === "PATCH" && pathname.endsWith("review_0")) event.attendee_ability = "can_see_others";
      },
    });
    const event = client.sandbox.calendars.events.find(({ event_id }) => event_id === "review_0");
    Object.assign(event, { attendee_ability: "can_modify_event", description: "旧" });
    const { error } = await client.call("calendar.update_event", { event: "需求评审", [field]: value });
    assert.deepEqual(error.refused, [field === "start" ? "time" : field]);
  });
}
