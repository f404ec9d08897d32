/**
 * Runs each script in its own worker thread, on Node and Deno. This module is both the parent's side and the thread's,
 * so `import.meta.url` locates the thread's code in the sources, the npm build and a bundle alike. It gets the built-in
 * modules at run time, because a Worker's bundle includes it and must not import them.
 *
 * In Deno 2.9, `terminate` does not stop a thread that is computing. So a thread also stops itself: at QuickJS's next
 * interrupt check once `stopFlag` is set, and in any case at the timeout of `node:vm`.
 * @module
 */
import {
  SCRIPT_LIMITS,
  type ScriptInstance,
  type ScriptRuntime,
  type ScriptSetup,
  type StepInput,
  type StepOutput,
} from "./protocol.ts";
import { getWasmUrl } from "./wasm_url.ts";

const MEMORY_BYTES = 256 * 2 ** 20;

let compiledWasm: WebAssembly.Module | undefined;

/** The thread's entry point. It posts one message when it is ready, and one for each step. */
export async function serveScript(): Promise<void> {
  const { parentPort, workerData: { setup, wasm, stopFlag } } = process.getBuiltinModule("node:worker_threads");
  const { createMachine } = await import("./machine.ts");
  const { createContext, runInContext } = process.getBuiltinModule("node:vm");
  const shouldStop = (): boolean => Atomics.load(stopFlag as Int32Array, 0) === 1;
  const machine = await createMachine(setup, { wasm, memoryBytes: MEMORY_BYTES, shouldStop });
  const context = createContext({ machine });
  parentPort!.on("message", async (input: StepInput) => {
    // The parent's own timeout comes first, and reports the error.
    const timeout = Math.ceil(input.timeoutMs) + 2 * SCRIPT_LIMITS.terminationGraceMs;
    parentPort!.postMessage(
      await runInContext("machine.runStep(input)", Object.assign(context, { input }), { timeout }),
    );
  });
  parentPort!.postMessage("ready");
}

async function startScript(setup: ScriptSetup, signal: AbortSignal): Promise<ScriptInstance> {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const { readFile } = process.getBuiltinModule("node:fs/promises");
  const { once } = process.getBuiltinModule("node:events");
  compiledWasm ??= await WebAssembly.compile(await readFile(getWasmUrl()));
  // A worker's own URL must be a file or data, and this module's is `https:` if it comes from JSR.
  const entry = `import { serveScript } from ${JSON.stringify(import.meta.url)}; await serveScript();`;
  const stopFlag = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(entry)}`), {
    workerData: { setup, wasm: compiledWasm, stopFlag },
  });
  function dispose(): void {
    Atomics.store(stopFlag, 0, 1);
    worker.terminate();
  }
  // `once` reports an error during a step. Without a listener, one at any other time would end the process.
  worker.on("error", dispose);
  try {
    await once(worker, "message", { signal });
  } catch (error) {
    dispose();
    throw error;
  }
  return {
    async runStep(input): Promise<StepOutput> {
      worker.postMessage(input);
      return (await once(worker, "message"))[0];
    },
    dispose,
  };
}

export const threadRuntime: ScriptRuntime = { memoryBytes: MEMORY_BYTES, inputChars: 32_000_000, startScript };
