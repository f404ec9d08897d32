import { choice, id, type Identity, list, object, record, text, type Tools } from "../../../src/declaration/mod.ts";
import { LINK_LOOKUPS } from "../shared/links.ts";
import { NAME_LOOKUPS, person, PERSON_LOOKUPS } from "../shared/people.ts";

type Calls = Record<Identity, string[]>;

/** Approvals have separate endpoints for user tokens and tenant tokens. */
const createIdentityCalls = (user: string, tenant: string, extraCalls: Calls = { user: [], tenant: [] }): Calls => ({
  user: [`approval.v4.${user}`, ...extraCalls.user],
  tenant: [`approval.v4.${tenant}`, ...extraCalls.tenant],
});
const INSTANCE_READ_CALLS = createIdentityCalls("instance.detail", "instance.get");
const DEFINITION_READ_CALLS = createIdentityCalls("approval.detail", "approval.get");
const WITHDRAWAL_CALLS = createIdentityCalls("instance.recall", "instance.cancel", INSTANCE_READ_CALLS);
const SEARCH = "approval.v4.approval.searchLaunchable";
const USER_LOOKUPS = ["authen.v1.userInfo.get", ...NAME_LOOKUPS];

const instance = id("The instance_id, from approval.list_tasks.");
const definition = id('Its name, such as "请假", or its code.');
const user = person("Only when it is not known who the user is.").optional();
const comment = text().optional();
const decisionParams = { instance, comment, task: id("Only when several steps wait for the user.").optional(), user };

const DECISION_RESULT = "{ task_id: string; instance_status?: string }";
const EXAMPLE = { instance: "1A2B3C4D-0000-4000-8000-000000000001", user: "ou_123457" };
const DEFINITION_CODE = "1A2B3C4D-0000-4000-8000-000000000002";

