import { checkTimeRange } from "../../../src/handler/time/range.ts";
import type { Handler } from "../types.ts";

const MAX_ATTENDANCE_DAYS = 31;

export const listMeetings: Handler<"wecom_meeting.list_meetings"> = ({ user, since, until }, { pages }) => {
  const body = { userid: user, begin_time: since, end_time: until };
  return pages("meeting.meeting.list", { body }, (ids) => ids.map((meeting_id) => ({ meeting_id })));
};

export const listAttendees: Handler<"wecom_meeting.list_attendees"> = (args, { pages, now }) => {
  const { meeting_id, occurrence_id, since, until } = args;
  if (since !== undefined) checkTimeRange(since * 1000, (until ?? Math.floor(now / 1000)) * 1000, MAX_ATTENDANCE_DAYS);
  const body = { meetingid: meeting_id, sub_meetingid: occurrence_id, start_time: since, end_time: until };
  return pages("meeting.attendee.list", { body });
};
