/**
 * Plans and runs the steps that save local files.
 * @module
 */
import { invalid } from "../../core/errors.ts";
import type { PathStatus } from "../../core/file_system.ts";
import { isSaveStep, type SaveStep, type Step } from "../../core/plan.ts";
import type { AnyContext } from "../../handler/context.ts";
import { readWholeFile, requireFileSystem } from "../../handler/local_files.ts";
import { defineOperation } from "../../handler/operations.ts";
import type { CallContext } from "../context.ts";
import { fetchOrigin } from "./files.ts";

/** The resource that every save locks, with its path as the content key. */
const LOCK_ID = "local_files";

const readPathStatus = defineOperation(
  "local.read_path_status",
  (path: string, context: AnyContext) => requireFileSystem(context).getStatus(path),
);

/** Whether one of `steps` replaces an existing local file. That is high risk, whatever the tool declares. */
export const hasOverwrite = (steps: readonly Step[]): boolean =>
  steps.some((step) => isSaveStep(step) && step.destination.version !== undefined);

/** Resolves `path`, locks it, and makes its status a precondition. `plannedPaths` holds the plan's earlier paths. */
export async function reserveDestination(
  path: string,
  plannedPaths: Set<string>,
  context: AnyContext,
): Promise<PathStatus> {
  const status = await readPathStatus.run(path, context);
  if (status.isDirectory || /[\\/]$/.test(path)) {
    throw invalid(`${status.path} is a directory.`, "Pass a path that ends with the file's name.");
  }
  if (plannedPaths.has(status.path)) throw invalid(`${status.path} would be saved twice.`, "Use distinct paths.");
  plannedPaths.add(status.path);
  context.plan.lock(LOCK_ID, [status.path]);
  context.plan.expect(readPathStatus, status.path, status);
  return status;
}

/** Requests a download only for its headers, so that a missing file fails before approval. */
export async function probeDownload(
  source: SaveStep["source"] & object,
  call: CallContext,
): Promise<{ size?: number; mediaType: string }> {
  let headers: Headers | undefined;
  const receiveFile = async (response: Response): Promise<File> => {
    headers = response.headers;
    await response.body?.cancel();
    return new File([], "");
  };
  const { size } = await fetchOrigin(source, { ...call, receiveFile });
  if (!headers) return { size, mediaType: "" };
  const hasSize = headers.has("content-length") && !headers.has("content-encoding");
  return {
    size: hasSize ? Number(headers.get("content-length")) : undefined,
    mediaType: headers.get("content-type")?.split(";")[0].toLowerCase() ?? "",
  };
}

/** Saves `content`, or else streams the step's source to the disk. */
export async function saveFile(
  { destination, source }: SaveStep,
  content: Blob | string | undefined,
  call: CallContext,
): Promise<{ path: string; bytes: number }> {
  const fileSystem = requireFileSystem({ fileSystem: call.toolkit.fileSystem, app: call.app });
  let bytes: number | undefined;
  const receiveFile = async ({ body }: Response): Promise<File> => {
    bytes = await fileSystem.writeFile(destination, body ?? new Blob().stream());
    return new File([], "");
  };
  const file = source ? await readWholeFile(await fetchOrigin(source, { ...call, receiveFile })) : new Blob([content!]);
  bytes ??= await fileSystem.writeFile(destination, file.stream());
  return { path: destination.path, bytes };
}
