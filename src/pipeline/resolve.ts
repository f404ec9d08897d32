import type { ParamSpec, ToolSpec } from "../declaration/compiled.ts";
import { isRecord, type Json, setByPath, type UnknownRecord } from "../utils/json.ts";
import type { LoadedTool } from "../core/provider.ts";
import type { AnyApi, AnyContext, CodecOf } from "../handler/context.ts";
import type { ExecutionState } from "./context.ts";

type AnyCodec<Batch extends boolean> = CodecOf<AnyApi, { calls: string; value: unknown }, Batch>;

/** The parameters that the pipeline consumes. They never reach a handler or a request. */
const CONTROL_PARAMETERS = ["dry_run", "idempotency_key", "fetch_all", "max_items"];

export const isControlParameter = (name: string, { list, long, remote }: ToolSpec): boolean =>
  name === "page_token" ? list !== undefined || long !== undefined : !remote && CONTROL_PARAMETERS.includes(name);

/** Converts names, links and choices to the platform's values, in declaration order. */
export async function resolveArguments(
  args: UnknownRecord,
  { tool, context, execution }: { tool: LoadedTool; context: AnyContext; execution: ExecutionState },
): Promise<UnknownRecord> {
  const resolvedArgs: UnknownRecord = {};

  async function applyCodec(
    inputs: string[],
    codec: NonNullable<ParamSpec["codec"]>,
    name: string,
  ): Promise<unknown[]> {
    const param = { name, options: codec.options, resolvedArgs, args };
    const batchCodec = tool.code[`BatchCodec:${codec.name}`] as AnyCodec<true> | undefined;
    const results = await batchCodec?.(inputs, context, param) ?? [];
    if (!batchCodec) {
      const singleCodec = tool.code[`Codec:${codec.name}`] as AnyCodec<false>;
      for (const input of inputs) results.push(await singleCodec(input, context, param));
    }
    const displayValues = execution.displayValues.get(name) ?? [];
    results.forEach((result, index) => displayValues.push(result.shown ?? inputs[index]));
    execution.displayValues.set(name, displayValues);
    return results.map(({ value }) => value);
  }

  async function resolveFields(
    input: UnknownRecord,
    specs: ToolSpec["params"],
    output: UnknownRecord,
    prefix = "",
  ): Promise<UnknownRecord> {
    for (const [name, spec] of Object.entries(specs)) {
      const value = input[name] ?? (spec.codec?.implied ? "" : undefined);
      if (value === undefined || (!prefix && isControlParameter(name, tool.spec))) continue;
      output[name] = await resolveValue(value, spec, prefix + name);
    }
    return output;
  }

  async function resolveValue(value: unknown, spec: ParamSpec, name: string): Promise<unknown> {
    const { codec, values, item, fields } = spec;
    if (codec) return (await applyCodec([value as string], codec, name))[0];
    if (values) return values[value as string];
    if (fields) return await resolveFields(value as UnknownRecord, fields, {}, `${name}.`);
    if (item?.codec) return await applyCodec(value as string[], item.codec, name);
    if (!item || !(item.values ?? item.fields ?? item.item?.codec ?? item.item?.values)) return value;
    const items = [];
    for (const entry of value as unknown[]) items.push(await resolveValue(entry, item, name));
    return items;
  }

  return await resolveFields(args, tool.spec.params, resolvedArgs);
}

function fillTemplate(template: Json | undefined, value: unknown): unknown {
  if (template === "$") return value;
  if (Array.isArray(template)) return template.map((entry) => fillTemplate(entry, value));
  if (!isRecord(template)) return template;
  return Object.fromEntries(Object.entries(template).map(([key, entry]) => [key, fillTemplate(entry as Json, value)]));
}

function toWireValue(value: unknown, { item, fields, cast, template = "$", encode }: ParamSpec): unknown {
  const converted = item
    ? (value as unknown[]).map((entry) => toWireValue(entry, item))
    : fields
    ? bindFields(value as UnknownRecord, fields, {})
    : cast
    ? String(value)
    : value;
  const wrapped = fillTemplate(template, converted);
  return !encode ? wrapped : encode === "json" ? JSON.stringify(wrapped) : (wrapped as unknown[]).join(encode.join);
}

function bindFields(values: UnknownRecord, specs: ToolSpec["params"], initial: UnknownRecord): UnknownRecord {
  let request = initial;
  for (const [name, value] of Object.entries(values)) {
    for (const { at, part } of specs[name].bind ?? []) {
      const wireValue = part
        ? (value as UnknownRecord)[part]
        : value === undefined
        ? value
        : toWireValue(value, specs[name]);
      if (wireValue !== undefined) request = setByPath(request, at, wireValue);
    }
  }
  return request;
}

/** Builds the request of a tool that has no handler. */
export function buildDeclaredRequest(resolved: UnknownRecord, { params, fixed = {}, mask }: ToolSpec): UnknownRecord {
  const request = bindFields(resolved, params, fixed);
  if (!mask) return request;
  // The update mask lists fields of the updated object, which is either the body or the single object in it.
  const fieldNames = Object.keys(resolved).flatMap((name) => params[name].bind ?? [])
    .filter(({ at }) => at[0] === "body").map(({ at }) => at[2] ?? at[1]);
  return setByPath(request, mask, [...new Set(fieldNames)]);
}
