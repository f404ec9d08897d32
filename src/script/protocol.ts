/**
 * The messages between the host and a script's virtual machine, and the limits of a script. A script advances in steps:
 * each step delivers the replies to earlier tool calls, and runs until the script waits again.
 * @module
 */

/** The limits of one script that are the same on every runtime. */
export const SCRIPT_LIMITS = {
  /** The time spent executing, as opposed to waiting for tools. */
  computeMs: 10_000,
  /** The further time in which a script can be interrupted, which yields a line number, before it is terminated. */
  terminationGraceMs: 1000,
  callCount: 200,
  concurrentCallCount: 8,
  /** The total JSON length of the arguments of its calls and of its return value. */
  outputChars: 8_000_000,
  logChars: 4000,
} as const;

/** Everything that a virtual machine needs to start a script. */
export interface ScriptSetup {
  source: string;
  /** The dotted names that `Object.keys` finds under `tools`. The host decides which calls run. */
  toolNames: string[];
  /** The value of `Date.now()`, which is constant during the script. */
  now: number;
  timeZone: string;
  /** The default locale of `Intl` and the `toLocale…` methods. */
  locale: string;
}

/** A tool call that a script has started. `id` is its index among the script's calls. */
export interface CallRequest {
  id: number;
  name: string;
  argumentsJson: string;
}

/** The reply to a call. With `errorJson`, the call throws, and `dataJson` is any incomplete data. */
export interface CallReply {
  id: number;
  dataJson?: string;
  errorJson?: string;
}

export interface StepInput {
  replies: CallReply[];
  /** The compute time that remains. */
  timeoutMs: number;
}

/** Why a script failed. */
export interface ScriptFailure {
  message: string;
  /** The 1-based line of the source. */
  line?: number;
  /** Set if the script did not catch the error of this call. */
  callId?: number;
  /** Set if the script exceeded this limit. */
  limit?: "time" | "memory" | "calls" | "output";
}

export interface StepOutput {
  calls: CallRequest[];
  /** The lines that the step wrote to `console`. */
  logs: string[];
  /** Set if the script has returned. `json` is absent if it returned `undefined`. */
  returned?: { json?: string };
  failure?: ScriptFailure;
}

/** A started script. */
export interface ScriptInstance {
  /** The first step evaluates the source. */
  runStep(input: StepInput): Promise<StepOutput>;
  /** Stops the script and frees its memory. */
  dispose(): void;
}

/** Where scripts run, with the limits that depend on it. */
export interface ScriptRuntime {
  memoryBytes: number;
  /** The total JSON length of the data that a script may read. */
  inputChars: number;
  startScript(setup: ScriptSetup, signal: AbortSignal): Promise<ScriptInstance>;
}
