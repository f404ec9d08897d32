import { id, list, text, type Tools } from "../../../src/declaration/mod.ts";
import { NAME_LOOKUPS, person } from "../shared/people.ts";
import { createRangeParams, DIMENSION_RANGE, spreadsheet } from "./params.ts";

const PROTECTION = id("From sheets.list_protections.");

export const tools: Tools = {
  "sheets.list_protections": {
    description: "List a spreadsheet's protected rows, columns and sheets, and who may edit them.",
    keywords: ["查看保护范围", "哪些被锁定", "为什么不能编辑", "谁能改这列", "locked cells", "protected ranges"],
    effect: "read",
    calls: ["sheets.v2.spreadsheet.metainfo"],
    lookups: ["sheets.v2.protectedRange.batchGet"],
    handler: true,
    params: { spreadsheet },
    list: true,
    returns: "{ protection_id?: string; sheet?: string; range: string; note?: string; editors?: Person[] }",
    example: { spreadsheet: "shtcn1a2b" },
  },
  "sheets.create_protection": {
    description: "Protect whole rows or columns of a sheet from other people's edits.",
    keywords: ["设置保护范围", "锁定表头", "锁定列", "不让别人改", "lock cells", "protected range"],
    effect: "write",
    undo: "The protection can be deleted.",
    calls: ["sheets.v2.protectedRange.create"],
    handler: true,
    params: {
      ...createRangeParams(DIMENSION_RANGE),
      editors: list(person(), "Who may still edit: names, e-mails or ids.").optional(),
      note: text().optional(),
    },
    returns: "{ protection_id: string; range: string }",
    example: { spreadsheet: "shtcn1a2b", range: "1:1", editors: ["ou_1a2b"] },
  },
  "sheets.update_protection": {
    description: "Change who may edit protected rows or columns, which they are, or their note.",
    keywords: ["修改保护范围", "允许编辑锁定区域", "调整锁定的行列", "edit locked range", "protected range editors"],
    effect: "high-risk-write",
    undo: "It can be changed back, but not what was edited meanwhile.",
    calls: ["sheets.v2.protectedRange.batchUpdate", "sheets.v2.protectedRange.batchGet"],
    lookups: ["sheets.v3.spreadsheetSheet.query"],
    handler: true,
    params: {
      spreadsheet,
      protection: PROTECTION,
      range: DIMENSION_RANGE.optional(),
      add_editors: list(person(), "Names, e-mails or ids.").optional(),
      remove_editors: list(person()).optional(),
      note: text().optional(),
    },
    someOf: [["range", "add_editors", "remove_editors", "note"]],
    returns: "{ protection_id: string }",
    example: { spreadsheet: "shtcn1a2b", protection: "7100000000000000001", add_editors: ["ou_1a2b"] },
  },
  "sheets.delete_protection": {
    description: "Lift a protection, so that every editor of the spreadsheet can change those cells.",
    keywords: ["取消保护", "解除锁定", "删除保护范围", "unlock cells", "unprotect range"],
    effect: "high-risk-write",
    undo: "It can be protected again, but that does not undo edits.",
    calls: ["sheets.v2.protectedRange.batchDelete", "sheets.v2.protectedRange.batchGet"],
    lookups: NAME_LOOKUPS,
    handler: true,
    params: { spreadsheet, protection: PROTECTION },
    returns: "{ protection_id: string }",
    example: { spreadsheet: "shtcn1a2b", protection: "7100000000000000001" },
  },
};
