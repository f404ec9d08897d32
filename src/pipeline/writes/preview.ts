/**
 * Builds the preview of a plan from the call's arguments and from what its handler chose to show.
 * @module
 */
import { isSaveStep } from "../../core/plan.ts";
import type { PreviewDetail, WritePreview } from "../../core/result.ts";
import type { ParamSpec, ToolSpec } from "../../declaration/compiled.ts";
import type { Risk } from "../../declaration/tools.ts";
import type { PreviewValue } from "../../handler/plan.ts";
import { getByPath, type UnknownRecord } from "../../utils/json.ts";
import type { CallContext, ExecutionState } from "../context.ts";
import { mapStrings, redactLikelySecrets } from "../output/redact.ts";
import { isControlParameter } from "../resolve.ts";
import type { PlanDraft } from "./builder.ts";
import { hasOverwrite } from "./saves.ts";
import { Translator } from "./translator.ts";

const SAMPLE_SIZE = 20;
/** Above the largest message that a platform delivers, so that outgoing text is always shown whole. */
const MAX_TEXT_LENGTH = 200_000;

const containsCodec = ({ codec, item, fields = {} }: ParamSpec): boolean =>
  Boolean(codec) || [...item ? [item] : [], ...Object.values(fields)].some(containsCodec);

/** Formats arguments by their specs. The display values of codecs are consumed in the order of their resolution. */
class ArgumentFormatter {
  readonly #translator: Translator;
  readonly #displayValues: Map<string, Iterator<PreviewValue, undefined>>;

  constructor(translator: Translator, { displayValues }: ExecutionState) {
    this.#translator = translator;
    this.#displayValues = new Map([...displayValues].map(([path, values]) => [path, values.values()]));
  }

