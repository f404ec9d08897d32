/**
 * The view of a table that an aggregation reads. Each kind of table implements it.
 * @module
 */
import type { Scalar } from "../../utils/json.ts";
import type { NamedEntity } from "../matching.ts";

/** One value in a cell. */
export interface CellValue {
  /** Equal for values that belong to one group. */
  key: Scalar;
  /** Set if the value is a number. */
  number?: number;
  /** Set if the value is a date: `YYYY-MM-DD`, in the table's time zone. */
  date?: string;
  /** Whether the value repeats another row's, as in a merged cell. It groups the row, and is measured only once. */
  isRepeated?: boolean;
}

/** A column of rows of type `Row`. */
export interface TableColumn<Row> extends NamedEntity {
  name: string;
  /** The type of its values, or `unknown` if only the cells tell. */
  valueType: "number" | "date" | "other" | "unknown";
  /** Returns the values of the cell. An empty cell has none. */
  readValues(row: Row): CellValue[];
  /** Called for a value that a measure cannot use. It must throw, or report the value in the result. */
  rejectValue(row: Row, value: CellValue, expectedType: "number" | "date"): void;
}

export const mayHoldType = <Row>({ valueType }: TableColumn<Row>, type: "number" | "date"): boolean =>
  valueType === type || valueType === "unknown";
