/**
 * Small valid files for the seed data.
 * @module
 */
import { serializePdf } from "../formats/pdf.ts";

/** Returns a one-page PDF with `lines`, which must be ASCII without parentheses or backslashes. */
export function createPdf(lines: readonly string[]): Uint8Array<ArrayBuffer> {
  const content = `BT /F1 12 Tf 18 TL 72 770 Td ${lines.map((line) => `(${line}) '`).join(" ")} ET`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
  ];
  return new TextEncoder().encode(serializePdf(objects));
}

/** The base64 of a 160 by 100 PNG of a login form: two input boxes and a button. */
export const LOGIN_FORM_PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAKAAAABkCAMAAAA2aMu9AAAACVBMVEX////e4OMzcP+eazC5AAAAUklEQVR42u3XwQ0AMAgDMWD/" +
  "obtA34CEPcH9okQAAMBHNhMoUKBAgQIFChS4KxDAL7YkAgUKFChQoECBfjEAMKWaCRQoUKBAgQIFCtwVCADACQ88TRwB/HZR2AAA" +
  "AABJRU5ErkJggg==";
