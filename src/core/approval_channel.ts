import type { Language } from "../declaration/tools.ts";
import { createRangeParser, type Env, readSetting } from "./settings.ts";

/** Below the 60 s request timeout of the official MCP clients. */
export const DEFAULT_WAIT_SECONDS = 45;
const MAX_WAIT_SECONDS = 600;

/** Identifies a stored approval request. */
export interface ApprovalRequest {
  /** The caller's id. */
  caller: string;
  /** Locates the request in the store. It does not authenticate a decision. */
  ticket: string;
  /** In epoch milliseconds. */
  expiresAt: number;
  /** The language of the preview. */
  language: Language;
}

/** How a request is presented to the user. The model reads `message`, `tip` and `url`. */
export interface ApprovalPresentation {
  /** The message of the `waiting` result. */
  message: string;
  /** What the user and the model must do next. */
  tip: string;
  /** The result's `approval_url`. */
  url?: string;
  /** The maximum time that a call waits for the decision. 0 by default. */
  waitMs?: number;
  /** The interval at which a waiting call reads the store. */
  pollIntervalMs?: number;
}

/** What the channels of one call share. */
export interface PresentationContext {
  /** The reasons why preferred channels are unavailable. The model reads them. */
  unavailableCauses: Set<string>;
}

/** The state of a request that a call has consumed. `pending` means that the platform is still processing the write. */
export type ApprovalOutcome = "declined" | "running" | "done" | "pending" | "partial" | "failed" | "unknown";

/** Presents stored requests outside the client's connection. The decision reaches the call through the store. */
export interface ApprovalChannel {
  /**
   * Returns undefined if the channel is unavailable, so that the next one is tried. It is called on every poll, so it
   * must be idempotent.
   */
  presentRequest(request: ApprovalRequest, context: PresentationContext): Promise<ApprovalPresentation | undefined>;
  /** Whether it is tried after the approval card. Other channels are tried before it. */
  isFallback?: boolean;
  /** Called on every channel after a call has consumed `request`, whichever channel presented it. */
  reportOutcome?(request: ApprovalRequest, outcome: ApprovalOutcome): Promise<void>;
  /** Called when the toolkit is closed. */
  close?(): Promise<void>;
}

/** Returns `MCP_APPROVAL_WAIT_SECONDS` in milliseconds. */
export function readApprovalWaitMs(env: Env): number {
  const parseSeconds = createRangeParser(0, MAX_WAIT_SECONDS);
  return 1000 *
    (readSetting("MCP_APPROVAL_WAIT_SECONDS", env.MCP_APPROVAL_WAIT_SECONDS, parseSeconds) ?? DEFAULT_WAIT_SECONDS);
}
