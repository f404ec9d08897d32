/**
 * Import jobs. The reference does not describe the conversion, so it keeps only text and numbers, and decodes text
 * files as UTF-8.
 * @module
 */
import { type Api, type ApiCall, throwApiError } from "./api.ts";
import { type Base, FIELD_TYPE } from "./bases/model.ts";
import { TIME_ZONE } from "./bases/seed.ts";
import { addTable } from "./bases/structure.ts";
import { createTextBlock } from "./documents/drafts.ts";
import type { ContentStores, CopyFields, Grid } from "./file_contents.ts";
import type { DriveFile } from "./files.ts";
import { createSheet } from "./spreadsheets/routes.ts";

/** What polling reports for the tenant's import jobs. */
export interface Imports {
  /** The `job_status`: 0 is done, 2 is running, and 100 is an encrypted file. Only 0 creates the document. */
  status: number;
  /** The `extra` codes of a finished job, such as `2000` for truncated columns. */
  extra: string[];
}

interface ImportRequest {
  file_extension: string;
  file_token: string;
  type: DriveFile["type"];
  file_name?: string;
  point: { mount_type: number; mount_key: string };
}

interface ImportJob {
  type: DriveFile["type"];
  source: File;
  fields: CopyFields;
  /** Null if the source could not be converted. */
  output?: Promise<DriveFile | null>;
}

const EXTENSIONS: Record<string, string[]> = {
  docx: ["docx", "doc", "txt", "md", "mark", "markdown", "html"],
  sheet: ["xlsx", "csv", "xls"],
  bitable: ["xlsx", "csv"],
};
const MALFORMED_FILE_STATUS = 129;

async function readParagraphs(source: File): Promise<string[]> {
  if (!/\.docx?$/.test(source.name)) return (await source.text()).split(/\r?\n/).filter(Boolean);
  const { ZipArchive } = await import("../../files/zip.ts");
  const { findDescendants, readElements } = await import("../../files/xml.ts");
  const paragraphs = readElements(new ZipArchive(await source.bytes(), source.name), "word/document.xml", ["p"]);
  return Array.from(paragraphs, (paragraph) => findDescendants(paragraph, "t").map(({ text }) => text).join(""));
}

async function readGrids(source: File, api: Api): Promise<Grid[]> {
  const { readTables } = await import("../../files/tables.ts");
  const tables = await readTables(source.name.endsWith(".csv") ? new File([await source.text()], source.name) : source);
  return tables.map(({ name = "Sheet1", readRows }) => ({
    id: api.generateId("s"),
    title: name,
    rows: readRows().map(({ cells }) => cells.map(({ value, text }) => typeof value === "number" ? value : text)),
  }));
}

function createBase(grids: readonly Grid[], api: Api): Base {
  const base = { time_zone: TIME_ZONE, tables: [] };
  for (const { title, rows: [header, ...rows] } of grids) {
    const fields = header.map((name) => ({ field_name: String(name), type: FIELD_TYPE.text }));
    const { records } = addTable(base, title, fields, api);
    for (const row of rows) {
      const cells = fields.map(({ field_name }, index) => [field_name, String(row[index] ?? "")]);
      records.set(api.generateId("rec"), Object.fromEntries(cells.filter(([, text]) => text)));
    }
  }
  return base;
}

async function createOutput({ type, source, fields }: ImportJob, stores: ContentStores, api: Api): Promise<DriveFile> {
  const { files, documents, spreadsheets, bases } = stores;
  if (type === "docx") {
    const drafts = (await readParagraphs(source)).map((text) => createTextBlock(text));
    return files.all.get(documents.add(fields, drafts).token)!;
  }
  const grids = await readGrids(source, api);
  const base = type === "bitable" ? createBase(grids, api) : undefined;
  const file = files.add({ ...fields, type });
  if (base) bases.all.set(file.token, base);
  else spreadsheets.set(file.token, grids.map(({ id, title, rows }) => createSheet(id, title, rows)));
  return file;
}

export function serveImports(api: Api, stores: ContentStores): Imports {
  const { files, documents, uploads } = stores;
  const imports: Imports = { status: 0, extra: [] };
  const jobs = new Map<string, ImportJob>();

  function findSource(token: string, call: ApiCall): File {
    const upload = uploads.get(token);
    if (upload) return new File([upload], files.openFile(token, call, { type: "file", role: "view" }).title);
    return documents.media.get(token)?.file ?? throwApiError(1069907, "file token not found", 404);
  }

  api.addRoute<ImportRequest>("POST /drive/v1/import_tasks", (call) => {
    const { file_extension, file_token, type, file_name, point: { mount_key } } = call.body;
    const source = findSource(file_token, call);
    if (!source.name.endsWith(`.${file_extension}`)) throwApiError(1069910, "import file extension not match");
    if (!EXTENSIONS[type]?.includes(file_extension)) throwApiError(1069911, "import file type not match");
    const codes = { notFound: 1069912, forbidden: 1069908 };
    if (mount_key) files.openFile(mount_key, call, { type: "folder", role: "edit", codes });
    documents.media.delete(file_token);
    const ticket = api.generateId("73");
    const fields = { title: file_name || source.name, owner: call.actor, folder: mount_key || undefined };
    jobs.set(ticket, { type, source, fields });
    return { ticket };
  });
  api.addRoute("GET /drive/v1/import_tasks/:ticket", async ({ path: { ticket }, actor }) => {
    const job = jobs.get(ticket);
    if (job?.fields.owner !== actor) throwApiError(1069904, "invalid param");
    const result = { ticket, type: job.type, job_status: imports.status };
    if (imports.status !== 0) return { result };
    const file = await (job.output ??= createOutput(job, stores, api).catch(() => null));
    if (!file) return { result: { ...result, job_status: MALFORMED_FILE_STATUS } };
    return { result: { ...result, job_error_msg: "success", token: file.token, url: file.url, extra: imports.extra } };
  });
  return imports;
}
