/**
 * Streams every page of a list. Each page is an ordinary call, so policy, redaction and audit apply to it.
 * @module
 */
import { setFlagsFromString } from "node:v8";
import type { ToolResult } from "../../core/result.ts";
import type { Toolkit } from "../../core/toolkit.ts";
import { createTerminationSignal } from "../../host/shutdown.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { EXIT_CODES, type OutputFormat } from "../invocation.ts";
import { createItemWriter } from "../output/formats.ts";
import { startProgress } from "../output/progress.ts";
import { getExitCode, printDiagnostic } from "../output/result.ts";
import { quoteArgument } from "./tool_help.ts";

/** One page of a Base table. It bounds the memory, and the work within one call's timeout. */
const ITEMS_PER_CALL = 500;
const MORE_FOLLOWS_TIP = /^More follows:/;

interface ListRequest {
  name: string;
  /** `max_items` limits the total across all pages. */
  args: UnknownRecord;
  format: OutputFormat;
}

/** Returns the exit code. The next page is requested only when the writer has accepted the previous one. */
export async function streamAllPages(toolkit: Toolkit, { name, args, format }: ListRequest): Promise<number> {
  // By default V8 defers collection until the discarded pages have doubled the resident size.
  if (!("Deno" in globalThis)) setFlagsFromString("--optimize-for-size");
  const signal = createTerminationSignal();
  const itemLimit = args.max_items ?? Infinity;
  const writer = createItemWriter(format);
  const tips = new Set<string>();
  let header: UnknownRecord = {};
  let pageToken = args.page_token;
  let itemCount = 0;
  let result: ToolResult;
  using progress = startProgress(name);
  do {
    // The pipeline reports a limit that is not a number.
    const maxItems = Number(itemLimit) ? Math.min(Number(itemLimit) - itemCount, ITEMS_PER_CALL) : itemLimit;
    result = await toolkit.callUntyped(name, { ...args, max_items: maxItems, page_token: pageToken }, { signal });
    result.tips.filter((tip) => !MORE_FOLLOWS_TIP.test(tip)).forEach((tip) => tips.add(tip));
    if (!result.data) break;
    const { items, has_more: _, page_token: nextToken, ...pageHeader } = result.data;
    header = { ...pageHeader, ...header };
    progress.clear();
    await writer.write(items as UnknownRecord[]);
    itemCount += (items as UnknownRecord[]).length;
    pageToken = nextToken;
    progress.update(itemCount, header.total);
  } while (result.state === "done" && pageToken !== undefined && itemCount < Number(itemLimit));
  progress.stop();

  const failure = result.state === "done" ? undefined : result.error ?? JSON.parse(result.summary).partial_error;
  if (!result.data && itemCount === 0) {
    (format === "json" ? console.log : printDiagnostic)(result.summary);
    return getExitCode(result);
  }
  const status = failure && { state: "partial", partial_error: failure };
  await writer.end({ ...header, has_more: pageToken !== undefined, page_token: pageToken, ...status });
  tips.forEach(printDiagnostic);
  if (failure) printDiagnostic(`The output is incomplete after ${itemCount} items: ${failure.message} ${failure.hint}`);
  if (pageToken !== undefined) {
    printDiagnostic(`To resume, repeat the command with --page-token ${quoteArgument(String(pageToken))}`);
  }
  return failure ? EXIT_CODES.partial : getExitCode(result);
}
