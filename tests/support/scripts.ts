import { createTestToolkit } from "./sandbox.ts";

export const READ_ORDERS = 'tools.bitable.query_records({ base: "bascnSales", table: "订单" })';

/** Creates a toolkit that records its audit records. `runScript` returns the result of `feishu.run_script`. */
export function createScriptFixture(options = {}) {
  const auditRecords = [];
  const { sandbox, toolkit } = createTestToolkit({ audit: (record) => auditRecords.push(record), ...options });
  const runScript = (script, callOptions = {}) => toolkit.callUntyped("feishu.run_script", { script }, callOptions);
  return { sandbox, toolkit, auditRecords, runScript };
}
