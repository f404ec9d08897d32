/**
 * A toolkit's approval card channels, one for each app with events. Their modules load on first use.
 * @module
 */
import { DEFAULT_WAIT_SECONDS } from "../../../core/approval_channel.ts";
import type { CallbackHandler, EventHubOptions } from "../../../core/event_hub.ts";
import type { ToolkitOptions } from "../../../core/options.ts";
import type { ToolProvider } from "../../../core/provider.ts";
import { supportsCards } from "../approval_rules.ts";
import type { CardChannel } from "./channel.ts";

export class CardChannels {
  /** The toolkit's callback handlers, preceded by the one for approval cards. */
  readonly callbackHandlers: readonly CallbackHandler[];
  readonly #options: ToolkitOptions & EventHubOptions;
  readonly #reportError: (error: unknown) => void;
  readonly #isShuttingDown: () => boolean;
  readonly #channels = new Map<ToolProvider, CardChannel>();

  constructor(
    options: ToolkitOptions & EventHubOptions,
    reportError: (error: unknown) => void,
    isShuttingDown: () => boolean,
  ) {
    // An app without `approver` also handles clicks, because another process with the same store may have sent the card.
    const handleCallback: CallbackHandler = async ({ payload }, { appId }) =>
      await (await this.getChannel(options.apps.find(({ id }) => id === appId)))?.handleCallback(payload);
    this.callbackHandlers = [handleCallback, ...options.callbackHandlers ?? []];
    this.#options = { ...options, callbackHandlers: this.callbackHandlers };
    this.#reportError = reportError;
    this.#isShuttingDown = isShuttingDown;
  }

  /** Returns undefined if `app` has no cards, or if its events are off. */
  async getChannel(app: ToolProvider | undefined): Promise<CardChannel | undefined> {
    if (!app || !supportsCards(app)) return;
    const { store, now = Date.now, approvalChannels = [], approvalWaitMs } = this.#options;
    const { CardChannel } = await import("./channel.ts");
    const format = await app.profile.loadApprovalCardFormat!();
    return this.#channels.getOrInsertComputed(app, () =>
      new CardChannel({
        app,
        format,
        store,
        now,
        getWaitMs: () => this.#isShuttingDown() ? 0 : approvalWaitMs ?? 1000 * DEFAULT_WAIT_SECONDS,
        hasFallback: approvalChannels.some(({ isFallback }) => isFallback),
        getEventHub: async () => (await app.getEventHub!(this.#options))!,
        reportError: this.#reportError,
      }));
  }

  async close(): Promise<void> {
    await Promise.all(this.#channels.values().map((channel) => channel.close()));
  }
}
