/**
 * Serializes MIME in the form that Feishu's parser requires and general libraries do not produce: LF line endings and
 * no header folding. Every part is base64, so content cannot inject a boundary or a header.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { type Address, isAddress } from "./addresses.ts";

export interface Attachment {
  name: string;
  type: string;
  bytes: Uint8Array;
  /** The `Content-ID` by which the HTML body references an inline attachment. */
  contentId?: string;
}

export interface MimeMessage {
  /** Values are already encoded. A header with an empty value is omitted. */
  headers: [name: string, value: string | undefined][];
  text?: string;
  html?: string;
  attachments: Attachment[];
}

/** 11 code points of at most 4 bytes each keep an encoded word within its limit of 75 characters. */
const ENCODED_WORD_CHUNK = /[^]{1,11}/gu;
const PLAIN_HEADER_VALUE = /^(?!.*=\?)[!-~]([ -~]{0,900}[!-~])?$/;

const encoder = new TextEncoder();

const toEncodedWords = (text: string): string =>
  (text.match(ENCODED_WORD_CHUNK) ?? []).map((word) => `=?UTF-8?B?${encoder.encode(word).toBase64()}?=`).join(" ");

/** Encodes `text` as a header value. */
export const encodeText = (text: string): string => PLAIN_HEADER_VALUE.test(text) ? text : toEncodedWords(text);

export function encodeAddresses(addresses: readonly Address[]): string {
  return addresses.map(({ mail_address: address, name }) => {
    if (!isAddress(address)) {
      throw invalid(`"${truncateText(address)}" is not a valid recipient address.`, "Pass the recipients explicitly.");
    }
    if (!name) return address;
    return `${/^[\w .'-]+$/.test(name) ? `"${name}"` : toEncodedWords(name)} <${address}>`;
  }).join(", ");
}

function serializeHeaders(headers: MimeMessage["headers"]): string {
  return headers.map(([name, value]) => value ? `${name}: ${value.replace(/[\r\n]+/g, " ")}\n` : "").join("");
}

function buildLeafPart(headers: MimeMessage["headers"], content: Uint8Array): string {
  const lines = content.toBase64().replace(/.{1,76}/g, "$&\n");
  return `${serializeHeaders([...headers, ["Content-Transfer-Encoding", "base64"]])}\n${lines}`;
}

function buildMultipart(kind: "mixed" | "related" | "alternative", parts: string[]): string {
  if (parts.length === 1) return parts[0];
  const boundary = `${kind}_part`;
  const body = parts.map((part) => `--${boundary}\n${part}\n`).join("");
  return `Content-Type: multipart/${kind}; boundary=${boundary}\n\n${body}--${boundary}--\n`;
}

function buildAttachmentPart({ name, type, bytes, contentId }: Attachment): string {
  const fileName = /["\\]/.test(name) ? toEncodedWords(name) : encodeText(name);
  const mediaType = /^[\w.+-]+\/[\w.+-]+(?=$|;)/.exec(type)?.[0] ?? "";
  // MIME forbids base64 encoding for the multipart and message media types.
  const safeType = /^(multipart\/|message\/|$)/i.test(mediaType) ? "application/octet-stream" : mediaType;
  return buildLeafPart([
    ["Content-Type", `${safeType}; name="${fileName}"`],
    ["Content-Disposition", `${contentId ? "inline" : "attachment"}; filename="${fileName}"`],
    ["Content-ID", contentId],
  ], bytes);
}

/** Serializes a mail. The output is deterministic. */
export function serializeMime({ headers, text, html, attachments }: MimeMessage): string {
  const buildTextPart = (type: string, content: string): string =>
    buildLeafPart([["Content-Type", `text/${type}; charset=UTF-8`]], encoder.encode(content));
  const body = buildMultipart("alternative", [
    ...(text !== undefined || html === undefined ? [buildTextPart("plain", text ?? "")] : []),
    ...(html === undefined ? [] : [buildTextPart("html", html)]),
  ]);
  const inlineParts = attachments.filter(({ contentId }) => contentId).map(buildAttachmentPart);
  const attachmentParts = attachments.filter(({ contentId }) => !contentId).map(buildAttachmentPart);
  const content = buildMultipart("mixed", [buildMultipart("related", [body, ...inlineParts]), ...attachmentParts]);
  return serializeHeaders([...headers, ["MIME-Version", "1.0"]]) + content;
}

/** Encodes a mail for the `raw` field of a request. */
export const encodeRawMail = (mail: MimeMessage): string =>
  encoder.encode(serializeMime(mail)).toBase64({ alphabet: "base64url" });

/** Decodes a mail field of a reply, in either base64 alphabet. Returns undefined if `encoded` is not base64. */
export function decodeMailField(encoded: string): Uint8Array | undefined {
  try {
    return Uint8Array.fromBase64(encoded, { alphabet: /[+/]/.test(encoded) ? "base64" : "base64url" });
  } catch {
    return undefined;
  }
}

/** Decodes a body or a preview. A value that is not base64 is returned unchanged. */
export function decodeText(encoded = ""): string {
  const bytes = decodeMailField(encoded);
  return bytes ? new TextDecoder().decode(bytes) : encoded;
}
