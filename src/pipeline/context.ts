/**
 * The state that the pipeline's steps share.
 * @module
 */
import type { ApprovalChannel, ApprovalOutcome } from "../core/approval_channel.ts";
import type { AvailableTools } from "../core/available_tools.ts";
import type { Caller, UserLogin } from "../core/caller.ts";
import type { Deadline } from "../core/deadline.ts";
import type { ToolError } from "../core/errors.ts";
import type { AuditRecord, CallInfo, CallLimits, CallOptions, ToolkitOptions } from "../core/options.ts";
import type { WriteStep } from "../core/plan.ts";
import type { LoadedTool, SendOptions, ToolProvider } from "../core/provider.ts";
import type { ResultImage, ToolResult } from "../core/result.ts";
import type { KeyedSemaphore } from "../core/semaphore.ts";
import type { Store } from "../core/store.ts";
import type { ToolMetadata, ToolSpec } from "../declaration/compiled.ts";
import type { Identity } from "../declaration/tools.ts";
import type { PreviewValue } from "../handler/plan.ts";
import type { UnknownRecord } from "../utils/json.ts";

/** An app's approval card channel. */
export interface GuardedApprovalChannel extends ApprovalChannel {
  /** Throws if one of `steps` edits, recalls or forwards an approval card. */
  checkSteps(steps: readonly WriteStep[]): Promise<void>;
}

/** The toolkit's options with defaults applied, and the state that all of its calls share. */
export interface ToolkitContext extends Omit<ToolkitOptions, keyof CallLimits>, CallLimits {
  store: Store;
  cardChannels: { getChannel(app: ToolProvider | undefined): Promise<GuardedApprovalChannel | undefined> };
  /** Aborts when the server starts to shut down. It ends waits, and cancels no call. */
  shutdownSignal?: AbortSignal;
  /** Limits each caller to `concurrency` running calls. */
  semaphore: KeyedSemaphore;
  /** Limits each caller's running scripts. */
  scriptSemaphore: KeyedSemaphore;
  /** The token patterns of all providers. */
  tokenPatterns: readonly RegExp[];
  getAvailableTools(caller: Caller): AvailableTools;
  /** Runs one call of a batch or an undo through validation, policy and the `authorize` hook. */
  admitNestedCall(
    outer: CallContext,
    request: Pick<ToolRequest, "name" | "input" | "requiredIdentity">,
  ): Promise<CallContext>;
  /** Runs a script's call through every step, with its own audit record. */
  callFromScript(name: string, input: unknown, options: RequestOptions): Promise<ToolResult>;
  /** Returns `call` acting as `identity`. A different identity is authorized again. */
  switchIdentity(call: CallContext, identity: Identity): Promise<CallContext>;
}

/** The options of a call, with those that only the pipeline sets. */
export interface RequestOptions extends CallOptions {
  caller: Caller;
  /** Set if a script makes the call. It must then be a read, and returns all of its pages, up to `maxResultChars`. */
  script?: { maxResultChars: number };
  /** Whether it is part of another call, which has already been counted against the rate limits. */
  isNested?: boolean;
}

/** A call as it enters the pipeline. */
export interface ToolRequest extends RequestOptions {
  toolkit: ToolkitContext;
  /** The requested name. `findTool` replaces it with the dotted name. */
  name: string;
  /** The arguments, unvalidated. */
  input: unknown;
  /** The dispatcher tool through which the request came, if any. */
  dispatcher?: ToolSpec;
  /** Overrides the preferred identity. */
  requiredIdentity?: Identity;
  startedAt: number;
  /** The strings to redact. Each token that the call uses is added. */
  secrets: Set<string>;
  /** Updated as the call runs, so that it is also correct after a failure. */
  usage: Pick<AuditRecord, "requests" | "writes" | "approvedBy" | "writeId" | "planDigest">;
  /** Reports to the operator an error whose details the model must not see. */
  reportError(error: unknown): void;
}

/** A call that has passed every check, and is ready to run. */
export interface CallContext extends ToolRequest, Pick<SendOptions, "receiveFile"> {
  availableTools: AvailableTools;
  app: ToolProvider;
  metadata: ToolMetadata;
  tool: LoadedTool;
  /** Validated and normalized. Includes the control parameters, such as `dry_run`. */
  args: UnknownRecord;
  identity: Identity;
  login?: UserLogin;
  /** The call as the host's hooks receive it. */
  info: CallInfo;
  /** The reference time for relative dates. It is fixed across a call and its later pages. */
  now: number;
  /** The `writeTargets` of the app and of the caller. A write's target must be in each list. */
  targetAllowlists: readonly (readonly string[])[];
  /** Whether a person will be shown the write's plan. */
  isPreviewed: boolean;
  /** Set when the call consumes a stored approval request. It never throws. */
  reportOutcome?(outcome: ApprovalOutcome): Promise<void>;
  deadline: Deadline;
}

/** Returns the most characters of JSON that the call's data may have. */
export const getResultBudget = ({ script, app }: CallContext): number => (script ?? app.settings).maxResultChars;

/** A call that may have failed at any step. */
export type IncompleteCall = ToolRequest & Partial<CallContext>;

/** What a handler and its codecs record during one run. */
export class ExecutionState {
  readonly tips = new Set<string>();
  readonly targets = new Set<string>();
  readonly aliases = new Map<string, string>();
  /** The display form of each resolved argument, by parameter name. */
  readonly displayValues = new Map<string, PreviewValue[]>();
  readonly failures: ToolError[] = [];
  isPending = false;
  detail?: unknown;
  image?: ResultImage;
}

/** The result of running a tool, before it is scanned, redacted and truncated. */
export interface Outcome {
  data: UnknownRecord;
  execution: ExecutionState;
  /** Whether this call, or the earlier one that it resumes, applied a write. */
  hasWritten?: boolean;
  /** For a list: returns the token that resumes after the first `count` items, or undefined if no item follows. */
  getPageToken?: (count: number) => string | undefined;
  /** For a list of events: the position after the newest event in the log. */
  latestCursor?: string;
}
