import { mapBatches } from "../../../src/handler/batching.ts";
import { invalid, notFound, ToolError } from "../../../src/core/errors.ts";
import { prefixError, tryCall } from "../../../src/handler/error_capture.ts";
import type { Identity } from "../../../src/declaration/tools.ts";
import { truncateText } from "../../../src/utils/text.ts";
import {
  collectSearchResults,
  type NamedEntity,
  normalizeName,
  type SearchResults,
} from "../../../src/handler/matching.ts";
import type { BatchCodec, CodecContext } from "../types.ts";
import { getRangeHint, selectWithinRange } from "./contact_range.ts";
import { lookUpDepartmentNames } from "./departments.ts";
import { collectDirectoryResults, type DirectoryField, type DirectoryResults, runCachedSearch } from "./directory.ts";
import { requireRequester } from "./me.ts";
import { lookUpUserNames } from "./names.ts";

export type PeopleContext = CodecContext<"person">;

/** A user search hit. */
export interface PersonSearchResult extends NamedEntity {
  departments?: string[];
}

interface Employee extends PersonSearchResult {
  email?: string;
}

/** Unless it is requested, the `employee_id` in the response is meaningless. As an open_id it needs no scope. */
const ID_FIELD: DirectoryField<Employee> = { path: "base_info.employee_id", key: "id", scopes: [], isRequired: true };
const MAILBOX_FIELD: DirectoryField<Employee> = {
  path: "base_info.enterprise_email",
  key: "email",
  scopes: ["directory:employee.base.enterprise_email:read"],
};
const NAME_SEARCH_FIELDS: DirectoryField<Employee>[] = [
  ID_FIELD,
  { path: "base_info.name.name", key: "name", scopes: ["directory:employee.base.name.name:read"], isRequired: true },
  {
    path: "base_info.departments.department_id",
    key: "departments",
    scopes: ["directory:employee.base.department:read", "directory:department.base:read"],
  },
];

const BATCH_SIZE = 50;
const SELF_PATTERN = /^(me|myself|我|我自己|自己|本人)$/i;
export const EMAIL_PATTERN = /^[^\s@]+@[^\s@][^\s@.]*\.[^\s@]+$/;

function parsePhone(input: string): string | undefined {
  const digits = input.normalize("NFKC").replace(/[\s()-]/g, "").replace(/^(\+|00)?86(?=1\d{10}$)/, "");
  return /^(1\d{10}|\+\d{7,15})$/.test(digits) ? digits : undefined;
}

/** Whether `input` is `me`, an id, an e-mail address or a phone number, and so needs no name search. */
export const isPersonKey = (input: string): boolean =>
  SELF_PATTERN.test(input) || /^o[un]_/.test(input) || EMAIL_PATTERN.test(input) || parsePhone(input) !== undefined;

/** Strips a leading @, normalizes full-width keys, and extracts the key from `Name (id)` or `Name <e-mail>`. */
export function normalizePersonInput(input: string): string {
  const unprefixed = input.replace(/^[@＠]\s*/, "");
  const normalized = unprefixed.normalize("NFKC");
  const key = /[(<]([^\s()<>]+)[)>]$/.exec(normalized)?.[1];
  if (key && (key.startsWith("ou_") || EMAIL_PATTERN.test(key))) return key;
  return isPersonKey(normalized) ? normalized : unprefixed.replace(/^(\p{sc=Han})\s+(?=\p{sc=Han}{1,2}$)/u, "$1");
}

function searchDirectory(
  query: string,
  fields: readonly DirectoryField<Employee>[],
  context: PeopleContext,
): Promise<DirectoryResults<Employee>> {
  const body = { query, page_request: {}, required_fields: fields.map(({ path }) => path) };
  const source = context.pages(
    "directory.v1.employee.search",
    { body },
    (employees) =>
      employees.map(({ base_info: info }): Employee => {
        const { default_value: defaultName, i18n_value: localizedNames } = info?.name?.name ?? {};
        const matchingName = Object.values(localizedNames ?? {}).find((name) =>
          normalizeName(name) === normalizeName(query)
        );
        const departmentIds = info?.departments?.flatMap(({ department_id }) => department_id || []);
        return {
          id: info?.employee_id ?? "",
          name: matchingName ?? defaultName,
          departments: departmentIds?.length ? departmentIds : undefined,
          ...(fields.includes(MAILBOX_FIELD) && { email: info?.enterprise_email }),
        };
      }),
  );
  return collectDirectoryResults(source, fields, context);
}

export const getPeopleSearchIdentity = (context: PeopleContext): Identity =>
  context.can("search.v1.user.search") ? "user" : "tenant";

function searchAsUser(query: string, context: PeopleContext): Promise<SearchResults<PersonSearchResult>> {
  return collectSearchResults(context.pages(
    "search.v1.user.search",
    { query: { query } },
    (users) => users.map((user) => ({ id: user.open_id!, name: user.name, departments: user.department_ids })),
  ));
}

/** Returns `hits` with department ids replaced by names. */
export async function addDepartmentNames(
  hits: PersonSearchResult[],
  context: PeopleContext,
): Promise<PersonSearchResult[]> {
  const names = await lookUpDepartmentNames(hits.flatMap(({ departments = [] }) => departments), context);
  return hits.map((hit) => ({ ...hit, departments: hit.departments?.map((id) => names.get(id) ?? id) }));
}

