import { APP_ID } from "../api.ts";
import { DEMO_USER_ID } from "../people.ts";
import { type CalendarEvent, DAY_MS, HOUR_MS, type Room, toEpochDay, ZONE_OFFSET_MS } from "./model.ts";
import { getWeekday } from "./recurrence.ts";

export const seedRooms = (): Room[] => [
  { room_id: "omm_taishan", name: "泰山", capacity: 12 },
  { room_id: "omm_huangshan", name: "黄山", capacity: 6 },
  { room_id: "omm_booth", name: "电话间", capacity: 2 },
];

/** Returns fictional events for the two weeks around `now`. */
export function seedEvents(now: number): CalendarEvent[] {
  const today = toEpochDay(now);
  const monday = today - getWeekday(today);
  /** The first of `participants` is the organizer. */
  const createEvent = (
    uid: string,
    summary: string,
    [day, startHour, endHour]: number[],
    participants: string[],
  ): CalendarEvent => ({
    event_id: `${uid}_0`,
    organizer: participants[0],
    summary,
    start: day * DAY_MS - ZONE_OFFSET_MS + startHour * HOUR_MS,
    end: day * DAY_MS - ZONE_OFFSET_MS + endHour * HOUR_MS,
    attendee_ability: "can_see_others",
    attendees: participants.filter((id) => id !== APP_ID)
      .map((id) => ({ type: id.startsWith("omm_") ? "resource" : "user", id, rsvp_status: "accept" })),
  });
  const team = [DEMO_USER_ID, "ou_zhangsan", "ou_lisi"];
  return [
    {
      ...createEvent("standup", "站会", [monday - 28, 9.5, 9.75], team),
      recurrence: "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
    },
    {
      ...createEvent("weekly", "例会", [monday - 26, 14, 15], team),
      recurrence: "FREQ=WEEKLY;BYDAY=WE",
      description: "同步进度和风险。",
    },
    createEvent("review", "需求评审", [today, 15, 16], ["ou_zhangsan", DEMO_USER_ID, "omm_huangshan"]),
    {
      ...createEvent("release", "版本发布日", [], [DEMO_USER_ID]),
      start: today * DAY_MS,
      end: (today + 1) * DAY_MS,
      allDay: true,
    },
    createEvent("design", "技术方案讨论", [monday + 7, 9, 11], ["ou_zhangsan"]),
    createEvent("visit", "客户拜访", [monday + 7, 11, 14], ["ou_wangwu"]),
    createEvent("interviews", "面试", [monday + 7, 14, 15], ["ou_zhaoliu", "omm_huangshan"]),
    createEvent("quarter", "季度经营会", [monday + 7, 13, 16], ["ou_zhaoliu", "omm_taishan"]),
    createEvent("patrol", "机器人巡检", [today, 11, 11.5], [APP_ID]),
  ];
}
