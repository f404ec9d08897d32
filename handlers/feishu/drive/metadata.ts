import type { Api, Context } from "../types.ts";

type MetaType = Api["drive.v1.meta.batchQuery"]["request"]["body"]["request_docs"][number]["doc_type"];

export type Metadata = NonNullable<Api["drive.v1.meta.batchQuery"]["reply"]["metas"]>[number];
export type MetadataContext = Context<"drive.v1.meta.batchQuery">;

/** A drive file or folder. */
export interface DriveEntry {
  token: string;
  type: string;
}

/** Returns the current metadata of an entry, or undefined if it does not exist or the caller cannot open it. */
export async function fetchMetadata(
  { token, type }: DriveEntry,
  { call }: MetadataContext,
): Promise<Metadata | undefined> {
  const request_docs = [{ doc_token: token, doc_type: type as MetaType }];
  return (await call("drive.v1.meta.batchQuery", { body: { request_docs } })).metas?.[0];
}
