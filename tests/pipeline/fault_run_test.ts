import assert from "node:assert/strict";
import { createTempDirectory } from "../support/oauth.ts";

Deno.test("10,000 calls with injected faults cause no duplicate write, false success, secret leak or heap growth", async () => {
  await using directory = await createTempDirectory();
  const args = ["run", "-ERW", "--v8-flags=--expose-gc", new URL("fault_run.ts", import.meta.url).href, directory.path];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  const { states, faults, heapSizes, ...counts } = JSON.parse(new TextDecoder().decode(stdout));
  assert.deepEqual(counts, { duplicates: 0, falseSuccesses: 0, falseFailures: 0, leaks: 0, records: 10_000 });
  assert.ok(
    Object.keys(faults).length === 9 && Object.values(faults).every((count) => count > 100),
    JSON.stringify(faults),
  );
  assert.ok(states.done > 8000 && states.unknown > 0 && states.error > 0, JSON.stringify(states));
  assert.ok(heapSizes.at(-1) - heapSizes[1] < 1, `the heap grew, in MiB: ${heapSizes}`);
});
