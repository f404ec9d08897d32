import type { MaybePromise } from "../utils/types.ts";

/** A function that a plan refers to by name, so that any process can run it from the journal. */
export interface Operation<Input, Output, Context> {
  /** Its registered name. */
  readonly name: string;
  /** The function. `Input` and `Output` must be JSON values. */
  readonly run: (input: Input, context: Context) => MaybePromise<Output>;
}

const OPERATIONS = new Map<string, Operation<never, unknown, never>>();

/**
 * Registers `run` under `name`. Call it at the top level of a module that the tool's handler imports. The journal keeps
 * names and inputs for 7 days, so give an operation a new name when its input changes shape.
 *
 * ```ts
 * const countItems = defineOperation("shop.count_items", ({ items }: { items: string[] }) => items.length);
 * ```
 */
export function defineOperation<Input, Output, Context = unknown>(
  name: string,
  run: (input: Input, context: Context) => MaybePromise<Output>,
): Operation<Input, Output, Context> {
  if (OPERATIONS.has(name)) throw new TypeError(`The operation "${name}" is already defined.`);
  const operation = { name, run };
  OPERATIONS.set(name, operation);
  return operation;
}

/** Runs the operation that is registered under `name`. */
export async function runOperation(name: string, input: unknown, context: unknown): Promise<unknown> {
  const operation = OPERATIONS.get(name);
  if (!operation) throw new TypeError(`The operation "${name}" is not defined.`);
  return await operation.run(input as never, context as never);
}
