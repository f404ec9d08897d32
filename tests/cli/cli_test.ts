import assert from "node:assert/strict";
import { getExitCode } from "../../src/cli/commands/call.ts";
import { profile } from "../../profiles/feishu/profile.ts";
import { optionsFromEnv } from "../../src/core/settings.ts";
import { bundleCli } from "../../scripts/bundle.ts";
import { CLI, CLIENTS, connectOverHttp, runCli, TOKEN, UNSANITIZED } from "../support/hosts.ts";
import { createTempDirectory, serveTenant, startServer } from "../support/oauth.ts";
import { readResult } from "../support/sandbox.ts";
import { HAS_TERMINAL, runOnTerminal, runWithStdin } from "./terminal.ts";

const APP_ENV = { FEISHU_APP_ID: "cli_a", FEISHU_APP_SECRET: "secret", FEISHU_BASE_URL: "http://127.0.0.1:9" };

Deno.test("the demo prints a configuration that works", UNSANITIZED, async () => {
  const args = ["run", "-ERS", "--allow-net=127.0.0.1", "deploy/cli.ts", "demo"];
  await using demo = new Deno.Command(Deno.execPath(), { args, env: { PORT: "0" }, stdout: "piped" }).spawn();
  let output = "";
  for await (const chunk of demo.stdout.pipeThrough(new TextDecoderStream())) if (/-d '/.test(output += chunk)) break;
  const { url, headers } = JSON.parse(/^\{$[^]*?^\}$/m.exec(output)[0]).mcpServers.feishu;
  await using client = await connectOverHttp("sdk 1", url, { token: headers.Authorization.replace("Bearer ", "") });
  assert.equal(readResult(await client.callTool({ name: "im_list_chats" })).data.items[0].name, "项目群");
});

Deno.test("call runs a tool on the sandbox", async () => {
  const { code, stdout } = await runCli(["call", "--demo", "contact.get_user", '{"user":"张三"}']);
  assert.deepEqual([code, JSON.parse(stdout).id], [0, "ou_zhangsan"]);
});

for (
  const [description, args, env, message] of [
    ["stdio without an app", ["stdio"], {}, /FEISHU_APP_ID is not set/],
    ["serve without a token", ["serve"], APP_ENV, /MCP_AUTH_TOKEN is not set/],
    ["a misspelt tool", ["stdio"], { ...APP_ENV, FEISHU_TOOLS: "im.list_chat" }, /FEISHU_TOOLS.*"im.list_chats"\?/],
    ["an unknown command", ["sreve"], {}, /Unknown command "sreve"/],
    ["another command's flag", ["stdio", "--device"], {}, /stdio does not accept the flag --device/],
    ["an extra operand", ["logout", "now"], APP_ENV, /logout does not accept the argument "now"/],
    ["serve with OAuth", ["serve"], { ...APP_ENV, MCP_PUBLIC_URL: "https://mcp.example" }, /deploy\/deno.ts/],
    ["an unknown flag", ["stdio", "--dmeo"], {}, /--dmeo/],
  ]
) {
  Deno.test(`${description} fails at start-up with a specific message`, async () => {
    const { code, stdout, stderr } = await runCli(args, env);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, message);
  });
}

const SEND_ARGS = ["call", "--demo", "im.send_message", '{"to":"项目群","text":"Hello"}'];

Deno.test("call returns a distinct exit code for each outcome", async () => {
  const runForExitCode = async (args, env) => (await runCli(args, env)).code;
  assert.equal(await runForExitCode(["call", "--demo", "im.list_members", "{}"]), 2);
  assert.equal(await runForExitCode(SEND_ARGS, { FEISHU_WRITE_TOOLS: "task.*" }), 3);
  assert.equal(await runForExitCode(SEND_ARGS), 4);
  assert.equal(await runForExitCode(SEND_ARGS, { FEISHU_APPROVAL: "host" }), 0);
  const createErrorResult = (category) => ({ state: "error", error: { category } });
  const otherResults = [
    createErrorResult("not_found"),
    { state: "partial" },
    { state: "pending" },
    createErrorResult("retryable"),
  ];
  assert.deepEqual(otherResults.map(getExitCode), [1, 5, 6, 7]);
});

Deno.test("call reads arguments from a pipe, but not an approval", async () => {
  const { stdout } = await runWithStdin(
    Deno.execPath(),
    [...CLI, "call", "--demo", "contact.get_user", "-"],
    '{"user":"me"}',
  );
  assert.equal(JSON.parse(stdout).id, "ou_chenjing");
  assert.equal((await runWithStdin(Deno.execPath(), [...CLI, ...SEND_ARGS], "y\n")).code, 4);
});

Deno.test(
  "call prompts for approval on a terminal, in the configured language",
  { ignore: !HAS_TERMINAL },
  async () => {
    const [approved, declined] = await Promise.all([
      runOnTerminal(SEND_ARGS, "y\n", { FEISHU_LANGUAGE: "en" }),
      runOnTerminal(SEND_ARGS, "\n"),
    ]);
    assert.match(approved.stdout, /项目群[^]*Approve\? \[y\/N\][^]*"message_id"/);
    assert.match(declined.stdout, /项目群[^]*是否批准？ \[y\/N\][^]*"declined"/);
    assert.deepEqual([approved.code, declined.code], [0, 4]);
  },
);

Deno.test("Ctrl-C at the prompt declines", { ignore: !HAS_TERMINAL }, async () => {
  const { code, stdout } = await runOnTerminal(SEND_ARGS, "\x03");
  assert.equal(code, 4, stdout);
});

Deno.test("--help lists every command and every setting of the app", async () => {
  const { code, stdout } = await runCli(["--help"]);
  const settings = ["FEISHU_STATE_DIRECTORY"];
  optionsFromEnv(profile, new Proxy({}, { get: (_, name) => void settings.push(name) }));
  const commands = [
    "stdio",
    "serve",
    "demo",
    "call",
    "history",
    "undo",
    "tools",
    "export",
    "login",
    "logout",
    "status",
    "doctor",
  ];
  assert.deepEqual([code, [...commands, ...settings].filter((name) => !stdout.includes(name))], [0, []]);
});

Deno.test("serve runs on Node, and deploy/deno.ts with a bearer token", UNSANITIZED, async () => {
  await using directory = await createTempDirectory();
  await using tenant = serveTenant();
  await bundleCli(directory.path);
  const env = { ...tenant.env, MCP_AUTH_TOKEN: TOKEN, MCP_KV_PATH: ":memory:", FEISHU_TOOLS: "@default @data" };
  await using nodeServer = await startServer("node", [`${directory.path}/cli.js`, "serve"], env);
  await using denoServer = await startServer(Deno.execPath(), [...CLI.slice(0, -1), "deploy/deno.ts"], env);
  for (const { url } of [nodeServer, denoServer]) {
    assert.equal((await fetch(url, { method: "POST" })).status, 401);
    for (const kind of Object.keys(CLIENTS)) {
      await using client = await connectOverHttp(kind, url);
      assert.equal(readResult(await client.callTool({ name: "im_list_chats" })).data.items[0].name, "项目群");
      const script = "return (await tools.im.list_chats()).items[0].name";
      const { data } = readResult(await client.callTool({ name: "feishu_run_script", arguments: { script } }));
      assert.deepEqual(data, { result: "项目群" });
    }
  }
});
