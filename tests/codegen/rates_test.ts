import assert from "node:assert/strict";
import { generateFiles } from "../../src/codegen/mod.ts";
import { addRateLimit, GET } from "./drift/overrides.ts";
import { BUILD_PROFILE, createProject, generateProject } from "./fixture.ts";

const ORDERS_LIMIT = { name: "orders", windows: [{ count: 5, seconds: 1 }] };

/** Returns the limits of the endpoints of the read tool and of the write tool. */
function readRates({ diagnostics, golden }) {
  assert.deepEqual(diagnostics, []);
  return JSON.parse(golden.get("golden/acme/shop.json")).map((tool) => tool["x-acme"].calls[0].rates);
}

Deno.test("a limit applies to the endpoints that its patterns match, and tolerates undeclared SDK methods", async () => {
  const compileRates = async (...endpoints) => readRates(await generateProject(addRateLimit({ endpoints })));
  assert.deepEqual(await compileRates("shop.v1.order.{get, delete}"), [[ORDERS_LIMIT], undefined]);
  assert.deepEqual(await compileRates("shop.v1.*", GET), [[ORDERS_LIMIT], [ORDERS_LIMIT]]);
});

for (
  const [description, limit, code, expectedMessage] of [
    ["an id that the SDK lacks", { endpoints: ["shop.v1.order.{get,delte}"] }, "GEN001", /"shop.v1.order.delete"\?/],
    ["a wildcard without a match", { endpoints: ["bank.*"] }, "GEN001", /bank\.\* matches no/],
    ["an unknown key field", { keyField: "orderid" }, "GEN002", /shop.v1.order.get.*"order_id"\?/],
    ["no window", { perSecond: undefined }, "GEN014", /no window/],
    ["a count of 0", { perMinute: 0 }, "GEN016", /`perMinute` is 0/],
    ["a separator without a key field", { separator: "|" }, "GEN016", /without `keyField`/],
  ]
) {
  Deno.test(`${code} reports a rate limit with ${description}`, async () => {
    const { diagnostics } = await generateProject(addRateLimit(limit));
    assert.deepEqual(diagnostics.map(({ code, file, subject }) => [code, file, subject]), [
      [code, "curation/acme/rates.ts", "orders"],
    ]);
    assert.match(`${diagnostics[0].problem} ${diagnostics[0].fix}`, expectedMessage);
  });
}

Deno.test("an extension inherits the limits that match its SDK, and can replace one by name", async () => {
  const { generated } = await generateProject(addRateLimit({}));
  const source = generated.get("generated/acme/base.ts").replace(/^import type.*/m, "").replace(": Base", "");
  const { base: { rates } } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const outdated = { perSecond: 1, keyField: "removed_field", endpoints: [GET, "shop.v1.order.removed"] };
  const base = { tools: [], endpoints: {}, views: {}, decisions: {}, code: [], rates: { ...rates, outdated } };
  const compileRates = async (overrides) =>
    readRates(
      await generateFiles(createProject(overrides), [{ ...BUILD_PROFILE, base: () => Promise.resolve({ base }) }]),
    );
  assert.deepEqual(await compileRates(), [[ORDERS_LIMIT], undefined]);
  assert.deepEqual((await compileRates(addRateLimit({ perSecond: 9 })))[0].map(({ windows }) => windows), [[{
    count: 9,
    seconds: 1,
  }]]);
});
