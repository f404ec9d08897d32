/**
 * Type-checks the parameters of a tool without a handler against its endpoint's request, and binds them to fields.
 * @module
 */
import {
  isRecord,
  type Json,
  type Param,
  type ParamSpec,
  type Path,
  setByPath,
  type UnknownRecord,
} from "../declaration/mod.ts";
import { suggestName } from "../utils/suggestions.ts";
import type { ErrorReporter } from "./diagnostics.ts";
import { resolveRequestField } from "./endpoints.ts";
import { createParamSpec, getArgumentShape, isAlwaysSet, type Params } from "./params.ts";
import { formatType, getFields, getShapeByPath, listPaths, mapValues, type Shape, UNKNOWN_SHAPE } from "./shape.ts";

/** A request field that a tool sets, either always or conditionally. */
export interface BoundField {
  path: Path;
  isAlwaysSet: boolean;
}

const hasPathPrefix = (path: Path, prefix: Path): boolean => prefix.every((key, index) => path[index] === key);

function checkAssignable(value: Shape, target: Shape, label: string, reportError: ErrorReporter): void {
  if (value.kind === "unknown" || target.kind === "unknown") return;
  const isObject = (shape: Shape): boolean => shape.kind === "object" || shape.kind === "record";
  const allowedValues = "values" in target ? target.values : undefined;
  const invalidValues = "values" in value && allowedValues
    ? value.values?.filter((literal) => !allowedValues.includes(literal))
    : [];
  if ((value.kind !== target.kind && !(isObject(value) && isObject(target))) || invalidValues?.length) {
    const problem = `"${label}" has type ${formatType(value, 1)}, but the endpoint expects ${formatType(target, 1)}.`;
    reportError(
      "typeMismatch",
      problem,
      "Change the parameter, or override the SDK's type in the endpoint's declaration.",
    );
  } else if (value.kind === "array" && target.kind === "array") {
    checkAssignable(value.item, target.item, label, reportError);
  }
}

function resolveNestedField(target: Shape, field: string, reportError: ErrorReporter): Path | undefined {
  if (getShapeByPath(target, field.split("."))) return field.split(".");
  reportError(
    "unknownField",
    `The request object has no field "${field}".`,
    suggestName(field, listPaths(target)) || "Remove it.",
  );
}

/**
 * Reports each required field of `shape` that is not in `boundFields`. An optional object is checked only if one of its
 * fields is bound.
 */
export function checkRequiredFields(
  shape: Shape,
  boundFields: readonly BoundField[],
  reportError: ErrorReporter,
  prefix: Path = [],
): void {
  if (shape.kind !== "object") return;
  const findBindingsUnder = (path: Path): BoundField[] =>
    boundFields.filter((field) => hasPathPrefix(field.path, path));
  // In an optional object, a required field is satisfied if its bindings are the only ones that create the object.
  const satisfiesRequirement = (bindings: BoundField[]): boolean =>
    bindings.some((binding) => binding.isAlwaysSet) ||
    (prefix.length > 1 && bindings.length === findBindingsUnder(prefix).length);
  for (const [name, field] of Object.entries(shape.fields)) {
    const path = [...prefix, name];
    const bindings = findBindingsUnder(path);
    const isRequired = shape.required.includes(name);
    const isSetWhole = bindings.some((binding) => binding.path.length === path.length);
    const shouldCheckMembers = !isSetWhole && field.kind === "object" &&
      (bindings.length > 0 || field.required.length > 0);
    if (shouldCheckMembers && (isRequired || bindings.length > 0)) {
      checkRequiredFields(field, boundFields, reportError, path);
    } else if (isRequired && !(bindings.length > 0 && satisfiesRequirement(bindings))) {
      const fix = "Bind a required parameter to it, give the parameter a default, or set it in `fixed`.";
      reportError("unboundField", `The required field "${path.join(".")}" is not bound.`, fix);
    }
  }
}

