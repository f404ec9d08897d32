/**
 * Converts `@name` to a mention of a chat member, and escapes all other mention markup.
 * @module
 */
import { ambiguous, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { parseMarkdown } from "../../../src/markdown/parse.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { NamedEntity } from "../../../src/handler/matching.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context } from "../types.ts";
import { listInlineLeaves } from "./tree_walk.ts";

export type MentionContext = Context<"im.v1.chatMembers.get" | "contact.v3.user.batch">;

/** The recipient of a message. */
export interface Audience {
  /** Returns the chat id, or the user id for a direct message. Called only if a text mentions a name. */
  getId(): string | Promise<string>;
  mentionAll?: boolean;
}

/** The resolved mentions in the texts of one message. */
export interface Mentions {
  /** Returns one of the texts, with each mention replaced by a user id between {@link MENTION_DELIMITER}s. */
  delimit(text: string): string;
  /** Fields for the tool's result. */
  report: { mentioned: NamedEntity[]; not_mentioned: string[] };
}

/** The length of the name after an `@`, and the person that it resolves to. */
interface MentionMatch {
  length: number;
  person?: NamedEntity;
}

/** Matches an `@` before a word, except in an e-mail address. A preceding backslash escapes it. */
const AT_SIGN = /\\[@＠]|(?:(?<![\w.+-])[@＠](?=[\p{L}\p{N}])|[@＠](?=[^\P{L}\p{ASCII}]))/gu;
const WORD = /^[\p{L}\p{N}_]+/u;
const EVERYONE = /^(?:(?:all|everyone)(?![\w-])|所有人|全体成员|全员)/i;
const OPEN_ID = /^ou_\w+/;
const MAX_NAME_LENGTH = 80;
const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]$/u;
/** Words that often follow a Chinese name without a space, and that never continue a longer name. */
const NAME_TERMINATOR = /^(?:请|你|您|帮|看|的|这|麻烦|记得|辛苦)/;
/** A noncharacter. It is removed from the input, and the Markdown parser does not decode its entity. */
export const MENTION_DELIMITER = "\ufdd0";
const ALL_MEMBERS = { id: "all" };
const MAX_REPORTED_NAMES = 10;

/** Escapes mention markup with full-width characters. Code is escaped too, because Feishu may parse mentions in it. */
export const escapeMentionMarkup = (text: string): string =>
  text.replace(/<(?=\/?at\b)/gi, "＜").replace(/@(?=_all\b)/g, "＠");

export const formatMention = (id: string, markup: "card" | "message"): string =>
  markup === "card" ? `<at id=${id}></at>` : `<at user_id="${id}"></at>`;

/** Converts the delimited mentions in `text` to markup, and escapes all other mention markup. */
export const formatMentions = (text: string, markup: "card" | "message"): string =>
  text.split(MENTION_DELIMITER).map((part, index) =>
    index % 2 ? formatMention(part, markup) : escapeMentionMarkup(part)
  )
    .join("");

/**
 * Returns the matches of `AT_SIGN` outside code and links. The tree has no source offsets, so this parses a copy of
 * `markdown` in which each sign is followed by its offset.
 */
export function findAtSigns(markdown: string): RegExpExecArray[] {
  const signs = [...markdown.matchAll(AT_SIGN)];
  if (signs.length === 0) return [];
  const { children } = parseMarkdown(
    markdown.replace(AT_SIGN, (sign, index) => `${sign}${index}x${MENTION_DELIMITER}`),
  );
  const prose = listInlineLeaves(children, { includeLinks: false }).map((node) =>
    node.type === "text" ? node.value : " "
  );
  const offsets = new Set(prose.join("").matchAll(/[@＠](\d+)x\ufdd0/g).map(([, offset]) => Number(offset)));
  return signs.filter(({ index }) => offsets.has(index));
}

const getFollowingText = ({ input, index }: RegExpExecArray): string =>
  input.slice(index + 1, index + 1 + MAX_NAME_LENGTH);
const isEscaped = ([sign]: RegExpExecArray): boolean => sign.length > 1;
const removeDelimiters = (text: string): string => text.replaceAll(MENTION_DELIMITER, "");

async function listMembers(id: string, context: MentionContext): Promise<NamedEntity[]> {
  if (!id.startsWith("oc_")) return [{ id, name: (await lookUpUserNames([id], context)).get(id) }];
  const members = await tryCall(context.all("im.v1.chatMembers.get", { path: { chat_id: id } }));
  if (!(members instanceof ToolError)) return members.map(({ member_id, name }) => ({ id: member_id!, name }));
  throw new ToolError({
    ...members.info,
    message: `Failed to list the members of ${id} to resolve mentions: ${members.message}`,
    hint: `${members.info.hint} Or write @ou_ ids for mentions, and \\@ for a literal @.`,
  });
}

