import assert from "node:assert/strict";
import { createMemoryStore } from "../../mod.ts";
import { createHostedApp } from "../../src/auth/server/hosted_app.ts";
import { createModernRequest, TOKEN, UNSANITIZED } from "../support/hosts.ts";
import { serveTenant } from "../support/oauth.ts";
import { readResult } from "../support/sandbox.ts";

const ENCRYPTION_KEY = "a key of thirty-two or more characters";

for (
  const [secretName, settings] of [["the token", {}], ["MCP_ENCRYPTION_KEY", { MCP_ENCRYPTION_KEY: ENCRYPTION_KEY }]]
) {
  Deno.test(`a server with a bearer token encrypts its journal with ${secretName}`, UNSANITIZED, async () => {
    await using tenant = serveTenant();
    const memory = createMemoryStore();
    const storedValues = [];
    const store = { ...memory, swap: (key, change) => (storedValues.push(change.to), memory.swap(key, change)) };
    const env = { ...tenant.env, ...settings, FEISHU_WRITE_TOOLS: "im.send_message", FEISHU_APPROVAL: "host" };
    async function callOnNewInstance(params, token = TOKEN) {
      const app = await createHostedApp({ ...env, MCP_AUTH_TOKEN: token }, { store });
      const headers = { authorization: `Bearer ${token}` };
      const response = await app.fetch(createModernRequest("http://127.0.0.1/mcp", "tools/call", params, headers));
      return readResult((await response.json()).result).data;
    }
    const countWrites = async (token) => (await callOnNewInstance({ name: "feishu_list_writes" }, token)).items.length;

    await callOnNewInstance({ name: "im_send_message", arguments: { to: "oc_project", text: "Salary review" } });
    assert.ok(storedValues.length > 0);
    assert.deepEqual(storedValues.filter((value) => value && !/^v1\.[\w-]+\.[\w-]+$/.test(value)), []);
    assert.deepEqual([await countWrites(TOKEN), await countWrites("a-new-token")], [
      1,
      settings.MCP_ENCRYPTION_KEY ? 1 : 0,
    ]);
  });
}
