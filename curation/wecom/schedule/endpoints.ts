import type { Endpoints } from "../../../src/declaration/mod.ts";
import { defineReadPost, defineWritePost } from "../shared/endpoint_builders.ts";

const EVENT = "summary?: string; description?: string; location?: string; is_whole_day?: 0 | 1; cal_id?: string";

export const endpoints: Endpoints = {
  "schedule.event.cancel": defineWritePost("oa/schedule/del", {
    body: "{ schedule_id: string; op_mode: 0 | 1 | 2; op_start_time?: number }",
  }),
  "schedule.event.create": defineWritePost("oa/schedule/add", {
    body: `{ schedule: {
      start_time: number; end_time: number; ${EVENT}; attendees?: { userid: string }[]; admins?: string[];
      reminders?: { is_remind: 0 | 1; remind_before_event_secs?: number };
    } }`,
    reply: "{ schedule_id?: string }",
  }),
  "schedule.event.get": defineReadPost("oa/schedule/get", {
    body: "{ schedule_id_list: string[] }",
    reply: `{ schedule_list?: {
      schedule_id: string; start_time?: number; end_time?: number; ${EVENT}; status?: number;
      attendees?: { userid?: string; response_status?: number }[]; reminders?: { is_repeat?: number };
    }[] }`,
  }),
};