/** Returns the visible people that match `query`. Department names are loaded unless there is one exact match. */
export function searchPeople(query: string, context: PeopleContext): Promise<SearchResults<PersonSearchResult>> {
  return runCachedSearch(`people:${query}`, async () => {
    const results = getPeopleSearchIdentity(context) === "user"
      ? await searchAsUser(query, context)
      : await searchDirectory(query, NAME_SEARCH_FIELDS, context);
    const isUnique = results.hits.length === 1 && normalizeName(results.hits[0].name ?? "") === normalizeName(query);
    return isUnique ? results : { ...results, hits: await addDepartmentNames(results.hits, context) };
  }, context);
}

/** Resolves the e-mail addresses and phone numbers in `inputs` in batches, and caches each open_id. */
async function cacheContactIds(inputs: readonly string[], context: PeopleContext): Promise<void> {
  const keys = inputs.flatMap((input) => EMAIL_PATTERN.test(input) ? input.toLowerCase() : parsePhone(input) ?? []);
  const uncachedKeys = [...new Set(keys)].filter((key) => !context.cache.get(`id:${key}`));
  const users = await mapBatches(uncachedKeys, BATCH_SIZE, async (batch) => {
    const body = Object.groupBy(batch, (key) => EMAIL_PATTERN.test(key) ? "emails" : "mobiles");
    return (await context.call("contact.v3.user.batchGetId", { body })).user_list;
  });
  for (const { user_id: id, email, mobile = "" } of users) {
    if (id) context.cache.set(`id:${email?.toLowerCase() || parsePhone(mobile)}`, id);
  }
}

/** Returns the employee whose company mailbox is `address`. Throws if the mailboxes cannot be searched or read. */
async function findByMailbox(address: string, context: PeopleContext): Promise<NamedEntity | undefined> {
  const results = await tryCall(searchDirectory(address, [ID_FIELD, MAILBOX_FIELD], context));
  const prefix = `Could not search company mailboxes for "${truncateText(address)}"`;
  if (results instanceof ToolError) throw prefixError(prefix, results);
  const employee = results.hits.find(({ email }) => email?.toLowerCase() === address);
  if (!employee && results.fieldErrors?.length) throw prefixError(prefix, results.fieldErrors[0]);
  return employee && { id: employee.id };
}

async function findContact(input: string, context: PeopleContext): Promise<NamedEntity> {
  const key = parsePhone(input) ?? input.toLowerCase();
  const id = context.cache.get<string>(`id:${key}`);
  if (id) return { id };
  // `batchGetId` does not match company mailboxes.
  const employee = EMAIL_PATTERN.test(key) ? await findByMailbox(key, context) : undefined;
  if (employee) return employee;
  throw notFound(
    `No user visible to the app has the e-mail or phone "${truncateText(input)}".`,
    `Check it, or give their name. ${getRangeHint("tenant", context)}`,
  );
}

async function findPerson(input: string, context: PeopleContext): Promise<NamedEntity> {
  if (SELF_PATTERN.test(input)) return { id: await requireRequester(context) };
  if (input.startsWith("ou_")) return { id: input };
  if (/^(oc|om|cli)_/.test(input)) {
    throw invalid(`"${truncateText(input)}" is not a person's id.`, "Give a name or an ou_ id.");
  }
  if (input.startsWith("on_")) {
    const query = { user_ids: [input], user_id_type: "union_id" as const };
    const [user] = (await context.call("contact.v3.user.batch", { query })).items ?? [];
    if (user?.open_id) return { id: user.open_id, name: user.name };
    throw notFound(
      `No user visible to the app has the id ${truncateText(input)}.`,
      `Give their name or e-mail. ${getRangeHint(context.identity, context)}`,
    );
  }
  if (isPersonKey(input)) return await findContact(input, context);
  const identity = getPeopleSearchIdentity(context);
  return selectWithinRange(input, await searchPeople(input, context), { entityType: "person", identity, context });
}

/** Resolves each name, e-mail, phone, id or `me` to one person, in order. Throws if one is unknown or ambiguous. */
export async function findPeople(people: readonly string[], context: PeopleContext): Promise<NamedEntity[]> {
  const inputs = people.map(normalizePersonInput);
  await cacheContactIds(inputs, context);
  const found = new Map<string, NamedEntity>();
  for (const input of new Set(inputs)) found.set(input, await findPerson(input, context));
  const unnamedIds = [...found.values()].filter(({ name }) => !name).map(({ id }) => id);
  const names = context.isPreviewed ? await lookUpUserNames(unnamedIds, context) : undefined;
  return inputs.map((input) => found.get(input)!).map(({ id, name }) => ({ id, name: name ?? names?.get(id) }));
}

/** Resolves `input` like {@link findPeople}, and returns the company mailbox, never the personal contact address. */
export async function findCompanyMailbox(
  input: string,
  context: PeopleContext,
): Promise<{ name: string; email: string }> {
  const [{ id, name: matchedName }] = await findPeople([input], context);
  const name = matchedName ?? (await lookUpUserNames([id], context)).get(id) ?? input;
  const results = await tryCall(searchDirectory(name, [ID_FIELD, MAILBOX_FIELD], context));
  const prefix = `Could not read the company mailbox of "${truncateText(input)}"`;
  if (results instanceof ToolError) throw prefixError(prefix, results);
  const email = results.hits.find((employee) => employee.id === id)?.email;
  if (email) return { name, email };
  if (results.fieldErrors?.length) throw prefixError(prefix, results.fieldErrors[0]);
  throw notFound(
    `"${truncateText(input)}" has no company mailbox that is visible to the app.`,
    "Ask the user for the address.",
  );
}

export const personCodec: BatchCodec<"person"> = async (inputs, context) =>
  (await findPeople(inputs, context)).map((person) => ({ value: person.id, shown: person }));
