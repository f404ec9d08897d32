/** The general class of an error. */
export type ErrorCategory =
  | "validation"
  | "policy"
  | "authorization"
  | "confirmation"
  | "not_found"
  | "conflict"
  | "retryable"
  | "api"
  | "content_safety"
  | "internal";

/** The specific cause of an error. Handlers and profiles outside this package may add their own, as `custom_…`. */
export type ErrorSubtype =
  // Arguments
  | "ambiguous"
  | "bad_content"
  | "bad_field"
  | "filter_required"
  | "foreign_open_id"
  | "invalid_args"
  | "no_valid_recipient"
  | "cursor_expired"
  | "rejected_args"
  | "script_error"
  | "too_large"
  | "unknown_tool"
  | "wrong_link_type"
  // Policy and approval
  | "app_required"
  | "approval_invalid"
  | "approval_unavailable"
  | "authorization_denied"
  | "declined"
  | "dismissed"
  | "host_not_allowed"
  | "identity_mismatch"
  | "injected_content_blocked"
  | "risk_exceeded"
  | "target_not_allowed"
  | "tool_held_back"
  | "tool_not_allowed"
  | "turn_budget_spent"
  | "write_not_allowed"
  // Credentials and permissions
  | "api_not_granted"
  | "app_token_rejected"
  | "bad_credentials"
  | "base_role_missing"
  | "document_not_shared"
  | "forbidden"
  | "helpdesk_credentials"
  | "ip_not_allowed"
  | "missing_app_scope"
  | "missing_user_grant"
  | "not_in_chat"
  | "outside_app_range"
  | "token_missing"
  | "user_auth_required"
  | "wrong_secret"
  // Resource state
  | "already_submitted"
  | "conflict"
  | "name_taken"
  | "not_a_customer"
  | "not_found"
  | "session_closed"
  | "stale_revision"
  | "unknown_user"
  // Limits and transient errors
  | "busy"
  | "caller_rate_limited"
  | "cancelled"
  | "deadline"
  | "lookups_paused"
  | "quota_spent"
  | "rate_limited"
  | "timeout"
  | "transient"
  // Upstream and internal errors
  | "outcome_unknown"
  | "partly_refused"
  | "path_not_allowed"
  | "remote_error"
  | "remote_refused"
  | "state_unavailable"
  | "unexpected"
  | "upstream_error"
  | `custom_${string}`;

/** An error as it is returned to a model. */
export interface ErrorInfo {
  /** The general class. */
  category: ErrorCategory;
  /** The specific cause, for code to match on. */
  subtype: ErrorSubtype;
  /** What failed. */
  message: string;
  /** Whether the same call can be repeated unchanged. */
  retryable: boolean;
  /** The next step, and who must take it. */
  hint: string;
  /** Further details, such as `log_id` or `candidates`. */
  [detail: string]: unknown;
}
