import { invalid } from "../../../src/core/errors.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { assertNothingDiscarded } from "../shared/omitted_values.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import type { Api, Context, Handler } from "../types.ts";
import { type Entity, fetchEntity } from "./lookup.ts";
import { editRichText, listFormatting } from "./rich_text.ts";

type EntryBody = Api["lingo.v1.entity.update"]["request"]["body"];
type EntityContext = Context<"lingo.v1.entity.get">;
type DefinitionFields = Pick<EntryBody, "description" | "rich_text">;
type Term = EntryBody["main_keys"][number];

interface Changes {
  name?: string;
  definition?: string;
  aliases?: string[];
  classifications?: string[];
  discard_formatting?: boolean;
}

/** The parameters that make up a draft. `entity` stands for the entry's id, contacts, links and images. */
const DRAFT_PARAMETERS = ["entity", "name", "definition", "aliases", "classifications"] as const;

const createTerm = (key: string, existing?: Term): Term => ({
  key,
  display_status: existing?.display_status ?? { allow_highlight: true, allow_search: true },
});

/** `rich_text` overrides `description`, so it is either edited too or omitted. Throws if that would lose formatting. */
function replaceDefinition(
  { description = "", rich_text }: DefinitionFields,
  definition: string,
  { discard_formatting }: Changes,
): DefinitionFields {
  const formatting = listFormatting(rich_text);
  if (formatting.length === 0 || discard_formatting) return { description: definition };
  const editedRichText = editRichText(rich_text!, description, definition);
  if (editedRichText) return { description: definition, rich_text: editedRichText };
  throw invalid(
    `This change to definition would lose its formatting: ${formatting.join(", ")}.`,
    "Change one uniformly formatted passage in each call, or set discard_formatting to true.",
    { would_lose: formatting },
  );
}

function buildDefinitionFields(
  changes: Changes,
  existing: Partial<Entity>,
  { tip }: BaseHandlerContext,
): Partial<EntryBody> {
  const { definition } = changes;
  const { description, rich_text, i18n_descs } = existing;
  const isUnchanged = definition === description && !changes.discard_formatting;
  if (!definition || isUnchanged) return { description, rich_text, i18n_descs };
  const translations = i18n_descs?.map((entry) => {
    if (entry.description === description) {
      return { language: entry.language, ...replaceDefinition(entry, definition, changes) };
    }
    tip("The entry's definitions in other languages were not changed.");
    return entry;
  });
  return { ...replaceDefinition(existing, definition, changes), i18n_descs: translations };
}

const getOuterInfo = ({ outer_info }: Partial<Entity>): Entity["outer_info"] =>
  outer_info?.provider ? outer_info : undefined;

/** Every write replaces the whole entry, so unchanged fields are copied from `existing`. */
function buildEntryBody(changes: Changes, existing: Partial<Entity>, context: BaseHandlerContext): EntryBody {
  const { definition, aliases, classifications } = changes;
  const [existingName] = existing.main_keys ?? [];
  const name = changes.name ?? existingName?.key;
  if (!name || !(definition || existingName)) {
    throw invalid(
      "A new entry needs a name and a definition.",
      "Pass name and definition, or entity to change an existing entry.",
    );
  }
  const related = existing.related_meta as EntryBody["related_meta"];
  return {
    main_keys: [createTerm(name, existingName)],
    aliases: aliases?.map((alias) => createTerm(alias, existing.aliases?.find(({ key }) => key === alias))) ??
      existing.aliases,
    ...buildDefinitionFields(changes, existing, context),
    related_meta: classifications ? { ...related, classifications: classifications.map((id) => ({ id })) } : related,
  };
}

/** Returns the fields of an entry that an update replaces. It omits statistics, which change when the entry is read. */
function selectContent(entity: Entity): Partial<Entity> {
  const { main_keys, aliases, description, rich_text, i18n_descs, related_meta, outer_info } = entity;
  return { main_keys, aliases, description, rich_text, i18n_descs, related_meta, outer_info };
}

const readContent = defineOperation(
  "lingo.read_content",
  async (id: string, context: EntityContext) => selectContent(await fetchEntity(id, context)),
);

function showChanges(changes: Changes, existing: Partial<Entity>, { plan }: EntityContext): void {
  const before = {
    name: existing.main_keys?.[0]?.key,
    definition: existing.description,
    aliases: existing.aliases?.map(({ key }) => key),
    classifications: existing.related_meta?.classifications?.map(({ id }) => id),
  };
  for (const label of Object.keys(before) as (keyof typeof before)[]) {
    if (changes[label] === undefined) continue;
    plan.hide(label);
    plan.change([{ label }], [before[label]].flat().join(", "), [changes[label]].flat().join(", "));
  }
}

/** Returns the entry that a draft changes, if any. A draft changes nothing until it is reviewed, so it needs no lock. */
async function readDraftBase(args: Changes & { entity?: string }, context: EntityContext): Promise<Partial<Entity>> {
  if (!args.entity) return {};
  const existing = await fetchEntity(args.entity, context);
  showChanges(args, existing, context);
  return existing;
}

export const createEntity: Handler<"lingo.create_entity"> = (args, context) =>
  context.plan.add("lingo.v1.entity.create", {
    query: { repo_id: args.repo },
    body: buildEntryBody(args, {}, context),
  });

export const updateEntity: Handler<"lingo.update_entity"> = async (args, context) => {
  const existing = await context.plan.watch(readContent, args.entity);
  context.plan.lock(args.entity);
  showChanges(args, existing, context);
  const body = { ...buildEntryBody(args, existing, context), outer_info: getOuterInfo(existing) };
  return context.plan.add("lingo.v1.entity.update", { path: { entity_id: args.entity }, body });
};

export const deleteEntity: Handler<"lingo.delete_entity"> = async ({ entity }, { plan }) => {
  const existing = await readIfPermitted(plan.watch(readContent, entity));
  plan.lock(entity);
  if (existing) plan.change([{ label: "definition" }], existing.description);
  return plan.add("lingo.v1.entity.delete", { path: { entity_id: entity } });
};

export const createDraft: Handler<"lingo.create_draft"> = async (args, context) => {
  const existing = await readDraftBase(args, context);
  return context.plan.add("lingo.v1.draft.create", {
    query: { repo_id: args.repo },
    body: { id: args.entity, ...buildEntryBody(args, existing, context), outer_info: getOuterInfo(existing) },
  });
};

export const updateDraft: Handler<"lingo.update_draft"> = async (args, context) => {
  const omittedNames = DRAFT_PARAMETERS.filter((name) => args[name] === undefined);
  assertNothingDiscarded(omittedNames, args, "Feishu replaces a draft whole and cannot return its content");
  return context.plan.add("lingo.v1.draft.update", {
    path: { draft_id: args.draft },
    body: { id: args.entity, ...buildEntryBody(args, await readDraftBase(args, context), context) },
  });
};
