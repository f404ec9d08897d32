import assert from "node:assert/strict";
import { metrics, trace } from "@opentelemetry/api";
import { decisions } from "../../../curation/wecom/decisions.ts";
import { readToolSelections } from "../../../src/cli/selection.ts";
import { feishu, Toolkit } from "../../../mod.ts";
import { createSandbox } from "../../../src/sandbox/mod.ts";
import { createWecomSandbox } from "../../../src/sandbox/wecom/mod.ts";
import { wecom, wecomFromEnv } from "../../../profiles/wecom/app.ts";
import { ALL_TOOLS_ENABLED } from "../../support/sandbox.ts";
import { createWecomTestToolkit } from "../../support/wecom.ts";

const SEND = ["wecom_message.send_message", { to: ["zhangsan"], text: "hi" }];
const TAGS = ["wecom_contact.list_tags", {}];
const mockRoute = (route, reply) => ({ intercept: (requestedRoute) => requestedRoute === route ? reply : undefined });

Deno.test("WeCom environment variables create a read-only app by default", async () => {
  const { app, fetch } = createWecomSandbox();
  const env = { WECOM_CORP_ID: app.corpId, WECOM_SECRET: app.secret, WECOM_AGENT_ID: "1", WECOM_BASE_URL: app.baseUrl };
  const toolkit = new Toolkit({ apps: [wecomFromEnv(env, { fetch })] });
  const listed = await toolkit.list();
  assert.deepEqual([listed.length, listed.filter(({ risk }) => risk !== "read")], [7, []]);
  assert.equal((await toolkit.call("wecom_contact_get_user", { user: "李娜" })).data.position, "研发负责人");
  assert.match((await toolkit.call(...SEND)).error.hint, /WECOM_WRITE_TOOLS/);
  assert.throws(() => wecomFromEnv({ ...env, WECOM_SECRET: "" }), /WECOM_SECRET is not set/);
  assert.throws(
    () => wecomFromEnv({ ...env, WECOM_AGENT_ID: "my-app" }),
    /WECOM_AGENT_ID must be the app's numeric id\.$/,
  );
});

Deno.test("each WeCom secret has its own token, which is cached and refreshed when rejected", async () => {
  const { call, sandbox, getSentInputs } = createWecomTestToolkit();
  for (const tool of ["list_user_ids", "list_tags", "list_user_ids", "list_tags"]) {
    assert.equal((await call(`wecom_contact.${tool}`)).state, "done");
  }
  assert.deepEqual([...sandbox.tokens.values()], [sandbox.app.contactSecret, sandbox.app.secret]);
  assert.equal(getSentInputs("gettoken").length, 2);
  sandbox.tokens.clear();
  assert.equal((await call(...SEND)).state, "done");
  assert.deepEqual([getSentInputs("gettoken").length, sandbox.messages.length], [3, 1]);
});

Deno.test("the hint names a missing or invalid WeCom secret", async () => {
  const missing = await createWecomTestToolkit({ app: { contactSecret: undefined } }).call(
    "wecom_contact.list_user_ids",
  );
  assert.match(missing.error.hint, /WECOM_CONTACT_SECRET/);
  const { call, getSentInputs } = createWecomTestToolkit({ app: { secret: "not-the-secret" } });
  const { error } = await call(...TAGS);
  assert.deepEqual([error.subtype, getSentInputs("gettoken").length], ["bad_credentials", 1]);
  assert.match(error.hint, /WECOM_SECRET/);
});

Deno.test("error 60020 reports the IP address to allowlist, and is not retried", async () => {
  const errmsg =
    "not allow to access from your ip, hint: [17a9], from ip: 203.0.113.7, more info at https://example.com";
  let requestCount = 0;
  const intercept = (route) => route === "tag/list" && ++requestCount && { errcode: 60020, errmsg };
  const { call, getSentInputs } = createWecomTestToolkit({ intercept });
  const { error } = await call(...TAGS);
  assert.deepEqual(
    [error.subtype, error.message, error.log_id, error.retryable, requestCount, getSentInputs("gettoken").length],
    ["ip_not_allowed", "not allow to access from your ip", "17a9", false, 1, 1],
  );
  assert.match(error.hint, /trusted IPs.*add 203\.0\.113\.7 .*fixed-IP proxy.*WECOM_BASE_URL/);
});

