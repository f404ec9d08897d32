import assert from "node:assert/strict";
import { detectDrift } from "../../../src/codegen/drift/mod.ts";
import { getNodeName, parseModule } from "../../../src/codegen/parse_types.ts";
import { createEnvelopes } from "../../../src/codegen/reports/envelope.ts";
import { generateProject } from "../fixture.ts";
import { ENDPOINT_CASES } from "./endpoint_cases.ts";
import { TOOL_CASES } from "./tool_cases.ts";

const DRIFT_CASES = [...TOOL_CASES, ...ENDPOINT_CASES];

/** Reads the field names of an interface from its source, so that these tests include fields that are added later. */
function readInterfaceFields(file, name) {
  const source = Deno.readTextFileSync(new URL(`../../../src/declaration/${file}`, import.meta.url));
  const { declaration } = parseModule(source).find(({ declaration }) => declaration?.id?.name === name);
  return declaration.body.body.map(({ key }) => getNodeName(key));
}

async function generateGolden(overrides) {
  const { diagnostics, golden } = await generateProject(overrides);
  assert.deepEqual(diagnostics, []);
  return golden;
}

const formatDrift = ({ widens, subject, description }) =>
  `${widens ? "WIDENS" : "changes"} ${subject.startsWith("shop.") ? "" : `${subject}: `}${description}`;

for (const [field, reviewed, declared, expectedLine] of DRIFT_CASES) {
  Deno.test(`a change to ${field} is reported: ${expectedLine}`, async () => {
    const lines = detectDrift(await generateGolden(reviewed), await generateGolden(declared)).map(formatDrift);
    assert.ok(lines.includes(expectedLine), lines.join("\n"));
  });
}

Deno.test("every field of the declaration DSL has a drift case", () => {
  const interfacesByFile = {
    "tools.ts": [
      "CommonDeclaration",
      "ReadDeclaration",
      "WriteDeclaration",
      "EndpointFacts",
      "PagingFacts",
      "RateLimit",
    ],
    "params.ts": ["ParamDeclaration", "CodecDeclaration"],
    "returns.ts": ["ViewDeclaration"],
  };
  const fields = Object.entries(interfacesByFile).flatMap(([file, names]) =>
    names.flatMap((name) => readInterfaceFields(file, name).map((field) => `${name}.${field}`))
  );
  assert.deepEqual(fields.filter((field) => !DRIFT_CASES.some(([caseField]) => caseField === field)), [
    // It has only one value.
    "ReadDeclaration.effect",
    // These two only type the handlers' code. A cast that follows from `yields` is in the golden files.
    "CodecDeclaration.yields",
    "ViewDeclaration.takes",
  ]);
});

/** Returns the golden files for a minimal manifest. `overrides` maps an interface's name to fields of that spec. */
function createGolden(overrides = {}) {
  const paging = { items: ["items"], cursor: ["query", "cursor"], ...overrides.PagingSpec };
  const endpoint = { id: "get", http: "GET", route: "/", identities: [], scopes: [], paging };
  const tool = {
    name: "shop.get_order",
    description: "Get an order.",
    risk: "read",
    identities: [],
    inputSchema: {},
    outputSchema: {},
    params: { order: { kind: "id", ...overrides.ParamSpec } },
    calls: ["get"],
    lookups: [],
    returns: [{ key: "note", ...overrides.FieldSpec }],
    ...overrides.ToolSpec,
  };
  const envelopes = createEnvelopes({
    platform: "acme",
    tools: [tool],
    endpoints: { get: { ...endpoint, ...overrides.EndpointSpec }, marker: { ...endpoint, id: "marker" } },
    documentation: { tools: { [tool.name]: {} }, endpoints: {} },
  });
  return new Map([["golden/acme/shop.json", JSON.stringify(envelopes)]]);
}

/** Values for the fields that cannot hold `["marker"]`. */
const MARKER_VALUES = {
  "ToolSpec.name": "shop.marker",
  "ToolSpec.returns": [{ key: "marker" }],
  "ToolSpec.header": [{ key: "marker" }],
  "ToolSpec.partialIf": [["marker"]],
  "EndpointSpec.paging": { items: ["marker"] },
  "EndpointSpec.rates": [{ name: "marker", windows: [] }],
  "ParamSpec.bind": [{ at: ["marker"] }],
  "FieldSpec.fields": [{ key: "marker" }],
};

for (const name of ["ToolSpec", "EndpointSpec", "PagingSpec", "ParamSpec", "FieldSpec"]) {
  Deno.test(`every field of ${name} is in the golden files, and a change to it is drift`, () => {
    const fields = readInterfaceFields("compiled.ts", name);
    assert.ok(fields.length > 5);
    for (const field of fields) {
      const golden = createGolden({ [name]: { [field]: MARKER_VALUES[`${name}.${field}`] ?? ["marker"] } });
      assert.match(golden.get("golden/acme/shop.json"), /marker/, field);
      assert.notDeepEqual(detectDrift(createGolden(), golden), [], field);
    }
  });

  Deno.test(`a new field of ${name} is reported as widening, before a change that is not`, () => {
    const overrides = { ToolSpec: { description: "Fetch it." } };
    overrides[name] = { ...overrides[name], retryCount: 3 };
    const [first, second] = detectDrift(createGolden(), createGolden(overrides)).map(formatDrift);
    assert.match(first, /^WIDENS .*retry(_c|C)ount set to 3$/);
    assert.equal(second, 'changes description is now "Fetch it."');
  });
}

Deno.test("only arrays of envelopes are directly in a platform's golden directory", async () => {
  const golden = await generateGolden({
    files: { "curation/acme/z.ts": { decisions: { shop: { state: "curated" } } } },
  });
  assert.deepEqual([...golden.keys()], [
    "golden/acme/shop.json",
    "golden/acme/guides/shop.md",
    "golden/acme/discovery/routing.json",
    "golden/acme/discovery/decisions.json",
  ]);
  const facts = JSON.parse(golden.get("golden/acme/shop.json"))[1]["x-acme"];
  const publishedKeys = "risk undo identities presets keywords example calls output_schema sources affordance";
  assert.deepEqual(publishedKeys.split(" ").filter((key) => !(key in facts)), []);
});

Deno.test("a golden file shows a short value on one line with its key", async () => {
  const text = (await generateGolden()).get("golden/acme/shop.json");
  assert.match(
    text,
    /^.*"order": \{ "kind": "id", "required": true, "bind": \[\{ "at": \["path", "order_id"\] \}\] \}/m,
  );
});

Deno.test("golden files from an earlier release, without the spec fields, are compared without an error", async () => {
  const declared = await generateGolden();
  const envelopes = JSON.parse(declared.get("golden/acme/shop.json"));
  for (const key of ["params", "returns", "uses", "title", "from"]) delete envelopes[0]["x-acme"][key];
  const lines = detectDrift(new Map([["golden/acme/shop.json", JSON.stringify(envelopes)]]), declared).map(formatDrift);
  assert.ok(lines.includes("WIDENS parameter order: binding set to path.order_id"), lines.join("\n"));
});
