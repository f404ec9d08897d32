/**
 * Plans the upload of a drive file or of a document's media: in one request up to 20 MB, and in parts above that. Each
 * part is a step, so the journal resumes an interrupted upload at the first part that is missing.
 * @module
 */
import { upstream } from "../../../src/core/errors.ts";
import type { FileSource } from "../../../src/handler/local_files.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Api, Context } from "../types.ts";
import { type FileContext, openFile } from "./files.ts";

type UploadKind = "file" | "media";
type UploadEndpoint = `drive.v1.file.upload${"All" | "Prepare" | "Part" | "Finish"}`;
type UploadFields<Kind extends UploadKind> = Omit<
  Api[`drive.v1.${Kind}.uploadAll`]["request"]["body"],
  "file" | "size"
>;

export const MAX_SINGLE_REQUEST_BYTES = 20 * 2 ** 20;
/** The platform's own limit depends on the tenant's edition. */
const MAX_UPLOAD_MEGABYTES = 2048;
const PART_BYTES = 4 * 2 ** 20;

/** The parts were hashed for the documented size, so another size cannot be used. */
const checkPartSize = defineOperation("upload.check_part_size", (blockSize: number | undefined) => {
  if (blockSize === PART_BYTES) return;
  throw upstream(`Feishu expects parts of ${blockSize} bytes, not ${PART_BYTES}.`, "Upload the file in Feishu itself.");
});

/** Neither a session nor a part is visible until the upload is finished, so both can be sent again. */
const RESEND = { operation: defineOperation("upload.resend", () => false as const), input: null };

export const isImage = (file: FileSource): boolean => file instanceof Blob && file.type.startsWith("image/");

/** Opens a file of up to 2 GB for `planUpload`. The tool must declare `listChunkedUploadCalls`. */
export const openUpload = (reference: string, context: FileContext): Promise<FileSource> =>
  openFile({ reference, maxMegabytes: MAX_UPLOAD_MEGABYTES, maxBufferedBytes: MAX_SINGLE_REQUEST_BYTES }, context);

/** Returns a reference to the token of the upload. With `isAtomic`, a timeout does not stop it between parts. */
export function planUpload<Kind extends UploadKind>(
  { kind, file, fields, isAtomic }: { kind: Kind; file: FileSource; fields: UploadFields<Kind>; isAtomic?: boolean },
  context: Context<`drive.v1.${NoInfer<Kind>}.uploadAll`>,
): string {
  // The two kinds of endpoint differ only in the values of `parent_type`.
  const { plan } = context as unknown as Context<UploadEndpoint>;
  const prefix = `drive.v1.${kind as "file"}` as const;
  const body = { ...fields as UploadFields<"file">, size: file.size };
  if (file instanceof Blob && file.size <= MAX_SINGLE_REQUEST_BYTES) {
    return plan.add(`${prefix}.uploadAll`, { body: { ...body, file } }).file_token;
  }
  const { upload_id, block_size } = plan.add(`${prefix}.uploadPrepare`, { body }, { confirm: RESEND });
  plan.compute(checkPartSize, block_size);
  const parts = plan.splitFile(file, PART_BYTES);
  for (const [seq, { content, size }] of parts.entries()) {
    plan.add(`${prefix}.uploadPart`, { body: { upload_id, seq, size, file: content } }, {
      confirm: RESEND,
      interruptible: !isAtomic,
      count: { uploaded_parts: 1 },
    });
  }
  return plan.add(`${prefix}.uploadFinish`, { body: { upload_id, block_num: parts.length } }).file_token;
}
