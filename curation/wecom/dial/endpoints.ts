import type { Endpoints } from "../../../src/declaration/mod.ts";
import { defineReadPost, OFFSET_PAGING } from "../shared/endpoint_builders.ts";

const MEMBER = "{ userid?: string }";

export const endpoints: Endpoints = {
  "dial.record.list": defineReadPost("dial/get_dial_record", {
    pageSize: 100,
    paging: OFFSET_PAGING,
    body: "{ start_time: number; end_time: number; offset?: number; limit?: number }",
    reply: `{ record?: {
      call_time?: number; total_duration?: number; call_type?: number;
      caller?: ${MEMBER}; callee?: { userid?: string; duration?: number }[];
    }[] }`,
  }),
};
