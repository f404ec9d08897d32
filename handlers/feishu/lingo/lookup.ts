import { ambiguous, notFound } from "../../../src/core/errors.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import type { Api, Codec, Context, Handler } from "../types.ts";

export type Entity = NonNullable<Api["lingo.v1.entity.get"]["reply"]["entity"]>;

const MATCH_PAGE_SIZE = 5;

export async function fetchEntity(entity_id: string, { call }: Context<"lingo.v1.entity.get">): Promise<Entity> {
  const { entity } = await call("lingo.v1.entity.get", { path: { entity_id } });
  return requireField(entity, "entity", "Check the id with lingo.search_entities.");
}

/** Returns distinct ids. The API returns an entry once per matching name. */
async function findEntityIds(
  word: string,
  repo_id: string | undefined,
  { call }: Context<"lingo.v1.entity.match">,
): Promise<string[]> {
  const { results = [] } = await call("lingo.v1.entity.match", { query: { repo_id }, body: { word } });
  return [...new Set(results.flatMap(({ entity_id }) => entity_id ?? []))];
}

export const repoCodec: Codec<"lingoRepo"> = async (input, context) => {
  const listRepos = async (): Promise<NamedEntity[]> => (await context.call("lingo.v1.repo.list", {})).items ?? [];
  const repo = /^\d{10,}$/.test(input)
    ? (await loadForPreview(listRepos, context))?.find(({ id }) => id === input) ?? { id: input }
    : selectByName(input, await listRepos(), "glossary");
  return { value: repo.id, shown: repo };
};

export const entityCodec: Codec<"lingoEntity"> = async (input, context) => {
  const ids = /^enterprise_\d+$/.test(input) ? [input] : await findEntityIds(input, undefined, context);
  const [id] = ids;
  if (!id) throw notFound(`No entry is named "${truncateText(input)}".`, "Find it with lingo.search_entities.");
  if (ids.length > 1) {
    const hint = "Compare them with lingo.match_entities, then pass an id.";
    throw ambiguous(`Several entries are named "${truncateText(input)}".`, hint, {
      candidates: ids.map((id) => ({ id })),
    });
  }
  const entity = await loadForPreview(() => fetchEntity(id, context), context);
  return { value: id, shown: { id, name: entity?.main_keys[0]?.key } };
};

export const matchEntities: Handler<"lingo.match_entities"> = async ({ word, repo }, context) => {
  const ids = await findEntityIds(word, repo, context);
  return async (position) => {
    const start = Number(position ?? 0);
    const end = start + MATCH_PAGE_SIZE;
    const entities = await mapConcurrently(ids.slice(start, end), (id) => fetchEntity(id, context));
    const items = entities.map(({ id, main_keys, aliases, description }) => ({
      entity_id: id,
      names: main_keys.map(({ key }) => key),
      aliases: aliases?.map(({ key }) => key),
      definition: description,
    }));
    return { items, next: end < ids.length ? String(end) : undefined };
  };
};
