/**
 * Explains why a person or a department may be missing. Feishu's searches and batch reads omit whatever is outside the
 * token's range, without an error.
 * @module
 */
import { ToolError } from "../../../src/core/errors.ts";
import type { Identity } from "../../../src/declaration/tools.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import { findByName, type NamedEntity, type SearchResults, selectSearchResult } from "../../../src/handler/matching.ts";

type AppContext = Pick<BaseHandlerContext, "app">;

const getBrandDomain = ({ app }: AppContext): string =>
  new URL(app.settings.baseUrl).hostname.endsWith("larksuite.com") ? "larksuite.com" : "feishu.cn";

/** Returns the URL of the developer console page that sets the app's scopes and their data ranges. */
const getPermissionsUrl = (context: AppContext): string =>
  `https://open.${getBrandDomain(context)}/app/${context.app.id}/auth`;

/** Returns a hint that names the range which limits a token of `identity`, and where it is set. */
export function getRangeHint(identity: Identity, context: AppContext): string {
  return identity === "user"
    ? "The user's visible range of the organisation (组织架构可见范围) may be the cause. An admin sets it under " +
      `Security > Member Permissions: https://${getBrandDomain(context)}/admin`
    : "The app's contact range may be the cause. Extend the data ranges of Contacts (通讯录) and Organization " +
      `(组织架构), and publish a version: ${getPermissionsUrl(context)}`;
}

/** Like `selectSearchResult`. If no hit is named `input`, the error's hint also names the range of `identity`. */
export function selectWithinRange<Hit extends NamedEntity>(
  input: string,
  results: SearchResults<Hit>,
  { entityType, identity, context }: { entityType: string; identity: Identity; context: BaseHandlerContext },
): Hit {
  try {
    return selectSearchResult(input, results, { entityType, context });
  } catch (error) {
    if (!(error instanceof ToolError) || results.isTruncated || findByName(input, results.hits).length > 0) throw error;
    throw new ToolError({ ...error.info, hint: `${error.info.hint} ${getRangeHint(identity, context)}` });
  }
}
