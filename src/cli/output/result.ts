/**
 * Prints one call's result, and maps it to an exit code.
 * @module
 */
import type { ToolResult } from "../../core/result.ts";
import type { ErrorCategory } from "../../declaration/errors.ts";
import { quoteArgument } from "../call/tool_help.ts";
import { EXIT_CODES, type OutputFormat, sanitizeForTerminal } from "../invocation.ts";
import { createItemWriter, escapeJson, formatFieldTable } from "./formats.ts";
import { handleOutputErrors, writeOutput } from "./stdout.ts";

const EXIT_CODE_BY_CATEGORY: Partial<Record<ErrorCategory, number>> = {
  validation: EXIT_CODES.usage,
  policy: EXIT_CODES.denied,
  authorization: EXIT_CODES.denied,
  confirmation: EXIT_CODES.unapproved,
  retryable: EXIT_CODES.retryable,
};

export function getExitCode({ state, error }: Pick<ToolResult, "state" | "error">): number {
  if (state === "error") return EXIT_CODE_BY_CATEGORY[error!.category] ?? EXIT_CODES.failed;
  return state === "waiting" ? EXIT_CODES.unapproved : EXIT_CODES[state];
}

export const printDiagnostic = (text: string): void => console.error(sanitizeForTerminal(text));

/** In a format other than `json`, standard output has only data, so a failure or a `waiting` state goes to stderr. */
async function printData({ state, summary, data, error }: ToolResult, format: OutputFormat): Promise<void> {
  if (format === "json") return await writeOutput(`${escapeJson(summary)}\n`);
  if (!data || state === "error" || state === "waiting") return printDiagnostic(summary);
  if (Array.isArray(data.items) || format !== "table") {
    const writer = createItemWriter(format);
    await writer.write(Array.isArray(data.items) ? data.items : [data]);
    await writer.end({});
  } else await writeOutput(formatFieldTable(data));
  if (state !== "done") printDiagnostic(JSON.stringify({ state, error }));
  if (data.has_more && data.page_token) {
    printDiagnostic(`More follows. Add --fetch-all, or --page-token ${quoteArgument(String(data.page_token))}`);
  }
}

/** Prints the result to standard output and its tips to standard error. Returns the exit code. */
export function printResult(result: ToolResult, format: OutputFormat = "json"): Promise<number> {
  const exitCode = getExitCode(result);
  return handleOutputErrors(async () => {
    await printData(result, format);
    result.tips.forEach(printDiagnostic);
    return exitCode;
  }, exitCode);
}
