import { at, choice, id, labels, list, text, time, type Tools } from "../../../src/declaration/mod.ts";
import { createMemberParam, MEMBER_DESCRIPTION } from "../shared/directory.ts";

const RESPONSES = { 0: "no_answer", 1: "tentative", 2: "accepted", 3: "accepted_once", 4: "declined" };

const EVENT_ID_DESCRIPTION = "From wecom_schedule.create_event.";

export const tools: Tools = {
  "wecom_schedule.create_event": {
    description: "Put an event on colleagues' WeCom calendars.",
    keywords: ["新建日程", "约个会", "安排会议", "加到日历", "calendar", "invite", "book"],
    effect: "write",
    undo: "wecom_schedule.cancel_event cancels it.",
    undoCalls: ["schedule.event.get", "schedule.event.cancel"],
    calls: ["schedule.event.create"],
    handler: true,
    params: {
      title: text().max(128),
      start: time("moment", "A day alone makes it all-day.", { direction: "future" }),
      end: time("moment", "An hour later, or that day's end, by default.", { boundary: "end", direction: "future" })
        .optional(),
      attendees: list(createMemberParam(), MEMBER_DESCRIPTION).max(1000),
      admins: list(createMemberParam(), "Attendees who may edit it.").max(3).optional(),
      location: text().max(128).optional(),
      description: text().max(1000).optional(),
      remind: choice({ at_start: 0, "5m": 300, "15m": 900, "1h": 3600, "1d": 86_400 }, "How long before.").optional(),
      calendar_id: id("One that this app created.").optional(),
    },
    returns: "{ event_id?: string; start: Seconds; end: Seconds }",
    presets: ["everyday"],
    example: { title: "需求评审", start: "2027-03-05 15:00", attendees: ["zhangsan"] },
  },
  "wecom_schedule.get_events": {
    description: "Get WeCom events that this app created, with each attendee's answer. No tool lists a calendar.",
    keywords: ["日程详情", "查日程", "谁接受了", "日程时间", "calendar", "rsvp"],
    effect: "read",
    calls: ["schedule.event.get"],
    handler: true,
    params: { event_ids: list(id(), EVENT_ID_DESCRIPTION).max(1000) },
    list: "schedule_list",
    returns: [{ event_id: "schedule_id", title: "summary" }, "description", "location", {
      start: "start_time as Seconds",
      end: "end_time as Seconds",
      span: labels("is_whole_day", { 0: "timed", 1: "all_day" }),
      repeats: labels("reminders.is_repeat", { 0: "no", 1: "yes" }),
      status: labels("status", { 0: "confirmed", 1: "cancelled" }),
      attendees: at("attendees", [{ user: "userid as Person", answer: labels("response_status", RESPONSES) }]),
      calendar_id: "cal_id",
    }],
    example: { event_ids: ["17c71a2b"] },
  },
  "wecom_schedule.cancel_event": {
    description: "Cancel a WeCom event that this app created. Its attendees are told.",
    keywords: ["取消日程", "删除日程", "会不开了", "取消会议", "call off", "delete"],
    effect: "high-risk-write",
    undo: false,
    calls: ["schedule.event.cancel"],
    lookups: ["schedule.event.get", "contacts.user.get"],
    handler: true,
    params: {
      event_id: id(EVENT_ID_DESCRIPTION),
      scope: choice({ all: 0, this: 1, this_and_later: 2 }, "Of a recurring event.").default("all"),
      occurrence: time("s", "The exact start of the one that scope counts from.").optional(),
    },
    example: { event_id: "17c71a2b" },
  },
};
