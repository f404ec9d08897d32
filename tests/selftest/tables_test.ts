import assert from "node:assert/strict";
import { feishuSuite } from "../../src/selftest/feishu/mod.ts";
import { manifest } from "./support.ts";

const { assumptions, jobs, discovery, requiredFields, replyTypes, resourceKinds } = feishuSuite;
const findTool = (name) => manifest.tools.find((tool) => tool.name === name);

Deno.test("docs/selftest.md lists exactly the assumptions, each with its check", async () => {
  const [, section] = (await Deno.readTextFile("docs/selftest.md")).split(/^## Assumptions$/m);
  const rows = section.split(/^#/m)[0].split("\n").filter((line) => line.startsWith("| `"))
    .map((line) => line.split("|").slice(1, -1).map((cell) => cell.trim()));
  const expectedRows = assumptions.map((
    { name, statement, method, run, creates },
  ) => [`\`${name}\``, statement, !run ? "none" : creates ? "write" : "read", method]);
  assert.deepEqual(rows, expectedRows);
});

Deno.test("every unconfirmed endpoint of a preset's tool is an assumption", () => {
  const { tools, endpoints } = manifest.documentation;
  const missingIds = manifest.tools.filter(({ name }) => tools[name].presets)
    .flatMap(({ calls, lookups }) => [...calls, ...lookups])
    .filter((id) => endpoints[id].unconfirmed && !assumptions.some(({ name }) => name === id));
  assert.deepEqual([...new Set(missingIds)], []);
});

Deno.test("scenario names are unique, and every resource kind and its tools exist", () => {
  const scenarios = [...jobs, ...assumptions];
  assert.equal(new Set(scenarios.map(({ name }) => name)).size, scenarios.length);
  for (const kind of scenarios.flatMap(({ creates = [] }) => creates)) {
    assert.deepEqual(resourceKinds[kind].tools.filter((name) => !findTool(name)), []);
  }
});

Deno.test("discovery names only declared tools, parameters and result fields", () => {
  for (const [name, args] of Object.entries(discovery.arguments)) {
    assert.deepEqual(Object.keys(args).filter((key) => !findTool(name).params[key]), [], name);
  }
  for (const [name, field] of Object.values(discovery.sources).flat()) {
    assert.ok(findTool(name).returns.some(({ key }) => key === field), `${name} has no result field ${field}`);
  }
  assert.deepEqual([...discovery.excludedTools, ...discovery.optionalPartTools].filter((name) => !findTool(name)), []);
});

Deno.test("every required field is in its endpoint's declared reply type", () => {
  function getFieldType(parentType, segment) {
    const name = segment.replace("[]", "");
    const fields = replyTypes.definitions[parentType];
    const type = fields?.[name] ?? fields?.[`${name}!`];
    return segment === name ? type : type?.[0];
  }
  for (const [endpoint, paths] of Object.entries(requiredFields)) {
    const isUndeclared = (path) => path.split(".").reduce(getFieldType, replyTypes.endpoints[endpoint]) === undefined;
    assert.deepEqual(paths.filter(isUndeclared), [], endpoint);
  }
});
