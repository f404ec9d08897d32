import { Hono } from "hono";
import { parseJson } from "../../utils/json.ts";
import { type Api, type ApiCall, ApiError, APP_ID, throwApiError } from "./api.ts";
import { findRouteFacts, NO_FACTS } from "./gateway/facts.ts";
import { validateFields } from "./gateway/fields.ts";
import { createRateLimiter } from "./gateway/rate_limit.ts";
import { type AppScopes, enforceScopes, hasScope, withholdFields } from "./gateway/scopes.ts";

export const APP_SECRET = "sandbox-secret";
const MAX_RECORDED_REQUESTS = 2000;

/** A request that the sandbox received. */
export interface RecordedRequest {
  /** The HTTP method. */
  method: string;
  /** The URL path without `/open-apis`. */
  path: string;
  /** The query parameters. */
  query: Record<string, string>;
  /** The JSON body, or a form's fields. */
  body: unknown;
  /** The open_id or app id that the request's token belongs to. */
  actor?: string;
}

/** The sandbox's HTTP entry point, with its request log and access tokens. */
export interface Server {
  /** Routes a request by its path and ignores the host. It uses no network. */
  fetch(url: string | URL | Request, init?: RequestInit): Promise<Response>;
  /** The latest requests, oldest first. */
  requests: RecordedRequest[];
  /** Maps each valid token to its open_id or app id. Delete an entry to revoke the token. */
  tokens: Map<string, string>;
  /** The scopes that are enabled for the app. Assign `tenant` or `user` to change them. */
  scopes: AppScopes;
  /** The API routes that it serves, such as `GET /open-apis/im/v1/chats/:chat_id`. */
  routes: string[];
}

/** The options of `createSandbox`. */
export interface SandboxOptions {
  /** Returns the tenant's time in epoch milliseconds. `Date.now` by default. */
  now?: () => number;
  /** The scopes that are enabled for the app, as `export scopes` prints them. All are enabled by default. */
  scopes?: AppScopes;
  /** Enforces the documented rate limits on the clock `now`, which must then advance. Off by default. */
  rateLimits?: boolean;
}

/** The HTTP layer shared by all domains: authentication, the response envelope and the request log. */
export interface Router extends Server, Api {
  /** The scopes that were authorized for each user token. A token without an entry has all of the app's user scopes. */
  authorizedScopes: Map<string, string[]>;
  /** Called by `emitEvent`. */
  eventListeners: Api["emitEvent"][];
  /** Registers a route by its full path. It requires no token, and its response has no envelope. */
  addPublicRoute(
    route: string,
    handler: (recordedRequest: RecordedRequest, request: Request) => Response | Promise<Response>,
  ): void;
}

const isFormRequest = ({ headers }: Request): boolean => /form/.test(headers.get("content-type") ?? "");

async function readBody(request: Request): Promise<unknown> {
  return isFormRequest(request) ? Object.fromEntries(await request.formData()) : parseJson(await request.text());
}

function authenticateRequest(
  request: Request,
  tokens: Server["tokens"],
  acceptedIdentities: readonly string[],
): Pick<ApiCall, "actor" | "identity"> & { token: string } {
  const token = request.headers.get("authorization")?.replace("Bearer ", "") ??
    throwApiError(99991661, "Missing access token");
  const identity = token.startsWith("t-") ? "tenant" : "user";
  const actor = tokens.get(token);
  if (actor && acceptedIdentities.includes(identity)) return { actor, identity, token };
  if (identity === "tenant") throwApiError(99991663, "Invalid access token for authorization");
  throwApiError(actor ? 99991668 : 99991677, actor ? "user access token not support" : "Authentication token expired");
}

