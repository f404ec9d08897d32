/**
 * Builds small PDF, docx and pptx files, and reads them through `drive.read_text_file`.
 */
import { strToU8, zipSync } from "fflate";
import { createTestToolkit } from "./sandbox.ts";

const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
export const NAMESPACES = `xmlns:w="urn:w" xmlns:a="urn:a" xmlns:p="urn:p" xmlns:r="${RELATIONSHIPS}"`;

/** `targets` maps each id to its type and target. */
export function formatRelationships(targets) {
  const elements = Object.entries(targets).map(([id, [type, target]]) =>
    `<Relationship Id="${id}" Type="${RELATIONSHIPS}/${type}" Target="${target}"` +
    `${type === "hyperlink" ? ' TargetMode="External"' : ""}/>`
  );
  return `<Relationships>${elements.join("")}</Relationships>`;
}

export function createPackage(mainPath, parts) {
  const entries = { "_rels/.rels": formatRelationships({ main: ["officeDocument", mainPath] }), ...parts };
  return zipSync(Object.fromEntries(Object.entries(entries).map(([path, xml]) => [path, strToU8(xml)])));
}

/** `parts` maps a relationship type, such as `styles`, to the content of its root element. */
export function createDocx(body, parts = {}) {
  return createPackage("word/document.xml", {
    "word/document.xml": `<w:document ${NAMESPACES}><w:body>${body}</w:body></w:document>`,
    "word/_rels/document.xml.rels": formatRelationships({
      link: ["hyperlink", "https://example.com/a b?x=1&amp;y=2"],
      ...Object.fromEntries(Object.keys(parts).map((type) => [type, [type, `${type}.xml`]])),
    }),
    ...Object.fromEntries(
      Object.entries(parts).map(([type, xml]) => [`word/${type}.xml`, `<w:root ${NAMESPACES}>${xml}</w:root>`]),
    ),
  });
}

const formatCidFont = (encoding, ordering) =>
  `<</Type/Font/Subtype/Type0/BaseFont/Song/Encoding/${encoding}/DescendantFonts[<</Type/Font/Subtype/CIDFontType0` +
  `/BaseFont/Song/CIDSystemInfo<</Registry(Adobe)/Ordering(${ordering})/Supplement 2>>` +
  "/FontDescriptor<</FontName/Song/Flags 6>>>>]>>";

const FONTS = Object.entries({
  Latin: "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
  Simplified: formatCidFont("UniGB-UCS2-H", "GB1"),
  Gbk: formatCidFont("GBK-EUC-H", "GB1"),
  Big5: formatCidFont("ETenms-B5-H", "CNS1"),
  Japanese: formatCidFont("UniJIS-UCS2-H", "Japan1"),
  Unmapped: formatCidFont("Identity-H", "Identity"),
}).map(([name, font]) => `/${name}${font}`).join("");

/** Returns `text` as a UTF-16 string operand. */
export const encodePdfText = (text) =>
  `<${[...text].map((character) => character.charCodeAt(0).toString(16).padStart(4, "0")).join("")}>`;

/**
 * Each page is its text operators, or `{ deflated, repeatCount, entries }`: a compressed stream, the number of times that
 * the page refers to it, and more entries for the page's dictionary.
 */
export function createPdf(pages, trailerEntries = "") {
  const objects = [
    ["<</Type/Catalog/Pages 2 0 R>>"],
    [`<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${4 + 2 * index} 0 R`).join(" ")}]>>`],
    [`<</Font<<${FONTS}>>/XObject<</Scan ${4 + 2 * pages.length} 0 R>>>>`],
    ...pages.flatMap((page, index) => {
      const { deflated, repeatCount = 1, entries = "" } = page;
      const data = deflated ?? strToU8(`BT 50 700 Td ${page.operators ?? page} ET`);
      const contents = `${5 + 2 * index} 0 R `.repeat(repeatCount);
      return [
        [`<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources 3 0 R/Contents[${contents}]${entries}>>`],
        [`<</Length ${data.length}${deflated ? "/Filter/FlateDecode" : ""}>>\nstream\n`, data, "\nendstream"],
      ];
    }),
    ["<</Subtype/Image/Width 1/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray/Length 1>>\nstream\nx\nendstream"],
  ];
  const body = objects.flatMap((parts, index) => [`${index + 1} 0 obj\n`, ...parts, "\nendobj\n"]);
  return new Blob(["%PDF-1.7\n", ...body, `trailer\n<</Root 1 0 R${trailerEntries}>>\n%%EOF`]);
}

/** Creates a toolkit whose every drive download returns `file.content`, and counts the downloads. */
export function serveFile(content, { name = "upload", ...options } = {}) {
  const file = { content, downloadCount: 0 };
  const intercept = (url) => {
    if (!url.pathname.endsWith("/download")) return;
    file.downloadCount++;
    return new Response(file.content, { headers: { "content-disposition": `attachment; filename="${name}"` } });
  };
  return { file, ...createTestToolkit({ intercept, ...options }) };
}

export const FILE_ARGS = { file: "https://example.feishu.cn/file/boxcn1" };

/** Returns the text, tips and error of reading `content`. */
export async function readContent(content, { args = {}, ...options } = {}) {
  const { toolkit } = serveFile(content, options);
  const { data, tips, error } = await toolkit.call("drive.read_text_file", { ...FILE_ARGS, ...args });
  return { text: data?.text, tips, error };
}
