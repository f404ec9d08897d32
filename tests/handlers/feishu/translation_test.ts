import assert from "node:assert/strict";
import * as fc from "fast-check";
import { splitText } from "../../../handlers/feishu/ai/translate.ts";
import { createMockedToolkit } from "../../support/mock_routes.ts";

const translateText = (args) =>
  createMockedToolkit({}, { as: "tenant" }).call("ai.translate_text", { text: "Hi", to: "zh", ...args });

Deno.test("splitText returns well-formed chunks within the limit, and loses no text", async () => {
  const runs = fc.array(fc.tuple(fc.constantFrom("a", "😀", "好。", " ", "\n", "Hi. "), fc.nat(1200)));
  await fc.assert(
    fc.property(runs, (parts) => {
      const text = parts.map(([unit, count]) => unit.repeat(count)).join("");
      const chunks = splitText(text);
      assert.equal(chunks.join(""), text);
      assert.ok(chunks.every((chunk) => chunk.length <= 1000 && chunk.isWellFormed()));
    }),
    { seed: 7 },
  );
});

Deno.test("an unknown language or an empty translation is an error", async () => {
  assert.match((await translateText({})).error.message, /response has no language/);
  assert.match((await translateText({ from: "en" })).error.message, /response has no text/);
});

Deno.test("text that is already in the target language is returned unchanged", async () => {
  assert.equal(JSON.parse((await translateText({ from: "zh" })).summary).text, "Hi");
});
