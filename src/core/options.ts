import type { Identity, Risk } from "../declaration/tools.ts";
import type { UnknownRecord } from "../utils/json.ts";
import { type ApprovalChannel, readApprovalWaitMs } from "./approval_channel.ts";
import type { ToolProvider } from "./provider.ts";
import type { Caller } from "./caller.ts";
import type { CallbackHandler } from "./event_hub.ts";
import type { FileSystem } from "./file_system.ts";
import type { MaybePromise } from "../utils/types.ts";
import type { ApprovalQuestion, ResultState } from "./result.ts";
import { createEnumParser, createRangeParser, type Env, readSetting } from "./settings.ts";
import type { Store } from "./store.ts";

/** A call, as passed to the host's hooks. */
export interface CallInfo {
  /** The tool's dotted name. For a dispatched call, it is the target tool and not the dispatcher. */
  tool: string;
  /** The tool's risk. */
  risk: Risk;
  /** The app's id. */
  app: string;
  /** The authenticated caller. */
  caller: Caller;
  /** The identity that the call acts as. */
  identity: Identity;
  /** Validated and normalized. Names and links are not yet resolved. */
  args: UnknownRecord;
}

/** The audit record of one call. It never contains arguments or content. */
export interface AuditRecord {
  /** Incremented when the meaning of a field changes. */
  version: 1;
  /** The call's start time, in ISO 8601. */
  time: string;
  /** The tool's dotted name, or the truncated requested name if the tool is unknown. */
  tool: string;
  /** The caller's id. */
  caller?: string;
  /** The app's id. Absent if the call failed before an app was selected. */
  app?: string;
  /** The identity that the call acted as. Absent if the call failed before one was selected. */
  identity?: Identity;
  /** The tool's risk. */
  risk?: Risk;
  /** The result's state, or `denied` if policy rejected the call, or `declined` if the user did. */
  outcome: ResultState | "denied" | "declined";
  /** The category and subtype. */
  error?: string;
  /** Whether `dry_run` was set. */
  dryRun: boolean;
  /** The source of a write's approval: the user, or the client's own prompt. */
  approvedBy?: "person" | "host";
  /** The id of the write in the caller's journal. */
  writeId?: string;
  /** The SHA-256 of the executed plan's requests and preconditions. */
  planDigest?: string;
  /** The SHA-256 of the arguments. */
  digest: string;
  /** The number of upstream requests, including retries. */
  requests: number;
  /** The number of writes that are known to have been applied. */
  writes: number;
  /** The call's duration, including any wait for an `approve` callback. */
  durationMs: number;
}

/** Asks the user to approve a write. Only `true` approves. */
export type Approver = (question: ApprovalQuestion, call: CallInfo) => MaybePromise<boolean>;

/** A toolkit's apps, and the policy, hooks and store that they share. */
export interface ToolkitOptions {
  /** At least one. If several are of one platform, each caller must select one in `caller.apps`. */
  apps: readonly ToolProvider[];
  /**
   * Runs before approval and before any token is fetched. Only `true` allows the call; a string is the denial reason.
   */
  authorize?: (call: CallInfo) => MaybePromise<boolean | string>;
  /** Called for each write. Without it or another approval channel, writes are rejected. */
  approve?: Approver;
  /**
   * The approval page, used for calls with no other approval channel, or for every call if `always` is set. The first
   * call returns the link at once, and a repeated call waits up to `waitMs`, 0 by default, for the decision.
   */
  approvalPage?: { url(ticket: string): string; always?: boolean; waitMs?: number };
  /** The maximum time that a call waits for a click on an approval card. 45,000 by default. */
  approvalWaitMs?: number;
  /**
   * The host's channels, in order, for calls with no callback, elicitation or approval page.
   * @internal
   */
  approvalChannels?: readonly ApprovalChannel[];
  /**
   * Answer the callbacks that an app's event source receives, such as a click on an approval card.
   * @internal
   */
  callbackHandlers?: readonly CallbackHandler[];
  /** Transforms a result's data, or each item of a list, before redaction. Returning undefined drops an item. */
  shape?: (data: UnknownRecord, call: CallInfo) => MaybePromise<UnknownRecord | undefined>;
  /** Called with one record per call. An error in it does not fail the call. */
  audit?: (record: AuditRecord) => MaybePromise<void>;
  /**
   * Called with errors whose details the model must not see, such as a hook's exception. `console.error` by default.
   */
  onError?: (message: string) => void;
  /** Stores approvals, locks, the journal and counters. In memory by default; instances that serve the same callers must share it. */
  store?: Store;
  /** Lets the tools of every caller read and save local files. None by default. */
  fileSystem?: FileSystem;
  /** The maximum calls per minute for one caller, or 0 for no limit. 600 by default. */
  rateLimit?: number;
  /** The maximum concurrent calls for one caller. Further calls wait. 32 by default. */
  concurrency?: number;
  /** The maximum calls per `caller.turn`, or 0 for no limit. 50 by default. */
  callsPerTurn?: number;
  /** Masks phone numbers in results. Off by default, since masked text cannot be edited and written back. */
  maskPhones?: boolean;
  /** Emits spans and metrics through the OpenTelemetry API. */
  telemetry?: boolean;
  /**
   * For a host without worker threads, such as Cloudflare Workers: returns the compiled `quickjs-wasi/quickjs.wasm`.
   * Scripts then run on the host's own thread, with lower limits.
   */
  loadQuickJs?: () => Promise<WebAssembly.Module>;
  /** Additional strings to redact from results. */
  secrets?: readonly string[];
  /** Returns the current time in epoch milliseconds. `Date.now` by default. */
  now?: () => number;
}