  /** Returns one string for each item of a list, and otherwise at most one. */
  formatValues(value: unknown, spec: ParamSpec, path: string): string[] {
    const translator = this.#translator;
    if (value === undefined && !spec.codec?.implied) return [];
    if (spec.item) return (value as unknown[]).map((item) => this.#formatInline(item, spec.item!, path));
    if (spec.codec) return [translator.formatValue(this.#displayValues.get(path)?.next().value ?? "")].filter(Boolean);
    if (spec.values) return [translator.findText(`${path.split(".").at(-1)}=${value}`) ?? String(value)];
    if (typeof value !== "object") return [translator.formatValue(value as PreviewValue)];
    const entries = spec.fields
      ? Object.entries(spec.fields).map(([name, field]) => [
        translator.translate(name),
        this.#formatInline((value as UnknownRecord)[name], field, `${path}.${name}`),
      ])
      : Object.entries(value ?? {}).map((
        [name, item],
      ) => [name, typeof item === "string" ? item : JSON.stringify(item)]);
    const pairs = entries.filter(([, text]) => text !== "" || !spec.fields);
    return [pairs.map((pair) => pair.join(translator.translate("$colon"))).join("; ")];
  }

  #formatInline(value: unknown, spec: ParamSpec, path: string): string {
    return this.formatValues(value, spec, path).join(this.#translator.translate("$separator"));
  }
}

/** A mounted tool has no parameter specs, and its argument names come from the model, so they are quoted. */
function describeRemoteArguments(args: UnknownRecord): PreviewDetail[] {
  return Object.entries(args).map(([name, value]) => ({
    label: /^[a-z_][\w.-]{0,63}$/.test(name) ? name : JSON.stringify(name),
    values: [typeof value === "string" ? value : JSON.stringify(value)],
  }));
}

/** A declaration tells the model that a parameter takes Markdown by its name, or by the start of its description. */
function isMarkdownParameter(name: string, { inputSchema }: ToolSpec): boolean {
  const description = getByPath(inputSchema, ["properties", name, "description"]);
  return name === "markdown" || /^(Inline )?Markdown\b/.test(String(description));
}

function describeArguments(
  { tool: { spec }, args }: CallContext,
  { draft: { preview }, execution }: PreviewSource,
  translator: Translator,
  notes: string[],
): PreviewDetail[] {
  if (spec.remote) return describeRemoteArguments(args);
  const formatter = new ArgumentFormatter(translator, execution);
  return Object.entries(spec.params).flatMap(([name, param]) => {
    if (isControlParameter(name, spec) || preview.hidden.has(name)) return [];
    const label = translator.translate(name);
    const values = preview.shown.get(name)?.map((value) => translator.formatValue(value)) ??
      formatter.formatValues(args[name], param, name);
    if (isMarkdownParameter(name, spec)) return { label, values, format: "markdown" as const };
    // Only rows of data are sampled. A list of names or ids may hold recipients or grants.
    const isRows = ["object", "record", "list"].includes(param.item?.kind ?? "") && !containsCodec(param);
    if (!isRows || values.length <= SAMPLE_SIZE || preview.shown.has(name)) return { label, values };
    notes.push(translator.translate("$items_sampled", { label, total: values.length, shown: SAMPLE_SIZE }));
    return { label, values: values.slice(0, SAMPLE_SIZE) };
  });
}

function describeTerms(
  { app, identity }: CallContext,
  { risk, undoKey }: { risk: Risk; undoKey: string },
  translator: Translator,
): PreviewDetail[] {
  const values = { app: app.id, effect: translator.findText("$undo") ?? "" };
  return [["$acts_as", `$acts_as_${identity}`], ["$risk", `$risk_${risk}`], ["$undo_label", undoKey]]
    .map(([label, key]) => ({
      label: translator.translate(label),
      values: [translator.translate(key, values).trim()],
    }));
}

/** Lists every local file that is read or replaced, and a sample of the new ones. */
function describeLocalFiles({ localFiles, steps }: PlanDraft, translator: Translator): string[] {
  const { created = [], replaced = [] } = Object.groupBy(
    steps.filter(isSaveStep),
    ({ destination }) => destination.version === undefined ? "created" : "replaced",
  );
  const formatSize = (size?: number): PreviewValue =>
    size === undefined ? { label: "$size_unknown" } : { label: "$size", values: { size } };
  return [
    ...[...localFiles].map(([path, size]) => translator.translate("$file_read", { path, size: formatSize(size) })),
    ...[...replaced, ...created.slice(0, SAMPLE_SIZE)].map(({ destination: { path, version, size: oldSize }, size }) =>
      translator.translate(version === undefined ? "$file_created" : "$file_replaced", {
        path,
        size: formatSize(size),
        old_size: formatSize(oldSize),
      })
    ),
    ...created.length > SAMPLE_SIZE
      ? [translator.translate("$files_sampled", { total: created.length, shown: SAMPLE_SIZE })]
      : [],
  ];
}

interface PreviewSource {
  draft: PlanDraft;
  risk: Risk;
  execution: ExecutionState;
  /** For an undo: the preview of the write that it reverses. */
  original?: WritePreview;
}

export async function createPreview(call: CallContext, source: PreviewSource): Promise<WritePreview> {
  const { draft: { preview: { shown, hidden, changes, notes: draftNotes }, steps }, risk, original } = source;
  const { spec } = call.tool;
  const translator = await Translator.create(call);
  const formatChangeValue = (value?: PreviewValue): string =>
    translator.formatValue(value ?? "") || translator.translate("$empty");

  const notes = [...new Set(draftNotes.map(({ key, values }) => translator.translate(key, values)))];
  notes.push(...describeLocalFiles(source.draft, translator));
  const hiddenLabels = new Set([...hidden].map((key) => translator.translate(key)));
  const details = [
    ...original?.details.filter(({ label }) => !hiddenLabels.has(label)) ??
      describeArguments(call, source, translator, notes),
    ...[...shown].filter(([label]) => original || !(label in spec.params)).map(([label, values]) => ({
      label: translator.translate(label),
      values: values.map((value) => translator.formatValue(value)),
    })),
  ];
  if (changes.length > SAMPLE_SIZE) {
    notes.push(translator.translate("$changes_sampled", { total: changes.length, shown: SAMPLE_SIZE }));
  }
  const isUndoable = !original && steps.some(({ undo }) => undo);
  const isReversible = (spec.undo || original) && !hasOverwrite(steps);
  const manualUndoKey = spec.remote ? "$undo_unknown" : isReversible ? "$undo_manual" : "$undo_impossible";
  const action = translator.findText("$action") ?? spec.title;
  const preview: WritePreview = {
    tool: spec.name,
    risk,
    action: original ? translator.translate("$undo_action", { action }) : action,
    details: details.filter(({ values }) => values.length > 0),
    changes: changes.slice(0, SAMPLE_SIZE).map(({ subject, before, after }) => ({
      subject: subject.map((part) => translator.formatValue(part)).join(" · "),
      before: formatChangeValue(before),
      after: formatChangeValue(after),
    })),
    notes,
    terms: describeTerms(call, { risk, undoKey: isUndoable ? "$undo_automatic" : manualUndoKey }, translator),
    isUndoable,
  };
  return mapStrings(preview, (text) => {
    // Redaction comes first, so that truncation cannot leave the start of a secret. Names come from the platform, so
    // argument validation has not removed the characters that redraw or reorder text.
    const safeText = redactLikelySecrets(text, call.secrets, call.toolkit.tokenPatterns)
      .replace(/\r\n?|[\v\f\u0085\u2028\u2029]/g, "\n").replace(
        /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
        "\ufffd",
      );
    if (safeText.length <= MAX_TEXT_LENGTH) return safeText;
    return safeText.slice(0, MAX_TEXT_LENGTH).toWellFormed() +
      translator.translate("$text_truncated", { total: text.length });
  });
}
