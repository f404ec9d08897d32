/**
 * Writes PNG images, without compression.
 * @module
 */

type Bytes = Uint8Array<ArrayBuffer>;

const encodeText = (text: string): Bytes => new TextEncoder().encode(text);
const concatBytes = (...parts: Iterable<number>[]): Bytes => Uint8Array.from(parts.flatMap((part) => [...part]));
const encodeLittleEndian = (value: number, byteCount: number): number[] =>
  Array.from({ length: byteCount }, (_, index) => (value >>> index * 8) & 0xff);
const encodeBigEndian = (value: number): number[] => encodeLittleEndian(value, 4).reverse();

function computeCrc32(bytes: Bytes): number {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

function computeAdler32(bytes: Bytes): number {
  let low = 1;
  let high = 0;
  for (const byte of bytes) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high << 16 | low;
}

/** Returns a black and white image of at most 500,000 pixels. `width` must be a multiple of 8. */
export function createPng(width: number, height: number, isBlack: (x: number, y: number) => boolean): Bytes {
  const rowLength = width / 8 + 1;
  // Each row starts with its filter type, 0. A set bit is white.
  const rows = new Uint8Array(rowLength * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) if (!isBlack(x, y)) rows[y * rowLength + 1 + (x >> 3)] |= 0x80 >> x % 8;
  }
  function createChunk(type: string, ...parts: Iterable<number>[]): Bytes {
    const body = concatBytes(encodeText(type), ...parts);
    return concatBytes(encodeBigEndian(body.length - 4), body, encodeBigEndian(computeCrc32(body)));
  }
  const zlibHeader = [0x78, 1, 1, ...encodeLittleEndian(rows.length, 2), ...encodeLittleEndian(~rows.length, 2)];
  return concatBytes(
    [0x89],
    encodeText("PNG\r\n\x1a\n"),
    createChunk("IHDR", encodeBigEndian(width), encodeBigEndian(height), [1, 0, 0, 0, 0]),
    createChunk("IDAT", zlibHeader, rows, encodeBigEndian(computeAdler32(rows))),
    createChunk("IEND"),
  );
}