Deno.test("a WeCom busy error is retried for a read but not for a write, and a rate limit is not retried", async () => {
  const callWithError = async (errcode, [tool, args]) => {
    let requestCount = 0;
    const intercept = (route) => /^(tag\/list|message)/.test(route) && ++requestCount === 1 && { errcode };
    const { state, error } = await createWecomTestToolkit({ intercept }).call(tool, args);
    return [error?.subtype ?? state, requestCount, error?.retry_after_seconds];
  };
  assert.deepEqual(await callWithError(-1, TAGS), ["done", 2, undefined]);
  assert.deepEqual(await callWithError(-1, SEND), ["outcome_unknown", 1, undefined]);
  assert.deepEqual(await callWithError(45009, TAGS), ["rate_limited", 1, 60]);
});

Deno.test("a response without errcode is not a success", async () => {
  const { error } = await createWecomTestToolkit(mockRoute("message/send", Response.json({ message: "proxy ok" })))
    .call(
      ...SEND,
    );
  assert.equal(error.subtype, "outcome_unknown");
});

Deno.test("WeCom tokens and secrets do not leak into errors, logs, spans, prompts or dry runs", async () => {
  const capturedValues = [];
  const captureValues = (...values) => void capturedValues.push(values);
  const urls = [];
  const span = {
    updateName: captureValues,
    setAttributes: captureValues,
    setStatus: captureValues,
    end: captureValues,
  };
  trace.setGlobalTracerProvider({ getTracer: () => ({ startActiveSpan: (_, callWithError) => callWithError(span) }) });
  metrics.setGlobalMeterProvider({
    getMeter: () => ({
      createCounter: () => ({ add: captureValues }),
      createHistogram: () => ({ record: captureValues }),
    }),
  });
  const urlEchoingReplies = [
    (url) => Promise.reject(new TypeError(`error sending request for url (${url})`)),
    (url) => ({ errcode: 40058, errmsg: `bad request ${url}` }),
    (url) => ({ errcode: 40058, errmsg: `refused ${[...new URL(url).searchParams.values()].join(" ")}` }),
    (url) => new Response(`<h1>No route to ${url}</h1>`, { status: 404 }),
    (url) => new Response(null, { status: 302, headers: { location: url } }),
    (url) => ({ msgid: url, dept_user: [{ userid: url }] }),
  ];
  const failingRoutes = [["gettoken", SEND], ["message/send", SEND], ["user/list_id", ["wecom_contact.list_user_ids"]]];
  await Promise.all(urlEchoingReplies.flatMap((echo) =>
    failingRoutes.map(async ([route, [tool, args]]) => {
      const intercept = (requestedRoute, url) => urls.push(url) && requestedRoute === route && echo(url);
      const audit = (record) =>
        Promise.reject(
          new Error(`${JSON.stringify(record)} after ${urls.findLast((url) => url.includes("corpsecret"))}`),
        );
      const { call, questions } = createWecomTestToolkit({ intercept, audit, onError: captureValues, telemetry: true });
      captureValues(await call(tool, args), questions);
    })
  )).finally(() => [trace, metrics].forEach((api) => api.disable()));
  const dryRunResult = await createWecomTestToolkit().call(SEND[0], { ...SEND[1], dry_run: true });
  assert.equal(dryRunResult.data.writes[0].path, "/cgi-bin/message/send");

  const secretPattern = /sandbox-(token|app-secret|contact-secret)/g;
  assert.equal(new Set(urls.join().match(secretPattern)).size, 3);
  assert.match(JSON.stringify(capturedValues), /execute_tool.*\[redacted\]/);
  assert.deepEqual(JSON.stringify([capturedValues, dryRunResult]).match(secretPattern), null);
});

