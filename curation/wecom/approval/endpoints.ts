import type { Endpoints } from "../../../src/declaration/mod.ts";
import { defineGet, defineReadPost, defineWritePost } from "../shared/endpoint_builders.ts";

const TEXTS = "{ text?: string; lang?: string }[]";
const MEMBER = "{ userid?: string }";
const FILTERS = "filters?: { key: string; value: string }[]";
const OPTIONS = `options?: { key: string; value?: ${TEXTS} }[]`;
/** Returns the type of a template field. `table` adds a table's columns, which cannot be tables themselves. */
const buildControlType = (table = ""): string =>
  `{
  property: { control: string; id: string; title?: ${TEXTS}; require?: number };
  config?: {
    date?: { type?: string };
    date_range?: { type?: string };
    selector?: { type?: string; ${OPTIONS} };
    contact?: { type?: string; mode?: string };
    attendance?: { type?: number; date_range?: { type?: string } };
    vacation_list?: { item?: { id: number; name?: ${TEXTS} }[] };
    ${table}
  };
}`;

export const endpoints: Endpoints = {
  "approval.leave.getBalances": defineReadPost("oa/vacation/getuservacationquota", {
    body: "{ userid: string }",
    reply: `{
      lists?: { id: number; vacationname?: string; assignduration?: number; usedduration?: number; leftduration?: number }[];
    }`,
  }),
  "approval.leave.listTypes": defineGet("oa/vacation/getcorpconf", {
    reply: "{ lists?: { id: number; time_attr?: number }[] }",
  }),
  "approval.request.create": defineWritePost("oa/applyevent", {
    body: `{
      creator_userid: string; template_id: string; use_template_approver: 0 | 1; choose_department?: number;
      process?: { node_list: { type: number; apv_rel: number; userid: string[] }[] };
      apply_data: { contents: { control: string; id: string; value: unknown }[] };
      summary_list: { summary_info: ${TEXTS} }[];
    }`,
    reply: "{ sp_no?: string }",
  }),
  "approval.request.get": defineReadPost("oa/getapprovaldetail", {
    body: "{ sp_no: string }",
    reply: `{ info?: {
      sp_no?: string; sp_name?: string; sp_status?: number; template_id?: string; apply_time?: number;
      applyer?: ${MEMBER}; batch_applyer?: ${MEMBER}[]; notifyer?: ${MEMBER}[];
      sp_record?: {
        sp_status?: number; approverattr?: number;
        details?: { approver?: ${MEMBER}; sp_status?: number; sptime?: number }[];
      }[];
      process_list?: { node_list?: {
        node_type?: number; sp_status?: number; apv_rel?: number;
        sub_node_list?: { userid?: string; sp_yj?: number; sptime?: number }[];
      }[] };
      apply_data?: { contents?: { title?: ${TEXTS} }[] };
      comments?: { commentid?: string }[];
    } }`,
  }),
  "approval.request.list": defineReadPost("oa/getapprovalinfo", {
    pageSize: 100,
    paging: { size: "size", cursor: "new_cursor", first: "", next: "new_next_cursor" },
    body: `{ starttime: string; endtime: string; new_cursor?: string; size?: number; ${FILTERS} }`,
    reply: "{ sp_no_list?: string[]; new_next_cursor?: string }",
  }),
  "approval.template.get": defineReadPost("oa/gettemplatedetail", {
    body: "{ template_id: string }",
    reply: `{
      template_names?: ${TEXTS};
      template_content?: { controls?: ${buildControlType(`table?: { children?: ${buildControlType()}[] }`)}[] };
    }`,
  }),
};
