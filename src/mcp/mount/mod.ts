/**
 * Other MCP servers, mounted as apps whose tools run through the same pipeline.
 * @module
 */
import { ConfigError, createErrorFactory, type ToolError } from "../../core/errors.ts";
import type { LoadedTool, ToolLookupContext, ToolMatch, ToolProvider } from "../../core/provider.ts";
import { type AppSettings, type Env, readSettings } from "../../core/settings.ts";
import type { ToolMetadata, ToolSpec } from "../../declaration/compiled.ts";
import type { Credentials, ProviderProfile } from "../../declaration/profile.ts";
import { isRecord, parseJson, type UnknownRecord } from "../../utils/json.ts";
import { getConfiguredRisk } from "./names.ts";
import { getMountSettingName, type MountOptions, type MountSettings, parseMountOptions } from "./options.ts";
import type { MountedTool } from "./registry.ts";
import type { MountedServer } from "./server.ts";

export type { MountedTool, MountOptions };

const TOOL_NAME_PATTERN = /^([^._]+)[._]([\w-]{1,64})$/;

/** Another MCP server, as one of a toolkit's apps. The constructor sends no request and loads no MCP client. */
export class Mount implements ToolProvider {
  /** The `prefix` option. */
  readonly id: string;
  /** The `prefix` option, which is the domain of all of the server's tools. */
  readonly dynamicDomain: string;
  /** Names the server and its settings in messages. */
  readonly profile: ProviderProfile;
  /** The settings that the pipeline reads, with defaults applied. */
  readonly settings: AppSettings;
  /** The values of `headers`, of the query in `url`, and of `secrets`. */
  readonly secrets: readonly string[];
  /** The `description` option, by prefix. */
  readonly routing: Readonly<Record<string, string>>;
  /** Empty: a mount authenticates with `headers`. */
  readonly credentials: Credentials = {};
  /** Empty: all of a mount's tools are discovered at run time. */
  readonly tools: Readonly<Record<string, ToolMetadata>> = {};
  /** Empty, like `tools`. */
  readonly enabled: ReadonlySet<string> = new Set();
  readonly #options: MountSettings;
  #server?: MountedServer;

  /** Throws a `ConfigError` that names the first invalid option. */
  constructor(options: MountOptions) {
    this.#options = parseMountOptions(options);
    const { prefix, description, secrets, appSettings } = this.#options;
    this.id = prefix;
    this.dynamicDomain = prefix;
    this.profile = {
      name: prefix,
      title: `the mounted server "${prefix}"`,
      getSettingName: (key) => getMountSettingName(prefix, key),
      targetFields: [],
    };
    this.settings = readSettings(this.profile, appSettings);
    this.secrets = secrets;
    this.routing = description ? { [prefix]: description } : {};
  }

  /** Matches any name under the prefix, because the server's list is not known without a request. */
  findTool(requestedName: string): ToolMatch | undefined {
    const [, prefix, remoteName] = TOOL_NAME_PATTERN.exec(requestedName) ?? [];
    if (prefix !== this.id) return;
    const name = `${prefix}.${remoteName}`;
    return { name, metadata: { risk: getConfiguredRisk(name, this.#options) ?? "write", identities: ["tenant"] } };
  }

  /** Returns an error unless `readTools`, `writeTools` or `highRiskTools` enables the tool. */
  getDisabledError(name: string): ToolError | undefined {
    if (getConfiguredRisk(name, this.#options)) return;
    const setting = getMountSettingName(this.id, "writeTools");
    const hint = `The operator must add it to ${setting}, or to readTools if it is read-only.`;
    return createErrorFactory("policy", "write_not_allowed")(`${name} is not enabled.`, hint);
  }

  /** Lists the server's enabled tools. If none is enabled, the server is not contacted. */
  async listDynamicTools(context: ToolLookupContext): Promise<ToolSpec[]> {
    const { readTools, writeTools, highRiskTools } = this.#options;
    if (readTools.length + writeTools.length + highRiskTools.length === 0) return [];
    return await (await this.#loadServer()).listTools(context);
  }

  /** Returns a promise if the last list was returned before the server had responded. True means that it has changed. */
  waitForLateListing(): Promise<boolean> | undefined {
    return this.#server?.waitForLateListing();
  }

  /** Loads a tool from the server's list, which is refreshed after `refreshSeconds`. */
  async resolveTool(name: string, context: ToolLookupContext): Promise<LoadedTool> {
    return await (await this.#loadServer()).loadTool(name, context);
  }

  /** Fetches all of the server's tools, with their digests. Throws a `ToolError` if the request fails. */
  async inspect(): Promise<MountedTool[]> {
    const entries = await (await this.#loadServer()).refreshTools({ caller: { id: "operator" } });
    return entries.map(({ tool: _, ...entry }) => structuredClone(entry));
  }

  /** Accepts only the definition with this `digest`, until the process ends. Use the `pins` option to persist it. */
  async accept(remoteName: string, digest: string): Promise<void> {
    (await this.#loadServer()).registry.acceptDigest(remoteName, digest);
  }

  /** Closes the connections to the server. A later call reconnects. */
  async close(): Promise<void> {
    await this.#server?.pool.close();
  }

  async #loadServer(): Promise<MountedServer> {
    const { MountedServer } = await import("./server.ts");
    return this.#server ??= new MountedServer(this.#options, this);
  }
}

/** Converts one entry of `MCP_MOUNTS` to options. A host supplies its own to support more transports. */
export type MountOptionsParser = (entry: UnknownRecord & { prefix: string }) => MountOptions;

const parseHttpMountOptions: MountOptionsParser = (entry) => {
  if (!("command" in entry)) return entry;
  throw new ConfigError(
    `${getMountSettingName(entry.prefix, "command")} requires a host that can spawn a process. Set url instead.`,
  );
};

/**
 * Creates a `Mount` for each entry of `MCP_MOUNTS`, a JSON object that maps prefixes to options.
 * `defaults` applies to each option that an entry omits.
 */
export function mountsFromEnv(
  { MCP_MOUNTS: setting }: Env,
  parseOptions: MountOptionsParser = parseHttpMountOptions,
  defaults: Partial<MountOptions> = {},
): Mount[] {
  const entries = typeof setting === "string" ? parseJson(setting.trim() || "{}") : setting ?? {};
  if (!isRecord(entries) || !Object.values(entries).every(isRecord)) {
    throw new ConfigError('MCP_MOUNTS must be JSON, with an object for each prefix: {"crm": {"url": "…"}}.');
  }
  return Object.entries(entries).map(([prefix, entry]) =>
    new Mount(parseOptions({ ...defaults, ...entry as UnknownRecord, prefix }))
  );
}
