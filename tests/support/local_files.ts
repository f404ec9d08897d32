import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createFileSystem } from "../../src/host/file_system.ts";

export const PNG = Uint8Array.fromBase64(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
);

/**
 * Creates a temporary `root` with `files` in its allowed subdirectory `home`, which is also `~`. A name that starts with
 * `../` is outside it. Use it with `using`.
 */
export function createLocalFiles(files = {}, getEnv = (_home) => ({})) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "local-files-")));
  const home = join(root, "home");
  const getPath = (name) => join(home, name);
  function writeFile(name, content) {
    mkdirSync(dirname(getPath(name)), { recursive: true });
    writeFileSync(getPath(name), content);
  }
  mkdirSync(home);
  for (const [name, content] of Object.entries(files)) writeFile(name, content);
  return {
    root,
    home,
    getPath,
    writeFile,
    fileSystem: createFileSystem({ directories: [home], env: { HOME: home, ...getEnv(home) } }),
    [Symbol.dispose]: () => rmSync(root, { recursive: true }),
  };
}
