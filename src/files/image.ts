/**
 * Identifies an image from its header, and checks it against the limits that all model providers accept.
 * @module
 */
import { invalid, tooLarge } from "../core/errors.ts";
import type { ResultImage } from "../core/result.ts";
import { createMalformedFileError, formatFileSubject } from "./errors.ts";

/** 5 MB as base64. This limit and the next are Anthropic's, which are the lowest. */
const MAX_IMAGE_MEGABYTES = 3.75;
const MAX_IMAGE_SIDE_PIXELS = 8000;
const SMALLER_IMAGE_HINT = "Ask the user for a smaller or cropped copy.";

type Size = [width: number, height: number];

/** The type of a PNG file's last chunk, `IEND`. */
const PNG_END_CHUNK = 0x49454e44;

/** Throws a `RangeError` if the data ends before the last chunk. */
function readPngSize(view: DataView): Size {
  for (let offset = 8; view.getUint32(offset + 4) !== PNG_END_CHUNK;) offset += 12 + view.getUint32(offset);
  return [view.getUint32(16), view.getUint32(20)];
}

function readJpegSize(view: DataView): Size {
  for (let offset = 2;;) {
    const marker = view.getUint16(offset);
    const isFrameHeader = marker >> 4 === 0xffc && ![0xffc4, 0xffc8, 0xffcc].includes(marker);
    if (isFrameHeader) return [view.getUint16(offset + 7), view.getUint16(offset + 5)];
    offset += marker === 0xffff || marker < 0xff00 ? 1 : 2 + view.getUint16(offset + 2);
  }
}

function readWebpSize(view: DataView): Size {
  const variant = String.fromCharCode(view.getUint8(15));
  if (variant === " ") return [view.getUint16(26, true) & 0x3fff, view.getUint16(28, true) & 0x3fff];
  if (variant === "X") return [(view.getUint32(23, true) >>> 8) + 1, (view.getUint32(26, true) >>> 8) + 1];
  const bits = view.getUint32(21, true);
  return [(bits & 0x3fff) + 1, (bits >> 14 & 0x3fff) + 1];
}

/** `signature` matches the first bytes in hex. */
const FORMATS: { mimeType: ResultImage["mimeType"]; signature: RegExp; readSize(view: DataView): Size }[] = [
  { mimeType: "image/png", signature: /^89504e470d0a1a0a/, readSize: readPngSize },
  { mimeType: "image/jpeg", signature: /^ffd8ff/, readSize: readJpegSize },
  {
    mimeType: "image/gif",
    signature: /^474946383[79]61/,
    readSize: (view) => [view.getUint16(6, true), view.getUint16(8, true)],
  },
  { mimeType: "image/webp", signature: /^52494646.{8}57454250/, readSize: readWebpSize },
];

const findFormat = (bytes: Uint8Array): typeof FORMATS[number] | undefined =>
  FORMATS.find(({ signature }) => signature.test(bytes.subarray(0, 12).toHex()));

export const isImage = (bytes: Uint8Array): boolean => findFormat(bytes) !== undefined;

/** Returns the type and dimensions of an image. Throws if a provider would reject it, which fails the whole request. */
export function inspectImage(
  bytes: Uint8Array,
  fileName: string,
): { mimeType: ResultImage["mimeType"]; width: number; height: number } {
  const subject = formatFileSubject(fileName);
  const format = findFormat(bytes);
  if (!format) {
    throw invalid(
      `${subject} is not a PNG, JPEG, GIF or WebP image.`,
      "Read a document or an SVG file as text. For another image format, ask the user for a PNG or JPEG copy.",
    );
  }
  let size: Size;
  try {
    size = format.readSize(new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  } catch {
    throw createMalformedFileError(fileName, "its image data is truncated.");
  }
  const [width, height] = size;
  if (width * height === 0) throw createMalformedFileError(fileName, `its size is ${width}×${height} pixels.`);
  if (bytes.length > MAX_IMAGE_MEGABYTES * 2 ** 20) {
    throw tooLarge(`${subject} is larger than ${MAX_IMAGE_MEGABYTES} MB.`, SMALLER_IMAGE_HINT);
  }
  if (Math.max(width, height) <= MAX_IMAGE_SIDE_PIXELS) return { mimeType: format.mimeType, width, height };
  throw tooLarge(
    `${subject} is ${width}×${height} pixels, and the limit is ${MAX_IMAGE_SIDE_PIXELS} a side.`,
    SMALLER_IMAGE_HINT,
  );
}
