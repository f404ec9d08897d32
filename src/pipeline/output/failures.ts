/**
 * Converts thrown errors and partial failures to what the model receives.
 * @module
 */
import { createErrorFactory, ToolError } from "../../core/errors.ts";
import type { ResultState, ToolResult } from "../../core/result.ts";
import type { ErrorInfo } from "../../declaration/errors.ts";
import { truncateText } from "../../utils/text.ts";
import { type CallContext, getResultBudget, type IncompleteCall, type Outcome } from "../context.ts";
import { mapStrings, redactLikelySecrets, redactResultText } from "./redact.ts";
import { createInjectionWarnings, scanForInjection } from "./scan.ts";
import { truncateObject } from "./truncate.ts";

const MAX_ERROR_TEXT_LENGTH = 2000;

/** The fields that precede the data in the summary of a call that did not fully succeed. */
export interface ResultStatus {
  state: ResultState;
  /** Set for a write. */
  error?: ErrorInfo;
  /** Set for a read, whose incomplete data is still usable. */
  partial_error?: ErrorInfo;
}

/** Returns the redacted info of a `ToolError`. Any other error is a bug here or in a hook, and goes to the log. */
export function toErrorInfo(error: unknown, call: IncompleteCall): ErrorInfo {
  if (!(error instanceof ToolError)) {
    call.reportError(error);
    const message = `Internal error in ${truncateText(call.name)}.`;
    return createErrorFactory("internal", "unexpected")(message, "Ask the operator to check the server log.").info;
  }
  return mapStrings(error.info, (text) => {
    const redacted = redactLikelySecrets(redactResultText(text, call), [], call.toolkit.tokenPatterns);
    return truncateText(redacted, MAX_ERROR_TEXT_LENGTH);
  });
}

const truncateError = (error: ErrorInfo, maxLength: number): ErrorInfo =>
  truncateObject(error, maxLength).data as ErrorInfo;

/** Returns the result of a call that threw. An error can quote user text, so it is scanned and truncated like data. */
export function formatErrorResult(thrown: unknown, call: IncompleteCall): ToolResult {
  const settings = call.app?.settings;
  const hasWritten = call.usage.writes > 0;
  const stateField = hasWritten ? { state: "partial" } : {};
  const overrides = hasWritten && { retryable: false, hint: "The write was applied; only its result is lost." };
  const maxLength = (settings?.maxResultChars ?? Infinity) - JSON.stringify({ error: 0, ...stateField }).length;
  const error = truncateError({ ...toErrorInfo(thrown, call), ...overrides }, maxLength);
  const summary = JSON.stringify({ error, ...stateField });
  const tips = settings && settings.contentScan !== "off" ? createInjectionWarnings(scanForInjection(summary)) : [];
  return { state: hasWritten ? "partial" : "error", summary, tips, error };
}

function getResultStatus(call: CallContext & Outcome): ResultStatus | undefined {
  const { execution, app, tool, hasWritten } = call;
  const errors = execution.failures.map((failure) => toErrorInfo(failure, call));
  if (errors.length === 0) return execution.isPending ? { state: "pending" } : undefined;
  const primary = errors.find(({ subtype }) => subtype === "outcome_unknown") ?? errors[0];
  const message = truncateText([...new Set(errors.map(({ message }) => message))].join(" "), 2 * MAX_ERROR_TEXT_LENGTH);
  // The other half of `maxResultChars` is reserved for the data.
  const mergeErrors = (overrides?: Partial<ErrorInfo>): ErrorInfo =>
    truncateError({ ...primary, message, ...overrides }, app.settings.maxResultChars / 2);
  if (tool.spec.risk === "read") {
    execution.tips.add(`This result is incomplete: ${message}${call.getPageToken ? "" : ` ${primary.hint}`}`);
    return { state: "partial", partial_error: mergeErrors() };
  }
  if (!hasWritten) return { error: mergeErrors(), state: "error" };
  // A repeated undo resumes or replays, so it never writes twice.
  const warning = primary.idempotency_key || call.metadata.role === "undo" ? "." : ": do not repeat the whole call.";
  const hint = `The steps shown here were applied${warning} ${primary.hint}`;
  return { error: mergeErrors({ hint, retryable: false }), state: "partial" };
}

/** Merges the failures that the handler recorded into one status, and computes the length that remains for the data. */
export function summarizeFailures(call: CallContext & Outcome): { status?: ResultStatus; maxDataLength: number } {
  const status = getResultStatus(call);
  return { status, maxDataLength: getResultBudget(call) - (status ? JSON.stringify(status).length : 0) };
}
