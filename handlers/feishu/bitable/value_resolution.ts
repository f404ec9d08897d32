/**
 * Resolves input strings, such as names and formatted numbers, to the values that the API stores in a cell.
 * @module
 */
import { invalid, ToolError } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { selectByName } from "../../../src/handler/matching.ts";
import type { Scalar } from "../../../src/utils/json.ts";
import { findChat } from "../shared/chats.ts";
import { findPeople } from "../shared/people.ts";
import type { Codecs } from "../../../generated/feishu/api.ts";
import type { Context } from "../types.ts";
import { captureInputError } from "./row_problems.ts";
import { parseDate } from "./dates.ts";
import { resolveRecordIds } from "./linked_records.ts";
import { parseNumber } from "./numbers.ts";
import { type Field, getOptionNames, type Table } from "./schema.ts";

export type ValueContext = Context<
  | Codecs["recipient"]["calls"]
  | "bitable.v1.appTable.list"
  | "bitable.v1.appTableField.list"
  | "bitable.v1.appTableRecord.search"
>;

type Resolution = Scalar | ToolError;

const MAX_FAILED_LOOKUPS = 20;
/** Enough for a name followed by the longest valid e-mail address. */
const MAX_PERSON_LENGTH = 500;
const TRUE_PATTERN = /^(true|yes|y|1|是|对|已勾选|✓|✔|√|✅)$/i;
const FALSE_PATTERN = /^(false|no|n|0|否|不是|未勾选|✗|×|❌)$/i;

function parseCheckbox(input: string): boolean {
  if (TRUE_PATTERN.test(input) || FALSE_PATTERN.test(input)) return TRUE_PATTERN.test(input);
  throw invalid(`"${truncateText(input)}" is neither true nor false.`, "Pass true or false.");
}

/** Throws on an unknown option. The API would add it to the field, which would make a typo permanent. */
function createOptionResolver(field: Field): (input: string) => string {
  const names = new Set(getOptionNames(field));
  const options = [...names].map((name) => ({ id: name, name }));
  return (input) => names.has(input) ? input : selectByName(input, options, "option").name;
}

/** Resolves `inputs` in order. After `maxErrorCount` failures, the remaining inputs fail without being resolved. */
async function resolveEach(
  inputs: readonly string[],
  resolveInput: (input: string) => Scalar | Promise<Scalar>,
  maxErrorCount = Infinity,
): Promise<Resolution[]> {
  const skipped = invalid(`Not looked up, because ${maxErrorCount} earlier values failed.`, "Correct those first.");
  const results = [];
  let errorCount = 0;
  for (const input of inputs) {
    const result = errorCount < maxErrorCount ? await captureInputError(() => resolveInput(input)) : skipped;
    if (result instanceof ToolError) errorCount++;
    results.push(result);
  }
  return results;
}

async function resolvePeople(inputs: readonly string[], context: ValueContext): Promise<Resolution[]> {
  async function findIds(names: readonly string[]): Promise<string[]> {
    const longName = names.find(({ length }) => length > MAX_PERSON_LENGTH);
    if (!longName) return (await findPeople(names, context)).map(({ id }) => id);
    throw invalid(
      `"${truncateText(longName)}" is longer than ${MAX_PERSON_LENGTH} characters.`,
      "Pass a name or an id.",
    );
  }
  // The batch stops at its first failure, so the inputs are then resolved singly, mostly from the cache.
  const ids = await captureInputError(() => findIds(inputs));
  if (!(ids instanceof ToolError)) return ids;
  return inputs.length === 1
    ? [ids]
    : await resolveEach(inputs, async (input) => (await findIds([input]))[0], MAX_FAILED_LOOKUPS);
}

/** Resolves each of `inputs` to its entry key in `field`, or to the error that makes it invalid, in order. */
export async function resolveKeys(
  inputs: readonly string[],
  field: Field,
  { path }: Table,
  context: ValueContext,
): Promise<Resolution[]> {
  switch (field.kind) {
    case "number":
      return resolveEach(inputs, (input) => parseNumber(input, field.property?.currency_code));
    case "date":
      return resolveEach(inputs, (input) => parseDate(input, context));
    case "checkbox":
      return resolveEach(inputs, parseCheckbox);
    case "option":
      return resolveEach(inputs, createOptionResolver(field));
    case "phone":
      return inputs.map((input) => input.normalize("NFKC").replace(/[\s()-]/g, ""));
    case "person":
      return resolvePeople(inputs, context);
    case "link":
      return await resolveRecordIds(inputs, { ...path, table_id: field.property?.table_id ?? path.table_id }, context);
    case "chat":
      return resolveEach(inputs, async (input) => (await findChat(input, context)).id, MAX_FAILED_LOOKUPS);
    default:
      return [...inputs];
  }
}
