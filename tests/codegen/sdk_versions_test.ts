import assert from "node:assert/strict";
import { generateFiles } from "../../src/codegen/mod.ts";
import { coded } from "../../src/declaration/mod.ts";
import { BUILD_PROFILE, createProject, ENDPOINT_FACTS, READ_TOOL } from "./fixture.ts";

/** Endpoint declarations that were valid for the base's SDK version, and the error that each has in the fixture's. */
const INCOMPATIBLE_ENDPOINTS = [
  ["a missing method", "shop.v1.order.refund", ENDPOINT_FACTS, /SDK has no such method/],
  ["a method without a type", "shop.v1.order.untyped", ENDPOINT_FACTS, /SDK has no such method/],
  ["a missing idempotency key field", "shop.v1.order.transfer", { ...ENDPOINT_FACTS, key: "uuid" }, /"uuid"/],
  ["different paging fields", "shop.v1.order.list", { ...ENDPOINT_FACTS, pageSize: 50 }, /paging fields/],
  ["a different HTTP method", "shop.v1.order.delete", { ...ENDPOINT_FACTS, reads: true }, /DELETE/],
];
const INCOMPATIBLE_FACTS = Object.fromEntries(INCOMPATIBLE_ENDPOINTS.map(([, id, facts]) => [id, facts]));

function generateExtension(baseEndpoints, tool = READ_TOOL) {
  const base = {
    tools: [],
    endpoints: { "shop.v1.order.get": ENDPOINT_FACTS, ...baseEndpoints },
    views: { Refund: { takes: "string", gives: "string", lookups: ["shop.v1.order.refund"] } },
    decisions: {},
    code: ["Codec:order", "View:Refund"],
  };
  const untypedRoute = { "shop.v1.order.untyped": { http: "GET", route: "/untyped" } };
  const sdk = {
    ...BUILD_PROFILE.sdk,
    capture: async () => ({ ...await BUILD_PROFILE.sdk.capture(), ...untypedRoute }),
  };
  const project = createProject({ tools: { "shop.get_order": tool }, endpoints: { "shop.v1.order.get": undefined } });
  return generateFiles(project, [{ ...BUILD_PROFILE, sdk, base: () => Promise.resolve({ base }) }]);
}

Deno.test("unused inherited endpoints that do not match the installed SDK do not affect the output", async () => {
  const generation = await generateExtension(INCOMPATIBLE_FACTS);
  assert.deepEqual(generation.diagnostics, []);
  assert.ok(generation.generated.has("generated/acme/domains/shop.ts"));
  assert.deepEqual(generation, await generateExtension({}));
});

for (const [description, id, , expectedProblem] of INCOMPATIBLE_ENDPOINTS) {
  Deno.test(`GEN025 reports ${description} on the tool whose codec uses the endpoint`, async () => {
    const order = coded({ name: "order", yields: "string", lookups: [id] }).to("order_id");
    const { diagnostics, generated } = await generateExtension(INCOMPATIBLE_FACTS, { ...READ_TOOL, params: { order } });
    const errors = diagnostics.filter(({ code }) => code === "GEN025");
    assert.deepEqual(errors.map(({ file, subject }) => [file, subject]), [["curation/acme/shop.ts", "shop.get_order"]]);
    assert.ok(errors[0].problem.includes(id));
    assert.match(errors[0].problem, expectedProblem);
    assert.equal(generated.size, 0);
  });
}

Deno.test("GEN025 reports a missing method that a tool calls directly or through a view", async () => {
  for (const overrides of [{ calls: ["shop.v1.order.refund"] }, { returns: ["note as Refund"] }]) {
    const { diagnostics } = await generateExtension(INCOMPATIBLE_FACTS, { ...READ_TOOL, ...overrides });
    assert.deepEqual(diagnostics.map(({ code, subject }) => [code, subject]), [["GEN025", "shop.get_order"]]);
  }
});

Deno.test("an inherited manual endpoint stays valid when the installed SDK has the method", async () => {
  const facts = { ...ENDPOINT_FACTS, manual: "GET /v0/orders/:order_id", reply: "{ order: { note: string } }" };
  const { diagnostics, golden } = await generateExtension({ "shop.v1.order.get": facts });
  assert.deepEqual(diagnostics, []);
  assert.equal(JSON.parse(golden.get("golden/acme/shop.json"))[0]["x-acme"].calls[0].route, "/v0/orders/:order_id");
});
