/**
 * Reads the searches of `directory/v1`. They return only the fields in `required_fields`. If the app lacks a field's
 * scope, the request still succeeds: the field is omitted and reported in `abnormals`.
 * @module
 */
import { createErrorFactory, forbidden, type ToolError, upstream } from "../../../src/core/errors.ts";
import type { BaseHandlerContext, PageSource } from "../../../src/handler/context.ts";
import { collectSearchResults, type NamedEntity, type SearchResults } from "../../../src/handler/matching.ts";
import type { Api } from "../types.ts";
import { getRangeHint } from "./contact_range.ts";

/** A field to request. */
export interface DirectoryField<Hit> {
  /** The entry of `required_fields`. */
  path: string;
  /** The property of a hit that stores the value. */
  key: keyof Hit;
  /** The field-level scopes, all of which are needed. The endpoint must list them in `extraScopes`. */
  scopes: readonly string[];
  /** Whether the search fails if a hit lacks this field. */
  isRequired?: boolean;
}

/** Search results, with the errors that left them incomplete. */
export interface DirectoryResults<Hit> extends SearchResults<Hit> {
  /** The errors of the optional fields that the response omitted. */
  fieldErrors?: ToolError[];
  /** Whether some matches are outside the app's contact range. */
  hasHiddenMatches?: boolean;
}

type Abnormals = NonNullable<Api["directory.v1.employee.search"]["reply"]["abnormals"]>;

/** The value of `row_error`, or of an entry of `field_errors`, that means "no permission". */
const NO_PERMISSION = 1000;
const SEARCH_CACHE_SECONDS = 60;
const missingAppScope = createErrorFactory("authorization", "missing_app_scope");

/** Returns the code that `abnormals` reports for the field `path`, for an ancestor or for a descendant. */
function findErrorCode(abnormals: Abnormals, path: string): number | undefined {
  const entry = abnormals.flatMap(({ field_errors }) => Object.entries(field_errors ?? {}))
    .find(([key]) => `${path}.`.startsWith(`${key}.`) || key.startsWith(`${path}.`));
  // The API reference shows the code both as a number and as a string.
  return entry && Number(entry[1]);
}

function createFieldError<Hit>({ path, scopes }: DirectoryField<Hit>, code: number | undefined): ToolError {
  if ((code ?? NO_PERMISSION) === NO_PERMISSION && scopes.length > 0) {
    return missingAppScope(
      `The app may not read the directory field ${path}.`,
      `An admin must enable ${scopes.join(" and ")} for the app and publish a new version.`,
      { required_scopes: scopes },
    );
  }
  const reason = code === undefined ? "" : ` (field error ${code})`;
  return upstream(`The directory search did not return ${path}${reason}.`, "Try again, or give an id.");
}

/**
 * Collects the hits of `source` and checks them against `fields`, the first of which is the id. Throws if a hit lacks a
 * required field, or if every match is outside the app's contact range.
 */
export async function collectDirectoryResults<Hit extends NamedEntity>(
  source: PageSource<Hit, { abnormals?: Abnormals }>,
  fields: readonly DirectoryField<Hit>[],
  context: Pick<BaseHandlerContext, "app">,
): Promise<DirectoryResults<Hit>> {
  const abnormals: Abnormals = [];
  const { hits: rows, isTruncated } = await collectSearchResults(async (position, size) => {
    const page = await source(position, size);
    abnormals.push(...page.header?.abnormals ?? []);
    return page;
  });
  const hiddenIds = abnormals.filter(({ row_error }) => Number(row_error) === NO_PERMISSION).map(({ id }) => id);
  const hasHiddenMatches = hiddenIds.length > 0;
  // A row without an id is a hidden row, unless the id field itself was denied.
  const keepsEmptyRows = !hasHiddenMatches || findErrorCode(abnormals, fields[0].path) !== undefined;
  const hits = rows.filter(({ id }) => id ? !hiddenIds.includes(id) : keepsEmptyRows);
  if (hasHiddenMatches && hits.length === 0) {
    throw forbidden("Every match is outside the app's contact range.", getRangeHint("tenant", context));
  }
  const fieldErrors: ToolError[] = [];
  for (const field of fields.filter(({ key }) => hits.some((hit) => !hit[key]))) {
    const code = findErrorCode(abnormals, field.path);
    if (field.isRequired) throw createFieldError(field, code);
    if (code !== undefined) fieldErrors.push(createFieldError(field, code));
  }
  return { hits, isTruncated, fieldErrors, hasHiddenMatches };
}

/** Runs `search`, or reuses its cached results, and adds a tip for each omission in either case. */
export async function runCachedSearch<Hit>(
  cacheKey: string,
  search: () => Promise<DirectoryResults<Hit>>,
  context: Pick<BaseHandlerContext, "app" | "cached" | "tip">,
): Promise<SearchResults<Hit>> {
  const results = await context.cached(cacheKey, search, SEARCH_CACHE_SECONDS);
  for (const { message, info } of results.fieldErrors ?? []) context.tip(`${message} ${info.hint}`);
  if (results.hasHiddenMatches) {
    context.tip(`Some matches are outside the app's contact range. ${getRangeHint("tenant", context)}`);
  }
  return results;
}
