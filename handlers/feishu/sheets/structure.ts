import { toSharedKey } from "../../../src/core/content_keys.ts";
import { invalid, upstream } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Context, Handler } from "../types.ts";
import { planContentDeletion } from "./preview.ts";
import { formatDimension, toClampedDimension, toDimension } from "./ranges.ts";
import { fetchTabs, findCurrentSheet, getSpreadsheetToken, type SheetId } from "./sheet.ts";

type SheetContext = Context<"sheets.v2.sheet.batchUpdate" | "sheets.v3.spreadsheetSheet.query">;

/** A sheet's properties, under the names of the tool's parameters. */
interface Properties {
  title?: string;
  position?: number;
  hidden?: boolean;
  frozen_rows?: number;
  frozen_columns?: number;
}

const PROPERTY_NAMES = ["title", "position", "hidden", "frozen_rows", "frozen_columns"] as const;

/** Throws if `title` has an invalid character. The API reports such a rename as successful but keeps the old title. */
export function checkTitle(title: string | undefined): void {
  if (title && /[/\\?*[\]:]/.test(title)) {
    throw invalid(`title "${truncateText(title)}" contains an invalid character.`, "Remove / \\ ? * : [ and ].");
  }
}

export const listSheets: Handler<"sheets.list_sheets"> = async ({ spreadsheet }, context) =>
  (await fetchTabs(getSpreadsheetToken(spreadsheet), context)).map((
    { sheet_id, title, hidden, grid_properties, resource_type },
  ) => ({
    sheet_id,
    title,
    rows: grid_properties?.row_count,
    columns: grid_properties?.column_count,
    hidden: hidden || undefined,
    type: grid_properties ? undefined : resource_type === "bitable" ? "base" : "unsupported",
  }));

const listSetNames = (properties: Properties): (keyof Properties)[] =>
  PROPERTY_NAMES.filter((name) => properties[name] !== undefined);

const pickProperties = (properties: Properties, names: (keyof Properties)[]): Properties =>
  Object.fromEntries(names.map((name) => [name, properties[name]]));

/** Returns the properties in `names`, or none if the sheet has been deleted. */
const readProperties = defineOperation(
  "sheets.read_properties",
  async ({ sheet, names }: { sheet: SheetId; names: (keyof Properties)[] }, context: SheetContext) => {
    const tab = (await fetchTabs(sheet.spreadsheet_token, context)).find(({ id }) => id === sheet.sheet_id);
    if (!tab) return {};
    const { title, index = 0, hidden = false, grid_properties } = tab;
    const { frozen_row_count: frozen_rows = 0, frozen_column_count: frozen_columns = 0 } = grid_properties ?? {};
    return pickProperties({ title, position: index + 1, hidden, frozen_rows, frozen_columns }, names);
  },
);

function planProperties(sheet: SheetId, before: Properties, after: Properties, { plan }: SheetContext): void {
  const { title, position, frozen_rows: frozenRowCount, frozen_columns: frozenColCount } = after;
  // The API documents a default of false for `hidden`, which would show a hidden sheet.
  const hidden = after.hidden ?? (before.hidden || undefined);
  const names = listSetNames(after);
  plan.lock(
    sheet.spreadsheet_token,
    [
      ...names.map((name) => name === "position" ? name : `${sheet.sheet_id}:${name}`),
      ...title ? [`title:${title}`] : [],
      ...names.includes("hidden") ? [] : [toSharedKey(`${sheet.sheet_id}:hidden`)],
    ],
  );
  plan.hide(...names);
  for (const name of names) plan.change([{ label: name }], before[name], after[name]);
  const index = position && position - 1;
  const properties = { sheetId: sheet.sheet_id, title, index, hidden, frozenRowCount, frozenColCount };
  plan.add("sheets.v2.sheet.batchUpdate", { path: sheet, body: { requests: [{ updateSheet: { properties } }] } });
}

