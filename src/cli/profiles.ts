/**
 * Reads the profiles that `init` stores, and merges one into the environment. Every command loads this module, so it
 * has no static import that the commands do not already have.
 * @module
 */
import { ConfigError } from "../core/errors.ts";
import { type Env, parseOrigin, readSetting } from "../core/settings.ts";
import { detectPlatforms } from "../host/platforms.ts";
import { isRecord, parseJson } from "../utils/json.ts";
import { getProfileDirectory, readVariable } from "./variables.ts";

export const DEFAULT_PROFILE = "default";
/** A name is part of a file name and of an MCP server's name, so it is lower-case ASCII. */
const PROFILE_NAME_PATTERN = /^[a-z0-9][a-z0-9_-]{0,39}$/;
/** The variables that determine where the app secret is sent. */
const ORIGIN_VARIABLES = ["FEISHU_BASE_URL", "FEISHU_ACCOUNTS_URL"];
/** The variables that name the operator. With per-user OAuth, each user is their own requester and approver. */
const OPERATOR_VARIABLES = ["FEISHU_REQUESTER", "FEISHU_APPROVER"];

/** Values by environment variable name. */
export type ProfileSettings = Record<string, string>;

/** A registration whose link has been shown. It is stored so that a second run can collect its result. */
export interface PendingRegistration {
  accountsUrl: string;
  deviceCode: string;
  verificationUrl: string;
  intervalSeconds: number;
  /** In Unix milliseconds. */
  expiresAt: number;
  /** The app that it extends. */
  appId?: string;
}

/** The content of a profile's file. */
export interface StoredProfile {
  version: 1;
  settings: ProfileSettings;
  registration?: PendingRegistration;
}

export function getProfilePath(env: Env, name: string): string | undefined {
  if (!PROFILE_NAME_PATTERN.test(name)) {
    throw new ConfigError(`The profile name must be 1 to 40 of a-z, 0-9, "-" and "_", but is ${JSON.stringify(name)}.`);
  }
  const directory = getProfileDirectory(env);
  return directory && `${directory}/${name}.json`;
}

/** Returns undefined if the file does not exist. Avoids `node:fs` on Deno, where importing it adds 10 ms. */
async function readOptionalFile(path: string): Promise<string | undefined> {
  const { readFile } = "Deno" in globalThis ? Deno : await import("node:fs/promises");
  try {
    return new TextDecoder().decode(await readFile(path));
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as { code: string }).code)) return;
    throw new ConfigError(`Cannot read the profile ${path}: ${(error as Error).message}`, { cause: error });
  }
}

export async function readProfile(env: Env, name: string): Promise<StoredProfile | undefined> {
  const path = getProfilePath(env, name);
  const text = path && await readOptionalFile(path);
  if (text === undefined) return;
  const content = parseJson(text);
  const isValid = isRecord(content) && content.version === 1 && isRecord(content.settings) &&
    Object.values(content.settings).every((value) => typeof value === "string");
  if (isValid) return content as unknown as StoredProfile;
  throw new ConfigError(
    `The profile ${path} is not JSON with "version": 1 and "settings" of strings. Correct it, or upgrade feishu-tools.`,
  );
}

/** Throws if a variable in `env` would combine the secret of one app, or of one origin, with another. */
function assertCompatibleCredentials(env: Env, name: string, settings: ProfileSettings): void {
  if (readVariable(env, "FEISHU_APP_SECRET")) {
    if (readVariable(env, "FEISHU_APP_ID")) return;
    throw new ConfigError(
      `FEISHU_APP_SECRET is set without FEISHU_APP_ID, so it may not belong to the app of the profile "${name}". ` +
        "Set both, or unset it.",
    );
  }
  for (const variable of ORIGIN_VARIABLES) {
    const origin = readSetting(variable, env[variable], parseOrigin);
    if (!origin || origin === readSetting(variable, settings[variable], parseOrigin)) continue;
    throw new ConfigError(
      `${variable} is ${origin}, but the secret of the profile "${name}" is stored for ${settings.FEISHU_BASE_URL}. ` +
        `Unset ${variable}, or set FEISHU_APP_ID and FEISHU_APP_SECRET too.`,
    );
  }
}

/**
 * Returns `env` with a profile's settings for the variables that it does not set, and with `FEISHU_PROFILE` if a profile
 * applies. Without `requestedName` or `FEISHU_PROFILE`, the default profile applies, unless `env` configures another
 * app, or only other platforms.
 */
export async function applyProfile(env: Env, requestedName?: string): Promise<Env> {
  const explicitName = requestedName ?? readVariable(env, "FEISHU_PROFILE");
  if (explicitName === undefined && !detectPlatforms(env).feishu) return env;
  const name = explicitName ?? DEFAULT_PROFILE;
  const { settings = {} } = await readProfile(env, name).catch((error) => {
    // A process that may not read HOME, as in a container, or that has its own secret, does not depend on the file.
    const isOptional = explicitName === undefined && (error.cause || readVariable(env, "FEISHU_APP_SECRET"));
    if (!isOptional) throw error;
  }) ?? {};
  const appId = readVariable(env, "FEISHU_APP_ID") ?? settings.FEISHU_APP_ID;
  if (!settings.FEISHU_APP_ID || appId !== settings.FEISHU_APP_ID) {
    if (explicitName === undefined) return env;
    throw new ConfigError(
      settings.FEISHU_APP_ID
        ? `FEISHU_APP_ID is ${appId}, but the profile "${name}" is for ${settings.FEISHU_APP_ID}. Unset FEISHU_APP_ID ` +
          "and FEISHU_APP_SECRET, or select no profile."
        : `The profile "${name}" is not set up. Run \`feishu-tools init --profile ${name}\`, or list the profiles ` +
          "with `feishu-tools status`.",
    );
  }
  assertCompatibleCredentials(env, name, settings);
  const omitted = readVariable(env, "MCP_PUBLIC_URL") ? OPERATOR_VARIABLES : [];
  const defaults = Object.entries(settings)
    .filter(([variable]) => !readVariable(env, variable) && !omitted.includes(variable));
  return { ...env, ...Object.fromEntries(defaults), FEISHU_PROFILE: name };
}
