/**
 * Collects the problems in a `records` argument, so that one error reports all of them.
 * @module
 */
import { ToolError } from "../../../src/core/errors.ts";
import type { UnknownRecord } from "../../../src/utils/json.ts";
import type { Field } from "./schema.ts";

export interface RowProblem {
  /** The row's index in `records`. */
  index: number;
  /** The index of a later row that has the same key. */
  duplicateIndex?: number;
  /** Set if the problem is in one cell's value. */
  field?: Field;
  error: ToolError;
}

/** The rows of a write, and how messages refer to them. */
export interface RowSource {
  records: readonly UnknownRecord[];
  /** The parameter that they come from. */
  parameter: string;
  formatRow(index: number): string;
  /** Throws if there are `problems`, or the source has its own. */
  throwProblems(problems: readonly RowProblem[]): void;
}

/** The pipeline truncates each string of an error to 2,000 characters. */
const MAX_MESSAGE_LENGTH = 1800;
const MAX_LISTED_PROBLEMS = 100;
const MAX_LISTED_ROWS = 20;

/** Returns the result of `operation`, or its error if the input caused it. Any other failure is rethrown. */
export async function captureInputError<T>(operation: () => T | Promise<T>): Promise<T | ToolError> {
  try {
    return await operation();
  } catch (error) {
    if (error instanceof ToolError && ["validation", "not_found"].includes(error.info.category)) return error;
    throw error;
  }
}

/** Formats one problem that occurs in each row of `group`. */
function formatGroup(group: readonly RowProblem[], formatRowName: (index: number) => string): string {
  const [{ field, error }] = group;
  const indexes = [...new Set(group.map(({ index }) => index))];
  const rows = indexes.slice(0, MAX_LISTED_ROWS).map((index) => formatRowName(index)).join(", ");
  const omitted = indexes.length > MAX_LISTED_ROWS ? ` and ${indexes.length - MAX_LISTED_ROWS} more rows` : "";
  return `${rows}${omitted}${field ? `: ${field.name}:` : /^[a-z]/.test(error.message) ? "" : ":"} ${error.message}`;
}

/**
 * Throws if there are `problems`. The error has one line for each, the subtype and details of the first, and the valid
 * names or candidates of the others in `choices`. A lower-case message continues the sentence that names its row.
 */
export function throwRowProblems(
  problems: readonly RowProblem[],
  formatRowName = (index: number): string => `records[${index}]`,
): void {
  if (problems.length === 0) return;
  const sorted = problems.toSorted((left, right) => left.index - right.index);
  const groups = [...Map.groupBy(sorted, ({ field, error }) => `${field?.id} ${error.message}`).values()];
  const listedGroups = groups.slice(0, MAX_LISTED_PROBLEMS);
  const allLines = listedGroups.map((group) => formatGroup(group, formatRowName));
  let messageLength = 0;
  const lines = allLines.filter((line, index) =>
    (messageLength += line.length + 1) <= MAX_MESSAGE_LENGTH || index === 0
  );
  const more_problems = allLines.slice(lines.length);
  if (groups.length > lines.length) {
    lines.push(`There are ${groups.length - lines.length} more problems; more_problems lists ${more_problems.length}.`);
  }
  const listed = listedGroups.map(([problem]) => problem);
  const choices = new Map(
    listed.slice(1).flatMap(({ index, field, error }) => {
      const { valid, candidates } = error.info;
      const key = JSON.stringify(valid ?? candidates);
      return key ? [[key, { index, field: field?.name, valid, candidates }]] : [];
    }),
  );
  throw new ToolError({
    ...listed[0].error.info,
    message: lines.join("\n"),
    hint: [...new Set(listed.map(({ error }) => error.info.hint))].join(" "),
    ...more_problems.length > 0 && { more_problems },
    ...choices.size > 0 && { choices: [...choices.values()] },
  });
}

/** Returns the source for a `records` argument. */
export const createArgumentSource = (records: readonly UnknownRecord[]): RowSource => (
  { records, parameter: "records", formatRow: (index) => `records[${index}]`, throwProblems: throwRowProblems }
);
