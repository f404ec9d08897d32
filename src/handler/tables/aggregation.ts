/**
 * Groups and measures the rows of any kind of table.
 * @module
 */
import { invalid } from "../../core/errors.ts";
import type { Scalar, UnknownRecord } from "../../utils/json.ts";
import { truncateText } from "../../utils/text.ts";
import type { MaybePromise } from "../../utils/types.ts";
import type { BaseHandlerContext } from "../context.ts";
import { findByName, selectByName } from "../matching.ts";
import { DAY_MS, formatDate } from "../time/format.ts";
import { mayHoldType, type TableColumn } from "./columns.ts";
import {
  computeMeasure,
  createMeasure,
  type Measure,
  type MeasureValue,
  readMeasureInputs,
  splitMeasure,
} from "./measures.ts";

/** More groups do not fit in a result, and each returned group can cost a lookup. */
const MAX_GROUPS = 500;
const PERIOD_PATTERN = /^(.+) by (\w+)$/is;

/** Maps a `YYYY-MM-DD` date to the label of its period. A week is labelled with the date of its Monday. */
const PERIOD_FORMATTERS: Record<string, (date: string) => string> = {
  day: (date) => date,
  week: (date) => formatDate(Date.parse(date) - (new Date(date).getUTCDay() + 6) % 7 * DAY_MS, "UTC"),
  month: (date) => date.slice(0, 7),
  quarter: (date) => `${date.slice(0, 4)}-Q${Math.ceil(Number(date.slice(5, 7)) / 3)}`,
  year: (date) => date.slice(0, 4),
};

/** The arguments that every aggregation tool has. */
export interface AggregationArguments {
  group_by?: string[];
  /** A column whose sum, average, minimum and maximum are returned. */
  sum?: string;
  measures?: string[];
}

export interface Statistics {
  count: number;
  sum?: number;
  average?: number;
  min?: number;
  max?: number;
  /** The value of each of `measures`, keyed by its text. */
  measures?: Record<string, MeasureValue>;
}

/** A group's first row, and for each grouping column its period labels if the cell has a date. */
export interface GroupSample<Row> {
  row: Row;
  periods: (Scalar[] | undefined)[];
}

interface Grouping<Row> {
  column: TableColumn<Row>;
  period: string;
}

/** The number of rows, and the inputs of each measure. */
interface Bucket {
  count: number;
  inputs: Scalar[][];
}

function parseGrouping<Row>(input: string, columns: readonly TableColumn<Row>[]): Grouping<Row> {
  const match = findByName(input, columns).length > 0 ? null : PERIOD_PATTERN.exec(input);
  const column = selectByName(match?.[1] ?? input, columns, "field");
  const period = match?.[2].toLowerCase() ?? "day";
  if (!match || (Object.hasOwn(PERIOD_FORMATTERS, period) && mayHoldType(column, "date"))) return { column, period };
  throw invalid(
    `group_by "${truncateText(input)}" is not a date field with a valid period.`,
    `Use "<date field> by <period>", with one of: ${Object.keys(PERIOD_FORMATTERS).join(", ")}.`,
  );
}

/** Returns the column names in `args`, for a table whose header must first be found. */
export const listColumnNames = ({ group_by = [], sum, measures = [] }: AggregationArguments): string[] => [
  ...group_by.map((input) => PERIOD_PATTERN.exec(input)?.[1] ?? input),
  ...sum ? [sum] : [],
  ...measures.flatMap((input) => splitMeasure(input).name ?? []),
];

/** Accumulates rows. The constructor throws if `args` do not fit `columns`. */
export class Aggregation<Row, Column extends TableColumn<Row> = TableColumn<Row>> {
  readonly #columns: readonly Column[];
  readonly #args: AggregationArguments;
  readonly #groupings: Grouping<Row>[];
  /** The measures of `args.measures`, followed by that of `args.sum`. */
  readonly #measures: Measure<Row>[];
  readonly #overall: Bucket;
  readonly #groups = new Map<string, GroupSample<Row> & Bucket>();

