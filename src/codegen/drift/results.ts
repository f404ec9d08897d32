import type { FieldSpec, Schema } from "../../declaration/mod.ts";
import { type Envelope, type EnvelopeFacts, getEnvelopeFacts } from "../reports/envelope.ts";
import {
  type Change,
  compareFields,
  compareSets,
  compareValues,
  type FieldRules,
  listCommonEntries,
  listFieldNames,
  listSchemaFields,
  type SetRule,
} from "./changes.ts";

/** Lists the fields whose content is not restricted by an allow-list. */
const listOpenFields = (schema: Schema): string[] =>
  listSchemaFields(schema).filter(([, { type = "object", properties }]) => type === "object" && !properties)
    .map(([name]) => name);

const SCHEMA_RULES: SetRule<Schema>[] = [
  {
    getMembers: listFieldNames,
    addedText: "field newly returned:",
    removedText: "field no longer returned:",
    widensOn: "addition",
  },
  {
    getMembers: listOpenFields,
    addedText: "returns unfiltered content in",
    removedText: "no longer returns unfiltered content in",
    widensOn: "addition",
  },
];

const FIELD_RULES: FieldRules<FieldSpec> = {
  view: { label: "view", widens: true },
  always: { label: "keep-if-empty flag", widens: false },
  key: null,
  path: null,
  fields: null,
  labels: null,
  open: null,
};

function listFieldSpecs(fields: readonly FieldSpec[] = [], prefix = ""): [string, FieldSpec][] {
  return fields.flatMap((field) => [
    [prefix + field.key, field],
    ...listFieldSpecs(field.fields, `${prefix}${field.key}.`),
  ]);
}

/** Returns the result's field specs by their names in the output schema. */
const indexFieldSpecs = ({ returns, header, list }: EnvelopeFacts): Map<string, FieldSpec> =>
  new Map([...listFieldSpecs(returns, list ? "items." : ""), ...listFieldSpecs(header)]);

/** Compares a tool's output schema, and the source, view and labels of each result field. */
export function* compareResults(before: Envelope, after: Envelope): Generator<Change> {
  const oldFacts = getEnvelopeFacts(before);
  const newFacts = getEnvelopeFacts(after);
  yield* compareSets(oldFacts.output_schema, newFacts.output_schema, SCHEMA_RULES);

  const returnedFields = new Set(
    listFieldNames(newFacts.output_schema).flatMap((name) => [name, name.replace(/^items\./, "")]),
  );
  for (const field of Object.keys({ ...oldFacts.sources, ...newFacts.sources })) {
    const source = newFacts.sources[field];
    if (oldFacts.sources[field] === source || !returnedFields.has(field)) continue;
    yield { widens: true, description: `field ${field} now comes from ${source ?? "the field of that name"}` };
  }

  for (const [name, oldSpec, newSpec] of listCommonEntries(indexFieldSpecs(oldFacts), indexFieldSpecs(newFacts))) {
    const prefix = `field ${name}: `;
    yield* compareFields(oldSpec, newSpec, { rules: FIELD_RULES, prefix });
    for (const code of Object.keys({ ...oldSpec.labels, ...newSpec.labels })) {
      const rule = { label: `${prefix}label for ${code}`, widens: false };
      yield* compareValues(oldSpec.labels?.[code], newSpec.labels?.[code], rule);
    }
  }

  const [oldSchemas, newSchemas] = [oldFacts, newFacts].map((facts) => new Map(listSchemaFields(facts.output_schema)));
  for (const [name, oldSchema, newSchema] of listCommonEntries(oldSchemas, newSchemas)) {
    yield* compareValues(oldSchema.type, newSchema.type, { label: `field ${name}: type`, widens: false });
  }
}
