/**
 * Creates spreadsheets and sheets. An undo deletes one only if its cells are as they were created.
 * @module
 */
import { conflict } from "../../../src/core/errors.ts";
import { splitIntoBatches } from "../../../src/handler/batching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { checkComments } from "../drive/comment_check.ts";
import { grantRequesterAccess } from "../shared/requester_access.ts";
import type { Context, Handler } from "../types.ts";
import { listGrowth, planGrowth } from "./growth.ts";
import { type Area, formatArea, MAX_ROWS } from "./ranges.ts";
import { encodeRows, getFormats, getValues, planDateFormats, planOverwrite } from "./rows.ts";
import {
  fetchTabs,
  findCurrentSheet,
  findSheet,
  getSpreadsheetToken,
  refreshSheet,
  type Sheet,
  type SheetId,
  toSheet,
} from "./sheet.ts";
import {
  computeContentDigest,
  fetchContentDigest,
  getBoundingArea,
  mapCells,
  type SnapshotContext,
  type SnapshotEndpoint,
} from "./snapshot.ts";
import { checkTitle, planSheetDeletion } from "./structure.ts";

type FileContext = Context<
  SnapshotEndpoint | "drive.v1.meta.batchQuery" | "drive.v1.fileComment.list" | "drive.v1.file.delete"
>;
type SheetContext = Context<SnapshotEndpoint | "sheets.v2.sheet.batchUpdate">;
type NewSheet = { spreadsheet_token: string; title: string };

const measureFirstSheet = defineOperation(
  "sheets.measure_first_sheet",
  async ({ token, area }: { token: string; area: Area }, context: SnapshotContext) => {
    const sheet = await findSheet(token, [], context);
    return { sheet, growth: listGrowth(sheet, area) };
  },
);

/** Returns a spreadsheet's title, or undefined if it has been deleted. */
async function fetchFileTitle(token: string, context: FileContext): Promise<string | undefined> {
  const body = { request_docs: [{ doc_token: token, doc_type: "sheet" as const }] };
  return (await context.call("drive.v1.meta.batchQuery", { body })).metas?.[0]?.title;
}

/** Returns the title, and the content digest if the spreadsheet has exactly one sheet. */
const readSpreadsheetState = defineOperation(
  "sheets.read_spreadsheet_state",
  async (token: string, context: FileContext): Promise<{ title?: string; digest?: string }> => {
    const title = await fetchFileTitle(token, context);
    const tabs = title === undefined ? [] : await fetchTabs(token, context);
    const sheet = tabs.length === 1 ? toSheet(token, tabs[0]) : undefined;
    return { title, digest: sheet && await fetchContentDigest(sheet, context) };
  },
);

const confirmFileDeletion = defineOperation(
  "sheets.confirm_file_deletion",
  async (token: string, context: FileContext) => await fetchFileTitle(token, context) === undefined && {},
);

/** `digests` has the content after each step, because the write may have stopped at any of them. */
const deleteCreatedSpreadsheet = defineOperation(
  "sheets.delete_created_spreadsheet",
  async ({ token, title, digests }: { token?: string; title: string; digests: string[] }, context: FileContext) => {
    const { plan } = context;
    if (!token) return plan.skipUndo(title);
    plan.lock(token);
    const state = await plan.watch(readSpreadsheetState, token);
    const isUnedited = state.title === title && digests.includes(state.digest ?? "");
    if (!isUnedited || await plan.watch(checkComments, { token, type: "sheet" })) {
      return plan.skipUndo({ id: token, name: title });
    }
    plan.change([{ label: "spreadsheet" }], title, { label: "in_trash" });
    plan.add("drive.v1.file.delete", { path: { file_token: token }, query: { type: "sheet" } }, {
      confirm: { operation: confirmFileDeletion, input: token },
    });
  },
);

