/**
 * The `events` command. It prints the toolkit's event stream, so policy and projection apply as for the tool.
 * @module
 */
import { ToolError } from "../../core/errors.ts";
import { parseList } from "../../core/settings.ts";
import { createTerminationSignal } from "../../host/shutdown.ts";
import { createLocalToolkit } from "../environment.ts";
import { type Command, EXIT_CODES } from "../invocation.ts";
import { escapeJson } from "../output/formats.ts";
import { getExitCode, printDiagnostic } from "../output/result.ts";
import { handleOutputErrors, writeOutput } from "../output/stdout.ts";

/** The upper bound of the `maxResultChars` setting, so that no event is truncated. */
const MAX_RESULT_CHARS = "10000000";

export const runEvents: Command = async ({ env, demo, types, chat, cursor }) => {
  const toolkit = await createLocalToolkit({ ...env, FEISHU_MAX_RESULT_CHARS: MAX_RESULT_CHARS }, demo);
  const args = { types: types === undefined ? undefined : parseList(types), chat, cursor };
  const options = { signal: createTerminationSignal(), onTip: printDiagnostic };
  try {
    return await handleOutputErrors(async () => {
      for await (const event of toolkit.events(args, options)) {
        await writeOutput(`${escapeJson(JSON.stringify(event))}\n`);
      }
      return EXIT_CODES.done;
    });
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    printDiagnostic(JSON.stringify({ error: error.info }));
    return getExitCode({ state: "error", error: error.info });
  } finally {
    await toolkit.close();
  }
};