/** The options of one call. */
export interface CallOptions {
  /** The process's local user by default. */
  caller?: Caller;
  /** Cancels the call and its in-flight request. */
  signal?: AbortSignal;
  /** Aborts if the result cannot be delivered. The call continues, and repeating a write then returns its result. */
  disconnectSignal?: AbortSignal;
  /** Awaited before each write request that can be cancelled, for a host that polls for that. It may abort `signal`. */
  pollCancellation?: () => Promise<void>;
  /** Called during pagination with the number of items fetched so far. */
  onProgress?: (itemCount: number) => void;
  /** Overrides the toolkit's `approve`. With `"later"`, the call returns a `waiting` result with `approval` set. */
  approve?: Approver | "later";
  /**
   * The user's decision on a `waiting` call. The name and arguments must be the same as in that call. `dismissed` means
   * that the prompt was closed without a decision.
   */
  answer?: { ticket: string; approved: boolean; dismissed?: boolean };
}

/** The limits on each caller. */
export type CallLimits = Record<"rateLimit" | "concurrency" | "callsPerTurn", number>;

/** Validates the limits in `options`, and applies the defaults. */
export function readLimits(options: ToolkitOptions): CallLimits {
  return {
    rateLimit: readSetting("MCP_RATE_LIMIT", options.rateLimit, createRangeParser(0, 1e9)) ?? 600,
    concurrency: readSetting("MCP_CONCURRENCY", options.concurrency, createRangeParser(1, 10_000)) ?? 32,
    callsPerTurn: readSetting("callsPerTurn", options.callsPerTurn, createRangeParser(0, 1e9)) ?? 50,
  };
}

/** Whether the boolean environment variable `name` is true. */
export function isFlagEnabled(env: Env, name: string): boolean {
  const value = readSetting(name, env[name], createEnumParser("true", "1", "on", "false", "0", "off"));
  return value === "true" || value === "1" || value === "on";
}

/** Reads the toolkit's options from `env`. */
export function readToolkitOptions(env: Env): Omit<ToolkitOptions, "apps"> {
  return {
    rateLimit: env.MCP_RATE_LIMIT as number | undefined,
    concurrency: env.MCP_CONCURRENCY as number | undefined,
    approvalWaitMs: readApprovalWaitMs(env),
    maskPhones: isFlagEnabled(env, "MCP_MASK_PHONES"),
    telemetry: isFlagEnabled(env, "MCP_TELEMETRY"),
    // Log to stderr, because the stdio transport uses stdout.
    audit: isFlagEnabled(env, "MCP_AUDIT") ? (record) => console.error(JSON.stringify(record)) : undefined,
    secrets: typeof env.MCP_AUTH_TOKEN === "string" ? [env.MCP_AUTH_TOKEN.trim()] : [],
  };
}

/** The options of `Toolkit.events`. */
export interface EventStreamOptions extends Pick<CallOptions, "caller"> {
  /** Ends the stream. */
  signal?: AbortSignal;
  /** Receives each warning, such as from the content scan, and each transient failure before it is retried. */
  onTip?: (text: string) => void;
}
