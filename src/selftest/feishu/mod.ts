/**
 * The self-test of Feishu and Lark.
 * @module
 */
import { replyTypes } from "../../../generated/feishu/reply_types.ts";
import { appScopesProbe } from "../../../profiles/feishu/checks.ts";
import { getConsoleUrl } from "../../../profiles/feishu/errors.ts";
import type { App } from "../../core/app.ts";
import { ToolError } from "../../core/errors.ts";
import { isCredentialError } from "../outcomes.ts";
import type { Account, CheckContext, Suite } from "../suite.ts";
import { ASSUMPTIONS } from "./assumptions/mod.ts";
import { DISCOVERY } from "./discovery.ts";
import { JOBS } from "./jobs.ts";
import { REQUIRED_FIELDS } from "./required_fields.ts";
import { RESOURCE_KINDS, WRITE_RULES } from "./write_rules.ts";

/** Rejected credentials would fail every check, so they end the run. After any other error the fact is unknown. */
function rethrowCredentialError(error: unknown): undefined {
  if (!(error instanceof ToolError) || isCredentialError(error.info)) throw error;
}

async function readAccount(context: CheckContext, { settings }: App): Promise<Account> {
  const grantedScopes = await context.sendRequest(appScopesProbe.endpoint, {})
    .then(appScopesProbe.readResult, rethrowCredentialError);
  if (!context.identities.includes("user")) return { grantedScopes, userId: settings.requester };
  const user = await context.sendRequest("authen.v1.userInfo.get", {}).catch(rethrowCredentialError);
  return { grantedScopes, userId: typeof user?.open_id === "string" ? user.open_id : undefined };
}

export const feishuSuite: Suite = {
  replyTypes,
  requiredFields: REQUIRED_FIELDS,
  discovery: DISCOVERY,
  resourceKinds: RESOURCE_KINDS,
  writeRules: WRITE_RULES,
  jobs: JOBS,
  assumptions: ASSUMPTIONS,
  readAccount,
  getScopeUrl: ({ settings: { baseUrl }, credentials }, identity, scopes) =>
    getConsoleUrl({ baseUrl, credentials, identity }, scopes),
};
