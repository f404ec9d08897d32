import type { Transport } from "@modelcontextprotocol/server";
import { isRecord } from "../../utils/json.ts";
import { suggestName } from "../../utils/suggestions.ts";
import { ConfigError } from "../../core/errors.ts";
import { truncateText } from "../../utils/text.ts";
import { type AppSettings, createRangeParser, parseList, readSetting } from "../../core/settings.ts";
import type { Fetch } from "../../utils/types.ts";

const APP_SETTING_KEYS = ["approval", "contentScan", "language", "maxResultChars", "timeoutSeconds"] as const;

/**
 * The MCP SDK's `Transport`, which its client and server packages both export.
 * `deno doc --lint` rejects npm types in public signatures, even re-exported ones, unless aliased.
 * @ignore
 */
type SdkTransport = Transport;

/** The options of a mounted MCP server. Tools are identified by their remote names. */
export interface MountOptions
  extends Partial<Pick<AppSettings, "approval" | "contentScan" | "language" | "maxResultChars" | "timeoutSeconds">> {
  /** The prefix of each tool's name, and the app's id: up to 16 lower-case letters and digits. */
  prefix: string;
  /** One line in the instructions that describes the server. The server's own instructions are never forwarded. */
  description?: string;
  /** The server's Streamable HTTP endpoint. Query values are treated as secrets. */
  url?: string;
  /** Headers to send with each request. The values are treated as secrets. */
  headers?: Readonly<Record<string, string>>;
  /** Replaces the global `fetch`. */
  fetch?: Fetch;
  /** An alternative to `url`: creates a persistent `Transport` of `@modelcontextprotocol/client`, such as stdio. */
  transport?: () => SdkTransport | Promise<SdkTransport>;
  /** Additional strings to redact from results. */
  secrets?: readonly string[];
  /** The tools that the host declares read-only. They run without approval, so wildcards are not allowed. */
  readTools?: readonly string[];
  /** The enabled write tools: names, `*` for all unlisted tools, and `-name` to exclude one. */
  writeTools?: readonly string[];
  /** The tools that always require approval, even with `approval: "host"`. */
  highRiskTools?: readonly string[];
  /** The accepted definition digest of each tool. If set, every other definition has the state `held`. */
  pins?: Readonly<Record<string, string>>;
  /** The time after which an idle connection is closed. Defaults to 300. */
  idleSeconds?: number;
  /** The maximum number of open connections. Defaults to 100. */
  maxConnections?: number;
  /** The time for which the server's tool list is cached. A write always fetches it again. Defaults to 30. */
  refreshSeconds?: number;
  /** The time that a listing waits for the server before it uses the cached list, if any. Defaults to 1.5. */
  listSeconds?: number;
}

const TOOL_LIST_KEYS = ["readTools", "writeTools", "highRiskTools"] as const;
const NUMERIC_OPTIONS = {
  idleSeconds: { min: 0.01, max: 86_400, defaultValue: 300 },
  maxConnections: { min: 1, max: 10_000, defaultValue: 100 },
  refreshSeconds: { min: 0, max: 86_400, defaultValue: 30 },
  listSeconds: { min: 0, max: 60, defaultValue: 1.5 },
};
const OTHER_KEYS = ["prefix", "description", "url", "headers", "fetch", "transport", "secrets", "pins"];
const OPTION_KEYS: string[] = [...APP_SETTING_KEYS, ...TOOL_LIST_KEYS, ...Object.keys(NUMERIC_OPTIONS), ...OTHER_KEYS];

/** A mount's options, validated and with defaults applied. */
export type MountSettings =
  & MountOptions
  & Required<Pick<MountOptions, typeof TOOL_LIST_KEYS[number] | keyof typeof NUMERIC_OPTIONS | "secrets">>
  & { appSettings: Partial<AppSettings> };

/** Returns the name of the mount setting `key`, for error messages. */
export const getMountSettingName = (prefix: string, key: string): string => `MCP_MOUNTS.${prefix}.${key}`;

export const isStringRecord = (value: unknown): value is Record<string, string> =>
  isRecord(value) && Object.values(value).every((entry) => typeof entry === "string");