export const tools: Tools = {
  "approval.list_tasks": {
    description: "List the user's approval requests with their forms: by default those that await their decision.",
    keywords: ["待审批", "待我审批", "我发起的审批", "请假申请", "报销单", "抄送我的", "inbox", "sign-off"],
    effect: "read",
    calls: ["approval.v4.task.query"],
    callsAs: INSTANCE_READ_CALLS,
    lookups: USER_LOOKUPS,
    handler: true,
    params: {
      box: choice({ pending: "1", done: "2", submitted: "3", cc_unread: "17", cc_read: "18" }).default("pending"),
      user,
    },
    list: true,
    returns: `{
      instance_id: string; title: string; status?: string; applicant?: Person; submitted_at?: Millis;
      form?: Record<string, unknown>; url?: string;
    }`,
    presets: ["default", "approvals"],
    example: { user: "ou_1a2b" },
  },
  "approval.get_instance": {
    description: "Get an approval request: its form, who it waits for, its history and comments.",
    keywords: ["审批详情", "审批到哪了", "审批进度", "卡在谁那", "批了没有", "progress"],
    effect: "read",
    calls: [],
    callsAs: INSTANCE_READ_CALLS,
    lookups: USER_LOOKUPS,
    handler: true,
    params: { instance },
    returns: `{
      title?: string; serial_number?: string; status?: string; applicant?: Person; submitted_at?: Millis;
      form?: Record<string, unknown>;
      waiting_for?: { task_id: string; step?: string; user?: Person }[];
      history?: { action: string; user?: Person; at?: Millis; comment?: string }[];
    }`,
    presets: ["approvals"],
    example: { instance: EXAMPLE.instance },
  },
  "approval.search_definitions": {
    description: "Find the kinds of approval that the user can submit. An external one is submitted at its url.",
    keywords: ["有哪些审批", "审批模板", "审批流程列表", "怎么申请", "templates", "workflows"],
    effect: "read",
    calls: [SEARCH],
    params: { query: text().to("keyword") },
    list: true,
    returns: [{ definition_id: "approval_code", name: "approval_name", external: "is_external", url: "create_link" }],
    presets: ["approvals"],
    example: { query: "请假" },
  },
  "approval.get_definition": {
    description: "Get the form fields, options and steps of a kind of approval, to fill it in.",
    keywords: ["审批表单", "审批定义", "要填什么", "审批字段", "审批节点", "template", "schema"],
    effect: "read",
    calls: [],
    callsAs: DEFINITION_READ_CALLS,
    lookups: [SEARCH],
    handler: true,
    params: { definition },
    returns: `{
      definition_id: string; name?: string; fields: Record<string, unknown>[];
      steps?: { name: string; needs_approver?: boolean }[];
    }`,
    presets: ["approvals"],
    example: { definition: DEFINITION_CODE },
  },
  "approval.create_instance": {
    description: "Submit an approval request in the user's name, such as leave or an expense claim.",
    keywords: ["发起审批", "请假", "报销", "提申请", "提单", "加班申请", "apply for", "time off"],
    effect: "write",
    undo: "It can be withdrawn if the company allows, but approvers have been notified.",
    undoCalls: Object.values(WITHDRAWAL_CALLS).flat(),
    calls: [],
    callsAs: createIdentityCalls("instance.initiate", "instance.create", DEFINITION_READ_CALLS),
    lookups: [SEARCH, ...PERSON_LOOKUPS, ...LINK_LOOKUPS],
    handler: true,
    params: {
      definition,
      form: record("Plain values by field name."),
      approvers: list(
        object({ user: person(), step: id("Needed when there are several.").optional() }),
        "For steps whose approver the applicant picks.",
      ).max(50).optional(),
      user,
    },
    returns: "{ instance_id: string; url?: string }",
    presets: ["approvals"],
    example: {
      definition: DEFINITION_CODE,
      form: { "Item application": "A monitor" },
      approvers: [{ user: "ou_3c4d" }],
      user: "ou_1a2b",
    },
  },
  "approval.approve_task": {
    description: "Approve a request that awaits the user's decision.",
    keywords: ["同意审批", "批准", "通过申请", "同意请假", "批了", "accept", "sign off"],
    effect: "high-risk-write",
    undo: false,
    calls: [],
    callsAs: createIdentityCalls("task.pass", "task.approve", INSTANCE_READ_CALLS),
    lookups: USER_LOOKUPS,
    handler: true,
    params: decisionParams,
    returns: DECISION_RESULT,
    presets: ["everyday", "approvals"],
    example: EXAMPLE,
  },
  "approval.reject_task": {
    description: "Reject a request that awaits the user's decision, which ends it.",
    keywords: ["拒绝审批", "驳回", "不同意", "不批", "decline", "deny"],
    effect: "high-risk-write",
    undo: false,
    calls: [],
    callsAs: createIdentityCalls("task.refuse", "task.reject", INSTANCE_READ_CALLS),
    lookups: USER_LOOKUPS,
    handler: true,
    params: decisionParams,
    returns: DECISION_RESULT,
    presets: ["approvals"],
    example: { ...EXAMPLE, comment: "Over budget." },
  },
  "approval.transfer_task": {
    description: "Hand the user's decision on a request to someone else.",
    keywords: ["转交审批", "让别人批", "转给他审批", "换审批人", "delegate", "reassign"],
    effect: "high-risk-write",
    undo: "Only the new approver can hand it back.",
    calls: [],
    callsAs: createIdentityCalls("task.forward", "task.transfer", INSTANCE_READ_CALLS),
    lookups: USER_LOOKUPS,
    handler: true,
    params: { ...decisionParams, to: person("Name, e-mail or id.") },
    returns: DECISION_RESULT,
    example: { ...EXAMPLE, to: "ou_3c4d" },
  },
  "approval.cc_instance": {
    description: "Let more people read an approval request and its form. They decide nothing.",
    keywords: ["抄送审批", "知会", "审批抄送给", "让他知道这个申请", "copy in", "fyi"],
    effect: "high-risk-write",
    destructive: false,
    undo: false,
    calls: [],
    callsAs: createIdentityCalls("instance.addCc", "instance.cc", INSTANCE_READ_CALLS),
    lookups: USER_LOOKUPS,
    handler: true,
    params: { instance, to: list(person(), "Names, e-mails or ids.").max(50), comment, user },
    returns: "{ done: boolean }",
    example: { ...EXAMPLE, to: ["ou_3c4d"] },
  },
  "approval.cancel_instance": {
    description: "Withdraw an approval request that the user submitted.",
    keywords: ["撤回审批", "撤销申请", "取消请假", "不申请了", "recall", "retract"],
    effect: "high-risk-write",
    undo: "It has to be submitted anew.",
    calls: [],
    callsAs: WITHDRAWAL_CALLS,
    lookups: USER_LOOKUPS,
    handler: true,
    params: { instance, user },
    returns: "{ instance_id: string; instance_status?: string }",
    presets: ["approvals"],
    example: EXAMPLE,
  },
};
