import assert from "node:assert/strict";
import * as fc from "fast-check";
import { splitIntoWindows, subtractRanges } from "../../../handlers/feishu/calendar/ranges.ts";
import { createTiming, formatTiming, parseWireTimes, toWireTimes } from "../../../handlers/feishu/calendar/timing.ts";
import { connectTestClient, createErrorResponse, createTestToolkit, NOW } from "../../support/sandbox.ts";

const parseLocalTime = (time) => Date.parse(`2027-${time}:00+08:00`);
const getEventWrites = ({ requests }) =>
  requests.filter(({ method, path }) => method !== "GET" && path.includes("/events"));
const findByTitle = ({ calendars }, title, from, to) =>
  calendars.listEventInstances(parseLocalTime(from), parseLocalTime(to)).filter(({ summary }) => summary === title)
    .sort((a, b) => a.start - b.start);
const createDataResponse = (data) => Response.json({ code: 0, data });
const isInvitation = (url, init) => init.method === "POST" && url.pathname.endsWith("/attendees");
const MEETING = { summary: "对齐", start: "周五 10:00", attendees: ["张三"] };

Deno.test("without a user, the agenda, a search and a title require sign-in and never read the bot's calendar", async () => {
  await using client = await connectTestClient({ as: null, app: { requester: "ou_chenjing" } });
  for (
    const [tool, args] of [
      ["calendar.list_events", {}],
      ["calendar.list_events", { calendar: "primary" }],
      ["calendar.search_events", { query: "巡检" }],
      ["calendar.delete_event", { event: "机器人巡检" }],
    ]
  ) assert.equal((await client.call(tool, args)).error.subtype, "user_auth_required");
  assert.deepEqual(client.sandbox.requests, []);
});

Deno.test("the hint names FEISHU_IDENTITIES when a signed-in user's call uses the tenant identity", async () => {
  await using client = await connectTestClient({ app: { identities: ["tenant", "user"] } });
  assert.match((await client.call("calendar.list_events")).error.hint, /FEISHU_IDENTITIES/);
});

