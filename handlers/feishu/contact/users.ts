import { notFound } from "../../../src/core/errors.ts";
import { getRangeHint } from "../shared/contact_range.ts";
import type { Handler } from "../types.ts";

export const getUsers: Handler<"contact.get_users"> = async ({ users }, context) => {
  const { items = [] } = await context.call("contact.v3.user.batch", { query: { user_ids: [...new Set(users)] } });
  const profiles = new Map(items.map((user) => [user.open_id, user]));
  const missingIds = users.filter((id) => !profiles.has(id));
  if (missingIds.length > 0) {
    const hint = `Check the ids. ${getRangeHint(context.identity, context)}`;
    const error = notFound(`The directory did not return ${missingIds.length} of the requested users.`, hint, {
      missing: missingIds,
    });
    if (missingIds.length === users.length) throw error;
    context.partial(error);
  }
  return users.flatMap((id) => profiles.get(id) ?? []);
};
