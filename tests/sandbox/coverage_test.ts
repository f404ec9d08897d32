import assert from "node:assert/strict";
import { feishuPlatform } from "../../profiles/feishu/app.ts";
import { findUncoveredTools } from "../../src/sandbox/coverage.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { connectOverStdio, UNSANITIZED } from "../support/hosts.ts";
import { readResult } from "../support/sandbox.ts";

Deno.test("the demo covers every tool that is in a preset", async () => {
  const uncoveredTools = await findUncoveredTools(feishuPlatform, createSandbox().routes);
  const gaps = [...uncoveredTools].filter(([name]) => feishuPlatform.registry.contracts[name].presets)
    .map(([name, { info }]) => `${name}: ${info.missing_routes.join(", ")}`);
  assert.deepEqual(gaps, []);
});

Deno.test("a tool is uncovered if only a route of its look-up is missing", async () => {
  const { routes } = createSandbox();
  const fewerRoutes = routes.filter((route) => !route.endsWith("/im/v1/chats/search"));
  assert.ok(!(await findUncoveredTools(feishuPlatform, routes)).has("im.list_members"));
  assert.ok((await findUncoveredTools(feishuPlatform, fewerRoutes)).has("im.list_members"));
});

Deno.test(
  "the demo neither lists nor finds an uncovered tool, and refuses it without a question",
  UNSANITIZED,
  async () => {
    let questionCount = 0;
    await using client = await connectOverStdio("client 2", {
      answer: () => (questionCount++, { action: "decline" }),
      env: { FEISHU_WRITE_TOOLS: "*,slides.create_presentation", WECOM_BASE_URL: "http://127.0.0.1:9" },
    });
    const callTool = async (name, args) => readResult(await client.callTool({ name, arguments: args }));
    const name = "slides_create_presentation";
    assert.ok(!(await client.listTools()).tools.some((tool) => tool.name === name));
    assert.doesNotMatch(
      (await callTool("feishu_tool_search", { query: "create slides presentation" })).text,
      /slides_create/,
    );

    for (const args of [{ title: "Plan" }, { title: "Plan", dry_run: true }]) {
      for (
        const { error } of [
          await callTool(name, args),
          await callTool("feishu_call_write", { tool: name, arguments: args }),
        ]
      ) {
        assert.equal(error.message, "The demo does not cover slides.create_presentation.");
      }
    }
    assert.match((await callTool("wecom_kf_list_accounts", {})).error.hint, /needs a real WeCom tenant/);
    assert.equal(questionCount, 0);
  },
);
