/**
 * Adds guards for which PDF.js has no option: limits on decoded streams and on a page's operators, and U+FFFD in place
 * of text that it would drop or return as glyph indexes. A scan of the file could not see into encrypted streams.
 *
 * PDF.js does not export the classes concerned, so their prototypes are captured while it parses a probe file. This
 * depends on its internals, so package.json pins `unpdf`. The guards apply only while `runWithGuards` is running.
 * @module
 */
import { getDocumentProxy } from "unpdf";

const MAX_STREAM_MEGABYTES = 32;
/** The limit on all of a file's streams of over 1 MB. Decoded fonts stay in memory until the file is closed. */
const MAX_TOTAL_MEGABYTES = 200;
/** The message of the error at either limit. PDF.js preserves only the message of an error. */
export const STREAM_LIMIT_MESSAGE =
  `streams that inflate to more than ${MAX_STREAM_MEGABYTES} MB each or ${MAX_TOTAL_MEGABYTES} MB in total`;

/** Nested forms multiply a page's operators exponentially, and PDF.js does not yield within a page. */
const MAX_PAGE_OPERATOR_COUNT = 3_000_000;
/** The cost of one form invocation, in operators. */
const OPERATORS_PER_FORM = 1000;
/** PDF.js's code for the `Do` operator, which paints an image or a form. */
const PAINT_X_OBJECT = 66;

/** What one read has consumed. The reader resets `operatorCount` and `xObjectCount` for each page. */
export interface ReadUsage {
  decodedSize: number;
  operatorCount: number;
  xObjectCount: number;
}

/** One page with an encoded stream, a valid font and a missing font. */
const PROBE_FILE = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Contents 4 0 R/Resources<</Font<</A<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>>> endobj
4 0 obj <</Filter/ASCIIHexDecode/Length 30>> stream
${new TextEncoder().encode("/A 1 Tf /B 1 Tf").toHex()}
endstream endobj
trailer <</Root 1 0 R>>`;
const REPLACEMENT_GLYPH = { unicode: "\ufffd", width: 500, vmetric: [-500, 0, 0], category: {} };

interface DecodeStream {
  stream: { reset(): void; getBytes(): Uint8Array };
  buffer: Uint8Array;
  ensureBuffer(size: number): Uint8Array;
  asyncGetBytesFromDecompressionStream(format: string): Promise<{ compressed: Uint8Array }>;
}

interface Font {
  loadedName: string;
  composite?: boolean;
  /** Only the identity mapping, which is the default if the file has none, has `firstChar`. */
  toUnicode?: { firstChar?: number };
  charsToGlyphs(codes: string): object[];
}

const activeReads = new Set<ReadUsage>();
const patchedPrototypes = new Set<object>();

/** PDF.js does not identify the file, so this adds `amount` to every active read, and returns the lowest total. */
function addUsage(key: keyof ReadUsage, amount: number): number {
  let lowestTotal = Infinity;
  for (const usage of activeReads) lowestTotal = Math.min(lowestTotal, usage[key] += amount);
  return activeReads.size > 0 ? lowestTotal : 0;
}

function patchOperatorReader(prototype: { read(operation: object): boolean }): void {
  const { read } = prototype;
  prototype.read = function (operation: { fn?: number }): boolean {
    const hasOperator = read.call(this, operation);
    if (hasOperator && operation.fn === PAINT_X_OBJECT) addUsage("xObjectCount", 1);
    if (addUsage("operatorCount", hasOperator ? 1 : OPERATORS_PER_FORM) <= MAX_PAGE_OPERATOR_COUNT) return hasOperator;
    throw new RangeError(`The page has more than ${MAX_PAGE_OPERATOR_COUNT} operators.`);
  };
}

function patchDecodeStream(prototype: DecodeStream): void {
  const { ensureBuffer, asyncGetBytesFromDecompressionStream: decompressNatively } = prototype;
  prototype.ensureBuffer = function (size: number): Uint8Array {
    if (size > this.buffer.length && size > 2 ** 20 && activeReads.size > 0) {
      const isOverLimit = size > MAX_STREAM_MEGABYTES * 2 ** 20 ||
        addUsage("decodedSize", size) > MAX_TOTAL_MEGABYTES * 2 ** 20;
      if (isOverLimit) throw new RangeError(STREAM_LIMIT_MESSAGE);
    }
    return ensureBuffer.call(this, size);
  };
  // Native decompression is unbounded. With no `decompressed` in the result, PDF.js uses its own decoder.
  prototype.asyncGetBytesFromDecompressionStream = async function (format: string) {
    if (activeReads.size === 0) return await decompressNatively.call(this, format);
    this.stream.reset();
    return { compressed: this.stream.getBytes() };
  };
}

function patchFont(prototype: Font): void {
  const { charsToGlyphs } = prototype;
  prototype.charsToGlyphs = function (codes: string): object[] {
    const isUndecodable = this.loadedName === "g_font_error" ||
      (this.composite && this.toUnicode?.firstChar !== undefined);
    if (activeReads.size === 0 || !isUndecodable) return charsToGlyphs.call(this, codes);
    return Array.from({ length: Math.ceil(codes.length / 2) }, () => REPLACEMENT_GLYPH);
  };
}

/** For each class: a property that its constructor assigns, a method that it defines, and its patch. */
const PATCHES = [
  ["_rawMinBufferLength", "asyncGetBytesFromDecompressionStream", patchDecodeStream],
  ["nonProcessedArgs", "read", patchOperatorReader],
  ["missingFile", "charsToGlyphs", patchFont],
] as const;
/** `DecodeStream`, `EvaluatorPreprocessor`, `Font` and `ErrorFont`. */
const PATCHED_CLASS_COUNT = 4;

async function installGuards(): Promise<void> {
  for (const [property, method, patchPrototype] of PATCHES) {
    Object.defineProperty(Object.prototype, property, {
      configurable: true,
      set(value): void {
        Object.defineProperty(this, property, { value, writable: true, enumerable: true, configurable: true });
        let prototype = Object.getPrototypeOf(this);
        while (prototype && !Object.hasOwn(prototype, method)) prototype = Object.getPrototypeOf(prototype);
        if (!prototype || patchedPrototypes.has(prototype)) return;
        patchedPrototypes.add(prototype);
        patchPrototype(prototype);
      },
    });
  }
  try {
    const options = { verbosity: 0, stopAtErrors: true, useSystemFonts: true };
    const document = await getDocumentProxy(new TextEncoder().encode(PROBE_FILE), options);
    await (await document.getPage(1)).getTextContent();
    await document.loadingTask.destroy();
  } finally {
    for (const [property] of PATCHES) Reflect.deleteProperty(Object.prototype, property);
  }
  if (patchedPrototypes.size < PATCHED_CLASS_COUNT) throw new TypeError("This version of unpdf is not supported.");
}

/** Runs `read` with the guards applied to PDF.js. */
export async function runWithGuards(read: (usage: ReadUsage) => Promise<void>): Promise<void> {
  if (patchedPrototypes.size < PATCHED_CLASS_COUNT) await installGuards();
  const usage = { decodedSize: 0, operatorCount: 0, xObjectCount: 0 };
  activeReads.add(usage);
  try {
    await read(usage);
  } finally {
    activeReads.delete(usage);
  }
}
