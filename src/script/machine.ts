/**
 * Runs one script in a QuickJS virtual machine, on the current thread. Only strings and numbers cross its boundary.
 * @module
 */
import { JSException, type JSValueHandle, QuickJS, type QuickJSOptions } from "quickjs-wasi";
import { truncateText } from "../utils/text.ts";
import { createOffsetLookup, IntlBridge } from "./intl.ts";
import { PRELUDE } from "./prelude.ts";
import {
  SCRIPT_LIMITS,
  type ScriptFailure,
  type ScriptInstance,
  type ScriptSetup,
  type StepInput,
  type StepOutput,
} from "./protocol.ts";

const FILE_NAME = "script.js";
/** QuickJS has no position for an interrupted jump, and reports the start of the wrapper instead. */
const LINE_PATTERN = /\bscript\.js:(?!1:1\b)(\d+)/;
const CODE_FENCE_PATTERN = /^(\s*)```\w*([^]*)```\s*$/;
const MAX_MESSAGE_LENGTH = 1000;
const MAX_TOOL_NAME_LENGTH = 200;

export interface MachineOptions {
  wasm: WebAssembly.Module;
  memoryBytes: number;
  /** QuickJS calls it once in 10,000 function calls or loop iterations. True ends the script, as its timeout does. */
  shouldStop(): boolean;
}

type HostFunction = (...args: JSValueHandle[]) => string | number | void;

const createWasiOverrides = (now: number): QuickJSOptions["wasi"] => (memory) => ({
  clock_time_get(_clockId: number, _precision: bigint, resultPointer: number): number {
    new DataView(memory.buffer).setBigUint64(resultPointer, BigInt(Math.floor(now)) * 1_000_000n, true);
    return 0;
  },
  // The default writes to standard output, which the stdio transport uses. 8 is EBADF.
  fd_write: (): number => 8,
});

class Machine implements ScriptInstance {
  readonly #setup: ScriptSetup;
  #vm!: QuickJS;
  #prelude!: JSValueHandle;
  #output: StepOutput = { calls: [], logs: [] };
  /** The reasons of the rejected promises that have no handler, by promise. */
  readonly #unhandledRejections = new Map<number, JSValueHandle>();
  #lastHostResult?: JSValueHandle;
  #memoryBytes = Infinity;
  #isStarted = false;
  #expiresAt = Infinity;
  #exceededLimit?: ScriptFailure["limit"];
  #callCount = 0;
  #outputChars = 0;
  #logChars = 0;

  constructor(setup: ScriptSetup) {
    // The fence's own lines stay, so that line numbers match the source as it was given.
    this.#setup = { ...setup, source: setup.source.replace(CODE_FENCE_PATTERN, "$1$2") };
  }

