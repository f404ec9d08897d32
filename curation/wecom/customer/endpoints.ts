import type { Endpoints } from "../../../src/declaration/mod.ts";
import {
  defineGet,
  defineReadPost,
  defineWritePost,
  NEXT_CURSOR_FIELD,
  OFFSET_PAGING,
  PAGE_FIELDS,
} from "../shared/endpoint_builders.ts";

const OWNER_FILTER = "owner_filter?: { userid_list: string[] }";
const POST_QUERY_FIELDS =
  `start_time: number; end_time: number; creator?: string; filter_type?: 0 | 1 | 2; ${PAGE_FIELDS}`;
const POST_FIELDS = "creator?: string; create_time?: number; create_type?: number; text?: { content?: string }";
const REACTIONS = "{ userid?: string; external_userid?: string; create_time?: number }[]";
const PRODUCT =
  "{ product_id?: string; product_sn?: string; description?: string; price?: number; create_time?: number }";
const GROUP_STATS_QUERY_FIELDS = `day_begin_time: number; day_end_time: number; ${OWNER_FILTER}`;
const GROUP_METRICS = `data?: {
  new_chat_cnt?: number; chat_total?: number; chat_has_msg?: number;
  new_member_cnt?: number; member_total?: number; member_has_msg?: number; msg_total?: number;
}`;

