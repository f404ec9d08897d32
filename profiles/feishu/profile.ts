import { getByPath, isRecord, type UnknownRecord } from "../../src/utils/json.ts";
import type { ApiReply, Profile, RequestContext, RequestFailure } from "../../src/declaration/profile.ts";
import { MAINLAND_CHINA } from "../mainland_china.ts";
import { ERROR_CAUSES } from "./error_causes.ts";
import { inferErrorKind } from "./error_rules.ts";
import { APPLIED_WITHOUT_DATA_CODE, ERROR_KINDS, type ErrorKind, getScopeHint } from "./errors.ts";

/** A token is refreshed this long before it expires, so that it cannot expire in flight. */
const TOKEN_REFRESH_MARGIN_SECONDS = 180;

const getStringList = (body: UnknownRecord, ...path: string[]): string[] =>
  [getByPath(body, path) ?? []].flat().map(String);

const HELPDESK_CREDENTIALS_ERROR: ErrorKind = {
  category: "authorization",
  subtype: "helpdesk_credentials",
  codes: [154001],
  hint: "The operator should set FEISHU_HELPDESK_ID and FEISHU_HELPDESK_TOKEN to the helpdesk's API credentials.",
};

/** Returns the value of the helpdesk authorization header, if `helpdeskId` and `helpdeskToken` are both set. */
function getHelpdeskKey({ credentials: { helpdeskId, helpdeskToken } }: RequestContext): string | undefined {
  if (!helpdeskId || !helpdeskToken) return;
  return new TextEncoder().encode(`${helpdeskId}:${helpdeskToken}`).toBase64();
}

/** No helpdesk request can succeed without the helpdesk key, so any rejection is then attributed to its absence. */
function findHelpdeskError(status: number, code: number, context: RequestContext): ErrorKind | undefined {
  if (context.endpoint.credential !== "helpdeskToken") return;
  const lacksKey = !getHelpdeskKey(context) && status < 500 && status !== 429;
  return lacksKey || HELPDESK_CREDENTIALS_ERROR.codes?.includes(code) ? HELPDESK_CREDENTIALS_ERROR : undefined;
}

function parseFailure({ status, headers }: ApiReply, body: UnknownRecord, context: RequestContext): RequestFailure {
  const kind = ERROR_KINDS.find(({ codes }) => codes?.includes(body.code as number)) ??
    findHelpdeskError(status, body.code as number, context) ??
    inferErrorKind(status, typeof body.code === "number" && typeof body.msg === "string" ? body.msg : undefined);
  // Feishu's error tables and its guide use different names for the scope and log id fields.
  const missingScopes = ["subject", "scope"].flatMap((key) =>
    getStringList(body, "error", "permission_violations", key)
  );
  const logId = headers.get("x-tt-logid") ?? getByPath(body, ["error", "log_id"]) ??
    getByPath(body, ["error", "logid"]);
  const reasons = getStringList(body, "error", "field_violations", "description");
  const violations = getStringList(body, "error", "field_violations", "field")
    .map((field, index) => `${field}: ${reasons[index] ?? "invalid"}`);
  const scopes = missingScopes.length > 0 ? missingScopes : context.endpoint.scopes;
  const retryAfterSeconds = Number(headers.get("x-ogw-ratelimit-reset") ?? headers.get("retry-after")) || undefined;
  // HTTP 2xx without a numeric `code` does not prove that a write failed.
  const isUncertain = status >= 500 || (status < 300 && context.endpoint.writes && typeof body.code !== "number");
  const retryAction = kind.retryAction ?? (isUncertain ? "outcome_unknown" : "fail");
  const hint = typeof kind.hint === "string" ? kind.hint : kind.hint(context, scopes);
  const cause = ERROR_CAUSES[Number(body.code)];
  return {
    retryAction,
    retryAfterSeconds,
    error: {
      category: kind.category,
      subtype: kind.subtype,
      message: [body.msg || `HTTP ${status}`, ...violations].join("; "),
      retryable: kind.category === "retryable",
      hint: cause ? `${cause} ${hint}` : hint,
      api_code: body.code,
      log_id: logId,
      ...(missingScopes.length > 0 && { required_scopes: missingScopes }),
      ...(retryAction === "backoff" && { retry_after_seconds: retryAfterSeconds }),
    },
  };
}

/** The run-time profile of Feishu and Lark. */
export const profile: Profile = {
  name: "feishu",
  title: "Feishu",
  otherTitles: ["Lark", "飞书"],
  baseUrl: "https://open.feishu.cn",
  ...MAINLAND_CHINA,
  getDefaultLanguage: (baseUrl) => URL.parse(baseUrl)?.hostname.endsWith("larksuite.com") ? "en" : "zh",
  tokenPatterns: [/\b[tu]-[\w.]{30,}/g],
  getScopeHint,
  loadApprovalCardFormat: async () => (await import("./approval_card.ts")).approvalCardFormat,
  credentials: {
    appId: { role: "id" },
    appSecret: { role: "secret" },
    helpdeskId: { role: "plain", optional: true },
    helpdeskToken: { role: "secret", optional: true },
    verificationToken: { role: "secret", optional: true },
    encryptKey: { role: "secret", optional: true },
  },
  events: {
    webhookCredential: "verificationToken",
    loadProtocol: async () => (await import("./events/protocol.ts")).eventProtocol,
  },
  targetFields: [
    "chat_id",
    "receive_id",
    "document_id",
    "app_token",
    "spreadsheet_token",
    "folder_token",
    "file_token",
    "token",
    "space_id",
    "calendar_id",
    "tasklist_guid",
    "task_guid",
    "whiteboard_id",
    "xml_presentation_id",
  ],
  tokenRequest: ({ appId, appSecret }) => ({
    http: "POST",
    route: "/open-apis/auth/v3/tenant_access_token/internal",
    body: { app_id: appId, app_secret: appSecret },
  }),
  readToken: ({ tenant_access_token: token, expire }) => ({
    token,
    seconds: Math.max(Number(expire) - TOKEN_REFRESH_MARGIN_SECONDS, Number(expire) / 2),
  }),
  sign({ headers }, token, context) {
    headers.authorization = `Bearer ${token}`;
    // Makes an omitted column take its default, such as a generated id.
    if (context.endpoint.id === "spark.v1.appTable.postTableRecords") headers.prefer = "missing=default";
    const key = context.endpoint.credential === "helpdeskToken" && getHelpdeskKey(context);
    if (key) headers["x-lark-helpdesk-authorization"] = key;
  },
  read(reply, context) {
    const body = isRecord(reply.body) ? reply.body : {};
    if (body.code === APPLIED_WITHOUT_DATA_CODE) return { data: {} };
    if (reply.status >= 300 || body.code !== 0) return parseFailure(reply, body, context);
    // Legacy endpoints, including the token endpoint, return their data at the top level of the body.
    return { data: isRecord(body.data) ? body.data : body };
  },
};
