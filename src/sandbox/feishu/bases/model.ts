import { throwApiError } from "../api.ts";

/** A column of a table. */
export interface Field {
  /** The id that the field endpoints take. */
  field_id: string;
  /** The column heading, which is also the key in {@link Cells}. */
  field_name: string;
  /** Feishu's type code, such as 1 for text or 2 for a number. */
  type: number;
  /** The display variant of `type`, such as `Currency` for a number. */
  ui_type?: string;
  /** The help text, as plain text. */
  description?: string;
  /** The settings for `type`, such as a select field's `options` or a link field's target `table_id`. */
  property?: { options?: { id: string; name: string }[]; table_id?: string; [other: string]: unknown };
  /** Computes a formula field's value. The sandbox does not evaluate formula expressions. */
  compute?: (cells: Cells) => number;
  /** For a lookup field: the link field that selects the rows, and the field of those rows that it shows. */
  lookup?: { linkFieldName: string; fieldName: string };
}

/** A record's values by field name, in request format. */
export type Cells = Record<string, unknown>;

/** One comparison of a search's or a view's filter. */
export interface Condition {
  /** The name of the field to compare. */
  field_name: string;
  /** The comparison, such as `is`, `contains` or `isGreater`. */
  operator: string;
  /** The operands, as strings. A date is `["ExactDate", "<Unix ms>"]`. */
  value?: string[];
}

/** A view. It contains the records that match all of its conditions. */
export interface View {
  /** The id that a record search takes, such as `vewSprint`. */
  view_id: string;
  /** The label of the view's tab. */
  view_name: string;
  /** The layout, such as `grid` or `kanban`. */
  view_type: string;
  /** The filter. If it is empty, the view contains every record. */
  conditions: Condition[];
}

/** A table of a Base. */
export interface Table {
  /** The id in the `table` parameter of the Base's URL, such as `tblOrders`. */
  table_id: string;
  /** The display name. */
  name: string;
  /** The columns, in order. */
  fields: Field[];
  /** The views. A new table has one unfiltered grid view. */
  views: View[];
  /** By record id, oldest first. */
  records: Map<string, Cells>;
}

/** The content of a Base. Its permissions are stored in its `DriveFile`. */
export interface Base {
  /** The IANA time zone in which date filters compare days. */
  time_zone: string;
  /** The tables, in order. */
  tables: Table[];
  /** 2 if a new formula field must state the type of its result. The default is 1. */
  formula_type?: 1 | 2;
}

export const FIELD_TYPE = {
  text: 1,
  number: 2,
  select: 3,
  multiSelect: 4,
  date: 5,
  checkbox: 7,
  person: 11,
  phone: 13,
  url: 15,
  attachment: 17,
  link: 18,
  lookup: 19,
  formula: 20,
  twoWayLink: 21,
  location: 22,
  chat: 23,
  createdTime: 1001,
  modifiedTime: 1002,
  createdBy: 1003,
  modifiedBy: 1004,
  autoNumber: 1005,
};

/** Throws an API error with HTTP 200, the status of most Base errors. */
export function throwBaseError(code: number, message: string): never {
  throwApiError(code, message, 200);
}

export const getField = ({ fields }: Table, name: string): Field =>
  fields.find(({ field_name }) => field_name === name) ?? throwBaseError(1254045, "FieldNameNotFound");

export const getCellValue = (cells: Cells, field: Field): unknown => field.compute?.(cells) ?? cells[field.field_name];
