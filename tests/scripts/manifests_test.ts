import assert from "node:assert/strict";
import { checkManifests } from "../../scripts/manifests.ts";

const SHARED = { name: "@a/b", version: "1.0.0", license: "MIT" };
const agreeing = () => ({
  deno: { ...SHARED, exports: { ".": "./mod.ts", "./cli": "./cli.ts" } },
  npm: {
    ...SHARED,
    exports: { ".": "./out/mod.js", "./cli": "./out/cli.js" },
    bin: { b: "out/cli.js" },
    dependencies: {},
  },
  build: { compilerOptions: { outDir: "out" }, files: ["cli.ts", "mod.ts"] },
  version: "1.0.0",
});

Deno.test("each way that the manifests can differ is named", () => {
  assert.deepEqual(checkManifests(agreeing()), []);
  const changes = [
    [({ npm }) => npm.name = "b", /name is b; by deno.json it is @a\/b/],
    [({ npm }) => npm.version = "1.0.1", /version is 1.0.1/],
    [({ npm }) => npm.license = "ISC", /license is ISC/],
    [(all) => all.version = "0.9.0", /version.ts is 0.9.0/],
    [({ npm }) => npm.bin.b = "cli.ts", /bin is cli.ts/],
    [({ npm }) => delete npm.exports["."], /export \. is missing/],
    [({ npm }) => npm.exports["./x"] = "./out/x.js", /export \.\/x .* it is missing/],
    [({ build }) => build.files.pop(), /files is cli.ts;/],
    [({ npm }) => npm.dependencies["@larksuiteoapi/node-sdk"] = "1", /must not be a run-time dependency/],
  ];
  for (const [change, expected] of changes) {
    const manifests = agreeing();
    change(manifests);
    assert.match(checkManifests(manifests).join(), expected);
  }
});
