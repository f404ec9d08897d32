import * as dsl from "../declaration/mod.ts";
import type { CodecDeclaration, Path, ToolDeclaration, ToolSpec } from "../declaration/mod.ts";
import { suggestName } from "../utils/suggestions.ts";
import { type Assets, formatAffordance } from "./assets.ts";
import { bindRequest, checkRequiredFields } from "./binding.ts";
import type { ErrorReporter } from "./diagnostics.ts";
import { type Endpoint, findRequestField, resolveRequestField, resolveResponseField } from "./endpoints.ts";
import {
  createInputSchema,
  createParamSpec,
  flattenParam,
  getArgumentShape,
  listCodecs,
  type Params,
} from "./params.ts";
import { BUILT_IN_VIEWS, compileReturns, listViewNames, type Projection } from "./returns.ts";
import { checkRisk, isDestructive, resolveIdentities } from "./risk.ts";
import { checkSchema } from "./schema_rules.ts";
import type { Methods } from "./sdk.ts";
import {
  createObjectShape,
  createOutputSchema,
  getElementShape,
  getFields,
  mapValues,
  type Shape,
  UNKNOWN_SHAPE,
} from "./shape.ts";
import type { CodeExports, Curation } from "./sources.ts";

/** A tool with everything that the emitters need. */
export interface CompiledTool {
  spec: ToolSpec;
  declaration: ToolDeclaration;
  codecs: CodecDeclaration[];
  types: Record<"input" | "args" | "result" | "header" | "output", Shape>;
}

/** The inputs of {@link compileTool}. */
export interface CompileContext {
  profile: dsl.BuildProfile;
  methods: Methods;
  curation: Curation;
  endpoints: ReadonlyMap<string, Endpoint>;
  views: dsl.Views;
  code: CodeExports;
  assets: Assets;
  base?: dsl.Base;
}

const TOOL_NAME_PATTERN = /^[a-z][a-z0-9_]*\.[a-z][a-z0-9_]*$/;
const MAX_TOOL_NAME_LENGTH = 40;
const BUILT_IN_CODE = ["Codec:time", ...Object.keys(BUILT_IN_VIEWS).map((name) => `View:${name}`)];
const STRING_SHAPE: Shape = { kind: "string" };
const BOOLEAN_SHAPE: Shape = { kind: "boolean" };

const removeDuplicates = <T>(items: readonly T[]): T[] => [...new Set(items)];

function resolveEndpoints(ids: readonly string[], context: CompileContext, reportError: ErrorReporter): Endpoint[] {
  for (const id of ids.filter((id) => !context.curation.endpoints.has(id))) {
    if (context.methods.has(id)) {
      reportError(
        "missingFacts",
        `The identities and scopes of ${id} are not declared.`,
        "Add it to an `endpoints` export.",
      );
    } else {
      const knownIds = [...context.methods.keys(), ...context.curation.endpoints.keys()];
      reportError(
        "unknownMethod",
        `The SDK has no method ${id}.`,
        suggestName(id, knownIds) || "Declare it as `manual`.",
      );
    }
  }
  return ids.flatMap((id) => context.endpoints.get(id) ?? []);
}

/** Returns the control parameters, which the pipeline adds and consumes. */
function createControlParams(tool: ToolDeclaration): Params {
  if (tool.role === "dispatcher" || tool.role === "events") return {};
  if (tool.effect !== "read") {
    return {
      dry_run: dsl.boolean("Preview only.").optional(),
      ...(tool.role !== "undo" &&
        { idempotency_key: dsl.id("Reuse it to retry without a duplicate.").max(200).optional() }),
    };
  }
  if (!tool.list && !tool.long) return {};
  return {
    page_token: dsl.id().optional(),
    ...(tool.list && { fetch_all: dsl.boolean().optional(), max_items: dsl.integer().optional() }),
  };
}

