/**
 * The sandbox tenant of one episode: a document, a Base and a spreadsheet, which are read and edited without the toolkit.
 * Every value is a unique token such as `v0042`, so a value identifies the write that produced it.
 */
import { createHeadingBlock, createTextBlock } from "../../../src/sandbox/feishu/documents/drafts.ts";
import { getBlockText } from "../../../src/sandbox/feishu/documents/model.ts";
import { createSandbox } from "../../../src/sandbox/mod.ts";

export const RESOURCE_IDS = { docx: "doxcnModel", bitable: "bascnModel", sheets: "shtcnModel" };
export const DOMAINS = Object.keys(RESOURCE_IDS);
export const SECTIONS = ["Alpha", "Beta", "Gamma"];
export const VALUE_FIELDS = ["First", "Second"];
export const COLUMN_COUNT = 3;
/** The only token that can occur in several paragraphs. */
export const SHARED_WORD = "v0000";
const USER_IDS = ["ou_chenjing", "ou_zhangsan", "ou_lisi"];

export const listTokens = (value) => JSON.stringify(value).match(/[vck]\d{4}/g) ?? [];

export function createTenant() {
  const sandbox = createSandbox();
  let tokenCount = 0;
  /** The prefix is `v` for a caller's value, `c` for the colleague's, and `k` for a record's key. */
  const createToken = (prefix = "v") => prefix + String(++tokenCount).padStart(4, "0");

  const document = sandbox.documents.add(
    { title: "Document", token: RESOURCE_IDS.docx },
    SECTIONS.flatMap((section) => [
      createHeadingBlock(1, section),
      createTextBlock(`${createToken()} ${SHARED_WORD}`),
      createTextBlock(`${createToken()} ${createToken()}`),
    ]),
  );
  const fields = ["Key", ...VALUE_FIELDS].map((field_name) => ({ field_id: `fld${field_name}`, field_name, type: 1 }));
  const records = new Map(
    [1, 2, 3].map((
      index,
    ) => [`recSeed${index}`, { Key: createToken("k"), First: createToken(), Second: createToken() }]),
  );
  sandbox.files.add({ type: "bitable", title: "Base", token: RESOURCE_IDS.bitable });
  sandbox.bases.all.set(RESOURCE_IDS.bitable, {
    time_zone: "Asia/Shanghai",
    tables: [{ table_id: "tblModel", name: "Table", fields, views: [], records }],
  });
  const cells = [1, 2].map(() => Array.from({ length: COLUMN_COUNT }, () => ({ value: createToken() })));
  sandbox.files.add({ type: "sheet", title: "Spreadsheet", token: RESOURCE_IDS.sheets });
  sandbox.spreadsheets.set(RESOURCE_IDS.sheets, [
    { id: "sheet1", title: "Sheet", rowCount: 100, columnCount: COLUMN_COUNT, cells },
  ]);
  for (const token of Object.values(RESOURCE_IDS)) {
    for (const userId of USER_IDS) sandbox.files.all.get(token).members.set(userId, "edit");
  }

  const readers = {
    docx: () => document.listChildren().map((block) => (block.heading1 ? "# " : "") + getBlockText(block)),
    bitable: () =>
      [...records.values()].map((row) => ({ Key: row.Key, First: row.First ?? null, Second: row.Second ?? null })),
    sheets: () =>
      Object.fromEntries(
        cells.flatMap((row, rowIndex) =>
          (row ?? []).flatMap((cell, columnIndex) => cell?.value ? [[`${rowIndex},${columnIndex}`, cell.value]] : [])
        ),
      ),
  };
  return {
    sandbox,
    document,
    records,
    cells,
    createToken,
    callers: USER_IDS.map((id) => ({ id, logins: { feishu: sandbox.login(id) } })),
    /** Returns the content of one resource, in the representation of model.ts. */
    readState: (domain) => readers[domain](),
  };
}
