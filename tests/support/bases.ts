import assert from "node:assert/strict";
import { createErrorResponse, createTestToolkit } from "./sandbox.ts";

export const SALES = "https://example.feishu.cn/base/bascnSales";
export const CUSTOMERS = `${SALES}?table=tblCustomers`;
export const ORDERS = `${SALES}?table=tblOrders`;

/**
 * Creates a toolkit whose calls default to the customers table, and are approved after `onApproval` has run. `call`
 * returns the result's data, `ok` also asserts success, and `undo` reverses the write that returned `result`.
 */
export function createBaseFixture(options = {}) {
  const { sandbox, toolkit } = createTestToolkit(options);
  const questions = [];
  async function callTool(tool, args, onApproval = undefined) {
    async function approve({ message }) {
      questions.push(message);
      await onApproval?.();
      return true;
    }
    return JSON.parse((await toolkit.call(tool, args, { approve })).summary);
  }
  const call = (name, args, onApproval = undefined) =>
    callTool(`bitable.${name}`, { ...name !== "create_base" && { base: CUSTOMERS }, ...args }, onApproval);
  async function callSuccessfully(name, args) {
    const result = await call(name, args);
    assert.equal(result.error, undefined);
    return result;
  }
  const table = sandbox.bases.getTable("tblCustomers");
  return {
    sandbox,
    toolkit,
    questions,
    table,
    records: table.records,
    call,
    ok: callSuccessfully,
    undo: (result, onApproval = undefined) => callTool("feishu.undo_write", { write_id: result.write_id }, onApproval),
    runBatch: (calls) =>
      callTool("feishu.run_batch", {
        calls: calls.map(([name, args]) => ({ tool: `bitable.${name}`, arguments: { base: CUSTOMERS, ...args } })),
      }),
    /** Edits a row of the customers table directly, as a colleague would. */
    editRow: (id, cells) => table.records.set(id, { ...table.records.get(id), ...cells }),
  };
}

/** Returns the arguments of `update_records` for one row. */
export const createUpdate = (record_id, fields) => ({ records: [{ record_id, fields }] });

/**
 * Returns an interceptor that resets the connection of one matching request, after the first `fault.skipCount`. With
 * `fault.isApplied`, the sandbox applies it first. While `fault.isActive`, later ones are rejected, which ends retries.
 */
export const createConnectionFault = (pathSuffix, fault) => async ({ pathname }, { method }, forward) => {
  if (!fault.isActive || method === "GET" || !pathname.endsWith(pathSuffix) || fault.skipCount-- > 0) return;
  if (fault.hasReset) return createErrorResponse(1254103, 200);
  fault.hasReset = true;
  if (fault.isApplied) await forward();
  throw new TypeError("connection reset");
};
