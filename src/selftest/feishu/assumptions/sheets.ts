import type { EndpointSpec } from "../../../declaration/compiled.ts";
import { isRecord, isSameJson, type UnknownRecord } from "../../../utils/json.ts";
import type { Assumption, CheckContext } from "../../suite.ts";
import { catchRejection, createSpreadsheet, listRecords, listValues, readRows } from "../fixtures.ts";

/** No tool merges cells, so the endpoint is not curated. */
const MERGE_CELLS_ENDPOINT: EndpointSpec = {
  id: "sheets.v2.cells.merge",
  http: "POST",
  route: "/open-apis/sheets/v2/spreadsheets/:spreadsheet_token/merge_cells",
  identities: ["tenant", "user"],
  scopes: ["sheets:spreadsheet"],
  writes: true,
};

/** Writes to `cell`, and returns whether the tool refuses the write or reports that it replaced a value. */
async function isOverwriteDetected({ callTool }: CheckContext, cell: UnknownRecord): Promise<boolean> {
  const result = await catchRejection(callTool("sheets.write_range", { ...cell, rows: [["x"]] }));
  return !result || result.replaced_cells === 1;
}

/** Creates a spreadsheet in which `Totals!A1` refers to a cell of another sheet that has the value 7. */
async function createCrossSheetFormula(context: CheckContext): Promise<UnknownRecord> {
  const { callTool } = context;
  const spreadsheet = await createSpreadsheet(context, [["7"]]);
  const [source] = listValues(await callTool("sheets.list_sheets", { spreadsheet }), "items.title");
  await callTool("sheets.add_sheet", { spreadsheet, title: "Totals" });
  const cell = { spreadsheet, sheet: "Totals", range: "A1" };
  await callTool("sheets.write_range", { ...cell, rows: [[`='${source}'!A1`, "=3+4"]], formulas: true });
  return cell;
}

export const SHEET_ASSUMPTIONS: readonly Assumption[] = [{
  name: "sheet_merge_indexes_inclusive",
  statement: "The end indexes of a sheet's `merges` are inclusive.",
  method: "Merges A1:B2, and reads the sheet's properties.",
  creates: ["spreadsheet"],
  async run(context) {
    const path = { spreadsheet_token: await createSpreadsheet(context, [["a"]]) };
    const listSheets = async (): Promise<unknown> =>
      (await context.sendRequest("sheets.v3.spreadsheetSheet.query", { path })).sheets;
    const body = { range: `${listValues(await listSheets(), "sheet_id")[0]}!A1:B2`, mergeType: "MERGE_ALL" };
    await context.sendRequest(MERGE_CELLS_ENDPOINT, { path, body });
    const [merge] = listRecords(await listSheets(), "merges");
    return merge?.end_row_index === 1 && merge.end_column_index === 1;
  },
}, {
  name: "cross_sheet_formula_not_blank",
  statement: "A cell whose formula refers to another sheet does not look blank to the overwrite check.",
  method: "Writes such a formula, and overwrites its cell.",
  creates: ["spreadsheet"],
  run: async (context) => await isOverwriteDetected(context, await createCrossSheetFormula(context)),
}, {
  name: "cross_sheet_formula_is_evaluated",
  statement: "A formula that refers to another sheet of the same spreadsheet reads as its result.",
  method: "Writes one beside a formula without a reference, and reads both.",
  creates: ["spreadsheet"],
  async run(context) {
    const [row] = await readRows(context, { ...await createCrossSheetFormula(context), range: "A1:B1" });
    return row?.[1] === "7" ? row[0] === "7" : undefined;
  },
}, {
  name: "array_formula_not_blank",
  statement: "A cell that an array formula fills does not look blank to the overwrite check.",
  method: "Writes a formula that fills two cells, and overwrites the second.",
  creates: ["spreadsheet"],
  async run(context) {
    const { callTool } = context;
    const spreadsheet = await createSpreadsheet(context, [["1"], ["2"]]);
    const rows = [["=SUMPRODUCT(A1:A2,A1:A2)", "=ARRAYFORMULA(A1:A2*2)"]];
    await callTool("sheets.write_range", { spreadsheet, range: "B1", rows, formulas: true });
    // Until the first formula has its result, a blank cell proves nothing.
    if (!isSameJson(await readRows(context, { spreadsheet, range: "B1" }), [["5"]])) return;
    return await isOverwriteDetected(context, { spreadsheet, range: "C2" });
  },
}, {
  name: "find_cells_is_case_sensitive",
  statement: "Without `match_case`, a search of cells is case-sensitive.",
  method: "Searches the cells `Abc` and `abc` for `abc`.",
  creates: ["spreadsheet"],
  async run(context) {
    const spreadsheet = await createSpreadsheet(context, [["Abc"], ["abc"]]);
    const result = await context.callTool("sheets.find_cells", { spreadsheet, text: "abc" });
    return isSameJson(listValues(result, "items.cell"), ["A2"]);
  },
}, {
  name: "mention_in_text_segments",
  statement: "A cell accepts a mention among text segments, and the next read returns it as a mention.",
  method: "Writes a mention of the user and some text, and reads the cell.",
  creates: ["spreadsheet"],
  async run(context) {
    const { callTool, sendRequest, userId } = context;
    const spreadsheet_token = await createSpreadsheet(context, [["a"]]);
    const [sheetId] = listValues(
      await callTool("sheets.list_sheets", { spreadsheet: spreadsheet_token }),
      "items.sheet_id",
    );
    const range = `${sheetId}!A1:A1`;
    const mention = { type: "mention", text: userId, textType: "openId", notify: false, grantReadPermission: false };
    const body = { valueRange: { range, values: [[[mention, { type: "text", text: " x" }]]] } };
    if (!await catchRejection(sendRequest("sheets.v2.values.update", { path: { spreadsheet_token }, body }))) {
      return false;
    }
    const query = { valueRenderOption: "UnformattedValue", user_id_type: "open_id" };
    const reply = await sendRequest("sheets.v2.values.get", { path: { spreadsheet_token, range }, query });
    return listValues(reply, "valueRange.values").flat(2).filter(isRecord)
      .some(({ type, token, userID }) => type === "mention" && [token, userID].includes(userId));
  },
}, {
  name: "inserted_row_inherits_style",
  statement: "An inserted row has the style of the preceding row.",
  method: "Inserts a row below a date, writes a number in it, and reads it as displayed.",
  isInformational: true,
  creates: ["spreadsheet"],
  async run(context) {
    const { callTool, sendRequest } = context;
    const spreadsheet = await createSpreadsheet(context, [["a"], ["b"]]);
    await callTool("sheets.write_range", { spreadsheet, range: "A1", rows: [["2027-03-01"]], dates: true });
    await callTool("sheets.insert_dimension", { spreadsheet, range: "2:2" });
    const [sheetId] = listValues(await callTool("sheets.list_sheets", { spreadsheet }), "items.sheet_id");
    const body = { valueRange: { range: `${sheetId}!A2:A2`, values: [[46000]] } };
    await sendRequest("sheets.v2.values.update", { path: { spreadsheet_token: spreadsheet }, body });
    const [first, second] = (await readRows(context, { spreadsheet, range: "A1:A2" })).flat();
    return first?.includes("2027") ? second.includes("2025") : undefined;
  },
}, {
  name: "protection_reply_lists_added_editors",
  statement: "The reply to a change of a protected range lists only the editors that were added.",
  method: "It needs a second person.",
}];
