import { checkTimeRange } from "../../../src/handler/time/range.ts";
import { DAY_MS } from "../shared/spans.ts";
import type { Handler } from "../types.ts";

const MAX_DAYS = 30;

export const listAuditLogs: Handler<"security.list_audit_logs"> = (args, context) => {
  const { user, module, event } = args;
  const until = Math.min(args.until ?? Infinity, context.now);
  const since = args.since ?? until - MAX_DAYS * DAY_MS;
  checkTimeRange(since, until, MAX_DAYS);
  return context.pages("admin.v1.auditInfo.list", {
    query: {
      user_id_type: "open_id",
      oldest: Math.floor(since / 1000),
      latest: Math.floor(until / 1000),
      event_module: module,
      event_name: event,
      ...user && { operator_type: "user", operator_value: user },
    },
  });
};
