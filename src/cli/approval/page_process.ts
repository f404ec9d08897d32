/**
 * Keeps a page usable after its process exits, as a one-shot `call` does. A detached `feishu-tools approve` serves the
 * same URL until the request is decided or expires. It only records the decision, and has no platform credentials.
 * @module
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import process from "node:process";
import type { Store } from "../../core/store.ts";
import { getChildEnv } from "../browser.ts";
import { type PageState, releaseLease, startPageServer } from "./page_server.ts";

/** Holds the `PageState`. Unlike an argument, a variable is not visible to other users. */
export const PAGE_STATE_VARIABLE = "FEISHU_INTERNAL_APPROVAL_PAGE";

const getEntryArgs = (): string[] =>
  "Deno" in globalThis ? ["run", "-ERWS", "--allow-net=127.0.0.1", Deno.mainModule] : [process.argv[1]];

/** If the process cannot start, the lease is released, so that a repeated call opens a new page. */
export async function startPageProcess(store: Store, state: PageState, stateDirectory: string): Promise<void> {
  const env = {
    ...getChildEnv(),
    FEISHU_STATE_DIRECTORY: stateDirectory,
    [PAGE_STATE_VARIABLE]: JSON.stringify(state),
    // In a desktop client's built-in Node, `execPath` is the client itself.
    ...process.versions.electron && { ELECTRON_RUN_AS_NODE: "1" },
  };
  try {
    const options = { env, stdio: "ignore", detached: true, windowsHide: true } as const;
    const child = spawn(process.execPath, [...getEntryArgs(), "approve"], options);
    await once(child, "spawn");
    child.unref();
  } catch {
    await releaseLease(store, state);
  }
}

/** Serves the page that `serializedState` describes, in the detached process. */
export async function runPageProcess(store: Store, serializedState: string): Promise<void> {
  const state = JSON.parse(serializedState) as PageState;
  try {
    await (await startPageServer(store, state)).closed;
  } catch {
    await releaseLease(store, state);
  }
}
