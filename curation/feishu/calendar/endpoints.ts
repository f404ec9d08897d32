import type { Endpoints } from "../../../src/declaration/mod.ts";

const READ_CALENDARS = ["calendar:calendar:read", "calendar:calendar:readonly"];
const READ = ["calendar:calendar.event:read", "calendar:calendar:readonly", "calendar:calendar"];
const UPDATE = ["calendar:calendar.event:update", "calendar:calendar"];
const FREE_BUSY: Endpoints[string] = {
  as: "both",
  scopes: ["calendar:calendar.free_busy:read", "calendar:calendar:readonly", "calendar:calendar"],
  reads: true,
};

export const endpoints: Endpoints = {
  "calendar.v4.calendar.list": {
    as: "both",
    scopes: [...READ_CALENDARS, "calendar:calendar"],
    pageSize: 1000,
    minPageSize: 50,
    paging: { items: "calendar_list" },
  },
  "calendar.v4.calendar.primary": { as: "both", scopes: READ_CALENDARS, reads: true },
  "calendar.v4.calendarEvent.create": {
    as: "both",
    scopes: ["calendar:calendar.event:create", "calendar:calendar"],
    key: "idempotency_key",
  },
  "calendar.v4.calendarEvent.delete": { as: "both", scopes: ["calendar:calendar.event:delete", "calendar:calendar"] },
  "calendar.v4.calendarEvent.get": { as: "both", scopes: READ },
  "calendar.v4.calendarEvent.instanceView": { as: "both", scopes: READ },
  "calendar.v4.calendarEvent.patch": { as: "both", scopes: UPDATE },
  "calendar.v4.calendarEvent.reply": { as: "both", scopes: ["calendar:calendar.event:reply", "calendar:calendar"] },
  "calendar.v4.calendarEvent.search": { as: "both", scopes: READ, reads: true, pageSize: 100, minPageSize: 10 },
  "calendar.v4.calendarEventAttendee.batchDelete": { as: "both", scopes: UPDATE },
  "calendar.v4.calendarEventAttendee.create": { as: "both", scopes: UPDATE },
  "calendar.v4.calendarEventAttendee.list": { as: "both", scopes: READ, pageSize: 100, minPageSize: 10 },
  "calendar.v4.freebusy.batch": FREE_BUSY,
  "calendar.v4.freebusy.list": FREE_BUSY,
  "meeting_room.v1.freebusy.batchGet": {
    manual: "GET /open-apis/meeting_room/freebusy/batch_get",
    as: "both",
    scopes: ["calendar:room:readonly"],
    query: "{ room_ids: string[]; time_min: string; time_max: string }",
    // The page omits `error_room_ids`. Clients see ids there, and another page of this API documents objects.
    reply: `{
      free_busy?: Record<string, { start_time: string; end_time: string }[]>;
      error_room_ids?: unknown[];
    }`,
  },
};
