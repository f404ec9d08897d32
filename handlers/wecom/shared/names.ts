import { ToolError } from "../../../src/core/errors.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import type { Context, View } from "../types.ts";

/** WeCom returns one member per request, so uncached names are limited to this many per lookup. */
export const MAX_NAME_LOOKUPS = 50;

type NameContext = Context<"contacts.user.get">;

/** Whether the error means that the member does not exist or is outside the app's visible range. */
export const isUnknownMemberError = ({ info }: ToolError): boolean =>
  ["unknown_user", "outside_app_range"].includes(info.subtype);

/** Returns the name for `userid`, or null if the app cannot see that member. */
export function getMemberName(userid: string, context: NameContext): Promise<string | null> {
  return context.cached(`name:${userid}`, async () => {
    const user = await tryCall(context.call("contacts.user.get", { query: { userid } }));
    if (!(user instanceof ToolError)) return user.name ?? "";
    if (isUnknownMemberError(user)) return null;
    throw user;
  });
}

/** Returns names keyed by userid. Names are optional, so a failed lookup omits them and adds a tip. */
export async function lookUpMemberNames(
  ids: readonly string[],
  context: NameContext,
): Promise<Map<string, string | undefined>> {
  const getCachedName = (id: string): string | null | undefined => context.cache.get(`name:${id}`);
  const uncachedIds = [...new Set(ids)].filter((id) => getCachedName(id) === undefined);
  if (uncachedIds.length > MAX_NAME_LOOKUPS) {
    context.tip("Some people are shown by id only. wecom_contact.get_user returns a name.");
  }
  const result = await tryCall(
    mapConcurrently(uncachedIds.slice(0, MAX_NAME_LOOKUPS), (id) => getMemberName(id, context)),
  );
  if (result instanceof ToolError) context.tip(`People are shown by id only. ${result.info.hint}`);
  return new Map(ids.map((id) => [id, getCachedName(id) || undefined]));
}

export const personView: View<"Person"> = async (ids, context) => {
  const names = await lookUpMemberNames(ids, context);
  return ids.map((id) => ({ id, name: names.get(id) }));
};
