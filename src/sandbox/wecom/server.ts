/**
 * The HTTP layer shared by all domains: authentication, the response envelope and the request log, in WeCom's format.
 * @module
 */
import { parseJson, type UnknownRecord } from "../../utils/json.ts";

export const CREDENTIALS = {
  corpId: "wwsandbox",
  secret: "sandbox-app-secret",
  contactSecret: "sandbox-contact-secret",
  agentId: "1000002",
};
const MAX_RECORDED_REQUESTS = 2000;

/** A request that the sandbox received. */
export interface RecordedRequest {
  /** The method and the path after `/cgi-bin/`, such as `GET user/get`. */
  route: string;
  /** The body of a POST, or else the query without its token or secret. */
  input: unknown;
}

/** The server interface that each domain uses. */
export interface Api {
  /**
   * Registers a route. The result of `handler` is merged with `errcode`. It accepts only tokens issued for `secret`.
   */
  addRoute<Input>(route: string, handler: (input: Input) => object | void, secret?: string): void;
  /** Returns the tenant's current time in seconds. */
  now(): number;
  /** Returns a unique id that starts with `prefix`. The sequence is deterministic. */
  generateId(prefix: string): string;
}

/** The sandbox's HTTP entry point, with its request log and access tokens. */
export interface Server {
  /** Routes a request by its path and ignores the host. It uses no network. */
  fetch(url: string | URL | Request, init?: RequestInit): Promise<Response>;
  /** The latest requests, oldest first. */
  requests: RecordedRequest[];
  /** Maps each valid token to the secret that it was issued for. Delete an entry to revoke the token. */
  tokens: Map<string, string>;
  /** The API routes that it serves, such as `GET /cgi-bin/user/get`. */
  routes: string[];
}

class ApiError extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

/** Fails the request with an error code. As in WeCom, the HTTP status is 200. */
export function throwApiError(code: number, message: string): never {
  throw new ApiError(code, message);
}

export function createServer(nowMs: () => number): Server & Api {
  const routes: string[] = [];
  const registrations = new Map<string, { handler: (input: never) => object | void; secret: string }>();
  const requests: RecordedRequest[] = [];
  const tokens = new Map<string, string>();
  let idCount = 0;
  const generateId = (prefix: string): string => `${prefix}${String(++idCount).padStart(6, "0")}`;

  function issueToken(corpid: string, corpsecret: string): UnknownRecord {
    if (corpid !== CREDENTIALS.corpId) throwApiError(40013, "invalid corpid");
    if (![CREDENTIALS.secret, CREDENTIALS.contactSecret].includes(corpsecret)) {
      throwApiError(40001, "invalid credential");
    }
    const token = [...tokens].find(([, secret]) => secret === corpsecret)?.[0] ?? generateId("sandbox-token-");
    tokens.set(token, corpsecret);
    return { access_token: token, expires_in: 7200 };
  }

  async function handleRequest(request: Request): Promise<object | void> {
    const { pathname, searchParams } = new URL(request.url);
    const { access_token, corpsecret, ...query } = Object.fromEntries(searchParams);
    const route = `${request.method} ${pathname.replace(/^.*?\/cgi-bin\//, "")}`;
    const input = request.method === "GET" ? query : parseJson(await request.text());
    if (requests.push({ route, input }) > MAX_RECORDED_REQUESTS) requests.shift();
    if (route === "GET gettoken") return issueToken(query.corpid, corpsecret);
    const registration = registrations.get(route) ?? throwApiError(404, `The sandbox does not have ${route}`);
    const secret = tokens.get(access_token ?? throwApiError(41001, "access_token missing"));
    if (!secret) throwApiError(40014, "invalid access_token");
    if (secret !== registration.secret) throwApiError(secret === CREDENTIALS.secret ? 48002 : 48009, "api forbidden");
    return registration.handler(input as never);
  }

  return {
    generateId,
    requests,
    tokens,
    now: () => Math.floor(nowMs() / 1000),
    routes,
    addRoute(route, handler, secret = CREDENTIALS.secret) {
      routes.push(route.replace(" ", " /cgi-bin/"));
      registrations.set(route, { handler, secret });
    },
    async fetch(url, init) {
      try {
        return Response.json({ errcode: 0, errmsg: "ok", ...await handleRequest(new Request(url, init)) });
      } catch (error) {
        const errcode = error instanceof ApiError ? error.code : 40058;
        return Response.json({ errcode, errmsg: `${(error as Error).message}, hint: [${generateId("sandbox")}]` });
      }
    },
  };
}
