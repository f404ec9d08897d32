import assert from "node:assert/strict";
import { checkCommittedFiles, generateFiles } from "../../src/codegen/mod.ts";
import { summarizeTestReport } from "../../scripts/test_count.ts";
import { integer } from "../../src/declaration/mod.ts";
import { BUILD_PROFILE, createProject, ENDPOINT_FACTS, generateProject, READ_TOOL, WRITE_TOOL } from "./fixture.ts";

const HIGH_RISK_TOOLS = { "shop.place_order": { ...WRITE_TOOL, effect: "high-risk-write" } };
const baseline = await generateProject({ tools: HIGH_RISK_TOOLS });
const COMMITTED_FILES = Object.fromEntries([...baseline.generated, ...baseline.golden]);

async function checkProject({ tools, endpoints, files }) {
  const project = createProject({
    tools: { ...HIGH_RISK_TOOLS, ...tools },
    endpoints,
    files: { ...COMMITTED_FILES, ...files },
  });
  return await checkCommittedFiles(project, await generateFiles(project, [BUILD_PROFILE]));
}

Deno.test("the gate passes output that is up to date", async () => assert.deepEqual(await checkProject({}), []));

Deno.test("the gate reports stale, missing and orphaned output", async () => {
  const files = { "generated/acme/registry.ts": "//", "generated/acme/tools.ts": undefined, "generated/acme/x.ts": "" };
  assert.deepEqual(await checkProject({ files }), [
    "generated/acme/registry.ts is stale",
    "generated/acme/tools.ts is missing",
    "generated/acme/x.ts is orphaned",
    "Run the generator without --check.",
  ]);
});

Deno.test("the gate describes each change, and lists widening changes first", async () => {
  const lines = await checkProject({
    tools: {
      "shop.get_order": { ...READ_TOOL, description: "Fetch it.", returns: ["note", "buyer"] },
      "shop.place_order": {
        ...WRITE_TOOL,
        params: { ...WRITE_TOOL.params, count: integer() },
        example: { note: "x", count: 1 },
      },
      "shop.show_order": READ_TOOL,
    },
    endpoints: { "shop.v1.order.get": { ...ENDPOINT_FACTS, as: "both", scopes: ["order:read", "order:all"] } },
  });
  assert.deepEqual(lines.slice(0, 12), [
    "WIDENS  shop.get_order: identity widened to user",
    "WIDENS  shop.get_order: scope widened to order:all",
    "WIDENS  shop.get_order: field newly returned: buyer, buyer.name, buyer.phone",
    "WIDENS  shop.place_order: risk lowered from high-risk-write to write",
    "WIDENS  shop.place_order: parameter count: binding set to body.count",
    "WIDENS  shop.place_order: destructive flag removed (was true)",
    "WIDENS  shop.show_order: tool added (read)",
    'changes shop.get_order: description is now "Fetch it."',
    "changes shop.place_order: parameter added: count",
    "changes shop.place_order: parameter now required: count",
    'changes shop.place_order: example changed from {"note":"tea"} to {"note":"x","count":1}',
    "If these changes are intended, run the generator with --golden, and commit the diff.",
  ]);
});

Deno.test("the gate reports a field that keeps its name and changes its source", async () => {
  const [line] = await checkProject({
    tools: { "shop.get_order": { ...READ_TOOL, returns: [{ note: "buyer.phone" }] } },
  });
  assert.equal(line, "WIDENS  shop.get_order: field note now comes from buyer.phone");
});

Deno.test("the gate reports a missing, malformed, reformatted or orphaned golden file", async () => {
  const path = "golden/acme/shop.json";
  assert.match((await checkProject({ files: { [path]: undefined } }))[0], /tool added/);
  assert.match((await checkProject({ files: { [path]: "{}" } }))[0], /tool added/);
  assert.equal((await checkProject({ files: { [path]: "<<<<<<< HEAD" } }))[0], `${path} is stale`);
  assert.equal((await checkProject({ files: { [path]: ` ${COMMITTED_FILES[path]}` } }))[0], `${path} is stale`);
  assert.equal(
    (await checkProject({ files: { "golden/acme/notes.txt": "" } }))[0],
    "golden/acme/notes.txt is orphaned",
  );
});

Deno.test("the gate fails when no test ran", () => {
  assert.throws(() => summarizeTestReport("<testsuites></testsuites>"), /No test ran/);
  assert.throws(() => summarizeTestReport("<testcase><skipped/></testcase>"), /No test ran/);
  assert.equal(summarizeTestReport("<testcase/><testcase><failure/></testcase>"), "1 passed, 1 failed, 0 skipped");
});

Deno.test("the generator prints its usage for an unknown argument", async () => {
  const { code, stderr } = await new Deno.Command(Deno.execPath(), { args: ["run", "-A", "gen.ts", "--gold"] })
    .output();
  assert.equal(code, 2);
  assert.match(new TextDecoder().decode(stderr), /Unknown argument "--gold"[^]*Usage:/);
});
