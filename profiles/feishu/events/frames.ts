/**
 * The protobuf frames of the long connection. The API reference omits them; the official SDK is the source.
 * @module
 */
import { PbfReader, PbfWriter } from "pbf";

const FIELDS = { sequenceId: 1, logId: 2, service: 3, method: 4, headers: 5, payload: 8 };
export const FRAME_METHODS = { control: 0, data: 1 };

/** The fields of a frame that carry meaning for a client. */
export interface Frame {
  service: number;
  method: number;
  headers: Record<string, string>;
  payload?: Uint8Array;
}

function writeContent(writer: PbfWriter, { headers, payload }: Pick<Frame, "headers" | "payload">): void {
  for (const header of Object.entries(headers)) {
    writer.writeMessage(FIELDS.headers, ([key, value]) => {
      writer.writeStringField(1, key);
      writer.writeStringField(2, value);
    }, header);
  }
  if (payload) writer.writeBytesField(FIELDS.payload, payload);
}

export function encodeFrame(frame: Frame): Uint8Array<ArrayBuffer> {
  const writer = new PbfWriter();
  // These four fields are required, so they are encoded even if zero.
  writer.writeVarintField(FIELDS.sequenceId, 0);
  writer.writeVarintField(FIELDS.logId, 0);
  writer.writeVarintField(FIELDS.service, frame.service);
  writer.writeVarintField(FIELDS.method, frame.method);
  writeContent(writer, frame);
  return writer.finish().slice();
}

function readHeaderField(field: number, header: string[], reader: PbfReader): void {
  if (field === 1 || field === 2) header[field - 1] = reader.readString();
}

/** Throws if `bytes` is truncated, or is not a frame. */
export function decodeFrame(bytes: Uint8Array): Frame {
  const reader = new PbfReader(bytes);
  const frame: Frame = { service: 0, method: -1, headers: {} };
  reader.readFields((field) => {
    if (field === FIELDS.service) frame.service = reader.readVarint(true);
    if (field === FIELDS.method) frame.method = reader.readVarint(true);
    if (field === FIELDS.payload) frame.payload = reader.readBytes();
    if (field !== FIELDS.headers) return;
    const [key, value] = new PbfReader(reader.readBytes()).readFields(readHeaderField, ["", ""]);
    frame.headers[key] = value;
  }, undefined);
  if (reader.pos === bytes.length && frame.method >= 0) return frame;
  throw new Error(`A frame of ${bytes.length} bytes is truncated or has no method.`);
}

/**
 * Returns the frame `bytes` with `content.payload` as its payload and `content.headers` appended. The other fields are
 * copied as bytes, because the two ids are 64-bit integers that a number cannot hold.
 */
export function encodeReply(bytes: Uint8Array, content: Pick<Frame, "headers" | "payload">): Uint8Array<ArrayBuffer> {
  const reader = new PbfReader(bytes);
  const copiedFields: number[] = [];
  while (reader.pos < bytes.length) {
    const start = reader.pos;
    const tag = reader.readVarint();
    reader.skip(tag);
    if (tag >> 3 !== FIELDS.payload) { for (const byte of bytes.subarray(start, reader.pos)) copiedFields.push(byte); }
  }
  const writer = new PbfWriter();
  writeContent(writer, content);
  return Uint8Array.from([...copiedFields, ...writer.finish()]);
}
