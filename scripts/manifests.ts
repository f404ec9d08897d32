/** The package's metadata: deno.json, package.json, tsconfig.npm.json, and the version reported to clients. */
export interface Manifests {
  deno: { name: string; version: string; license: string; exports: Record<string, string> };
  npm: Manifests["deno"] & { bin: Record<string, string>; dependencies: Record<string, string> };
  build: { compilerOptions: { outDir: string }; files: string[] };
  version: string;
}

/** Packages that must not be run-time dependencies, because users install their own versions. */
const FORBIDDEN_DEPENDENCY_PATTERN = /^(@larksuiteoapi\/|typescript$|ai$)/;

/** Returns a message for each value that differs from deno.json, and for each forbidden dependency. */
export function checkManifests({ deno, npm, build, version }: Manifests): string[] {
  const toOutputPath = (source = ""): string =>
    `${build.compilerOptions.outDir}/${source.slice(2).replace(/\.ts$/, ".js")}`;
  const subpaths = [...new Set([...Object.keys(deno.exports), ...Object.keys(npm.exports)])];
  const sources = Object.values(deno.exports).map((source) => source.slice(2));
  const comparisons: [what: string, found: string | undefined, expected: string | undefined][] = [
    ["package.json's name", npm.name, deno.name],
    ["package.json's version", npm.version, deno.version],
    ["package.json's license", npm.license, deno.license],
    ["src/utils/version.ts", version, deno.version],
    ["package.json's bin", Object.values(npm.bin).join(), toOutputPath(deno.exports["./cli"])],
    ["tsconfig.npm.json's files", build.files.toSorted().join(), sources.toSorted().join()],
    ...subpaths.map((path): typeof comparisons[number] => [
      `package.json's export ${path}`,
      npm.exports[path],
      deno.exports[path] && `./${toOutputPath(deno.exports[path])}`,
    ]),
  ];
  return [
    ...comparisons.filter(([, actual, expected]) => actual !== expected)
      .map(([label, actual = "missing", expected = "missing"]) =>
        `${label} is ${actual}; by deno.json it is ${expected}.`
      ),
    ...Object.keys(npm.dependencies).filter((name) => FORBIDDEN_DEPENDENCY_PATTERN.test(name))
      .map((name) => `${name} must not be a run-time dependency.`),
  ];
}
