/**
 * Extracts the text of a PDF file, with a marker before each page.
 * @module
 */
import { getDocumentProxy } from "unpdf";
import { invalid, tooLarge, type ToolError } from "../core/errors.ts";
import { truncateText } from "../utils/text.ts";
import {
  escapeBlockMarkers,
  formatSpans,
  type MarkdownWriter,
  MAX_MARKDOWN_CHARACTERS,
  type TextSpan,
} from "./document.ts";
import { createEncryptedFileError, createMalformedFileError, formatFileSubject, SPLIT_FILE_HINT } from "./errors.ts";
import { loadCMap } from "./pdf_cmaps.ts";
import { type ReadUsage, runWithGuards, STREAM_LIMIT_MESSAGE } from "./pdf_guards.ts";

type PdfDocument = Awaited<ReturnType<typeof getDocumentProxy>>;
type PdfPage = Awaited<ReturnType<PdfDocument["getPage"]>>;

interface TextItem {
  str: string;
  hasEOL: boolean;
  width: number;
  height: number;
  /** The text matrix. Its last two elements are the position of the baseline's start. */
  transform: number[];
}

interface PdfOptions {
  fileName: string;
  canContinue(): Promise<boolean>;
}

const MAX_PAGE_COUNT = 2000;
const YIELD_INTERVAL_MS = 50;
/** A horizontal gap of more than this many font heights separates columns, and is not letter spacing. */
const MIN_COLUMN_GAP = 1.2;
const CJK_CHARACTER = String.raw`[\p{sc=Han}\u3001-\u30ff\uff01-\uff60]`;
/** Three or more single characters with spaces between them. Any other space may separate words or table cells. */
const LETTER_SPACED_RUN = new RegExp(
  `(?<!${CJK_CHARACTER})${CJK_CHARACTER}(?: +${CJK_CHARACTER}(?!${CJK_CHARACTER})){2,}`,
  "gu",
);
/** The maximum height of a superscript, and its minimum rise, in heights of the preceding text. */
const MAX_SUPERSCRIPT_HEIGHT = 0.9;
const MIN_SUPERSCRIPT_RISE = 0.2;
/** A scanner's watermark or a page number is at most this long. */
const MAX_WATERMARK_CHARACTERS = 40;
/** Some fonts map Han characters to the radicals that look the same, which a search would not match. */
const KANGXI_RADICAL = /[\u2f00-\u2fd5]/g;
const CONTROL_CHARACTER = /[^\P{Cc}\t\n]/gu;
/** A few private-use characters are bullets or icons. A run of them is text with no Unicode mapping. */
const PRIVATE_USE_RUN = /\p{Co}{3,}/gu;
const PAGE_PROBLEMS = {
  empty: "no text: probably a scan or an image, which needs OCR",
  sparse: "only a few words beside an image or graphic: possibly a scan, which needs OCR",
  undecodable: "text in a font with no usable Unicode mapping, shown as \ufffd",
  malformed: "malformed or excessive content, so text may be missing",
};

/** PDF.js instantiates this to load CMaps. It also requests font programs, which text extraction does not need. */
class CMapFactory {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    return await loadCMap(filename) ?? Promise.reject(new RangeError(`${filename} is not available.`));
  }
}

function toToolError(error: unknown, fileName: string): ToolError {
  const { name, message } = error as Error;
  if (name === "PasswordException") return createEncryptedFileError(fileName);
  if (!message.includes(STREAM_LIMIT_MESSAGE)) return createMalformedFileError(fileName, message);
  return tooLarge(`${formatFileSubject(fileName)} has ${STREAM_LIMIT_MESSAGE}.`, SPLIT_FILE_HINT);
}

/** Whether `item` is a superscript of the horizontal text `base`. Unmarked, it would turn 10² into 102. */
function isSuperscript(item: TextItem, base: TextItem): boolean {
  const rise = (item.transform[5] - base.transform[5]) / base.height;
  return base.transform[1] === 0 && item.height < base.height * MAX_SUPERSCRIPT_HEIGHT &&
    rise > MIN_SUPERSCRIPT_RISE && rise < 1;
}

/** Appends the page's text to `spans` as it arrives, so that an error loses only the remainder. */
async function collectPageText(page: PdfPage, spans: TextSpan[]): Promise<void> {
  let length = 0;
  let fontHeight = 0;
  let base: TextItem | undefined;
  for await (const { items } of page.streamTextContent() as unknown as AsyncIterable<{ items: TextItem[] }>) {
    for (const item of items) {
      const { str, hasEOL, width, height } = item;
      const isColumnGap = str === " " && width > fontHeight * MIN_COLUMN_GAP;
      fontHeight = height || fontHeight;
      const style = base && str.trim() && isSuperscript(item, base) ? "sup" : undefined;
      spans.push({ text: isColumnGap ? "\t" : str, style });
      if (hasEOL) spans.push({ text: "\n" });
      if (hasEOL || isColumnGap) base = undefined;
      else if (!style && str.trim()) base = item;
      length += str.length + 1;
    }
    if (length > 2 * MAX_MARKDOWN_CHARACTERS) throw new RangeError("The page has too much text.");
  }
}

