import type { RequestContext, RequestFailure } from "../../src/declaration/profile.ts";
import type { ErrorCategory, ErrorSubtype } from "../../src/declaration/errors.ts";

/** A class of failure, with its error codes, retry action and hint. `error_rules.ts` classifies all other codes. */
export interface ErrorKind {
  category: ErrorCategory;
  subtype: ErrorSubtype;
  codes?: readonly number[];
  /** HTTP statuses that map to this kind if the error code is unknown. */
  statuses?: readonly number[];
  retryAction?: RequestFailure["retryAction"];
  hint: string | ((context: RequestContext, scopes: readonly string[]) => string);
}

/** Reports that a change of a chat's managers was applied, and that only the list of managers is missing. */
export const APPLIED_WITHOUT_DATA_CODE = 232039;

type HintContext = Omit<RequestContext, "endpoint">;

/** Returns the URL of the developer console page where an admin enables `scopes`. */
export function getConsoleUrl(
  { baseUrl, credentials, identity }: HintContext,
  scopes: readonly string[],
): string {
  // `baseUrl` may be a proxy, which does not serve the console.
  const host = new URL(baseUrl).hostname.endsWith("larksuite.com") ? "open.larksuite.com" : "open.feishu.cn";
  return `https://${host}/app/${credentials.appId}/auth?q=${scopes.join(",")}&token_type=${identity}`;
}

const getSignInHint = ({ signInHint }: HintContext): string => signInHint ?? "Ask the user to sign in again.";

/**
 * Returns the steps that give a token `scopes`, or any one of them with the `conjunction` "or". Feishu does not reliably
 * say whether the app or the user lacks a user scope, so the hint covers both.
 */
export function getScopeHint(context: HintContext, scopes: readonly string[], conjunction = "and"): string {
  const names = scopes.join(` ${conjunction} `);
  const consoleStep = `for the app and publish a new version: ${getConsoleUrl(context, scopes)}`;
  if (context.identity === "tenant") return `An admin must enable ${names} ${consoleStep}`;
  return `The user must sign in again and authorize ${names}. ${getSignInHint(context)}\n` +
    `If the app lacks the scope (sign-in error 20027), an admin must enable it first ${consoleStep}`;
}

export const FORBIDDEN: ErrorKind = {
  category: "authorization",
  subtype: "forbidden",
  codes: [
    191002,
    1470403,
    193002,
    194001,
    194002,
    194003,
    1390009,
    2091005,
    230012,
    230071,
    230035,
    230050,
    230073,
    231203,
    232002,
    232017,
    232038,
    90218,
    1310218,
  ],
  statuses: [401, 403],
  retryAction: "fail",
  hint: "The caller has no permission for this resource. Ask its owner for access.",
};

export const RATE_LIMITED: ErrorKind = {
  category: "retryable",
  subtype: "rate_limited",
  codes: [99991400, 230020, 1254290, 90217, 1310217, 190004, 190005, 232019, 2223108, 11232, 11233, 11247],
  statuses: [429],
  retryAction: "backoff",
  hint: "Wait, then retry the same call.",
};

export const QUOTA_EXHAUSTED: ErrorKind = {
  category: "api",
  subtype: "quota_spent",
  codes: [99991403, 1236007, 1236009, 1236012, 1236013],
  hint: "The tenant's quota for this period is exhausted. Do not retry; tell an admin.",
};

export const BUSY: ErrorKind = {
  category: "retryable",
  subtype: "busy",
  codes: [
    ...[1254291, 1254607, 1254036, 90235, 1061045, 1236006, 90242, 1310235, 1310242, 124002, 2091003],
    ...[131009, 1770020, 1770036],
  ],
  retryAction: "backoff",
  hint: "The resource is busy. Retry the same call shortly.",
};

