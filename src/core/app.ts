import {
  type EndpointSpec,
  getDomain,
  type Registry,
  type ToolMetadata,
  type ToolSpec,
  toWireName,
} from "../declaration/compiled.ts";
import type { ApiRequest, Credentials, Profile } from "../declaration/profile.ts";
import { Pacer } from "../http/pacer.ts";
import { Transport } from "../http/transport.ts";
import { parseArguments } from "../pipeline/arguments.ts";
import type { UnknownRecord } from "../utils/json.ts";
import type { Fetch } from "../utils/types.ts";
import { createErrorFactory, type ToolError } from "./errors.ts";
import type { EventHub, EventHubOptions, EventSocket } from "./event_hub.ts";
import type { LoadedTool, Platform, SendOptions, ToolMatch, ToolProvider } from "./provider.ts";
import { findExclusion, listEnabledTools } from "./selection.ts";
import { type AppSettings, readAppOptions } from "./settings.ts";
import type { Store } from "./store.ts";

/** An app's credentials, any of its settings, and the options that only code can supply. */
export type AppOptions<Keys extends object = Credentials> = Keys & Partial<AppSettings> & {
  /** Replaces the global `fetch`. */
  fetch?: Fetch;
  /** Replaces the global `WebSocket` for the long connection. */
  createWebSocket?: (url: string) => EventSocket;
  /** Tools that are disabled whatever the settings say, by name, each with the error that a call returns. */
  unavailableTools?: ReadonlyMap<string, ToolError>;
};

const importTimeCodecs = (): Promise<typeof import("../handler/time/codec.ts")> => import("../handler/time/codec.ts");

const BUILT_IN_CODE: Record<string, () => Promise<unknown>> = {
  "Codec:time": async () => (await importTimeCodecs()).timeCodec,
  "View:Millis": async () => (await importTimeCodecs()).millisecondsView,
  "View:Seconds": async () => (await importTimeCodecs()).secondsView,
};

/** One app of one platform: its credentials, its settings, and the tools that they enable. */
export class App<Types = unknown> implements ToolProvider<Types> {
  /** The generated `ToolTypes`, for the compiler. It does not exist at run time. */
  declare readonly types?: Types;
  /** The credential that identifies the app, such as its app id. */
  readonly id: string;
  /** The platform's profile. */
  readonly profile: Profile;
  /** The platform's generated tools. */
  readonly registry: Registry;
  /** Validated, with defaults applied. */
  readonly settings: AppSettings;
  /** The app's id and secrets. */
  readonly credentials: Credentials;
  /** The values of the secret credentials. */
  readonly secrets: readonly string[];
  /** All of the platform's tools, enabled or not. */
  readonly tools: Readonly<Record<string, ToolMetadata>>;
  /** The names of the enabled tools, sorted. */
  readonly enabled: ReadonlySet<string>;
  /** One line of instructions for each domain. */
  readonly routing: Readonly<Record<string, string>>;
  /** The `fetch` option. */
  readonly fetch?: Fetch;
  /** The `createWebSocket` option. */
  readonly createWebSocket?: (url: string) => EventSocket;
  readonly #transport: Transport;
  readonly #unavailableTools?: ReadonlyMap<string, ToolError>;
  readonly #namesByWireName: ReadonlyMap<string, string>;
  readonly #loadedTools = new Map<string, LoadedTool>();
  readonly #eventHubs = new Map<Store, EventHub>();