function checkDeclaration(name: string, tool: ToolDeclaration, controls: Params, reportError: ErrorReporter): void {
  const { params = {}, handler } = tool;
  const reportContradiction = (problem: string, fix: string): void => reportError("contradiction", problem, fix);
  if (!TOOL_NAME_PATTERN.test(name) || name.length > MAX_TOOL_NAME_LENGTH) {
    reportError(
      "invalidName",
      "The tool name is invalid.",
      `Use domain.verb_noun, with at most ${MAX_TOOL_NAME_LENGTH} characters.`,
    );
  }
  for (const reservedName of Object.keys(controls).filter((control) => control in params)) {
    reportError(
      "nameCollision",
      `The parameter name "${reservedName}" is reserved by the pipeline.`,
      "Remove or rename the parameter.",
    );
  }
  if ((tool.role === "events") !== (tool.events !== undefined)) {
    reportContradiction("`events` and the role `events` require each other.", "Declare both or neither.");
  }
  if (tool.role && tool.role !== "search") return;
  for (const member of [...tool.oneOf ?? [], ...tool.someOf ?? []].flat()) {
    if (!params[member]?.declaration.optional) {
      reportContradiction(
        `"${member}" in \`oneOf\` or \`someOf\` is not an optional parameter.`,
        "Declare it with `.optional()`.",
      );
    }
  }
  const hasBindings = flattenParam(dsl.object(params)).some(({ declaration: { to, template, encode } }) =>
    to ?? template ?? encode
  );
  if (handler && (hasBindings || tool.fixed || "mask" in tool)) {
    reportContradiction(
      "A tool with a handler cannot have bindings, `fixed` or `mask`.",
      "Set those fields in the handler.",
    );
  }
  if (
    !handler &&
    (tool.calls.length !== 1 || tool.lookups || "undoCalls" in tool || tool.callsAs || typeof tool.returns === "string")
  ) {
    reportContradiction(
      "A tool without a handler must make one call and select fields from its response.",
      "Add `handler: true`.",
    );
  }
  if (tool.effect === "read" && !tool.returns) {
    reportContradiction("The read tool returns no fields.", "Add `returns`.");
  }
}

function compileBindings(
  tool: ToolDeclaration,
  primaryEndpoint: Endpoint | undefined,
  reportError: ErrorReporter,
): Partial<ToolSpec> {
  if (tool.handler || !primaryEndpoint) return { params: mapValues(tool.params ?? {}, createParamSpec) };
  const { params, fixed, boundFields } = bindRequest(tool, primaryEndpoint.request, reportError);
  const mask = tool.effect !== "read" && tool.mask
    ? resolveRequestField(primaryEndpoint.request, tool.mask, reportError)
    : undefined;
  const { key, paging } = primaryEndpoint.spec;
  const enginePaths = [mask, key, ...tool.effect === "read" && tool.list ? [paging?.size, paging?.cursor] : []];
  checkRequiredFields(primaryEndpoint.request, [
    ...boundFields,
    ...enginePaths.flatMap((path) => path ? [{ path, isAlwaysSet: true }] : []),
  ], reportError);
  return { params, mask, fixed: dsl.isEmpty(fixed) ? undefined : fixed };
}

function resolveListPath(
  tool: ToolDeclaration,
  primaryEndpoint: Endpoint | undefined,
  context: CompileContext,
  reportError: ErrorReporter,
): Path | undefined {
  if (tool.effect !== "read" || !tool.list) return;
  const paging = primaryEndpoint?.spec.paging;
  if (!primaryEndpoint || typeof tool.returns === "string") return [];
  const path = tool.list === true ? paging?.items : tool.list.split(".");
  const hasCursorField = context.profile.paging.cursor.some((name) => findRequestField(primaryEndpoint.request, name));
  if (!path || (hasCursorField && !paging)) {
    reportError(
      "missingFacts",
      `${primaryEndpoint.spec.id} has no pagination metadata.`,
      "Declare its `pageSize`, or set `list` to the array's path.",
    );
  } else if (paging && path.join() !== paging.items.join()) {
    reportError(
      "contradiction",
      `${primaryEndpoint.spec.id} paginates "${paging.items.join(".")}".`,
      "Use `list: true`.",
    );
  }
  return path ?? [];
}