Deno.test("an event that the app creates invites the requester, or returns a tip if there is none", async () => {
  await using client = await connectTestClient({ as: null, app: { requester: "ou_chenjing" } });
  await client.ok("calendar.create_event", { summary: "专注", start: "周五 10:00" });
  assert.deepEqual(client.sandbox.calendars.events.at(-1).attendees.map(({ id }) => id), ["ou_chenjing"]);
  await using anonymous = await connectTestClient({ as: null });
  assert.match((await anonymous.call("calendar.create_event", MEETING)).tips, /on the app's calendar/);
});

Deno.test("today starts at midnight in the configured zone, regardless of the host's zone", async () => {
  const { sandbox, toolkit } = createTestToolkit({ now: () => Date.parse("2026-03-01T17:00Z") });
  await toolkit.call("calendar.list_events", {});
  assert.deepEqual(sandbox.requests.at(-1).query, { start_time: "1772380800", end_time: "1772467200" });
});

Deno.test("in New York a time follows the DST transition, and an all-day date does not shift", async () => {
  await using client = await connectTestClient({ app: { timeZone: "America/New_York" } });
  const timed = await client.ok("calendar.create_event", { summary: "Call", start: "2026-03-09 09:00" });
  assert.deepEqual(getEventWrites(client.sandbox).at(-1).body.start_time, {
    timestamp: "1773061200",
    timezone: "America/New_York",
  });
  assert.deepEqual([timed.start, timed.end], ["2026-03-09T09:00:00-04:00", "2026-03-09T09:30:00-04:00"]);

  await client.ok("calendar.create_event", { summary: "Trip", start: "2026-03-07", end: "2026-03-08" });
  const { start_time, end_time } = getEventWrites(client.sandbox).at(-1).body;
  assert.deepEqual([start_time, end_time], [{ date: "2026-03-07" }, { date: "2026-03-09" }]);
  const listEventDates = async (since) =>
    (await client.ok("calendar.list_events", { since })).items.map((event) => `${event.start} ${event.end}`);
  assert.deepEqual([await listEventDates("2026-03-06"), await listEventDates("2026-03-08")], [[], [
    "2026-03-07 2026-03-08",
  ]]);

  const moved = await client.ok("calendar.update_event", { event: timed.event_id, start: "2026-03-06" });
  assert.equal(moved.start, "2026-03-06T09:00:00-05:00");
});

Deno.test("an event whose invitations fail is partial, with its id", async () => {
  await using client = await connectTestClient({
    intercept: (url, init) => isInvitation(url, init) ? createErrorResponse(194002, 403) : undefined,
  });
  const { isError, data } = await client.call("calendar.create_event", MEETING);
  assert.deepEqual([isError, data.state, data.event_id, data.not_invited], [
    true,
    "partial",
    client.sandbox.calendars.events.at(-1).event_id,
    ["ou_chenjing", "ou_zhangsan"],
  ]);
});

Deno.test("an attendee missing from a successful invitation response makes the result partial", async () => {
  const attendees = [{ type: "user", user_id: "ou_chenjing" }];
  await using client = await connectTestClient({
    intercept: (url, init) => isInvitation(url, init) ? createDataResponse({ attendees }) : undefined,
  });
  const result = (await client.call("calendar.create_event", MEETING)).data;
  assert.deepEqual([result.state, result.not_invited], ["partial", ["ou_zhangsan"]]);
});

Deno.test("a room that declines is partial, and one that has not responded is pending", async () => {
  for (
    const [rsvp_status, state, room] of [["decline", "partial", "refused"], ["needs_action", "pending", "requested"]]
  ) {
    const items = [{ type: "resource", room_id: "omm_taishan", rsvp_status }];
    await using client = await connectTestClient({
      intercept: (url, init) =>
        init.method === "GET" && url.pathname.endsWith("/attendees") ? createDataResponse({ items }) : undefined,
    });
    const result = (await client.call("calendar.create_event", { ...MEETING, room: "泰山" })).data;
    assert.deepEqual([result.state, result.room.state, typeof result.event_id], [state, room, "string"]);
  }
});

Deno.test("a response without event_id or calendar_id is an error", async () => {
  for (
    const [suffix, message] of [["/events", /no event\.event_id/], [
      "/primary",
      /no calendars\[0\]\.calendar\.calendar_id/,
    ]]
  ) {
    await using client = await connectTestClient({
      intercept: (url) => url.pathname.endsWith(suffix) ? createDataResponse({}) : undefined,
    });
    assert.match((await client.call("calendar.create_event", MEETING)).error.message, message);
  }
});

Deno.test("repeating create_event with the same idempotency_key creates one event", async () => {
  await using client = await connectTestClient();
  for (const _ of [1, 2]) await client.ok("calendar.create_event", { ...MEETING, idempotency_key: "once" });
  assert.equal(findByTitle(client.sandbox, "对齐", "03-05T00:00", "03-06T00:00").length, 1);
});

Deno.test("ambiguous or invalid arguments are rejected before any write", async () => {
  await using client = await connectTestClient();
  const buildCreateCall = (args) => ["calendar.create_event", { ...MEETING, ...args }];
  const buildUpdateCall = (args) => ["calendar.update_event", { start: "周五", ...args }];
  for (
    const [[tool, args], message] of [
      [buildCreateCall({ attendees: ["王芳"] }), /More than one person/],
      [buildCreateCall({ start: "今天 15:30", room: "黄山" }), /黄山 \(omm_huangshan\) is booked/],
      [
        buildCreateCall({ start: "下周一 14:00", attendees: ["张三", "李四"], room: "any" }),
        /No room for 3 people is free/,
      ],
      [buildCreateCall({ room: "黄" }), /No room is named exactly/],
      [buildCreateCall({ end: "2027-06-01 10:00", room: "泰山" }), /at most 30 days/],
      [buildCreateCall({ end: "周五" }), /Only one of start and end/],
      [buildCreateCall({ repeat: "every week" }), /not an RRULE/],
      [buildCreateCall({ repeat: "FREQ=DAILY;COUNT=2;UNTIL=20270401" }), /both COUNT and UNTIL/],
      [buildUpdateCall({ event: "例" }), /No event is named exactly/],
      [buildUpdateCall({ event: "年会" }), /no event "年会" in the next 35 days/],
      [buildUpdateCall({ event: "站会", on: "本周" }), /More than one event/],
      [buildUpdateCall({ event: "standup_0", on: "本周" }), /several occurrences/],
      [buildUpdateCall({ event: "weekly_0" }), /whole series/],
      [buildUpdateCall({ event: "站会", series: true }), /repeats on fixed days/],
      [buildUpdateCall({ event: "需求评审" }), /organized from another calendar/],
      [buildUpdateCall({ event: "版本发布日", start: "+2h" }), /whole days/],
      [["calendar.delete_event", { event: "需求评审" }], /organized from another calendar/],
      [["calendar.remove_attendees", { event: "需求评审", room: "黄山" }], /organized from another calendar/],
      [["calendar.add_attendees", { event: "例会", series: true, room: "any" }], /cannot be "any" for a series/],
    ]
  ) assert.match((await client.call(tool, args)).error?.message ?? "no error", message);
  assert.deepEqual([getEventWrites(client.sandbox), client.questions], [[], []]);
});

Deno.test("a series moves to another weekday and hour, and keeps its duration and past occurrences", async () => {
  await using client = await connectTestClient();
  await client.ok("calendar.update_event", { event: "例会", series: true, start: "周四 16:00" });
  assert.deepEqual(
    findByTitle(client.sandbox, "例会", "02-22T00:00", "03-15T00:00").map(({ start, end }) => [start, end]),
    [
      [parseLocalTime("02-25T16:00"), parseLocalTime("02-25T17:00")],
      [parseLocalTime("03-04T16:00"), parseLocalTime("03-04T17:00")],
      [parseLocalTime("03-11T16:00"), parseLocalTime("03-11T17:00")],
    ],
  );
});

Deno.test("a series on several days can change its hour", async () => {
  await using client = await connectTestClient();
  await client.ok("calendar.update_event", { event: "站会", series: true, start: "+30m" });
  const starts = findByTitle(client.sandbox, "站会", "03-05T00:00", "03-09T00:00").map(({ start }) => start);
  assert.deepEqual(starts, [parseLocalTime("03-05T10:00"), parseLocalTime("03-08T10:00")]);
});

Deno.test("a moved occurrence is found again by its id, and deleting it leaves the series", async () => {
  await using client = await connectTestClient();
  const { event_id: event } = await client.ok("calendar.update_event", { event: "例会", start: "周六" });
  const occurrence = await client.ok("calendar.get_event", { event });
  assert.deepEqual([occurrence.start, occurrence.repeat], ["2027-03-06T14:00:00+08:00", "FREQ=WEEKLY;BYDAY=WE"]);
  await client.ok("calendar.delete_event", { event });
  assert.deepEqual(findByTitle(client.sandbox, "例会", "03-01T00:00", "03-15T00:00").map(({ start }) => start), [
    parseLocalTime("03-10T14:00"),
  ]);
  assert.equal((await client.call("calendar.get_event", { event })).error.api_code, 193003);
});

Deno.test("get_event fails for an event whose status is cancelled", async () => {
  const event = { event_id: "review_0", status: "cancelled" };
  await using client = await connectTestClient({
    intercept: (url) => url.pathname.endsWith("/review_0") ? createDataResponse({ event }) : undefined,
  });
  assert.match((await client.call("calendar.get_event", { event: "review_0" })).error.message, /cancelled/);
});

Deno.test("a room is booked for one occurrence, and a declined invitation frees its time", async () => {
  await using client = await connectTestClient();
  assert.equal((await client.ok("calendar.add_attendees", { event: "例会", room: "any" })).room.name, "黄山");
  await client.ok("calendar.reply_to_event", { event: "需求评审", reply: "decline" });
  const { items } = await client.ok("calendar.find_free_slots", { since: "today" });
  assert.deepEqual(items, [{ start: "2027-03-02T10:00:00+08:00", end: "2027-03-02T18:00:00+08:00" }]);
});

Deno.test("a long agenda over the instance limit returns every occurrence once, in order", async () => {
  await using client = await connectTestClient({ app: { maxResultChars: 200_000 } });
  const { events } = client.sandbox.calendars;
  const base = { organizer: "ou_chenjing", summary: "x", attendees: [] };
  events.length = 0;
  for (let index = 0; index < 30; index++) {
    events.push({ ...base, event_id: `d${index}_0`, start: NOW, end: NOW + 60_000, recurrence: "FREQ=DAILY;COUNT=45" });
  }
  events.push({ ...base, event_id: "long_0", start: NOW, end: parseLocalTime("06-01T00:00") });
  const items = [];
  let page_token;
  do {
    const page = await client.ok("calendar.list_events", { until: "2027-06-30", fetch_all: true, page_token });
    items.push(...page.items), page_token = page.page_token;
  } while (page_token);
  assert.deepEqual([items.length, new Set(items.map(({ event_id }) => event_id)).size], [1351, 1351]);
  assert.deepEqual(items.map(({ start }) => start), items.map(({ start }) => start).sort());
  assert.equal((await client.call("calendar.list_events", { until: "2030-01-01" })).error.subtype, "too_large");
});

Deno.test("find_free_slots batches by Feishu's user and day limits, and skips weekends", async () => {
  await using client = await connectTestClient();
  const { all } = client.sandbox.people;
  const attendees = Array.from({ length: 12 }, (_, index) => `ou_extra${index}`);
  all.push(...attendees.map((open_id) => ({ ...all[0], open_id })));
  const { items } = await client.ok("calendar.find_free_slots", { attendees, since: "周六", until: "2027-03-26" });
  assert.equal(client.sandbox.requests.filter(({ path }) => path.endsWith("/freebusy/batch")).length, 4);
  assert.equal(items[0].start, "2027-03-08T09:00:00+08:00");
  assert.equal((await client.ok("calendar.find_free_slots", { since: "周六", any_hour: true })).items.length, 1);
});

Deno.test("a user omitted from the free/busy batch is queried individually, and never assumed to be free", async () => {
  const args = { attendees: ["张三", "李四"], since: "next week" };
  let inaccessibleIds = [];
  const intercept = ({ pathname }, { body }) =>
    pathname.endsWith("/freebusy/batch")
      ? createDataResponse({})
      : inaccessibleIds.includes(JSON.parse(body ?? "{}").user_id)
      ? createErrorResponse(191002, 403)
      : null;
  await using client = await connectTestClient({ as: null, intercept });
  await using baseline = await connectTestClient({ as: null });
  assert.match((await client.call("calendar.find_free_slots")).error.message, /attendees is required/);
  const { data: fallbackResult, tips } = await client.call("calendar.find_free_slots", args);
  assert.deepEqual(fallbackResult, await baseline.ok("calendar.find_free_slots", args));
  assert.match(tips, /only the attendees' calendars/);
  inaccessibleIds = ["ou_lisi"];
  const partialResult = await client.call("calendar.find_free_slots", args);
  assert.equal(partialResult.data.state, "partial");
  assert.match(partialResult.text + partialResult.tips, /No free\/busy data for ou_lisi, who may be busy/);
  inaccessibleIds = ["ou_lisi", "ou_zhangsan"];
  assert.match(
    (await client.call("calendar.find_free_slots", args)).error.message,
    /No free\/busy data for ou_zhangsan, ou_lisi/,
  );
});

Deno.test("an event with rsvp_status removed does not count as busy", async () => {
  const freebusy_items = [{
    start_time: "2027-03-05T09:00:00+08:00",
    end_time: "2027-03-05T18:00:00+08:00",
    rsvp_status: "removed",
  }];
  const reply = { freebusy_lists: [{ user_id: "ou_chenjing", freebusy_items }] };
  await using client = await connectTestClient({
    intercept: ({ pathname }) => pathname.endsWith("/freebusy/batch") ? createDataResponse(reply) : null,
  });
  assert.equal((await client.ok("calendar.find_free_slots", { since: "周五" })).items.length, 1);
});

Deno.test("with over 100 rooms, only the smallest are checked, and a tip reports it", async () => {
  await using client = await connectTestClient();
  client.sandbox.calendars.rooms.push(
    ...Array.from({ length: 120 }, (_, index) => ({ room_id: `omm_${index}`, name: `R${index}`, capacity: 8 })),
  );
  assert.match((await client.call("calendar.find_free_rooms", { start: "周五 10:00" })).tips, /smallest 100 of 123/);
});

const PROPERTY_OPTIONS = { seed: 7, numRuns: 200 };
const range = fc.tuple(fc.nat(60), fc.nat(15)).map(([start, length]) => ({ start, end: start + length }));
const containsPoint = (ranges, point) => ranges.some(({ start, end }) => start <= point && point < end);

Deno.test("subtractRanges returns exactly the points that are free and not busy", async () => {
  await fc.assert(
    fc.property(fc.array(range), fc.array(range), (gaps, busy) => {
      const free = subtractRanges([{ start: 0, end: 80 }], gaps);
      const remaining = subtractRanges(free, busy);
      for (let point = 0; point < 80; point++) {
        assert.equal(containsPoint(remaining, point), !containsPoint([...gaps, ...busy], point));
      }
      assert.ok(remaining.every(({ start }, index) => index === 0 || remaining[index - 1].end < start));
    }),
    PROPERTY_OPTIONS,
  );
});

Deno.test("splitIntoWindows covers the range without gaps or overlaps", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e10 }), fc.integer({ min: 1, max: 39 }), (end, days) => {
      const windows = splitIntoWindows({ start: 0, end }, days);
      assert.deepEqual([0, ...windows.map((window) => window.end)], [...windows.map((window) => window.start), end]);
      assert.ok(windows.every((window) => window.end - window.start <= days * 86_400_000));
    }),
    PROPERTY_OPTIONS,
  );
});

Deno.test("all-day dates round-trip in every time zone", async () => {
  const zone = fc.constantFrom("Asia/Shanghai", "America/Los_Angeles", "Pacific/Kiritimati", "UTC");
  await fc.assert(
    fc.property(fc.integer({ min: 19_000, max: 23_000 }), fc.nat(20), zone, (day, extraDays, timeZone) => {
      const [first, last] = [day, day + extraDays].map((day) => ({ ms: day * 86_400_000, allDay: true }));
      const [start, end] = [first, last].map(({ ms }) => new Date(ms).toISOString().slice(0, 10));
      assert.deepEqual(formatTiming(parseWireTimes(toWireTimes(createTiming(first, last), timeZone)), timeZone), {
        start,
        end,
      });
    }),
    PROPERTY_OPTIONS,
  );
});
