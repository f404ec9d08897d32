import assert from "node:assert/strict";
import { registry } from "../../generated/feishu/registry.ts";
import { FEISHU, registerToolCases } from "../support/cases.ts";

const casesDirectory = new URL("feishu/", import.meta.url);
const tables = [...Deno.readDirSync(casesDirectory)].map(({ name }) => import(new URL(name, casesDirectory).href));
const cases = (await Promise.all(tables)).flatMap((table) => table.cases);

registerToolCases(FEISHU, cases);

Deno.test("every Feishu tool has a request case and an invalid input case", () => {
  const covered = new Set(cases.filter(({ invalidInput }) => invalidInput).map(({ tool }) => tool));
  // The discovery tools send no request, and are tested in tests/search.
  const untested = Object.keys(registry.contracts).filter((name) =>
    !covered.has(name) && !/^(feishu|knowledge)\./.test(name)
  );
  assert.deepEqual(untested, []);
});
