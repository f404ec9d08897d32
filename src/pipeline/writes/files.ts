/**
 * The files that a plan uploads or saves. Only the approved bytes are ever sent.
 * @module
 */
import { conflict, createErrorFactory } from "../../core/errors.ts";
import type { FileOrigin, PlannedFile, WritePlan } from "../../core/plan.ts";
import type { FileSource } from "../../handler/local_files.ts";
import { runOperation } from "../../handler/operations.ts";
import { computeDigest } from "../../utils/digest.ts";
import { type CallContext, ExecutionState } from "../context.ts";
import { createHandlerContext, listCallerIdentities } from "../handler_context.ts";

/** A plan that runs in the call that made it needs no second download. */
const FILES_BY_PLAN = new WeakMap<WritePlan, readonly FileSource[]>();

const hashBytes = async (bytes: BufferSource): Promise<string> =>
  new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();

function readPart(file: FileSource, index: number, partSize: number): Promise<Uint8Array<ArrayBuffer>> {
  const [start, end] = [index * partSize, Math.min((index + 1) * partSize, file.size)];
  return file instanceof Blob ? file.slice(start, end).bytes() : file.read(start, end);
}

/** With `partSize`, only one part is in memory at a time. */
async function hashFile(file: FileSource, partSize?: number): Promise<Pick<PlannedFile, "digest" | "parts">> {
  if (!partSize) return { digest: await hashBytes(await readPart(file, 0, file.size)) };
  const digests: string[] = [];
  while (digests.length * partSize < file.size) {
    digests.push(await hashBytes(await readPart(file, digests.length, partSize)));
  }
  return { digest: await computeDigest(digests), parts: { size: partSize, digests } };
}

const createChangedError = ({ name }: PlannedFile): Error =>
  conflict(`The file "${name}" has changed since the write was planned.`, "Repeat the call to plan it again.");

export async function describeFile(file: FileSource, source?: FileOrigin, partSize?: number): Promise<PlannedFile> {
  const base64 = source ? undefined : (await readPart(file, 0, file.size)).toBase64();
  const type = file instanceof Blob ? file.type : "";
  return { name: file.name ?? "file", type, size: file.size, ...await hashFile(file, partSize), source, base64 };
}

export function retainFiles(plan: WritePlan, files: readonly FileSource[]): void {
  FILES_BY_PLAN.set(plan, files);
}

/** Runs the operation of `origin` as its identity, which may not be the one that writes. */
export async function fetchOrigin(
  { operation, input, identity }: FileOrigin,
  call: CallContext,
  execution = new ExecutionState(),
): Promise<FileSource> {
  if (identity && identity !== call.identity && !listCallerIdentities(call).includes(identity)) {
    throw createErrorFactory("policy", "identity_mismatch")(
      `The file must be read as ${identity}, which this caller cannot act as.`,
      "Repeat the call to plan it again.",
    );
  }
  const context = createHandlerContext({ ...call, identity: identity ?? call.identity }, execution);
  return await runOperation(operation, input, context) as FileSource;
}

/** Returns the plan's files. Throws a conflict if a file's source now has different bytes. */
export async function loadFiles(plan: WritePlan, call: CallContext): Promise<readonly FileSource[]> {
  const files: FileSource[] = [];
  for (const [index, planned] of plan.files.entries()) {
    const { name, type, digest, source, base64, parts } = planned;
    const retainedFile = FILES_BY_PLAN.get(plan)?.[index];
    const file = retainedFile instanceof Blob
      ? retainedFile
      : source
      ? await fetchOrigin(source, call)
      : new File([Uint8Array.fromBase64(base64!)], name, { type });
    if (file !== retainedFile && (await hashFile(file, parts?.size)).digest !== digest) {
      throw createChangedError(planned);
    }
    files.push(file);
  }
  return files;
}

/** Returns `file`, or its part `partIndex`, in memory. A part is checked again, because the disk may have changed. */
export async function loadContent(file: FileSource, planned: PlannedFile, partIndex?: number): Promise<Blob> {
  if (partIndex === undefined && file instanceof Blob) return file;
  const bytes = await readPart(file, partIndex ?? 0, planned.parts?.size ?? file.size);
  if (await hashBytes(bytes) !== (planned.parts?.digests[partIndex!] ?? planned.digest)) {
    throw createChangedError(planned);
  }
  return new File([bytes], planned.name);
}