export const TRANSIENT: ErrorKind = {
  category: "retryable",
  subtype: "transient",
  // 230049 and 1470422: an earlier request with the same key is still running.
  codes: [1255040, 1771001, 230049, 1470422, 1771002, 1771005, 1395001],
  statuses: [408, 500, 502, 503, 504],
  retryAction: "outcome_unknown",
  hint: "Feishu had a transient error. Retry the same call shortly.",
};

export const INTERNAL_ERROR: ErrorKind = {
  category: "api",
  subtype: "upstream_error",
  // Internal errors and timeouts that Feishu returns with HTTP 200 or 400, so they resemble rejections.
  codes: [
    ...[1500, 1663, 1668, 2200, 5000, 10101, 40003, 40006, 45500, 55001, 90203, 96001, 96402, 105001],
    ...[95001, 95003, 95005, 95010, 95011, 95201, 95202, 95203, 95204, 95205, 95206, 95207, 95208, 95209],
    ...[131001, 131007, 1061001, 1061006, 1069399, 1254200, 1255001, 1255002, 1255003, 1255004, 1255005],
  ],
  retryAction: "outcome_unknown",
  hint: "Feishu had an internal error. If it persists, its support can trace the log_id.",
};

export const BAD_FIELD: ErrorKind = {
  category: "validation",
  subtype: "bad_field",
  codes: [
    1254045,
    1254060,
    1254061,
    1254062,
    1254063,
    1254064,
    1254065,
    1254066,
    1254067,
    1254068,
    1254069,
    1254015,
    1254072,
    1254074,
  ],
  retryAction: "fail",
  hint: "A field's name or value does not match the table's schema. List the table's fields.",
};

export const INVALID_ARGUMENT: ErrorKind = {
  category: "validation",
  subtype: "rejected_args",
  codes: [
    99992402,
    154403,
    230001,
    1770001,
    1470400,
    1390001,
    191001,
    193000,
    90202,
    90204,
    1310202,
    1310251,
    231001,
    234011,
    1770006,
  ],
  retryAction: "fail",
  hint: "Correct the argument that the message names.",
};

export const TOO_LARGE: ErrorKind = {
  category: "validation",
  subtype: "too_large",
  codes: [1770004, 1770005, 1770007, 1254100, 1254101, 1254103, 1254104, 1254130, 90221, 90222, 90226, 90227],
  hint: "The request exceeds a Feishu limit. Use a smaller request, or continue in a new file.",
};

export const NAME_TAKEN: ErrorKind = {
  category: "conflict",
  subtype: "name_taken",
  codes: [90210, 1254013, 1254014],
  hint: "A resource with that name already exists. Use it, or choose another name.",
};

export const NOT_FOUND: ErrorKind = {
  category: "not_found",
  subtype: "not_found",
  codes: [
    1770002,
    1061003,
    131005,
    1254040,
    1254041,
    1254042,
    1254043,
    1254044,
    193001,
    1470404,
    1770003,
    90214,
    90215,
    1310214,
    1310215,
    1254003,
    1254004,
    1254005,
    1254006,
    1254009,
    191000,
    191003,
    193003,
    122002,
    1390002,
    1390003,
    2091002,
    1069906,
    230011,
    230110,
    232009,
    1234013,
  ],
  statuses: [404],
  hint:
    "Check the id or link. A full link works better than a bare token, and a new resource can take seconds to appear.",
};

export const USER_TOKEN_REJECTED: ErrorKind = {
  category: "authorization",
  subtype: "user_auth_required",
  codes: [99991668, 99991677],
  retryAction: "refresh_token",
  hint: (context) => `The user's token is expired or invalid. ${getSignInHint(context)}`,
};

export const NOT_IN_CHAT: ErrorKind = {
  category: "authorization",
  subtype: "not_in_chat",
  codes: [230002, 232011],
  hint: ({ identity }) => `Ask a member to add ${identity === "tenant" ? "the app's bot" : "this user"} to the chat.`,
};

