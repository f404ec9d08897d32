/**
 * Records what a handler adds to its plan.
 * @module
 */
import { conflict } from "../../core/errors.ts";
import {
  type FileOrigin,
  isWriteStep,
  type OperationCall,
  type SaveStep,
  type Step,
  type WriteStep,
} from "../../core/plan.ts";
import type { EndpointSpec } from "../../declaration/compiled.ts";
import type { Identity } from "../../declaration/tools.ts";
import type { AnyContext, AnyPlanBuilder } from "../../handler/context.ts";
import type { FileSource } from "../../handler/local_files.ts";
import type { PreviewValue, SavedFile } from "../../handler/plan.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { createReference, findReferences, formatReference } from "./references.ts";
import { reserveDestination } from "./saves.ts";

/** The parts of a preview, before translation. */
export class PreviewDraft {
  readonly shown = new Map<string, readonly PreviewValue[]>();
  readonly hidden = new Set<string>();
  readonly changes: { subject: readonly PreviewValue[]; before?: PreviewValue; after?: PreviewValue }[] = [];
  readonly notes: { key: string; values?: Record<string, PreviewValue> }[] = [];
}

/** A plan while its handler runs. */
export class PlanDraft {
  readonly nonce = crypto.randomUUID().replaceAll("-", "");
  readonly steps: Step[] = [];
  readonly locks = new Map<string, Set<string> | null>();
  readonly preconditions: (OperationCall & { output: unknown; stepIndex: number })[] = [];
  /** The files that requests contain, in the order of their references. */
  readonly files: FileSource[] = [];
  readonly fileSources = new WeakMap<FileSource, FileOrigin>();
  readonly partSizes = new WeakMap<FileSource, number>();
  /** The sizes of the local files that the handler has read, by path. */
  readonly localFiles = new Map<string, number>();
  readonly savedPaths = new Set<string>();
  readonly progress: UnknownRecord = {};
  readonly preview = new PreviewDraft();
  identity?: Identity;

  /** Returns a JSON copy of `value`, in which references and files are text. */
  serialize<T>(value: T): T {
    const json = JSON.stringify(
      value,
      (_, inner) => inner instanceof Blob ? formatReference(this.nonce, this.addFile(inner as File)) : inner,
    );
    return json && JSON.parse(json);
  }

  /** Returns the reference path of `file`. */
  addFile(file: FileSource): string {
    if (!this.files.includes(file)) this.files.push(file);
    return `file.${this.files.indexOf(file)}`;
  }

  appendStep(step: Step): never {
    return createReference(this.nonce, String(this.steps.push(this.serialize(step)) - 1)) as never;
  }

  getLatestStep(): Step {
    const step = this.steps.at(-1);
    if (!step) throw new TypeError("The plan has no step yet.");
    return step;
  }

  /** Returns the write step that `reference` points into, and the path within its response. */
  locateReference(reference: unknown): { step: WriteStep; index: string; path: string } {
    const [index, ...path] = findReferences(this.nonce, `${reference}`)[0]?.split(".") ?? [];
    const step = this.steps[Number(index)];
    if (!step || !isWriteStep(step)) throw new TypeError("Expected a reference to the response of plan.add.");
    return { step, index, path: path.join(".") };
  }
}

interface BuilderHost {
  /** Returns a write endpoint that the tool may use, or throws. */
  getWriteEndpoint(id: string): EndpointSpec;
  /** Returns the context that contains the builder. */
  getContext(): AnyContext;
  /** Returns the text that a preview shows for `value`. */
  formatValue(value: PreviewValue): string;
  /** Checks that `source` can be downloaded, and returns its size and media type. */
  probeDownload(source: FileOrigin): Promise<{ size?: number; mediaType: string }>;
  /** Returns the file that `source` reads. */
  fetchOrigin(source: FileOrigin): Promise<FileSource>;
}

