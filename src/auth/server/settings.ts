import { ConfigError } from "../../core/errors.ts";
import { isFlagEnabled } from "../../core/options.ts";
import { createEnumParser, type Env, parseList, readSetting } from "../../core/settings.ts";

/** The settings of per-user OAuth. */
export interface OAuthSettings {
  /** The server's public origin. */
  origin: string;
  encryptionKey: string;
  /** The key of the only tenant whose users may sign in. */
  tenant: string;
  /** Whether every approval uses the approval page, even if the client supports elicitation. */
  alwaysUseApprovalPage: boolean;
  /** The open_ids of the users who may have app-wide access, or `*` for every user. */
  appAccessUsers: string[];
  /** Whether a client id may be the URL of a metadata document, which the server then fetches. */
  fetchesClientMetadata: boolean;
}

const MIN_ENCRYPTION_KEY_LENGTH = 32;
/** Each of these sets a fixed user or a shared token, which would bypass the per-user sign-in. */
const INCOMPATIBLE_VARIABLES = ["MCP_AUTH_TOKEN", "FEISHU_USER_ACCESS_TOKEN", "FEISHU_REQUESTER"];

function parsePublicOrigin(value: unknown): string {
  const url = URL.parse(String(value));
  const isLoopback = url?.protocol === "http:" && ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname);
  if (url && (isLoopback || url.protocol === "https:") && ["/", "/mcp"].includes(url.href.slice(url.origin.length))) {
    return url.origin;
  }
  throw new RangeError("an https URL without a path");
}

function parseAppAccessUsers(value: unknown): string[] {
  const entries = parseList(value);
  if (entries.every((entry) => /^(\*|ou_\w+)$/.test(entry))) return entries;
  throw new RangeError("a list of open_ids (ou_…), or *");
}

/** Returns `MCP_ENCRYPTION_KEY`. Throws a `ConfigError` if it is unset or too short. */
export function readEncryptionKey(env: Env): string {
  const key = readSetting("MCP_ENCRYPTION_KEY", env.MCP_ENCRYPTION_KEY, String) ?? "";
  if (key.length >= MIN_ENCRYPTION_KEY_LENGTH) return key;
  throw new ConfigError(
    `MCP_ENCRYPTION_KEY must be ${MIN_ENCRYPTION_KEY_LENGTH} or more random characters, but has ${key.length}. ` +
      "Generate one with `openssl rand -base64 32`.",
  );
}

/** Returns undefined if `MCP_PUBLIC_URL` is unset. Throws a `ConfigError` if a setting is missing or invalid. */
export function readOAuthSettings(env: Env): OAuthSettings | undefined {
  const origin = readSetting("MCP_PUBLIC_URL", env.MCP_PUBLIC_URL, parsePublicOrigin);
  if (!origin) return;
  const readVariable = (name: string): string => readSetting(name, env[name], String) ?? "";
  const incompatible = INCOMPATIBLE_VARIABLES.find(readVariable);
  const tenant = readVariable("FEISHU_TENANT_KEY");
  if (incompatible) {
    throw new ConfigError(`${incompatible} cannot be used with per-user OAuth. Unset it, or unset MCP_PUBLIC_URL.`);
  }
  const encryptionKey = readEncryptionKey(env);
  if (!tenant) {
    throw new ConfigError("FEISHU_TENANT_KEY is not set. Run `feishu-tools doctor` to print the tenant key.");
  }
  const pageMode = readSetting("MCP_APPROVAL_PAGE", env.MCP_APPROVAL_PAGE, createEnumParser("fallback", "always"));
  const appAccessUsers = readSetting("MCP_APP_ACCESS", env.MCP_APP_ACCESS, parseAppAccessUsers) ?? [];
  return {
    origin,
    encryptionKey,
    tenant,
    alwaysUseApprovalPage: pageMode === "always",
    appAccessUsers,
    fetchesClientMetadata: Boolean(isFlagEnabled(env, "MCP_CLIENT_METADATA")),
  };
}
