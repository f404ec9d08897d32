import { AGGREGATION_PARAMS, getAggregationType } from "../../../src/declaration/aggregation.ts";
import { id, list, object, type Param, record, type Tools } from "../../../src/declaration/mod.ts";
import { FILE_LOOKUPS, fileReference, listChunkedUploadCalls } from "../shared/files.ts";
import { NAME_LOOKUPS } from "../shared/people.ts";
import {
  EXAMPLE_TABLE,
  FILTER_PARAMS,
  GET_RECORDS,
  LIST_FIELDS,
  LIST_TABLES,
  SEARCH,
  TABLE_PARAMS,
  VALUE_LOOKUPS,
  view,
} from "./params.ts";

const CREATE = "bitable.v1.appTableRecord.batchCreate";
const UPDATE = "bitable.v1.appTableRecord.batchUpdate";
const DELETE = "bitable.v1.appTableRecord.batchDelete";
/** The endpoints that resolve the ids in cells to names for a preview. */
const PREVIEW_LOOKUPS = [...NAME_LOOKUPS, "im.v1.chat.get"];
const GET_VIEW = "bitable.v1.appTableView.get";
export const SELECTION_LOOKUPS: readonly string[] = [...VALUE_LOOKUPS, GET_RECORDS, GET_VIEW];
const MATCH_SUMMARY = "matched?: number; view_id?: string";
const RECORD = "{ record_id: string; fields: Record<string, unknown> }";
const ROWS = list(record(), 'Plain values by field name: {"Owner": "me", "Due": "Friday", "Tags": ["a", "b"]}.');

export const SELECTION: Record<string, Param> = {
  ...TABLE_PARAMS,
  view: view(undefined, { implied: true }),
  ...FILTER_PARAMS,
};

