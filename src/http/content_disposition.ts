/**
 * Reads the file name in a Content-Disposition header (RFC 6266), and the non-standard encodings that servers send.
 * @module
 */

const PARAMETER = /(?:^|;)\s*([\w*-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^;]*))/g;

const decodePercentEscapes = (text: string): string =>
  text.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)));

/** Decodes `byteString`, which has one character for each byte. Returns undefined if it is not valid in `charset`. */
function decodeBytes(byteString: string, charset = "utf-8"): string | undefined {
  // workerd returns header values that are already decoded.
  if (/[\u0100-\uffff]/.test(byteString)) return;
  try {
    return new TextDecoder(charset, { fatal: true }).decode(Uint8Array.from(byteString, (byte) => byte.charCodeAt(0)));
  } catch {
    return undefined;
  }
}

function decodeExtendedValue(value: string): string | undefined {
  const [, charset, encoded] = /^([\w-]+)'[\w-]*'(.*)/.exec(value) ?? [];
  return encoded && decodeBytes(decodePercentEscapes(encoded), charset);
}

/** Decodes raw or percent-encoded UTF-8. Without an escaped non-ASCII byte, `%` is literal, as in `100%25.pdf`. */
function decodePlainValue(value: string): string {
  const isPercentEncoded = /%[c-f][\da-f]%[89ab][\da-f]/i.test(value);
  return decodeBytes(isPercentEncoded ? decodePercentEscapes(value) : value) ?? value;
}

/** Returns the file name in `header`, or undefined if it has none. `filename*` takes precedence over `filename`. */
export function parseFileName(header: string): string | undefined {
  const parameters = new Map(
    header.matchAll(PARAMETER).map((
      [, name, quoted, token],
    ) => [name.toLowerCase(), quoted?.replace(/\\(["\\])/g, "$1") ?? token.replace(/^"|[ \t]$/g, "")]),
  );
  const name = decodeExtendedValue(parameters.get("filename*") ?? "") ||
    decodePlainValue(parameters.get("filename") ?? "");
  return name.replace(/\p{Cc}/gu, " ").trim() || undefined;
}
