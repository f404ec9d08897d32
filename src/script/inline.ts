import { createMachine } from "./machine.ts";
import type { ScriptInstance, ScriptRuntime } from "./protocol.ts";

/** An isolate of Cloudflare Workers has 128 MB in total. */
const MEMORY_BYTES = 48 * 2 ** 20;
/** 100 million calls or loop iterations. A deployed Worker's clock does not advance while it computes. */
const MAX_INTERRUPT_CHECKS = 10_000;

/** Returns the runtime for a host that has no threads. A script blocks the host's thread while it computes. */
export const createInlineRuntime = (wasm: WebAssembly.Module): ScriptRuntime => ({
  memoryBytes: MEMORY_BYTES,
  inputChars: 6_000_000,
  startScript(setup): Promise<ScriptInstance> {
    let checkCount = 0;
    const shouldStop = (): boolean => ++checkCount > MAX_INTERRUPT_CHECKS;
    return createMachine(setup, { wasm, memoryBytes: MEMORY_BYTES, shouldStop });
  },
});
