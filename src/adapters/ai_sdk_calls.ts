/**
 * Connects the AI SDK's approval flow to the pipeline's. The SDK stores the answer in the message history, which a
 * browser may have modified; the ticket stays in the toolkit's store. A write requires both.
 * @module
 */
import type { Caller } from "../core/caller.ts";
import { APPROVAL_TTL_MS } from "../pipeline/writes/approval_rules.ts";
import { computeDigest } from "../utils/digest.ts";
import { conflict, createErrorFactory, type ToolError } from "../core/errors.ts";
import type { ApprovalQuestion, ToolResult } from "../core/result.ts";
import type { StoreKey } from "../core/store.ts";
import type { Toolkit } from "../core/toolkit.ts";
import { getJson, putJson } from "../storage/json_records.ts";

/** The stored state of a call's approval. Its question can exceed one stored value, so it has its own record. */
interface ApprovalState {
  ticket: string;
  isDeclined?: boolean;
}

/** A tool call from a model. */
export interface AiSdkToolCall {
  /** The id that the model assigned to the call. */
  toolCallId: string;
  /** The tool's wire name. */
  toolName: string;
  /** The arguments, as the model sent them. */
  input: unknown;
}

interface MessagePart extends Partial<AiSdkToolCall> {
  type: string;
  approvalId?: string;
  approved?: boolean;
}

/** The context that the SDK passes to a tool for the current step. */
export interface StepContext {
  messages?: readonly { role: string; content: string | readonly MessagePart[] }[];
  abortSignal?: AbortSignal;
}

const MISSING_APPROVAL_ERROR = createErrorFactory("confirmation", "approval_unavailable")(
  "This write requires user approval, but was called without an approval response. Nothing was written.",
  "No argument grants approval. The host must show the SDK's approval request to the user and return the response.",
);
const STALE_APPROVAL_ERROR = conflict(
  "Another of your writes changed this content after the approval was requested. Nothing was written.",
  "Repeat the call to request a new approval.",
);

const createErrorResult = ({ info }: ToolError): ToolResult => (
  { state: "error", summary: JSON.stringify({ error: info }), tips: [], error: { ...info } }
);

/** Returns the calls that any response in the history declines. Of several calls with one id, only the last counts. */
function listDeclinedCalls({ messages = [] }: StepContext): AiSdkToolCall[] {
  const callsById = new Map<string | undefined, MessagePart>();
  const callsByApprovalId = new Map<string | undefined, MessagePart | undefined>();
  const declinedCalls = new Set<MessagePart | undefined>();
  for (const part of messages.flatMap(({ content }) => typeof content === "string" ? [] : content)) {
    const { type, toolCallId, approvalId, approved } = part;
    if (type === "tool-call") callsById.set(toolCallId, part);
    if (type === "tool-approval-request") callsByApprovalId.set(approvalId, callsById.get(toolCallId));
    if (type === "tool-approval-response" && approved !== true) declinedCalls.add(callsByApprovalId.get(approvalId));
  }
  return [...callsById.values()].filter((call) => declinedCalls.has(call)) as AiSdkToolCall[];
}

/** Returns the user's answer, if any. As in the SDK, it must be in the last message, for a call with no result yet. */
function findApprovalAnswer({ messages = [] }: StepContext, { toolCallId }: AiSdkToolCall): boolean | undefined {
  const listParts = (role: string, sourceMessages: typeof messages): MessagePart[] =>
    sourceMessages.flatMap((message) =>
      message.role === role && typeof message.content !== "string" ? message.content : []
    );
  const lastMessageParts = listParts("tool", messages.slice(-1));
  if (lastMessageParts.some((part) => part.type === "tool-result" && part.toolCallId === toolCallId)) return;
  const requests = listParts("assistant", messages)
    .filter((part) => part.type === "tool-approval-request" && part.toolCallId === toolCallId);
  const response = lastMessageParts.find(({ type, approvalId }) =>
    type === "tool-approval-response" && requests.some((request) => request.approvalId === approvalId)
  );
  const isDeclined = listDeclinedCalls({ messages }).some((call) => call.toolCallId === toolCallId);
  return response && response.approved === true && !isDeclined;
}

/** Runs one caller's tool calls, from the approval request to the result. */
export class AiSdkCallRunner {
  readonly #toolkit: Toolkit;
  readonly #caller: Caller;
  /** The results of calls that ended in `prepareApproval`, by the name of their store key, until `runCall` takes them. */
  readonly #earlyResults = new Map<string, ToolResult>();

