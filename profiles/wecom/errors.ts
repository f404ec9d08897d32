import type { RequestContext, RequestFailure } from "../../src/declaration/profile.ts";
import type { ErrorCategory, ErrorSubtype } from "../../src/declaration/errors.ts";

/** A class of failure, with its error codes, retry action and hint. */
export interface ErrorKind {
  category: ErrorCategory;
  subtype: ErrorSubtype;
  codes: readonly number[];
  /** HTTP statuses that map to this kind if the error code is unknown. */
  statuses?: readonly number[];
  retryAction?: RequestFailure["retryAction"];
  retryAfterSeconds?: number;
  /** `sourceIp` is this server's address, as WeCom reports it. */
  hint: string | ((context: RequestContext, sourceIp?: string) => string);
}

const UNKNOWN_ERROR: ErrorKind = {
  category: "api",
  subtype: "upstream_error",
  codes: [],
  hint: "WeCom rejected the request. Check the arguments against its message; its support can trace the log_id.",
};

const BAD_CREDENTIALS: ErrorKind = {
  category: "authorization",
  subtype: "bad_credentials",
  codes: [40013, 40056, 40091, 50003],
  hint: ({ credentials }) =>
    `The operator should check WECOM_CORP_ID, WECOM_SECRET${
      credentials.contactSecret ? ", WECOM_CONTACT_SECRET" : ""
    }` +
    " and WECOM_AGENT_ID, and that the app is enabled.",
};

const ERROR_KINDS: readonly ErrorKind[] = [BAD_CREDENTIALS, {
  category: "authorization",
  subtype: "app_token_rejected",
  codes: [40001, 40014, 42001],
  retryAction: "refresh_token",
  hint: "A refreshed token was also rejected. The operator should check the app's secret.",
}, {
  category: "authorization",
  subtype: "token_missing",
  codes: [41001],
  hint: "The operator should check that the proxy at WECOM_BASE_URL forwards the query string.",
}, {
  category: "authorization",
  subtype: "ip_not_allowed",
  codes: [60020],
  hint: (_, sourceIp = "this server's public address") =>
    `WeCom accepts calls only from an app's trusted IPs, so do not retry. An admin must add ${sourceIp} to them. ` +
    "A host without a fixed address must go through a fixed-IP proxy, set in WECOM_BASE_URL.",
}, {
  category: "authorization",
  subtype: "api_not_granted",
  codes: [48002, 301055],
  hint: ({ endpoint }) =>
    endpoint.credential
      ? "Only the contact-sync secret may call this. The operator sets it in WECOM_CONTACT_SECRET."
      : "An admin must add the app to this feature's permitted callers in the WeCom console.",
}, {
  category: "authorization",
  subtype: "wrong_secret",
  codes: [48009],
  hint: "The contact-sync secret cannot read details. The operator should put the app's own secret in WECOM_SECRET.",
}, {
  category: "authorization",
  subtype: "outside_app_range",
  codes: [50002, 60011],
  hint: "An admin must add this member, department or tag to the app's visible range.",
}, {
  category: "retryable",
  subtype: "rate_limited",
  codes: [45009],
  statuses: [429],
  retryAction: "backoff",
  retryAfterSeconds: 60,
  hint: "Wait a minute or more, then retry the same call.",
}, {
  category: "retryable",
  subtype: "busy",
  // 41063: a broadcast is still being distributed.
  codes: [45033, 41063],
  retryAction: "backoff",
  hint: "Retry the same call shortly, with fewer concurrent calls.",
}, {
  category: "retryable",
  subtype: "transient",
  codes: [-1],
  statuses: [408, 500, 502, 503, 504],
  retryAction: "outcome_unknown",
  hint: "WeCom had a transient error. Retry the same call shortly.",
}, {
  category: "not_found",
  subtype: "unknown_user",
  codes: [40003, 40031, 46004, 60111, 301021],
  hint: "No member has this userid. Find them with wecom_contact.search_users.",
}, {
  category: "not_found",
  subtype: "not_a_customer",
  codes: [84061],
  hint: "No member in the app's range has this customer. Get ids from wecom_customer.list_customers.",
}, {
  category: "not_found",
  subtype: "not_found",
  codes: [40068, 40096, 60003, 60123],
  hint: "Check the department's, tag's or customer's id against a current list.",
}, {
  category: "conflict",
  subtype: "conflict",
  codes: [40071, 301079],
  hint: "A tag of this name, or a request for this time, exists already.",
}, {
  category: "conflict",
  subtype: "session_closed",
  codes: [95001, 95002, 95018],
  hint:
    "A customer can receive 5 replies within 48 hours of their last message, and none while queued or served by a human agent.",
}, {
  category: "validation",
  subtype: "no_valid_recipient",
  codes: [41048, 81013, 82001],
  hint: "Nothing was sent. Check the recipients, and that they are in the app's visible range.",
}, {
  category: "validation",
  subtype: "filter_required",
  codes: [81017],
  hint: "The app's visible range exceeds 1,000 members. Specify the groups' owners.",
}, {
  category: "validation",
  subtype: "rejected_args",
  codes: [40058, 45002, 301025, 600018],
  hint: "Correct the argument that the message names.",
}];

/** Classifies an `errcode`. A token request sends no token, so there an invalid-token code means an invalid secret. */
export function findErrorKind(
  code: unknown,
  { status, isTokenRequest }: { status: number; isTokenRequest: boolean },
): ErrorKind {
  const kind = ERROR_KINDS.find(({ codes }) => codes.includes(code as number)) ??
    ERROR_KINDS.find(({ statuses }) => statuses?.includes(status)) ?? UNKNOWN_ERROR;
  return isTokenRequest && kind.retryAction === "refresh_token" ? BAD_CREDENTIALS : kind;
}
