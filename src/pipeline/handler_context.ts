import type { EndpointSpec } from "../declaration/compiled.ts";
import type { Identity } from "../declaration/tools.ts";
import type { UnknownRecord } from "../utils/json.ts";
import { signInRequired, tooLarge, upstream } from "../core/errors.ts";
import type { AnyContext, AnyPlanBuilder, Cache, PageSource } from "../handler/context.ts";
import { LookupCache } from "../core/cache.ts";
import type { LoadedTool, ToolProvider } from "../core/provider.ts";
import { getSettingName } from "../core/settings.ts";
import { downloadExternalFile } from "../http/external_file.ts";
import { createEndpointSource } from "./pagination/pages.ts";
import { type CallContext, type ExecutionState, getResultBudget } from "./context.ts";

const DEFAULT_CACHE_TTL_SECONDS = 300;
const DEFAULT_ITEM_LIMIT = 10_000;
const MAX_EMPTY_PAGES = 50;
/** The time that polling leaves before the deadline, so that the call can still return a `pending` result. */
const DEADLINE_RESERVE_MS = 5000;

const APP_CACHES = new WeakMap<ToolProvider, LookupCache>();

/** The `plan` of a context that plans nothing. Codecs are shared with reads, so their preview calls are ignored. */
const INACTIVE_PLAN = new Proxy({}, {
  get: (_, method: string) => () => {
    if (["show", "hide", "change", "note"].includes(method)) return;
    throw new TypeError(`plan.${method} is available only while a write is being planned.`);
  },
}) as AnyPlanBuilder;

export function getDeclaredEndpoint({ spec, endpoints }: LoadedTool, id: string): EndpointSpec {
  if (spec.calls.includes(id) || spec.lookups.includes(id)) return endpoints[id];
  throw new TypeError(`${spec.name} does not declare ${id}.`);
}

/** Drops every user's cached lookups whose keys contain one of `resourceIds`. */
export function invalidateCache(app: ToolProvider, resourceIds: readonly string[]): void {
  if (resourceIds.length > 0) APP_CACHES.get(app)?.deleteMatching(resourceIds);
}

/**
 * Returns the call's identity if the endpoint accepts it. Otherwise a read may use the other identity, and a write gets
 * undefined. The choice is made before sending, and never as a fallback after a failure.
 */
function selectEndpointIdentity({ identities, writes }: EndpointSpec, call: CallContext): Identity | undefined {
  if (identities.includes(call.identity)) return call.identity;
  if (writes) return;
  const canActAsUser = call.login && call.app.settings.identities.includes("user");
  return identities.includes("tenant") ? "tenant" : canActAsUser ? "user" : undefined;
}

/** Returns the identities that the caller may read as, in order of preference, whichever ones the tool acts as. */
export function listCallerIdentities({ app, caller, login }: CallContext): Identity[] {
  const granted = caller.identities?.[app.profile.name];
  return app.settings.identities.filter((one) => (one === "tenant" || login) && (granted?.includes(one) ?? true));
}

function createScopedCache({ app, identity, login }: CallContext): Cache {
  const appCache = APP_CACHES.getOrInsertComputed(app, () => new LookupCache());
  const prefix = JSON.stringify([identity, login?.id]);
  return {
    get: <T>(key: string) => appCache.get(prefix + key) as T | undefined,
    set: (key, value, ttlSeconds = DEFAULT_CACHE_TTL_SECONDS) => appCache.set(prefix + key, value, ttlSeconds),
  };
}