  constructor(toolkit: Toolkit, caller: Caller) {
    this.#toolkit = toolkit;
    this.#caller = caller;
  }

  /** Returns true if the SDK must request approval. Plans a new write and stores its question, but never executes it. */
  async prepareApproval(call: AiSdkToolCall, step: StepContext): Promise<boolean> {
    const toolkit = this.#toolkit;
    const caller = this.#caller;
    // The SDK calls this again after the answer. Planning again could replace the plan that the user saw.
    if (findApprovalAnswer(step, call) !== undefined) return true;
    if (!await toolkit.needsApproval(call.toolName, call.input, caller)) return false;
    const { key, stored } = await this.#readState(call);
    if (this.#earlyResults.has(key[1])) return false;
    if (await this.getQuestion(call)) return true;
    const result = await toolkit.callUntyped(call.toolName, call.input, { caller, approve: "later" });
    if (!result.approval) {
      // Planning failed, there is nothing to write, or the call resumed an approved write. It must not run twice.
      this.#earlyResults.set(key[1], result);
      return false;
    }
    const { ticket, question } = result.approval;
    await putJson(toolkit.store, this.#getQuestionKey(ticket), question, APPROVAL_TTL_MS);
    await toolkit.store.swap(key, { from: stored, to: JSON.stringify({ ticket }), ttlMs: APPROVAL_TTL_MS });
    return true;
  }

  async getQuestion(call: AiSdkToolCall): Promise<ApprovalQuestion | undefined> {
    const { state } = await this.#readState(call);
    if (state && !state.isDeclined) return await getJson(this.#toolkit.store, this.#getQuestionKey(state.ticket));
  }

  /** Passes each new decline in the history to the pipeline, which audits it and discards the plan. */
  async recordDeclines(step: StepContext): Promise<void> {
    for (const call of listDeclinedCalls(step)) {
      const answer = await this.#consumeTicket(call, false);
      if (answer.ticket) await this.#toolkit.callUntyped(call.toolName, call.input, { caller: this.#caller, answer });
    }
  }

  async runCall(call: AiSdkToolCall, step: StepContext): Promise<ToolResult> {
    // The pipeline reports arguments that are nested too deeply to serialize.
    const [, keyName] = await this.#computeStoreKey(call).catch(() => ["", ""]);
    const earlyResult = this.#earlyResults.get(keyName);
    if (this.#earlyResults.delete(keyName)) return earlyResult!;
    const approved = findApprovalAnswer(step, call);
    const result = await this.#toolkit.callUntyped(call.toolName, call.input, {
      caller: this.#caller,
      signal: step.abortSignal,
      // The toolkit's default approver must not replace an approval step that the host skipped.
      approve: "later",
      answer: approved === undefined ? undefined : await this.#consumeTicket(call, approved),
    });
    // The SDK cannot request a second approval for one call.
    return result.approval ? createErrorResult(approved ? STALE_APPROVAL_ERROR : MISSING_APPROVAL_ERROR) : result;
  }

  /**
   * Returns the answer for the pipeline. A decline is stored, and overrides any later approval. The ticket is "" if there
   * is none or it has been consumed, which the pipeline rejects as unknown.
   */
  async #consumeTicket(call: AiSdkToolCall, approved: boolean): Promise<{ ticket: string; approved: boolean }> {
    const { key, stored, state } = await this.#readState(call);
    if (!state || state.isDeclined) return { ticket: "", approved: approved && !state };
    const to = approved ? undefined : JSON.stringify({ ticket: state.ticket, isDeclined: true });
    const isConsumed = await this.#toolkit.store.swap(key, { from: stored, to, ttlMs: APPROVAL_TTL_MS });
    return { ticket: isConsumed ? state.ticket : "", approved };
  }

  async #readState(call: AiSdkToolCall): Promise<{ key: StoreKey; stored?: string; state?: ApprovalState }> {
    const key = await this.#computeStoreKey(call);
    const stored = await this.#toolkit.store.get(key);
    return { key, stored, state: stored && JSON.parse(stored) };
  }

  #getQuestionKey(ticket: string): StoreKey {
    return [this.#caller.id, `ai-sdk-question:${ticket}`];
  }

  /** Some providers reuse call ids in each turn, so the key also covers the tool name and input. */
  async #computeStoreKey({ toolCallId, toolName, input }: AiSdkToolCall): Promise<StoreKey> {
    return [this.#caller.id, `ai-sdk:${await computeDigest([toolCallId, toolName, input])}`];
  }
}
