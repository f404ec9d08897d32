import { type Directory, findMember } from "./directory.ts";
import { type Api, throwApiError } from "./server.ts";

/** A calendar event, in the response format of `oa/schedule/get`. */
export interface CalendarEvent {
  /** The id that `oa/schedule/add` returned. */
  schedule_id: string;
  /** The title. */
  summary: string;
  /** The start time in Unix seconds. */
  start_time: number;
  /** The end time in Unix seconds. */
  end_time: number;
  /** The invited members. `response_status` starts at 0, which means no reply. */
  attendees: { userid: string; response_status?: number }[];
  /** 0 if the event is active, or 1 if it was cancelled. */
  status: number;
}

export function serveEvents({ addRoute, generateId }: Api, directory: Directory): CalendarEvent[] {
  const events: CalendarEvent[] = [];
  addRoute<{ schedule: CalendarEvent }>("POST oa/schedule/add", ({ schedule }) => {
    if (schedule.attendees.some(({ userid }) => !findMember(directory, userid))) {
      throwApiError(60111, "userid not found");
    }
    const schedule_id = generateId("sch");
    const attendees = schedule.attendees.map((attendee) => ({ ...attendee, response_status: 0 }));
    events.push({ ...schedule, schedule_id, attendees, status: 0 });
    return { schedule_id };
  });
  addRoute<{ schedule_id_list: string[] }>("POST oa/schedule/get", ({ schedule_id_list: ids }) => ({
    schedule_list: events.filter(({ schedule_id }) => ids.includes(schedule_id)),
  }));
  addRoute<{ schedule_id: string }>("POST oa/schedule/del", ({ schedule_id }) => {
    (events.find((event) => event.schedule_id === schedule_id) ?? throwApiError(40058, "invalid schedule_id")).status =
      1;
  });
  return events;
}