  /** Throws a `ConfigError` that names the first invalid option. */
  constructor(
    { profile, registry }: Platform,
    { fetch, createWebSocket, unavailableTools, ...options }: AppOptions<object> | AppOptions<UnknownRecord>,
  ) {
    const { settings, credentials } = readAppOptions(profile, options);
    const getCredentials = (role: string): string[] =>
      Object.entries(credentials).flatMap(([key, value]) => profile.credentials[key].role === role && value || []);
    [this.id] = getCredentials("id");
    this.profile = profile;
    this.registry = registry;
    this.settings = settings;
    this.credentials = credentials;
    this.secrets = getCredentials("secret");
    this.tools = registry.contracts;
    this.enabled = new Set(listEnabledTools(this.tools, this).filter((name) => !unavailableTools?.has(name)));
    this.#unavailableTools = unavailableTools;
    this.routing = registry.routing;
    this.fetch = fetch;
    this.createWebSocket = createWebSocket;
    const pacer = settings.pacing === "on" ? new Pacer() : undefined;
    this.#transport = new Transport({ profile, credentials, baseUrl: settings.baseUrl, fetch }, pacer);
    this.#namesByWireName = new Map(Object.keys(this.tools).map((name) => [toWireName(name), name]));
  }

  /** Matches a dotted name or a wire name. A tool whose `needs` option is unset does not exist. */
  findTool(requestedName: string): ToolMatch | undefined {
    const name = this.#namesByWireName.get(requestedName) ?? requestedName;
    const metadata = Object.hasOwn(this.tools, name) ? this.tools[name] : undefined;
    return metadata && (!metadata.needs || this.settings[metadata.needs]) ? { name, metadata } : undefined;
  }

  /** Returns an error that names the setting which disables the tool, if one does. */
  getDisabledError(name: string): ToolError | undefined {
    if (this.enabled.has(name)) return;
    if (this.#unavailableTools?.has(name)) return this.#unavailableTools.get(name);
    // Only a journal tool can be disabled without an exclusion of its own.
    const exclusion = findExclusion(name, this.tools[name], this) ??
      { subtype: "write_not_allowed", requiredChange: "enable a write tool" } as const;
    const hint = `To enable it, the operator must ${exclusion.requiredChange}.`;
    return createErrorFactory("policy", exclusion.subtype)(`${name} is not enabled.`, hint);
  }

  /** Signs, paces and sends one request with retries, outside the pipeline. Returns the response's data. */
  send(endpoint: EndpointSpec, request: ApiRequest, options: SendOptions): Promise<unknown> {
    return this.#transport.send(endpoint, request, options);
  }

  /**
   * Returns the app's events in `options.store`, or undefined if they are off. It sends no request.
   * @internal
   */
  async getEventHub(options: EventHubOptions): Promise<EventHub | undefined> {
    if (this.settings.events === "off") return;
    const { AppEventHub } = await import("../events/hub.ts");
    const protocol = await this.profile.events!.loadProtocol();
    if (!this.#eventHubs.has(options.store)) {
      this.#eventHubs.set(options.store, new AppEventHub(this, protocol, options));
    }
    return this.#eventHubs.get(options.store);
  }

  /** Closes the long connection for events. A later wait reopens it. */
  async close(): Promise<void> {
    await Promise.all(this.#eventHubs.values().map((hub) => hub.close()));
  }

  /** Loads a tool's declaration, without its code. */
  async loadToolSpec(name: string): Promise<ToolSpec> {
    return this.registry.listed?.[name] ?? (await this.registry.domains[getDomain(name)]()).default.tools[name];
  }

  /** Loads a tool with its code, which is imported on first use. */
  async resolveTool(name: string): Promise<LoadedTool> {
    const cachedTool = this.#loadedTools.get(name);
    if (cachedTool) return cachedTool;
    const { tools, endpoints, code } = (await this.registry.domains[getDomain(name)]()).default;
    const spec = tools[name];
    const codeEntries = spec.uses.map(async (key) => {
      const importCode = code[key] ?? BUILT_IN_CODE[key] ?? (await this.registry.shared()).code[key];
      return [key, await importCode()];
    });
    const tool: LoadedTool = {
      spec,
      endpoints,
      code: Object.fromEntries(await Promise.all(codeEntries)),
      parseArguments: (input) => parseArguments(input, spec),
      send: (endpoint, request, options) => this.send(endpoint, request, options),
    };
    this.#loadedTools.set(name, tool);
    return tool;
  }
}
