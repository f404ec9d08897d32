/**
 * The steps of a call, in order. Every entry point (library, MCP, CLI, adapters) runs this list. If a step throws,
 * `Pipeline` converts the error to a result; in either case it then writes the audit record.
 * @module
 */
import { checkDispatch, findTool, resolveTool, validateArguments } from "./admission.ts";
import type { CallContext, ToolRequest } from "./context.ts";
import { prepareExecution, runTool } from "./execution.ts";
import {
  buildResult,
  exposeEventCursor,
  paginateLongText,
  redactData,
  scanContent,
  shapeData,
  truncateData,
} from "./output/steps.ts";
import { summarizeFailures } from "./output/failures.ts";
import {
  authorizeCall,
  enforceFilePolicy,
  enforceRateLimit,
  enforceRemoteToolPolicy,
  enforceScriptPolicy,
  enforceToolPolicy,
  selectIdentity,
} from "./policy.ts";
import { StepList } from "./step_list.ts";

/** Identifies the tool, validates its arguments, and checks that the caller may use it. */
export const ADMISSION_STEPS = new StepList<ToolRequest>()
  .use(findTool)
  .use(enforceRemoteToolPolicy)
  .use(resolveTool)
  .use(checkDispatch)
  .use(enforceScriptPolicy)
  .use(validateArguments)
  .use(enforceToolPolicy)
  .use(enforceFilePolicy)
  .use(followDispatcher);

/** Each call of a batch or an undo runs these steps too. */
export const AUTHORIZATION_STEPS = ADMISSION_STEPS
  .use(selectIdentity)
  .use(enforceRateLimit)
  .use(authorizeCall)
  .use(prepareExecution);

export const CALL_STEPS = AUTHORIZATION_STEPS
  // A read: resolve, run, project. A write: resolve, plan, approve, lock, check preconditions, execute, verify, project.
  .use(runTool)
  .use(summarizeFailures)
  .use(paginateLongText)
  .use(scanContent)
  .use(shapeData)
  .use(redactData)
  .use(truncateData)
  .use(exposeEventCursor)
  .use(buildResult);

/** If the tool is a dispatcher, replaces the request with the one in its arguments, and admits that. */
async function followDispatcher(call: ToolRequest & Pick<CallContext, "metadata" | "tool" | "args">): Promise<void> {
  const { metadata, tool, args } = call;
  if (metadata.role !== "dispatcher") return;
  const request = { name: args.tool, input: args.arguments, dispatcher: tool.spec, tool: undefined, args: undefined };
  await ADMISSION_STEPS.run(Object.assign(call, request));
}
