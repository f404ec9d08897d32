import type { MaybePromise } from "../utils/types.ts";

type AnyStep = (state: never) => MaybePromise<object | void>;

/**
 * An ordered list of steps over one state object. The fields that a step returns are merged into the state, and the
 * types ensure that a step comes after those whose fields it reads. A step ends the list early by returning `result`.
 */
export class StepList<Input extends object, State extends object = Input> {
  readonly #steps: readonly AnyStep[];

  constructor(steps: readonly AnyStep[] = []) {
    this.#steps = steps;
  }

  /** Returns a new list with `step` appended. */
  use<Added extends object = object>(
    step: (state: State) => MaybePromise<Added | void>,
  ): StepList<Input, State & Exclude<Added, { result: unknown }>> {
    return new StepList([...this.#steps, step]);
  }

  /** Runs the steps, mutating `input`. If a step throws, `input` keeps the fields of the earlier steps. */
  async run(input: Input): Promise<State> {
    for (const step of this.#steps) {
      const added = step(input as never);
      // Most steps are synchronous, and awaiting each would add a microtask to every call.
      Object.assign(input, added instanceof Promise ? await added : added);
      if ("result" in input) break;
    }
    return input as Input & State;
  }
}
