/**
 * The API with which a write handler describes its writes. The handler runs once and sends no write itself.
 * @module
 */
import type { Identity } from "../declaration/tools.ts";
import type { UnknownRecord } from "../utils/json.ts";
import type { FileSource } from "./local_files.ts";
import type { Operation } from "./operations.ts";

/** A platform's generated endpoint types. */
export type ApiTypes = Record<string, { request: unknown; reply: unknown; item: unknown; writes?: true }>;

/**
 * A reference to a value that exists only when the plan runs. It may be put in a later request, an operation's input,
 * the handler's result or a template string. It cannot be tested, compared, iterated or spread: use `compute` for that.
 * A property of a list reference, such as `items.id`, refers to the list of each item's `id`.
 */
export type Deferred<T> = unknown extends T ? T
  : T extends readonly (infer Item)[] ? Deferred<Item>[] & DeferredColumns<Item>
  : T extends object ? { [Key in keyof T]-?: Deferred<NonNullable<T[Key]>> }
  : T;

/** For each field of `Item`, a reference to the list of its values. */
export type DeferredColumns<Item> = Item extends object
  ? { [Key in Exclude<keyof Item, keyof unknown[]>]-?: NonNullable<Item[Key]>[] }
  : unknown;

/**
 * A value as the user sees it: text, a number, yes or no, an entity's name, a translated `label`, or a `time` in epoch
 * ms, which is shown as local time with its weekday.
 */
export type PreviewValue =
  | string
  | number
  | boolean
  | { id: string; name?: string }
  | { label: string; values?: Record<string, PreviewValue> }
  | { time: number; end?: number; isDateOnly?: boolean };

/** A local file that a plan saves. */
export interface SavedFile {
  /** The resolved path. */
  path: string;
  /** A reference to the number of bytes written. */
  bytes: number;
}

/** How the executor handles one write request. */
export interface StepOptions<Request, Response, Context> {
  /** A reference. The step is skipped unless it resolves to a truthy value. */
  when?: unknown;
  /** If set, a rejection makes the result partial, with this text before its message, and the plan continues. */
  optional?: string;
  /** Whether cancellation or the deadline may stop the plan before this step. Set it on the batches of a bulk write. */
  interruptible?: boolean;
  /** Retries `not_found` for a few seconds, for a resource that an earlier step has just created. */
  retryNotFound?: boolean;
  /** Reports a partial failure if the response repeats a field of the request's body with a different value. */
  verifyEcho?: boolean;
  /** Amounts such as `{ added: 500 }`. If the plan stops, they are summed as `added`, `not_added` and `possibly_added`. */
  count?: Record<string, number>;
  /** The ids of the items that the step writes. If the plan stops, they are listed as `not_done` or `possibly_done`. */
  itemIds?: readonly string[];
  /** Requests to try in turn if the previous one is rejected with one of `codes`. `tip` is added if it succeeds. */
  fallback?: { codes: readonly unknown[]; attempts: { request: Request; tip?: string }[] };
  /**
   * Determines, when the plan is resumed, whether an attempt of unknown outcome was applied. The operation returns a
   * substitute for the response if it was, false if it certainly was not, and undefined if it cannot tell.
   */
  confirm?: { operation: Operation<never, Partial<Response> | false | undefined, Context>; input: unknown };
}

/** Builds the plan of a write. `Context` is the handler's context, which operations receive too. */
export interface PlanBuilder<Api extends ApiTypes, Endpoint extends keyof Api, Context> {
  /** Appends a write request, and returns a reference to its response. */
  readonly add: <Id extends Endpoint>(
    endpoint: Id,
    request: Api[Id] extends { writes: true } ? Api[Id]["request"] : never,
    options?: StepOptions<Api[Id]["request"], Api[Id]["reply"], Context>,
  ) => Deferred<Api[Id]["reply"]>;
  /**
   * Appends a read-only operation, and returns a reference to its output. It runs under the locks, with the references
   * in `input` resolved. Use it to convert an id to an index, to check a response, to poll, or to build the result.
   */
  readonly compute: <Input, Output>(
    operation: Operation<Input, Output, Context>,
    input: NoInfer<Input>,
  ) => Deferred<Output>;
  /** Returns `field`, a reference into a response. The plan stops after that step if the field is missing. */
  readonly requireField: <T>(field: T, hint: string) => T;
  /** Returns a reference that resolves to `value` if the step of `response` was applied, and otherwise to undefined. */
  readonly ifApplied: <T>(response: unknown, value: T) => T | undefined;
  /** Sets result fields that are reported if the steps so far complete and a later one fails. */
  readonly reportProgress: (fields: UnknownRecord) => void;

