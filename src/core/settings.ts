import { type Identity, type Language, type Risk, RISKS } from "../declaration/tools.ts";
import type { UnknownRecord } from "../utils/json.ts";
import type { Credentials, Profile, ProviderProfile } from "../declaration/profile.ts";
import { suggestName } from "../utils/suggestions.ts";
import type { Caller, UserLogin } from "./caller.ts";
import { ConfigError } from "./errors.ts";

/** Environment variables, or a Worker's bindings. */
export type Env = Readonly<Record<string, unknown>>;

/** Searches the host's knowledge base. It must return only passages that `caller` may read. */
export type Retriever = (
  request: { query: string; limit: number; caller: Caller },
) => Promise<{ text: string; title?: string; url?: string }[]>;

/** An app's settings. Error messages identify a setting by its environment variable. */
export interface AppSettings {
  /** The API's origin, or a proxy's. */
  baseUrl: string;
  /** Read tools: names, `domain.*`, `*` or `@preset`, and `-` before any to exclude. `@default` by default. */
  tools: readonly string[];
  /** Write tools, in the same form. None by default. */
  writeTools: readonly string[];
  /** `write` by default. */
  maxRisk: Risk;
  /** `host` leaves the approval of `write` tools to the client, but never of `high-risk-write`. `ask` by default. */
  approval: "ask" | "host";
  /** In order of preference. `tenant` by default, or `user, tenant` with a login. */
  identities: readonly Identity[];
  /** A user's login, for a single-user process. */
  login?: UserLogin;
  /** Enables the knowledge search tool, which calls it. */
  retriever?: Retriever;
  /** The id of the user for whom the app acts. `me` resolves to it, and it is granted access to created resources. */
  requester?: string;
  /** The id of the user who receives approval cards, if `events` is on. */
  approver?: string;
  /** `auto`, the default, lists up to 40 tools and exposes the rest through search. `direct` lists all of them. */
  expose: "auto" | "direct";
  /** For times without an offset, and for results. The profile supplies the default. */
  timeZone: string;
  /** The language of previews and prompts. The profile supplies the default. */
  language: Language;
  /** Ids or links of the only resources that may be written to. No limit by default. */
  writeTargets?: readonly string[];
  /** The only hosts from which external files may be downloaded. None by default. */
  fetchHosts: readonly string[];
  /** The action for a result that resembles prompt injection. `warn` by default. */
  contentScan: "off" | "warn" | "block";
  /** The maximum length of a result, in characters. 20,000 by default. */
  maxResultChars: number;
  /** The timeout of a call, including retries. 50 by default, which is below the 60 s timeout of most clients. */
  timeoutSeconds: number;
  /** `on`, the default, delays requests that would exceed the platform's documented rate limits. */
  pacing: "on" | "off";
  /** The source of events: a long connection, or the HTTP host's webhook route. `off` by default. */
  events: "off" | "websocket" | "webhook";
}

/** Parses an option's value or an environment variable's text. Throws an error whose message is the violated rule. */
export type SettingParser<T> = (value: unknown) => T;

export const parseList: SettingParser<string[]> = (value) => [value].flat().join(",").split(/[\s,]+/).filter(Boolean);

export function createEnumParser<const T extends string>(...choices: readonly T[]): SettingParser<T> {
  return (value) =>
    choices.find((choice) => choice === String(value).toLowerCase()) ??
      throwRuleViolation(`one of ${choices.join(", ")}`);
}

export function createRangeParser(min: number, max: number): SettingParser<number> {
  return (value) =>
    Number(value) >= min && Number(value) <= max ? Number(value) : throwRuleViolation(`from ${min} to ${max}`);
}

function throwRuleViolation(rule: string): never {
  throw new RangeError(rule);
}

/**
 * Parses the setting `name`. Returns undefined if it is unset or blank, and throws a `ConfigError` if it is invalid.
 */
export function readSetting<T>(name: string, input: unknown, parse: SettingParser<T>): T | undefined {
  const value = typeof input === "string" ? input.trim() : input;
  if (value === undefined || value === "") return undefined;
  try {
    return parse(value);
  } catch (error) {
    const redactedValue = String(value).replace(/\/\/.*@/, "//[redacted]@");
    throw new ConfigError(`${name} must be ${(error as Error).message}, but is "${redactedValue}".`);
  }
}

export const parseOrigin: SettingParser<string> = (value) =>
  /^https?:\/\/[^\s/@?#]+(\/[^\s?#]*)?$/i.test(String(value)) && URL.canParse(String(value))
    ? String(value).replace(/\/+$/, "")
    : throwRuleViolation("an http or https URL");

const parseTimeZone: SettingParser<string> = (value) => {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: String(value) }).resolvedOptions().timeZone;
  } catch {
    throwRuleViolation("an IANA time zone, such as Asia/Shanghai");
  }
};

