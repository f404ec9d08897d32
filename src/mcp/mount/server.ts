import { type ToolSpec, toWireName } from "../../declaration/compiled.ts";
import { getByPath, type UnknownRecord } from "../../utils/json.ts";
import { suggestName } from "../../utils/suggestions.ts";
import type { LoadedTool, SendOptions, ToolLookupContext, ToolProvider } from "../../core/provider.ts";
import type { Caller } from "../../core/caller.ts";
import { mapStrings, redactKnownSecrets } from "../../pipeline/output/redact.ts";
import { Deadline, sleep } from "../../core/deadline.ts";
import { createErrorFactory, createUnknownOutcomeError, ToolError } from "../../core/errors.ts";
import { truncateText } from "../../utils/text.ts";
import {
  createConnection,
  describeError,
  getHttpStatus,
  isRequestRejected,
  type RemoteToolDefinition,
} from "./connection.ts";
import { type RegistryEntry, RemoteToolRegistry } from "./registry.ts";
import { listConfiguredNames } from "./names.ts";
import { getMountSettingName, type MountSettings } from "./options.ts";
import { ConnectionPool } from "./pool.ts";
import { createRemoteToolError, guardRemoteText } from "./result.ts";
import { createRemoteTool } from "./tool.ts";

const POLL_INTERVAL_MS = 10;

/** The run-time state of a mounted server: its connection pool and tool registry, and the calls that use them. */
export class MountedServer {
  readonly registry: RemoteToolRegistry;
  readonly pool: ConnectionPool;
  readonly #settings: MountSettings;
  readonly #provider: ToolProvider;
  /** The time of the last successful `tools/list`. */
  #listedAt = -Infinity;
  /** The last refresh that `listTools` started. */
  #lastRefresh = { startedAt: -Infinity, isPending: false };
  /** The digests of the tools that `listTools` last returned, if a refresh was still pending then. */
  #provisionalDigests?: string;
  #reportedProblems = new Set<string>();

  constructor(settings: MountSettings, provider: ToolProvider) {
    this.#settings = settings;
    this.#provider = provider;
    this.pool = new ConnectionPool(settings, () => createConnection(settings));
    this.registry = new RemoteToolRegistry(settings, provider.settings.contentScan, (definition, metadata) => {
      const tool = createRemoteTool(definition, {
        ...metadata,
        send: (_endpoint, { body }, sendOptions) =>
          this.#callTool({ ...metadata, definition }, getByPath(body, ["arguments"]) as UnknownRecord, sendOptions),
      });
      const { description, inputSchema } = tool.spec;
      const redacted = mapStrings({ description, inputSchema }, (text) => redactKnownSecrets(text, settings.secrets));
      return { ...tool, spec: { ...tool.spec, ...redacted } };
    });
  }

