/**
 * WeCom's rate limits. The general limit and the one for messages are from third-party copies of its documentation.
 * @module
 */
import type { Rates } from "../../src/declaration/mod.ts";

export const rates: Rates = {
  general: { perMinute: 10_000, perHour: 150_000, endpoints: ["*"] },
  ipAddress: { perMinute: 20_000, perHour: 600_000, shared: true, endpoints: ["*"] },
  "600/min": { perMinute: 600, endpoints: ["approval.request.{create,list}", "journal.report.list"] },
  // WeCom drops the excess without an error. Members that a department or a tag includes cannot be counted.
  memberMessages: { perMinute: 30, keyField: "touser", separator: "|", endpoints: ["message.message.send"] },
};