const restoreProperties = defineOperation(
  "sheets.restore_properties",
  async (
    { sheet, before, after }: { sheet: SheetId; before: Properties; after: Properties },
    context: SheetContext,
  ) => {
    const names = listSetNames(after);
    const current = await context.plan.watch(readProperties, { sheet, names: [...names, "hidden"] });
    const unchangedNames = names.filter((name) => current[name] === after[name]);
    for (const name of names) if (!unchangedNames.includes(name)) context.plan.skipUndo({ label: name });
    if (unchangedNames.length > 0) planProperties(sheet, current, pickProperties(before, unchangedNames), context);
  },
);

export const updateSheet: Handler<"sheets.update_sheet"> = async (args, context) => {
  const { sheet, title, frozen_rows: frozenRowCount, frozen_columns: frozenColCount } = args;
  checkTitle(title);
  const isValidCount = (count = 0, size: number): boolean => count >= 0 && count <= size;
  if (!isValidCount(frozenRowCount, sheet.rows) || !isValidCount(frozenColCount, sheet.columns)) {
    const received = JSON.stringify({ frozen_rows: frozenRowCount, frozen_columns: frozenColCount });
    throw invalid(
      `frozen_rows must be 0 to ${sheet.rows}, and frozen_columns 0 to ${sheet.columns}; received ${received}.`,
      "Correct the count.",
    );
  }
  const names = listSetNames(args);
  const after = pickProperties(args, names);
  const before = await context.plan.watch(readProperties, { sheet, names: [...names, "hidden"] });
  planProperties(sheet, before, after, context);
  context.plan.undo(restoreProperties, { sheet, before, after });
  return { sheet_id: sheet.sheet_id, title: title ?? sheet.title };
};

const confirmSheetDeletion = defineOperation(
  "sheets.confirm_sheet_deletion",
  async (sheet: SheetId, context: SheetContext) =>
    !await findCurrentSheet(sheet, context) && { replies: [{ deleteSheet: { result: true } }] },
);

const checkSheetDeletion = defineOperation("sheets.check_sheet_deletion", (isDeleted?: boolean) => {
  if (isDeleted) return;
  throw upstream("Feishu did not delete the sheet.", "It may be protected, or the spreadsheet's only sheet.");
});

export function planSheetDeletion(sheet: SheetId, { plan }: SheetContext): void {
  const { replies } = plan.add("sheets.v2.sheet.batchUpdate", {
    path: sheet,
    body: { requests: [{ deleteSheet: { sheetId: sheet.sheet_id } }] },
  }, { confirm: { operation: confirmSheetDeletion, input: sheet } });
  plan.compute(checkSheetDeletion, replies[0].deleteSheet.result);
}

export const deleteSheet: Handler<"sheets.delete_sheet"> = async ({ sheet }, context) => {
  await planContentDeletion(sheet, {}, context);
  planSheetDeletion(sheet, context);
  return { deleted: sheet.title };
};

export const insertDimension: Handler<"sheets.insert_dimension"> = ({ sheet, range }, { plan }) => {
  const dimension = toDimension(sheet, range);
  // The addresses of all later cells change.
  plan.lock(sheet.spreadsheet_token);
  plan.add("sheets.v2.dimension.insert", {
    path: sheet,
    // Unlike the other endpoints, this one takes a 0-based range with an exclusive end.
    body: {
      dimension: { ...dimension, startIndex: dimension.startIndex - 1 },
      inheritStyle: dimension.startIndex > 1 ? "BEFORE" : undefined,
    },
  });
  return { sheet: sheet.title, inserted: formatDimension(dimension) };
};

export const deleteDimension: Handler<"sheets.delete_dimension"> = async ({ sheet, range }, context) => {
  const dimension = toClampedDimension(sheet, range);
  const filled_cells = await planContentDeletion(sheet, range, context);
  context.plan.add("sheets.v2.dimension.delete", { path: sheet, body: { dimension } });
  return { sheet: sheet.title, deleted: formatDimension(dimension), filled_cells };
};
