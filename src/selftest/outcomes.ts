/**
 * The outcome of a check, and its derivation from an error.
 * @module
 */
import { createErrorFactory, ToolError } from "../core/errors.ts";
import type { ErrorInfo, ErrorSubtype } from "../declaration/errors.ts";
import type { Identity } from "../declaration/tools.ts";
import type { ReplyIssue } from "./reply_check.ts";

/** Why a check did not pass. */
export type Reason =
  // It failed.
  | "error"
  | "reply_mismatch"
  | "unexpected_result"
  | "write_refused"
  // It was skipped.
  | "interrupted"
  | "missing_scope"
  | "needs_write_mode"
  | "no_access"
  | "no_check"
  | "no_user"
  | "not_in_demo"
  | "nothing_discovered"
  | "request_limit"
  | "unsuitable_resource";

const FAILURE_REASONS: readonly Reason[] = ["error", "reply_mismatch", "unexpected_result", "write_refused"];
const MISSING_SCOPE_SUBTYPES: readonly ErrorSubtype[] = ["missing_app_scope", "missing_user_grant"];
/** The authorization errors that concern the credentials, and not the access to one resource. */
const CREDENTIAL_SUBTYPES: readonly ErrorSubtype[] = [
  "app_token_rejected",
  "bad_credentials",
  "ip_not_allowed",
  "token_missing",
  "user_auth_required",
  "wrong_secret",
];

/** Why a check ended without passing. It is absent from a check that passed. */
export interface Verdict {
  reason: Reason;
  /** A literal from the suite, such as the name of an undiscovered value or an unmet expectation. */
  detail?: string;
  /** Its text can contain tenant content. */
  error?: ErrorInfo;
  issues?: (ReplyIssue & { endpoint: string })[];
}

/** The result of one tool call, job or assumption check. */
export interface CheckResult {
  kind: "tool" | "job" | "assumption";
  name: string;
  identity?: Identity;
  outcome: "passed" | "failed" | "skipped";
  verdict?: Verdict;
  /** Set on a failed assumption that the tools do not depend on. */
  isInformational?: true;
}

export const isRunFailure = ({ outcome, isInformational }: CheckResult): boolean =>
  outcome === "failed" && !isInformational;

/** Whether the check is a job that started, and was stopped by a denied access or by the request limit. */
export const isBlockedJob = ({ kind, verdict }: CheckResult): boolean =>
  kind === "job" && (verdict?.reason === "no_access" || verdict?.reason === "request_limit");

/** Ends a check with a verdict. It is a `ToolError`, so that it can pass through the transport and the pipeline. */
export class CheckError extends ToolError {
  readonly verdict: Verdict;

  constructor(reason: Reason, detail?: string) {
    const message = `The self-test ended the check with the reason ${reason}.`;
    super(createErrorFactory("policy", `custom_${reason}`)(message, "See the self-test's summary.").info);
    this.verdict = { reason, detail };
  }
}

export const getOutcome = (verdict: Verdict | undefined): CheckResult["outcome"] =>
  !verdict ? "passed" : FAILURE_REASONS.includes(verdict.reason) ? "failed" : "skipped";

export const isCredentialError = ({ subtype }: ErrorInfo): boolean => CREDENTIAL_SUBTYPES.includes(subtype);

/** Returns the reason that `error` implies wherever it occurs. */
export function classifyError(error: ErrorInfo): Reason {
  if (error.subtype === "cancelled") return "interrupted";
  if (error.subtype === "custom_not_in_demo") return "not_in_demo";
  if (error.subtype === "custom_request_limit") return "request_limit";
  if (MISSING_SCOPE_SUBTYPES.includes(error.subtype)) return "missing_scope";
  return error.category === "authorization" && !isCredentialError(error) ? "no_access" : "error";
}

/** Whether the platform rejected the request itself, as opposed to its credentials, its scopes or its timing. */
export const isRejection = (error: ErrorInfo): boolean =>
  ["validation", "not_found", "conflict", "api"].includes(error.category) && error.subtype !== "outcome_unknown";

/** Converts anything that a check throws to its verdict. */
export function toVerdict(error: unknown): Verdict {
  if (error instanceof CheckError) return error.verdict;
  if (error instanceof ToolError) return { reason: classifyError(error.info), error: error.info };
  return { reason: "error", error: createErrorFactory("internal", "unexpected")(String(error), "Report it.").info };
}
