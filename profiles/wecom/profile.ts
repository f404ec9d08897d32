import { isRecord, type UnknownRecord } from "../../src/utils/json.ts";
import type { ApiReply, Profile, RequestContext, RequestFailure } from "../../src/declaration/profile.ts";
import { MAINLAND_CHINA } from "../mainland_china.ts";
import { findErrorKind } from "./errors.ts";

const TOKEN_ROUTE = "/cgi-bin/gettoken";

function parseFailure(
  { status }: ApiReply,
  { errcode, errmsg }: UnknownRecord,
  context: RequestContext,
): RequestFailure {
  const kind = findErrorKind(errcode, { status, isTokenRequest: context.endpoint.route === TOKEN_ROUTE });
  // The cause is followed by ", hint: [trace id], from ip: address, more info at link".
  const text = String(errmsg || `HTTP ${status}`);
  const [cause] = text.split(/,?\s*(?:hint:|from ip:|more info at)/);
  const sourceIp = /from ip: ([\da-f.:]+)/i.exec(text)?.[1];
  // HTTP 2xx without a numeric `errcode` does not prove that a write failed.
  const isUncertain = status >= 500 || (status < 300 && context.endpoint.writes && typeof errcode !== "number");
  const { category, subtype, hint, retryAfterSeconds, retryAction = isUncertain ? "outcome_unknown" : "fail" } = kind;
  return {
    retryAction,
    retryAfterSeconds,
    error: {
      category,
      subtype,
      message: cause || text,
      retryable: category === "retryable",
      hint: typeof hint === "string" ? hint : hint(context, sourceIp),
      api_code: errcode,
      log_id: /hint: ?\[([^\]]+)/.exec(text)?.[1],
      retry_after_seconds: retryAfterSeconds,
    },
  };
}

/** The run-time profile of WeCom. */
export const profile: Profile = {
  name: "wecom",
  title: "WeCom",
  otherTitles: ["企业微信", "企微"],
  baseUrl: "https://qyapi.weixin.qq.com",
  ...MAINLAND_CHINA,
  credentials: {
    corpId: { role: "id" },
    secret: { role: "secret" },
    agentId: { role: "plain" },
    contactSecret: { role: "secret", optional: true },
  },
  targetFields: [
    "docid",
    "formid",
    "fatherid",
    "schedule_id",
    "template_id",
    "open_kfid",
    "external_userid",
    "chat_id_list",
  ],
  tokenRequest: (credentials, credential = "secret") => ({
    http: "GET",
    route: TOKEN_ROUTE,
    query: { corpid: credentials.corpId, corpsecret: credentials[credential] ?? credentials.secret },
  }),
  // An early refresh returns the same token. If one expires in flight, it is refreshed and the request is retried.
  readToken: ({ access_token: token, expires_in: seconds }) => ({ token, seconds: Number(seconds) }),
  sign({ query }, token) {
    query.set("access_token", token);
  },
  read(reply, context) {
    const body = isRecord(reply.body) ? reply.body : {};
    return reply.status < 300 && body.errcode === 0 ? { data: body } : parseFailure(reply, body, context);
  },
};
