import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import type { NamedEntity } from "../../../src/handler/matching.ts";
import type { Context, View } from "../types.ts";
import { lookUpInBatches } from "../../../src/handler/lookup.ts";

const LOOKUP_LABEL = "People";

/** Returns user names by open_id. An id whose name cannot be read is omitted, and a tip gives the reason. */
export function lookUpUserNames(
  ids: readonly string[],
  context: Context<"contact.v3.user.batch">,
): Promise<Map<string, string>> {
  return lookUpInBatches(ids.filter((id) => id.startsWith("ou_")), {
    label: LOOKUP_LABEL,
    batchSize: 50,
    async fetchBatch(user_ids) {
      const { items = [] } = await context.call("contact.v3.user.batch", { query: { user_ids } });
      if (items.some(({ name }) => !name)) context.tip("Names need the scope contact:user.base:readonly.");
      return items.map(({ open_id, name }) => [open_id, name]);
    },
  }, context);
}

/** Caches a name from another response for {@link lookUpUserNames}. */
export function cacheUserName({ id, name }: NamedEntity, { cache }: BaseHandlerContext): void {
  if (name) cache.set(`${LOOKUP_LABEL}:${id}`, name);
}

export const personView: View<"Person"> = async (ids, context) => {
  const names = await lookUpUserNames(ids, context);
  return ids.map((id) => ({ id, name: names.get(id) }));
};
