/**
 * Imports a file as a new document, spreadsheet or Base.
 * @module
 */
import { createErrorFactory, invalid, partiallyRejected, tooLarge, upstream } from "../../../src/core/errors.ts";
import { formatFileSubject } from "../../../src/files/errors.ts";
import { tryOptional } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { pollUntil } from "../../../src/handler/polling.ts";
import { FILE_TYPES } from "../shared/file_types.ts";
import { fetchFile } from "../shared/files.ts";
import { grantRequesterAccess } from "../shared/requester_access.ts";
import { isLocalPath } from "../shared/paths.ts";
import type { Api, Context, Handler } from "../types.ts";
import { deleteIfUnchanged } from "./create.ts";
import { type CreatedEntry, type DocumentEndpoint, readContentVersion } from "./created_entries.ts";
import type { DeleteEndpoint } from "./move.ts";

type ImportType = "docx" | "sheet" | "bitable";
type JobResult = Api["drive.v1.importTask.get"]["reply"]["result"];

const MAX_MEGABYTES = 20;
/** The extensions that each type accepts. The first type that accepts an extension is its default. */
const EXTENSIONS: Record<ImportType, string[]> = {
  docx: ["docx", "doc", "txt", "md", "mark", "markdown", "html"],
  sheet: ["xlsx", "csv", "xls"],
  bitable: ["xlsx", "csv"],
};
const MARKDOWN_EXTENSIONS = ["md", "mark", "markdown"];
const IMAGE_DESTINATION = /!\[[^[\]]*\]\(<?([^()[\]<>"]+)/g;
const BINARY_EXTENSIONS = ["docx", "doc", "xlsx", "xls"];
/** 40 seconds in total. */
const POLL_DELAYS_MS = [300, 700, 1000, ...Array(19).fill(2000)];
const RUNNING_STATUSES = [1, 2];
const FAILURE_HINTS: [statuses: number[], hint: string][] = [
  [[100], "The file is encrypted. Ask the user for a copy without a password."],
  [[104], "The organization's storage is full. Ask its administrator for more."],
  [[105], "The folder is full. Pass another `folder`."],
  [[110, 116, 117, 119], "Pass a `folder` that exists and that the caller may edit."],
  [[112, 113, 118, 120, 129], "Ask the user to open the file and save a new copy."],
  [[115, 7000, 7001, 7002], "The content exceeds Feishu's limits. Split the file."],
];
/** What each `extra` code of a finished job says is missing. */
const LOSSES: [codes: string[], loss: string][] = [
  [["1000"], "blocks after the first 20,000"],
  [["1001", "2001", "3004"], "cells over the limit of a table"],
  [["1002", "2000", "3003"], "columns over the limit of a table"],
  [["1003", "2005"], "text over the limit of a paragraph or cell"],
  [["1005", "2004", "3006"], "images that failed to upload"],
  [["2002", "3005"], "images after the first 4,000"],
  [["2003"], "content for which the organization has no storage left"],
  [["3000", "3001"], "images outside the data range"],
];

const getExtension = (name: string): string => /\.([^.]+)$/.exec(name)?.[1].toLowerCase() ?? "";

function selectType(fileName: string, requestedType: ImportType | undefined): ImportType {
  const candidates = requestedType ? [requestedType] : Object.keys(EXTENSIONS) as ImportType[];
  const type = candidates.find((candidate) => EXTENSIONS[candidate].includes(getExtension(fileName)));
  if (type) return type;
  const extensions = new Set(candidates.flatMap((candidate) => EXTENSIONS[candidate]));
  throw invalid(
    `${formatFileSubject(fileName)} cannot be imported${
      requestedType ? ` as ${FILE_TYPES[requestedType].title}` : ""
    }.`,
    `Its name must end in one of: ${[...extensions].join(", ")}. To store it unconverted, use drive.upload_file.`,
  );
}

/** Feishu does not document which encodings it detects, so text is sent as UTF-8. The plan stores converted bytes. */
async function encodeAsUtf8(file: File): Promise<File> {
  const { decodeText } = await import("../../../src/files/text.ts");
  const text = decodeText(await file.bytes());
  if (text === undefined) {
    throw invalid(
      `${formatFileSubject(file.name)} is not text in UTF-8, UTF-16 or GB18030.`,
      "Check its extension, or ask the user to save it as UTF-8.",
    );
  }
  if (text === await file.text()) return file;
  // The byte order mark overrides the charset that an HTML file declares, and is how Excel marks a UTF-8 CSV.
  return new File([["csv", "html"].includes(getExtension(file.name)) ? "\ufeff" : "", text], file.name);
}

async function hasLocalImages(file: File): Promise<boolean> {
  return (await file.text()).matchAll(IMAGE_DESTINATION).some(([, url]) => isLocalPath(url));
}

/** Returns the token of the new file. A timeout throws, so that a repeat resumes the plan, which then shares the file. */
const waitForImport = defineOperation(
  "drive.wait_for_import",
  async (ticket: string, context: Context<"drive.v1.importTask.get">) => {
    const fetchJobResult = async (): Promise<JobResult> => {
      const { result } = await context.call("drive.v1.importTask.get", { path: { ticket } });
      return RUNNING_STATUSES.includes(result?.job_status ?? RUNNING_STATUSES[0]) ? undefined : result;
    };
    const result = await pollUntil(fetchJobResult, POLL_DELAYS_MS, context);
    if (!result) {
      throw createErrorFactory("retryable", "deadline")("The import is still running.", "Do not restart it.");
    }
    const { job_status: status = 0, job_error_msg: reason, token, extra = [] } = result;
    if (status !== 0 || !token) {
      const [, hint = "Retry later."] = FAILURE_HINTS.find(([statuses]) => statuses.includes(status)) ?? [];
      throw upstream(`The import failed with status ${status}${reason ? ` (${reason})` : ""}.`, hint);
    }
    const losses = new Set(extra.map((code) => LOSSES.find(([codes]) => codes.includes(code))?.[1] ?? `code ${code}`));
    if (losses.size > 0) {
      const message = `Feishu imported the file without: ${[...losses].join("; ")}.`;
      context.partial(partiallyRejected(message, "Tell the user what is missing. For all of it, split the file."));
    }
    return token;
  },
);

/** The import has succeeded, so a failure here only prevents its undo. */
const recordContentVersion = defineOperation(
  "drive.record_content_version",
  (entry: CreatedEntry, context: Context<DocumentEndpoint>) =>
    tryOptional(Promise.resolve(readContentVersion.run(entry, context))),
);

const deleteImport = defineOperation(
  "drive.delete_import",
  async (
    { version, ...entry }: CreatedEntry & { version?: string },
    context: Context<DocumentEndpoint | DeleteEndpoint>,
  ) => deleteIfUnchanged(entry, !!version && await context.plan.watch(readContentVersion, entry) === version, context),
);

export const importFile: Handler<"drive.import_file"> = async ({ file: reference, folder, ...args }, context) => {
  const { plan } = context;
  const source = await fetchFile(reference, MAX_MEGABYTES, context);
  const type = selectType(source.name, args.type as ImportType | undefined);
  const file_extension = getExtension(source.name);
  const file = BINARY_EXTENSIONS.includes(file_extension) ? source : await encodeAsUtf8(source);
  if (file.size > MAX_MEGABYTES * 2 ** 20) {
    throw tooLarge(`${formatFileSubject(file.name)} is larger than ${MAX_MEGABYTES} MB in UTF-8.`, "Split the file.");
  }
  if (MARKDOWN_EXTENSIONS.includes(file_extension) && await hasLocalImages(file)) {
    context.tip("An import omits the file's local images. To include them, pass it to docx.create_document as file.");
  }
  const title = args.name ?? (file.name.slice(0, -file_extension.length - 1) || file.name);
  if (folder) context.target(folder);
  else plan.show("folder", { label: "root_folder" });
  plan.show("file", { label: "sized_file", values: { name: file.name, kilobytes: Math.ceil(file.size / 1024) } });
  plan.show("name", title);
  plan.show("type", { label: { docx: "type=document", sheet: "type=spreadsheet", bitable: "type=base" }[type] });

  // The extension must be identical in the upload's name, in `extra` and in the job.
  const { file_token } = plan.add("drive.v1.media.uploadAll", {
    body: {
      file_name: `import.${file_extension}`,
      parent_type: "ccm_import_open",
      parent_node: "",
      extra: JSON.stringify({ obj_type: type, file_extension }),
      size: file.size,
      file,
    },
  });
  const { ticket } = plan.add("drive.v1.importTask.create", {
    body: { file_extension, file_token, type, file_name: title, point: { mount_type: 1, mount_key: folder ?? "" } },
  });
  const token = plan.compute(waitForImport, plan.requireField(ticket, "Check the folder before retrying."));
  const entry = { token, type, title };
  plan.undo(deleteImport, { ...entry, version: plan.compute(recordContentVersion, entry) });
  return { token, ...await grantRequesterAccess({ type, token }, context) };
};
