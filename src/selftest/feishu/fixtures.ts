/**
 * Creates the resources that jobs and assumption checks work on, and reads values from their results.
 * @module
 */
import { ToolError } from "../../core/errors.ts";
import { getByPath, isRecord, type UnknownRecord } from "../../utils/json.ts";
import { isRejection } from "../outcomes.ts";
import type { CheckContext } from "../suite.ts";

/** Returns the values at the dotted `path`, as one flat list. */
export const listValues = (source: unknown, path: string): unknown[] =>
  [getByPath(source, path.split(".")) ?? []].flat();

export const listRecords = (source: unknown, path: string): UnknownRecord[] =>
  listValues(source, path).filter(isRecord);

/** Returns the objects at `path` in all the replies that `endpoint` has given so far. */
export const listReplyRecords = (context: CheckContext, endpoint: string, path: string): UnknownRecord[] =>
  context.listExchanges(endpoint).flatMap(({ reply }) => listRecords(reply, path));

/** Returns whether all `samples` satisfy `predicate`, or undefined if there are none. */
export const checkSamples = <T>(samples: readonly T[], predicate: (sample: T) => boolean): boolean | undefined =>
  samples.length > 0 ? samples.every(predicate) : undefined;

/** Returns the result of `request`, or undefined if it is rejected as invalid. Any other error is rethrown. */
export const catchRejection = <T>(request: Promise<T>): Promise<T | undefined> =>
  request.catch((error) => {
    if (error instanceof ToolError && isRejection(error.info)) return undefined;
    throw error;
  });

export async function createDocument({ callTool, title }: CheckContext, markdown: string): Promise<string> {
  return String((await callTool("docx.create_document", { title, markdown })).document_id);
}

export async function createSpreadsheet({ callTool, title }: CheckContext, rows: string[][]): Promise<string> {
  return String((await callTool("sheets.create_spreadsheet", { title, rows })).spreadsheet_id);
}

/** Creates a Base with one table, whose first field is the text field `Name`. */
export async function createBase(
  { callTool, title }: CheckContext,
  ...fields: UnknownRecord[]
): Promise<{ base: string; table: string }> {
  const result = await callTool("bitable.create_base", {
    name: title,
    fields: [{ name: "Name", type: "text" }, ...fields],
  });
  return { base: String(result.base_id), table: String(result.table_id) };
}

/** Returns the rows of a range, as `sheets.read_range` shows them. */
export async function readRows({ callTool }: CheckContext, args: UnknownRecord): Promise<string[][]> {
  const result = await callTool("sheets.read_range", args);
  return listRecords(result, "items").map((row) => listValues(row, "cells").map(String));
}
