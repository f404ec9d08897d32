import { AGGREGATION_PARAMS, getAggregationType } from "../../../src/declaration/aggregation.ts";
import { boolean, integer, type Tools } from "../../../src/declaration/mod.ts";
import { FILTER_PARAMS } from "../bitable/params.ts";
import { range, sheet, spreadsheet } from "./params.ts";

export const tools: Tools = {
  "sheets.aggregate_rows": {
    description: "Count, sum and average all matching rows of a spreadsheet, by group. Columns go by header or letter.",
    keywords: ["电子表格汇总", "表格求和", "数据透视", "分类汇总", "pivot table", "sumif", "countif"],
    effect: "read",
    calls: ["sheets.v2.values.get"],
    handler: true,
    params: {
      spreadsheet,
      range: range("The table with its header; default all.").optional(),
      sheet: sheet("Title; default the link's or first.", true),
      ...FILTER_PARAMS,
      ...AGGREGATION_PARAMS,
      header_row: integer("Detected by default; 0 if none.").optional(),
      keep_totals: boolean("Also count rows that look like totals.").optional(),
    },
    returns: getAggregationType("sheet: string; header_row: number; excluded_rows?: string; uncounted_cells?: string"),
    presets: ["sheets", "data"],
    example: { spreadsheet: "shtcn1a2b", measures: ["count"] },
  },
};