  constructor(args: AggregationArguments, columns: readonly Column[]) {
    this.#columns = columns;
    this.#args = args;
    this.#groupings = (args.group_by ?? []).map((input) => parseGrouping(input, columns));
    const duplicate = this.groupColumns.find((column, index, all) => all.indexOf(column) < index);
    if (duplicate) throw invalid(`group_by contains ${duplicate.name} twice.`, "List each field once.");
    this.#measures = (args.measures ?? []).map(splitMeasure)
      .map(({ functionName, name }) => name ? createMeasure(functionName, name, columns) : { functionName });
    if (args.sum) this.#measures.push(createMeasure("sum", args.sum, columns));
    this.#overall = this.#createBucket();
  }

  get groupColumns(): Column[] {
    return this.#groupings.map(({ column }) => column as Column);
  }

  /** The columns whose numbers are measured. */
  get numericColumns(): Column[] {
    return this.#columns.filter((column) =>
      this.#measures.some((measure) => measure.column === column && measure.valueType === "number")
    );
  }

  /** The columns that `addRow` reads. */
  get usedColumns(): Column[] {
    return [...new Set([...this.groupColumns, ...this.#measures.flatMap(({ column }) => column as Column ?? [])])];
  }

  addRow(row: Row): void {
    const inputs = this.#measures.map((measure) => readMeasureInputs(measure, row));
    for (const bucket of this.#groupings.length > 0 ? [this.#overall, this.#getGroup(row)] : [this.#overall]) {
      bucket.count++;
      inputs.forEach((values, index) => bucket.inputs[index].push(...values));
    }
  }

  /** Returns the totals and the largest groups. `formatGroups` returns each group's values by column name. */
  async getResult(
    formatGroups: (samples: GroupSample<Row>[]) => MaybePromise<UnknownRecord[]>,
    context: Pick<BaseHandlerContext, "tip" | "reportTruncation">,
  ): Promise<Statistics & { groups?: ({ group: UnknownRecord } & Statistics)[] }> {
    const totals = this.#computeStatistics(this.#overall);
    if (this.#groupings.length === 0) return totals;
    const getSize = ({ sum, measures = {} }: Statistics): number => sum ?? (Number(Object.values(measures)[0]) || 0);
    const groups = [...this.#groups.values()]
      .map((sample) => ({ sample, statistics: this.#computeStatistics(sample) }))
      .sort((a, b) => getSize(b.statistics) - getSize(a.statistics) || b.sample.count - a.sample.count)
      .slice(0, MAX_GROUPS);
    if (this.#groups.size > MAX_GROUPS) {
      context.reportTruncation(
        `Only the largest of ${this.#groups.size} groups are returned. The totals include all groups.`,
      );
    }
    const values = await formatGroups(groups.map(({ sample }) => sample));
    const nullValues = Object.fromEntries(this.groupColumns.map(({ name }) => [name, null]));
    return {
      ...totals,
      groups: groups.map(({ statistics }, index) => ({ group: { ...nullValues, ...values[index] }, ...statistics })),
    };
  }

  #createBucket(): Bucket {
    return { count: 0, inputs: this.#measures.map(() => []) };
  }

  #getGroup(row: Row): Bucket {
    const cells = this.#groupings.map(({ column, period }) => {
      const values = column.readValues(row);
      const keys = values.map(({ key, date }) => date ? PERIOD_FORMATTERS[period](date) : key);
      return { keys, hasDate: values.some(({ date }) => date) };
    });
    const key = JSON.stringify(cells.map(({ keys }) => keys.toSorted()));
    if (!this.#groups.has(key)) {
      const periods = cells.map(({ keys, hasDate }) => hasDate ? keys : undefined);
      this.#groups.set(key, { row, periods, ...this.#createBucket() });
    }
    return this.#groups.get(key)!;
  }

  #computeStatistics({ count, inputs }: Bucket): Statistics {
    const { sum, measures } = this.#args;
    const statistics: Statistics = { count };
    for (const name of sum ? ["sum", "average", "min", "max"] as const : []) {
      statistics[name] = computeMeasure(name, inputs.at(-1)!) as number | null ?? undefined;
    }
    statistics.measures = measures && Object.fromEntries(
      measures.map((text, index) => [text, computeMeasure(this.#measures[index].functionName, inputs[index])]),
    );
    return statistics;
  }
}
