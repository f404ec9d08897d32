import type { Endpoints } from "../../../src/declaration/mod.ts";
import { defineGet, defineReadPost, defineWritePost, OFFSET_PAGING } from "../shared/endpoint_builders.ts";

const STATS_QUERY_FIELDS = "open_kfid: string; start_time: number; end_time: number";
const buildDailyStatsType = (metricFields: string): string =>
  `{ statistic_list?: {
    stat_time?: number;
    statistic?: { session_cnt?: number; customer_cnt?: number; customer_msg_cnt?: number; ${metricFields} };
  }[] }`;

export const endpoints: Endpoints = {
  "kf.account.list": defineReadPost("kf/account/list", {
    pageSize: 100,
    paging: OFFSET_PAGING,
    body: "{ offset?: number; limit?: number }",
    reply: "{ account_list?: { open_kfid: string; name?: string; manage_privilege?: boolean }[] }",
  }),
  "kf.message.send": defineWritePost("kf/send_msg", {
    body: '{ touser: string; open_kfid: string; msgtype: "text"; text: { content: string } }',
    reply: "{ msgid?: string }",
  }),
  "kf.servicer.list": defineGet("kf/servicer/list", {
    query: "{ open_kfid: string }",
    reply: "{ servicer_list?: { userid?: string; department_id?: number; status?: number; stop_type?: number }[] }",
  }),
  "kf.session.get": defineReadPost("kf/service_state/get", {
    body: "{ open_kfid: string; external_userid: string }",
    reply: "{ service_state?: number; servicer_userid?: string }",
  }),
  "kf.statistics.account": defineReadPost("kf/get_corp_statistic", {
    body: `{ ${STATS_QUERY_FIELDS} }`,
    reply: buildDailyStatsType(
      "ai_session_reply_cnt?: number; ai_transfer_rate?: number; ai_knowledge_hit_rate?: number",
    ),
  }),
  "kf.statistics.servicer": defineReadPost("kf/get_servicer_statistic", {
    body: `{ ${STATS_QUERY_FIELDS}; servicer_userid?: string }`,
    reply: buildDailyStatsType(`
      reply_rate?: number; first_reply_average_sec?: number; satisfaction_investgate_cnt?: number;
      satisfied_rate?: number; middling_rate?: number; dissatisfied_rate?: number`),
  }),
};
