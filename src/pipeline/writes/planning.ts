/**
 * Runs a write tool's handler, or the inverse operations of an earlier write, and returns the plan.
 * @module
 */
import { signInRequired } from "../../core/errors.ts";
import {
  isWriteStep,
  type OperationCall,
  type PlannedCall,
  type PlannedFile,
  type WritePlan,
} from "../../core/plan.ts";
import type { AnyContext, AnyPlanBuilder } from "../../handler/context.ts";
import { runOperation } from "../../handler/operations.ts";
import { computeDigest } from "../../utils/digest.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { type CallContext, ExecutionState } from "../context.ts";
import { createHandlerContext, getDeclaredEndpoint } from "../handler_context.ts";
import { buildDeclaredRequest, resolveArguments } from "../resolve.ts";
import { Translator } from "./translator.ts";
import { createPlanBuilder, PlanDraft } from "./builder.ts";
import { describeFile, fetchOrigin, retainFiles } from "./files.ts";
import { createPreview } from "./preview.ts";
import { hasOverwrite, probeDownload } from "./saves.ts";
import { checkTargets, collectTargets } from "./targets.ts";

type WriteHandler = (args: UnknownRecord, context: AnyContext) => unknown;

/** The earlier write that a plan reverses. */
export interface UndoSource extends Pick<WritePlan, "preview" | "targets"> {
  operations: readonly OperationCall[];
}

function createDeclaredHandler({ tool: { spec, endpoints } }: CallContext): WriteHandler {
  const [id] = spec.calls;
  const verifyEcho = ["PUT", "PATCH"].includes(endpoints[id].http);
  return (args, { plan }) => (plan as AnyPlanBuilder).add(id, buildDeclaredRequest(args, spec), { verifyEcho });
}

function collectLocks(draft: PlanDraft, { tool: { endpoints } }: CallContext): WritePlan["locks"] {
  const serialResources = draft.steps.filter(isWriteStep)
    .flatMap(({ endpoint, request }) => request.path?.[endpoints[endpoint].serial!] ?? []);
  const locks = new Map([...serialResources.map((id) => [String(id), null] as const), ...draft.locks]);
  // Nobody else can know a resource that this plan creates.
  const existing = [...locks].filter(([id]) => !id.includes(draft.nonce));
  return Object.fromEntries(existing.map(([id, keys]) => [id, keys && [...keys]]));
}

async function runHandler(call: CallContext, context: AnyContext, execution: ExecutionState): Promise<unknown> {
  const { tool, tool: { spec } } = call;
  const args = spec.remote ? call.args : await resolveArguments(call.args, { tool, context, execution });
  const handler = tool.code[`Handler:${spec.name}`] as WriteHandler | undefined ?? createDeclaredHandler(call);
  return await handler(args, context);
}

/** Plans `call`, or with `undoSource` the reversal of an earlier call of the same tool. It sends only reads. */
export async function planCall(call: CallContext, undoSource?: UndoSource): Promise<PlannedCall> {
  const { spec } = call.tool;
  const draft = new PlanDraft();
  const execution = new ExecutionState();
  // Only an undo formats values while planning, so other writes do not load the translations here.
  const translator = undoSource && await Translator.create(call);
  const builder = createPlanBuilder(draft, {
    getContext: () => context,
    formatValue: (value) => translator?.formatValue(value) ?? JSON.stringify(value),
    fetchOrigin: (source) => fetchOrigin(source, call, execution),
    probeDownload: (source) => probeDownload(source, call),
    getWriteEndpoint(id) {
      const endpoint = getDeclaredEndpoint(call.tool, id);
      if (endpoint.writes && (undoSource || !spec.undoCalls?.includes(id))) return endpoint;
      throw new TypeError(`${spec.name} does not declare ${id} as a write.`);
    },
  });
  const context: AnyContext = createHandlerContext(call, execution, builder);
  let result: unknown;
  if (!undoSource) result = await runHandler(call, context, execution);
  else for (const { operation, input } of undoSource.operations) await runOperation(operation, input, context);

  const actingCall = await call.toolkit.switchIdentity(call, draft.identity ?? call.identity);
  const { identity, login } = actingCall;
  for (const { endpoint } of draft.steps.filter(isWriteStep)) {
    // A read may use the other identity, but a write never does.
    if (call.tool.endpoints[endpoint].identities.includes(identity)) continue;
    throw signInRequired(`${endpoint} cannot be called as ${identity}.`, "Ask the user to sign in, or pass an id.");
  }
  // An inverse may address the same resource by another id, such as a message's in place of its chat's.
  const targets = undoSource?.targets ?? collectTargets(draft, execution, call.app.profile);
  if (draft.steps.some(isWriteStep)) checkTargets(targets, call);
  await (await call.toolkit.cardChannels.getChannel(call.app))?.checkSteps(draft.steps.filter(isWriteStep));

  const risk = hasOverwrite(draft.steps) ? "high-risk-write" : spec.risk;
  const plan: WritePlan = {
    nonce: draft.nonce,
    steps: draft.steps,
    result: draft.serialize(result),
    locks: collectLocks(draft, call),
    targets,
    preconditions: await Promise.all(
      draft.preconditions.map(async ({ output, ...rest }) => ({ ...rest, digest: await computeDigest([output]) })),
    ),
    files: await Promise.all(
      draft.files.map((file): Promise<PlannedFile> =>
        describeFile(file, draft.fileSources.get(file), draft.partSizes.get(file))
      ),
    ),
    progress: draft.progress,
    tips: [...execution.tips],
    failures: execution.failures.map(({ info }) => info),
    isPending: execution.isPending || undefined,
    preview: await createPreview(actingCall, { draft, execution, risk, original: undoSource?.preview }),
  };
  retainFiles(plan, draft.files);
  const loginId = identity === "user" ? login?.id : undefined;
  return { tool: spec.name, app: call.app.id, risk, identity, loginId, args: call.args, plan };
}
