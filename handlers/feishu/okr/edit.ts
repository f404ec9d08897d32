/**
 * Creates objectives, and updates and deletes objectives and key results.
 * @module
 */
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { parseNewDeadline, rejectRelativeChange, withParameterName } from "../../../src/handler/time/codec.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import type { Context, Handler } from "../types.ts";
import { type RichText, toPlainTexts } from "./text.ts";

type FieldName = keyof EntryFields;
type CategoryContext = Context<"okr.v2.okrCategory.list">;

interface EntryFields {
  content?: RichText;
  notes?: RichText;
  score?: number;
  deadline?: string;
  category_id?: string;
}

interface FieldQuery {
  id: string;
  names: FieldName[];
}

/** The parameter that sets each field. */
const PARAMETER_NAMES = {
  content: "text",
  notes: "notes",
  score: "score",
  deadline: "deadline",
  category_id: "category",
};

const listSetFields = (fields: EntryFields): FieldName[] =>
  (Object.keys(fields) as FieldName[]).filter((name) => fields[name] !== undefined);
const selectFields = (entry: EntryFields | undefined, names: FieldName[]): EntryFields =>
  Object.fromEntries(names.map((name) => [name, entry?.[name]]));

const readObjective = defineOperation(
  "okr.read_objective",
  async ({ id, names }: FieldQuery, { call }: Context<"okr.v2.okrObjective.get">) =>
    selectFields((await call("okr.v2.okrObjective.get", { path: { objective_id: id } })).objective, names),
);

const readKeyResult = defineOperation(
  "okr.read_key_result",
  async ({ id, names }: FieldQuery, { call }: Context<"okr.v2.okrKeyResult.get">) =>
    selectFields((await call("okr.v2.okrKeyResult.get", { path: { key_result_id: id } })).key_result, names),
);

const readKeyResultTexts = defineOperation(
  "okr.read_key_result_texts",
  async (objective_id: string, { all }: Context<"okr.v2.okrObjectiveKeyResult.list">) =>
    (await all("okr.v2.okrObjectiveKeyResult.list", { path: { objective_id } })).map(({ content }) => content),
);

async function describeCategory(id: string, context: CategoryContext): Promise<PreviewValue> {
  const categories = await loadForPreview(() => context.all("okr.v2.okrCategory.list", {}), context);
  const { zh, en } = categories?.find((category) => category.id === id)?.name ?? {};
  return { id, name: context.app.settings.language === "en" ? en || zh : zh || en };
}

/** Shows the change of each field that `after` sets, except the category. `before` is undefined if it is unreadable. */
async function showChanges(
  before: EntryFields | undefined,
  after: EntryFields,
  context: Context<"contact.v3.user.batch">,
): Promise<void> {
  if (!context.isPreviewed) return;
  async function describeField(fields: EntryFields | undefined, name: FieldName): Promise<PreviewValue | undefined> {
    if (!fields) return { label: "unknown_value" };
    if (name === "content" || name === "notes") return (await toPlainTexts([fields[name]], context))[0];
    if (name === "deadline") return Number(fields.deadline) ? { time: Number(fields.deadline) } : undefined;
    return fields[name];
  }
  for (const name of listSetFields({ ...after, category_id: undefined })) {
    const label = PARAMETER_NAMES[name];
    context.plan.hide(label);
    context.plan.change([{ label }], await describeField(before, name), await describeField(after, name));
  }
}

/** Returns the new deadline in epoch ms. `before` is undefined if the entry is unreadable. */
function parseDeadline(input: string, before: EntryFields | undefined, context: Context<never>): string {
  if (!before) withParameterName("deadline", () => rejectRelativeChange(input, context));
  const ms = Number(before?.deadline);
  const current = ms ? { ms, allDay: false } : undefined;
  return String(parseNewDeadline(input, { name: "deadline", current }, context).ms);
}

export const createObjective: Handler<"okr.create_objective"> = async (args, context) => {
  const { cycle, text, notes, deadline, weight, category } = args;
  if (category) context.plan.show("category", await describeCategory(category, context));
  return context.plan.add("okr.v2.okrCycleObjective.create", {
    path: { cycle_id: cycle },
    body: { content: text, notes, deadline: deadline?.toString(), weight, category_id: category },
  });
};

export const updateObjective: Handler<"okr.update_objective"> = async (args, context) => {
  const { objective: id, text, notes, score, deadline, category } = args;
  const { plan } = context;
  const fields = { content: text, notes, score, deadline: deadline || undefined, category_id: category };
  const names = listSetFields(fields);
  const before = await readIfPermitted(plan.watch(readObjective, { id, names }));
  const body = { ...fields, deadline: fields.deadline && parseDeadline(fields.deadline, before, context) };
  plan.lock(id, names);
  await showChanges(before, body, context);
  if (category) {
    const previous = before?.category_id && await describeCategory(before.category_id, context);
    plan.hide("category");
    plan.change(
      [{ label: "category" }],
      before ? previous : { label: "unknown_value" },
      await describeCategory(category, context),
    );
  }
  return plan.add("okr.v2.okrObjective.patch", { path: { objective_id: id }, body }, { verifyEcho: true });
};

export const updateKeyResult: Handler<"okr.update_key_result"> = async (args, context) => {
  const { key_result: id, text, score, deadline } = args;
  const { plan } = context;
  const fields = { content: text, score, deadline: deadline || undefined };
  const names = listSetFields(fields);
  plan.lock(id, names);
  const before = await readIfPermitted(plan.watch(readKeyResult, { id, names }));
  const body = { ...fields, deadline: fields.deadline && parseDeadline(fields.deadline, before, context) };
  await showChanges(before, body, context);
  return plan.add("okr.v2.okrKeyResult.patch", { path: { key_result_id: id }, body }, { verifyEcho: true });
};

export const deleteObjective: Handler<"okr.delete_objective"> = async ({ objective: id }, context) => {
  const { plan } = context;
  plan.lock(id);
  await readIfPermitted(plan.watch(readObjective, { id, names: ["content", "notes"] }));
  const keyResults = await readIfPermitted(plan.watch(readKeyResultTexts, id));
  if (!keyResults) plan.show("deleted_key_results", { label: "unknown_value" });
  else if (context.isPreviewed) plan.show("deleted_key_results", await toPlainTexts(keyResults, context));
  return plan.add("okr.v2.okrObjective.delete", { path: { objective_id: id } });
};

export const deleteKeyResult: Handler<"okr.delete_key_result"> = async ({ key_result: id }, { plan }) => {
  plan.lock(id);
  await readIfPermitted(plan.watch(readKeyResult, { id, names: ["content"] }));
  return plan.add("okr.v2.okrKeyResult.delete", { path: { key_result_id: id } });
};
