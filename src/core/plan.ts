/**
 * A write as a JSON value. Dry runs, approval, execution, the journal and undo all read this one value.
 *
 * A string in a step may contain references to the output of earlier steps (see `pipeline/writes/references.ts`).
 * @module
 */
import type { ErrorInfo } from "../declaration/errors.ts";
import type { ApiRequest } from "../declaration/profile.ts";
import type { Identity, Risk } from "../declaration/tools.ts";
import type { UnknownRecord } from "../utils/json.ts";
import type { PathStatus } from "./file_system.ts";
import type { WritePreview } from "./result.ts";

/** A call of a function that was registered with `defineOperation`. */
export interface OperationCall {
  operation: string;
  input: unknown;
}

/** What becomes true once a step has completed. */
export interface StepEffects {
  /** Result fields to report if a later step fails. */
  progress?: UnknownRecord;
  /** The operations that plan the inverse. */
  undo?: OperationCall[];
  /** For a step of an undo: the ids of deleted items, each with the id of its recreated copy. */
  replacedIds?: [oldId: string, newId: string][];
}

/** A request with side effects. `StepOptions` documents the optional fields. */
export interface WriteStep extends StepEffects {
  endpoint: string;
  request: ApiRequest;
  when?: unknown;
  optional?: string;
  interruptible?: boolean;
  retryNotFound?: boolean;
  verifyEcho?: boolean;
  count?: Record<string, number>;
  itemIds?: readonly string[];
  fallback?: { codes: readonly unknown[]; attempts: { request: ApiRequest; tip?: string }[] };
  confirm?: OperationCall;
  /** Paths that the response must contain. */
  required?: { path: string; hint: string }[];
  /** Values that references resolve to only if this step was applied. */
  constants?: unknown[];
}

/** A read-only operation that runs between the writes, while the locks are held. */
export interface ComputeStep extends StepEffects, OperationCall {}

/** The operation that returns a file, and the identity that may read it. */
export interface FileOrigin extends OperationCall {
  /** The plan's identity by default. */
  identity?: Identity;
}

/** Saves a local file. It has either `content`, which is text or a reference to a file, or a `source` to stream. */
export interface SaveStep extends StepEffects {
  /** The resolved path, with the version of the file that may be replaced. */
  destination: PathStatus;
  /** The size of the new file, if it is known. */
  size?: number;
  content?: string;
  source?: FileOrigin;
}

/** One step of a plan. */
export type Step = WriteStep | ComputeStep | SaveStep;

/** A value that must be unchanged when the plan runs. */
export interface Precondition extends OperationCall {
  /** The digest of the operation's output at planning time. */
  digest: string;
  /** The index of the first step that relies on it. A resumed plan checks it only if that step has not run. */
  stepIndex: number;
}

/** A file that a step uploads. It has either a `source` to download it from again, or its bytes. */
export interface PlannedFile {
  name: string;
  type: string;
  size: number;
  /** The SHA-256 of the bytes, or of `parts.digests`. */
  digest: string;
  /** For a chunked upload: the size of each part but the last, and the SHA-256 of each. */
  parts?: { size: number; digests: string[] };
  source?: FileOrigin;
  base64?: string;
}

/** Everything that one tool call will write. */
export interface WritePlan {
  /** A random string that marks references, so that no user text can be mistaken for one. */
  nonce: string;
  steps: Step[];
  /** By resource id: the keys of the content that the plan changes or relies on, or null for the whole resource. */
  locks: Record<string, string[] | null>;
  /** The resources that `writeTargets` applies to, each with its alternative ids. Empty if a write names none. */
  targets: string[][];
  preconditions: Precondition[];
  files: PlannedFile[];
  /** The handler's return value. */
  result: unknown;
  /** The result fields to report if the plan fails, before any step's own. */
  progress: UnknownRecord;
  /** The tips and partial failures that planning produced. */
  tips: string[];
  failures: ErrorInfo[];
  /** Set if planning waited for a platform job that is still running. */
  isPending?: boolean;
  preview: WritePreview;
}

/** A plan, with the call that it was made for. */
export interface PlannedCall {
  /** The tool's dotted name. For an undo, it is the tool whose write is reversed. */
  tool: string;
  app: string;
  risk: Risk;
  identity: Identity;
  /** The signed-in user, if `identity` is `user`. */
  loginId?: string;
  args: UnknownRecord;
  plan: WritePlan;
}

/** The unit of approval and of the journal: one planned call, or several for a batch or an undo. */
export interface PlannedWrite {
  version: 1;
  kind: "single" | "batch" | "undo";
  calls: PlannedCall[];
  /** When planning started, on the high-resolution clock. */
  plannedAt: number;
  /** The tips of the script that produced a batch. */
  tips?: string[];
}

/** Whether `step` sends a request with side effects. */
export const isWriteStep = (step: Step): step is WriteStep => "endpoint" in step;

/** Whether `step` saves a local file. */
export const isSaveStep = (step: Step): step is SaveStep => "destination" in step;

/** Whether `step` changes anything, on the platform or on the disk. */
export const hasSideEffects = (step: Step): step is WriteStep | SaveStep => isWriteStep(step) || isSaveStep(step);
