/**
 * Pending approvals. Each is bound to its caller, its call and its plan, expires, and is consumed once.
 * @module
 */
import { createErrorFactory, type ToolError } from "../../core/errors.ts";
import type { CallOptions } from "../../core/options.ts";
import type { PlannedWrite } from "../../core/plan.ts";
import type { ApprovalQuestion, ToolResult } from "../../core/result.ts";
import type { Store, StoreKey } from "../../core/store.ts";
import { deleteRecord, getJson, putJson } from "../../storage/json_records.ts";
import { computeDigest } from "../../utils/digest.ts";
import type { CallContext } from "../context.ts";
import { APPROVAL_TTL_MS } from "./approval_rules.ts";
import { computePlanDigest } from "./journaled_write.ts";
import { createApprovalQuestion } from "./question.ts";

/** The stored form of a pending approval. `call` and `plan` are digests, and `planId` locates the plan. */
export interface ApprovalRecord {
  version: 2;
  call: string;
  plan: string;
  planId: string;
}

/** A plan that awaits a decision, with its prompt. */
export interface PendingPlan {
  write: PlannedWrite;
  question: ApprovalQuestion;
}

export const createInvalidApprovalError = (message: string): ToolError =>
  createErrorFactory("confirmation", "approval_invalid")(
    message,
    "Nothing was written. Repeat the call to request a new approval.",
  );

export const createDeclinedError = (): ToolError =>
  createErrorFactory("confirmation", "declined")(
    "The user declined. Nothing was written.",
    "Do not retry. Ask the user how to proceed.",
  );

export const createRequestClosedError = (): ToolError =>
  createErrorFactory("confirmation", "approval_invalid")(
    "This approval has expired or was already used by an identical call. This call wrote nothing.",
    "Check whether an identical call made the write. If none did, repeat the call to request a new approval.",
  );

const createDismissedError = (): ToolError =>
  createErrorFactory("confirmation", "dismissed")(
    "The approval prompt was dismissed without a decision. Nothing was written.",
    "If the user still wants this, repeat the call to ask again.",
  );

export const computeCallDigest = ({ app, tool, identity, login, args }: CallContext): Promise<string> =>
  computeDigest([app.id, tool.spec.name, identity, login?.id, args]);

/** The key includes the caller, so that no other caller can use or invalidate a ticket. */
const getTicketKey = ({ caller }: CallContext, ticket: string): StoreKey => [caller.id, `approval:${ticket}`];

export const getPendingPlan = (
  store: Store,
  caller: string,
  { planId }: ApprovalRecord,
): Promise<PendingPlan | undefined> => getJson(store, [caller, `pending:${planId}`]);

/** Stores `write` until it is decided, and returns the record that refers to it. */
export async function storePendingPlan(
  call: CallContext,
  write: PlannedWrite,
): Promise<{ record: ApprovalRecord; question: ApprovalQuestion }> {
  const question = await createApprovalQuestion(write, call);
  const planId = crypto.randomUUID();
  await putJson(call.toolkit.store, [call.caller.id, `pending:${planId}`], { write, question }, APPROVAL_TTL_MS);
  const record = {
    version: 2,
    call: await computeCallDigest(call),
    plan: await computePlanDigest(write),
    planId,
  } as const;
  return { record, question };
}

export async function createTicket(
  call: CallContext,
  write: PlannedWrite,
): Promise<NonNullable<ToolResult["approval"]>> {
  const { record, question } = await storePendingPlan(call, write);
  const ticket = crypto.randomUUID();
  await call.toolkit.store.swap(getTicketKey(call, ticket), { to: JSON.stringify(record), ttlMs: APPROVAL_TTL_MS });
  return { ticket, question };
}

/** Deletes the record, whatever the decision. Returns the plan if it was approved for this call, and otherwise throws. */
export async function consumeApproval(
  call: CallContext,
  { key, stored, approved, dismissed }: { key: StoreKey; stored?: string; approved: boolean; dismissed?: boolean },
): Promise<PlannedWrite> {
  const { toolkit: { store }, caller } = call;
  const isConsumed = stored !== undefined && await store.swap(key, { from: stored, ttlMs: 0 });
  const record = isConsumed ? JSON.parse(stored) as ApprovalRecord : undefined;
  const pending = record && await getPendingPlan(store, caller.id, record);
  if (record) await deleteRecord(store, [caller.id, `pending:${record.planId}`]);
  if (approved !== true) throw dismissed ? createDismissedError() : createDeclinedError();
  if (stored !== undefined && !isConsumed) throw createRequestClosedError();
  if (!pending) throw createInvalidApprovalError("This approval is unknown, expired or already used.");
  if (record.call !== await computeCallDigest(call) || record.plan !== await computePlanDigest(pending.write)) {
    throw createInvalidApprovalError("The approval was for a different call.");
  }
  return pending.write;
}

export async function consumeTicket(
  call: CallContext,
  { ticket, approved, dismissed }: NonNullable<CallOptions["answer"]>,
): Promise<PlannedWrite> {
  const key = getTicketKey(call, ticket);
  const stored = /^[\da-f-]{36}$/.test(ticket) ? await call.toolkit.store.get(key) : undefined;
  return await consumeApproval(call, { key, stored, approved, dismissed });
}
