/**
 * Approval outside the client's connection, on a page, on a card or in a terminal. A call stores a request, a channel presents it,
 * and that call or a repeat of it applies the decision. These records have their own key prefix, so a call's `answer`
 * cannot decide one.
 * @module
 */
import type {
  ApprovalChannel,
  ApprovalOutcome,
  ApprovalPresentation,
  ApprovalRequest,
} from "../../core/approval_channel.ts";
import { Deadline } from "../../core/deadline.ts";
import { createErrorFactory } from "../../core/errors.ts";
import type { PlannedWrite } from "../../core/plan.ts";
import type { ApprovalQuestion, ToolResult } from "../../core/result.ts";
import type { Store, StoreKey } from "../../core/store.ts";
import type { CallContext } from "../context.ts";
import {
  type ApprovalRecord,
  computeCallDigest,
  consumeApproval,
  createRequestClosedError,
  getPendingPlan,
  storePendingPlan,
} from "./approval.ts";
import { APPROVAL_TTL_MS, findCardSender } from "./approval_rules.ts";

/** A ticket has two parts: a prefix of the call's digest, which is the record's key, and a nonce for each request. */
const TICKET_PART_LENGTH = 24;
/** On Workers each poll is a subrequest, and costs CPU time. */
const DEFAULT_POLL_INTERVAL_MS = 2000;

/** The stored form of an approval that is decided on the page. */
export interface PageApprovalRecord extends ApprovalRecord {
  ticket: string;
  expiresAt: number;
  /** Absent until the caller decides. */
  approved?: boolean;
}

const getPageApprovalKey = (
  caller: string,
  ticket: string,
): StoreKey => [caller, `page:${ticket.slice(0, TICKET_PART_LENGTH)}`];

const getCurrentTime = ({ toolkit }: CallContext): number => (toolkit.now ?? Date.now)();

function createWaitingResult({ message, tip, url }: ApprovalPresentation, remainingMs: number): ToolResult {
  const data = {
    state: "waiting",
    message,
    ...url !== undefined && { approval_url: url },
    expires_in_seconds: Math.max(Math.floor(remainingMs / 1000), 0),
  };
  return { state: "waiting", summary: JSON.stringify(data), tips: [tip], data };
}

/** Returns the host's channels in order of preference, with the approval card before those that are fallbacks. */
async function listChannels(call: CallContext): Promise<ApprovalChannel[]> {
  const { approvalChannels = [], cardChannels } = call.toolkit;
  const cardChannel = await cardChannels.getChannel(findCardSender(call));
  return [
    ...approvalChannels.filter(({ isFallback }) => !isFallback),
    ...cardChannel ? [cardChannel] : [],
    ...approvalChannels.filter(({ isFallback }) => isFallback),
  ];
}

/** A channel's failure goes to the operator, because it must not change the result of a write. */
async function reportOutcome(call: CallContext, request: ApprovalRequest, outcome: ApprovalOutcome): Promise<void> {
  for (const channel of await listChannels(call)) {
    await channel.reportOutcome?.(request, outcome).catch(call.reportError);
  }
}

/** Presents a request on the first available channel. `isNew` is true if this call created the request. */
async function presentRequest(
  call: CallContext,
  request: ApprovalRequest,
  isNew: boolean,
): Promise<ApprovalPresentation> {
  const { approvalPage } = call.toolkit;
  if (approvalPage) {
    return {
      message: "Not done: nothing is written until the user approves it at approval_url.",
      tip: "Give the user the link. Once they say that they have decided, repeat this call with the same arguments.",
      url: approvalPage.url(request.ticket),
      // The user cannot decide before the first result has delivered the link.
      waitMs: isNew ? 0 : approvalPage.waitMs,
    };
  }
  const unavailableCauses = new Set<string>();
  for (const channel of await listChannels(call)) {
    const presentation = await channel.presentRequest(request, { unavailableCauses });
    if (presentation) return { ...presentation, tip: [...unavailableCauses, presentation.tip].join(" ") };
  }
  throw createErrorFactory("confirmation", "approval_unavailable")(
    [`${call.tool.spec.name} requires user approval. Nothing was written.`, ...unavailableCauses].join(" "),
    "No argument grants approval. Repeat the call once the cause is resolved, or use a client that can prompt the user.",
  );
}

