import type { ParamSpec, Schema } from "../../declaration/mod.ts";
import { type Envelope, getEnvelopeFacts } from "../reports/envelope.ts";
import {
  type Change,
  compareFields,
  compareSets,
  compareValues,
  type FieldRule,
  type FieldRules,
  formatPath,
  listCommonEntries,
  listFieldNames,
  listSchemaFields,
  type SetRule,
} from "./changes.ts";
import { isSameJson } from "../../utils/json.ts";

const listChoices = (schema: Schema): string[] =>
  listSchemaFields(schema).flatMap(([name, field]) => field.enum?.map((value) => `${name}=${value}`) ?? []);

const listDefaults = (schema: Schema): string[] =>
  listSchemaFields(schema).flatMap(([name, { default: value }]) =>
    value === undefined ? [] : `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`
  );

const listRequiredFields = (schema: Schema): string[] => [
  ...schema.required ?? [],
  ...listSchemaFields(schema).flatMap(([name, { required = [] }]) => required.map((key) => `${name}.${key}`)),
];

const SCHEMA_RULES: SetRule<Schema>[] = [
  { getMembers: listChoices, addedText: "choice added:", removedText: "choice removed:", widensOn: "addition" },
  { getMembers: listDefaults, addedText: "default is now", removedText: "default is no longer", widensOn: "both" },
  { getMembers: listFieldNames, addedText: "parameter added:", removedText: "parameter removed:", widensOn: "neither" },
  {
    getMembers: listRequiredFields,
    addedText: "parameter now required:",
    removedText: "parameter no longer required:",
    widensOn: "neither",
  },
];

const BINDING_RULE: FieldRule = {
  label: "binding",
  widens: true,
  format: (bindings: NonNullable<ParamSpec["bind"]>) =>
    bindings.map(({ at, part }) => formatPath(at) + (part ? ` (from ${part})` : "")).join(" and "),
};

const PARAM_RULES: FieldRules<ParamSpec> = {
  kind: { label: "type", widens: true },
  min: { label: "minimum", widens: (before = -Infinity, after = -Infinity) => after < before },
  max: { label: "maximum", widens: (before = Infinity, after = Infinity) => after > before },
  codec: { label: "codec", widens: true },
  cast: { label: "cast", widens: true },
  template: { label: "template", widens: true },
  encode: { label: "encoding", widens: true },
  bind: BINDING_RULE,
  required: null,
  default: null,
  values: null,
  item: null,
  fields: null,
};

/** Lists `params` and their nested parameters, under names such as `rows`, `rows[]` and `rows[].id`. */
function listParams(params: Readonly<Record<string, ParamSpec>> = {}, prefix = ""): [string, ParamSpec][] {
  return Object.entries(params).flatMap(([name, spec]) => [
    [prefix + name, spec],
    ...listParams(spec.item && { "[]": spec.item }, prefix + name),
    ...listParams(spec.fields, `${prefix}${name}.`),
  ]);
}

function* compareParamSpecs(before: Map<string, ParamSpec>, after: Map<string, ParamSpec>): Generator<Change> {
  for (const name of new Set([...after.keys(), ...before.keys()])) {
    const oldSpec = before.get(name);
    const newSpec = after.get(name);
    const prefix = `parameter ${name}: `;
    if (!oldSpec || !newSpec) {
      yield* compareValues(oldSpec?.bind, newSpec?.bind, { ...BINDING_RULE, label: prefix + BINDING_RULE.label });
      continue;
    }
    yield* compareFields(oldSpec, newSpec, { rules: PARAM_RULES, prefix });
    const [oldValues, newValues] = [oldSpec, newSpec].map(({ values = {} }) => new Map(Object.entries(values)));
    for (const [choice, oldValue, newValue] of listCommonEntries(oldValues, newValues)) {
      yield* compareValues(oldValue, newValue, { label: `${prefix}value sent for "${choice}"`, widens: true });
    }
  }
  // Arguments are resolved in declaration order, and a codec can read the earlier ones.
  const oldOrder = [...before.keys()].filter((name) => after.has(name));
  const newOrder = [...after.keys()].filter((name) => before.has(name));
  if (!isSameJson(oldOrder, newOrder)) {
    yield { widens: true, description: `parameters are now resolved in the order ${newOrder.join(", ")}` };
  }
}

function getDescriptionsByField(schema: Schema): Map<string, string | undefined> {
  const groups = Map.groupBy(listSchemaFields(schema), ([name]) => name);
  return new Map(
    [...groups].map(([name, fields]) => [name, fields.flatMap(([, field]) => field.description ?? []).join(" ")]),
  );
}

/** Compares a tool's input schema, and how its arguments are validated, resolved and bound. */
export function* compareParameters(before: Envelope, after: Envelope): Generator<Change> {
  yield* compareSets(before.parameters, after.parameters, SCHEMA_RULES);

  const [oldEnums, newEnums] = [before, after].map(({ parameters }) =>
    listSchemaFields(parameters).filter(([, field]) => field.enum).map(([name]) => name)
  );
  const unrestricted = oldEnums.filter((name) =>
    !newEnums.includes(name) && listFieldNames(after.parameters).includes(name)
  );
  if (unrestricted.length > 0) {
    yield { widens: true, description: `any value is now accepted for ${unrestricted.join(", ")}` };
  }

  const [oldTexts, newTexts] = [before, after].map(({ parameters }) => getDescriptionsByField(parameters));
  for (const [name, oldText, newText] of listCommonEntries(oldTexts, newTexts)) {
    if (oldText !== newText) yield { widens: false, description: `parameter ${name}: description is now "${newText}"` };
  }

  const [oldSpecs, newSpecs] = [before, after].map((tool) => new Map(listParams(getEnvelopeFacts(tool).params)));
  yield* compareParamSpecs(oldSpecs, newSpecs);
}
