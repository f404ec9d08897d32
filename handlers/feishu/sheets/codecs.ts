import { ambiguous } from "../../../src/core/errors.ts";
import type { LinkedFile } from "../shared/links.ts";
import type { Codec } from "../types.ts";
import { parseRange, type Range, tryParseRange } from "./ranges.ts";
import { fetchTabs, getSpreadsheetToken, selectSheet } from "./sheet.ts";
import { parseHexColor } from "./style.ts";

export const rangeCodec: Codec<"sheetRange"> = (input) => ({ value: parseRange(input) });

export const colorCodec: Codec<"sheetColor"> = (input) => ({ value: parseHexColor(input) });

export const sheetCodec: Codec<"sheet"> = async (input, context, { resolvedArgs }) => {
  const { spreadsheet, range } = resolvedArgs as { spreadsheet: LinkedFile; range?: Range };
  const names = [input, range?.sheet].flatMap((name) => name || []);
  const linkedSheetId = spreadsheet.sheet ?? spreadsheet.token.split("_")[1];
  const spreadsheet_token = getSpreadsheetToken(spreadsheet);
  const tabs = await fetchTabs(spreadsheet_token, context);
  // A title such as "Q1" or "2027" is also valid A1 notation.
  const titledTab = range && names.length === 0 &&
    tabs.find(({ name }) => JSON.stringify(tryParseRange(name)) === JSON.stringify(range));
  if (titledTab) {
    throw ambiguous(
      `range could be the sheet "${titledTab.name}", or cells with that address.`,
      `Pass range "${titledTab.name}!" for the sheet, or also pass \`sheet\` for the cells.`,
    );
  }
  const sheet = selectSheet(
    { spreadsheet_token, tabs },
    names.length === 0 && linkedSheetId ? [linkedSheetId] : names,
    context,
  );
  return { value: sheet, shown: { id: sheet.sheet_id, name: sheet.title } };
};
