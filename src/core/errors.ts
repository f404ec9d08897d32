import type { ErrorCategory, ErrorInfo, ErrorSubtype } from "../declaration/errors.ts";
import type { UnknownRecord } from "../utils/json.ts";

/** An expected failure of a call. The pipeline converts it to an error result that a model can act on. */
export class ToolError extends Error {
  /** The error as the model receives it. */
  readonly info: ErrorInfo;
  /** The class name, for logs. */
  override name = "ToolError";

  /** Prefer an error factory, such as {@link invalid}. */
  constructor(info: ErrorInfo) {
    super(info.message);
    this.info = info;
  }
}

/** An invalid setting or option. It is thrown at start-up, and its message names the setting. */
export class ConfigError extends Error {
  /** The class name, for logs. */
  override name = "ConfigError";
}

/** Creates an error from its cause (`message`), the next step (`hint`), and further fields (`details`). */
export type ErrorFactory = (message: string, hint: string, details?: UnknownRecord) => ToolError;

/** Returns the factory for errors of one `category` and `subtype`. */
export function createErrorFactory(category: ErrorCategory, subtype: ErrorSubtype): ErrorFactory {
  return (message, hint, details) =>
    new ToolError({ category, subtype, message, retryable: category === "retryable", hint, ...details });
}

/** An argument is invalid. */
export const invalid: ErrorFactory = createErrorFactory("validation", "invalid_args");
/** An argument has several interpretations. Pass them in `details.candidates`. */
export const ambiguous: ErrorFactory = createErrorFactory("validation", "ambiguous");
/** The resource that an argument identifies does not exist. */
export const notFound: ErrorFactory = createErrorFactory("not_found", "not_found");
/** The resource is not in the state that the call requires. */
export const conflict: ErrorFactory = createErrorFactory("conflict", "conflict");
/** The request exceeds a documented limit. */
export const tooLarge: ErrorFactory = createErrorFactory("validation", "too_large");
/** A successful HTTP response reports a failure, or is malformed. */
export const upstream: ErrorFactory = createErrorFactory("api", "upstream_error");
/** The platform applied part of a write and rejected the rest. Pass the error to `context.partial`. */
export const partiallyRejected: ErrorFactory = createErrorFactory("api", "partly_refused");
/** The user on whose behalf the call runs lacks permission. */
export const forbidden: ErrorFactory = createErrorFactory("authorization", "forbidden");
/** The operation requires a signed-in user. */
export const signInRequired: ErrorFactory = createErrorFactory("authorization", "user_auth_required");

/** Returns the error for a write that may have been applied. `cause` describes the failed request. */
export function createUnknownOutcomeError(cause: string, details?: UnknownRecord): ToolError {
  const message = `The write may or may not have happened: ${cause}`;
  const hint = "Check whether it was written before trying again.";
  return createErrorFactory("api", "outcome_unknown")(message, hint, details);
}
