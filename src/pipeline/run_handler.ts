import { getByPath, isEmpty, type UnknownRecord } from "../utils/json.ts";
import { partiallyRejected } from "../core/errors.ts";
import type { LoadedTool } from "../core/provider.ts";
import type { AnyContext, ListResult } from "../handler/context.ts";
import { createHandlerContext } from "./handler_context.ts";
import { collectList } from "./pagination/list.ts";
import { projectFields } from "./output/project.ts";
import { buildDeclaredRequest, resolveArguments } from "./resolve.ts";
import { type CallContext, ExecutionState, type Outcome } from "./context.ts";

type AnyHandler = (args: UnknownRecord, context: AnyContext) => unknown;

function createDeclaredHandler({ tool: { spec, endpoints } }: CallContext): AnyHandler {
  return async (args, { call: callEndpoint, pages }) => {
    const [id] = spec.calls;
    const request = buildDeclaredRequest(args, spec);
    if (spec.list && endpoints[id].paging) return pages(id, request);
    const response = await callEndpoint(id, request);
    return spec.list ? { items: [getByPath(response, spec.list) ?? []].flat(), header: response } : response;
  };
}

interface ProjectionScope {
  tool: LoadedTool;
  context: AnyContext;
  execution: ExecutionState;
}

function projectItems(sources: readonly unknown[], scope: ProjectionScope): Promise<UnknownRecord[]> {
  const { from, returns } = scope.tool.spec;
  return projectFields(from ? sources.map((source) => getByPath(source, from)) : sources, returns, scope);
}

/** Selects the declared fields of a handler's result, and records the failures that `partialIf` finds in it. */
export async function projectResult(result: unknown, scope: ProjectionScope): Promise<UnknownRecord> {
  const { tool: { spec }, execution } = scope;
  for (const path of spec.partialIf ?? []) {
    const rejected = getByPath(result, path);
    if (isEmpty(rejected)) continue;
    const message = `The platform rejected part of the request (${path.join(".")}).`;
    execution.failures.push(partiallyRejected(message, "Check the values in `refused`.", { refused: rejected }));
  }
  return spec.returns.length > 0 ? (await projectItems([result], scope))[0] : { done: execution.failures.length === 0 };
}

/** Runs a read tool: resolves its arguments, calls its handler, and projects the result. */
export async function runRead(call: CallContext): Promise<Outcome> {
  const { tool, tool: { spec } } = call;
  const execution = new ExecutionState();
  const context = createHandlerContext(call, execution);
  const scope = { tool, context, execution };
  const handler = tool.code[`Handler:${spec.name}`] as AnyHandler | undefined ?? createDeclaredHandler(call);
  const result = await handler(spec.remote ? call.args : await resolveArguments(call.args, scope), context);
  if (!spec.list) return { execution, data: await projectResult(result, scope) };
  return await collectList(result as ListResult<unknown, unknown>, { call, execution }, {
    items: (sources) => projectItems(sources, scope),
    header: (sources) => projectFields(sources, spec.header ?? [], scope),
  });
}
