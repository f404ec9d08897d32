import { id, type Param } from "../../../src/declaration/mod.ts";
import { LINK_LOOKUPS } from "./links.ts";

/** The endpoints that `fetchFile` may call. */
export const FILE_LOOKUPS: readonly string[] = [
  ...LINK_LOOKUPS,
  "drive.v1.exportTask.download",
  "drive.v1.file.download",
  "drive.v1.media.download",
  "im.v1.messageResource.get",
  "mail.v1.userMailboxMessageAttachment.downloadUrl",
];

/** The endpoints that `planUpload` calls for a file of more than 20 MB. */
export const listChunkedUploadCalls = (kind: "file" | "media"): string[] =>
  ["Prepare", "Part", "Finish"].map((phase) => `drive.v1.${kind}.upload${phase}`);

/** A file by reference, for a handler to pass to `fetchFile`. Bytes never pass through the model. */
export const fileReference = (): Param => id("A local path, drive link, URL, or another tool's reference.");
