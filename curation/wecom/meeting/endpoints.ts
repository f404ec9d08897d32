import type { Endpoints } from "../../../src/declaration/mod.ts";
import { defineReadPost, NEXT_CURSOR_FIELD, PAGE_FIELDS } from "../shared/endpoint_builders.ts";

export const endpoints: Endpoints = {
  "meeting.attendee.list": defineReadPost("meeting/get_attendee_list", {
    pageSize: 100,
    body: `{ meetingid: string; sub_meetingid?: string; start_time?: number; end_time?: number; ${PAGE_FIELDS} }`,
    reply: `{
      attendees?: { userid?: string; role?: number; join_time?: string; quit_time?: string }[];
      has_more?: boolean; ${NEXT_CURSOR_FIELD};
    }`,
  }),
  "meeting.meeting.get": defineReadPost("meeting/get_info", {
    body: "{ meetingid?: string; meeting_code?: string }",
    reply: `{
      title?: string; status?: number; meeting_start?: number; meeting_duration?: number; location?: string;
      description?: string; admin_userid?: string; meeting_code?: string;
      attendees?: { member?: { userid?: string; status?: number }[] };
      sub_meetings?: { sub_meetingid?: string; start_time?: number }[];
    }`,
  }),
  "meeting.meeting.list": defineReadPost("meeting/get_user_meetingid", {
    pageSize: 100,
    body: `{ userid: string; begin_time?: number; end_time?: number; ${PAGE_FIELDS} }`,
    reply: `{ meetingid_list?: string[]; ${NEXT_CURSOR_FIELD} }`,
  }),
};