function isValidHeaders(headers: unknown): boolean {
  try {
    return isStringRecord(headers) && Boolean(new Headers(headers));
  } catch {
    return false;
  }
}

function isValidEndpointUrl(url: string): boolean {
  const { protocol, username, password } = URL.parse(url) ?? {};
  return (protocol === "http:" || protocol === "https:") && !username && !password;
}

/** Returns the strings to redact. A server may echo a whole header value, or only the token after its scheme. */
function collectSecrets({ url, headers = {}, secrets = [] }: MountOptions): string[] {
  const values = Object.values(headers).flatMap((value) => [value.trim(), value.trim().replace(/^\w+ +/, "")]);
  return [...values, ...url ? new URL(url).searchParams.values() : [], ...secrets].filter((secret) => secret.trim());
}

/** Validates `options`. Throws a `ConfigError` that names the invalid option, and includes no potential secret. */
export function parseMountOptions(options: MountOptions): MountSettings {
  const { prefix, url, transport, headers = {}, pins = {}, secrets = [], description = "" } = options;
  if (typeof prefix !== "string" || !/^[a-z][a-z0-9]{0,15}$/.test(prefix)) {
    throw new ConfigError(
      `The prefix "${truncateText(String(prefix))}" must be up to 16 lower-case letters and digits.`,
    );
  }
  const assertOption = (isValid: boolean, key: string, rule: string): void => {
    if (!isValid) throw new ConfigError(`${getMountSettingName(prefix, key)} ${rule}`);
  };
  for (const key of Object.keys(options)) {
    assertOption(OPTION_KEYS.includes(key), key, `is not a known setting. ${suggestName(key, OPTION_KEYS)}`);
  }
  assertOption(!url !== !transport, "url", "must be set, or else command or transport, but not both.");
  assertOption(!transport || typeof transport === "function", "transport", "must be a function.");
  assertOption(!url || isValidEndpointUrl(url), "url", "must be an http or https URL, without a user or password.");
  assertOption(isValidHeaders(headers), "headers", "must be an object of valid header names and values.");
  assertOption(Array.isArray(secrets) && isStringRecord({ ...secrets }), "secrets", "must be an array of strings.");
  assertOption(typeof description === "string", "description", "must be a string.");
  assertOption(
    isStringRecord(pins) && Object.values(pins).every(isDigest),
    "pins",
    "must map each tool name to a SHA-256 digest in hex.",
  );

  const [readTools, writeTools, highRiskTools] = TOOL_LIST_KEYS.map((key) => parseList(options[key] ?? []));
  const isExactName = (entry: string): boolean => !/^-|\*/.test(entry);
  assertOption(
    readTools.every(isExactName),
    "readTools",
    "must list exact tool names, because reads run without approval.",
  );
  assertOption(highRiskTools.every(isExactName), "highRiskTools", "must list exact tool names.");
  assertOption(
    writeTools.every((entry) => /^\*$|^[^*]+$/.test(entry)),
    "writeTools",
    "accepts only name, -name and a standalone *.",
  );
  const conflictingName = readTools.find((name) => writeTools.includes(name) || highRiskTools.includes(name));
  assertOption(!conflictingName, "readTools", `contains "${conflictingName}", which is also listed as a write.`);

  const numericEntries = Object.entries(NUMERIC_OPTIONS).map(([key, { min, max, defaultValue }]) => [
    key,
    readSetting(
      getMountSettingName(prefix, key),
      options[key as keyof typeof NUMERIC_OPTIONS],
      createRangeParser(min, max),
    ) ??
      defaultValue,
  ]);
  const appSettings = Object.fromEntries(APP_SETTING_KEYS.map((key) => [key, options[key]]));
  const toolLists = { readTools, writeTools, highRiskTools };
  return {
    ...options,
    ...Object.fromEntries(numericEntries),
    ...toolLists,
    secrets: collectSecrets(options),
    appSettings,
  };
}

const isDigest = (text: string): boolean => /^[\da-f]{64}$/.test(text);