/** Creates the context for a tool's handler, codecs, views and operations. It can send only reads. */
export function createHandlerContext(call: CallContext, execution: ExecutionState, plan = INACTIVE_PLAN): AnyContext {
  const { app, caller, identity, deadline, tool, tool: { spec } } = call;
  const cache = createScopedCache(call);
  const [preferredIdentity] = listCallerIdentities(call);

  async function callEndpoint(id: string, request: UnknownRecord): Promise<unknown> {
    const endpoint = getDeclaredEndpoint(tool, id);
    if (endpoint.writes) throw new TypeError(`${id} is a write. Pass it to context.plan.add, and not to context.call.`);
    const endpointIdentity = selectEndpointIdentity(endpoint, call);
    if (!endpointIdentity) {
      throw signInRequired(`${id} requires a signed-in user.`, "Ask the user to sign in, or pass an id.");
    }
    return await tool.send(
      endpoint,
      request,
      endpointIdentity === identity ? call : { ...call, identity: endpointIdentity },
    );
  }

  const createPageSource = (id: string, request: UnknownRecord): PageSource<unknown> =>
    createEndpointSource(getDeclaredEndpoint(tool, id), request, (pageRequest) => callEndpoint(id, pageRequest));

  async function* iteratePages(id: string, request: UnknownRecord): AsyncGenerator<unknown[]> {
    const fetchPage = createPageSource(id, request);
    let position: string | undefined;
    let itemCount = 0;
    let emptyPageCount = 0;
    do {
      if (emptyPageCount === MAX_EMPTY_PAGES) {
        throw upstream(`${id} returned ${emptyPageCount} consecutive empty pages.`, "Narrow the request.");
      }
      const page = await fetchPage(position, Infinity);
      position = page.next;
      emptyPageCount = page.items.length > 0 ? 0 : emptyPageCount + 1;
      if (position !== undefined) call.onProgress?.(itemCount += page.items.length);
      yield page.items as unknown[];
    } while (position !== undefined);
  }

  return {
    app,
    caller,
    availableTools: call.availableTools,
    identity,
    preferredIdentity,
    usePreferredIdentity: () => createHandlerContext({ ...call, identity: preferredIdentity }, execution, plan),
    fileSystem: call.toolkit.fileSystem,
    cache,
    isWrite: spec.risk !== "read",
    isSignedIn: call.login !== undefined,
    requester: caller.requester ?? app.settings.requester,
    now: call.now,
    isContinuation: call.args.page_token !== undefined,
    timeZone: app.settings.timeZone,
    budget: getResultBudget(call),
    isPreviewed: call.isPreviewed,
    isLimited: call.targetAllowlists.length > 0 && spec.risk !== "read",
    call: callEndpoint,
    each: iteratePages,
    can: (id) => selectEndpointIdentity(getDeclaredEndpoint(tool, id), call) !== undefined,
    async all(id, request, limit = DEFAULT_ITEM_LIMIT) {
      const items: unknown[] = [];
      for await (const page of iteratePages(id, request)) {
        if (items.push(...page) > limit) {
          throw tooLarge(`${id} returned more than ${limit} items.`, "Narrow the request.");
        }
      }
      return items;
    },
    pages: (id, request, convert) => async (position, size) => {
      const page = await createPageSource(id, request)(position, size);
      return { ...page, items: await convert?.([...page.items]) ?? page.items } as never;
    },
    async cached<T>(key: string, load: () => Promise<T>, ttlSeconds?: number): Promise<T> {
      const cachedValue = cache.get<T>(key);
      if (cachedValue !== undefined) return cachedValue;
      const value = await load();
      cache.set(key, value, ttlSeconds);
      return value;
    },
    shareRead: (_key, load) => load(),
    tip: (text) => execution.tips.add(text),
    // A script does not read tips, so it would take the data as complete.
    reportTruncation: (text) =>
      call.script ? execution.failures.push(tooLarge(text, "Narrow the request.")) : execution.tips.add(text),
    plan: plan as AnyContext["plan"],
    target: (id) => execution.targets.add(id),
    alias: (id, alias) => execution.aliases.set(id, alias),
    partial: (error) => execution.failures.push(error),
    pending: () => execution.isPending = true,
    detail: (value) => execution.detail = value,
    attachImage: (image) => execution.image = image,
    async wait(ms) {
      if (deadline.remainingMs < ms + DEADLINE_RESERVE_MS) return false;
      await deadline.sleep(ms);
      return true;
    },
    download(url, extraHosts = []) {
      const settingName = getSettingName(app.profile, "fetchHosts");
      return downloadExternalFile(
        url,
        { hosts: [...app.settings.fetchHosts, ...extraHosts], settingName, fetch: app.fetch ?? fetch },
        call,
      );
    },
  };
}
