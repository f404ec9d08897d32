import assert from "node:assert/strict";
import { checkImports } from "../../scripts/layers.ts";

const checkSources = (sources) => checkImports(new Map(Object.entries(sources)));

for (
  const [file, source, expectedViolation] of [
    ["src/core/a.ts", 'import { x } from "../../generated/acme/registry.ts";', /"core" may not depend on "generated"/],
    ["src/core/a.ts", 'import type { X } from "../pipeline/a.ts";', /"core" may not depend on "pipeline"/],
    ["curation/acme/a.ts", 'import type { X } from "../../src/core/a.ts";', /"curation" may not depend on "core"/],
    ["handlers/acme/a.ts", 'import { x } from "../../src/http/a.ts";', /"handlers" may not depend on "http"/],
    ["mod.ts", 'export * from "./src/codegen/mod.ts";', /"library entry" may not depend on "codegen"/],
    ["deploy/a.ts", 'await import("../tests/a.ts");', /"deploy" may not depend on "tests"/],
    ["handlers/acme/a.ts", 'await import("@larksuiteoapi/node-sdk");', /node-sdk, which is restricted/],
    ["src/core/a.ts", 'import { parse } from "@babel/parser";', /@babel\/parser, which is restricted/],
    ["src/sandbox/a.ts", 'import "node:fs";', /uses node:fs, but is not a host module/],
    ["src/codegen/a.ts", "Deno.readTextFile(path);", /uses Deno, but is not a host module/],
    ["src/codegen/a.ts", "// As Feishu does.", /mentions "Feishu"/],
    ["src/pipeline/a.ts", 'if (name === "wecom") skip();', /mentions "wecom"/],
    ["extra/a.ts", "", /belongs to no layer/],
  ]
) {
  Deno.test(`the import check rejects \`${source}\` in ${file}`, () => {
    assert.match(checkSources({ [file]: source }).join(), expectedViolation);
  });
}

Deno.test("the import check allows a generated domain to load its handlers", () => {
  const source = 'load(() => import("../../../handlers/acme/a.ts"));';
  assert.deepEqual(checkSources({ "generated/acme/domains/a.ts": source }), []);
});

for (const directory of ["src/core", "src/sandbox", "handlers/acme", "scripts", "tests"]) {
  Deno.test(`the import check reports a cycle in ${directory}, including type-only and dynamic imports`, () => {
    const [a, b, c] = ["a", "b", "c"].map((name) => `${directory}/${name}.ts`);
    const sources = { [a]: 'import "./b.ts";', [b]: 'import type { C } from "./c.ts";', [c]: 'import("./a.ts");' };
    assert.deepEqual(checkSources(sources), [`Import cycle: ${a} -> ${b} -> ${c} -> ${a}`]);
    assert.deepEqual(checkSources({ ...sources, [c]: "" }), []);
  });
}
