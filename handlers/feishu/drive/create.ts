import { invalid } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { createTextFile } from "../shared/files.ts";
import { grantRequesterAccess, type RequesterAccessContext } from "../shared/requester_access.ts";
import { MAX_SINGLE_REQUEST_BYTES, openUpload, planUpload } from "../shared/uploads.ts";
import type { Api, Context, Handler } from "../types.ts";
import {
  computeFileDigest,
  type CreatedDocument,
  type CreatedEntry,
  type CreatedUpload,
  type DocumentEndpoint,
  type FolderEndpoint,
  isDocumentUnchanged,
  isFolderUnchanged,
  isUploadUnchanged,
  type UploadEndpoint,
} from "./created_entries.ts";
import { addDeleteStep, type DeleteEndpoint } from "./move.ts";

type CopyableType = NonNullable<Api["drive.v1.file.copy"]["request"]["body"]["type"]>;

const MAX_NAME_BYTES = 256;
const MISSING_TOKEN_HINT = "Check the folder for the new entry before retrying.";

function checkNameLength(name: string): void {
  const byteCount = new TextEncoder().encode(name).length;
  if (byteCount <= MAX_NAME_BYTES) return;
  throw invalid(
    `name has ${byteCount} UTF-8 bytes, more than ${MAX_NAME_BYTES}.`,
    "A Chinese character takes 3 bytes.",
  );
}

async function fetchRootFolderToken(context: Context<"drive.explorer.rootFolder.meta">): Promise<string> {
  const { token } = await context.call("drive.explorer.rootFolder.meta", {});
  context.plan.show("folder", { label: "root_folder" });
  return requireField(token, "token for the caller's root folder", "Pass folder.");
}

async function shareCreatedEntry(
  type: CopyableType | "folder",
  token: string,
  context: RequesterAccessContext,
): Promise<{ token: string; url: string; shared_with?: string }> {
  return { token, ...await grantRequesterAccess({ type, token }, context) };
}

export function deleteIfUnchanged(entry: CreatedEntry, isUnchanged: boolean, context: Context<DeleteEndpoint>): void {
  const subject = { id: entry.token, name: entry.title };
  if (!isUnchanged) return context.plan.skipUndo(subject);
  context.plan.note("moves_to_trash", { name: subject });
  addDeleteStep(entry, context);
}

const deleteUpload = defineOperation(
  "drive.delete_upload",
  async (file: CreatedUpload, context: Context<UploadEndpoint | DeleteEndpoint>) =>
    deleteIfUnchanged(file, await context.plan.watch(isUploadUnchanged, file), context),
);

const deleteFolder = defineOperation(
  "drive.delete_folder",
  async (folder: CreatedEntry, context: Context<FolderEndpoint | DeleteEndpoint>) =>
    deleteIfUnchanged(folder, await context.plan.watch(isFolderUnchanged, folder), context),
);

const deleteCopy = defineOperation(
  "drive.delete_copy",
  async (copy: CreatedDocument, context: Context<DocumentEndpoint | DeleteEndpoint>) =>
    deleteIfUnchanged(copy, await context.plan.watch(isDocumentUnchanged, copy), context),
);

export const uploadFile: Handler<"drive.upload_file"> = async ({ file: reference, text, folder, name }, context) => {
  const { plan } = context;
  const file = reference ? await openUpload(reference, context) : createTextFile(text!, name);
  const title = name ?? file.name;
  const parent_node = folder ?? await fetchRootFolderToken(context);
  context.target(parent_node);
  plan.show("file", { label: "sized_file", values: { name: file.name, kilobytes: Math.ceil(file.size / 1024) } });
  const fields = { file_name: title, parent_type: "explorer", parent_node } as const;
  const token = plan.requireField(planUpload({ kind: "file", file, fields }, context), MISSING_TOKEN_HINT);
  const isSmall = file instanceof Blob && file.size <= MAX_SINGLE_REQUEST_BYTES;
  plan.undo(deleteUpload, { token, type: "file", title, digest: isSmall ? await computeFileDigest(file) : undefined });
  return await shareCreatedEntry("file", token, context);
};

export const createFolder: Handler<"drive.create_folder"> = async ({ name, parent = "" }, context) => {
  const { plan } = context;
  checkNameLength(name);
  if (!parent) plan.show("parent", { label: "root_folder" });
  const folder = plan.add("drive.v1.file.createFolder", { body: { name, folder_token: parent } });
  const token = plan.requireField(folder.token, MISSING_TOKEN_HINT);
  plan.undo(deleteFolder, { token, type: "folder", title: name });
  return await shareCreatedEntry("folder", token, context);
};

export const copyFile: Handler<"drive.copy_file"> = async ({ file, name, folder }, context) => {
  const { plan } = context;
  checkNameLength(name);
  const type = file.type as CopyableType;
  const body = { name, type, folder_token: folder ?? await fetchRootFolderToken(context) };
  const { file: copy } = plan.add("drive.v1.file.copy", { path: { file_token: file.token }, body });
  const token = plan.requireField(copy.token, MISSING_TOKEN_HINT);
  plan.undo(deleteCopy, { token, type, title: name, sourceToken: file.token });
  return await shareCreatedEntry(type, token, context);
};
