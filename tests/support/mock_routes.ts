import { Buffer } from "node:buffer";
import { Toolkit } from "../../mod.ts";
import { FEISHU } from "./cases.ts";
import { ALL_TOOLS_ENABLED, NOW } from "./sandbox.ts";

/**
 * Creates a toolkit on a mock API. Each key of `routes` is a path suffix, and its value is the response's data, a
 * `Response`, or a function of the request body. Other paths return empty data. `call` approves every write, and
 * appends its prompt to `questions`.
 */
export function createMockedToolkit(routes, { as = "user", ...app } = {}) {
  const sent = [];
  const questions = [];
  function fetch(address, { method, body, headers }) {
    const url = new URL(address);
    const route = Object.keys(routes).find((suffix) => url.pathname.endsWith(suffix));
    const defaultResponse = !route && FEISHU.ambient(url, method);
    if (defaultResponse) return Promise.resolve(Response.json(defaultResponse));
    sent.push({ method, url, headers, body: body && JSON.parse(body) });
    const reply = typeof routes[route] === "function" ? routes[route](sent.at(-1).body) : routes[route] ?? {};
    return Promise.resolve(reply instanceof Response ? reply.clone() : Response.json(FEISHU.reply(reply)));
  }
  const toolkit = new Toolkit({ apps: [FEISHU.app({ ...ALL_TOOLS_ENABLED, fetch, ...app }, as)], now: () => NOW });

  async function callTool(tool, args, beforeApproval = () => {}) {
    const result = await toolkit.call(tool, args, { approve: "later" });
    if (!result.approval) return result;
    questions.push(result.approval.question.message);
    beforeApproval();
    return await toolkit.call(tool, args, { answer: { ticket: result.approval.ticket, approved: true } });
  }
  /** Returns the raw MIME bytes of the last mail that was sent or saved. */
  const getLastMimeMessage = () => Buffer.from(sent.findLast(({ body }) => body?.raw).body.raw, "base64url");
  return { call: callTool, sent, questions, getLastMimeMessage };
}
