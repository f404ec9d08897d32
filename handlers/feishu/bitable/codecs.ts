/**
 * Codecs that resolve a table, view or other resource of the Base that the `base` argument identifies.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { tryOptional } from "../../../src/handler/error_capture.ts";
import type { BaseHandlerContext, CodecParameter, Resolved } from "../../../src/handler/context.ts";
import { findByName, type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import type { Codec, CodecContext } from "../types.ts";

interface ResolvedArgs {
  base: { token: string; table?: string; view?: string };
  table: string;
  form: string;
}

/** One resource type: its name in messages, the pattern and usual length of its ids, and a function that lists it. */
interface ResourceType {
  typeName: string;
  idPattern: RegExp;
  idLength: number;
  listResources(): Promise<NamedEntity[]>;
}

const getResolvedArgs = ({ resolvedArgs }: CodecParameter): ResolvedArgs => resolvedArgs as unknown as ResolvedArgs;
const toResolved = (resource: NamedEntity): Resolved<string> => ({ value: resource.id, shown: resource });

/** Falls back to treating `input` as an id, because the list can be stale or inaccessible to the caller. */
async function resolveIdOrName(input: string, resourceType: ResourceType): Promise<Resolved<string>> {
  const resources = await tryOptional(resourceType.listResources()) ?? [];
  const isListed = findByName(input, resources).length > 0;
  return toResolved(isListed ? selectByName(input, resources, resourceType.typeName) : { id: input });
}

const resolveId = (
  id: string,
  resourceType: ResourceType,
  { isPreviewed }: BaseHandlerContext,
): Promise<Resolved<string>> => isPreviewed ? resolveIdOrName(id, resourceType) : Promise.resolve({ value: id });

async function resolveResource(
  input: string,
  resourceType: ResourceType,
  context: BaseHandlerContext,
): Promise<Resolved<string>> {
  const { typeName, idPattern, idLength, listResources } = resourceType;
  if (!idPattern.test(input)) return toResolved(selectByName(input, await listResources(), typeName));
  if (input.length === idLength) return await resolveId(input, resourceType, context);
  return await resolveIdOrName(input, resourceType);
}

async function resolveOnlyResource({ typeName, listResources }: ResourceType): Promise<Resolved<string>> {
  const resources = await listResources();
  if (resources.length === 1) return toResolved(resources[0]);
  const hint = resources.length > 0 ? `Pass one of the valid names as \`${typeName}\`.` : `Create a ${typeName} first.`;
  throw invalid(`${typeName} is required, because there are ${resources.length} ${typeName}s.`, hint, {
    valid: resources.map(({ name }) => name),
  });
}

export const tableCodec: Codec<"table"> = (input, context, parameter) => {
  const { base } = getResolvedArgs(parameter);
  const path = { app_token: base.token };
  const listResources = async (): Promise<NamedEntity[]> =>
    (await context.all("bitable.v1.appTable.list", { path })).map(({ table_id, name }) => ({ id: table_id!, name }));
  const tableType = { typeName: "table", idPattern: /^tbl\w+$/, idLength: 16, listResources };
  if (input) return resolveResource(input, tableType, context);
  // In a link to a dashboard or workflow, the `table` query parameter is the id of that dashboard or workflow.
  return base.table?.startsWith("tbl") ? resolveId(base.table, tableType, context) : resolveOnlyResource(tableType);
};

function createViewType(
  typeName: "view" | "form",
  { base, table }: ResolvedArgs,
  context: CodecContext<"baseView">,
): ResourceType {
  const listResources = async (): Promise<NamedEntity[]> =>
    (await context.all("bitable.v1.appTableView.list", { path: { app_token: base.token, table_id: table } }))
      .filter(({ view_type }) => typeName === "view" || view_type === "form")
      .map(({ view_id, view_name }) => ({ id: view_id!, name: view_name }));
  return { typeName, idPattern: /^vew\w+$/, idLength: 10, listResources };
}

/** Returns the link's view id, unless `table` differs from the link's table. */
const getLinkedViewId = ({ base, table }: ResolvedArgs): string | undefined =>
  (base.table ?? table) === table ? base.view : undefined;

/** Resolves to "" when neither the argument nor the link names a view. */
export const viewCodec: Codec<"baseView"> = (input, context, parameter) => {
  const resolvedArgs = getResolvedArgs(parameter);
  return input
    ? resolveResource(input, createViewType("view", resolvedArgs, context), context)
    : { value: getLinkedViewId(resolvedArgs) ?? "" };
};

export const formCodec: Codec<"baseForm"> = (input, context, parameter) => {
  const resolvedArgs = getResolvedArgs(parameter);
  const formType = createViewType("form", resolvedArgs, context);
  const linkedViewId = getLinkedViewId(resolvedArgs);
  if (input) return resolveResource(input, formType, context);
  return linkedViewId ? resolveId(linkedViewId, formType, context) : resolveOnlyResource(formType);
};

export const questionCodec: Codec<"baseQuestion"> = (input, context, parameter) => {
  const { base, table, form } = getResolvedArgs(parameter);
  const path = { app_token: base.token, table_id: table, form_id: form };
  const listResources = async (): Promise<NamedEntity[]> =>
    (await context.all("bitable.v1.appTableFormField.list", { path }))
      .map(({ field_id, title }) => ({ id: field_id!, name: title }));
  return resolveResource(input, { typeName: "question", idPattern: /^fld\w+$/, idLength: 10, listResources }, context);
};

export const dashboardCodec: Codec<"baseDashboard"> = (input, context, parameter) => {
  const path = { app_token: getResolvedArgs(parameter).base.token };
  const listResources = async (): Promise<NamedEntity[]> =>
    (await context.all("bitable.v1.appDashboard.list", { path })).map(({ block_id, name }) => ({ id: block_id, name }));
  return resolveResource(input, { typeName: "dashboard", idPattern: /^blk\w+$/, idLength: 16, listResources }, context);
};

export const automationCodec: Codec<"baseAutomation"> = (input, context, parameter) => {
  const path = { app_token: getResolvedArgs(parameter).base.token };
  const listResources = async (): Promise<NamedEntity[]> =>
    ((await context.call("bitable.v1.appWorkflow.list", { path })).workflows ?? [])
      .map(({ workflow_id, title }) => ({ id: workflow_id, name: title }));
  return resolveResource(input, { typeName: "automation", idPattern: /^\d+$/, idLength: 19, listResources }, context);
};

export const roleCodec: Codec<"baseRole"> = (input, context, parameter) => {
  const path = { app_token: getResolvedArgs(parameter).base.token };
  const listResources = async (): Promise<NamedEntity[]> =>
    (await context.all("base.v2.appRole.list", { path }))
      .map(({ role_id, role_name }) => ({ id: role_id!, name: role_name }));
  return resolveResource(input, { typeName: "role", idPattern: /^rol\w+$/, idLength: 10, listResources }, context);
};
