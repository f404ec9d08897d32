import { ambiguous, invalid, ToolError } from "../../../src/core/errors.ts";
import { isAccessDenied, loadForPreview, tryCall } from "../../../src/handler/error_capture.ts";
import { truncateText } from "../../../src/utils/text.ts";
import {
  collectSearchResults,
  findByName,
  type NamedEntity,
  normalizeName,
  type SearchResults,
  selectSearchResult,
} from "../../../src/handler/matching.ts";
import { selectWithinRange } from "./contact_range.ts";
import type { Codec, CodecContext } from "../types.ts";
import {
  EMAIL_PATTERN,
  findPeople,
  getPeopleSearchIdentity,
  isPersonKey,
  normalizePersonInput,
  searchPeople,
} from "./people.ts";

type ChatContext = CodecContext<"chat">;

/** A write that sets a chat's name locks this resource, which drops the cached searches. */
export const CHAT_NAMES_RESOURCE = "chat names";

/** Returns the chat id if `input` is one, or is an app link that contains one. */
const parseChatId = (input: string): string | undefined => /(?:^|[?&]\w*chat_?id=)(oc_\w+)(?:$|&)/i.exec(input)?.[1];

/** Quotes `query` if it contains an unquoted hyphen, which the chat search would parse as an operator. */
export const quoteChatQuery = (query: string): string => /^[^"]*-/.test(query) ? `"${query}"` : query;

/**
 * Omits the chats that the search matched only by a member's name, so that a group is never used for a person. A
 * Latin `name` may be the pinyin of a chat's name, so its hits are kept.
 */
function omitMemberMatches(name: string, results: SearchResults<NamedEntity>): SearchResults<NamedEntity> {
  const characters = name.match(/\p{Script=Han}/gu);
  if (!characters) return results;
  return { ...results, hits: results.hits.filter((chat) => characters.some((one) => chat.name?.includes(one))) };
}

function searchChats(name: string, context: ChatContext): Promise<SearchResults<NamedEntity>> {
  const source = context.pages(
    "im.v1.chat.search",
    { query: { query: quoteChatQuery(name) } },
    (chats) =>
      chats.filter(({ chat_status: status }) => !status?.startsWith("dissolved"))
        .map(({ chat_id, name, description }) => ({ id: chat_id!, name, description: description || undefined })),
  );
  return context.cached(
    `${CHAT_NAMES_RESOURCE}:${name}`,
    async () => omitMemberMatches(name, await collectSearchResults(source)),
    60,
  );
}

/** Resolves a chat name, id or link. */
export async function findChat(input: string, context: ChatContext): Promise<NamedEntity> {
  const id = parseChatId(input);
  if (id) {
    const chat = await loadForPreview(() => context.call("im.v1.chat.get", { path: { chat_id: id } }), context);
    return { id, name: chat?.name };
  }
  if (/^(https?:\/\/|o[unm]_)/.test(input)) {
    throw invalid(`"${truncateText(input)}" does not name a group chat.`, "Give the chat's name or its oc_ id.");
  }
  const results = await searchChats(input, context);
  const chat = selectSearchResult(input, results, { entityType: "chat", context });
  if (normalizeName(chat.name ?? "").includes(normalizeName(input))) return chat;
  // A read accepts a single inexact hit, but this one may have matched only a member's name.
  throw ambiguous(
    `No chat's name contains "${truncateText(input)}".`,
    "Repeat the call with a candidate's id, if it is the right chat.",
    {
      candidates: [chat],
    },
  );
}

export const chatCodec: Codec<"chat"> = async (input, context) => {
  const chat = await findChat(input, context);
  return { value: chat.id, shown: chat };
};

/** Searches both people and chats for a name. If access to one search is denied, uses the other's hits. */
async function findRecipientByName(input: string, context: CodecContext<"recipient">): Promise<NamedEntity> {
  const name = input.replace(/^[@＠]/, "");
  const searches = await Promise.all([
    tryCall(searchPeople(normalizePersonInput(name), context)),
    tryCall(searchChats(name, context)),
  ]);
  const failure = searches.find((search) => search instanceof ToolError);
  const successfulSearches = searches.flatMap<SearchResults<NamedEntity>>((search) =>
    search instanceof ToolError ? [] : [search]
  );
  const hits = successfulSearches.flatMap(({ hits }) => hits);
  // The chat search also matches members' names, so a hit with another name does not replace the failed search.
  if (failure && (findByName(name, hits).length === 0 || !isAccessDenied(failure))) throw failure;
  if (failure) context.tip(`Only ${failure === searches[0] ? "chats" : "people"} were searched. ${failure.info.hint}`);
  return selectWithinRange(name, { hits, isTruncated: successfulSearches.some(({ isTruncated }) => isTruncated) }, {
    entityType: "person or chat",
    identity: getPeopleSearchIdentity(context),
    context,
  });
}

export const recipientCodec: Codec<"recipient"> = async (input, context) => {
  const key = normalizePersonInput(input);
  // Feishu accepts an e-mail address directly, with no directory scope. A target allowlist needs the id, though.
  if (EMAIL_PATTERN.test(key) && !context.isLimited) return { value: { id: key, type: "email" } };
  const recipient = parseChatId(input)
    ? await findChat(input, context)
    : isPersonKey(key)
    ? (await findPeople([key], context))[0]
    : await findRecipientByName(input, context);
  const type = recipient.id.startsWith("oc_") ? "chat_id" : "open_id";
  return {
    value: { id: recipient.id, type },
    shown: type === "chat_id" ? { label: "group_chat", values: { name: recipient } } : recipient,
  };
};
