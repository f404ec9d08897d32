/**
 * Compiles a `returns` declaration to the runtime projection and the output type.
 * @module
 */
import { type FieldSelection, FieldSelector, type FieldSpec, type Returns, type Views } from "../declaration/mod.ts";
import { suggestName } from "../utils/suggestions.ts";
import type { ErrorReporter } from "./diagnostics.ts";
import { resolveResponseField } from "./endpoints.ts";
import { parseType } from "./parse_types.ts";
import { createObjectShape, getElementShape, getFields, type Shape, UNKNOWN_SHAPE } from "./shape.ts";

/** The views that the runtime implements. */
export const BUILT_IN_VIEWS: Views = {
  Millis: { takes: "unknown", gives: "string" },
  Seconds: { takes: "unknown", gives: "string" },
};

export interface Projection {
  fields: FieldSpec[];
  /** The projection's input type. */
  source: Shape;
  /** The projection's output type. */
  output: Shape;
}

interface ProjectionContext {
  views: Views;
  reportError: ErrorReporter;
}

interface ProjectedField {
  field: FieldSpec;
  output: Shape;
}

/** Wraps `inner` in as many array levels as `outer` has. */
const wrapInArrays = (outer: Shape, inner: Shape): Shape =>
  outer.kind === "array" ? { kind: "array", item: wrapInArrays(outer.item, inner) } : inner;

function mergeFields(members: ProjectedField[], { reportError }: ProjectionContext): Omit<Projection, "source"> {
  const keys = members.map(({ field }) => field.key);
  for (const key of keys.filter((key, index) => keys.indexOf(key) < index)) {
    reportError("nameCollision", `Two result fields are named "${key}".`, "Rename one: `{ other: path }`.");
  }
  return {
    fields: members.map(({ field }) => field),
    output: createObjectShape(Object.fromEntries(members.map(({ field, output }) => [field.key, output]))),
  };
}

function projectView(
  key: string,
  shape: Shape,
  view: string,
  { views, reportError }: ProjectionContext,
): ProjectedField {
  if (views[view]) return { field: { key, view }, output: wrapInArrays(shape, parseType(views[view].gives)) };
  reportError("unknownResponseField", `Unknown view "${view}".`, suggestName(view, Object.keys(views)));
  return { field: { key }, output: UNKNOWN_SHAPE };
}

/** Expands a field to all of its known leaf fields, so that fields which the platform adds later are not returned. */
function projectWholeField(key: string, shape: Shape, context: ProjectionContext, keepsEmpty = false): ProjectedField {
  const element = getElementShape(shape);
  if (element.kind === "view") return projectView(key, shape, element.name, context);
  if (element.kind === "unknown" || element.kind === "record") return { field: { key, open: true }, output: shape };
  if (element.kind !== "object") {
    return { field: { key }, output: wrapInArrays(shape, { kind: element.kind } as Shape) };
  }
  const members = Object.entries(element.fields).map(([name, memberShape]) => {
    const { field, output } = projectWholeField(name, memberShape, context, keepsEmpty);
    return { field: { ...field, always: (keepsEmpty && element.required.includes(name)) || undefined }, output };
  });
  const { fields, output } = mergeFields(members, context);
  return { field: { key, fields }, output: wrapInArrays(shape, output) };
}

function projectField(
  name: string | undefined,
  selector: FieldSelector,
  source: Shape,
  context: ProjectionContext,
): ProjectedField {
  const [dottedPath, view] = selector.path.split(" as ");
  const path = dottedPath.split(".");
  const key = name ?? path.at(-1)!;
  const shape = resolveResponseField(source, dottedPath, context.reportError) ?? UNKNOWN_SHAPE;
  const nested = selector.fields && projectFields(selector.fields, getElementShape(shape), context);
  const { field, output } = nested
    ? { field: { key, fields: nested.fields }, output: wrapInArrays(shape, nested.output) }
    : selector.labels
    ? { field: { key, labels: selector.labels }, output: wrapInArrays(shape, { kind: "string" }) }
    : view
    ? projectView(key, shape, view, context)
    : projectWholeField(key, shape, context);
  return { field: { ...field, path: dottedPath === key ? undefined : path }, output };
}

function projectFields(
  selection: FieldSelection,
  source: Shape,
  context: ProjectionContext,
): Omit<Projection, "source"> {
  const members = selection.flatMap((entry) =>
    typeof entry === "string"
      ? [projectField(undefined, new FieldSelector(entry), source, context)]
      : Object.entries(entry).map(([key, value]) => {
        const selector = value instanceof FieldSelector
          ? value
          : typeof value === "string"
          ? new FieldSelector(value)
          : new FieldSelector(key, value);
        return projectField(key, selector, source, context);
      })
  );
  return mergeFields(members, context);
}

export function compileReturns(returns: Returns, response: Shape, context: ProjectionContext): Projection {
  if (typeof returns !== "string") return { ...projectFields(returns, response, context), source: response };
  const source = parseType(returns);
  if (Object.keys(getFields(source)).length === 0) {
    context.reportError(
      "unknownResponseField",
      `The result type \`${returns}\` is not an object type with fields.`,
      "Declare each field.",
    );
  }
  const { field, output } = projectWholeField("", source, context, true);
  return { fields: [...field.fields ?? []], source, output };
}

export const listViewNames = (fields: readonly FieldSpec[]): string[] =>
  fields.flatMap(({ view, fields = [] }) => view ? [view] : listViewNames(fields));
