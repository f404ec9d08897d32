/**
 * Reads ZIP archives with bounded inflation. `fflate.unzipSync` is unsuitable: if an entry inflates past its declared
 * size, it decodes all of it and truncates the output without an error.
 * @module
 */
import { Inflate } from "fflate";
import { tooLarge } from "../core/errors.ts";
import { createMalformedFileError, formatFileSubject, SPLIT_FILE_HINT } from "./errors.ts";

/** The maximum total size of the entries that are read from one archive. */
const MAX_INFLATED_MEGABYTES = 200;
/** Deflate expands at most 1,032 times, so one chunk inflates to at most about 4 MB. */
const INPUT_CHUNK_BYTES = 4096;
const END_RECORD_SIGNATURE = 0x06054b50;
const END_RECORD_BYTES = 22;
const MAX_COMMENT_BYTES = 0xffff;
const DIRECTORY_HEADER_SIGNATURE = 0x02014b50;
const ZIP64_PLACEHOLDER = 0xffffffff;
const ZIP64_FIELD_ID = 1;
const STORED_METHOD = 0;
const MAX_ENTRY_COUNT = 0xffff;

interface ZipEntry {
  method: number;
  inflatedSize: number;
  data: Uint8Array;
}

function findDirectoryOffset(view: DataView): number {
  const lastOffset = view.byteLength - END_RECORD_BYTES;
  for (let offset = lastOffset; offset >= Math.max(0, lastOffset - MAX_COMMENT_BYTES); offset--) {
    if (view.getUint32(offset, true) !== END_RECORD_SIGNATURE) continue;
    const directoryOffset = view.getUint32(offset + 16, true);
    if (directoryOffset !== ZIP64_PLACEHOLDER) return directoryOffset;
    const zip64RecordOffset = Number(view.getBigUint64(offset - 12, true));
    return Number(view.getBigUint64(zip64RecordOffset + 48, true));
  }
  throw new RangeError("it has no end record, and may be truncated");
}

/** Returns the inflated size, compressed size and local header offset of the directory header at `offset`. */
function readEntryExtent(view: DataView, offset: number): number[] {
  const values = [24, 20, 42].map((fieldOffset) => view.getUint32(offset + fieldOffset, true));
  if (!values.includes(ZIP64_PLACEHOLDER)) return values;
  let fieldOffset = offset + 46 + view.getUint16(offset + 28, true);
  const extraEnd = fieldOffset + view.getUint16(offset + 30, true);
  while (view.getUint16(fieldOffset, true) !== ZIP64_FIELD_ID) {
    fieldOffset += 4 + view.getUint16(fieldOffset + 2, true);
    if (fieldOffset >= extraEnd) throw new RangeError("an entry has no ZIP64 field");
  }
  let valueIndex = 0;
  return values.map((value) =>
    value === ZIP64_PLACEHOLDER ? Number(view.getBigUint64(fieldOffset + 4 + 8 * valueIndex++, true)) : value
  );
}

/** Office part names are case-insensitive, and some writers use backslashes. */
const normalizePath = (path: string): string => path.replaceAll("\\", "/").replace(/^\//, "").toLowerCase();

function readDirectory(bytes: Uint8Array): Map<string, ZipEntry> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const decoder = new TextDecoder();
  const entries = new Map<string, ZipEntry>();
  let offset = findDirectoryOffset(view);
  while (view.getUint32(offset, true) === DIRECTORY_HEADER_SIGNATURE) {
    if (entries.size === MAX_ENTRY_COUNT) throw new RangeError(`it has more than ${MAX_ENTRY_COUNT} entries`);
    const nameEnd = offset + 46 + view.getUint16(offset + 28, true);
    const [inflatedSize, compressedSize, headerOffset] = readEntryExtent(view, offset);
    const start = headerOffset + 30 + view.getUint16(headerOffset + 26, true) + view.getUint16(headerOffset + 28, true);
    entries.set(normalizePath(decoder.decode(bytes.subarray(offset + 46, nameEnd))), {
      method: view.getUint16(offset + 10, true),
      inflatedSize,
      data: bytes.subarray(start, start + compressedSize),
    });
    offset = nameEnd + view.getUint16(offset + 30, true) + view.getUint16(offset + 32, true);
  }
  return entries;
}

/** A ZIP archive in memory. Only the entries that are read are inflated, and count towards the limit. */
export class ZipArchive {
  /** The archive's name, for error messages. */
  readonly fileName: string;
  readonly #entries: Map<string, ZipEntry>;
  readonly #maxInflatedMegabytes: number;
  #inflatedSize = 0;

  constructor(bytes: Uint8Array, fileName: string, maxInflatedMegabytes = MAX_INFLATED_MEGABYTES) {
    this.fileName = fileName;
    this.#maxInflatedMegabytes = maxInflatedMegabytes;
    try {
      this.#entries = readDirectory(bytes);
    } catch (error) {
      throw createMalformedFileError(fileName, `its ZIP directory is invalid (${(error as Error).message}).`);
    }
  }

  hasEntry(path: string): boolean {
    return this.#entries.has(normalizePath(path));
  }

  /** Yields the content of the entry `path`, in chunks. Throws before inflating if it would exceed the limit. */
  *readChunks(path: string): Generator<Uint8Array> {
    const entry = this.#entries.get(normalizePath(path));
    if (!entry) throw createMalformedFileError(this.fileName, `it has no entry ${path}.`);
    this.#inflatedSize += entry.inflatedSize;
    if (this.#inflatedSize > this.#maxInflatedMegabytes * 2 ** 20) {
      throw tooLarge(
        `${formatFileSubject(this.fileName)} inflates to more than ${this.#maxInflatedMegabytes} MB.`,
        SPLIT_FILE_HINT,
      );
    }
    let size = 0;
    for (const chunk of this.#inflateEntry(entry, path)) {
      size += chunk.length;
      if (size > entry.inflatedSize) break;
      yield chunk;
    }
    if (size === entry.inflatedSize) return;
    throw createMalformedFileError(this.fileName, `${path} is not its declared size of ${entry.inflatedSize} bytes.`);
  }

  *#inflateEntry({ method, data }: ZipEntry, path: string): Generator<Uint8Array> {
    const chunks: Uint8Array[] = [];
    const inflater = new Inflate((chunk) => chunks.push(chunk));
    for (let offset = 0; offset < data.length; offset += INPUT_CHUNK_BYTES) {
      const input = data.subarray(offset, offset + INPUT_CHUNK_BYTES);
      try {
        if (method === STORED_METHOD) chunks.push(input);
        else inflater.push(input, offset + INPUT_CHUNK_BYTES >= data.length);
      } catch (error) {
        throw createMalformedFileError(this.fileName, `${path} cannot be inflated (${(error as Error).message}).`);
      }
      yield* chunks.splice(0);
    }
  }
}
