import type { Tools } from "../../../src/declaration/mod.ts";
import { FILE_LOOKUPS, fileReference } from "../shared/files.ts";
import { IMPORT_PARAMS, IMPORT_RESULT } from "../shared/table_import.ts";
import { SHEET_PARAMS } from "./params.ts";

export const tools: Tools = {
  "sheets.import_rows": {
    description: "Append the rows of a CSV, TSV or xlsx file to an existing sheet, matching columns by header.",
    keywords: ["文件追加到电子表格", "CSV追加到工作表", "csv", "xlsx"],
    effect: "write",
    undo: "The rows can be deleted.",
    undoCalls: [],
    calls: ["sheets.v2.values.append", "sheets.v2.values.get"],
    lookups: [
      "sheets.v2.dimension.add",
      "sheets.v2.style.batchUpdate",
      "sheets.v2.values.batchUpdate",
      ...FILE_LOOKUPS,
    ],
    handler: true,
    params: { ...SHEET_PARAMS, file: fileReference(), ...IMPORT_PARAMS },
    returns: `{ sheet: string; range: string; rows: number; ${IMPORT_RESULT} }`,
    presets: ["sheets", "data"],
    example: { spreadsheet: "shtcn1a2b", file: "https://example.feishu.cn/file/boxcn1a2b" },
  },
};