function createOutputShape(tool: ToolDeclaration, returns: Projection, header: Projection): Shape {
  const fields = getFields(returns.output);
  if (tool.effect !== "read") {
    return createObjectShape({
      ...tool.returns ? fields : { done: BOOLEAN_SHAPE },
      acted_as: STRING_SHAPE,
      write_id: STRING_SHAPE,
    });
  }
  const paginationFields = { has_more: BOOLEAN_SHAPE, page_token: STRING_SHAPE };
  if (!tool.list) return createObjectShape({ ...fields, ...(tool.long && paginationFields) });
  const items: Shape = { kind: "array", item: returns.output };
  if (tool.events) {
    return createObjectShape({ items, cursor: STRING_SHAPE, has_more: BOOLEAN_SHAPE }, ["items", "has_more"]);
  }
  return createObjectShape({ ...getFields(header.output), items, ...paginationFields }, ["items", "has_more"]);
}

function resolveCodeKeys(
  name: string,
  tool: ToolDeclaration,
  sharedCodeKeys: string[],
  context: CompileContext,
  reportError: ErrorReporter,
): string[] {
  const { code, base } = context;
  const inheritedKeys = [...BUILT_IN_CODE, ...base?.code ?? []];
  const requiredKeys = removeDuplicates([...tool.handler ? [`Handler:${name}`] : [], ...sharedCodeKeys]);
  return requiredKeys.map((key) => {
    const candidateKeys = [`Batch${key}`, key];
    const resolvedKey = candidateKeys.find((candidate) => code.has(candidate)) ??
      candidateKeys.find((candidate) => inheritedKeys.includes(candidate));
    if (!resolvedKey) {
      const type = key.replace(/:(.*)/, '<"$1">');
      reportError(
        "missingCode",
        `No export implements ${type}.`,
        `Export a const of type ${type} from a module under handlers/.`,
      );
    }
    return resolvedKey ?? key;
  });
}

function formatDescription({ description, oneOf = [], someOf = [] }: ToolDeclaration, affordance: string): string {
  return [
    description,
    ...oneOf.map((group) => `Give exactly one of: ${group.join(", ")}.`),
    ...someOf.map((group) => group.length > 3 ? "Give at least one option." : `Give ${group.join(" or ")}.`),
    affordance,
  ].filter(Boolean).join(" ");
}

