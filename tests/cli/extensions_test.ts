import assert from "node:assert/strict";
import { CLI, connectOverHttp, connectOverStdio, runCli, TOKEN, UNSANITIZED } from "../support/hosts.ts";
import { createTempDirectory, serveTenant, startServer } from "../support/oauth.ts";
import { readResult } from "../support/sandbox.ts";

const EXTENSION_ENV = {
  FEISHU_EXTENSIONS: "examples/own-tools/generated/feishu/registry.ts",
  FEISHU_TOOLS: "standup.*",
  FEISHU_WRITE_TOOLS: "standup.*",
};

Deno.test("call, tools and export include an extension's tools", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  const env = { ...tenant.env, ...EXTENSION_ENV, FEISHU_APPROVAL: "host" };
  const { code } = await runCli(["call", "standup.remind_member", "--chat", "项目群", "--user", "ou_zhangsan"], env);
  assert.deepEqual([code, tenant.listSentMessages().length], [0, 1]);
  assert.match((await runCli(["call", "standup.get_host", "--help"], EXTENSION_ENV)).stdout, /--chat TEXT/);
  assert.match((await runCli(["tools", "standup"], EXTENSION_ENV)).stdout, /^on +standup\.get_host/);
  assert.match((await runCli(["export", "reference"], EXTENSION_ENV)).stdout, /standup\.remind_member/);
});

Deno.test("stdio and serve serve an extension's tools", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  const serverEnv = { ...tenant.env, ...EXTENSION_ENV, MCP_AUTH_TOKEN: TOKEN };
  await using server = await startServer(Deno.execPath(), [...CLI, "serve"], serverEnv);
  await using httpClient = await connectOverHttp("sdk 1", server.url);
  await using stdioClient = await connectOverStdio("sdk 1", { env: { ...EXTENSION_ENV, WECOM_TOOLS: "@default" } });
  for (const client of [httpClient, stdioClient]) {
    const { data } = readResult(await client.callTool({ name: "standup_get_host", arguments: { chat: "项目群" } }));
    assert.equal(data.host.id, "ou_chenjing");
  }
});

Deno.test("an unusable extension fails at start-up, with the setting's name", async () => {
  await using directory = await createTempDirectory();
  const packagePath = `${directory.path}/node_modules/@mud/feishu-tools`;
  await Deno.mkdir(`${packagePath}/dist/npm`, { recursive: true });
  await Deno.writeTextFile(`${packagePath}/package.json`, '{"exports": "./dist/npm/mod.js"}');
  await Deno.writeTextFile(`${packagePath}/dist/npm/mod.js`, "");
  for (
    const [path, message] of [
      ["tests/absent.ts", /FEISHU_EXTENSIONS: cannot import/],
      ["src/utils/version.ts", /does not export a registry/],
      ["generated/feishu/registry.ts", /clashes with the tools of/],
      [`${directory.path}/registry.ts`, /imports another installation/],
    ]
  ) {
    const { code, stderr } = await runCli(["tools"], { FEISHU_EXTENSIONS: path });
    assert.equal(code, 2, stderr);
    assert.match(stderr, message);
  }
});