/** Parses a list of ids and URLs. The id of a URL is its last path segment. */
export const parseTargets: SettingParser<string[]> = (value) =>
  parseList(value).map((entry) => URL.parse(entry)?.pathname.split("/").findLast(Boolean) ?? entry);

const SETTING_PARSERS: { [Key in Exclude<keyof AppSettings, "login" | "retriever">]: SettingParser<AppSettings[Key]> } =
  {
    baseUrl: parseOrigin,
    tools: parseList,
    writeTools: parseList,
    maxRisk: createEnumParser(...RISKS),
    approval: createEnumParser("ask", "host"),
    identities: (value) => parseList(value).map(createEnumParser("tenant", "user")),
    requester: String,
    approver: String,
    expose: createEnumParser("auto", "direct"),
    timeZone: parseTimeZone,
    language: createEnumParser("zh", "en"),
    writeTargets: parseTargets,
    fetchHosts: (value) => parseList(value).map((host) => host.toLowerCase()),
    contentScan: createEnumParser("off", "warn", "block"),
    maxResultChars: createRangeParser(1000, 10_000_000),
    timeoutSeconds: createRangeParser(0.01, 3600),
    pacing: createEnumParser("on", "off"),
    events: createEnumParser("off", "websocket", "webhook"),
  };

/** Returns the name of a setting for error messages: `maxRisk` of the platform `acme` is `ACME_MAX_RISK`. */
export function getSettingName(profile: ProviderProfile, key: string): string {
  return profile.getSettingName?.(key) ?? `${profile.name}_${key.replace(/(?<=[a-z])(?=[A-Z])/g, "_")}`.toUpperCase();
}

type SettingOptions = UnknownRecord & Pick<AppSettings, "login" | "retriever">;

/** Validates the settings in `options`, and applies the defaults. */
export function readSettings(profile: ProviderProfile, options: SettingOptions): AppSettings {
  const { login, retriever } = options;
  const explicitSettings = Object.entries(SETTING_PARSERS)
    .map(([key, parse]) => [key, readSetting<unknown>(getSettingName(profile, key), options[key], parse)])
    .filter(([, value]) => value !== undefined);
  return {
    baseUrl: profile.baseUrl ?? "",
    tools: ["@default"],
    writeTools: [],
    maxRisk: "write",
    approval: "ask",
    identities: login ? ["user", "tenant"] : ["tenant"],
    expose: "auto",
    timeZone: profile.timeZone ?? Temporal.Now.timeZoneId(),
    language: profile.getDefaultLanguage?.(String(options.baseUrl ?? profile.baseUrl)) ?? "zh",
    fetchHosts: [],
    contentScan: "warn",
    maxResultChars: 20_000,
    timeoutSeconds: 50,
    pacing: "on",
    events: "off",
    login,
    retriever,
    ...Object.fromEntries(explicitSettings),
  };
}

/** Splits a platform app's options into credentials and settings. Throws a `ConfigError` for an invalid option. */
export function readAppOptions(
  profile: Profile,
  options: SettingOptions,
): { settings: AppSettings; credentials: Credentials } {
  const validKeys = [...Object.keys(SETTING_PARSERS), ...Object.keys(profile.credentials), "login", "retriever"];
  const unknownKey = Object.keys(options).find((key) => !validKeys.includes(key));
  if (unknownKey) {
    throw new ConfigError(
      `"${unknownKey}" is not an option of a ${profile.title} app. ${suggestName(unknownKey, validKeys)}`,
    );
  }
  const credentials = Object.entries(profile.credentials).map(([key, { optional }]) => {
    const value = readSetting(getSettingName(profile, key), options[key], String);
    if (value || optional) return [key, value];
    throw new ConfigError(`${getSettingName(profile, key)} is not set. Set it, or try the demo, which needs no app.`);
  });
  const settings = readSettings(profile, options);
  if (settings.events !== "off" && !profile.events) {
    throw new ConfigError(
      `${getSettingName(profile, "events")} is "${settings.events}", but ${profile.title} events are not supported.`,
    );
  }
  return { settings, credentials: Object.fromEntries(credentials) };
}

/** Reads an app's options from `env`, without validating them. */
export function optionsFromEnv(profile: Profile, env: Env): Record<string, unknown> {
  const keys = [...Object.keys(SETTING_PARSERS), ...Object.keys(profile.credentials)];
  const name = getSettingName(profile, "userAccessToken");
  const token = readSetting(name, env[name], String);
  const signInHint = `The operator must set ${name} to a new token, and restart the server.`;
  const login: UserLogin | undefined = token
    ? { id: name, token: () => Promise.resolve(token), signInHint }
    : undefined;
  return { ...Object.fromEntries(keys.map((key) => [key, env[getSettingName(profile, key)]])), login };
}
