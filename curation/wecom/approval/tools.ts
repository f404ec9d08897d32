import { choice, id, list, record, type Tools } from "../../../src/declaration/mod.ts";
import { createDepartmentParam, createMemberParam, MEMBER_DESCRIPTION, MEMBER_LOOKUPS } from "../shared/directory.ts";
import { createTimeRangeParams } from "../shared/ranges.ts";

const STATUSES = {
  pending: 1,
  approved: 2,
  rejected: 3,
  withdrawn: 4,
  withdrawn_after_approval: 6,
  deleted: 7,
  paid: 10,
};
const KINDS = {
  leave: 1,
  missed_punch: 2,
  business_trip: 3,
  off_site: 4,
  overtime: 5,
  shift_swap: 6,
  room_booking: 7,
  refund: 8,
  red_packet: 9,
};
const FIELD = "name: string; id?: string; takes: string; required?: boolean; options?: string[]";

const template = id("From a past request, or the template's page in the admin console.");

export const tools: Tools = {
  "wecom_approval.list_requests": {
    description: "List the ids of WeCom approval requests by when they were submitted.",
    keywords: ["审批列表", "审批单", "我的申请", "请假记录", "待审批", "applications"],
    effect: "read",
    calls: ["approval.request.list"],
    handler: true,
    params: {
      ...createTimeRangeParams(31),
      applicant: createMemberParam(MEMBER_DESCRIPTION).optional(),
      department: createDepartmentParam().optional(),
      status: choice(STATUSES).optional(),
      kind: choice(KINDS).optional(),
      template_id: id().optional(),
    },
    list: true,
    returns: "{ request_id: string }",
    example: { since: "-7d", status: "pending" },
  },
  "wecom_approval.get_request": {
    description: "Get a WeCom approval request's status and who has to act or has acted. What was entered is withheld.",
    keywords: ["审批详情", "审批进度", "批了没有", "卡在谁那", "审批状态", "progress"],
    effect: "read",
    calls: ["approval.request.get"],
    handler: true,
    params: { request_id: id("The number on the request.") },
    returns: `{
      name?: string; status?: string; template_id?: string; applicants?: Person[]; submitted?: Seconds;
      steps?: {
        kind?: string; status?: string; needs?: string;
        people?: { user?: Person; status?: string; at?: Seconds }[];
      }[];
      cc?: Person[]; fields?: string[]; comments?: number;
    }`,
    presets: ["default"],
    example: { request_id: "202703010001" },
  },
  "wecom_approval.get_template": {
    description: "Get a WeCom approval template's fields, with what each takes and its options.",
    keywords: ["审批模板", "表单字段", "要填什么", "模板详情", "form"],
    effect: "read",
    calls: ["approval.template.get"],
    handler: true,
    params: { template_id: template },
    returns: `{ name?: string; fields: { ${FIELD}; columns?: { ${FIELD} }[] }[] }`,
    example: { template_id: "tpl_expense" },
  },
  "wecom_approval.list_leave_balances": {
    description: "List how much of each kind of leave a WeCom colleague has been granted, has used and has left.",
    keywords: ["假期余额", "年假还剩几天", "调休", "剩余假期", "vacation", "quota", "pto"],
    effect: "read",
    calls: ["approval.leave.getBalances"],
    lookups: ["approval.leave.listTypes"],
    handler: true,
    params: { user: createMemberParam(MEMBER_DESCRIPTION) },
    list: true,
    returns: "{ name?: string; unit: string; granted?: number; used?: number; left?: number }",
    example: { user: "zhangsan" },
  },
  "wecom_approval.create_request": {
    description: "Submit a WeCom approval request, such as for leave or expenses, in a colleague's name.",
    keywords: ["提交审批", "发起审批", "请假", "报销", "申请", "apply", "submit"],
    effect: "write",
    undo: "The applicant can withdraw it in WeCom.",
    calls: ["approval.request.create", "approval.template.get"],
    lookups: MEMBER_LOOKUPS,
    handler: true,
    params: {
      template_id: template,
      fields: record("Values by field name."),
      applicant: createMemberParam(MEMBER_DESCRIPTION).default("me"),
      department: createDepartmentParam("The applicant's main one by default.").optional(),
      approvers: list(createMemberParam(), "One after another, in place of the template's own flow.").max(20)
        .optional(),
    },
    returns: "{ request_id?: string }",
    presets: ["everyday"],
    example: { template_id: "tpl_expense", applicant: "zhangsan", fields: { 事由: "客户拜访", 金额: 86.5 } },
  },
};
