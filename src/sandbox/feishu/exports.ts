import { type Api, throwApiError } from "./api.ts";
import { type ContentStores, listGrids, listSections } from "./file_contents.ts";
import type { DriveFile } from "./files.ts";
import { createPdf } from "./formats/pdf.ts";

/** An export job. */
export interface ExportJob {
  /** The job id, used for polling. */
  ticket: string;
  /** The source file. */
  file: DriveFile;
  /** The output's file extension, such as `pdf`. */
  format: string;
  /** The output, with the text and numbers that `file` had when the job started. */
  content: Blob;
  /** The open_id or app id that started the job. No other caller can poll it. */
  actor: string;
  /** The start time in Unix ms. The output can be downloaded for 10 minutes after it. */
  startedAt: number;
}

/** The tenant's exports. */
export interface Exports {
  /** The jobs, oldest first. */
  all: ExportJob[];
  /** The `job_status` that polling returns: 0 is done, 2 is running, and 107 is too large. */
  status: number;
}

const FORMATS: Record<string, string[]> = { docx: ["pdf", "docx"], sheet: ["xlsx", "csv"], bitable: ["xlsx", "csv"] };
const ERROR_CODES = { notFound: 1069914, forbidden: 1069902 };
const FILE_TTL_MS = 600_000;

/** Returns `content` as an attachment with the file name `name`. */
export const createDownloadResponse = (content: BodyInit, name: string): Response =>
  new Response(content, {
    headers: { "content-disposition": `attachment; filename*=UTF-8''${encodeURIComponent(name)}` },
  });

const getFileToken = ({ ticket }: ExportJob): string => `boxcnExport${ticket}`;

/** Returns the exported file. `subId` selects the worksheet or table of a CSV. */
async function createContent(
  file: DriveFile,
  { format, subId }: { format: string; subId?: string },
  stores: ContentStores,
): Promise<Blob> {
  if (format === "docx") return (await import("./formats/office.ts")).createDocx(listSections(file, stores));
  if (format === "pdf") {
    const lines = listSections(file, stores).flatMap((section) =>
      typeof section === "string" ? section : section.map((cells) => cells.join(" | "))
    );
    return createPdf(lines.join("\n"));
  }
  const grids = listGrids(file, stores);
  if (format === "xlsx") return (await import("../../files/writers/xlsx.ts")).createXlsx(grids);
  const { rows } = grids.find(({ id }) => id === subId) ?? throwApiError(1069904, "invalid param");
  return (await import("../../files/writers/csv.ts")).createCsv(rows);
}

export function serveExports(api: Api, stores: ContentStores): Exports {
  const exports: Exports = { all: [], status: 0 };

  api.addRoute<{ token: string; type: string; file_extension: string; sub_id?: string }>(
    "POST /drive/v1/export_tasks",
    async (call) => {
      const { token, type, file_extension: format, sub_id } = call.body;
      const file = stores.files.openFile(token, call, { role: "view", codes: ERROR_CODES });
      if (type !== file.type) throwApiError(ERROR_CODES.notFound, "invalid file token", 404);
      if (!FORMATS[type]?.includes(format)) throwApiError(1069918, "file extension and type mismatch");
      const content = await createContent(file, { format, subId: sub_id }, stores);
      const ticket = api.generateId("74");
      exports.all.push({ ticket, file, format, content, actor: call.actor, startedAt: api.now() });
      return { ticket };
    },
  );
  api.addRoute("GET /drive/v1/export_tasks/:ticket", ({ path, query, actor }) => {
    const job = exports.all.find(({ ticket, file }) => ticket === path.ticket && file.token === query.get("token"));
    if (job?.actor !== actor) throwApiError(1069904, "invalid param");
    const output = { file_name: job.file.title, file_token: getFileToken(job), file_size: job.content.size };
    const { status: job_status } = exports;
    return { result: { type: job.file.type, file_extension: job.format, job_status, ...(job_status === 0 && output) } };
  });
  api.addRoute("GET /drive/v1/export_tasks/file/:token/download", ({ path }) => {
    const job = exports.all.find((job) =>
      getFileToken(job) === path.token && api.now() - job.startedAt < FILE_TTL_MS
    ) ??
      throwApiError(1060001, "param is invalid");
    return createDownloadResponse(job.content, `${job.file.title}.${job.format}`);
  });
  return exports;
}
