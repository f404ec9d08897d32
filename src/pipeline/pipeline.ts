import { LruCache } from "../utils/lru_cache.ts";
import { type AvailableTools, getAvailableTools } from "../core/available_tools.ts";
import type { Caller } from "../core/caller.ts";
import { readLimits, type ToolkitOptions } from "../core/options.ts";
import type { ToolResult } from "../core/result.ts";
import { isAllowedForCaller } from "../core/selection.ts";
import { KeyedSemaphore } from "../core/semaphore.ts";
import type { Store } from "../core/store.ts";
import type { ToolSpec } from "../declaration/compiled.ts";
import { truncateText } from "../utils/text.ts";
import { auditCall, type AuditedResult } from "./audit.ts";
import type { RequestOptions, ToolkitContext, ToolRequest } from "./context.ts";
import { formatErrorResult } from "./output/failures.ts";
import { redactLikelySecrets } from "./output/redact.ts";
import { ADMISSION_STEPS, AUTHORIZATION_STEPS, CALL_STEPS } from "./steps.ts";
import { requiresApproval } from "./writes/approval_rules.ts";
import { CardChannels } from "./writes/cards/registry.ts";

/** Each running script has its own heap, and a host without threads has little memory. Further scripts wait. */
const MAX_SCRIPTS_PER_CALLER = { threads: 4, inline: 1 };

const admitNestedCall: ToolkitContext["admitNestedCall"] = async (outer, request) => {
  const nested = { ...outer, dispatcher: undefined, requiredIdentity: undefined, ...request, isNested: true };
  return Object.assign(await AUTHORIZATION_STEPS.run(nested), { deadline: outer.deadline });
};

/** Runs a toolkit's calls through the steps in `steps.ts`, and holds the state that they share. */
export class Pipeline {
  readonly cardChannels: CardChannels;
  readonly #toolkit: ToolkitContext;
  readonly #secrets: readonly string[];
  readonly #availableToolsCache = new LruCache<AvailableTools>(100);

  constructor(options: ToolkitOptions & { store: Store }) {
    const limits = readLimits(options);
    this.#secrets = [...options.secrets ?? [], ...options.apps.flatMap(({ secrets }) => secrets)];
    this.cardChannels = new CardChannels(
      options,
      (error) => this.#reportError(`Approval card: ${error}`, this.#secrets),
      () => this.#toolkit.shutdownSignal?.aborted === true,
    );
    this.#toolkit = {
      ...options,
      ...limits,
      cardChannels: this.cardChannels,
      callbackHandlers: this.cardChannels.callbackHandlers,
      semaphore: new KeyedSemaphore(limits.concurrency),
      scriptSemaphore: new KeyedSemaphore(MAX_SCRIPTS_PER_CALLER[options.loadQuickJs ? "inline" : "threads"]),
      tokenPatterns: [...new Set(options.apps.flatMap(({ profile }) => profile.tokenPatterns ?? []))],
      getAvailableTools: (caller) => this.getAvailableTools(caller),
      admitNestedCall,
      callFromScript: (name, input, options) => this.callTool(name, input, options),
      switchIdentity: async (call, requiredIdentity) =>
        requiredIdentity === call.identity
          ? call
          : await admitNestedCall(call, { name: call.name, input: call.args, requiredIdentity }),
    };
  }

  setShutdownSignal(signal: AbortSignal): void {
    this.#toolkit.shutdownSignal = signal;
  }

  /** Cached by the caller's restrictions, because the result depends on nothing else. */
  getAvailableTools(caller: Caller): AvailableTools {
    const key = JSON.stringify([caller.apps, caller.tools, caller.maxRisk]);
    const cache = this.#availableToolsCache;
    if (!cache.get(key)) cache.set(key, getAvailableTools(caller, this.#toolkit.apps));
    return cache.get(key)!;
  }

  /** Returns the static tools, then the dynamic ones, which do not count toward the listing limit. */
  async listTools(caller: Caller): Promise<ToolSpec[]> {
    const { listed, providers } = this.getAvailableTools(caller);
    const context = { caller, reportError: (problem: unknown) => this.#reportError(String(problem), this.#secrets) };
    const [staticTools, dynamicTools] = await Promise.all([
      Promise.all([...listed].map(([name, provider]) => provider.loadToolSpec!(name))),
      Promise.all(providers.map((provider) => provider.listDynamicTools?.(context) ?? [])),
    ]);
    return [...staticTools, ...dynamicTools.flat().filter((spec) => isAllowedForCaller(caller, spec.name, spec))];
  }

  async callTool(name: string, input: unknown, options: RequestOptions): Promise<ToolResult> {
    const runCall = async (): Promise<AuditedResult> => {
      const request = this.#createRequest(name, input, options);
      const result = await CALL_STEPS.run(request)
        .then(({ result }) => result, (error) => formatErrorResult(error, request));
      return await auditCall(request, result);
    };
    const audited = this.#toolkit.telemetry ? (await import("./telemetry.ts")).traceCall(runCall) : runCall();
    return (await audited).result;
  }

  /** Returns false if the approval page handles every approval, or if the call would be rejected before approval. */
  async needsApproval(name: string, input: unknown, caller: Caller): Promise<boolean> {
    if (this.#toolkit.approvalPage?.always) return false;
    // The call itself reports any error that persists.
    const request = { ...this.#createRequest(name, input, { caller }), reportError: () => {} };
    try {
      const call = await ADMISSION_STEPS.run(request);
      if (call.metadata.role !== "batch" && call.metadata.role !== "undo") return requiresApproval(call);
      // The nested calls decide. The `authorize` hook must see only real calls.
      const toolkit = { ...this.#toolkit, authorize: undefined };
      const outer = await AUTHORIZATION_STEPS.run({ ...request, toolkit, isNested: true });
      return await (await import("./writes/run_write.ts")).needsNestedApproval(outer);
    } catch {
      return false;
    }
  }

  #createRequest(name: string, input: unknown, options: RequestOptions): ToolRequest {
    const toolkit = this.#toolkit;
    const { caller, signal, disconnectSignal, pollCancellation, onProgress, answer, approve = toolkit.approve } =
      options;
    const secrets = new Set(this.#secrets);
    return {
      toolkit,
      name,
      input,
      caller,
      signal,
      disconnectSignal,
      pollCancellation,
      onProgress,
      answer,
      approve,
      script: options.script,
      isNested: options.isNested,
      secrets,
      startedAt: (toolkit.now ?? Date.now)(),
      usage: { requests: 0, writes: 0 },
      reportError: (error) =>
        this.#reportError(`${truncateText(name)}: ${error instanceof Error ? error.stack : error}`, secrets),
    };
  }

  #reportError(message: string, secrets: Iterable<string>): void {
    const { onError = console.error, tokenPatterns } = this.#toolkit;
    try {
      onError(redactLikelySecrets(message, secrets, tokenPatterns));
    } catch {
      // An error in the logger cannot be reported, and must not hide the outcome of a write.
    }
  }
}
