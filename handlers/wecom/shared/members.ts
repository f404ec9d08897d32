import { invalid, notFound, tooLarge } from "../../../src/core/errors.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { type NamedEntity, normalizeName, selectSearchResult } from "../../../src/handler/matching.ts";
import type { BatchCodec, MemberContext } from "../types.ts";
import { isContactDetail, lookUpUserid } from "./contact_details.ts";
import { listDepartmentSubtree } from "./departments.ts";
import { getMemberName, lookUpMemberNames } from "./names.ts";

/** A search hit. */
export interface MemberSearchHit extends NamedEntity {
  departments?: number[];
}

/** WeCom's userid syntax. It excludes `@all` and `|`, which would expand one recipient to many. */
const USERID = /^[a-z\d][\w@.-]{0,63}$/i;
const SELF_REFERENCE = /^(me|我|我自己|自己|本人)$/i;
/** WeCom has no search endpoint, so a name search makes one request per department. */
const MAX_SEARCH_DEPARTMENTS = 100;

async function listMembers(rootId: number | undefined, context: MemberContext): Promise<MemberSearchHit[]> {
  const departments = await listDepartmentSubtree(rootId, context);
  const members = new Map<string, MemberSearchHit>();
  if (departments.length > MAX_SEARCH_DEPARTMENTS) {
    throw tooLarge(
      `A name search covers at most ${MAX_SEARCH_DEPARTMENTS} departments, but there are ${departments.length}.`,
      "Pass a userid, e-mail or phone, or pass department to wecom_contact.search_users.",
    );
  }
  const replies = await mapConcurrently(
    departments,
    ({ id }) => context.call("contacts.user.listNames", { query: { department_id: Number(id) } }),
  );
  for (const { userid: id, name, department } of replies.flatMap(({ userlist = [] }) => userlist)) {
    members.set(id, { id, name, departments: department });
  }
  return [...members.values()];
}

/** Returns the members in the subtree of department `rootId` whose name or userid contains `query`. */
export async function searchMembers(
  query: string,
  context: MemberContext,
  rootId?: number,
): Promise<MemberSearchHit[]> {
  const members = await context.cached(`roster:${rootId}`, () => listMembers(rootId, context));
  const normalizedQuery = normalizeName(query);
  return members.filter(({ id, name = "" }) =>
    normalizeName(name).includes(normalizedQuery) || normalizeName(id).includes(normalizedQuery)
  );
}

/**
 * Returns the userid for a phone number or e-mail address. Many companies use these as userids, so that is tried first:
 * it does not count toward WeCom's miss limit.
 */
export async function findUseridByContactDetail(detail: string, context: MemberContext): Promise<string | undefined> {
  return USERID.test(detail) && await getMemberName(detail, context) !== null
    ? detail
    : await lookUpUserid(detail, context);
}

function createInvalidMemberError(input: string): Error {
  return invalid(`"${truncateText(input)}" is not one member.`, "Pass each recipient as a separate item.");
}

async function findMember(input: string, context: MemberContext): Promise<NamedEntity> {
  if (input.includes("|") || normalizeName(input) === "@all") throw createInvalidMemberError(input);
  if (SELF_REFERENCE.test(input)) {
    if (context.requester) return { id: context.requester };
    throw invalid('It is not known who "me" is.', "Ask the user for their name. The operator can set WECOM_REQUESTER.");
  }
  if (isContactDetail(input)) {
    const id = await findUseridByContactDetail(input, context);
    if (id) return { id };
    const hint = "Do not try variations: repeated misses make WeCom lock this lookup for a day. Pass the name.";
    throw notFound(`No member visible to the app has the phone or e-mail "${truncateText(input)}".`, hint);
  }
  if (USERID.test(input)) return { id: input };
  const name = input.replace(/^@(?=.)/, "");
  return selectSearchResult(name, await searchMembers(name, context), { entityType: "member", context });
}

/** Resolves each userid, name, e-mail, phone or `me` to one member, in order. Throws if an input is ambiguous. */
export async function findMembers(inputs: readonly string[], context: MemberContext): Promise<NamedEntity[]> {
  const membersByInput = new Map<string, NamedEntity>();
  for (const input of new Set(inputs)) {
    const member = await findMember(input, context);
    // Ids from the host or from an API response are validated like model input.
    if (!USERID.test(member.id)) throw createInvalidMemberError(member.id);
    membersByInput.set(input, member);
  }
  const unnamedIds = [...membersByInput.values()].filter(({ name }) => !name).map(({ id }) => id);
  const names = context.isPreviewed ? await lookUpMemberNames(unnamedIds, context) : undefined;
  return inputs.map((input) => membersByInput.get(input)!).map(({ id, name }) => ({
    id,
    name: name ?? names?.get(id),
  }));
}

export const memberCodec: BatchCodec<"member"> = async (inputs, context) =>
  (await findMembers(inputs, context)).map((member) => ({ value: member.id, shown: member }));
