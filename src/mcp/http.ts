import {
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  originValidationResponse,
} from "@modelcontextprotocol/server";
import type { Context } from "hono";
import { cors } from "hono/cors";
import { Hono } from "hono/tiny";
import type { App } from "../core/app.ts";
import type { Caller } from "../core/caller.ts";
import { ConfigError } from "../core/errors.ts";
import type { MaybePromise } from "../utils/types.ts";
import { isFlagEnabled } from "../core/options.ts";
import { type Env, getSettingName, parseList, readSetting } from "../core/settings.ts";
import type { Toolkit } from "../core/toolkit.ts";
import { isTimingSafeEqual } from "../utils/digest.ts";
import { VERSION } from "../utils/version.ts";
import { createEndpoint } from "./endpoint.ts";
import { narrowCaller } from "./narrow.ts";
import type { ExecutionContext, McpOptions } from "./server.ts";

export type { ExecutionContext };

/** Authentication and access options of the HTTP endpoint. Either `token` or `authenticate` is required. */
export interface HttpOptions extends McpOptions {
  /** The static bearer token that every client must send. */
  token?: string;
  /** Returns the caller of `request`, or undefined to reject it with HTTP 401. */
  authenticate?: (request: Request, executionContext?: ExecutionContext) => MaybePromise<Caller | undefined>;
  /** The `WWW-Authenticate` header of a 401 response. Defaults to `Bearer`. */
  challenge?: string;
  /** If set, a read-only caller's call of a write tool gets HTTP 403, with this `WWW-Authenticate` header. */
  writeScopeChallenge?: string;
  /** The accepted `Host` names, to prevent DNS rebinding. Defaults to loopback; `*` accepts any. */
  allowedHosts?: readonly string[];
  /** The accepted `Origin` host names. Defaults to loopback. */
  allowedOrigins?: readonly string[];
}

const BEARER_CALLER: Caller = { id: "bearer" };

/** Runs after the origin has been validated, so it allows the request's own origin. */
const applyCors = cors({
  origin: (origin) => origin,
  allowMethods: ["GET", "POST", "DELETE"],
  exposeHeaders: ["www-authenticate", "mcp-session-id"],
  maxAge: 7200,
});

/** Returns a 403 response if `caller` is read-only, and `name` is a write tool that one of its apps enables. */
function checkWriteScope({ apps }: Toolkit, caller: Caller, name: string, challenge?: string): Response | undefined {
  if (!challenge || caller.maxRisk !== "read") return;
  const isEnabledWrite = apps.filter(({ id }) => caller.apps?.includes(id) ?? true).some((app) => {
    const match = app.findTool(name);
    if (!match || match.metadata.risk === "read") return false;
    // A dispatcher is never among the enabled tools.
    return match.metadata.role === "dispatcher" || !app.getDisabledError(match.name);
  });
  if (!isEnabledWrite) return;
  return Response.json(
    { error: "insufficient_scope", error_description: `${name} requires write access. Reconnect, and allow changes.` },
    { status: 403, headers: { "www-authenticate": challenge } },
  );
}

function createAuthenticator({ token, authenticate }: HttpOptions): NonNullable<HttpOptions["authenticate"]> {
  if (authenticate) return authenticate;
  if (!token) {
    throw new ConfigError(
      "MCP_AUTH_TOKEN is not set. Set it to a long random string, which clients send as a bearer token.",
    );
  }
  return ({ headers }) =>
    isTimingSafeEqual(/^Bearer +(.+)/i.exec(headers.get("authorization") ?? "")?.[1] ?? "", token)
      ? BEARER_CALLER
      : undefined;
}

/** The context is the third argument of `fetch` if the app is a Worker's default export, and otherwise the second. */
function getExecutionContext(context: Context): ExecutionContext | undefined {
  try {
    return context.executionCtx;
  } catch {
    return context.env;
  }
}

/**
 * `Hono` from `hono`.
 * `deno doc --lint` rejects npm types in public signatures, even re-exported ones, unless aliased.
 * @ignore
 */
type HonoApp = Hono;

/**
 * Serves `POST /events/PLATFORM` for the first app of a platform that uses a webhook, and `POST /events/PLATFORM/APP_ID`
 * for each. The platform authenticates with the app's own secrets, so the bearer token and `Host` are not checked.
 */
function addWebhookRoutes(router: Hono, toolkit: Toolkit): void {
  for (const app of toolkit.apps.filter((app): app is App => app.settings.events === "webhook")) {
    const { profile, credentials, id } = app;
    const { webhookCredential } = profile.events!;
    if (!credentials[webhookCredential]) {
      const name = getSettingName(profile, webhookCredential);
      throw new ConfigError(`${name} is not set, but a webhook requires it. Copy it from the developer console.`);
    }
    for (const path of [`/events/${profile.name}`, `/events/${profile.name}/${id}`]) {
      router.post(path, async (context) => await (await toolkit.getEventHub(app))!.handleWebhook(context.req.raw));
    }
  }
}

/** Creates a Hono app that serves `POST /mcp` (stateless, both protocol eras), `GET /health` and any webhook. */
export function createHttpApp(toolkit: Toolkit, options: HttpOptions): HonoApp {
  const authenticate = createAuthenticator(options);
  const loopbackHosts = localhostAllowedHostnames();
  const hosts = [...options.allowedHosts ?? loopbackHosts];
  const origins = [...options.allowedOrigins ?? loopbackHosts];
  const endpoint = createEndpoint(toolkit, options);

  const app = new Hono();
  app.get("/health", (context) => context.json({ status: "ok", version: VERSION }));
  addWebhookRoutes(app, toolkit);
  app.use("/mcp", async (context, next) => {
    const request = context.req.raw;
    const forbiddenResponse = (hosts.includes("*") ? undefined : hostHeaderValidationResponse(request, hosts)) ??
      originValidationResponse(request, origins);
    return forbiddenResponse ?? await (request.headers.has("origin") ? applyCors(context, next) : next());
  });
  app.all("/mcp", async (context) => {
    const request = context.req.raw;
    const executionContext = getExecutionContext(context);
    const caller = await authenticate(request, executionContext);
    if (!caller) {
      const challenge = { "www-authenticate": options.challenge ?? "Bearer" };
      return context.json({ error: "invalid_token", error_description: "Send a valid bearer token." }, 401, challenge);
    }
    const narrowedCaller = narrowCaller(caller, request, toolkit.apps);
    if (typeof narrowedCaller === "string") {
      return context.json({ error: "invalid_request", error_description: narrowedCaller }, 400);
    }
    return await endpoint(request, {
      caller: narrowedCaller,
      executionContext,
      checkToolCall: (name) => checkWriteScope(toolkit, caller, name, options.writeScopeChallenge),
    });
  });
  return app;
}

/** Reads the endpoint's options from the `MCP_*` variables in `env`. */
export function httpOptionsFromEnv(env: Env): HttpOptions {
  const readHostnames = (name: string): string[] | undefined =>
    readSetting(name, env[name], parseList)?.map((entry) =>
      new URL(entry.replace(/^(?!\w+:\/\/)/, "http://")).hostname
    );
  return {
    token: readSetting("MCP_AUTH_TOKEN", env.MCP_AUTH_TOKEN, String),
    allowedHosts: readHostnames("MCP_ALLOWED_HOSTS"),
    allowedOrigins: readHostnames("MCP_ALLOWED_ORIGINS"),
    structuredContent: isFlagEnabled(env, "MCP_STRUCTURED_CONTENT"),
  };
}
