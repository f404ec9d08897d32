import type { FileSystem } from "../core/file_system.ts";
import type { Env } from "../core/settings.ts";
import { readVariable } from "./variables.ts";

/**
 * Creates the file system for `FEISHU_FILE_DIRECTORIES`, or returns undefined if that is unset. The implementation is
 * imported on first use, because `node:fs` adds 10 ms to a start-up on Deno.
 */
export function createLocalFileSystem(env: Env): FileSystem | undefined {
  const pathList = readVariable(env, "FEISHU_FILE_DIRECTORIES");
  if (!pathList) return;
  const loadFileSystem = async (): Promise<FileSystem> => {
    const { delimiter } = await import("node:path");
    const directories = pathList.split(delimiter).map((directory) => directory.trim()).filter(Boolean);
    return (await import("../host/file_system.ts")).createFileSystem({ directories, env });
  };
  return {
    openFile: async (path) => (await loadFileSystem()).openFile(path),
    getStatus: async (path) => (await loadFileSystem()).getStatus(path),
    writeFile: async (expected, content) => (await loadFileSystem()).writeFile(expected, content),
  };
}