/** Returns the plan once it is approved, or a `waiting` result when the channel's wait ends. Throws on cancellation. */
async function waitForDecision(call: CallContext, ticket: string, isNew: boolean): Promise<PlannedWrite | ToolResult> {
  const key = getPageApprovalKey(call.caller.id, ticket);
  const startedAt = performance.now();
  // The tool's timeout limits its requests, and not the user's time to decide.
  const cancellation = new Deadline(Infinity, call.signal);
  while (true) {
    const stored = await call.toolkit.store.get(key);
    const record = JSON.parse(stored ?? "{}") as PageApprovalRecord;
    if (record.approved !== undefined) await call.pollCancellation?.();
    cancellation.throwIfAborted();
    if (record.ticket !== ticket) throw createRequestClosedError();
    // A call whose result cannot be delivered leaves the decision to its repeat.
    const isDisconnected = call.disconnectSignal?.aborted;
    const { expiresAt, approved } = record;
    const request = { caller: call.caller.id, ticket, expiresAt, language: call.app.settings.language };
    if (approved !== undefined && !isDisconnected) {
      if (!approved) await reportOutcome(call, request, "declined");
      const write = await consumeApproval(call, { key, stored, approved });
      call.reportOutcome = (outcome) => reportOutcome(call, request, outcome);
      return write;
    }
    const presentation = await presentRequest(call, request, isNew);
    const { waitMs = 0, pollIntervalMs = DEFAULT_POLL_INTERVAL_MS } = presentation;
    const remainingMs = startedAt + waitMs - performance.now();
    if (remainingMs <= 0 || isDisconnected) return createWaitingResult(presentation, expiresAt - getCurrentTime(call));
    await cancellation.sleep(Math.min(pollIntervalMs, remainingMs));
  }
}

/**
 * Returns the approved plan if the user decides on this call in time, or else a `waiting` result. Returns undefined if
 * no approval has been requested.
 */
export async function checkPageDecision(call: CallContext): Promise<PlannedWrite | ToolResult | undefined> {
  const { store } = call.toolkit;
  const key = getPageApprovalKey(call.caller.id, await computeCallDigest(call));
  const stored = await store.get(key);
  if (stored === undefined) return;
  const record = JSON.parse(stored) as PageApprovalRecord;
  // A record of format 1 has no plan, so it is replaced by a new request.
  if (!record.planId) return void await store.swap(key, { from: stored, ttlMs: 0 });
  return await waitForDecision(call, record.ticket, false);
}

/** Stores `write` for a decision. Returns it if the user approves in time, or else a `waiting` result. */
export async function requestPageApproval(call: CallContext, write: PlannedWrite): Promise<PlannedWrite | ToolResult> {
  const { record: approval } = await storePendingPlan(call, write);
  const nonce = crypto.randomUUID().replaceAll("-", "").slice(-TICKET_PART_LENGTH);
  const ticket = approval.call.slice(0, TICKET_PART_LENGTH) + nonce;
  const record: PageApprovalRecord = { ...approval, ticket, expiresAt: call.now + APPROVAL_TTL_MS };
  const change = { to: JSON.stringify(record), ttlMs: APPROVAL_TTL_MS };
  if (await call.toolkit.store.swap(getPageApprovalKey(call.caller.id, ticket), change)) {
    return await waitForDecision(call, ticket, true);
  }
  // A concurrent identical call created its record first.
  return await checkPageDecision(call) ?? await requestPageApproval(call, write);
}

/** Whether the request exists and has no decision. It does not read the plan. */
export async function isAwaitingDecision(store: Store, { caller, ticket }: ApprovalRequest): Promise<boolean> {
  const record = JSON.parse(await store.get(getPageApprovalKey(caller, ticket)) ?? "{}") as PageApprovalRecord;
  return record.ticket === ticket && record.approved === undefined;
}

/** An approval as its page shows it. */
export type PageApproval = PageApprovalRecord & { question: ApprovalQuestion };

/** Returns the approval for `ticket`, if it exists and belongs to `caller`. */
export async function findPageApproval(
  store: Store,
  caller: string,
  ticket: string,
): Promise<PageApproval | undefined> {
  const record = JSON.parse(await store.get(getPageApprovalKey(caller, ticket)) ?? "{}") as PageApprovalRecord;
  const pending = record.ticket === ticket ? await getPendingPlan(store, caller, record) : undefined;
  return pending && { ...record, question: pending.question };
}

/** Records a decision and returns the current approval. The first decision is final, and does not extend the expiry. */
export async function recordDecision(
  store: Store,
  { caller, ticket, approved, now }: { caller: string; ticket: string; approved: boolean; now: number },
): Promise<PageApproval | undefined> {
  const approval = await findPageApproval(store, caller, ticket);
  if (!approval || approval.expiresAt <= now) return;
  if (approval.approved !== undefined) return approval;
  const { question: _, ...record } = approval;
  const change = {
    from: JSON.stringify(record),
    to: JSON.stringify({ ...record, approved }),
    ttlMs: record.expiresAt - now,
  };
  return await store.swap(getPageApprovalKey(caller, ticket), change)
    ? { ...approval, approved }
    : await findPageApproval(store, caller, ticket);
}
