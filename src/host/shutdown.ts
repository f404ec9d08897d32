/**
 * Graceful shutdown. A process that exits between two steps of a write leaves the resource inconsistent.
 * @module
 */
import process from "node:process";
import { sleep } from "../core/deadline.ts";
import type { Toolkit } from "../core/toolkit.ts";
import type { ExecutionContext } from "../mcp/server.ts";
import { type ListenAddress, type Listener, startListener } from "./listen.ts";

const TERMINATION_SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** The time that the last responses get to reach their clients. An open event stream would never close by itself. */
const RESPONSE_FLUSH_TIMEOUT_MS = 1000;

/** Tracks the tasks that must finish before the process exits. */
export class TaskTracker implements ExecutionContext {
  readonly #tasks = new Set<Promise<unknown>>();

  waitUntil(promise: Promise<unknown>): void {
    const task: Promise<unknown> = promise.catch(() => {}).then(() => this.#tasks.delete(task));
    this.#tasks.add(task);
  }

  /** Resolves when no task remains, including any that is added meanwhile. */
  async waitUntilIdle(): Promise<void> {
    while (this.#tasks.size > 0) await Promise.all(this.#tasks);
  }
}

/**
 * Returns a signal that aborts on SIGINT or SIGTERM, which then no longer end the process. A repeated signal does not
 * force an exit, because a launcher such as npx forwards the SIGINT that the terminal has already delivered.
 */
export function createTerminationSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of TERMINATION_SIGNALS) process.on(name, () => controller.abort());
  return controller.signal;
}

/**
 * Serves `app` until SIGINT or SIGTERM. It then rejects new requests, finishes the others, closes `app.toolkit` and
 * exits. The toolkit's long connection opens after the listener, so that it cannot keep a failed start alive.
 */
export async function serveUntilTerminated(
  app: { fetch(request: Request, executionContext: ExecutionContext): Response | Promise<Response>; toolkit?: Toolkit },
  address: ListenAddress,
): Promise<Listener> {
  const tracker = new TaskTracker();
  let isTerminating = false;
  const listener = await startListener((request) => {
    // A keep-alive connection can still deliver requests after the listener has closed.
    if (isTerminating) return new Response("The server is shutting down.", { status: 503 });
    const response = Promise.resolve(app.fetch(request, tracker));
    tracker.waitUntil(response);
    return response;
  }, address);
  const terminationSignal = createTerminationSignal();
  app.toolkit?.setShutdownSignal(terminationSignal);
  terminationSignal.addEventListener("abort", async () => {
    isTerminating = true;
    const closed = listener.close();
    await tracker.waitUntilIdle();
    await Promise.all([app.toolkit?.close(), Promise.race([closed, sleep(RESPONSE_FLUSH_TIMEOUT_MS)])]);
    process.exit();
  });
  await app.toolkit?.connectEvents();
  return listener;
}
