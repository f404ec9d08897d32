/**
 * Tools pass files by reference. Results contain `export:TOKEN`, `media:TOKEN`, `message:MESSAGE/KEY` or `mail:…`. A
 * file parameter also accepts a drive file's link, a local path, or a URL whose host is in the `fetchHosts` setting.
 * @module
 */
import { invalid, tooLarge } from "../../../src/core/errors.ts";
import {
  type FileSource,
  type LoadedFile,
  readWholeFile,
  requireFileSystem,
} from "../../../src/handler/local_files.ts";
import { defineOperation, type Operation } from "../../../src/handler/operations.ts";
import type { SavedFile } from "../../../src/handler/plan.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Context } from "../types.ts";
import { resolveLink } from "./links.ts";
import { fetchAttachmentUrl } from "./mail_attachments.ts";
import { isLocalPath } from "./paths.ts";

export type FileContext = Context<
  | "wiki.v2.space.getNode"
  | "drive.v1.meta.batchQuery"
  | "drive.v1.exportTask.download"
  | "drive.v1.file.download"
  | "drive.v1.media.download"
  | "im.v1.messageResource.get"
  | "mail.v1.userMailboxMessageAttachment.downloadUrl"
>;

const FILE_REFERENCE = /^(export|media|message):([\w-]+)(?:\/([\w-]+))?(\?extra=\S+)?$/;
const FEISHU_HOSTS = /(^|\.)(feishu\.cn|larksuite\.com|larkoffice\.com)$/;

async function downloadFile(reference: string, context: FileContext): Promise<Blob> {
  const [, kind, token, key, search] = FILE_REFERENCE.exec(reference) ?? [];
  if (kind === "export") return await context.call("drive.v1.exportTask.download", { path: { file_token: token } });
  if (kind === "media") {
    // An attachment of a Base with advanced permissions requires `extra`.
    const query = { extra: new URLSearchParams(search).get("extra") ?? undefined };
    return await context.call("drive.v1.media.download", { path: { file_token: token }, query });
  }
  if (kind === "message" && key) {
    const query = { type: key.startsWith("img_") ? "image" : "file" };
    return await context.call("im.v1.messageResource.get", { path: { message_id: token, file_key: key }, query });
  }
  if (reference.startsWith("mail:")) {
    const url = await fetchAttachmentUrl(reference, context);
    const { protocol, host = "" } = URL.parse(url) ?? {};
    const isPlatformHost = (protocol === "https:" && FEISHU_HOSTS.test(host)) ||
      host === new URL(context.app.settings.baseUrl).host;
    return await context.download(url, isPlatformHost ? [host] : []);
  }
  const isExternalUrl = /^https?:/i.test(reference) && URL.canParse(reference) &&
    !FEISHU_HOSTS.test(new URL(reference).hostname);
  if (isExternalUrl) return await context.download(reference);
  const file = await resolveLink(reference, ["file"], context);
  return await context.call("drive.v1.file.download", { path: { file_token: file.token } });
}

interface FileRequest {
  reference: string;
  maxMegabytes: number;
  /** A larger local file is not read into memory. */
  maxBufferedBytes?: number;
}

const downloadOperation = defineOperation(
  "file.download",
  async (reference: string, context: FileContext) => await downloadFile(reference, context) as File,
);

const readOperation = defineOperation("file.read_local", async (request: FileRequest, context: FileContext) => {
  const file = await requireFileSystem(context).openFile(request.reference);
  checkSize(file, request);
  return file.size > (request.maxBufferedBytes ?? Infinity) ? file : await readWholeFile(file);
});

function checkSize({ size }: FileSource, { reference, maxMegabytes }: FileRequest): void {
  if (size === 0) {
    throw invalid(
      `The file "${truncateText(reference)}" is empty.`,
      "It has 0 bytes. Ask the user for a complete copy.",
    );
  }
  if (size <= maxMegabytes * 2 ** 20) return;
  const hint = isLocalPath(reference) ? "Upload it to the drive, and share its link." : "Share its link instead.";
  throw tooLarge(`The file is larger than ${maxMegabytes} MB.`, hint);
}

/** Like `fetchFile`, but a local file of more than `maxBufferedBytes` stays on the disk. */
export async function openFile(request: FileRequest, context: FileContext): Promise<FileSource> {
  const isLocal = isLocalPath(request.reference);
  // A reference comes from the user's own reads, and the bot that sends the file may have no access to it.
  const identity = !isLocal && context.preferredIdentity === "user" ? "user" : undefined;
  const loadFile = async <Input>(operation: Operation<Input, FileSource, FileContext>, input: Input) =>
    context.isWrite ? await context.plan.loadFile(operation, input, identity) : await operation.run(input, context);
  if (!isLocal) {
    const file = await loadFile(downloadOperation, request.reference);
    checkSize(file, request);
    return file;
  }
  // The plan stores the resolved path, because it may run in a process with another working directory.
  const { path } = await requireFileSystem(context).openFile(request.reference);
  return await loadFile(readOperation, { ...request, reference: path });
}

/**
 * Returns the file that `reference` identifies. Throws if it is empty or larger than `maxMegabytes`. In a write, put
 * the returned object itself in the request, so that the plan stores its digest and not its bytes.
 */
export async function fetchFile(reference: string, maxMegabytes: number, context: FileContext): Promise<LoadedFile> {
  return await readWholeFile(await openFile({ reference, maxMegabytes }, context));
}

/** Plans to stream the remote file `reference`, of any size, to the local `path`. */
export async function planDownload(reference: string, path: string, { plan }: FileContext): Promise<SavedFile> {
  if (!isLocalPath(reference)) return await plan.saveDownload(path, downloadOperation, reference);
  throw invalid(`file "${truncateText(reference)}" is a local path.`, "Pass the link or reference of a Feishu file.");
}

/** Returns a UTF-8 file that contains `text`. */
export function createTextFile(text: string, name: string | undefined): File {
  if (name) return new File([text], name, { type: "text/plain" });
  throw invalid("name is required with text.", "Pass the file's name, such as notes.txt.");
}
