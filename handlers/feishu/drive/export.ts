import { invalid, ToolError, upstream } from "../../../src/core/errors.ts";
import { type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { FILE_TYPES } from "../shared/file_types.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import { fetchTabs } from "../sheets/sheet.ts";
import type { Api, Context, Handler } from "../types.ts";
import { pollJob } from "../../../src/handler/polling.ts";

type ExportRequest = Api["drive.v1.exportTask.create"]["request"]["body"];
type ExportJobResult = Api["drive.v1.exportTask.get"]["reply"]["result"];

export type ExportResult = { file?: string; name?: string; bytes?: number; ticket?: string };

/** The export formats of each file type. The first is the default. */
const FORMATS: Record<ExportRequest["type"], ExportRequest["file_extension"][]> = {
  docx: ["pdf", "docx"],
  doc: ["pdf", "docx"],
  sheet: ["xlsx", "csv"],
  bitable: ["xlsx", "csv"],
  slides: ["pdf", "pptx"],
};
export const EXPORTABLE_TYPES = Object.keys(FORMATS) as ExportRequest["type"][];
const INVALID_PARAMETER_CODE = 1069904;
const RUNNING_STATUSES = [1, 2];
const NO_PERMISSION_HINT = "Ask the owner for download permission on the file and its embedded content.";
const HINTS_BY_STATUS: Record<number, string> = {
  107: "The file is too large to export. Share its link instead.",
  109: NO_PERMISSION_HINT,
  110: NO_PERMISSION_HINT,
  111: "The file has been deleted.",
  122: "The document is still being copied. Retry shortly.",
  123: "Check the link.",
  6000: "The file has too many images to export. Share its link instead.",
};

async function startExport(request: ExportRequest, context: Context<"drive.v1.exportTask.create">): Promise<string> {
  const { type, file_extension: format, sub_id: sheetId } = request;
  if (!FORMATS[type].includes(format)) {
    throw invalid(
      `file is ${FILE_TYPES[type].title}, which has no ${format} export.`,
      `Use ${FORMATS[type].join(" or ")}.`,
    );
  }
  if (format === "csv" && !sheetId) {
    throw invalid("format csv requires one sheet or table.", "Pass `sheet`, or export as xlsx.");
  }
  const { ticket } = await context.call("drive.v1.exportTask.create", { body: request }).catch((error) => {
    if (!sheetId || !(error instanceof ToolError) || error.info.api_code !== INVALID_PARAMETER_CODE) throw error;
    const listTool = type === "sheet" ? "sheets.list_sheets" : "bitable.list_tables";
    throw new ToolError({ ...error.info, hint: `sheet must be an id from ${listTool}, and is "${sheetId}".` });
  });
  return requireField(ticket, "ticket", "Retry the call.");
}

/** Exports `file` and returns its file reference. If polling times out, marks the call pending and returns a ticket. */
export async function runExport(
  { file, format, sheet, ticket: resumeTicket }: Parameters<Handler<"drive.export_file">>[0],
  context: Context<"drive.v1.exportTask.create" | "drive.v1.exportTask.get">,
): Promise<ExportResult> {
  const { token } = file;
  const type = file.type as ExportRequest["type"];
  const file_extension = format ?? FORMATS[type][0];
  if (sheet && file_extension !== "csv") {
    throw invalid(`sheet requires format csv, but format is ${file_extension}.`, "Omit `sheet`, or export as csv.");
  }
  const sub_id = file_extension === "csv" ? sheet ?? (type === "sheet" ? file.sheet : file.table) : undefined;
  const ticket = resumeTicket ?? await startExport({ token, type, file_extension, sub_id }, context);

  const fetchJobResult = async (): Promise<ExportJobResult> => {
    const { result } = await context.call("drive.v1.exportTask.get", { path: { ticket }, query: { token } });
    return RUNNING_STATUSES.includes(result?.job_status ?? RUNNING_STATUSES[0]) ? undefined : result;
  };
  const result = await pollJob(fetchJobResult, "Call drive.export_file with the same file and this ticket.", context);
  if (!result) return { ticket };
  const { job_status: status = 0, job_error_msg: reason, file_token, file_name = token } = result;
  if (status !== 0 || !file_token) {
    throw upstream(`The export failed: ${reason || `status ${status}`}.`, HINTS_BY_STATUS[status] ?? "Retry later.");
  }
  const suffix = `.${result.file_extension || file_extension}`;
  const name = file_name.endsWith(suffix) ? file_name : file_name + suffix;
  return { file: `export:${file_token}`, name, bytes: result.file_size };
}

/** Returns the id of the sheet or table `sheet`. An export needs no scope to list them, so without one `sheet` is an id. */
async function resolveSheetId(
  { token, type }: { token: string; type: string },
  sheet: string,
  context: Context<"sheets.v3.spreadsheetSheet.query" | "bitable.v1.appTable.list">,
): Promise<string> {
  const listTables = async (): Promise<NamedEntity[]> =>
    (await context.all("bitable.v1.appTable.list", { path: { app_token: token } }))
      .map(({ table_id, name }) => ({ id: table_id!, name }));
  const candidates = await readIfPermitted(type === "sheet" ? fetchTabs(token, context) : listTables());
  return candidates ? selectByName(sheet, candidates, type === "sheet" ? "sheet" : "table").id : sheet;
}

export const exportFile: Handler<"drive.export_file"> = async (args, context) => {
  const { file, format, ticket } = args;
  const startsCsvExport = format === "csv" && !ticket && FORMATS[file.type as ExportRequest["type"]].includes(format);
  const sheet = args.sheet && startsCsvExport ? await resolveSheetId(file, args.sheet, context) : args.sheet;
  const exported = await runExport({ ...args, sheet }, context);
  if (exported.file) context.tip("Pass `file` to a tool that sends, uploads or reads a file, within ten minutes.");
  return exported;
};