/** Returns the values of form fields and the text of annotations, which are not part of the page's content. */
async function readAnnotations(page: PdfPage): Promise<string[]> {
  const lines = (await page.getAnnotations()).flatMap(({ subtype, fieldName, fieldValue, contentsObj, url }) => {
    if (subtype === "Widget") return fieldValue?.length ? `[form field ${fieldName}: ${fieldValue}]` : [];
    if (subtype === "Link") return url ? `[link: ${url}]` : [];
    return subtype !== "Popup" && contentsObj?.str ? `[annotation: ${contentsObj.str}]` : [];
  });
  return [...new Set(lines)];
}

function normalizePageText(text: string): string {
  return text.replace(KANGXI_RADICAL, (radical) => radical.normalize("NFKC"))
    .replace(LETTER_SPACED_RUN, (run) => run.replaceAll(" ", ""))
    .replace(CONTROL_CHARACTER, "\ufffd")
    .replace(PRIVATE_USE_RUN, (run) => "\ufffd".repeat([...run].length))
    .trim();
}

function findTextProblem(text: string, { xObjectCount }: ReadUsage): string | undefined {
  if (!text) return PAGE_PROBLEMS.empty;
  if (text.includes("\ufffd")) return PAGE_PROBLEMS.undecodable;
  return xObjectCount > 0 && text.length <= MAX_WATERMARK_CHARACTERS ? PAGE_PROBLEMS.sparse : undefined;
}

/** Formats ascending page numbers as ranges, such as `1-3, 7`. */
function formatPageRanges(pageNumbers: number[]): string {
  const ranges = pageNumbers.map((pageNumber, index) => {
    if (pageNumbers[index - 1] !== pageNumber - 1) return `, ${pageNumber}`;
    return pageNumbers[index + 1] === pageNumber + 1 ? "" : `-${pageNumber}`;
  });
  return truncateText(ranges.join("").slice(2), 200);
}

async function writePages(
  document: PdfDocument,
  options: PdfOptions & { usage: ReadUsage },
  writer: MarkdownWriter,
): Promise<void> {
  const { fileName, canContinue, usage } = options;
  const { numPages: pageCount } = document;
  const subject = formatFileSubject(fileName);
  if (pageCount > MAX_PAGE_COUNT) {
    throw tooLarge(`${subject} has ${pageCount} pages, and the limit is ${MAX_PAGE_COUNT}.`, SPLIT_FILE_HINT);
  }
  if (pageCount === 0) throw invalid(`${subject} has no pages.`, "Ask the user for another copy.");
  const pagesByProblem = new Map<string, number[]>();
  let yieldedAt = performance.now();
  for (let pageNumber = 1; pageNumber <= pageCount && !writer.isFull; pageNumber++) {
    // PDF.js runs in microtasks, which would starve other calls and the deadline's timer.
    if (performance.now() - yieldedAt > YIELD_INTERVAL_MS) {
      if (!await canContinue()) {
        writer.addBlock("[truncated]");
        writer.addWarning(`Pages ${pageNumber} to ${pageCount} were not read before the timeout.`);
        break;
      }
      yieldedAt = performance.now();
    }
    usage.operatorCount = 0;
    usage.xObjectCount = 0;
    const spans: TextSpan[] = [];
    let annotations: string[] = [];
    let problem: string | undefined;
    try {
      const page = await document.getPage(pageNumber);
      await collectPageText(page, spans);
      annotations = await readAnnotations(page);
      page.cleanup();
    } catch (error) {
      if ((error as Error).message.includes(STREAM_LIMIT_MESSAGE)) throw toToolError(error, fileName);
      problem = PAGE_PROBLEMS.malformed;
    }
    const text = normalizePageText(formatSpans(spans));
    problem ??= findTextProblem(text, usage);
    writer.addBlock(`## Page ${pageNumber} of ${pageCount}`);
    if (problem) {
      pagesByProblem.getOrInsert(problem, []).push(pageNumber);
      writer.addBlock(`[This page has ${problem}.]`);
    }
    writer.addBlock(escapeBlockMarkers([text, ...annotations].filter(Boolean).join("\n")));
  }
  for (const [problem, pageNumbers] of pagesByProblem) {
    const ranges = formatPageRanges(pageNumbers);
    writer.addWarning(`${pageNumbers.length === 1 ? `Page ${ranges} has` : `Pages ${ranges} have`} ${problem}.`);
  }
}

/** Writes the text of each page. PDF.js detaches the buffer of `bytes`. */
export function convertPdf(bytes: Uint8Array, options: PdfOptions, writer: MarkdownWriter): Promise<void> {
  return runWithGuards(async (usage) => {
    const document = await getDocumentProxy(bytes, {
      BinaryDataFactory: CMapFactory,
      cMapPacked: true,
      useWorkerFetch: false,
      useSystemFonts: true,
      // By default PDF.js skips malformed content without reporting it.
      stopAtErrors: true,
      verbosity: 0,
    }).catch((error) => Promise.reject(toToolError(error, options.fileName)));
    try {
      await writePages(document, { ...options, usage }, writer);
    } finally {
      await document.loadingTask.destroy();
    }
  });
}
