/** Generates the callers' writes and the colleague's edits. The resources are small, so that they often overlap. */
import { createTextBlock } from "../../../src/sandbox/feishu/documents/drafts.ts";
import * as model from "./model.ts";
import { COLUMN_COUNT, RESOURCE_IDS, SECTIONS, SHARED_WORD, VALUE_FIELDS } from "./tenant.ts";

/** Several writers add these keys, so that upserts race to create one row. */
const CONTENDED_KEYS = ["k9001", "k9002", "k9003"];

const createList = (length, createItem) => Array.from({ length }, createItem);

function listParagraphs({ document, readState }) {
  const blocks = document.listChildren();
  return readState("docx").map((line, index) => ({ line, index, blockId: blocks[index].block_id }))
    .filter(({ line }) => !line.startsWith("# "));
}

/**
 * Returns a generator for each tool. It returns the call's `args` and the model's `input`, or undefined if the resource
 * has no suitable content.
 */
export function createWriteGenerators(tenant, { getInteger, getBoolean, pickItem, pickItems }) {
  const { createToken, readState, records } = tenant;
  const document = RESOURCE_IDS.docx;
  const base = RESOURCE_IDS.bitable;
  const spreadsheet = RESOURCE_IDS.sheets;
  const createLine = () => `${createToken()} ${getBoolean(0.4) ? SHARED_WORD : createToken()}`;
  const createFields = () => Object.fromEntries(pickItems(VALUE_FIELDS, 2).map((name) => [name, createToken()]));
  const createCells = (width) => createList(getInteger(1, 2), () => createList(width, () => createToken()));
  return {
    "docx.append_content"() {
      const input = { section: pickItem([undefined, ...SECTIONS]), newLines: createList(getInteger(1, 2), createLine) };
      return { input, args: { document, section: input.section, markdown: input.newLines.join("\n\n") } };
    },
    "docx.replace_section"() {
      const section = pickItem(SECTIONS);
      const { start, end } = model.findSection(readState("docx"), section);
      const linesAsRead = readState("docx").slice(start, end);
      const index = getInteger(0, Math.max(end - start - 1, 0));
      const replacedIds = linesAsRead.slice(index, index + getInteger(1, 3)).map(model.getLineId);
      const editedLines = replacedIds.slice(0, getInteger(0, 2)).map((id) => `${id} ${createToken()}`);
      const ids = replacedIds.slice(editedLines.length);
      // Replacing paragraphs one for one, or by ones that share a word, would edit them and change their first words.
      const newLineCount = pickItem(
        [0, 1, 2].filter((count) => count !== ids.length || (!count && editedLines.length)),
      );
      const newLines = createList(newLineCount, () => `${createToken()} ${createToken()}`);
      const sectionLines = linesAsRead.toSpliced(index, replacedIds.length, ...editedLines, ...newLines);
      if (sectionLines.length === 0) return;
      return {
        input: { section, linesAsRead, sectionLines, editedLines, newLines, ids },
        args: { document, section, markdown: sectionLines.join("\n\n"), revision: tenant.document.revision },
      };
    },
    "docx.replace_text"() {
      const find = pickItem(listParagraphs(tenant))?.line.split(" ")[1];
      const section = find === SHARED_WORD ? pickItem(SECTIONS) : undefined;
      const input = { find, replace: createToken(), section, all: getBoolean(0.7) };
      return find && { input, args: { document, ...input } };
    },
    "docx.delete_blocks"() {
      const paragraphs = pickItems(listParagraphs(tenant), 2);
      if (paragraphs.length === 0) return;
      return {
        input: { ids: paragraphs.map(({ line }) => model.getLineId(line)) },
        args: { document, blocks: paragraphs.map(({ blockId }) => blockId) },
      };
    },
    "bitable.add_records"() {
      const newRows = createList(getInteger(1, 2), () => ({ Key: createToken("k"), ...createFields() }));
      return { input: { newRows }, args: { base, records: newRows } };
    },
    "bitable.update_records"() {
      const updates = pickItems([...records.keys()], 2).map((record_id) => ({ record_id, fields: createFields() }));
      if (updates.length === 0) return;
      return {
        input: { updates: updates.map(({ record_id, fields }) => ({ Key: records.get(record_id).Key, ...fields })) },
        args: { base, records: updates },
      };
    },
    "bitable.upsert_records"() {
      const keys = new Set([...CONTENDED_KEYS, ...readState("bitable").map(({ Key }) => Key)]);
      const input = { records: pickItems([...keys], 3).map((Key) => ({ Key, ...createFields() })) };
      return { input, args: { base, ...input } };
    },
    "bitable.delete_records"() {
      const record_ids = pickItems([...records.keys()], 2);
      if (record_ids.length === 0) return;
      return { input: { keys: record_ids.map((id) => records.get(id).Key) }, args: { base, record_ids } };
    },
    "sheets.write_range"() {
      const top = Math.max(model.countRows(readState("sheets")) - getInteger(0, 3), 0);
      const left = getInteger(0, COLUMN_COUNT - 1);
      const rows = createCells(getInteger(1, COLUMN_COUNT - left));
      if (getBoolean(0.2)) rows[0][0] = "";
      return { input: { top, left, rows }, args: { spreadsheet, range: `${"ABC"[left]}${top + 1}`, rows } };
    },
    "sheets.append_rows"() {
      const rows = createCells(getInteger(1, COLUMN_COUNT));
      return { input: { rows }, args: { spreadsheet, rows } };
    },
  };
}

