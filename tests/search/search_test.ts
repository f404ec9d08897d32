/**
 * The requests were written by a model that saw only each tool's name and first sentence, and are model-labelled. Half
 * are Chinese. Tune only on `tuning.jsonl`, and never inspect the failures in `held_out.jsonl`.
 */
import assert from "node:assert/strict";
import { createTestToolkit } from "../support/sandbox.ts";

for (const dataset of ["tuning", "held_out"]) {
  Deno.test(`search ranks an expected tool in the top five for 95% of the ${dataset} requests`, async () => {
    const lines = (await Deno.readTextFile(new URL(`${dataset}.jsonl`, import.meta.url))).trim().split("\n");
    const { toolkit } = createTestToolkit();
    const ranks = [];
    for (const { request, tools } of lines.map((line) => JSON.parse(line))) {
      const { data } = await toolkit.call("feishu.tool_search", { query: request });
      ranks.push(data.tools.findIndex(({ name }) => tools.some((tool) => tool.replace(".", "_") === name)));
    }
    const topOneCount = ranks.filter((rank) => rank === 0).length;
    const topFiveCount = ranks.filter((rank) => rank >= 0).length;
    console.log(`${dataset}: of ${ranks.length}, ${topFiveCount} in the top five and ${topOneCount} first`);
    assert.ok(ranks.length >= 100 && topFiveCount >= 0.95 * ranks.length);
  });
}
