/**
 * The approval channels of the local commands, for clients that cannot prompt. Their modules load on the first request.
 * @module
 */
import { type ApprovalChannel, type ApprovalPresentation, readApprovalWaitMs } from "../../core/approval_channel.ts";
import type { Env } from "../../core/settings.ts";
import type { Store } from "../../core/store.ts";
import type { LocalPages } from "./local_pages.ts";

const POLL_INTERVAL_MS = 200;
const MESSAGE = "Not done: nothing is written until the user approves it.";
const COMMAND_STEP = "run `feishu-tools approve` in their own terminal on the machine that runs feishu-tools";
const REPEAT_STEP = "Only the user may decide; never do it for them. Then repeat this call with the same arguments.";
const DEMO_TIP = "No browser could be opened, and `feishu-tools approve` cannot reach the demo's in-memory state. " +
  "Ask the user to restart the demo with BROWSER set, to run the call in a terminal, or to use a client with elicitation.";

/** What the channels need from their command. */
export interface LocalChannelOptions {
  env: Env;
  store: Store;
  /** The directory of `store`. Undefined if other processes cannot read it, as in the demo. */
  stateDirectory?: string;
  /** False for a server that other machines can reach, because its user may not be at this one. */
  canOpenPage: boolean;
}

/** Adds every request to the index, so that `feishu-tools approve` lists it whichever channel presents it. */
const createIndexingChannel = ({ store }: LocalChannelOptions): ApprovalChannel => ({
  presentRequest: async (request) => void await (await import("./request_index.ts")).indexRequest(store, request),
});

/** The user's terminal does not have the variables in the client's configuration. */
const describeCommand = ({ env, stateDirectory }: LocalChannelOptions): string =>
  env.FEISHU_STATE_DIRECTORY ? `${COMMAND_STEP}, with FEISHU_STATE_DIRECTORY set to ${stateDirectory}` : COMMAND_STEP;

function createPageChannel(options: LocalChannelOptions): ApprovalChannel {
  const { env, store, stateDirectory } = options;
  const waitMs = readApprovalWaitMs(env);
  const fallback = stateDirectory ? `, or else to ${describeCommand(options)}` : "";
  const tip = `Ask the user to decide on the approval page that was opened in their browser${fallback}. ${REPEAT_STEP}`;
  let loading: Promise<{ pages: LocalPages; terminationSignal: AbortSignal } | undefined> | undefined;

  async function loadPages(): NonNullable<typeof loading> {
    const command = (await import("../browser.ts")).findBrowserCommand(env);
    if (!command) return;
    const terminationSignal = (await import("../../host/shutdown.ts")).createTerminationSignal();
    return { pages: new (await import("./local_pages.ts")).LocalPages(store, command), terminationSignal };
  }

  return {
    async presentRequest(request): Promise<ApprovalPresentation | undefined> {
      const loaded = await (loading ??= loadPages());
      if (!await loaded?.pages.ensureOpen(request)) return;
      // A server finishes its calls before it exits, so a wait would delay its shutdown.
      const isTerminating = loaded!.terminationSignal.aborted;
      return { message: MESSAGE, tip, waitMs: isTerminating ? 0 : waitMs, pollIntervalMs: POLL_INTERVAL_MS };
    },
    close: async () => await (await loading)?.pages.close(stateDirectory),
  };
}

function createCommandChannel(options: LocalChannelOptions): ApprovalChannel {
  const tip = options.stateDirectory ? `Ask the user to ${describeCommand(options)}. ${REPEAT_STEP}` : DEMO_TIP;
  return { isFallback: true, presentRequest: () => Promise.resolve({ message: MESSAGE, tip }) };
}

/** Returns the channels in order of preference. The toolkit inserts the approval card before the last one. */
export const createLocalChannels = (options: LocalChannelOptions): ApprovalChannel[] => [
  createIndexingChannel(options),
  ...options.canOpenPage ? [createPageChannel(options)] : [],
  createCommandChannel(options),
];