  async initialize({ wasm, memoryBytes, shouldStop }: MachineOptions): Promise<void> {
    const { now, timeZone, toolNames } = this.#setup;
    this.#memoryBytes = memoryBytes;
    const vm = this.#vm = await QuickJS.create({
      wasm,
      wasi: createWasiOverrides(now),
      memoryLimit: memoryBytes,
      timezoneOffset: createOffsetLookup(timeZone),
      interruptHandler: () => {
        if (shouldStop() || Date.now() > this.#expiresAt) this.#exceededLimit ??= "time";
        return this.#exceededLimit !== undefined;
      },
      onUnhandledRejection: (promise, reason, isHandled) => {
        this.#unhandledRejections.get(promise.identity)?.dispose();
        if (isHandled) this.#unhandledRejections.delete(promise.identity);
        else this.#unhandledRejections.set(promise.identity, reason.dup());
      },
    });
    const host = vm.newObject();
    for (const [name, run] of Object.entries(this.#createHostFunctions())) {
      host.setProp(name, vm.newFunction(name, (...args) => this.#callHost(run, args)));
    }
    const install = vm.evalCode(PRELUDE, "prelude.js");
    this.#prelude = vm.callFunction(install, vm.undefined, host, vm.newString(JSON.stringify(toolNames)));
  }

  runStep({ replies, timeoutMs }: StepInput): Promise<StepOutput> {
    const vm = this.#vm;
    const output: StepOutput = this.#output = { calls: [], logs: [] };
    this.#expiresAt = Date.now() + timeoutMs;
    try {
      if (!this.#isStarted) {
        this.#isStarted = true;
        this.#callPrelude("runMain", vm.evalCode(`(async function () {${this.#setup.source}\n})`, FILE_NAME));
      }
      for (const { id, dataJson, errorJson } of replies) {
        this.#callPrelude("settleCall", ...[id, dataJson, errorJson].map((value) => vm.hostToHandle(value)));
      }
      while (!output.failure && !this.#exceededLimit && vm.hasPendingJob()) vm.executePendingJob();
      // An async callback that nothing awaits has failed, so the return value is probably wrong.
      const [reason] = this.#unhandledRejections.values();
      if (reason && output.returned) this.#callPrelude("reportError", reason);
    } catch (error) {
      // Besides QuickJS's uncatchable errors, this is a WebAssembly trap or an overflow of the host's stack.
      const { name, message, stack } = error as Error;
      this.#recordFailure(`${name}: ${message}`, error instanceof JSException ? stack : undefined);
    }
    if (this.#exceededLimit) output.failure = { message: "", ...output.failure, limit: this.#exceededLimit };
    return Promise.resolve(output);
  }

  dispose(): void {
    this.#vm.dispose();
  }

  #callHost(run: HostFunction, args: JSValueHandle[]): JSValueHandle {
    // The library copies a returned handle and never frees it.
    this.#lastHostResult?.dispose();
    try {
      return this.#lastHostResult = this.#vm.hostToHandle(run(...args));
    } catch (error) {
      // The library would copy an `Error` with its stack, which has the host's paths instead of the script's line.
      throw error instanceof JSException ? error : (error as Error).message;
    }
  }

  /** Calls a function of the prelude, and frees `args`. */
  #callPrelude(name: string, ...args: JSValueHandle[]): void {
    this.#vm.callFunction(this.#prelude.getProp(name), this.#vm.undefined, ...args).dispose();
    for (const handle of args) handle.dispose();
  }

  #recordFailure(message: string, stack = "", callId?: number): void {
    const lineText = LINE_PATTERN.exec(stack)?.[1];
    // An unclosed bracket is detected in the wrapper, after the last line.
    const line = lineText ? Math.min(Number(lineText), this.#setup.source.trimEnd().split("\n").length) : undefined;
    // QuickJS throws null if it cannot allocate the error either.
    const isHeapFull = /\bnull$/.test(message) && this.#vm.getLinearMemorySize() >= this.#memoryBytes;
    if (isHeapFull || /^InternalError: .*out of memory/.test(message)) this.#exceededLimit ??= "memory";
    this.#output.failure ??= { message: truncateText(message, MAX_MESSAGE_LENGTH), line, callId };
  }

  /** Throws into the script, for the line number. The script fails even if it catches the error. */
  #throwLimitError(limit: ScriptFailure["limit"]): never {
    this.#exceededLimit ??= limit;
    throw new RangeError(`The script exceeded its ${limit} limit.`);
  }

  #readOutputJson(handle: JSValueHandle): string {
    this.#outputChars += handle.length;
    return this.#outputChars > SCRIPT_LIMITS.outputChars ? this.#throwLimitError("output") : handle.toString();
  }

  #createHostFunctions(): Record<string, HostFunction> {
    const intl = new IntlBridge(this.#setup);
    return {
      callIntl: (constructorJson, method, args) => intl.callMethod(`${constructorJson}`, `${method}`, `${args}`),
      compareText: (constructorJson, first, second) => intl.compareText(`${constructorJson}`, `${first}`, `${second}`),
      rankTexts: (constructorJson, textsJson) => intl.rankTexts(`${constructorJson}`, `${textsJson}`),
      startCall: (name, args) => {
        if (this.#callCount === SCRIPT_LIMITS.callCount) this.#throwLimitError("calls");
        const id = this.#callCount++;
        const argumentsJson = this.#readOutputJson(args);
        this.#output.calls.push({ id, name: truncateText(`${name}`, MAX_TOOL_NAME_LENGTH), argumentsJson });
        return id;
      },
      log: (text) => {
        const remainingChars = SCRIPT_LIMITS.logChars - this.#logChars;
        if (remainingChars < 0) return;
        this.#logChars += text.length + 1;
        this.#output.logs.push(`${text}`.slice(0, remainingChars).toWellFormed());
        if (this.#logChars > SCRIPT_LIMITS.logChars) this.#output.logs.push("[The rest of the log is omitted.]");
      },
      finish: (json) => {
        this.#output.returned = { json: json.isUndefined ? undefined : this.#readOutputJson(json) };
      },
      fail: (message, stack, callId) =>
        this.#recordFailure(`${message}`, `${stack}`, callId.isNumber ? callId.toNumber() : undefined),
    };
  }
}

/** Creates a virtual machine for `setup`. Its `runStep` blocks the thread. */
export async function createMachine(setup: ScriptSetup, options: MachineOptions): Promise<ScriptInstance> {
  const machine = new Machine(setup);
  await machine.initialize(options);
  return machine;
}
