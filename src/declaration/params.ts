import type { Json, Scalar } from "../utils/json.ts";

/** How an argument is parsed. An `id` is trimmed and `text` is not; a `cell` keeps its original scalar type. */
export type ParamKind =
  | "text"
  | "id"
  | "integer"
  | "number"
  | "boolean"
  | "choice"
  | "cell"
  | "list"
  | "object"
  | "record";

/**
 * Converts user input to the value that the API requires. The implementation is the export typed `Codec<name>` under
 * `handlers/`.
 */
export interface CodecDeclaration {
  /** Identifies the implementation. */
  name: string;
  /** The TypeScript type of the resolved value. */
  yields: string;
  /** The ids of the endpoints that the codec may call. */
  lookups?: readonly string[];
  /** Passed to the implementation. */
  options?: Json;
  /** If true, an omitted argument is resolved as `""`, so that the codec can derive it from an earlier argument. */
  implied?: boolean;
}

/** The declaration of one parameter. */
export interface ParamDeclaration {
  /** How the argument is parsed. */
  kind: ParamKind;
  /** The description that the model reads. */
  description?: string;
  /** See {@link Param.optional}. */
  optional?: boolean;
  /** See {@link Param.default}. */
  default?: Json;
  /** The minimum value, string length or item count. */
  min?: number;
  /** The maximum value, string length or item count. */
  max?: number;
  /** Maps each choice to the value that is sent for it. */
  values?: Readonly<Record<string, Scalar>>;
  /** The parameter that describes a list's items. */
  item?: Param;
  /** The parameters that describe an object's fields. */
  fields?: Readonly<Record<string, Param>>;
  /** The codec that resolves the argument. */
  codec?: CodecDeclaration;
  /** See {@link Param.to}. */
  to?: string | Readonly<Record<string, string>>;
  /** See {@link Param.wrapped}. */
  template?: Json;
  /** See {@link Param.stringified} and {@link Param.joined}. */
  encode?: "json" | { join: string };
}

/** A tool parameter. By default it is required, and binds to the request field of the same name. */
export class Param {
  /** Everything that has been declared about the parameter. */
  readonly declaration: ParamDeclaration;

  /** Prefer the factory functions, such as {@link text} and {@link id}. */
  constructor(declaration: ParamDeclaration) {
    this.declaration = declaration;
  }

  /** Makes the parameter optional. */
  optional(): Param {
    return this.#withOverrides({ optional: true });
  }

  /** Makes the parameter optional, with the default `value`. It is resolved like a caller's argument. */
  default(value: Json): Param {
    return this.#withOverrides({ optional: true, default: value });
  }

  /** Limits a number's value, a string's length or a list's item count to `min` through `max`. */
  range(min: number, max: number): Param {
    return this.#withOverrides({ min, max });
  }

  /** Like {@link Param.range}, with no minimum. */
  max(max: number): Param {
    return this.#withOverrides({ max });
  }

  /**
   * Binds the parameter to the dotted `field`, which is searched for in the path, query and body, in that order. A
   * `query.` or `body.` prefix selects one. If a codec returns an object, `field` can map request fields to its
   * properties: `{ receive_id: "id", receive_id_type: "type" }`.
   */
  to(field: string | Readonly<Record<string, string>>): Param {
    return this.#withOverrides({ to: field });
  }

  /** Sends `template` with the value substituted for `"$"`, as in `{ id: "$", type: "user" }` or `["$"]`. */
  wrapped(template: Json): Param {
    return this.#withOverrides({ template });
  }

  /** Sends the value as a JSON string. */
  stringified(): Param {
    return this.#withOverrides({ encode: "json" });
  }

  /** Sends a list as one string, joined with `separator`. */
  joined(separator: string): Param {
    return this.#withOverrides({ encode: { join: separator } });
  }

  #withOverrides(overrides: Partial<ParamDeclaration>): Param {
    return new Param({ ...this.declaration, ...overrides });
  }
}

/** A string that is sent unmodified. */
export const text = (description?: string): Param => new Param({ kind: "text", description });
/** An id, code or short name. It is trimmed, and a list of ids may be passed as one string. */
export const id = (description?: string): Param => new Param({ kind: "id", description });
/** An integer. */
export const integer = (description?: string): Param => new Param({ kind: "integer", description });
/** A number. */
export const number = (description?: string): Param => new Param({ kind: "number", description });
/** A boolean. */
export const boolean = (description?: string): Param => new Param({ kind: "boolean", description });
/**
 * A table cell. Model providers reject union types, so the schema type is `string`, but numbers, booleans and null are
 * passed through unchanged.
 */
export const cell = (description?: string): Param => new Param({ kind: "cell", description });
/** An object with user-defined keys, such as a row keyed by column name. */
export const record = (description?: string): Param => new Param({ kind: "record", description });
/** An array of `item`. */
export const list = (item: Param, description?: string): Param => new Param({ kind: "list", item, description });

/** An object with known fields. */
export function object(fields: Readonly<Record<string, Param>>, description?: string): Param {
  return new Param({ kind: "object", fields, description });
}

/** An enum. Pass an object as `choices` to map each name to the platform's value: `{ open: 1, closed: 2 }`. */
export function choice(choices: readonly string[] | Readonly<Record<string, Scalar>>, description?: string): Param {
  const values = Array.isArray(choices) ? Object.fromEntries(choices.map((name) => [name, name])) : choices;
  return new Param({ kind: "choice", values, description });
}

/** A string that `codec` resolves. */
export function coded(codec: CodecDeclaration, description?: string): Param {
  return new Param({ kind: "id", codec, description, optional: codec.implied });
}

const TIME_TYPES = {
  s: "number",
  ms: "number",
  rfc3339: "string",
  date: "string",
  yyyymmdd: "number",
  moment: "{ ms: number; date: string; allDay: boolean }",
} as const;

/** The format that a time resolves to. `moment` also tells a handler whether the input had a time of day. */
export type TimeUnit = "s" | "ms" | "rfc3339" | "date" | "yyyymmdd" | "moment";

/** How to resolve a time expression that denotes a period, or that omits the week or year. */
export type TimeOptions = {
  /** Which boundary of a day, week or month to use. The default is `start`. */
  boundary?: "start" | "end";
  /**
   * Where the parameter's values lie. A weekday is its previous occurrence with `past`, and otherwise its next. A date
   * without a year is the nearest one, unless that is over 31 days in the other direction.
   */
  direction?: "past" | "future";
};

/** A natural-language or ISO time, converted to `unit`. */
export function time(unit: TimeUnit, description?: string, options: TimeOptions = {}): Param {
  return coded({ name: "time", yields: TIME_TYPES[unit], options: { unit, ...options } }, description);
}
