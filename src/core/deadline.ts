import { createErrorFactory, type ToolError } from "./errors.ts";

const createCancelledError = createErrorFactory("retryable", "cancelled");
const createDeadlineError = createErrorFactory("retryable", "deadline");

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export const waitForAbort = (signal: AbortSignal): Promise<unknown> =>
  new Promise((resolve) => signal.addEventListener("abort", resolve));

/** The time limit and the cancellation signal of a call. */
export class Deadline {
  /** The total time allowed. */
  readonly seconds: number;
  /** Cancels the call before the time limit. */
  readonly signal?: AbortSignal;
  readonly #expiresAt: number;

  /** The time limit starts at construction. */
  constructor(seconds: number, signal?: AbortSignal) {
    this.seconds = seconds;
    this.signal = signal;
    this.#expiresAt = Date.now() + seconds * 1000;
  }

  /** The time left. Negative after the deadline. */
  get remainingMs(): number {
    return this.#expiresAt - Date.now();
  }

  /** Returns an error if the call is cancelled, or if no more than `requiredMs` remains. */
  getAbortError(requiredMs = 0): ToolError | undefined {
    if (this.signal?.aborted) {
      return createCancelledError("The caller cancelled the call.", "Retry if the result is still needed.");
    }
    if (this.remainingMs > requiredMs) return;
    return createDeadlineError(
      `The call exceeded its timeout of ${this.seconds} s.`,
      "Retry, or request less data per call.",
    );
  }

  /** Throws the error from {@link Deadline.getAbortError}, if there is one. */
  throwIfAborted(requiredMs = 0): void {
    const error = this.getAbortError(requiredMs);
    if (error) throw error;
  }

  /** Runs `task` with a signal that aborts on cancellation, at the deadline, or after `timeoutMs`. */
  async runWithTimeout<T>(timeoutMs: number, task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.throwIfAborted();
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    const timer = setTimeout(abort, Math.min(timeoutMs, this.remainingMs));
    this.signal?.addEventListener("abort", abort);
    try {
      return await task(controller.signal);
    } finally {
      clearTimeout(timer);
      this.signal?.removeEventListener("abort", abort);
    }
  }

  /** Waits for `ms`. Throws on cancellation, and immediately if the wait would pass the deadline. */
  async sleep(ms: number): Promise<void> {
    this.throwIfAborted(ms);
    await this.runWithTimeout(ms, waitForAbort);
    this.throwIfAborted();
  }
}
