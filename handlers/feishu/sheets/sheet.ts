/**
 * Resolves the sheet that a call targets. Sheets are never cached, because their size changes with every append.
 * @module
 */
import { ambiguous, conflict, invalid, notFound, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { selectByName } from "../../../src/handler/matching.ts";
import { FILE_TYPES } from "../shared/file_types.ts";
import type { LinkedFile } from "../shared/links.ts";
import type { Api, Context } from "../types.ts";

type SheetContext = Context<"sheets.v3.spreadsheetSheet.query">;
type Tab = NonNullable<Api["sheets.v3.spreadsheetSheet.query"]["reply"]["sheets"]>[number] & {
  id: string;
  name: string;
};

/** The inclusive, 1-based bounds of merged cells. */
type MergedArea = Record<"top" | "left" | "bottom" | "right", number>;

/** A sheet of cells. The id properties have the API's names, so that it can be passed as a request's `path`. */
export interface Sheet {
  spreadsheet_token: string;
  sheet_id: string;
  title: string;
  rows: number;
  columns: number;
  /** The merged areas. Only a sheet that is resolved from a call's arguments has them. */
  merges?: MergedArea[];
}

export type SheetId = Pick<Sheet, "spreadsheet_token" | "sheet_id">;

const MAX_LISTED_TITLES = 20;

/** Returns the spreadsheet token. A sheet embedded in a document has the token `<spreadsheet token>_<sheet id>`. */
export const getSpreadsheetToken = ({ token }: Pick<LinkedFile, "token">): string => token.split("_")[0];

export async function fetchTabs(spreadsheet_token: string, context: SheetContext): Promise<Tab[]> {
  const { sheets = [] } = await context.call("sheets.v3.spreadsheetSheet.query", { path: { spreadsheet_token } });
  return sheets.map((sheet) => ({ ...sheet, id: sheet.sheet_id ?? "", name: sheet.title ?? "" }))
    .sort((a, b) => (a.index ?? 0) - (b.index ?? 0));
}

/** Returns undefined if `tab` is not a sheet of cells. */
export function toSheet(spreadsheet_token: string, tab: Tab): Sheet | undefined {
  const { row_count: rows, column_count: columns } = tab.grid_properties ?? {};
  if (rows && columns) return { spreadsheet_token, sheet_id: tab.id, title: tab.name, rows, columns };
}

/** Returns the sheet with its current title and size, or undefined if it or its spreadsheet has been deleted. */
export async function findCurrentSheet(
  { spreadsheet_token, sheet_id }: SheetId,
  context: SheetContext,
): Promise<Sheet | undefined> {
  const tabs = await tryCall(fetchTabs(spreadsheet_token, context));
  if (tabs instanceof ToolError) {
    if (tabs.info.category === "not_found") return;
    throw tabs;
  }
  const tab = tabs.find(({ id }) => id === sheet_id);
  return tab && toSheet(spreadsheet_token, tab);
}

/** Like {@link findCurrentSheet}, but throws a conflict if the sheet has been deleted. */
export async function refreshSheet(sheet: Sheet, context: SheetContext): Promise<Sheet> {
  const current = await findCurrentSheet(sheet, context);
  if (current) return current;
  throw conflict(`The sheet "${truncateText(sheet.title)}" has been deleted.`, "Check sheets.list_sheets.");
}

function selectDefaultTab(tabs: Tab[], context: SheetContext): Tab {
  const [first, ...others] = tabs.filter(({ hidden, grid_properties }) => grid_properties && !hidden);
  if (!first) {
    throw notFound("No visible sheet in the spreadsheet has cells.", "Pass `sheet`.", {
      valid: tabs.map(({ name }) => name),
    });
  }
  if (others.length === 0) return first;
  if (context.isWrite) {
    const candidates = [first, ...others].map(({ id, name }) => ({ id, name }));
    throw ambiguous(
      `sheet is required, because the spreadsheet has ${candidates.length} visible sheets.`,
      "Pass `sheet`.",
      { candidates },
    );
  }
  const titles = others.slice(0, MAX_LISTED_TITLES).map(({ name }) => name).join(", ");
  context.tip(`This is the first of ${others.length + 1} sheets. For another, pass \`sheet\`: ${titles}.`);
  return first;
}

const listMerges = ({ merges }: Tab): MergedArea[] | undefined =>
  merges?.map((merge) => ({
    top: (merge.start_row_index ?? 0) + 1,
    left: (merge.start_column_index ?? 0) + 1,
    bottom: (merge.end_row_index ?? 0) + 1,
    right: (merge.end_column_index ?? 0) + 1,
  }));

/** Like {@link selectSheet}, and fetches the tabs. */
export const findSheet = async (spreadsheet_token: string, names: string[], context: SheetContext): Promise<Sheet> =>
  selectSheet({ spreadsheet_token, tabs: await fetchTabs(spreadsheet_token, context) }, names, context);

/** Returns the sheet that `names` identify, or the default sheet if `names` is empty. Throws if the names conflict. */
export function selectSheet(
  { spreadsheet_token, tabs }: { spreadsheet_token: string; tabs: Tab[] },
  names: string[],
  context: SheetContext,
): Sheet {
  const [tab = selectDefaultTab(tabs, context), other = tab] = names.map((name) => selectByName(name, tabs, "sheet"));
  if (other !== tab) {
    throw invalid(
      `sheet is "${truncateText(tab.name)}", but range is in "${truncateText(other.name)}".`,
      "Specify the sheet in only one of them.",
    );
  }
  const sheet = toSheet(spreadsheet_token, tab);
  if (sheet) return tab.merges ? { ...sheet, merges: listMerges(tab) } : sheet;
  const { title, reader } = FILE_TYPES.bitable;
  const isBase = tab.resource_type === "bitable";
  const hint = isBase ? `It is ${title}. Call ${reader} with that Base's own link.` : "Choose another sheet.";
  throw invalid(`"${truncateText(tab.name)}" is not a sheet of cells.`, hint);
}