function editDocument(tenant, { pickItem, getInteger }) {
  const { document, createToken, readState } = tenant;
  const paragraph = pickItem(listParagraphs(tenant));
  const action = paragraph ? pickItem(["insert", "update", "update", "delete"]) : "insert";
  if (action === "insert") {
    const section = pickItem(SECTIONS);
    const { start, end } = model.findSection(readState("docx"), section);
    const line = `${createToken("c")} ${createToken("c")}`;
    document.insert(document.token, getInteger(start, end), [createTextBlock(line)]);
    return (lines) => model.insertLines(lines, section, [line]);
  }
  const id = model.getLineId(paragraph.line);
  if (action === "delete") {
    document.remove(document.token, paragraph.index, paragraph.index + 1);
    return (lines) => lines.includes(paragraph.line) ? [model.deleteLines(lines, [id])] : [];
  }
  const content = `${id} ${createToken("c")}`;
  document.update(paragraph.blockId, { elements: [{ text_run: { content } }] });
  return (lines) => lines.includes(paragraph.line) ? [lines.with(lines.indexOf(paragraph.line), content)] : [];
}

function editTable({ records, createToken, readState }, { pickItem, getBoolean }) {
  const id = pickItem([...records.keys()]);
  const fields = { [pickItem(VALUE_FIELDS)]: createToken("c") };
  const contendedKey = pickItem(CONTENDED_KEYS);
  if (!id || (!model.hasKey(readState("bitable"), contendedKey) && getBoolean(0.4))) {
    const row = { Key: contendedKey, ...fields };
    records.set(`rec${createToken("c")}`, row);
    return (rows) => model.hasKey(rows, contendedKey) ? [] : [model.addRows(rows, [{ Key: contendedKey, ...fields }])];
  }
  const { Key } = records.get(id);
  if (getBoolean(0.2)) {
    records.delete(id);
    return (rows) => model.hasKey(rows, Key) ? [model.deleteRows(rows, [Key])] : [];
  }
  records.set(id, { ...records.get(id), ...fields });
  return (rows) => model.updateRows(rows, [{ Key, ...fields }]);
}

function editSheet({ cells, createToken, readState }, { getInteger }) {
  const top = Math.max(model.countRows(readState("sheets")) - getInteger(0, 3), 0);
  const left = getInteger(0, COLUMN_COUNT - 1);
  const value = createToken("c");
  (cells[top] ??= [])[left] = { value };
  return (state) => [model.writeCells(state, top, left, [[value]])];
}

/** Each function edits the sandbox directly, and returns the edit as a model transition. */
export const COLLEAGUE_EDITS = { docx: editDocument, bitable: editTable, sheets: editSheet };
