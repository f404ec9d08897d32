import assert from "node:assert/strict";
import { choice, coded, id, integer, text } from "../../src/declaration/mod.ts";
import { AFFORDANCE, ENDPOINT_FACTS, generateProject, READ_TOOL, WRITE_TOOL } from "./fixture.ts";

const overrideReadTool = (overrides) => ({ tools: { "shop.get_order": { ...READ_TOOL, ...overrides } } });
const overrideWriteTool = (overrides) => ({ tools: { "shop.place_order": { ...WRITE_TOOL, ...overrides } } });
const overrideAffordance = (markdown) => ({ files: { "assets/acme/affordances/shop.place_order.md": markdown } });
const overrideWriteMethod = (method, overrides) => ({
  ...overrideWriteTool({
    calls: [`shop.v1.order.${method}`],
    params: READ_TOOL.params,
    example: READ_TOOL.example,
    ...overrides,
  }),
  endpoints: { [`shop.v1.order.${method}`]: ENDPOINT_FACTS, "shop.v1.order.create": undefined },
});
const overrideDecisions = (decisions) => ({ files: { "curation/acme/decisions.ts": { decisions } } });
const HANDLER_SOURCE = 'export const get: Handler<"shop.get_order"> = () => ({});';

const DIAGNOSTIC_CASES = [
  ["a module that throws", { files: { "curation/acme/bad.ts": new Error("boom") } }, "GEN000", /boom/],
  ["a type that does not parse", overrideReadTool({ handler: true, returns: "{ a: " }), "GEN000", /SyntaxError/],
  [
    "a call to an unknown method",
    overrideReadTool({ calls: ["shop.v1.order.gett"] }),
    "GEN001",
    /"shop.v1.order.get"\?/,
  ],
  [
    "a declaration of an unknown method",
    { endpoints: { "shop.v1.order.delte": ENDPOINT_FACTS } },
    "GEN001",
    /"shop.v1.order.delete"\?/,
  ],
  [
    "a parameter that the endpoint lacks",
    overrideReadTool({ params: { order: id().to("orderid") } }),
    "GEN002",
    /"order_id"\?/,
  ],
  ["a constant that the endpoint lacks", overrideWriteTool({ fixed: { colour: "red" } }), "GEN002", /colour/],
  [
    "a returned path that the response lacks",
    overrideReadTool({ returns: ["buyer.nmae"] }),
    "GEN003",
    /"buyer.name"\?/,
  ],
  ["an unknown view", overrideReadTool({ returns: ["note as Milis"] }), "GEN003", /"Millis"\?/],
  ["an unbound required field", overrideWriteTool({ params: {}, example: {} }), "GEN004", /body.note/],
  [
    "a required field bound to an optional parameter",
    overrideWriteTool({ params: { note: text().optional() } }),
    "GEN004",
    /body.note/,
  ],
  [
    "an identity that an endpoint does not accept",
    overrideReadTool({ identities: ["user"] }),
    "GEN005",
    /does not accept a user token/,
  ],
  ["a read that sends a POST", overrideWriteTool({ effect: "read", returns: ["order_id"] }), "GEN006", /is a POST/],
  ["a DELETE that is not high risk", overrideWriteMethod("delete"), "GEN006", /lowerRisk/],
  [
    "a danger word in a write that is not high risk",
    overrideWriteMethod("transfer"),
    "GEN006",
    /transfer makes the tool high risk/,
  ],
  ["a missing handler", overrideReadTool({ handler: true }), "GEN007", /Handler<"shop.get_order">/],
  [
    "a missing codec",
    overrideWriteTool({ params: { note: coded({ name: "x", yields: "string" }) } }),
    "GEN007",
    /Codec<"x">/,
  ],
  ["an orphaned handler", { files: { "handlers/acme/get.ts": HANDLER_SOURCE } }, "GEN008", /No tool uses this export/],
  [
    "two tools with the same wire name",
    { tools: { "shop_get.order": READ_TOOL } },
    "GEN009",
    /same as that of shop.get_order/,
  ],
  [
    "a tool declared twice",
    { files: { "curation/acme/z.ts": { tools: { "shop.get_order": READ_TOOL } } } },
    "GEN009",
    /also/,
  ],
  ["a reserved parameter name", overrideWriteTool({ params: { dry_run: text().to("note") } }), "GEN009", /dry_run/],
  [
    "two result fields with the same name",
    overrideReadTool({ returns: ["note", { note: "order_id" }] }),
    "GEN009",
    /"note"/,
  ],
  ["a name of 41 characters", { tools: { [`shop.${"x".repeat(36)}`]: READ_TOOL } }, "GEN010", /40 characters/],
  ["a numeric enum", overrideWriteTool({ params: { note: choice(["1", "2"]) } }), "GEN011", /numeric enum/],
  [
    "a property name that providers reject",
    overrideWriteTool({ params: { 备注: text().to("note") } }),
    "GEN011",
    /备注/,
  ],
  ["an example of the wrong type", overrideReadTool({ example: { order: 1 } }), "GEN012", /"order".*Expected "string"/],
  ["an example with an unknown name", overrideReadTool({ example: { order: "1", x: 1 } }), "GEN012", /additional/],
  ["no tools", { tools: { "shop.get_order": undefined, "shop.place_order": undefined } }, "GEN013", /no tools/],
  [
    "a call to an undeclared endpoint",
    overrideReadTool({ calls: ["shop.v1.order.list"] }),
    "GEN014",
    /identities and scopes/,
  ],
  [
    "a paginated list without pageSize",
    {
      ...overrideReadTool({ calls: ["shop.v1.order.list"], list: "items" }),
      endpoints: { "shop.v1.order.list": ENDPOINT_FACTS },
    },
    "GEN014",
    /pageSize/,
  ],
  ["an enum value that the endpoint lacks", overrideWriteTool({ fixed: { size: "xl" } }), "GEN015", /"s" \| "l"/],
  [
    "a string parameter bound to a number field",
    overrideWriteTool({ params: { note: text(), count: text().optional() } }),
    "GEN015",
    /expects number/,
  ],
  ["a group with a required member", overrideWriteTool({ oneOf: [["note"]] }), "GEN016", /not an optional parameter/],
  [
    "an unused endpoint declaration",
    { endpoints: { "shop.v1.order.delete": ENDPOINT_FACTS } },
    "GEN017",
    /No tool calls this endpoint/,
  ],
  ["an affordance without a section", overrideAffordance("Hungry.\n"), "GEN018", /has no section.*## Tips/],
  [
    "an asset whose name matches no tool",
    { files: { "assets/acme/affordances/README.md": "" } },
    "GEN019",
    /matches no tool/,
  ],
  [
    "a reference to an unknown tool",
    overrideAffordance(`${AFFORDANCE} See \`shop.get_orders\`.`),
    "GEN020",
    /"shop.get_order"\?/,
  ],
  [
    "phrasings for an unknown tool",
    { files: { "assets/acme/phrasings/shop.txt": "shop.get: a | b" } },
    "GEN020",
    /tool shop\.get\./,
  ],
  [
    "an affordance over the length limit",
    overrideAffordance(AFFORDANCE + "word ".repeat(100)),
    "GEN021",
    /Shorten it to 420/,
  ],
  ["a write without an affordance", overrideAffordance(undefined), "GEN022", /shop.place_order.md/],
  [
    "a tool in a forbidden area",
    overrideDecisions({ shop: { state: "forbidden", reason: "No." } }),
    "GEN023",
    /forbidden, but/,
  ],
  [
    "an area without a decision",
    overrideDecisions({ bank: { state: "deferred", reason: "Later." } }),
    "GEN023",
    /no decision/,
  ],
  [
    "a curated area without a tool",
    overrideDecisions({ shop: { state: "curated" }, bank: { state: "curated" } }),
    "GEN023",
    /No tool/,
  ],
  [
    'a "None." section',
    overrideAffordance(`${AFFORDANCE}## Tips\n\nNone.\n`),
    "GEN024",
    /"## Tips" contains only "None\."/,
  ],
  ["an empty section", overrideAffordance(`${AFFORDANCE}## Tips\n\n`), "GEN024", /"## Tips" is empty/],
  ["an unknown section", overrideAffordance(`${AFFORDANCE}## Notes\nHot.\n`), "GEN024", /"## Notes".*Tips/],
  ["a duplicate section", overrideAffordance(AFFORDANCE + AFFORDANCE), "GEN024", /Duplicate section "## When"/],
];

for (const [description, overrides, code, expectedMessage] of DIAGNOSTIC_CASES) {
  Deno.test(`${code} reports ${description}, and nothing is generated`, async () => {
    const { diagnostics, generated } = await generateProject(overrides);
    const actual = diagnostics.find((diagnostic) => diagnostic.code === code);
    assert.match(`${actual?.problem} ${actual?.fix}`, expectedMessage, JSON.stringify(diagnostics));
    assert.ok(actual.file && actual.subject && actual.fix);
    assert.equal(generated.size, 0);
  });
}

Deno.test("one run reports every error, each with its file and tool", async () => {
  const { diagnostics } = await generateProject({
    tools: {
      "shop.get_order": { ...READ_TOOL, returns: ["nope"] },
      "shop.place_order": { ...WRITE_TOOL, identities: ["user"] },
    },
  });
  assert.deepEqual(diagnostics.map(({ code, file, subject }) => [code, file, subject]), [
    ["GEN003", "curation/acme/shop.ts", "shop.get_order"],
    ["GEN005", "curation/acme/shop.ts", "shop.place_order"],
  ]);
});

Deno.test("lowerRisk overrides the minimum risk, and is recorded in the golden file", async () => {
  const { diagnostics, golden } = await generateProject(
    overrideWriteMethod("delete", { lowerRisk: "It only empties a basket." }),
  );
  assert.deepEqual(diagnostics, []);
  assert.match(golden.get("golden/acme/shop.json"), /"lower_risk": "It only empties a basket."/);
});

Deno.test("oneOf is stated in the description, and adds no keyword to the schema", async () => {
  const params = { note: text(), size: choice(["s", "l"]).optional(), count: integer().optional() };
  const { golden } = await generateProject(
    overrideWriteTool({ params, oneOf: [["size", "count"]], example: { note: "x", count: 1 } }),
  );
  const { description, parameters } = JSON.parse(golden.get("golden/acme/shop.json"))[1];
  assert.match(description, /Give exactly one of: size, count\./);
  assert.deepEqual(Object.keys(parameters), ["type", "properties", "required"]);
});

Deno.test("an affordance contributes only the sections that it has, in a fixed order", async () => {
  const { golden } = await generateProject(overrideAffordance("## Tips\nNone of it is `free`.\n## When\nHungry.\n"));
  const envelope = JSON.parse(golden.get("golden/acme/shop.json"))[1];
  assert.equal(envelope.description, "Place an order. When: Hungry. Tip: None of it is free.");
  assert.deepEqual(envelope["x-acme"].affordance, { when: "Hungry.", tips: "None of it is `free`." });
});

Deno.test("the order of declarations does not change the output", async () => {
  const tools = { "shop.place_order": WRITE_TOOL, "shop.get_order": READ_TOOL };
  const endpoints = { "shop.v1.order.create": ENDPOINT_FACTS, "shop.v1.order.get": ENDPOINT_FACTS };
  assert.deepEqual(
    await generateProject({ files: { "curation/acme/shop.ts": { tools, endpoints } } }),
    await generateProject(),
  );
});
