import { id, list, type Param } from "./params.ts";

/** The parameters of a tool that aggregates a table. */
export const AGGREGATION_PARAMS: Record<"group_by" | "sum" | "measures", Param> = {
  group_by: list(id(), 'Fields, or "Date by month".').max(5).optional(),
  sum: id("A number field.").optional(),
  measures: list(id(), 'Such as "median(Cost)".').max(20).optional(),
};

const STATISTICS = `count: number; sum?: number; average?: number; min?: number; max?: number;
  measures?: Record<string, unknown>`;

/** Returns the result type of a tool that aggregates a table, with the tool's own `fields` before the groups. */
export const getAggregationType = (fields: string): string =>
  `{ ${STATISTICS}; ${fields}; groups?: { group: Record<string, unknown>; ${STATISTICS} }[] }`;