/** Type-checks `template` against `target`, and returns the expected shape at its `"$"` placeholder, if it has one. */
function checkTemplate(
  template: Json | undefined,
  target: Shape,
  label: string,
  reportError: ErrorReporter,
): Shape | undefined {
  if (template === "$") return target;
  if (Array.isArray(template)) {
    checkAssignable({ kind: "array", item: UNKNOWN_SHAPE }, target, label, reportError);
    const item = target.kind === "array" ? target.item : UNKNOWN_SHAPE;
    return template.map((entry) => checkTemplate(entry, item, label, reportError)).find(Boolean);
  }
  if (isRecord(template)) {
    checkRequiredFields(target, Object.keys(template).map((key) => ({ path: [key], isAlwaysSet: true })), reportError);
    return Object.entries(template).map(([key, value]) => {
      const path = resolveNestedField(target, key, reportError);
      return checkTemplate(
        value as Json,
        path ? getShapeByPath(target, path)! : UNKNOWN_SHAPE,
        `${label}.${key}`,
        reportError,
      );
    }).find(Boolean);
  }
  if (template !== null) {
    checkAssignable({ kind: typeof template, values: [template] } as Shape, target, label, reportError);
  }
}

function bindValue(param: Param, field: Shape, label: string, reportError: ErrorReporter): ParamSpec {
  const { template, encode, item, fields } = param.declaration;
  if (encode) checkAssignable({ kind: "string" }, field, label, reportError);
  const unencodedTarget = encode ? UNKNOWN_SHAPE : field;
  const target = template === undefined
    ? unencodedTarget
    : checkTemplate(template, unencodedTarget, label, reportError) ?? UNKNOWN_SHAPE;
  const spec: ParamSpec = { ...createParamSpec(param), template, encode };
  if (item) {
    checkAssignable({ kind: "array", item: UNKNOWN_SHAPE }, target, label, reportError);
    return {
      ...spec,
      item: bindValue(item, target.kind === "array" ? target.item : UNKNOWN_SHAPE, label, reportError),
    };
  }
  if (fields) {
    const bindings = bindParams(fields, target, (name) => resolveNestedField(target, name, reportError), reportError);
    checkRequiredFields(target, bindings.boundFields, reportError);
    return { ...spec, fields: bindings.params };
  }
  const value = getArgumentShape(param, "resolved");
  // Many APIs take numbers as strings, especially timestamps.
  if (value.kind === "number" && target.kind === "string") return { ...spec, cast: "string" };
  checkAssignable(value, target, label, reportError);
  return spec;
}

function bindParams(
  params: Params,
  target: Shape,
  resolveField: (field: string) => Path | undefined,
  reportError: ErrorReporter,
): { params: Record<string, ParamSpec>; boundFields: BoundField[] } {
  const boundFields: BoundField[] = [];
  const specs = mapValues(params, (param, name): ParamSpec => {
    const { to = name } = param.declaration;
    const targets = typeof to === "string" ? [[to, undefined] as const] : Object.entries(to);
    const bind = targets.flatMap(([field, part]) => {
      const path = resolveField(field);
      return path ? [{ at: path, part }] : [];
    });
    boundFields.push(...bind.map(({ at: path }) => ({ path, isAlwaysSet: isAlwaysSet(param) })));
    if (typeof to === "string") {
      return {
        ...bindValue(param, bind[0] ? getShapeByPath(target, bind[0].at)! : UNKNOWN_SHAPE, name, reportError),
        bind,
      };
    }
    const parts = getFields(getArgumentShape(param, "resolved"));
    for (const { at: path, part = "" } of bind) {
      if (parts[part]) {
        checkAssignable(parts[part], getShapeByPath(target, path)!, `${name}.${part}`, reportError);
      } else {
        const problem = `The resolved value of "${name}" has no property "${part}".`;
        reportError("unknownField", problem, suggestName(part, Object.keys(parts)));
      }
    }
    return { ...createParamSpec(param), bind };
  });
  return { params: specs, boundFields };
}

/** Binds `params` and `fixed` to `request`. `boundFields` in the result lists every field that they set. */
export function bindRequest(
  { params = {}, fixed = {} }: { params?: Params; fixed?: Readonly<Record<string, Json>> },
  request: Shape,
  reportError: ErrorReporter,
): { params: Record<string, ParamSpec>; fixed: UnknownRecord; boundFields: BoundField[] } {
  const bindings = bindParams(
    params,
    request,
    (field) => resolveRequestField(request, field, reportError),
    reportError,
  );
  let constants: UnknownRecord = {};
  for (const [field, value] of Object.entries(fixed)) {
    const path = resolveRequestField(request, field, reportError);
    if (!path) continue;
    checkTemplate(value, getShapeByPath(request, path)!, field, reportError);
    constants = setByPath(constants, path, value);
    bindings.boundFields.push({ path, isAlwaysSet: true });
  }
  return { ...bindings, fixed: constants };
}
