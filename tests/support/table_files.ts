import { strToU8, zipSync } from "fflate";
import { createBaseFixture } from "./bases.ts";
import { createLocalFiles } from "./local_files.ts";

const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

const escapeXml = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

const renderRelationships = (entries) =>
  `<Relationships>${
    entries.map(([id, type, target]) =>
      `<Relationship Id="${id}" Type="${RELATIONSHIPS}/${type}" Target="${target}"${
        type === "hyperlink" ? ' TargetMode="External"' : ""
      }/>`
    ).join("")
  }</Relationships>`;

/**
 * Returns an xlsx file. Each of `sheets` has `rows`, and optionally `name`, `state`, `links` by address and `merges`. A
 * cell is a string, a number, `{ value, format }` with a format's code or built-in id, `{ xml }`, or null for none.
 */
export function createWorkbook(sheets, { date1904 = false, sharedStrings = [] } = {}) {
  const formats = [0];
  function renderCell(cell, address) {
    if (cell === null) return "";
    if (typeof cell === "string") return `<c r="${address}" t="inlineStr"><is><t>${escapeXml(cell)}</t></is></c>`;
    const { value = cell, format = 0, xml } = cell;
    if (!formats.includes(format)) formats.push(format);
    return xml?.replace("<c", `<c r="${address}"`) ??
      `<c r="${address}" s="${formats.indexOf(format)}"><v>${value}</v></c>`;
  }
  const parts = {};
  for (const [index, { rows, links = {}, merges = [], hiddenRows = [] }] of sheets.entries()) {
    const rowsXml = rows.map((cells, row) =>
      `<row r="${row + 1}" hidden="${hiddenRows.includes(row + 1)}">${
        cells.map((cell, column) => renderCell(cell, String.fromCharCode(65 + column) + (row + 1))).join("")
      }</row>`
    );
    parts[`xl/worksheets/sheet${index}.xml`] = `<worksheet xmlns:r="${RELATIONSHIPS}">
      <sheetData>${rowsXml.join("")}</sheetData>
      <mergeCells>${merges.map((range) => `<mergeCell ref="${range}"/>`).join("")}</mergeCells>
      <hyperlinks>${Object.keys(links).map((id) => `<hyperlink ref="${id}" r:id="${id}"/>`).join("")}</hyperlinks>
    </worksheet>`;
    parts[`xl/worksheets/_rels/sheet${index}.xml.rels`] = renderRelationships(
      Object.entries(links).map(([id, url]) => [id, "hyperlink", url]),
    );
  }
  const getFormatId = (format, index) => typeof format === "string" ? 164 + index : format;
  const customFormats = formats.map((format, index) =>
    typeof format === "string" ? `<numFmt numFmtId="${164 + index}" formatCode="${escapeXml(format)}"/>` : ""
  );
  const sheetsXml = sheets.map(({ name, state = "visible" }, index) =>
    `<sheet name="${name ?? `Sheet${index + 1}`}" state="${state}" r:id="sheet${index}"/>`
  );
  Object.assign(parts, {
    "_rels/.rels": renderRelationships([["main", "officeDocument", "xl/workbook.xml"]]),
    "xl/_rels/workbook.xml.rels": renderRelationships([
      ["styles", "styles", "styles.xml"],
      ["strings", "sharedStrings", "/xl/sharedStrings.xml"],
      ...sheets.map((_, index) => [`sheet${index}`, "worksheet", `worksheets/sheet${index}.xml`]),
    ]),
    "xl/workbook.xml": `<workbook xmlns:r="${RELATIONSHIPS}"><workbookPr date1904="${date1904}"/>
      <sheets>${sheetsXml.join("")}</sheets></workbook>`,
    "xl/sharedStrings.xml": `<sst>${sharedStrings.map((xml) => `<si>${xml}</si>`).join("")}</sst>`,
    "xl/styles.xml": `<styleSheet><numFmts>${customFormats.join("")}</numFmts><cellXfs>${
      formats.map((format, index) => `<xf numFmtId="${getFormatId(format, index)}"/>`).join("")
    }</cellXfs></styleSheet>`,
  });
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}

/** Encodes `text` by inverting the decoder, for the two-byte characters and the four-byte ones below U+0100. */
export function encodeGb18030(text) {
  const decoder = new TextDecoder("gb18030");
  const sequences = new Map();
  const addSequence = (...bytes) => sequences.set(decoder.decode(Uint8Array.from(bytes)), bytes);
  for (let index = 0; index < 100; index++) addSequence(0x81, 0x30, 0x81 + Math.floor(index / 10), 0x30 + index % 10);
  for (let lead = 0x81; lead <= 0xfe; lead++) for (let trail = 0x40; trail <= 0xfe; trail++) addSequence(lead, trail);
  return Uint8Array.from([...text].flatMap((character) => sequences.get(character) ?? character.charCodeAt(0)));
}

/**
 * Extends `createBaseFixture`. `importFile` imports `content` into the customers table, and `listNewRows` returns the
 * rows that the table did not start with. Use it with `using`.
 */
export function createImportFixture(options = {}) {
  const local = createLocalFiles();
  const fixture = createBaseFixture({ fileSystem: local.fileSystem, ...options });
  const initialIds = new Set(fixture.records.keys());
  function saveFile(content) {
    local.writeFile("rows", content);
    return local.getPath("rows");
  }
  return {
    ...fixture,
    saveFile,
    importFile: (content, args = {}, onApproval = undefined) =>
      fixture.call("import_records", { file: saveFile(content), ...args }, onApproval),
    listNewRows: () => [...fixture.records].filter(([id]) => !initialIds.has(id)).map(([, cells]) => ({ ...cells })),
    [Symbol.dispose]: local[Symbol.dispose],
  };
}
