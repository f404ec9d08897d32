/** Loads every export and every tool's code from the installed package, and runs the recipes. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createHttpApp, feishu, Toolkit } from "@mud/feishu-tools";
import { Mount } from "@mud/feishu-tools/mount";
import { createSandbox } from "@mud/feishu-tools/sandbox";
import { recipes, runRecipeCalls } from "../recipes/mod.ts";

const NAME = "@mud/feishu-tools";
/** `./cli` runs on import, and `./ai-sdk` requires its optional peer. */
const SEPARATELY_TESTED = ["./cli", "./ai-sdk"];
const ALL_TOOLS_ENABLED = { tools: ["*"], writeTools: ["*"], maxRisk: "high-risk-write" };
const now = () => Date.parse("2027-03-02T10:00:00+08:00");

function createToolkit() {
  const sandbox = createSandbox({ now });
  const app = feishu({ ...sandbox.app, ...ALL_TOOLS_ENABLED, login: sandbox.login() });
  return new Toolkit({ apps: [app], approve: () => true, now });
}

const { exports } = JSON.parse(readFileSync(`node_modules/${NAME}/package.json`, "utf8"));
for (const path of Object.keys(exports)) if (!SEPARATELY_TESTED.includes(path)) await import(NAME + path.slice(1));

const [app] = createToolkit().apps;
for (const name of app.enabled) await app.resolveTool(name);

for (const { calls } of recipes) {
  const toolkit = createToolkit();
  await runRecipeCalls(calls, {
    async ok(name, args) {
      const { state, summary, data } = await toolkit.callUntyped(name, args);
      assert.equal(state, "done", `${name}: ${summary}`);
      return data;
    },
  });
}

const script = "return (await tools.im.list_chats()).items.length";
assert.equal((await createToolkit().callUntyped("feishu.run_script", { script })).summary, '{"result":2}');

const server = createHttpApp(createToolkit(), { token: "a-long-bearer-token", allowedHosts: ["*"] });
const mount = new Mount({
  prefix: "inner",
  url: "https://inner.invalid/mcp",
  headers: { authorization: "Bearer a-long-bearer-token" },
  fetch: async (url, init) => await server.request(url, init),
  readTools: ["im_list_chats"],
});
const outer = new Toolkit({ apps: [mount] });
assert.match((await outer.callUntyped("inner_im_list_chats")).summary, /项目群/);
await outer.close();
console.log(`  ${app.enabled.size} tools loaded, ${recipes.length} recipes run, a script run, a server mounted`);
