import { ToolError } from "../../../src/core/errors.ts";
import { isAccessDenied, tryCall } from "../../../src/handler/error_capture.ts";
import type { Context } from "../types.ts";

/**
 * Returns the output of `watch`, a call of `plan.watch`. Spark's write scopes do not include reading, so if access is
 * denied or nothing is found, the preview says so and the result is undefined.
 */
export async function tryWatch<Output>(
  watch: Promise<Output>,
  { plan }: Context<never>,
): Promise<Output | undefined> {
  const output = await tryCall(watch);
  if (output instanceof ToolError && !isAccessDenied(output)) throw output;
  if (output !== undefined && !(output instanceof ToolError)) return output;
  plan.note("current_state_unreadable");
}
