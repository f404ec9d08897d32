import type { Endpoints } from "../../../src/declaration/mod.ts";

const WRITE_RECORDS = "spark:app.table.record:write";

export const endpoints: Endpoints = {
  "spark.v1.app.create": { as: "user", scopes: ["spark:app:write"] },
  "spark.v1.app.getAppVisibility": { as: "user", scopes: ["spark:app.access_scope:read"] },
  "spark.v1.app.list": { as: "user", scopes: ["spark:app:read"], pageSize: 100 },
  "spark.v1.app.patch": { as: "user", scopes: ["spark:app:write"] },
  "spark.v1.app.queryAnalyticsData": {
    manual: "POST /open-apis/spark/v1/apps/:app_id/query_analytics_data",
    as: "user",
    scopes: ["spark:app:read"],
    reads: true,
    body: `{
      metric_types: string[];
      start_timestamp_ns: string;
      end_timestamp_ns: string;
      time_aggregation_unit: "DAY" | "WEEK" | "MONTH";
      need_pack_lack_point: boolean;
    }`,
    reply: "{ series?: { metric_type?: string; points?: { timestamp_ns?: unknown; value?: number }[] }[] }",
    unconfirmed: "larksuite/cli",
  },
  "spark.v1.app.updateAppVisibility": { as: "user", scopes: ["spark:app.access_scope:write"] },
  "spark.v1.appTable.batchUpdateTableRecords": { as: "user", scopes: [WRITE_RECORDS] },
  "spark.v1.appTable.getTableList": {
    as: "user",
    scopes: ["spark:app.table:read", "spark:app.table:write"],
    pageSize: 500,
  },
  "spark.v1.appTable.getTableRecordList": {
    as: "user",
    scopes: ["spark:app.table.record:read", WRITE_RECORDS],
    pageSize: 500,
  },
  "spark.v1.appTable.postTableRecords": { as: "user", scopes: [WRITE_RECORDS] },
};
