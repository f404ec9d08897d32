import assert from "node:assert/strict";
import { Toolkit } from "../../mod.ts";
import { createToolkitFromEnv } from "../../src/host/toolkit.ts";
import { Mount } from "../../src/mcp/mount/mod.ts";
import { narrowCaller } from "../../src/mcp/narrow.ts";
import { createWecomSandbox } from "../../src/sandbox/wecom/mod.ts";
import { connectOverStdio, runCli, serveOnLoopback, UNSANITIZED } from "../support/hosts.ts";

function serveWecomSandbox(intercept = (_request) => undefined) {
  const { app: { corpId, secret, agentId, fetch } } = createWecomSandbox();
  const server = serveOnLoopback((request) => intercept(request) ?? fetch(request.url, request));
  const env = {
    WECOM_CORP_ID: corpId,
    WECOM_SECRET: secret,
    WECOM_AGENT_ID: `${agentId}`,
    WECOM_BASE_URL: server.origin,
  };
  return { ...server, env };
}

Deno.test("the CLI serves WeCom without a Feishu app", UNSANITIZED, async () => {
  await using wecom = serveWecomSandbox();
  const { code, stdout } = await runCli(["call", "wecom_contact.list_departments"], wecom.env);
  assert.ok(code === 0 && JSON.parse(stdout).items.length > 0, stdout);
  assert.match((await runCli(["call", "im.list_chats"], wecom.env)).stdout, /unknown_tool/);
  assert.doesNotMatch((await runCli(["tools"], wecom.env)).stdout, / im\./);
  assert.match((await runCli(["doctor"], wecom.env)).stdout, /^ok +wecom/);
  assert.match((await runCli(["stdio"], { ...wecom.env, FEISHU_TOOLS: "*" })).stderr, /FEISHU_APP_ID is not set/);
});

Deno.test("doctor explains an IP address that WeCom does not trust", UNSANITIZED, async () => {
  const errorBody = { errcode: 60020, errmsg: "not allow to access from your ip, hint: [1], from ip: 203.0.113.7" };
  await using wecom = serveWecomSandbox(({ url }) => url.includes("gettoken") ? undefined : Response.json(errorBody));
  const { code, stdout } = await runCli(["doctor"], wecom.env);
  assert.equal(code, 1);
  assert.match(stdout, /FAIL +wecom[^]*Fix: .*203\.0\.113\.7/);
});

Deno.test("the demo serves both platforms from their sandboxes, and mounts nothing", UNSANITIZED, async () => {
  const MCP_MOUNTS = JSON.stringify({ crm: { url: "http://127.0.0.1:9/mcp", readTools: ["find"] } });
  await using client = await connectOverStdio("client 2", {
    env: { WECOM_BASE_URL: "http://127.0.0.1:9", MCP_MOUNTS },
  });
  for (const name of ["im_list_chats", "wecom_contact_list_departments"]) {
    assert.equal((await client.callTool({ name })).isError, undefined);
  }
  await assert.rejects(client.callTool({ name: "crm_find" }), /no tool/);
});

Deno.test("a request's tool filter can select a mount, but cannot enable a mounted tool that the caller lacks", () => {
  const { apps } = new Toolkit({
    apps: [new Mount({ prefix: "crm", url: "http://127.0.0.1:9/mcp", readTools: ["find"] })],
  });
  const getNarrowedTools = (caller) =>
    narrowCaller({ id: "a", ...caller }, new Request("http://127.0.0.1/mcp?tools=crm"), apps).tools;
  assert.deepEqual([getNarrowedTools({}), getNarrowedTools({ tools: ["*"] })], [["crm.*"], ["crm.*"]]);
  assert.deepEqual([getNarrowedTools({ tools: ["*", "-crm.find"] }), getNarrowedTools({ tools: ["crm.other"] })], [
    [],
    [],
  ]);
});

Deno.test("a mount uses the platform's language, unless it sets its own", async () => {
  const url = "http://127.0.0.1:9/mcp";
  const MCP_MOUNTS = JSON.stringify({ crm: { url }, erp: { url, language: "zh" } });
  const listLanguages = async (env) =>
    (await createToolkitFromEnv({ MCP_MOUNTS, ...env })).apps.map(({ settings }) => settings.language);
  const appEnv = { FEISHU_APP_ID: "cli_a", FEISHU_APP_SECRET: "secret", FEISHU_BASE_URL: "http://127.0.0.1:9" };
  assert.deepEqual(await listLanguages({}), ["zh", "zh"]);
  assert.deepEqual(await listLanguages({ FEISHU_LANGUAGE: "en" }), ["en", "zh"]);
  assert.deepEqual(await listLanguages({ ...appEnv, FEISHU_LANGUAGE: "en" }), ["en", "en", "zh"]);
});
