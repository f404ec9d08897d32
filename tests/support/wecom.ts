import { createWecomSandbox } from "../../src/sandbox/wecom/mod.ts";
import { Toolkit } from "../../src/core/toolkit.ts";
import { wecom } from "../../profiles/wecom/app.ts";
import { ALL_TOOLS_ENABLED, NOW } from "./sandbox.ts";

/** The value of every mock response field that must not appear in a result. */
export const WITHHELD_MARKER = "WITHHELD-MARKER";
export const ANN = { id: "ann", name: "Ann" };
export const BO = { id: "bo", name: "Bo" };
export const SALES = { id: 2, name: "Sales" };

/** Converts a 2027 Shanghai time, such as "03-01 09:00" or "03-01", to epoch seconds. */
export const toEpochSeconds = (time) =>
  Date.parse(`2027-${time.includes(" ") ? time.replace(" ", "T") : `${time}T00:00`}+08:00`) / 1000;
export const createChineseText = (text) => [{ text, lang: "zh_CN" }];

/** The platform for `registerToolCases`. Unlisted lookups resolve the members ann and bo, and department 2. */
export const WECOM = {
  prefix: "/cgi-bin",
  tokenParameter: "access_token",
  app: (options) =>
    wecom({ corpId: "wwtest", secret: "test-secret", agentId: 1000002, baseUrl: "https://api.invalid", ...options }),
  reply: (data) => ({ errcode: 0, errmsg: "ok", ...data }),
  ambient({ pathname, searchParams }) {
    const member = [ANN, BO].find(({ id }) => id === searchParams.get("userid"));
    const data = {
      "/cgi-bin/gettoken": { access_token: "test-access-token", expires_in: 7200 },
      "/cgi-bin/department/list": { department: [SALES] },
      "/cgi-bin/user/get": member
        ? { userid: member.id, name: member.name, mobile: WITHHELD_MARKER }
        : { errcode: 60111 },
    }[pathname];
    return data && WECOM.reply(data);
  },
};

/**
 * Creates a toolkit on a new WeCom sandbox, with all tools enabled and all prompts approved. `intercept(route, url)`
 * can return response fields or a `Response` to override the sandbox.
 */
export function createWecomTestToolkit({ app = {}, intercept = undefined, ...options } = {}) {
  const sandbox = createWecomSandbox({ now: () => NOW });
  const questions = [];
  async function fetch(url, init) {
    const reply = await intercept?.(new URL(url).pathname.replace("/cgi-bin/", ""), url, init);
    return reply instanceof Response ? reply : reply ? Response.json(WECOM.reply(reply)) : sandbox.fetch(url, init);
  }
  const approve = ({ message }) => questions.push(message) > 0;
  const apps = [wecom({ ...sandbox.app, ...ALL_TOOLS_ENABLED, fetch, ...app })];
  const toolkit = new Toolkit({ apps, approve, now: () => NOW, rateLimit: 0, ...options });
  const getSentInputs = (route) =>
    sandbox.requests.filter((request) => request.route.endsWith(` ${route}`)).map(({ input }) => input);
  return { sandbox, toolkit, questions, getSentInputs, call: (name, args) => toolkit.call(name, args) };
}