export const createSpreadsheet: Handler<"sheets.create_spreadsheet"> = async (args, context) => {
  const { plan } = context;
  const { title } = args;
  const rows = args.rows ? await encodeRows(args.rows, args, context) : [];
  const batches = splitIntoBatches(rows, MAX_ROWS);
  const digests = await Promise.all(
    [[], ...batches].map((_, batchCount) => computeContentDigest(getValues(rows.slice(0, batchCount * MAX_ROWS)))),
  );
  const { spreadsheet } = plan.add("sheets.v3.spreadsheet.create", { body: { title, folder_token: args.folder } });
  const token = plan.requireField(spreadsheet.spreadsheet_token, "Search the drive for it before retrying.");
  plan.undo(deleteCreatedSpreadsheet, { token, title, digests });
  const created = { spreadsheet_id: token, ...await grantRequesterAccess({ type: "sheet", token }, context) };
  if (rows.length === 0) return created;

  const area = getBoundingArea(rows, { top: 1, left: 1 });
  const { sheet, growth } = plan.compute(measureFirstSheet, { token, area });
  // The sheet needs at most one request for each batch of rows, and one for the columns.
  for (let index = 0; index <= batches.length; index++) planGrowth(sheet, growth[index], context);
  for (const [index, batch] of batches.entries()) {
    const origin = { sheet, top: index * MAX_ROWS + 1, left: 1 };
    const after = getValues(batch);
    const bottom = origin.top + batch.length - 1;
    planOverwrite({ ...origin, before: mapCells(after, () => ""), after, interruptible: index > 0 }, context);
    plan.reportProgress({ sheet: sheet.title, range: formatArea({ ...area, bottom }), rows: bottom });
    planDateFormats(origin, getFormats(batch), context);
  }
  return { ...created, range: formatArea(area) };
};

const isTitleUsed = defineOperation(
  "sheets.is_title_used",
  async ({ spreadsheet_token, title }: NewSheet, context: SheetContext) =>
    (await fetchTabs(spreadsheet_token, context)).some(({ name }) => name === title),
);

const countSheets = defineOperation(
  "sheets.count_sheets",
  async (token: string, context: SheetContext) => (await fetchTabs(token, context)).length,
);

const digestSheet = defineOperation(
  "sheets.digest_sheet",
  async (sheet: Sheet, context: SheetContext) => await fetchContentDigest(await refreshSheet(sheet, context), context),
);

const confirmNewSheet = defineOperation(
  "sheets.confirm_new_sheet",
  async ({ spreadsheet_token, title }: NewSheet, context: SheetContext) => {
    const tab = (await fetchTabs(spreadsheet_token, context)).find(({ name }) => name === title);
    const reply = { properties: { sheetId: tab?.id, title } };
    return tab !== undefined && { replies: [{ addSheet: reply, copySheet: reply }] };
  },
);

const readSheetState = defineOperation("sheets.read_sheet_state", async (id: SheetId, context: SheetContext) => {
  const sheet = await findCurrentSheet(id, context);
  return sheet && { title: sheet.title, digest: await fetchContentDigest(sheet, context) };
});

const deleteAddedSheet = defineOperation(
  "sheets.delete_added_sheet",
  async ({ title, digest, ...id }: SheetId & { title: string; digest: string }, context: SheetContext) => {
    const { plan } = context;
    plan.lock(id.spreadsheet_token);
    const state = await plan.watch(readSheetState, id);
    if (state?.title !== title || state.digest !== digest) return plan.skipUndo(title);
    plan.change([{ label: "sheet" }], title);
    planSheetDeletion(id, context);
  },
);

export const addSheet: Handler<"sheets.add_sheet"> = async ({ spreadsheet, title, copy_of }, context) => {
  const { plan } = context;
  checkTitle(title);
  const spreadsheet_token = getSpreadsheetToken(spreadsheet);
  const newSheet = { spreadsheet_token, title };
  plan.lock(spreadsheet_token, [`title:${title}`]);
  if (await plan.watch(isTitleUsed, newSheet)) {
    throw conflict(`There is already a sheet "${truncateText(title)}".`, "Use it, or choose another title.");
  }
  // The digest is of the source before the request, so that no later edit of the copy can be part of it.
  const digest = copy_of ? plan.compute(digestSheet, copy_of) : await computeContentDigest([]);
  const request = copy_of
    ? { copySheet: { source: { sheetId: copy_of.sheet_id }, destination: { title } } }
    : { addSheet: { properties: { title, index: plan.compute(countSheets, spreadsheet_token) } } };
  const { replies } = plan.add("sheets.v2.sheet.batchUpdate", {
    path: { spreadsheet_token },
    body: { requests: [request] },
  }, { confirm: { operation: confirmNewSheet, input: newSheet } });
  const { properties } = replies[0][copy_of ? "copySheet" : "addSheet"];
  const sheet_id = plan.requireField(properties.sheetId, "Check sheets.list_sheets before retrying.");
  plan.undo(deleteAddedSheet, { ...newSheet, sheet_id, digest });
  return { sheet_id, title: properties.title };
};
