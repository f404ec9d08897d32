import type { Endpoints } from "../../../src/declaration/mod.ts";
import { defineReadPost } from "../shared/endpoint_builders.ts";

export const endpoints: Endpoints = {
  "checkin.record.list": defineReadPost("checkin/getcheckindata", {
    body: "{ opencheckindatatype: 1 | 2 | 3; starttime: number; endtime: number; useridlist: string[] }",
    reply: `{ checkindata?: {
      userid?: string; groupname?: string; checkin_type?: string; exception_type?: string;
      checkin_time?: number; sch_checkin_time?: number;
    }[] }`,
  }),
};