/**
 * Returns a function that finds the member whose full name is the longest prefix of a text. The function throws if the
 * match is ambiguous.
 */
function createMemberMatcher(members: readonly NamedEntity[]): (followingText: string) => MentionMatch | undefined {
  const byName = Map.groupBy(members.filter(({ name }) => name), ({ name }) => name!.toLowerCase());
  const lengths = [...new Set([...byName.keys()].map(({ length }) => length))].sort((a, b) => b - a);
  return (followingText) => {
    for (const length of lengths) {
      const name = followingText.slice(0, length);
      const rest = followingText.slice(length);
      const candidates = byName.get(name.toLowerCase());
      if (!candidates || (!CJK.test(name) && /^[-./]?[\p{sc=Latin}\p{N}_]/u.test(rest))) continue;
      if (candidates.length > 1) {
        const hint = "Ask the user to choose one, then replace the name after @ with that id.";
        throw ambiguous(`More than one member is named "${name}".`, hint, { candidates });
      }
      if (CJK.test(name) && WORD.test(rest) && !NAME_TERMINATOR.test(rest)) {
        const hint = "Put a space after the name to mention them, or write \\@ for a literal @.";
        const word = truncateText(WORD.exec(followingText)![0], 20);
        throw ambiguous(`"@${word}" is ambiguous: it starts with the name ${name}.`, hint, { candidates });
      }
      return { length: name.length, person: candidates[0] };
    }
  };
}

function reportMentions({ mentioned, not_mentioned: unresolved }: Mentions["report"], context: MentionContext): void {
  context.plan.show("mentions", mentioned.map((person) => person === ALL_MEMBERS ? { label: "all_members" } : person));
  if (unresolved.length === 0) return;
  context.plan.show("not_mentioned", unresolved);
  context.tip("not_mentioned entries notified nobody: each needs a member's full name, or mention_all.");
}

/**
 * Resolves the mentions in the Markdown `texts`, and adds them to the preview. If `audience.mentionAll` is set and no text
 * contains `@all`, the first text is prefixed with it.
 */
export async function findMentions(
  texts: readonly string[],
  audience: Audience,
  context: MentionContext,
): Promise<Mentions> {
  const signsByText = new Map(texts.map((text) => [text, findAtSigns(removeDelimiters(text))]));
  const followingTexts = new Set(
    [...signsByText.values()].flat().filter((sign) => !isEscaped(sign)).map(getFollowingText),
  );
  const hasNames = [...followingTexts].some((followingText) =>
    !OPEN_ID.test(followingText) && !EVERYONE.test(followingText)
  );
  const matchMember = createMemberMatcher(hasNames ? await listMembers(await audience.getId(), context) : []);
  const ids = [...followingTexts].flatMap((followingText) => OPEN_ID.exec(followingText) ?? []);
  const names = await lookUpUserNames(ids, context);

  function matchMention(followingText: string): MentionMatch {
    const [id] = OPEN_ID.exec(followingText) ?? [];
    const [everyone] = EVERYONE.exec(followingText) ?? [];
    if (id) return { length: id.length, person: { id, name: names.get(id) } };
    if (everyone) return { length: everyone.length, person: audience.mentionAll ? ALL_MEMBERS : undefined };
    return matchMember(followingText) ?? { length: WORD.exec(followingText)![0].length };
  }
  const matches = new Map([...followingTexts].map((followingText) => [followingText, matchMention(followingText)]));
  const people = new Map([...matches.values()].flatMap(({ person }) => person ? [[person.id, person]] : []));
  const unresolved = [...matches].flatMap(([followingText, { length, person }]) =>
    person ? [] : `@${truncateText(followingText.slice(0, length), 20)}`
  );
  const shouldPrependAll = audience.mentionAll && !people.has(ALL_MEMBERS.id);
  const report = {
    mentioned: [...people.values(), ...shouldPrependAll ? [ALL_MEMBERS] : []],
    not_mentioned: [...new Set(unresolved)].slice(0, MAX_REPORTED_NAMES),
  };
  reportMentions(report, context);

  function delimit(text: string): string {
    const delimitId = (id: string): string => MENTION_DELIMITER + id + MENTION_DELIMITER;
    const source = removeDelimiters(text);
    let output = shouldPrependAll && text === texts[0] ? `${delimitId(ALL_MEMBERS.id)}\n\n` : "";
    let end = 0;
    for (const sign of signsByText.get(text)!) {
      const { length = 1, person } = isEscaped(sign) ? {} : matches.get(getFollowingText(sign))!;
      if (sign.index < end || !(person || isEscaped(sign))) continue;
      output += source.slice(end, sign.index) + (person ? delimitId(person.id) : sign[0][1]);
      end = sign.index + 1 + length;
    }
    return output + source.slice(end);
  }
  return { report, delimit };
}
