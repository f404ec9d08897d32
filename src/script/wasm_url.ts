/** Returns the location of QuickJS's binary. `scripts/bundle.ts` replaces this module in the CLI's bundle. */
export const getWasmUrl = (): URL => new URL(import.meta.resolve("quickjs-wasi/quickjs.wasm"));