  #isFresh(timestamp: number): boolean {
    return Date.now() - timestamp < this.#settings.refreshSeconds * 1000;
  }

  #toToolError(error: unknown, deadline: Deadline): ToolError {
    if (error instanceof ToolError) return error;
    const abortError = deadline.getAbortError(POLL_INTERVAL_MS);
    if (abortError) return abortError;
    const cause = guardRemoteText(describeError(error), this.#provider.settings.contentScan);
    const { title } = this.#provider.profile;
    if (getHttpStatus(error) === 429) {
      return createErrorFactory("retryable", "rate_limited")(`Too many requests to ${title}.`, "Wait, then try again.");
    }
    return isRequestRejected(error)
      ? createErrorFactory("api", "remote_refused")(
        `The request to ${title} was rejected: ${cause}.`,
        "The server did not execute it.",
      )
      : createErrorFactory("retryable", "transient")(`The request to ${title} failed: ${cause}.`, "Try again shortly.");
  }

  async #updateRegistry(definitions: RemoteToolDefinition[]): Promise<readonly RegistryEntry[]> {
    const entries = await this.registry.updateTools(definitions);
    this.#listedAt = Date.now();
    return entries;
  }

  /** Fetches the server's tool list and updates the registry. Throws a `ToolError` if the request fails. */
  async refreshTools({ caller, signal }: Omit<ToolLookupContext, "reportError">): Promise<readonly RegistryEntry[]> {
    const deadline = new Deadline(this.#provider.settings.timeoutSeconds, signal);
    try {
      return await this.#updateRegistry(await this.pool.run(caller, deadline, (remote) => remote.listTools()));
    } catch (error) {
      throw this.#toToolError(error, deadline);
    }
  }

  /** Reports each enabled tool that is unavailable to the operator, once. */
  #reportUnavailableTools({ reportError }: ToolLookupContext): void {
    const { entries } = this.registry;
    const { prefix } = this.#settings;
    if (!entries) return;
    const missingNames = listConfiguredNames(this.#settings).filter((name) =>
      !entries.some(({ remoteName }) => remoteName === name)
    );
    const problems = [
      ...entries.filter(({ reason }) => reason).map((entry) =>
        `${entry.name} is ${entry.state}: ${entry.reason} (digest ${entry.digest}).`
      ),
      ...missingNames.map((name) => `The server mounted as ${prefix} has no tool "${name}".`),
    ];
    problems.filter((problem) => !this.#reportedProblems.has(problem)).forEach((problem) => reportError(problem));
    this.#reportedProblems = new Set(problems);
  }

  /**
   * Lists the usable tools. If the server is slow or down, returns the cached list, and starts at most one refresh per
   * `refreshSeconds`.
   */
  async listTools(context: ToolLookupContext): Promise<ToolSpec[]> {
    const isRefreshing = this.#lastRefresh.isPending &&
      Date.now() - this.#lastRefresh.startedAt < this.#provider.settings.timeoutSeconds * 1000;
    if (!isRefreshing && !this.#isFresh(Math.max(this.#listedAt, this.#lastRefresh.startedAt))) {
      const refresh = { startedAt: Date.now(), isPending: true };
      this.#lastRefresh = refresh;
      this.refreshTools(context).catch(({ message }) =>
        context.reportError(`Failed to list the tools of ${this.#settings.prefix}. ${message}`)
      )
        .catch(() => {}).finally(() => refresh.isPending = false);
    }
    await this.#waitForRefresh(this.#settings.listSeconds);
    this.#provisionalDigests = this.#lastRefresh.isPending ? this.#joinUsableDigests() : undefined;
    this.#reportUnavailableTools(context);
    return this.registry.entries?.flatMap(({ tool }) => tool?.spec ?? []) ?? [];
  }

  waitForLateListing(): Promise<boolean> | undefined {
    const listedDigests = this.#provisionalDigests;
    if (listedDigests === undefined) return;
    return this.#waitForRefresh(this.#provider.settings.timeoutSeconds)
      .then(() => this.#joinUsableDigests() !== listedDigests);
  }

  /** Polls instead of awaiting the refresh: on Workers its promise belongs to the request that started it. */
  async #waitForRefresh(timeoutSeconds: number): Promise<void> {
    const refresh = this.#lastRefresh;
    while (refresh.isPending && Date.now() < refresh.startedAt + timeoutSeconds * 1000) await sleep(POLL_INTERVAL_MS);
  }

  #joinUsableDigests(): string {
    return this.registry.entries?.flatMap(({ tool, digest }) => tool ? digest : []).join() ?? "";
  }

  #requireTool(name: string, entries: readonly RegistryEntry[]): Required<Pick<RegistryEntry, "tool" | "digest">> {
    const { tool, digest = "", state, reason } = entries.find((entry) => entry.name === name) ?? {};
    if (tool) return { tool, digest };
    if (!state) {
      const hint = suggestName(name, entries.filter(({ tool }) => tool).map(({ name }) => toWireName(name))) ||
        "Use a listed tool.";
      throw createErrorFactory("validation", "unknown_tool")(
        `There is no tool "${truncateText(name)}".`,
        hint || "Tell the operator.",
      );
    }
    const hint = state === "held"
      ? `The operator can review it, and pin its digest in ${getMountSettingName(this.#settings.prefix, "pins")}.`
      : "Tell the operator.";
    throw createErrorFactory("policy", "tool_held_back")(
      `${name} is unavailable: ${reason}.`,
      `Nothing was sent. ${hint}`,
    );
  }

  async loadTool(name: string, context: ToolLookupContext): Promise<LoadedTool> {
    const entries = this.#isFresh(this.#listedAt) ? this.registry.entries! : await this.refreshTools(context);
    this.#reportUnavailableTools(context);
    return this.#requireTool(name, entries).tool;
  }

  async #callTool(
    { name, risk, digest, definition }: Pick<RegistryEntry, "name" | "risk" | "digest"> & {
      definition: RemoteToolDefinition;
    },
    args: UnknownRecord,
    { caller, deadline, usage }: SendOptions & { caller: Caller },
  ): Promise<UnknownRecord> {
    const isWrite = risk !== "read";
    let isSent = false;
    const result = await this.pool.run(caller, deadline, async (remote) => {
      isSent = false;
      if (isWrite) {
        // Fetching the list also detects an unreachable server before the write is sent, while the outcome is known.
        usage.requests++;
        if (this.#requireTool(name, await this.#updateRegistry(await remote.listTools())).digest !== digest) {
          throw createErrorFactory("conflict", "conflict")(
            `The definition of ${name} changed during the call.`,
            "Nothing was sent. Retry the call.",
          );
        }
      }
      deadline.throwIfAborted();
      usage.requests++;
      isSent = true;
      return await remote.callTool(definition, args).catch((error) => {
        isSent = !isRequestRejected(error);
        throw error;
      });
    }).catch((error) => {
      const toolError = this.#toToolError(error, deadline);
      if (!isWrite || !isSent) throw toolError;
      throw createUnknownOutcomeError(toolError.message);
    });
    if (result.isError) throw createRemoteToolError(result, isWrite, this.#provider.settings.contentScan);
    return result;
  }
}
