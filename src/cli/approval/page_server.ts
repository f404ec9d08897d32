/**
 * Serves the local page of one approval request, on loopback, until the request is decided or expires.
 * @module
 */
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { CSRF_FIELD, renderApprovalPage } from "../../auth/pages/approval.ts";
import { renderNoticePage } from "../../auth/pages/layout.ts";
import type { ApprovalRequest } from "../../core/approval_channel.ts";
import { sleep } from "../../core/deadline.ts";
import type { Store, StoreKey } from "../../core/store.ts";
import { isTimingSafeEqual } from "../../utils/digest.ts";
import { findPageApproval, isAwaitingDecision, recordDecision } from "../../pipeline/writes/approval_page.ts";

const LOOPBACK_HOST = "127.0.0.1";
/** After its server is killed, a page counts as usable for this long. It also covers the start of a successor. */
const LEASE_TTL_MS = 8000;
const LEASE_RENEWAL_INTERVAL_MS = 2000;
const POLL_INTERVAL_MS = 250;
/** The time that the last response gets. A browser's speculative connection would never close by itself. */
const RESPONSE_FLUSH_TIMEOUT_MS = 500;

/** Everything that a process needs to serve a page. It is never stored, because of `secret`. */
export interface PageState {
  request: ApprovalRequest;
  /** The path of the page's URL, and the only credential for it. */
  secret: string;
  /** 0 lets the operating system choose. */
  port: number;
  /** The value of the lease, which tells other processes that the page is being served. */
  lease: string;
}

/** A page that is being served. */
export interface PageServer {
  state: PageState;
  url: string;
  /** Whether a browser has loaded the page. */
  isViewed: boolean;
  /** Resolves once the server has stopped listening. */
  closed: Promise<void>;
  /** Stops listening, and keeps the lease. */
  close(): Promise<void>;
}

const getLeaseKey = ({ caller, ticket }: ApprovalRequest): StoreKey => [caller, `page-lease:${ticket}`];

/** Returns a new lease on the page of `request`, or undefined if a process holds one. */
export async function acquireLease(store: Store, request: ApprovalRequest): Promise<string | undefined> {
  if (await store.get(getLeaseKey(request)) !== undefined) return;
  const lease = JSON.stringify({ version: 1, id: crypto.randomUUID() });
  return await store.swap(getLeaseKey(request), { to: lease, ttlMs: LEASE_TTL_MS }) ? lease : undefined;
}

export const releaseLease = (store: Store, { request, lease }: PageState): Promise<boolean> =>
  store.swap(getLeaseKey(request), { from: lease, ttlMs: 0 });

/** A lease that expired while the machine was suspended is acquired again. */
async function renewLease(store: Store, { request, lease }: PageState): Promise<void> {
  const change = { to: lease, ttlMs: LEASE_TTL_MS };
  if (!await store.swap(getLeaseKey(request), { ...change, from: lease })) {
    await store.swap(getLeaseKey(request), change);
  }
}

/** `Host` excludes DNS rebinding. Browsers send `Origin` with every POST, so it excludes other sites' forms. */
function isAuthorized({ headers, method, url }: Request, { port, secret }: PageState): boolean {
  const host = `${LOOPBACK_HOST}:${port}`;
  return headers.get("host") === host && [null, `http://${host}`].includes(headers.get("origin")) &&
    ["GET", "POST"].includes(method) && isTimingSafeEqual(new URL(url).pathname, `/${secret}`);
}

async function handleRequest(request: Request, store: Store, page: PageServer): Promise<Response> {
  if (!isAuthorized(request, page.state)) return new Response(null, { status: 403 });
  const { request: { caller, ticket, language }, secret } = page.state;
  const form = request.method === "POST" ? new URLSearchParams(await request.text()) : undefined;
  if (form && !isTimingSafeEqual(form.get(CSRF_FIELD) ?? "", secret)) return new Response(null, { status: 403 });
  page.isViewed = true;
  const approval = form
    ? await recordDecision(store, { caller, ticket, approved: form.get("decision") === "allow", now: Date.now() })
    : await findPageApproval(store, caller, ticket);
  if (!approval) return renderNoticePage(request, "approvalClosed", { language });
  if (approval.approved === undefined) return renderApprovalPage(approval, { csrfToken: secret });
  return renderNoticePage(request, approval.approved ? "approved" : "declined", { language });
}

/** Renews the lease until the request is decided or expires, or `signal` aborts. */
async function watchRequest(store: Store, state: PageState, signal: AbortSignal): Promise<void> {
  let renewedAt = 0;
  while (!signal.aborted && await isAwaitingDecision(store, state.request)) {
    if (Date.now() - renewedAt >= LEASE_RENEWAL_INTERVAL_MS) {
      renewedAt = Date.now();
      await renewLease(store, state);
    }
    await sleep(POLL_INTERVAL_MS);
  }
}

/** Throws if `state.port` cannot be bound. */
export async function startPageServer(store: Store, state: PageState): Promise<PageServer> {
  const server = createAdaptorServer({
    // The adapter would log an error, and an error may contain the URL.
    fetch: (request: Request) =>
      handleRequest(request, store, page)
        .catch(() => renderNoticePage(request, "internalError", { language: state.request.language })),
    overrideGlobalObjects: false,
  }) as Server;
  await once(server.listen(state.port, LOOPBACK_HOST), "listening");
  const { port } = server.address() as AddressInfo;
  const controller = new AbortController();
  // If the store fails, the page closes, and the waiting call reports the error.
  const closed = watchRequest(store, state, controller.signal).catch(() => {}).then(() => {
    server.close();
    const timer = setTimeout(() => server.closeAllConnections(), RESPONSE_FLUSH_TIMEOUT_MS);
    server.once("close", () => clearTimeout(timer));
  });
  const page: PageServer = {
    state: { ...state, port },
    url: `http://${LOOPBACK_HOST}:${port}/${state.secret}`,
    isViewed: false,
    closed,
    close() {
      controller.abort();
      return closed;
    },
  };
  return page;
}
