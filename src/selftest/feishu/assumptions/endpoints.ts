/**
 * The endpoints that the API reference does not fully describe, including all that a preset's tool calls.
 * @module
 */
import type { ApiRequest } from "../../../declaration/profile.ts";
import { isRejection, toVerdict, type Verdict } from "../../outcomes.ts";
import type { Assumption } from "../../suite.ts";
import { checkSamples } from "../fixtures.ts";

const STATEMENT = "The endpoint accepts the declared request and token, and its reply has the declared type.";

const defineReadEndpoint = (name: string, tool: string): Assumption => ({
  name,
  statement: STATEMENT,
  method: `Inspects the replies to \`${tool}\`.`,
  run({ listExchanges }) {
    const exchanges = listExchanges(name).filter(({ error }) => !error || isRejection(error));
    return checkSamples(exchanges, ({ error, issues }) => !error && !issues.some(({ isReliedOn }) => isReliedOn));
  },
});

const defineWriteEndpoint = (name: string, obstacle: string): Assumption => (
  { name, statement: STATEMENT, method: obstacle }
);

const APPROVAL_OBSTACLE = "An approval request notifies its approvers, and cannot be removed.";

export const ENDPOINT_ASSUMPTIONS: readonly Assumption[] = [
  defineReadEndpoint("approval.v4.approval.detail", "approval.get_definition"),
  defineReadEndpoint("approval.v4.approval.searchLaunchable", "approval.search_definitions"),
  defineReadEndpoint("approval.v4.instance.detail", "approval.get_instance"),
  defineReadEndpoint("im.v1.chatP2p.batchQuery", "im.list_direct_messages"),
  defineReadEndpoint("im.v1.message.mget", "im.list_inbox"),
  defineReadEndpoint("im.v1.message.readStatus", "im.list_inbox"),
  defineReadEndpoint("im.v1.message.search", "im.list_inbox"),
  defineReadEndpoint("mail.v1.userMailbox.search", "mail.search_messages"),
  defineReadEndpoint("spark.v1.app.queryAnalyticsData", "spark.get_app_analytics"),
  defineReadEndpoint("vc.v1.bot.userActiveMeeting", "vc.list_active_meetings"),
  defineReadEndpoint("task.v2.task.search", "task.search_tasks"),
  defineWriteEndpoint("approval.v4.instance.initiate", APPROVAL_OBSTACLE),
  defineWriteEndpoint("approval.v4.instance.recall", APPROVAL_OBSTACLE),
  defineWriteEndpoint("approval.v4.task.pass", APPROVAL_OBSTACLE),
  defineWriteEndpoint("approval.v4.task.refuse", APPROVAL_OBSTACLE),
  defineWriteEndpoint("wiki.v2.spaceNode.delete", "It needs a write to a wiki space that the run did not create."),
  {
    name: "errors_match_their_tables",
    statement: "A live error is classified as its page's error table describes it.",
    method: "Requests a chat that does not exist, and a page with an invalid token.",
    async run({ sendRequest }) {
      const sendInvalidRequest = (endpoint: string, request: ApiRequest): Promise<Verdict | undefined> =>
        sendRequest(endpoint, request).then(() => undefined, toVerdict);
      const verdicts = [
        await sendInvalidRequest("im.v1.chat.get", { path: { chat_id: `oc_${"0".repeat(32)}` } }),
        await sendInvalidRequest("im.v1.chat.list", { query: { page_token: "invalid" } }),
      ];
      const errors = verdicts.flatMap((verdict) => verdict?.error ?? []).filter(isRejection);
      return checkSamples(errors, ({ subtype }) => subtype !== "upstream_error");
    },
  },
  {
    name: "refresh_renews_token_lifetime",
    statement: "A refresh token lasts 7 days, and each refresh starts a new 7 days.",
    method: "It needs the replies to a sign-in and to a later refresh.",
  },
  {
    name: "strict_models_fill_json_strings",
    statement: "Gemini and OpenAI's strict mode fill a free-form parameter with a string of JSON.",
    method: "It needs a live model, and does not depend on the tenant.",
  },
  {
    name: "subrequest_limit_message",
    statement: "On Workers, the error of the subrequest limit starts with `Too many subrequests`.",
    method: "It needs a deployed Worker, and does not depend on the tenant.",
  },
  {
    name: "wecom_single_markers_are_literal",
    statement: "A single asterisk, underscore or tilde is literal in WeCom's Markdown.",
    method: "A person must look at a message in WeCom.",
  },
  {
    name: "missing_user_scope_code",
    statement: "A user scope that the app lacks gives the error 99991672 or 99991679.",
    method: "It needs a token that lacks a known scope. The report's `endpoints` has the code of any such error.",
  },
];