  /**
   * Locks a resource while the plan runs. `contentKeys` identify the parts that the plan changes or relies on, such as
   * row ids, and default to the whole resource. A batch rejects calls whose keys overlap.
   */
  readonly lock: (resourceId: string, contentKeys?: readonly string[]) => void;
  /**
   * Runs `operation` and returns its output. It runs again under the locks, and a different output is a conflict.
   * It must not use the cache, and must return only what the plan overwrites, deletes or relies on.
   */
  readonly watch: <Input, Output>(
    operation: Operation<Input, Output, Context>,
    input: NoInfer<Input>,
  ) => Promise<Output>;
  /** Like `watch`, for a handler that already has the `output` from its own reads. */
  readonly expect: <Input, Output>(
    operation: Operation<Input, Output, Context>,
    input: NoInfer<Input>,
    output: NoInfer<Output>,
  ) => void;
  /**
   * Downloads a file to upload. The plan stores its digest and not its bytes, provided that a request contains this same
   * `File` object. If approval comes later, the file is downloaded again, and different bytes are a conflict. Both
   * downloads use `identity`, which is the context's by default, even if the writes use another.
   */
  readonly loadFile: <Input, Output extends FileSource>(
    operation: Operation<Input, Output, Context>,
    input: NoInfer<Input>,
    identity?: Identity,
  ) => Promise<Output>;
  /** Returns a reference to each part of `file`, for a chunked upload. Only one part is in memory at a time. */
  readonly splitFile: (file: FileSource, partSize: number) => { content: Blob; size: number }[];
  /**
   * Appends a step that saves `content` at the local `path`, and creates its directories. The preview shows it, and
   * replacing a file always requires the user's approval. Pass a name from the platform through `toPathSegment`. The
   * tool must declare `savesFiles`.
   */
  readonly saveFile: (path: string, content: Blob | string) => Promise<SavedFile>;
  /**
   * Like `saveFile`, for the file that `operation` downloads. It is streamed to the disk when the plan runs. `path` may
   * be a function of its media type.
   */
  readonly saveDownload: <Input>(
    path: string | ((mediaType: string) => string),
    operation: Operation<Input, FileSource, Context>,
    input: NoInfer<Input>,
  ) => Promise<SavedFile>;
  /** Sends the writes as `identity`. The call fails before approval if the caller does not have that identity. */
  readonly actAs: (identity: Identity) => void;

  /**
   * Declares how to reverse the latest step. When the user asks for an undo, `operation` runs like a write handler, with
   * the references in `input` resolved. It must leave alone anything that has changed since, and call `skipUndo` for it.
   */
  readonly undo: <Input>(operation: Operation<Input, void, Context>, input: NoInfer<Input>) => void;
  /**
   * Like `undo`, for steps that must be reversed together. Call it after the last step. `operation` runs if the first step
   * has completed, and a reference to a step that was not applied resolves to undefined.
   */
  readonly undoAll: <Input>(operation: Operation<Input, void, Context>, input: NoInfer<Input>) => void;
  /** In an undo: reports that `subject` is not restored, because it has changed or no longer exists. */
  readonly skipUndo: (subject: PreviewValue) => void;
  /** In an undo: records that the latest step recreated `oldId` as `newId`, so that earlier writes can be undone too. */
  readonly replaceId: (oldId: string, newId: string) => void;

  /** Shows `values` in full under the translation of `label`. It replaces the parameter of that name, if there is one. */
  readonly show: (label: string, values: PreviewValue | readonly PreviewValue[]) => void;
  /**
   * Omits parameters from the preview, because `show` or `change` presents them better. An undo's preview repeats the
   * details of the original write, and there it omits the details with these labels.
   */
  readonly hide: (...parameterNames: string[]) => void;
  /** Shows one change. `subject` goes from general to specific, such as row and field. An absent value is empty. */
  readonly change: (subject: readonly PreviewValue[], before?: PreviewValue, after?: PreviewValue) => void;
  /** Shows the translation of `key`, with each `{name}` in it replaced by `values[name]`. */
  readonly note: (key: string, values?: Record<string, PreviewValue>) => void;
}