/** Validates the declaration `tool` against its endpoints, and compiles it to a spec and types. */
export function compileTool(
  name: string,
  tool: ToolDeclaration,
  context: CompileContext,
  reportError: ErrorReporter,
): CompiledTool {
  const callIds = removeDuplicates([...tool.calls, ...Object.values(tool.callsAs ?? {}).flat()]);
  const calls = resolveEndpoints(callIds, context, reportError);
  const primaryEndpoint = context.endpoints.get(tool.calls[0]);
  const controls = createControlParams(tool);
  checkDeclaration(name, tool, controls, reportError);
  const declaredParams = dsl.object(tool.params ?? {});
  const allParams = dsl.object({ ...tool.params, ...controls });
  const schema = createInputSchema(allParams);
  checkSchema(schema, tool, reportError);

  const readTool = tool.effect === "read" ? tool : undefined;
  const writeTool = tool.effect === "read" ? undefined : tool;
  const response = primaryEndpoint?.response ?? UNKNOWN_SHAPE;
  const list = resolveListPath(tool, primaryEndpoint, context, reportError);
  const from = tool.from?.split(".");
  const resolveNestedShape = (shape: Shape, path: Path = []): Shape =>
    path.length === 0
      ? shape
      : getElementShape(resolveResponseField(shape, path.join("."), reportError) ?? UNKNOWN_SHAPE);
  const source = list?.length === 0 ? UNKNOWN_SHAPE : resolveNestedShape(response, list);
  const returns = compileReturns(tool.returns ?? [], resolveNestedShape(source, from), {
    views: context.views,
    reportError,
  });
  const header = compileReturns(readTool?.header ?? [], response, { views: context.views, reportError });
  if (readTool?.long) resolveResponseField(returns.output, readTool.long, reportError);
  writeTool?.partialIf?.forEach((path) => resolveResponseField(response, path, reportError));

  const codecs = listCodecs(declaredParams);
  const views = listViewNames([...returns.fields, ...header.fields]);
  const declarations = [
    tool,
    ...Object.values(tool.events ?? {}),
    ...codecs,
    ...views.map((view) => context.views[view]),
  ];
  const lookups = removeDuplicates(declarations.flatMap(({ lookups = [] }) => lookups)).filter((id) =>
    !callIds.includes(id)
  );
  // The endpoints that only an undo calls do not affect the tool's risk.
  const undoCalls = writeTool?.undoCalls?.filter((id) => !callIds.includes(id) && !lookups.includes(id));
  resolveEndpoints(undoCalls ?? [], context, reportError);
  const callSpecs = calls.map(({ spec }) => spec);
  const reachableSpecs = [...callSpecs, ...resolveEndpoints(lookups, context, reportError).map(({ spec }) => spec)];
  if (calls.length === callIds.length && !tool.role) {
    checkRisk(tool, reachableSpecs, { ...context.profile, reportError });
  }

  const runsOtherTools = tool.role !== undefined && tool.role !== "search" && tool.role !== "history";
  const binding = compileBindings(tool, primaryEndpoint, reportError);
  const output = createOutputShape(tool, returns, header);
  const sharedCodeKeys = [...codecs.map((codec) => `Codec:${codec.name}`), ...views.map((view) => `View:${view}`)];
  const title = name.replace(
    /^(\w+)\.(\w)(\w*)$/,
    (_, domain, initial, rest) => `${initial.toUpperCase()}${rest} (${domain})`,
  );
  return {
    declaration: tool,
    codecs,
    types: {
      input: getArgumentShape(allParams, "input"),
      args: getArgumentShape(declaredParams, "resolved"),
      result: typeof tool.returns === "string" ? returns.source : tool.returns ? source : UNKNOWN_SHAPE,
      header: readTool?.header ? header.source : UNKNOWN_SHAPE,
      output,
    },
    spec: {
      name,
      title: title.replaceAll("_", " "),
      description: formatDescription(tool, formatAffordance(context.assets.affordances.get(name))),
      risk: tool.effect,
      identities: resolveIdentities(tool, callSpecs, reportError),
      destructive: isDestructive(tool, callSpecs) || tool.role === "batch" || tool.role === "undo" || undefined,
      local: (reachableSpecs.length === 0 && !runsOtherTools && !tool.needs) || undefined,
      savesFiles: writeTool?.savesFiles,
      preferredLookups: writeTool?.preferredLookups,
      undo: writeTool?.undo,
      undoCalls,
      inputSchema: schema,
      outputSchema: createOutputSchema(output),
      ...binding,
      params: { ...binding.params, ...mapValues(controls, createParamSpec) },
      oneOf: tool.oneOf,
      someOf: tool.someOf,
      calls: callIds,
      lookups: [...lookups, ...undoCalls ?? []],
      extraScopes: tool.extraScopes,
      from,
      list,
      returns: returns.fields,
      header: readTool?.header ? header.fields : undefined,
      long: readTool?.long,
      events: tool.events,
      partialIf: writeTool?.partialIf?.map((path) => path.split(".")),
      uses: resolveCodeKeys(name, tool, sharedCodeKeys, context, reportError),
    },
  };
}