export const tools: Tools = {
  "bitable.query_records": {
    description: "Read the rows of a Base table. For totals use bitable.aggregate_records.",
    keywords: ["查多维表格", "查询记录", "筛选", "表里有哪些", "我负责的", "filter", "search", "database"],
    effect: "read",
    calls: [SEARCH, LIST_FIELDS],
    lookups: SELECTION_LOOKUPS,
    handler: true,
    params: {
      ...SELECTION,
      sort: list(id(), 'Such as "Due desc".').max(100).optional(),
      fields: list(id()).optional(),
    },
    list: true,
    returns: RECORD,
    header: "{ total?: number; view_id?: string }",
    presets: ["default", "base", "data"],
    example: EXAMPLE_TABLE,
  },
  "bitable.aggregate_records": {
    description: "Count and sum all matching rows of a Base table, by group.",
    keywords: ["统计", "汇总", "求和", "按负责人分组", "销售额合计", "有多少条", "total", "average"],
    effect: "read",
    calls: [SEARCH, LIST_FIELDS],
    lookups: SELECTION_LOOKUPS,
    handler: true,
    params: { ...SELECTION, ...AGGREGATION_PARAMS },
    returns: getAggregationType("view_id?: string"),
    presets: ["default", "base", "data"],
    example: { ...EXAMPLE_TABLE, group_by: ["单选"] },
  },
  "bitable.get_records": {
    description: "Read Base rows by record id, such as those that a link field names, each with its own link.",
    keywords: ["按ID取记录", "记录详情", "关联记录", "记录链接", "linked rows", "fetch"],
    effect: "read",
    calls: [GET_RECORDS, LIST_FIELDS],
    lookups: [LIST_TABLES],
    handler: true,
    params: { ...TABLE_PARAMS, record_ids: list(id()).max(100) },
    list: true,
    returns: "{ record_id: string; fields: Record<string, unknown>; url?: string }",
    example: { ...EXAMPLE_TABLE, record_ids: ["recyOaMB2F"] },
  },
  "bitable.add_records": {
    description: "Add rows to a Base table.",
    keywords: ["新增记录", "录入多维表格", "加一行", "登记", "批量添加", "insert", "append"],
    effect: "write",
    undo: "The rows can be deleted.",
    undoCalls: [DELETE],
    calls: [CREATE, LIST_FIELDS],
    lookups: [...VALUE_LOOKUPS, SEARCH, GET_RECORDS],
    handler: true,
    params: { ...TABLE_PARAMS, records: ROWS },
    returns: "{ added: number; not_added?: number; record_ids?: string[] }",
    presets: ["everyday", "base"],
    example: { ...EXAMPLE_TABLE, records: [{ 多行文本: "Send the quote" }] },
  },
  "bitable.update_records": {
    description: "Change cells of Base rows: by record id, or `set` on every row that matches `where`.",
    keywords: ["修改记录", "更新多维表格", "改状态", "批量更新", "edit row", "set cell"],
    effect: "high-risk-write",
    undo: "The old values can be written back.",
    undoCalls: [],
    calls: [UPDATE, GET_RECORDS, LIST_FIELDS],
    lookups: [...VALUE_LOOKUPS, SEARCH, GET_VIEW],
    handler: true,
    params: {
      ...SELECTION,
      set: record('With `where`: {"Owner": "me", "Due": "+2d"}.').optional(),
      records: list(object({ record_id: id(), fields: record("Plain values by field name; null clears.") })).optional(),
    },
    oneOf: [["records", "where"]],
    returns: `{ ${MATCH_SUMMARY}; updated: number; unchanged?: number; not_updated?: number }`,
    presets: ["base", "data"],
    example: { ...EXAMPLE_TABLE, records: [{ record_id: "recyOaMB2F", fields: { 多行文本: "Send the contract" } }] },
  },
  "bitable.upsert_records": {
    description: "Add rows to a Base table, updating those whose key is already there.",
    keywords: ["已有的就更新", "录进表", "导入客户", "去重写入", "同步数据", "merge", "import", "sync"],
    effect: "high-risk-write",
    undo: "New rows can be deleted, and old values written back.",
    undoCalls: [DELETE],
    calls: [SEARCH, CREATE, UPDATE, GET_RECORDS, LIST_FIELDS],
    lookups: VALUE_LOOKUPS,
    handler: true,
    params: {
      ...TABLE_PARAMS,
      records: ROWS,
      key: list(id(), "The fields that identify a row. By default the table's first.").max(5).optional(),
    },
    returns: `{
      added: number; updated: number; unchanged: number; not_added?: number; not_updated?: number; record_ids?: string[];
    }`,
    presets: ["everyday", "base"],
    example: { ...EXAMPLE_TABLE, records: [{ 多行文本: "Send the quote" }] },
  },
  "bitable.delete_records": {
    description: "Delete Base rows: by record id, or every row that matches `where`.",
    keywords: ["删除记录", "删掉这几行", "清理多维表格数据", "remove rows"],
    effect: "high-risk-write",
    undo: "The rows can be added again, under new ids and without their comments or inbound links.",
    undoCalls: [CREATE, UPDATE],
    calls: [DELETE, GET_RECORDS, LIST_FIELDS],
    lookups: [...VALUE_LOOKUPS, SEARCH, GET_VIEW],
    handler: true,
    params: { ...SELECTION, record_ids: list(id()).optional() },
    oneOf: [["record_ids", "where"]],
    returns: `{ ${MATCH_SUMMARY}; deleted: number; not_deleted?: number }`,
    presets: ["base", "data"],
    example: { ...EXAMPLE_TABLE, record_ids: ["recyOaMB2F"] },
  },
  "bitable.add_attachment": {
    description: "Add a file to an attachment cell of a Base row.",
    keywords: ["上传附件", "记录加附件", "多维表格图片", "attach", "upload"],
    effect: "write",
    destructive: false,
    undo: "The file can be taken out of the cell.",
    undoCalls: PREVIEW_LOOKUPS,
    calls: ["drive.v1.media.uploadAll", UPDATE, GET_RECORDS, LIST_FIELDS],
    lookups: [...FILE_LOOKUPS, ...listChunkedUploadCalls("media")],
    handler: true,
    params: { ...TABLE_PARAMS, record_id: id(), field: id("The attachment field."), file: fileReference() },
    returns: "{ name: string; file: string }",
    example: {
      ...EXAMPLE_TABLE,
      record_id: "recyOaMB2F",
      field: "附件",
      file: "https://example.feishu.cn/file/boxcn1a2b",
    },
  },
};