export function createRouter({ now = Date.now, scopes: initialScopes, rateLimits }: SandboxOptions): Router {
  const root = new Hono();
  const app = root.basePath("/open-apis");
  const requests: RecordedRequest[] = [];
  const tokens = new Map<string, string>();
  const scopes = { ...initialScopes };
  const authorizedScopes = new Map<string, string[]>();
  const routes: string[] = [];
  const eventListeners: Router["eventListeners"] = [];
  let idCount = 0;
  let responseCount = 0;
  const generateId = (prefix: string): string => `${prefix}${String(++idCount).padStart(6, "0")}`;
  const createResponse = (body: object, status = 200, headers = {}): Response =>
    Response.json(body, { status, headers: { ...headers, "x-tt-logid": `sandbox${++responseCount}` } });

  async function recordRequest(request: Request): Promise<RecordedRequest> {
    const { pathname, searchParams } = new URL(request.url);
    const path = pathname.replace("/open-apis", "");
    const recordedRequest = {
      method: request.method,
      path,
      query: Object.fromEntries(searchParams),
      body: await readBody(request),
    };
    if (requests.push(recordedRequest) > MAX_RECORDED_REQUESTS) requests.shift();
    return recordedRequest;
  }

  app.post("/auth/v3/tenant_access_token/internal", async (context) => {
    const { app_id, app_secret } = (await recordRequest(context.req.raw)).body as Record<string, string>;
    if (app_id !== APP_ID || app_secret !== APP_SECRET) throwApiError(10014, "app secret invalid", 200);
    const token = generateId("t-sandbox");
    tokens.set(token, APP_ID);
    return createResponse({ code: 0, msg: "ok", tenant_access_token: token, expire: 7200 });
  });
  app.notFound((context) =>
    createResponse({
      code: 404,
      msg: `The sandbox does not have ${context.req.method} ${context.req.path}, so this tool needs a real tenant.`,
    }, 404)
  );
  app.onError((error) => {
    if (error instanceof ApiError) {
      const { code, message, status, extras } = error;
      return createResponse({ code, msg: message, error: extras.details }, status, extras.headers);
    }
    return createResponse({ code: 400, msg: `The sandbox could not read the request: ${error.message}` }, 400);
  });

  return {
    now,
    generateId,
    requests,
    tokens,
    scopes,
    authorizedScopes,
    routes,
    eventListeners,
    emitEvent: (type, event) => eventListeners.forEach((listener) => listener(type, event)),
    fetch: async (url, init) => await app.fetch(new Request(url, init)),
    addPublicRoute(route, handler) {
      const [method, path] = route.split(" ");
      root.on(method, path, async (context) => await handler(await recordRequest(context.req.raw), context.req.raw));
    },
    addRoute(route, handler, requiredIdentity) {
      const [method, path] = route.split(" ");
      const facts = findRouteFacts(route) ?? NO_FACTS;
      const acceptedIdentities = facts.identities.filter((identity) => identity === (requiredIdentity ?? identity));
      const countRequest = createRateLimiter(rateLimits ? facts.rates : []);
      const fullRoute = `${method} /open-apis${path}`;
      routes.push(fullRoute);
      app.on(method, path, async (context) => {
        const request = context.req.raw;
        const recordedRequest = await recordRequest(request);
        const { actor, identity, token } = authenticateRequest(request, tokens, acceptedIdentities);
        recordedRequest.actor = actor;
        const { origin, searchParams: query } = new URL(request.url);
        const body = (recordedRequest.body ?? {}) as never;
        const tokenScopes = { enabled: scopes[identity], authorized: authorizedScopes.get(token) };
        enforceScopes(facts.scopeGroups[identity], query, tokenScopes);
        countRequest(now());
        validateFields(fullRoute, { query, body, isForm: isFormRequest(request) });
        const data = await handler({
          actor,
          identity,
          hasScope: (scope) => hasScope(tokenScopes, scope),
          origin,
          path: context.req.param(),
          query,
          body,
        });
        if (data instanceof Response) return data;
        return createResponse({ code: 0, msg: "success", data: withholdFields(data ?? {}, facts, tokenScopes) });
      });
    },
  };
}
