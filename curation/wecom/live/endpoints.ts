import type { Endpoints } from "../../../src/declaration/mod.ts";
import { defineGet, defineReadPost, NEXT_CURSOR_FIELD, PAGE_FIELDS } from "../shared/endpoint_builders.ts";

const VIEWER_STATS_FIELDS = "watch_time?: number; is_comment?: number; is_mic?: number";

export const endpoints: Endpoints = {
  "living.stream.get": defineGet("living/get_living_info", {
    query: "{ livingid: string }",
    reply: `{ living_info?: {
      theme?: string; description?: string; status?: number; anchor_userid?: string; reserve_start?: number;
      living_start?: number; living_duration?: number; viewer_num?: number; online_count?: number;
      comment_num?: number; replay_status?: number;
    } }`,
  }),
  "living.stream.list": defineReadPost("living/get_user_all_livingid", {
    pageSize: 100,
    body: `{ userid: string; ${PAGE_FIELDS} }`,
    reply: `{ livingid_list?: string[]; ${NEXT_CURSOR_FIELD} }`,
  }),
  "living.viewer.list": defineReadPost("living/get_watch_stat", {
    // The endpoint has no page size parameter, so this value is never sent.
    pageSize: 100,
    paging: { items: "stat_info.users", cursor: "next_key", next: "next_key", last: "ending" },
    body: "{ livingid: string; next_key?: string }",
    reply: `{
      stat_info?: { users?: { userid?: string; ${VIEWER_STATS_FIELDS} }[]; external_users?: { ${VIEWER_STATS_FIELDS} }[] };
      next_key?: string; ending?: number;
    }`,
  }),
};
