/**
 * Identifies a file's format from its content, and converts it to text. Each format's parser loads on first use.
 * @module
 */
import { invalid, tooLarge, ToolError } from "../core/errors.ts";
import { isCompoundFile, isZipArchive } from "./container.ts";
import { type ConvertedFile, MarkdownWriter } from "./document.ts";
import { createEncryptedFileError, formatFileSubject } from "./errors.ts";
import { isImage } from "./image.ts";
import { writeTables } from "./table_markdown.ts";

export interface ConversionOptions {
  /** Whether to return a CSV or TSV file as its source text. */
  isRaw?: boolean;
  /** The next step if the file is an image. */
  imageHint: string;
  /** Yields to the event loop. Returns false if the deadline is near, and throws if the call is cancelled. */
  canContinue(): Promise<boolean>;
}

const MAX_TEXT_MEGABYTES = 5;
/** The PDF specification allows this many bytes before the header. */
const PDF_HEADER_BYTES = 1024;
const DELIMITED_FILE_NAME = /\.[ct]sv$/i;
const UNSUPPORTED_HINT = "Give the user its link, or pass it to a tool that sends or uploads a file.";

const createUnsupportedError = (fileName: string, hint = UNSUPPORTED_HINT): ToolError =>
  invalid(`${formatFileSubject(fileName)} is not a text file, nor a PDF, docx, xlsx or pptx file.`, hint);

function createCompoundFileError(bytes: Uint8Array, fileName: string): ToolError {
  if (new TextDecoder("utf-16le").decode(bytes).includes("EncryptedPackage")) return createEncryptedFileError(fileName);
  return invalid(
    `${formatFileSubject(fileName)} is in a legacy Office or WPS format, such as .doc, .xls or .ppt.`,
    "Ask the user to save it as .docx, .xlsx, .pptx or PDF.",
  );
}

async function writeOfficeFile(bytes: Uint8Array, fileName: string, writer: MarkdownWriter): Promise<void> {
  const [{ ZipArchive }, { findTarget, readRelationships }] = await Promise.all([
    import("./zip.ts"),
    import("./xml.ts"),
  ]);
  const archive = new ZipArchive(bytes, fileName);
  const mainPath = findTarget(readRelationships(archive, ""), "officeDocument") ??
    ["word/document.xml", "ppt/presentation.xml", "xl/workbook.xml"].find((path) => archive.hasEntry(path)) ?? "";
  switch (/^(word|ppt|xl)\/.*\.xml$/i.exec(mainPath)?.[1].toLowerCase()) {
    case "word":
      return (await import("./docx.ts")).convertDocx(archive, mainPath, writer);
    case "ppt":
      return (await import("./pptx.ts")).convertPptx(archive, mainPath, writer);
    case "xl":
      return writeTables((await import("./xlsx.ts")).readWorkbook(archive), writer);
    default:
      throw createUnsupportedError(fileName, "It is a ZIP archive. Ask the user to extract it, or to save it as PDF.");
  }
}

/** Nothing in the content distinguishes CSV from other text, so this depends on the file's name. */
async function convertText(text: string, file: File, { isRaw }: ConversionOptions): Promise<ConvertedFile> {
  const warnings: string[] = [];
  if (!isRaw && DELIMITED_FILE_NAME.test(file.name)) {
    const { readCsv } = await import("./csv.ts");
    const writer = new MarkdownWriter();
    try {
      writeTables([{ readRows: () => readCsv(text, file.name) }], writer);
      return writer.finish();
    } catch (error) {
      if (!(error instanceof ToolError) || error.info.subtype === "too_large") throw error;
      warnings.push(`This is the source text, because ${error.message}`);
    }
  }
  if (file.size <= MAX_TEXT_MEGABYTES * 2 ** 20) return { text, warnings };
  throw tooLarge(`The file is larger than ${MAX_TEXT_MEGABYTES} MB.`, "Share its link instead.");
}

/** Returns a PDF, docx, xlsx, pptx or CSV file as Markdown, and any other text file unchanged. */
export async function convertFile(file: File, options: ConversionOptions): Promise<ConvertedFile> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const writer = new MarkdownWriter();
  if (isCompoundFile(bytes)) throw createCompoundFileError(bytes, file.name);
  if (isImage(bytes)) throw createUnsupportedError(file.name, options.imageHint);
  if (isZipArchive(bytes)) {
    await writeOfficeFile(bytes, file.name, writer);
    return writer.finish();
  }
  const header = new TextDecoder().decode(bytes.subarray(0, PDF_HEADER_BYTES));
  // A text file may mention the header, so one after other content counts only in a file named as a PDF.
  if (/\.pdf$/i.test(file.name) ? header.includes("%PDF-") : header.trimStart().startsWith("%PDF-")) {
    await (await import("./pdf.ts")).convertPdf(bytes, { fileName: file.name, ...options }, writer);
    return writer.finish();
  }
  const { decodeMalformedUtf8, decodeText } = await import("./text.ts");
  const text = decodeText(bytes);
  if (text !== undefined) return await convertText(text, file, options);
  const decoded = decodeMalformedUtf8(bytes);
  if (!decoded) throw createUnsupportedError(file.name);
  const converted = await convertText(decoded.text, file, options);
  converted.warnings.push(`The file has invalid UTF-8 sequences (${decoded.invalidCount}), shown as \ufffd.`);
  return converted;
}
