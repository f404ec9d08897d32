/**
 * The message search that takes filters without a keyword. Its index lags behind the chat history.
 * @module
 */
import type { PageSource } from "../../../src/handler/context.ts";
import { formatTime } from "../../../src/handler/time/format.ts";
import type { Api, Context } from "../types.ts";

type ApiFilter = NonNullable<NonNullable<Api["im.v1.message.search"]["request"]["body"]>["filter"]>;

/** `since` and `until` are Unix seconds. */
export type SearchFilter = Omit<ApiFilter, "time_range"> & { since?: number; until?: number };

export interface SearchHit {
  messageId: string;
  chatId?: string;
  senderId?: string;
  isDirect?: boolean;
}

/** Returns a page source of the messages that match `filter`. */
export function createSearchSource(
  { since, until, ...filter }: SearchFilter,
  context: Context<"im.v1.message.search">,
): PageSource<SearchHit> {
  const [start_time, end_time] = [since, until]
    .map((seconds) => seconds === undefined ? undefined : formatTime(seconds * 1000, context.timeZone));
  const time_range = start_time || end_time ? { start_time, end_time } : undefined;
  return context.pages(
    "im.v1.message.search",
    { body: { query: "", filter: { ...filter, time_range } } },
    (hits) =>
      hits.map(({ id, meta_data: metadata }) => ({
        messageId: metadata?.message_id ?? id,
        chatId: metadata?.chat_id,
        senderId: metadata?.from_id,
        isDirect: metadata?.is_p2p_chat,
      })),
  );
}
