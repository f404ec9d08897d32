/**
 * Writes text as an A4 PDF. It names a standard Chinese font, which the viewer supplies, and embeds none.
 * @module
 */

const LINES_PER_PAGE = 40;
/** Up to 40 full-width characters fit between the margins. */
const LINE = /.{1,40}|^$/gmu;
/** pypdf decodes `UniGB-UTF16-H` as GB 18030, so the font uses UCS-2. */
const FONT = "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[4 0 R]>>";
const CID_FONT = "<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/FontDescriptor 5 0 R/W[1 95 500]" +
  "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>";
const FONT_DESCRIPTOR = "<</Type/FontDescriptor/FontName/STSong-Light/Flags 6/FontBBox[-25 -254 1000 880]" +
  "/ItalicAngle 0/Ascent 880/Descent -120/CapHeight 880/StemV 93>>";
const FIRST_PAGE_ID = 6;

/** A character outside the Basic Multilingual Plane becomes `?`. */
const encodeUcs2 = (text: string): string =>
  text.replace(/[^\0-\uffff]/gu, "?").replace(/[^]/g, (unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));

/** Returns the file that has `objects`, numbered from 1. The first is the catalog, and all must be ASCII. */
export function serializePdf(objects: readonly string[]): string {
  // The file is ASCII, so a string's length is a byte offset.
  let body = "%PDF-1.7\n";
  let crossReferences = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, index) => {
    crossReferences += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  });
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`;
  return body + crossReferences + trailer;
}

export function createPdf(text: string): Blob {
  const pages: string[][] = [];
  text.match(LINE)!.forEach((line, index) => (pages[Math.floor(index / LINES_PER_PAGE)] ??= []).push(line));
  const pageReferences = pages.map((_, index) => `${FIRST_PAGE_ID + index * 2} 0 R`);
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Kids[${pageReferences.join(" ")}]/Count ${pages.length}>>`,
    FONT,
    CID_FONT,
    FONT_DESCRIPTOR,
    ...pages.flatMap((lines, index) => {
      const stream = `BT /F1 12 Tf 18 TL 56 780 Td\n${lines.map((line) => `<${encodeUcs2(line)}> Tj T*\n`).join("")}ET`;
      const contents = `/Contents ${FIRST_PAGE_ID + index * 2 + 1} 0 R`;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F1 3 0 R>>>>${contents}>>`,
        `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  return new Blob([serializePdf(objects)]);
}
