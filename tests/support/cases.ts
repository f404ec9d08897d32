/**
 * Runs a table of tool cases against scripted responses. A case is:
 *
 *     {
 *       tool, args,
 *       when: "with a due date", // distinguishes two cases of one tool
 *       as: "user",            // runs the case with a user token
 *       app: { … },            // additional settings
 *       fileSystem: { … },     // the toolkit's local files
 *       expectedRequests: [["POST /im/v1/messages?receive_id_type=chat_id", { …body }, { …response data }], …],
 *       expectedResult: { …result },
 *       invalidInput: [{ …changed arguments }, /expected message/],
 *     }
 *
 * `expectedRequests` lists every request in order, as `[request, response]` or `[request, body, response]`; a response
 * may be a `Response`. Idempotency keys are recorded as "<key>" and files as "<name: n bytes>". Lookups of names and of
 * the tenant's domain have default responses, and need not be listed: ou_a is Ann, ou_b is Bo, and the signed-in user
 * is ou_me.
 */
import assert from "node:assert/strict";
import { Ajv } from "ajv";
import { feishu, Toolkit } from "../../mod.ts";
import { ALL_TOOLS_ENABLED, NOW } from "./sandbox.ts";

const USER_NAMES = { ou_a: "Ann", ou_b: "Bo", ou_me: "Mei" };
const UUID_PATTERN = /[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}/g;
const ajv = new Ajv({ strict: false, meta: false, validateSchema: false });

export const FEISHU = {
  prefix: "/open-apis",
  app: (options, as) =>
    feishu({
      appId: "cli_test",
      appSecret: "test-secret",
      baseUrl: "https://api.invalid",
      login: as === "user" ? { id: "me", token: () => Promise.resolve("u-test-token") } : undefined,
      ...options,
    }),
  reply: (data) => ({ code: 0, msg: "ok", data }),
  ambient({ pathname, searchParams }, method) {
    if (pathname.endsWith("/internal")) return { code: 0, tenant_access_token: "t-test-token", expire: 7200 };
    const ids = searchParams.getAll("user_ids").filter((id) => id in USER_NAMES);
    const data = {
      "/open-apis/tenant/v2/tenant/query": { tenant: { domain: "example.feishu.cn" } },
      "/open-apis/drive/v1/metas/batch_query": { metas: [] },
      "/open-apis/authen/v1/user_info": { open_id: "ou_me", name: "Mei" },
      "/open-apis/contact/v3/users/batch": { items: ids.map((open_id) => ({ open_id, name: USER_NAMES[open_id] })) },
    }[pathname] ?? (/\/chats\/oc_\w+$/.test(pathname) && method === "GET" && { name: "Team" });
    return data && { code: 0, data };
  },
};

/** Sorts the query parameters by name, because their order is not significant. */
function normalizeRequest(request) {
  const [path, query] = request.split(/\?(.*)/s);
  const pairs = query?.split("&").sort((a, b) => a.split("=")[0].localeCompare(b.split("=")[0]));
  return pairs ? `${path}?${pairs.join("&")}` : path;
}

function readBody(body) {
  if (!(body instanceof FormData)) return body && JSON.parse(body.replace(UUID_PATTERN, "<key>"));
  return Object.fromEntries(
    [...body].map(([name, value]) => [name, value instanceof File ? `<${value.name}: ${value.size} bytes>` : value]),
  );
}

const getRoute = (request) => request.split("?")[0];

function createScriptedToolkit(platform, { as, app, fileSystem, expectedRequests = [] }) {
  const requests = [];
  function fetch(address, { method, body }) {
    const url = new URL(address);
    const expected = expectedRequests[requests.length];
    const pairs = [...url.searchParams].filter(([name]) => name !== platform.tokenParameter);
    const query = pairs.map(([name, value]) => `${name}=${value.replace(UUID_PATTERN, "<key>")}`).join("&");
    const path = decodeURIComponent(url.pathname).replace(platform.prefix, "");
    const request = normalizeRequest(`${method} ${path}${query && `?${query}`}`);
    const defaultResponse = getRoute(expected?.[0] ?? "") !== getRoute(request) && platform.ambient(url, method);
    if (defaultResponse) return Promise.resolve(Response.json(defaultResponse));
    requests.push({ request, body: readBody(body) });
    const reply = expected?.at(-1) ?? {};
    return Promise.resolve(reply instanceof Response ? reply.clone() : Response.json(platform.reply(reply)));
  }
  const apps = [platform.app({ ...ALL_TOOLS_ENABLED, approval: "host", fetch, ...app }, as)];
  return { requests, toolkit: new Toolkit({ apps, fileSystem, now: () => NOW }) };
}

async function runCase(platform, testCase) {
  const { tool, args, expectedRequests = [], expectedResult, invalidInput } = testCase;
  const { requests, toolkit } = createScriptedToolkit(platform, testCase);
  const { risk, outputSchema } = await toolkit.apps[0].loadToolSpec(tool);
  const { summary } = await toolkit.call(tool, args, { approve: () => true });
  const { acted_as: _, write_id, ...result } = JSON.parse(summary);
  if (risk !== "read" && !result.error) assert.match(write_id, /^w_/);
  const expected = expectedRequests.map((step) => ({
    request: normalizeRequest(step[0]),
    body: step.length > 2 ? step[1] : undefined,
  }));
  const dropEmptyBody = (step) => ({ ...step, body: JSON.stringify(step.body) === "{}" ? undefined : step.body });
  assert.deepEqual({ requests: requests.map(dropEmptyBody), result }, {
    requests: expected.map(dropEmptyBody),
    result: expectedResult,
  });
  assert.ok(ajv.validate(outputSchema, result), `the result does not match its schema: ${ajv.errorsText()}`);

  if (!invalidInput) return;
  const invalidInputRun = createScriptedToolkit(platform, testCase);
  const { error } = await invalidInputRun.toolkit.call(tool, { ...args, ...invalidInput[0] }, { approve: "later" });
  assert.match(error?.message ?? "no error", invalidInput[1]);
  assert.notEqual(error.category, "internal");
}

export function registerToolCases(platform, cases) {
  for (const testCase of cases) {
    Deno.test(`${testCase.tool} sends the expected requests and returns the expected result${testCase.when ? ` ${testCase.when}` : ""}`, () =>
      runCase(platform, testCase));
  }
}
