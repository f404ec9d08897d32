/**
 * The ways in which a call obtains the user's decision, in order of preference.
 * @module
 */
import { createErrorFactory, type ToolError } from "../../core/errors.ts";
import type { Approver } from "../../core/options.ts";
import type { PlannedWrite } from "../../core/plan.ts";
import type { ToolResult } from "../../core/result.ts";
import { getSettingName } from "../../core/settings.ts";
import type { CallContext } from "../context.ts";
import { consumeTicket, createDeclinedError, createInvalidApprovalError, createTicket } from "./approval.ts";
import { checkPageDecision, requestPageApproval } from "./approval_page.ts";
import { APPROVAL_TTL_MS, findCardSender } from "./approval_rules.ts";
import { createApprovalQuestion } from "./question.ts";

/** The approved plan, or a `waiting` result if the decision comes in a later call. */
type Decision = PlannedWrite | ToolResult;

interface ApprovalStrategy {
  /** Returns the decision on an earlier request for this call, if there is one. */
  findDecision(call: CallContext): Promise<Decision | undefined>;
  /** Throws if the user declines. */
  requestApproval(call: CallContext, write: PlannedWrite): Promise<Decision>;
  /** Whether one call can prompt again with a new plan. */
  canPromptAgain?: boolean;
}

const WAITING_SUMMARY = JSON.stringify({
  state: "waiting",
  message: "Waiting for the user's approval. Nothing is written yet.",
});

function createApprovalUnavailableError(
  { app: { profile }, tool: { spec } }: CallContext,
  { calls }: PlannedWrite,
): ToolError {
  const alternatives = [
    "use a client that supports MCP elicitation (over stdio, or over HTTP with protocol 2026-07-28)",
    "pass an `approve` callback when embedding",
    ...calls.every(({ risk }) => risk === "write")
      ? [`set ${getSettingName(profile, "approval")}=host to trust the client's own prompt`]
      : [],
  ];
  return createErrorFactory("confirmation", "approval_unavailable")(
    `${spec.name} requires user approval, and this client cannot prompt for it. Nothing was written.`,
    `No argument grants approval. The operator can ${alternatives.join("; or ")}.`,
  );
}

async function runCallback(call: CallContext, write: PlannedWrite): Promise<PlannedWrite> {
  const { now = Date.now } = call.toolkit;
  const approve = call.approve as Approver;
  const question = await createApprovalQuestion(write, call);
  const askedAt = now();
  // The hook gets a copy, so that it cannot change the previews that the journal stores.
  if (await approve(structuredClone(question), { ...call.info, risk: question.risk }) !== true) {
    throw createDeclinedError();
  }
  if (now() - askedAt < APPROVAL_TTL_MS) return write;
  throw createInvalidApprovalError("The approval came after the request had expired.");
}

const findAnswer = async (call: CallContext): Promise<PlannedWrite | undefined> =>
  call.answer && await consumeTicket(call, call.answer);

/** The `approve` callback, which includes the terminal prompt. */
const CALLBACK: ApprovalStrategy = { findDecision: findAnswer, requestApproval: runCallback, canPromptAgain: true };

/** A ticket that the caller returns with the decision, which is how MCP elicitation works. */
const TICKET: ApprovalStrategy = {
  findDecision: findAnswer,
  requestApproval: async (call, write) => (
    { state: "waiting", summary: WAITING_SUMMARY, tips: [], approval: await createTicket(call, write) }
  ),
  canPromptAgain: true,
};

/** A stored request, presented by the hosted page or else by the first available channel, such as the approval card. */
const STORED_REQUEST: ApprovalStrategy = { findDecision: checkPageDecision, requestApproval: requestPageApproval };

const UNAVAILABLE: ApprovalStrategy = {
  findDecision: findAnswer,
  requestApproval: (call, write) => Promise.reject(createApprovalUnavailableError(call, write)),
};

const STRATEGIES: [isApplicable: (call: CallContext) => unknown, strategy: ApprovalStrategy][] = [
  [({ toolkit }) => toolkit.approvalPage?.always, STORED_REQUEST],
  [({ approve }) => typeof approve === "function", CALLBACK],
  [({ approve }) => approve === "later", TICKET],
  [({ toolkit, answer }) => !answer && (toolkit.approvalPage || toolkit.approvalChannels?.length), STORED_REQUEST],
  [(call) => !call.answer && findCardSender(call), STORED_REQUEST],
];

export const selectApprovalStrategy = (call: CallContext): ApprovalStrategy =>
  STRATEGIES.find(([isApplicable]) => isApplicable(call))?.[1] ?? UNAVAILABLE;
