import assert from "node:assert/strict";
import { IntlBridge } from "../../src/script/intl.ts";
import { getWasmUrl } from "../../src/script/wasm_url.ts";
import { createScriptFixture } from "../support/scripts.ts";

const loadQuickJs = async () => await WebAssembly.compile(await Deno.readFile(getWasmUrl()));

/** It has duplicates, and distinct texts that some collators treat as equal. */
const createTexts = (count) =>
  Array.from(
    { length: count },
    (_, index) => String.fromCharCode(0x4e00 + index * 7919 % 997) + "aA"[index % 2] + index * 31 % 12,
  );

Deno.test("a large sort has the host's order, with a linear number of host comparisons", async () => {
  const { runScript } = createScriptFixture({ loadQuickJs, app: { maxResultChars: 1e6 } });
  const { compareText } = IntlBridge.prototype;
  const textCount = 6000;
  let comparisonCount = 0;
  IntlBridge.prototype.compareText = function (...args) {
    comparisonCount++;
    return compareText.apply(this, args);
  };
  try {
    for (const options of [undefined, { numeric: true, sensitivity: "base" }]) {
      comparisonCount = 0;
      const { data } = await runScript(
        `return (${createTexts})(${textCount}).sort((a, b) => a.localeCompare(b, "zh", ${JSON.stringify(options)}))`,
      );
      assert.deepEqual(data.result, createTexts(textCount).sort(new Intl.Collator("zh", options).compare));
      assert.ok(comparisonCount < 3 * textCount, `${comparisonCount} host comparisons`);
    }
  } finally {
    IntlBridge.prototype.compareText = compareText;
  }
});

Deno.test("texts beyond the ranking limit are still sorted", async () => {
  const { data } = await createScriptFixture().runScript(`
    const texts = Array.from({ length: 600 }, (_, index) => String(1000 + index * 7 % 600).padEnd(4000, "x"));
    return texts.sort(new Intl.Collator().compare).every((text, index) => parseInt(text) === 1000 + index)`);
  assert.equal(data.result, true);
});

Deno.test("the host refuses to rank an oversized list from altered built-ins", async () => {
  const { error } = await createScriptFixture().runScript(`
    Map.prototype.keys = () => ["x".repeat(3e6)];
    for (let index = 0; index < 1000; index++) "a".localeCompare("b")`);
  assert.match(error.message, /texts to collate exceed/);
});