export function createPlanBuilder(
  draft: PlanDraft,
  { getWriteEndpoint, getContext, formatValue, fetchOrigin, probeDownload }: BuilderHost,
): AnyPlanBuilder {
  const { preview } = draft;
  const expect: AnyPlanBuilder["expect"] = ({ name }, input, output) =>
    draft.preconditions.push(draft.serialize({ operation: name, input, output, stepIndex: draft.steps.length }));

  function appendSave(step: SaveStep): SavedFile {
    const { bytes } = draft.appendStep(step) as SavedFile;
    return { path: step.destination.path, bytes };
  }

  return {
    add(id, request, { confirm, ...options } = {}) {
      getWriteEndpoint(id);
      const confirmCall = confirm && { operation: confirm.operation.name, input: confirm.input };
      return draft.appendStep({ endpoint: id, request, ...options, confirm: confirmCall });
    },
    compute: ({ name }, input) => draft.appendStep({ operation: name, input }),
    requireField(field, hint) {
      const { step, path } = draft.locateReference(field);
      (step.required ??= []).push({ path, hint });
      return field;
    },
    ifApplied(response, value) {
      const { step, index } = draft.locateReference(response);
      const position = (step.constants ??= []).push(draft.serialize(value)) - 1;
      return createReference(draft.nonce, `${index}.$constants.${position}`) as never;
    },
    reportProgress(fields) {
      const step = draft.steps.at(-1);
      Object.assign(step ? step.progress ??= {} : draft.progress, draft.serialize(fields));
    },

    lock(resourceId, contentKeys) {
      const existingKeys = draft.locks.get(resourceId);
      if (!contentKeys || existingKeys === null) return void draft.locks.set(resourceId, null);
      const keys = existingKeys ?? new Set();
      for (const key of contentKeys) keys.add(key);
      draft.locks.set(resourceId, keys);
    },
    async watch(operation, input) {
      // The operation gets the same JSON input now as when it runs again.
      const output = await operation.run(draft.serialize(input), getContext());
      expect(operation, input, output);
      return output;
    },
    expect,
    async loadFile({ name }, input, identity = getContext().identity) {
      const source = { operation: name, input, identity };
      const file = await fetchOrigin(source);
      draft.fileSources.set(file, source);
      if (file.path) draft.localFiles.set(file.path, file.size);
      return file as never;
    },
    splitFile(file, partSize) {
      draft.partSizes.set(file, partSize);
      return Array.from({ length: Math.ceil(file.size / partSize) }, (_, index) => ({
        content: createReference(draft.nonce, `${draft.addFile(file)}.${index}`) as Blob,
        size: Math.min(partSize, file.size - index * partSize),
      }));
    },
    async saveFile(path, content) {
      const destination = await reserveDestination(path, draft.savedPaths, getContext());
      return appendSave({ destination, size: new Blob([content]).size, content: content as string });
    },
    async saveDownload(path, { name }, input) {
      const source = { operation: name, input, identity: getContext().identity };
      // A known path is reserved before the request, so that a file that changes meanwhile is a conflict.
      const pathOrStatus = typeof path === "string"
        ? await reserveDestination(path, draft.savedPaths, getContext())
        : path;
      const { size, mediaType } = await probeDownload(source);
      const destination = typeof pathOrStatus === "function"
        ? await reserveDestination(pathOrStatus(mediaType), draft.savedPaths, getContext())
        : pathOrStatus;
      return appendSave({ destination, size, source });
    },
    actAs: (identity) => draft.identity = identity,

    undo: ({ name }, input) => (draft.getLatestStep().undo ??= []).push(draft.serialize({ operation: name, input })),
    undoAll: ({ name }, input) => (draft.steps[0].undo ??= []).push(draft.serialize({ operation: name, input })),
    skipUndo(subject) {
      preview.notes.push({ key: "$undo_skipped", values: { subject } });
      const name = formatValue(subject);
      const hint = "Check it, and restore it with the other tools if the user still wants that.";
      getContext().partial(conflict(`Not restored, because it has changed or no longer exists: ${name}.`, hint));
    },
    replaceId: (oldId, newId) => (draft.getLatestStep().replacedIds ??= []).push([oldId, `${newId}`]),

    show: (label, values) => preview.shown.set(label, [values].flat()),
    hide: (...names) => names.forEach((name) => preview.hidden.add(name)),
    change: (subject, before, after) => preview.changes.push({ subject, before, after }),
    note: (key, values) => preview.notes.push({ key, values }),
  };
}
