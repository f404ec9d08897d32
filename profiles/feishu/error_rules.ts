/**
 * Classifies an error by its HTTP status and message. The rules are derived from the error tables of the endpoints that
 * the tools call, where a status alone is unreliable: a parameter error may have HTTP 500, and an internal error 200.
 * `scripts/error_report.ts` prints the result for each documented error.
 * @module
 */
import {
  BAD_FIELD,
  BUSY,
  ERROR_KINDS,
  type ErrorKind,
  FORBIDDEN,
  getScopeHint,
  INTERNAL_ERROR,
  INVALID_ARGUMENT,
  NAME_TAKEN,
  NOT_FOUND,
  NOT_IN_CHAT,
  OUTSIDE_APP_RANGE,
  QUOTA_EXHAUSTED,
  RATE_LIMITED,
  TOO_LARGE,
  TRANSIENT,
  USER_TOKEN_REJECTED,
} from "./errors.ts";

/** The first rule whose pattern matches the message's lower-case words applies. */
type Rule = readonly [pattern: RegExp, kind: ErrorKind];

const UNKNOWN_ERROR: ErrorKind = {
  category: "api",
  subtype: "upstream_error",
  hint: "Feishu rejected the request. Check the arguments against its message; its support can trace the log_id.",
};

/** The response does not name the scope, which is usually one that the endpoint needs in addition to its own. */
const UNNAMED_SCOPE: ErrorKind = {
  category: "authorization",
  subtype: "forbidden",
  hint(context, scopes) {
    const extraScopes = context.endpoint.extraScopes?.[context.identity];
    const scopeHint = extraScopes ? getScopeHint(context, extraScopes) : getScopeHint(context, scopes, "or");
    return `The caller lacks access to this resource, or a scope is missing. If it is a scope: ${scopeHint}`;
  },
};

const REJECTED_CONTENT: ErrorKind = {
  category: "validation",
  subtype: "bad_content",
  hint: "Feishu's content review rejected the text or file. Do not retry it unchanged; tell the user.",
};

const UNSUPPORTED: ErrorKind = {
  category: "validation",
  subtype: "rejected_args",
  hint: "Feishu does not allow this operation on this resource. Do not retry; tell the user the reason in the message.",
};

/** Not in the category `conflict`, which ends a partly applied write: a lock may be released, and the write resumed. */
const STATE_CONFLICT: ErrorKind = {
  category: "api",
  subtype: "upstream_error",
  hint: "The resource's current state does not allow this. Read it again before another attempt.",
};

const ACCESS_DENIED = /no permission|permission den/;
const CELL_ERROR = /field conv fail|field property error|field name not found/;
const INVALID_PARAMETER =
  /param\w* (is )?(invali|err|empty)|invalid (request )?(param|filter|sorter)|format is invalid|invalid .* format|query is too long|page token (is )?invalid|page size exceeds|pagination limit/;

/** A server error may follow a write that was applied, so only a message that blames the request overrides it. */
const SERVER_ERROR_RULES: readonly Rule[] = [[CELL_ERROR, BAD_FIELD], [INVALID_PARAMETER, INVALID_ARGUMENT], [
  ACCESS_DENIED,
  FORBIDDEN,
]];

/** For HTTP 429. A quota, unlike a rate limit, does not reset within a call. */
const THROTTLING_RULES: readonly Rule[] = [[/daily|every day|quota|storage limit|recipients/, QUOTA_EXHAUSTED]];

/** For HTTP 404, where an "invalid" id is one that does not exist. */
const NOT_FOUND_RULES: readonly Rule[] = [[ACCESS_DENIED, FORBIDDEN]];

const CLIENT_ERROR_RULES: readonly Rule[] = [
  [/too many request|rate limit|frequency limit|too frequent|trigger \w+ id limit/, RATE_LIMITED],
  [/not ready|write conflict|lock contention|copying|being (created|modified)|data migration/, BUSY],
  [/(internal|server|system) err|rpc (fail|err)|marshal error|went wrong|timed? ?out/, INTERNAL_ERROR],
  [/lack of necessary permission|no scope auth/, UNNAMED_SCOPE],
  [/user access token.* (invalid|expired)|check your access token/, USER_TOKEN_REJECTED],
  [/bot ability|enable bot feature|no availability|app is unavailable/, OUTSIDE_APP_RANGE],
  [/app not in chat|operator can not be out of the chat/, NOT_IN_CHAT],
  [/(crypt|master) key has been deleted|within \d+ days|exceeded the time|expired when/, UNSUPPORTED],
  [CELL_ERROR, BAD_FIELD],
  [
    /permission|perm not allow|authority|forbid|unauthorized|no access|invisible|not visible|^only |^non-chat-owner|not (the |a )?(\w+ ){0,2}(owner|sender)|权限/,
    FORBIDDEN,
  ],
  [/quota|plan limit/, QUOTA_EXHAUSTED],
  [/cqc|not pass|review failed|sensitive|\brisk\b/, REJECTED_CONTENT],
  [INVALID_PARAMETER, INVALID_ARGUMENT],
  [/page (token|size)/, INVALID_ARGUMENT],
  [
    /not (be )?found|not? exist|no such|(is|been) (deleted?|recalled)|(resource|docs|spreadsheet) deleted|不存在/,
    NOT_FOUND,
  ],
  [/name (is )?(duplicated|already)|duplicated name/, NAME_TAKEN],
  [/exceed|excess|\blimit\b|maximum|too (many|large|big|long|deep)|out of (size|depth|sibling)|超限|超过/, TOO_LARGE],
  [/already|duplicate|repeat|conflict|locked|in progress|status (unexpected|not expected)|已经/, STATE_CONFLICT],
  [
    /invalid|illegal|wrong|empty|miss|mismatch|not (match|valid)|required|bad request|over range|参数/,
    INVALID_ARGUMENT,
  ],
  [
    /not? support|unsupported|not allowed|can ?not|can't|unavailable|deprecated|banned|restricted|resigned|frozen/,
    UNSUPPORTED,
  ],
  [/\bretry\b|try again/, TRANSIENT],
];

function selectRules(status: number): readonly Rule[] {
  if (status >= 500 || status === 408) return SERVER_ERROR_RULES;
  if (status === 429) return THROTTLING_RULES;
  return status === 404 ? NOT_FOUND_RULES : CLIENT_ERROR_RULES;
}

/** Splits identifiers such as `TooManyRequest` and `page_token` into lower-case words. */
const normalizeMessage = (message: string): string =>
  message.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ").toLowerCase();

/** Returns the kind of an error that is not listed by its code. `message` is undefined unless the body is Feishu's. */
export function inferErrorKind(status: number, message = ""): ErrorKind {
  const words = normalizeMessage(message);
  return selectRules(status).find(([pattern]) => pattern.test(words))?.[1] ??
    ERROR_KINDS.find(({ statuses }) => statuses?.includes(status)) ?? UNKNOWN_ERROR;
}
