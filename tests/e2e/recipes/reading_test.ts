import assert from "node:assert/strict";
import { countTokens } from "gpt-tokenizer";
import { connectTestClient } from "../../support/sandbox.ts";
import { runRecipeCalls } from "./mod.ts";
import { recipes } from "./reading.ts";

Deno.test("a posted PDF is read in two calls and under 1,000 tokens", async () => {
  await using session = await connectTestClient();
  const transcript = [];
  async function callAndRecord(name, args) {
    const { data, text, tips } = await session.call(name, args);
    transcript.push(JSON.stringify(args) + text + tips);
    return data;
  }
  const [, { name, text }] = await runRecipeCalls(recipes[0].calls, { ok: callAndRecord });
  assert.equal(name, "测试计划.pdf");
  assert.match(text, /^## Page 1 of 1\n\n.*test plan/i);
  assert.equal(transcript.length, 2);
  assert.ok(countTokens(transcript.join("\n")) <= 1000);
});
