import { ConfigError } from "../core/errors.ts";
import { LoginManager } from "../auth/client/logins.ts";
import type { OAuthClient } from "../auth/client/oauth.ts";
import type { Env } from "../core/settings.ts";
import { getLoginFilePath, readVariable } from "./variables.ts";
import { createOAuthClient } from "../host/sign_in.ts";
import { createFileStore } from "../storage/file.ts";

/** Access to the login that this machine stores for the configured app. */
export interface LocalLoginContext {
  filePath: string;
  oauth: OAuthClient;
  logins: LoginManager;
  /** The store key's owner. It is the API origin, so a token is sent only to the origin that issued it. */
  owner: string;
}

/** The variables that select the stored login and its scopes. None is secret. */
const LOGIN_VARIABLES = [
  "FEISHU_PROFILE",
  "FEISHU_PROFILE_DIRECTORY",
  "FEISHU_APP_ID",
  "FEISHU_BASE_URL",
  "FEISHU_ACCOUNTS_URL",
  "FEISHU_LOGIN_FILE",
  "FEISHU_IDENTITIES",
  "FEISHU_TOOLS",
  "FEISHU_WRITE_TOOLS",
  "FEISHU_MAX_RISK",
];

/**
 * Returns the POSIX shell command that signs in with the settings in `env`. A server's settings are in its MCP client's
 * configuration, so a bare `login` in the user's shell would request the scopes of other tools.
 */
export function formatLoginCommand(env: Env): string {
  const assignments = LOGIN_VARIABLES.flatMap((name) => {
    const value = readVariable(env, name);
    return value ? `${name}='${value.replaceAll("'", `'\\''`)}'` : [];
  });
  return [...assignments, "feishu-tools login"].join(" ");
}

export function createLocalLoginContext(env: Env): LocalLoginContext {
  const oauth = createOAuthClient(env);
  const filePath = getLoginFilePath(env);
  if (!filePath) throw new ConfigError("Cannot locate the login file, because HOME is not set. Set FEISHU_LOGIN_FILE.");
  const secretHint = readVariable(env, "FEISHU_PROFILE") ? "" : ", with FEISHU_APP_SECRET set";
  const logins = new LoginManager({
    store: createFileStore(filePath),
    oauth,
    signInHint: `Ask the user to run \`${formatLoginCommand(env)}\`${secretHint}.`,
  });
  return { filePath, oauth, logins, owner: oauth.options.baseUrl };
}