export const OUTSIDE_APP_RANGE: ErrorKind = {
  category: "authorization",
  subtype: "outside_app_range",
  codes: [190007, 230006, 230013],
  hint: "An admin must enable the app's bot, or add these users to its availability and contact range.",
};

/** The kinds with a remedy that a message does not imply. */
const SPECIFIC_KINDS: readonly ErrorKind[] = [{
  category: "authorization",
  subtype: "app_token_rejected",
  codes: [99991661, 99991663, 99991665, 99991671],
  retryAction: "refresh_token",
  hint:
    "A refreshed token was also rejected. The operator should check the app; this endpoint may require a signed-in user.",
}, {
  category: "authorization",
  subtype: "bad_credentials",
  codes: [10003, 10014, 10015, 99991543, 99991662],
  hint: "The operator should check FEISHU_APP_ID and FEISHU_APP_SECRET, and that the app is enabled.",
}, {
  category: "authorization",
  subtype: "missing_app_scope",
  codes: [99991672],
  hint: (context, scopes) => getScopeHint(context, scopes, "or"),
}, {
  category: "authorization",
  subtype: "missing_user_grant",
  codes: [99991679],
  hint: (context, scopes) => getScopeHint(context, scopes, "or"),
}, {
  category: "authorization",
  subtype: "document_not_shared",
  codes: [1770032, 2889902, 1061004, 1063002, 1069902, 131006, 1310213, 91403, 90213],
  hint: ({ identity }) =>
    identity === "tenant"
      ? "Ask the owner to share the document with the app (More > Add document app). More scopes will not help."
      : "Ask the owner to share the document with this user. More scopes will not help.",
}, {
  category: "authorization",
  subtype: "base_role_missing",
  codes: [1254302, 1254303, 1254304],
  hint: "This Base has advanced permissions. Ask its owner to give the caller a role, or manage permission.",
}, {
  category: "authorization",
  subtype: "outside_app_range",
  codes: [40004, 40014, 41050],
  hint: (context) =>
    context.identity === "tenant"
      ? `An admin must extend the app's contact range and publish a new version: ${
        getConsoleUrl(context, []).split("?")[0]
      }`
      : "An admin must extend this user's visible range, in the admin console under Security > Member Permissions.",
}, {
  category: "authorization",
  subtype: "outside_app_range",
  codes: [1220005],
  hint: "An admin must extend the data range in the attendance admin console.",
}, {
  category: "authorization",
  subtype: "ip_not_allowed",
  codes: [99991401],
  hint: "An admin must add this server's address to the app's IP allow-list.",
}, {
  category: "conflict",
  subtype: "already_submitted",
  codes: [60012, 1254608, 1255006, 1236005],
  hint: "A request with this idempotency key was already received. Read the current state before writing again.",
}, {
  category: "conflict",
  subtype: "conflict",
  codes: [1061021],
  hint: "The upload session has expired. Repeat the call, with a new idempotency_key if it had one.",
}, {
  category: "conflict",
  subtype: "stale_revision",
  codes: [1770021],
  hint: "The document has changed. Read it again, then repeat the edit.",
}, {
  category: "validation",
  subtype: "foreign_open_id",
  codes: [99992351, 99992361],
  hint: "An open_id belongs to one app, and this one is unknown here. Pass the person's name or e-mail instead.",
}, {
  category: "validation",
  subtype: "bad_content",
  codes: [230025, 230099],
  hint: "The message is too large or its card is malformed. Shorten or simplify it.",
}];

export const ERROR_KINDS: readonly ErrorKind[] = [
  ...SPECIFIC_KINDS,
  OUTSIDE_APP_RANGE,
  NOT_IN_CHAT,
  USER_TOKEN_REJECTED,
  FORBIDDEN,
  RATE_LIMITED,
  QUOTA_EXHAUSTED,
  BUSY,
  TRANSIENT,
  INTERNAL_ERROR,
  BAD_FIELD,
  INVALID_ARGUMENT,
  TOO_LARGE,
  NAME_TAKEN,
  NOT_FOUND,
];
