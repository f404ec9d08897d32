import { type ToolSpec, toWireName } from "../declaration/compiled.ts";
import type { Caller } from "./caller.ts";
import { Pipeline } from "../pipeline/pipeline.ts";
import { ConfigError } from "./errors.ts";
import type { EventHub, EventHubOptions } from "./event_hub.ts";
import type { CallOptions, EventStreamOptions, ToolkitOptions } from "./options.ts";
import type { ToolProvider } from "./provider.ts";
import type { ToolResult } from "./result.ts";
import { createMemoryStore } from "../storage/memory.ts";
import type { Store } from "./store.ts";
import type { CallParameters, EventFilter, ToolkitEvent, ToolName, ToolOutput } from "./tool_types.ts";

/** The default caller: the process's local user. */
export const LOCAL_CALLER: Caller = { id: "local" };

/** A dynamic tool can have any name in `domain`, so no static tool's wire name may start with that prefix. */
function checkDynamicDomain(domain: string, providers: readonly ToolProvider[]): void {
  const conflictingName = providers.flatMap(({ tools }) => Object.keys(tools))
    .find((name) => toWireName(name).startsWith(`${domain}_`));
  if (conflictingName) {
    throw new ConfigError(`The prefix "${domain}" is taken by the tool ${conflictingName}. Choose another.`);
  }
}

function checkProviders(providers: readonly ToolProvider[]): void {
  if (providers.length === 0) throw new ConfigError("A toolkit needs at least one app.");
  for (const [index, { id, profile, enabled, dynamicDomain }] of providers.entries()) {
    if (dynamicDomain) checkDynamicDomain(dynamicDomain, providers);
    for (const other of providers.slice(0, index)) {
      if (other.id === id) throw new ConfigError(`The app ${id} is given twice.`);
      const sharedName = other.profile !== profile && [...enabled].find((name) => name in other.tools);
      if (sharedName) {
        throw new ConfigError(`${profile.title} and ${other.profile.title} both have a tool ${sharedName}.`);
      }
    }
  }
}

/** Serves the enabled tools of `Apps` through one pipeline. Construction sends no request. */
export class Toolkit<const Apps extends readonly ToolProvider[] = readonly ToolProvider[]> {
  /** The apps that it serves. */
  readonly apps: Apps;
  /** Stores pending approvals and rate-limit counters. */
  readonly store: Store;
  readonly #pipeline: Pipeline;
  readonly #approvalChannels: ToolkitOptions["approvalChannels"];
  readonly #eventHubOptions: EventHubOptions;
  /** Ends the running event iterators. The first iterator after `close` creates a new one. */
  #closeController?: AbortController;

  /** Throws a `ConfigError` that names the first invalid option. */
  constructor(options: Omit<ToolkitOptions, "apps"> & { apps: Apps }) {
    checkProviders(options.apps);
    this.apps = options.apps;
    this.store = options.store ?? createMemoryStore(options.now);
    this.#approvalChannels = options.approvalChannels;
    this.#pipeline = new Pipeline({ ...options, store: this.store });
    const { callbackHandlers } = this.#pipeline.cardChannels;
    this.#eventHubOptions = { store: this.store, callbackHandlers, onError: options.onError };
  }

  /**
   * Returns the tools to list for a model, in a stable order. With more than 40, the less common ones are reached
   * through the search tool and two dispatchers.
   */
  list(caller: Caller = LOCAL_CALLER): Promise<ToolSpec[]> {
    return this.#pipeline.listTools(caller);
  }

  /** Returns system prompt text: one line for each domain in which `caller` has tools. */
  instructions(caller: Caller = LOCAL_CALLER): string {
    return this.#pipeline.getAvailableTools(caller).instructions;
  }

  /**
   * Whether the host must obtain user approval for a call. It does not run the tool or count toward rate limits, except
   * that with `approval: "host"` it runs a batch's `script`, to find the risk of its writes.
   */
  needsApproval(name: string, args?: unknown, caller: Caller = LOCAL_CALLER): Promise<boolean> {
    return this.#pipeline.needsApproval(name, args, caller);
  }

  /** Calls a tool, with its arguments and data typed by its name. It never throws: a failure is a result. */
  call<Own extends readonly ToolProvider[], Name extends ToolName<Own>>(
    // Typed through `this`, so that every toolkit stays assignable to a plain `Toolkit`.
    this: Toolkit<Own>,
    name: Name,
    ...[args, options]: CallParameters<Own, Name>
  ): Promise<ToolResult<ToolOutput<Own, Name>>> {
    return this.callUntyped(name, args, options) as Promise<ToolResult<ToolOutput<Own, Name>>>;
  }

  /** Like `call`, for model output: `name` is a dotted name or a wire name, and `args` is an object or its JSON. */
  callUntyped(name: string, args?: unknown, options: CallOptions = {}): Promise<ToolResult> {
    return this.#pipeline.callTool(name, args, { ...options, caller: options.caller ?? LOCAL_CALLER });
  }

  /**
   * Yields each event once and in order, from `filter.cursor` or else from the start of the iteration, until
   * `options.signal` aborts or the toolkit is closed. It calls the `wait_for_events` tool, retries transient failures,
   * and throws a `ToolError` for any other. To resume later, store the `cursor` of the last event that was handled.
   */
  async *events<Own extends readonly ToolProvider[]>(
    this: Toolkit<Own>,
    filter?: EventFilter<Own>,
    options: EventStreamOptions = {},
  ): AsyncGenerator<ToolkitEvent<Own>, void> {
    const { caller = LOCAL_CALLER } = options;
    this.#closeController ??= new AbortController();
    const signal = AbortSignal.any([this.#closeController.signal, ...options.signal ? [options.signal] : []]);
    const name =
      this.apps.flatMap(({ tools }) => Object.keys(tools).filter((name) => tools[name].role === "events"))[0];
    if (!name) throw new ConfigError("None of the toolkit's apps has events.");
    const { streamEvents } = await import("../pipeline/events/stream.ts");
    yield* streamEvents(
      (args, isNested) => this.#pipeline.callTool(name, args, { caller, signal, isNested }),
      filter ?? {},
      { ...options, signal },
    ) as AsyncGenerator<ToolkitEvent<Own>, void>;
  }

  /**
   * Returns the events of `app`, which is one of `apps`, or undefined if they are off.
   * @internal
   */
  async getEventHub(app: ToolProvider): Promise<EventHub | undefined> {
    return await app.getEventHub?.(this.#eventHubOptions);
  }

  /**
   * Opens the long connection of each app that has one, until `close`. A server calls it at start-up.
   * @internal
   */
  async connectEvents(): Promise<void> {
    await Promise.all(this.apps.map(async (app) => await (await this.getEventHub(app))?.connect()));
  }

  /**
   * Sets the signal that ends the waits for events and card clicks, for a server that finishes its calls before it exits.
   * @internal
   */
  setShutdownSignal(signal: AbortSignal): void {
    this.#pipeline.setShutdownSignal(signal);
  }

  /**
   * Ends the running `events` iterators, and closes the connections for events and to mounted servers, and the approval
   * channels. A later call reopens them.
   */
  async close(): Promise<void> {
    this.#closeController?.abort();
    this.#closeController = undefined;
    const resources = [...this.apps, ...this.#approvalChannels ?? [], this.#pipeline.cardChannels];
    await Promise.all(resources.map((resource) => resource.close?.()));
  }
}
