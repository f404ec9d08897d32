/**
 * Reports the invalid rows of a file by row number. Problems with one column and one remedy form a group, so that the
 * size of the error depends on the number of causes and not on the number of rows.
 * @module
 */
import { ToolError } from "../core/errors.ts";
import { truncateText } from "../utils/text.ts";

export interface RowError {
  /** The numbers of the rows concerned. The message is about the first. */
  rows: number[];
  column?: string;
  /** A lower-case message continues the sentence that names its row. */
  error: ToolError;
}

const MAX_EXAMPLE_COUNT = 3;
/** The pipeline truncates each string of an error to 2,000 characters. */
const MAX_MESSAGE_LENGTH = 1800;
const MAX_RANGES_LENGTH = 1200;
const MAX_EXTRA_LINE_COUNT = 20;

/** Returns row numbers as ranges, such as "2-40, 45". */
export function formatRowRanges(numbers: Iterable<number>): string {
  const ranges: [first: number, last: number][] = [];
  for (const number of [...new Set(numbers)].sort((left, right) => left - right)) {
    if (ranges.at(-1)?.[1] === number - 1) ranges.at(-1)![1] = number;
    else ranges.push([number, number]);
  }
  return ranges.map(([first, last]) => first === last ? first : `${first}-${last}`).join(", ");
}

function formatError({ rows: [row], column, error: { message } }: RowError): string {
  return `row ${row}${column ? `: ${truncateText(column)}:` : /^[a-z]/.test(message) ? "" : ":"} ${message}`;
}

/** Returns examples of the errors in `group`, then the numbers of its other rows. */
function formatGroup(group: readonly RowError[]): string[] {
  const examples = [...Map.groupBy(group, ({ error }) => error.message).values()].slice(0, MAX_EXAMPLE_COUNT);
  const lines = examples.map(([rowError]) => formatError(rowError));
  if (examples.length === group.length) return lines;
  const numbers = new Set(group.flatMap(({ rows }) => rows));
  const chunks = `${formatRowRanges(numbers)}.`.match(new RegExp(`\\S.{0,${MAX_RANGES_LENGTH}}[,.]`, "g"))!;
  const subject = `${
    group[0].column ? `${truncateText(group[0].column)}: ` : ""
  }${numbers.size} rows have this problem`;
  return [...lines, ...chunks.map((chunk, index) => `${index === 0 ? subject : "Also"}: rows ${chunk}`)];
}

/** Throws if there are `rowErrors`. The error has the subtype and details of the first, and the hints of all. */
export function throwRowErrors(rowErrors: readonly RowError[]): void {
  if (rowErrors.length === 0) return;
  const sorted = rowErrors.toSorted((left, right) => left.rows[0] - right.rows[0]);
  const groups = [...Map.groupBy(sorted, ({ column, error }) => `${column} ${error.info.hint}`).values()];
  const rowCount = new Set(sorted.flatMap(({ rows }) => rows)).size;
  const summary = `Nothing was written: the file has ${rowCount} invalid ${rowCount === 1 ? "row" : "rows"}.`;
  const allLines = [summary, ...groups.flatMap(formatGroup)];
  let messageLength = 0;
  const lines = allLines.filter((line) => (messageLength += line.length + 1) <= MAX_MESSAGE_LENGTH);
  const more_problems = allLines.slice(lines.length, lines.length + MAX_EXTRA_LINE_COUNT);
  if (more_problems.length > 0) {
    const isComplete = lines.length + more_problems.length === allLines.length;
    lines.push(`more_problems lists ${isComplete ? "the rest" : "more, but not all"}.`);
  }
  const choices = groups.slice(1).flatMap(([{ column, error: { info: { valid, candidates } } }]) =>
    valid ?? candidates ? [{ column, valid, candidates }] : []
  );
  const hints = new Set(groups.map(([{ error }]) => error.info.hint));
  throw new ToolError({
    ...sorted[0].error.info,
    message: lines.join("\n"),
    hint: ["Correct the file, or omit rows with `skip_rows`.", ...hints].join(" "),
    ...more_problems.length > 0 && { more_problems },
    ...choices.length > 0 && { choices },
  });
}
