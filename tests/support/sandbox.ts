import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { createMcpServer, feishu, Toolkit } from "../../mod.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";

/** Tuesday 2 March 2027, 10:00 in Shanghai. */
export const NOW = Date.parse("2027-03-02T10:00:00+08:00");
export const ALL_TOOLS_ENABLED = {
  tools: ["*"],
  writeTools: ["*"],
  maxRisk: "high-risk-write",
  expose: "direct",
  language: "en",
  pacing: "off",
};

/**
 * Creates a toolkit on a new sandbox, with all tools enabled. `as` is the signed-in user's id, or null for no login.
 * `intercept(url, init, forward)` can return a response to override the sandbox, and `tenant` has the sandbox's options.
 */
export function createTestToolkit(
  { as = "ou_chenjing", app = {}, tenant = {}, intercept = undefined, ...options } = {},
) {
  const sandbox = createSandbox({ now: () => NOW, ...tenant });
  const fetch = async (url, init) =>
    await intercept?.(new URL(url), init, () => sandbox.fetch(url, init)) ?? sandbox.fetch(url, init);
  const apps = [
    feishu({ ...sandbox.app, ...ALL_TOOLS_ENABLED, fetch, login: as ? sandbox.login(as) : undefined, ...app }),
  ];
  return { sandbox, toolkit: new Toolkit({ apps, now: () => NOW, rateLimit: 0, ...options }) };
}

/** Parses an MCP tool result into its data, error and tips. */
export function readResult({ content, isError }) {
  const data = JSON.parse(content[0].text);
  return { data, error: data.error, isError: isError === true, text: content[0].text, tips: content[1]?.text ?? "" };
}

/**
 * Like {@link createTestToolkit}, with a connected MCP client that answers each elicitation with `approve(message)`.
 * Use it with `await using`. `ok` calls a tool and returns its data, or throws if the result is an error.
 */
export async function connectTestClient({ approve = (_message) => true, caller = undefined, ...options } = {}) {
  const { sandbox, toolkit } = createTestToolkit(options);
  const questions = [];
  const calls = [];
  const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: { form: {} } } });
  client.setRequestHandler("elicitation/create", async ({ params }) => {
    questions.push(params.message);
    return await approve(params.message) ? { action: "accept", content: { approve: true } } : { action: "decline" };
  });
  const [clientTransport, serverTransport] = InMemoryTransport.createLinkedPair();
  await createMcpServer(toolkit, { caller }).connect(serverTransport);
  await client.connect(clientTransport);

  async function callTool(name, args = {}) {
    calls.push(name);
    return readResult(await client.callTool({ name: name.replaceAll(".", "_"), arguments: args }));
  }
  async function callSuccessfully(name, args) {
    const { isError, text, data } = await callTool(name, args);
    if (isError) throw new Error(`${name} failed: ${text}`);
    return data;
  }
  return {
    sandbox,
    toolkit,
    client,
    questions,
    calls,
    call: callTool,
    ok: callSuccessfully,
    [Symbol.asyncDispose]: () => client.close(),
  };
}

/** Creates an error response in Feishu's format, with `fields` added to the body. */
export const createErrorResponse = (code, status = 400, fields = {}, headers = {}) =>
  Response.json({ code, msg: `failure ${code}`, ...fields }, {
    status,
    headers: { "x-tt-logid": "log42", ...headers },
  });
