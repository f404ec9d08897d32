import { choice, id, list, type Tools } from "../../../src/declaration/mod.ts";
import { FILE_LOOKUPS, fileReference } from "../shared/files.ts";
import { IMPORT_PARAMS, IMPORT_RESULT } from "../shared/table_import.ts";
import { EXAMPLE_TABLE, GET_RECORDS, LIST_FIELDS, SEARCH, TABLE_PARAMS, VALUE_LOOKUPS } from "./params.ts";

export const tools: Tools = {
  "bitable.import_records": {
    description:
      "Add the rows of a CSV, TSV or xlsx file to an existing Base table. With key, update those already there.",
    keywords: ["导入Excel到多维表格", "导入CSV", "文件导入数据表", "csv", "xlsx", "workbook"],
    effect: "high-risk-write",
    undo: "New rows can be deleted, and old values written back.",
    undoCalls: ["bitable.v1.appTableRecord.batchDelete"],
    calls: [
      "bitable.v1.appTableRecord.batchCreate",
      "bitable.v1.appTableRecord.batchUpdate",
      SEARCH,
      GET_RECORDS,
      LIST_FIELDS,
    ],
    lookups: [...VALUE_LOOKUPS, ...FILE_LOOKUPS],
    handler: true,
    params: {
      ...TABLE_PARAMS,
      file: fileReference(),
      key: list(id(), "The fields that identify a row.").max(5).optional(),
      ...IMPORT_PARAMS,
      date_order: choice(["dmy", "mdy"]).optional(),
    },
    returns: `{
      added: number; updated?: number; unchanged?: number; not_added?: number; not_updated?: number;
      record_ids?: string[]; ${IMPORT_RESULT};
    }`,
    presets: ["base", "data"],
    example: { ...EXAMPLE_TABLE, file: "https://example.feishu.cn/file/boxcn1a2b" },
  },
};