Deno.test("one toolkit serves Feishu and WeCom under one policy and one audit trail", async () => {
  const feishuSandbox = createSandbox();
  const wecomSandbox = createWecomSandbox();
  const records = [];
  const questions = [];
  const toolkit = new Toolkit({
    apps: [
      feishu({ ...feishuSandbox.app, ...ALL_TOOLS_ENABLED }),
      wecom({ ...wecomSandbox.app, ...ALL_TOOLS_ENABLED }),
    ],
    authorize: ({ args }) => args.text !== "secret plan",
    approve: ({ message }) => questions.push(message.split("?")[0]) > 0,
    audit: ({ app, outcome }) => void records.push([app, outcome]),
  });
  for (const text of ["hello", "secret plan"]) {
    await toolkit.call("im.send_message", { to: "oc_project", text });
    await toolkit.call("wecom_message.send_message", { to: ["zhangsan"], text });
  }
  const feishuId = feishuSandbox.app.appId;
  const wecomId = wecomSandbox.app.corpId;
  assert.deepEqual(records, [[feishuId, "done"], [wecomId, "done"], [feishuId, "denied"], [wecomId, "denied"]]);
  assert.deepEqual(questions, ["Allow this in Feishu", "Allow this in WeCom"]);
  assert.deepEqual(wecomSandbox.messages.map(({ content }) => content), ["hello"]);
  const reader = { id: "reader", maxRisk: "read" };
  assert.deepEqual([...new Set((await toolkit.list(reader)).map(({ risk }) => risk))], ["read"]);
});

Deno.test("neither platform imports the other's modules", async () => {
  async function listImportedFiles(entry) {
    const root = new URL("../../../", import.meta.url);
    const { stdout } = await new Deno.Command(Deno.execPath(), { args: ["info", "--json", entry], cwd: root }).output();
    return JSON.parse(new TextDecoder().decode(stdout)).modules.map(({ specifier }) => specifier)
      .filter((url) => url.startsWith(root.href)).map((url) => url.slice(root.href.length));
  }
  const forbiddenImports = {
    "mod.ts": /wecom/,
    "src/sandbox/mod.ts": /wecom/,
    "profiles/wecom/app.ts": /feishu/,
    "src/sandbox/wecom/mod.ts": /feishu/,
  };
  for (const [entry, forbiddenPattern] of Object.entries(forbiddenImports)) {
    const files = await listImportedFiles(entry);
    assert.deepEqual([files.includes(entry), files.filter((file) => forbiddenPattern.test(file))], [true, []]);
  }
});

Deno.test("either platform runs without the other", async () => {
  const feishuOnlyToolkit = new Toolkit({ apps: [feishu(createSandbox().app)] });
  assert.equal((await feishuOnlyToolkit.call("contact.get_user", { user: "ou_chenjing" })).state, "done");
  assert.equal((await feishuOnlyToolkit.call(...TAGS)).error.subtype, "unknown_tool");
  assert.equal(
    (await createWecomTestToolkit().call("contact.get_user", { user: "lina" })).error.subtype,
    "unknown_tool",
  );
  const getSelectedPlatforms = async (env) =>
    (await readToolSelections(env)).map(({ platform }) => platform.profile.name);
  assert.deepEqual(await getSelectedPlatforms({ WECOM_SECRET: "" }), ["feishu"]);
  assert.deepEqual(await getSelectedPlatforms({ WECOM_TOOLS: "*" }), ["wecom"]);
  assert.deepEqual(await getSelectedPlatforms({ WECOM_TOOLS: "*", FEISHU_APP_ID: "cli_a" }), ["feishu", "wecom"]);
});

Deno.test("WeCom's discovery tools return tools, guides and the decisions for its 38 API areas", async () => {
  const states = Object.groupBy(Object.values(decisions), ({ state }) => state);
  assert.deepEqual([states.curated.length, states.deferred.length, states.forbidden.length], [12, 6, 20]);
  const { call } = createWecomTestToolkit();
  const intents = { 年假还剩几天: "wecom_approval_list_leave_balances", 谁迟到了: "wecom_checkin_list_records" };
  for (const [query, tool] of Object.entries(intents)) {
    assert.equal((await call("wecom.tool_search", { query })).data.tools[0].name, tool);
  }
  const { data } = await call("wecom.capability_lookup", { query: "发红包" });
  assert.deepEqual([data.status, data.areas[0].name, data.areas[0].state], ["not_curated", "pay", "forbidden"]);
  assert.equal((await call("wecom.capability_lookup", { query: "会话存档" })).data.status, "not_curated");
  assert.deepEqual((await call("wecom.guidance_read", { topic: "wecom_approval" })).data.topics, [
    "wecom_approval/forms",
  ]);
  assert.equal(
    (await call("wecom.schema_read", { method: "message.message.send" })).data.route,
    "/cgi-bin/message/send",
  );
});
