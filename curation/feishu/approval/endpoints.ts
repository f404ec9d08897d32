/**
 * Approvals have two sets of endpoints: tenant-token ones, which take the acting user's id, and user-token ones.
 * @module
 */
import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const APP_TASK: EndpointFacts = { as: "tenant", scopes: ["approval:task", "approval:approval"] };
const APP_INSTANCE: EndpointFacts = { as: "tenant", scopes: ["approval:instance", "approval:approval"] };
const CLI_SOURCE = "larksuite/cli, skills/lark-approval";

const defineUserEndpoint = (scope: string): EndpointFacts => ({
  as: "user",
  scopes: [scope],
  unconfirmed: `The SDK has the route. The token kind and scope are from ${CLI_SOURCE}.`,
});

export const endpoints: Endpoints = {
  "approval.v4.approval.get": { as: "tenant", scopes: ["approval:approval:readonly", "approval:approval"] },
  "approval.v4.instance.cancel": APP_INSTANCE,
  "approval.v4.instance.cc": APP_INSTANCE,
  // A `uuid` never expires, so it is valid for the journal's whole retention period.
  "approval.v4.instance.create": { ...APP_INSTANCE, key: "uuid", keySeconds: 7 * 86_400 },
  "approval.v4.instance.get": { as: "tenant", scopes: ["approval:approval:readonly", ...APP_INSTANCE.scopes] },
  "approval.v4.task.approve": APP_TASK,
  "approval.v4.task.query": { as: "both", scopes: ["approval:approval:readonly"], pageSize: 200 },
  "approval.v4.task.reject": APP_TASK,
  "approval.v4.task.transfer": APP_TASK,

  "approval.v4.approval.detail": {
    manual: "GET /open-apis/approval/v4/approvals/:approval_code/detail",
    as: "user",
    scopes: ["approval:approval:read"],
    reply: `{
      approval_name?: string;
      form?: string;
      node_list?: { name: string; node_id: string; need_approver?: boolean; approver_chosen_multi?: boolean }[];
    }`,
    unconfirmed: CLI_SOURCE,
  },
  "approval.v4.approval.searchLaunchable": {
    manual: "POST /open-apis/approval/v4/approvals/search_launchable",
    as: "user",
    scopes: ["approval:approval:read"],
    reads: true,
    pageSize: 100,
    body: "{ keyword?: string; page_size?: number; page_token?: string }",
    reply: `{
      approvals?: { approval_code: string; approval_name?: string; is_external?: boolean; create_link?: string }[];
      has_more?: boolean;
      page_token?: string;
    }`,
    unconfirmed: `${CLI_SOURCE}; the reply's envelope and the page size are from the community SDK openlark`,
  },
  "approval.v4.instance.addCc": defineUserEndpoint("approval:instance:write"),
  "approval.v4.instance.detail": defineUserEndpoint("approval:instance:read"),
  // No source describes a repeated `uuid`, so it is not declared as a key.
  "approval.v4.instance.initiate": {
    manual: "POST /open-apis/approval/v4/instances/initiate",
    as: "user",
    scopes: ["approval:instance:write"],
    body: `{
      approval_code: string;
      form: string;
      node_approver_list?: { key: string; value: string[] }[];
    }`,
    reply: "{ instance_code?: string; instance_link?: string }",
    unconfirmed: CLI_SOURCE,
  },
  "approval.v4.instance.recall": defineUserEndpoint("approval:instance:write"),
  "approval.v4.task.forward": defineUserEndpoint("approval:task:write"),
  "approval.v4.task.pass": defineUserEndpoint("approval:task:write"),
  "approval.v4.task.refuse": defineUserEndpoint("approval:task:write"),
};
