import type { FieldSpec } from "../../declaration/compiled.ts";
import { getByPath, isEmpty, isRecord, type UnknownRecord } from "../../utils/json.ts";
import type { LoadedTool } from "../../core/provider.ts";
import type { AnyApi, AnyContext, ViewOf } from "../../handler/context.ts";

type AnyView = ViewOf<AnyApi, { takes: unknown; calls: string; gives: unknown }>;
/** The result fields that still hold a raw value, by the name of the view that converts them. */
type PendingViews = Map<string, { record: UnknownRecord; key: string }[]>;

function projectValue(value: unknown, field: FieldSpec, pendingViews: PendingViews): unknown {
  if (field.open || field.view) return value;
  if (Array.isArray(value)) return value.map((item) => projectValue(item, field, pendingViews) ?? null);
  if (field.fields) return isRecord(value) ? projectRecord(value, field.fields, pendingViews) : undefined;
  // Drop an object where a scalar was declared, because it could contain undeclared fields.
  if (typeof value === "object") return undefined;
  if (!field.labels || value === undefined) return value;
  return Object.hasOwn(field.labels, String(value)) ? field.labels[String(value)] : String(value);
}

function projectRecord(source: unknown, fields: readonly FieldSpec[], pendingViews: PendingViews): UnknownRecord {
  const record: UnknownRecord = {};
  for (const field of fields) {
    const { key, path = [key], view } = field;
    const value = projectValue(getByPath(source, path), field, pendingViews);
    if (value === undefined || (!field.always && isEmpty(value))) continue;
    record[key] = value;
    if (!view) continue;
    if (!pendingViews.has(view)) pendingViews.set(view, []);
    pendingViews.get(view)!.push({ record, key });
  }
  return record;
}

/** Returns the declared `fields` of each source. Each view runs once for all sources, so its lookups are batched. */
export async function projectFields(
  sources: readonly unknown[],
  fields: readonly FieldSpec[],
  { tool, context }: { tool: LoadedTool; context: AnyContext },
): Promise<UnknownRecord[]> {
  const pendingViews: PendingViews = new Map();
  const projected = sources.map((source) => projectRecord(source, fields, pendingViews));
  for (const [name, locations] of pendingViews) {
    const viewValues = await (tool.code[`View:${name}`] as AnyView)(
      locations.flatMap(({ record, key }) => record[key]),
      context,
    );
    let nextIndex = 0;
    for (const { record, key } of locations) {
      const raw = record[key];
      const value = Array.isArray(raw)
        ? raw.map(() => viewValues[nextIndex++]).filter((item) => item !== undefined)
        : viewValues[nextIndex++];
      if (value === undefined) delete record[key];
      else record[key] = value;
    }
  }
  return projected;
}