export const endpoints: Endpoints = {
  "externalcontact.broadcast.create": defineWritePost("externalcontact/add_msg_template", {
    body: `{
      chat_type: "single" | "group"; sender?: string; external_userid?: string[]; chat_id_list?: string[];
      text: { content: string };
    }`,
    reply: "{ msgid?: string; fail_list?: string[] }",
  }),
  "externalcontact.broadcast.list": defineReadPost("externalcontact/get_groupmsg_list_v2", {
    pageSize: 100,
    body: `{ chat_type: "single" | "group"; ${POST_QUERY_FIELDS} }`,
    reply:
      `{ group_msg_list?: { msgid?: string; ${POST_FIELDS}; attachments?: { msgtype?: string }[] }[]; ${NEXT_CURSOR_FIELD} }`,
  }),
  "externalcontact.broadcast.listResults": defineReadPost("externalcontact/get_groupmsg_send_result", {
    pageSize: 1000,
    body: `{ msgid: string; userid: string; ${PAGE_FIELDS} }`,
    reply:
      `{ send_list?: { external_userid?: string; chat_id?: string; status?: number; send_time?: number }[]; ${NEXT_CURSOR_FIELD} }`,
  }),
  "externalcontact.broadcast.listTasks": defineReadPost("externalcontact/get_groupmsg_task", {
    pageSize: 1000,
    body: `{ msgid: string; ${PAGE_FIELDS} }`,
    reply: `{ task_list?: { userid?: string; status?: number; send_time?: number }[]; ${NEXT_CURSOR_FIELD} }`,
  }),
  "externalcontact.customer.get": defineGet("externalcontact/get", {
    pageSize: 500,
    query: "{ external_userid: string; cursor?: string }",
    reply: `{
      external_contact?: { name?: string; type?: number; corp_name?: string; position?: string };
      follow_user?: {
        userid?: string; remark?: string; createtime?: number; add_way?: number; state?: string;
        tags?: { tag_name?: string }[];
      }[];
      ${NEXT_CURSOR_FIELD};
    }`,
  }),
  "externalcontact.customer.list": defineGet("externalcontact/list", {
    query: "{ userid: string }",
    reply: "{ external_userid?: string[] }",
  }),
  "externalcontact.customer.listUnassigned": defineReadPost("externalcontact/get_unassigned_list", {
    pageSize: 1000,
    paging: { size: "page_size", last: "is_last" },
    body: "{ cursor?: string; page_size?: number }",
    reply: `{
      info?: { handover_userid?: string; external_userid?: string; dimission_time?: number }[];
      is_last?: boolean; ${NEXT_CURSOR_FIELD};
    }`,
  }),
  "externalcontact.group.get": defineReadPost("externalcontact/groupchat/get", {
    body: "{ chat_id: string; need_name: 0 | 1 }",
    reply: `{ group_chat?: {
      name?: string; owner?: string; create_time?: number; notice?: string; admin_list?: { userid?: string }[];
      member_list?: {
        userid?: string; type?: number; name?: string; group_nickname?: string;
        join_time?: number; join_scene?: number; invitor?: { userid?: string };
      }[];
    } }`,
  }),
  "externalcontact.group.list": defineReadPost("externalcontact/groupchat/list", {
    pageSize: 1000,
    body: `{ status_filter?: 0 | 1 | 2 | 3; ${OWNER_FILTER}; ${PAGE_FIELDS} }`,
    reply: `{ group_chat_list?: { chat_id?: string; status?: number }[]; ${NEXT_CURSOR_FIELD} }`,
  }),
  "externalcontact.moment.list": defineReadPost("externalcontact/get_moment_list", {
    pageSize: 20,
    body: `{ ${POST_QUERY_FIELDS} }`,
    reply: `{
      moment_list?: {
        moment_id?: string; ${POST_FIELDS}; visible_type?: number; link?: { title?: string; url?: string };
        image?: { media_id?: string }[]; video?: { media_id?: string };
      }[];
      ${NEXT_CURSOR_FIELD};
    }`,
  }),
  "externalcontact.moment.listReactions": defineReadPost("externalcontact/get_moment_comments", {
    body: "{ moment_id: string; userid: string }",
    reply: `{ comment_list?: ${REACTIONS}; like_list?: ${REACTIONS} }`,
  }),
  "externalcontact.moment.listTasks": defineReadPost("externalcontact/get_moment_task", {
    pageSize: 1000,
    body: `{ moment_id: string; ${PAGE_FIELDS} }`,
    reply: `{ task_list?: { userid?: string; publish_status?: number }[]; ${NEXT_CURSOR_FIELD} }`,
  }),
  "externalcontact.product.get": defineReadPost("externalcontact/get_product_album", {
    body: "{ product_id: string }",
    reply: `{ product?: ${PRODUCT} }`,
  }),
  "externalcontact.product.list": defineReadPost("externalcontact/get_product_album_list", {
    pageSize: 100,
    body: `{ ${PAGE_FIELDS} }`,
    reply: `{ product_list?: ${PRODUCT}[]; ${NEXT_CURSOR_FIELD} }`,
  }),
  "externalcontact.staff.list": defineGet("externalcontact/get_follow_user_list", {
    reply: "{ follow_user?: string[] }",
  }),
  "externalcontact.statistics.contacts": defineReadPost("externalcontact/get_user_behavior_data", {
    body: "{ userid?: string[]; partyid?: number[]; start_time: number; end_time: number }",
    reply: `{ behavior_data?: {
      stat_time?: number; new_apply_cnt?: number; new_contact_cnt?: number; chat_cnt?: number; message_cnt?: number;
      reply_percentage?: number; avg_reply_time?: number; negative_feedback_cnt?: number;
    }[] }`,
  }),
  "externalcontact.statistics.groupsByDay": defineReadPost("externalcontact/groupchat/statistic_group_by_day", {
    body: `{ ${GROUP_STATS_QUERY_FIELDS} }`,
    reply: `{ items?: { stat_time?: number; ${GROUP_METRICS} }[] }`,
  }),
  "externalcontact.statistics.groupsByOwner": defineReadPost("externalcontact/groupchat/statistic", {
    pageSize: 1000,
    paging: OFFSET_PAGING,
    body:
      `{ ${GROUP_STATS_QUERY_FIELDS}; order_by?: 1 | 2 | 3 | 4; order_asc?: 0 | 1; offset?: number; limit?: number }`,
    reply: `{ total?: number; next_offset?: number; items?: { owner?: string; ${GROUP_METRICS} }[] }`,
  }),
  "externalcontact.tag.list": defineReadPost("externalcontact/get_corp_tag_list", {
    body: "{ tag_id?: string[]; group_id?: string[] }",
    reply: `{ tag_group?: {
      group_id?: string; group_name?: string; deleted?: boolean;
      tag?: { id?: string; name?: string; deleted?: boolean }[];
    }[] }`,
  }),
};
