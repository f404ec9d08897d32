/**
 * Names the senders of messages. The directory returns only users in the app's contact range, and a chat's history has
 * others too.
 * @module
 */
import { tryOptional } from "../../../src/handler/error_capture.ts";
import { lookUpInBatches } from "../../../src/handler/lookup.ts";
import { collectSearchResults } from "../../../src/handler/matching.ts";
import { cacheUserName, lookUpUserNames } from "../shared/names.ts";
import type { Context, View } from "../types.ts";
import type { FormattedMessage } from "./messages.ts";

const MEMBER_CACHE_SECONDS = 60;

/** Returns the directory's names for `ids`, and the user ids that it does not name. It adds no tip. */
async function queryDirectory(
  ids: readonly string[],
  context: Context<"contact.v3.user.batch">,
): Promise<{ names: Map<string, string>; unnamedIds: string[] }> {
  const names = await lookUpUserNames(ids, { ...context, tip() {} });
  return { names, unnamedIds: ids.filter((id) => id.startsWith("ou_") && !names.has(id)) };
}

/** Caches sender names from the member list of `chat`, which has 100 names a request and includes external users. */
export async function cacheSenderNames(
  chat: string,
  messages: readonly FormattedMessage[],
  context: Context<"im.v1.chatMembers.get" | "contact.v3.user.batch">,
): Promise<void> {
  const { unnamedIds } = await queryDirectory(messages.flatMap(({ sender }) => sender ?? []), context);
  const unknownIds = new Set(unnamedIds);
  if (unknownIds.size === 0) return;
  const members = await context.cached(`members:${chat}`, async () => {
    const results = await tryOptional(
      collectSearchResults(context.pages("im.v1.chatMembers.get", { path: { chat_id: chat } })),
    );
    return results?.hits ?? [];
  }, MEMBER_CACHE_SECONDS);
  for (const { member_id: id = "", name } of members) if (unknownIds.has(id)) cacheUserName({ id, name }, context);
}

/** Like the `Person` view, and names the remaining users through the endpoint that ignores the contact range. */
export const senderView: View<"Sender"> = async (ids, context) => {
  const { names, unnamedIds } = await queryDirectory(ids, context);
  const basicNames = await lookUpInBatches(unnamedIds, {
    label: "Some senders",
    batchSize: 10,
    async fetchBatch(user_ids) {
      const request = { query: { user_id_type: "open_id" as const }, body: { user_ids } };
      const { users = [] } = await context.call("contact.v3.user.basicBatch", request);
      return users.map(({ user_id, name }) => [user_id, name]);
    },
  }, context);
  return ids.map((id) => ({ id, name: names.get(id) ?? basicNames.get(id) }));
};
