/**
 * Checks whether an entry that a write created is still as it was created, so that an undo may delete it.
 * @module
 */
import { defineOperation } from "../../../src/handler/operations.ts";
import { computeDigest } from "../../../src/utils/digest.ts";
import type { Context } from "../types.ts";
import { hasComments } from "./comment_check.ts";
import { type DriveEntry, fetchMetadata, type Metadata } from "./metadata.ts";

type FileEndpoint = "drive.v1.meta.batchQuery" | "drive.v1.fileComment.list";

export type FolderEndpoint = "drive.v1.meta.batchQuery" | "drive.v1.file.list";
export type UploadEndpoint = FileEndpoint | "drive.v1.file.download";
export type DocumentEndpoint = FileEndpoint | "docx.v1.documentBlock.list";

/** An entry, with the title that it was created with. */
export interface CreatedEntry extends DriveEntry {
  title?: string;
}

/** An uploaded file, with the digest of its bytes unless it is too large to download again. */
export interface CreatedUpload extends CreatedEntry {
  digest?: string;
}

/** A blank document of any type, or a copy of the one with `sourceToken`. */
export interface CreatedDocument extends CreatedEntry {
  sourceToken?: string;
}

export async function computeFileDigest(file: Blob): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer())).toHex();
}

const isUnmodified = (metadata: Metadata): boolean =>
  Number(metadata.latest_modify_time) <= Number(metadata.create_time);

/** Returns the file's metadata, unless it has been deleted, renamed or commented on. */
async function fetchUnchangedMetadata(
  file: CreatedEntry,
  context: Context<FileEndpoint>,
): Promise<Metadata | undefined> {
  const metadata = await fetchMetadata(file, context);
  if (!metadata || (metadata.title || "") !== (file.title || "")) return;
  return await hasComments(file, context) ? undefined : metadata;
}

/** Returns a document's blocks without their ids. The page block, which holds the title, is omitted. */
async function fetchBody(document_id: string, context: Context<"docx.v1.documentBlock.list">): Promise<unknown[]> {
  const blocks = await context.all("docx.v1.documentBlock.list", { path: { document_id } }, Infinity);
  return blocks.slice(1).map(({ block_id: _id, parent_id: _parentId, children = [], ...content }) => ({
    ...content,
    childCount: children.length,
  }));
}

export const isFolderUnchanged = defineOperation(
  "drive.is_folder_unchanged",
  async (folder: CreatedEntry, context: Context<FolderEndpoint>) => {
    const metadata = await fetchMetadata(folder, context);
    if (!metadata || metadata.title !== folder.title) return false;
    return (await context.all("drive.v1.file.list", { query: { folder_token: folder.token } })).length === 0;
  },
);

export const isUploadUnchanged = defineOperation(
  "drive.is_upload_unchanged",
  async (file: CreatedUpload, context: Context<UploadEndpoint>) => {
    const metadata = await fetchUnchangedMetadata(file, context);
    if (!metadata) return false;
    if (!file.digest) return isUnmodified(metadata);
    const content = await context.call("drive.v1.file.download", { path: { file_token: file.token } });
    return await computeFileDigest(content) === file.digest;
  },
);

/**
 * A docx is compared by content, so that it counts as unchanged once its edits have been undone. No single read returns
 * the content of the other types, so they must never have been modified.
 */
export const isDocumentUnchanged = defineOperation(
  "drive.is_document_unchanged",
  async (document: CreatedDocument, context: Context<DocumentEndpoint>) => {
    const { token, type, sourceToken } = document;
    const metadata = await fetchUnchangedMetadata(document, context);
    if (!metadata) return false;
    if (type !== "docx" || (isUnmodified(metadata) && sourceToken)) return isUnmodified(metadata);
    const body = await fetchBody(token, context);
    const expectedBody = sourceToken ? await fetchBody(sourceToken, context) : [];
    return await computeDigest(body) === await computeDigest(expectedBody);
  },
);

/**
 * Returns a value that changes when the document is edited, or undefined if it has been deleted, renamed or commented
 * on. For a docx it depends only on the content.
 */
export const readContentVersion = defineOperation(
  "drive.read_content_version",
  async (document: CreatedEntry, context: Context<DocumentEndpoint>) => {
    const metadata = await fetchUnchangedMetadata(document, context);
    if (!metadata || document.type !== "docx") return metadata?.latest_modify_time;
    return await computeDigest(await fetchBody(document.token, context));
  },
);
