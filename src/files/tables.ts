import { invalid } from "../core/errors.ts";
import { isCompoundFile, isZipArchive } from "./container.ts";
import { formatFileSubject } from "./errors.ts";
import type { FileTable } from "./table_model.ts";

/** Returns the worksheets of an xlsx file, or the one table of a CSV or TSV file. The content determines the format. */
export async function readTables(file: File): Promise<FileTable[]> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (isZipArchive(bytes)) {
    const [{ readWorkbook }, { ZipArchive }] = await Promise.all([import("./xlsx.ts"), import("./zip.ts")]);
    return readWorkbook(new ZipArchive(bytes, file.name));
  }
  if (isCompoundFile(bytes)) {
    throw invalid(
      `${formatFileSubject(file.name)} is in a legacy format such as .xls or .et, or is password-protected.`,
      "Ask the user to save it as .xlsx without a password.",
    );
  }
  const [{ readCsv }, { decodeText }] = await Promise.all([import("./csv.ts"), import("./text.ts")]);
  const text = decodeText(bytes);
  // Many systems export HTML or XML under the extension .xls.
  if (text !== undefined && !/^\s*(%PDF-|<(\?xml|!doctype|html|table|meta)\b)/i.test(text)) {
    return [{ readRows: () => readCsv(text, file.name) }];
  }
  throw invalid(
    `${formatFileSubject(file.name)} is neither xlsx, nor CSV in UTF-8, UTF-16 or GB18030.`,
    'Ask the user to save it as .xlsx or as "CSV UTF-8".',
  );
}
