import assert from "node:assert/strict";
import { launchChromium } from "../../support/chromium.ts";
import { TOKEN, UNSANITIZED } from "../../support/hosts.ts";
import { approveInChromium, createLocalFixture } from "../../support/local_approval.ts";
import { findProgram, startServer } from "../../support/oauth.ts";

/** Set by scripts/test_clients.sh, which installs the clients there. */
const CLIENTS_DIRECTORY = Deno.env.get("CLIENTS_DIRECTORY");
const TEST_OPTIONS = { ...UNSANITIZED, ignore: !CLIENTS_DIRECTORY };

Deno.test("third-party clients read, and write once the page is approved", TEST_OPTIONS, async (t) => {
  await using browser = await launchChromium();
  await using fixture = await createLocalFixture({ MCP_AUTH_TOKEN: TOKEN });
  const { cliPath, env, tenant } = fixture;
  await using httpServer = await startServer("node", [cliPath, "serve"], env);
  await Deno.copyFile(new URL("call_tool.mjs", import.meta.url), `${CLIENTS_DIRECTORY}/call_tool.mjs`);
  const nodePath = findProgram("node");
  const servers = {
    stdio: { command: nodePath, args: [cliPath, "stdio"], env },
    HTTP: { url: httpServer.url, headers: { authorization: `Bearer ${TOKEN}` } },
  };

  async function callTool(request) {
    const { success, stdout, stderr } = await new Deno.Command(nodePath, {
      args: ["call_tool.mjs", JSON.stringify(request)],
      cwd: CLIENTS_DIRECTORY,
      clearEnv: true,
      env: { HOME: fixture.directory, OPENAI_AGENTS_DISABLE_TRACING: "1", DO_NOT_TRACK: "1" },
    }).output();
    assert.ok(success, new TextDecoder().decode(stderr));
    return JSON.parse(new TextDecoder().decode(stdout));
  }

  for (const client of ["inspector", "@openai/agents", "@ai-sdk/mcp"]) {
    for (const [transport, server] of Object.entries(servers)) {
      const text = `From ${client} over ${transport}`.replace("@", "");
      await t.step(text, async () => {
        const index = fixture.listUrls().length;
        assert.equal((await callTool({ client, server, name: "im_list_chats", args: {} })).items[0].name, "项目群");
        const [result] = await Promise.all([
          callTool({ client, server, name: "im_send_message", args: { to: "项目群", text } }),
          fixture.waitForUrl(index).then((url) => approveInChromium(browser, url, text)),
        ]);
        assert.ok(result.message_id, JSON.stringify(result));
        assert.equal(tenant.listSentMessages().length, index + 1);
      });
    }
  }
});
