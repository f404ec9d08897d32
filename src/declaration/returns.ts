/** Selects a response field with nested fields or labels. Created by {@link at} and {@link labels}. */
export class FieldSelector {
  /** The field's dotted path in the response. */
  readonly path: string;
  /** The nested fields to select. */
  readonly fields?: FieldSelection;
  /** The label for each of the platform's codes. */
  readonly labels?: Readonly<Record<string, string>>;

  /** Prefer {@link at} and {@link labels}. */
  constructor(
    path: string,
    fields?: FieldSelection,
    labels?: Readonly<Record<string, string>>,
  ) {
    this.path = path;
    this.fields = fields;
    this.labels = labels;
  }
}

/**
 * The response fields that a model may see. A string is a dotted path, returned under its last segment; `as` applies
 * a view. An object renames or nests fields.
 *
 * ```ts
 * const fields: FieldSelection = ["name", "create_time as Millis", { owner: "owner_id as Person", tags: ["id"] }];
 * ```
 */
export type FieldSelection = readonly (string | { readonly [key: string]: string | FieldSelection | FieldSelector })[];

/**
 * A selection from the first call's response, or the TypeScript type of a handler's result, with views as type names.
 */
export type Returns = FieldSelection | string;

/** Formats a raw value for the model. The implementation is the export typed `View<name>` under `handlers/`. */
export interface ViewDeclaration {
  /** The TypeScript type of the raw value. */
  takes: string;
  /** The TypeScript type of the formatted value. */
  gives: string;
  /** The ids of the endpoints that the view may call. */
  lookups?: readonly string[];
}

/** Selects `fields` from the object at `path`, or from each object if it is an array. */
export const at = (path: string, fields: FieldSelection): FieldSelector => new FieldSelector(path, fields);

/** Maps the code at `path` to a label. A code that is not in `labelsByCode` is returned unchanged. */
export const labels = (path: string, labelsByCode: Readonly<Record<string, string>>): FieldSelector =>
  new FieldSelector(path, undefined, labelsByCode);
