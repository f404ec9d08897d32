/**
 * Opens one browser tab for each approval request, across all of the user's processes.
 * @module
 */
import { createRandomSecret } from "../../auth/client/pkce.ts";
import type { ApprovalRequest } from "../../core/approval_channel.ts";
import type { Store } from "../../core/store.ts";
import { isAwaitingDecision } from "../../pipeline/writes/approval_page.ts";
import { LruCache } from "../../utils/lru_cache.ts";
import { launchBrowser } from "../browser.ts";
import { startPageProcess } from "./page_process.ts";
import { acquireLease, type PageServer, releaseLease, startPageServer } from "./page_server.ts";

/** Limits the tabs that a looping model can open. A further request gets its page when an earlier one closes. */
const MAX_OPEN_PAGES = 8;

/** The pages that this process serves. */
export class LocalPages {
  readonly #store: Store;
  readonly #browserCommand: string[];
  /** By ticket. A page that is still starting has no server. */
  readonly #pages = new Map<string, PageServer | undefined>();
  /** The tickets whose page could not be opened. They are not retried, because every poll would start a process. */
  readonly #failedTickets = new LruCache<true>(1000);
  #closing?: Promise<void>;

  constructor(store: Store, browserCommand: string[]) {
    this.#store = store;
    this.#browserCommand = browserCommand;
  }

  /** Opens the page of `request` unless a process already serves it. Returns false if there is no page. */
  async ensureOpen(request: ApprovalRequest): Promise<boolean> {
    const { ticket } = request;
    if (this.#failedTickets.get(ticket)) return false;
    if (this.#pages.has(ticket) || !await isAwaitingDecision(this.#store, request)) return true;
    const lease = await acquireLease(this.#store, request);
    if (!lease) return true;
    const state = { request, lease, secret: createRandomSecret(), port: 0 };
    try {
      if (this.#pages.size >= MAX_OPEN_PAGES) throw new RangeError(`${MAX_OPEN_PAGES} pages are already open.`);
      this.#pages.set(ticket, undefined);
      this.#showPage(await startPageServer(this.#store, state));
      return true;
    } catch {
      this.#pages.delete(ticket);
      await releaseLease(this.#store, state);
      return false;
    }
  }

  #showPage(page: PageServer): void {
    const { ticket } = page.state.request;
    this.#pages.set(ticket, page);
    page.closed.then(() => this.#pages.delete(ticket));
    launchBrowser(this.#browserCommand, page.url).then(async (isSuccess) => {
      if (isSuccess || page.isViewed) return;
      this.#failedTickets.set(ticket, true);
      await page.close();
      await releaseLease(this.#store, page.state).catch(() => {});
    });
  }

  /** Closes every page. With a `stateDirectory`, a detached process takes over each one that is still undecided. */
  close(stateDirectory?: string): Promise<void> {
    // A client may close standard input and send SIGTERM at once, and each closes the toolkit.
    return this.#closing ??= this.#closePages(stateDirectory).finally(() => this.#closing = undefined);
  }

  async #closePages(stateDirectory?: string): Promise<void> {
    const pages = [...this.#pages.values()].filter((page) => page !== undefined);
    await Promise.all(pages.map(async (page) => {
      await page.close();
      const { request } = page.state;
      if (this.#failedTickets.get(request.ticket)) return void await releaseLease(this.#store, page.state);
      if (!stateDirectory || !await isAwaitingDecision(this.#store, request)) return;
      await startPageProcess(this.#store, page.state, stateDirectory);
    }));
  }
}
