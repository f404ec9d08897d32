import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { auth as authV2 } from "@modelcontextprotocol/client";
import { auth as authV1 } from "@modelcontextprotocol/sdk/client/auth.js";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { CLIENTS, createIsolatedEnv, serveOnLoopback } from "./hosts.ts";
import { startLoopbackProxy } from "../../scripts/loopback.ts";
import { startWorker } from "../../scripts/workerd.ts";

/** The redirect URL that the test clients register. No request is sent to it. */
const CLIENT_REDIRECT_URL = "http://127.0.0.1:1/back";
const TOKEN_REVOKED_CODE = 20064;

/** Serves the sandbox on loopback. If `tenant.intercept(request)` returns a response, it replaces the sandbox's. */
export function serveTenant() {
  const sandbox = createSandbox();
  const tenant = serveOnLoopback(async (request) => await tenant.intercept?.(request) ?? sandbox.fetch(request));
  const { appId, appSecret } = sandbox.app;
  return Object.assign(tenant, {
    sandbox,
    env: { FEISHU_APP_ID: appId, FEISHU_APP_SECRET: appSecret, FEISHU_BASE_URL: tenant.origin },
    countRefreshes: () => sandbox.requests.filter(({ body }) => body?.grant_type === "refresh_token").length,
    listSentMessages: () =>
      sandbox.requests.filter(({ method, path }) => method === "POST" && path === "/im/v1/messages"),
    expireAccessTokens: (userId) =>
      sandbox.tokens.forEach((owner, token) => owner === userId && sandbox.tokens.delete(token)),
    revokeRefreshTokens: (userId) =>
      sandbox.oauth.refreshTokens.forEach((token) => token.person === userId && (token.errorCode = TOKEN_REVOKED_CODE)),
  });
}

/** Returns the names and values of the hidden inputs in `page`. */
const readHiddenFields = (page) =>
  Object.fromEntries(
    [...page.text.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map((match) => match.slice(1)),
  );

/** Simulates a browser with a cookie jar. It signs in to the sandbox as `userId`, or denies access without one. */
export function createBrowserSession(userId, initialCookies = {}) {
  const cookies = new Map(Object.entries(initialCookies));

  /** Sends one request, as a POST if `form` is set. It does not follow redirects. */
  async function sendRequest(url, form = undefined, extraHeaders = {}) {
    const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
    const headers = { cookie, "accept-language": "en", ...extraHeaders };
    const postOptions = form && { method: "POST", body: new URLSearchParams(form) };
    const response = await fetch(url, { headers, redirect: "manual", ...postOptions });
    for (const [name, value] of response.headers.getSetCookie().map((line) => line.split(/[=;]/))) {
      value ? cookies.set(name, value) : cookies.delete(name);
    }
    return { url: String(url), status: response.status, headers: response.headers, text: await response.text() };
  }

  /** Follows redirects and the sandbox's sign-in. Returns the final page, or the client's `callbackParams`. */
  async function openPage(url, form = undefined, headers = {}) {
    const page = await sendRequest(url, form, headers);
    const location = page.headers.get("location");
    if (location && (location.startsWith(CLIENT_REDIRECT_URL) || !location.startsWith("http"))) {
      return { callbackParams: new URL(location).searchParams };
    }
    if (location) return await openPage(location);
    return page.text.includes("Sign in to the sandbox")
      ? await openPage(page.url, userId ? { user: userId } : {})
      : page;
  }

  const submitForm = (page, form, headers) => openPage(page.url, { ...readHiddenFields(page), ...form }, headers);
  return { sendRequest, openPage, submitForm };
}

/** Creates an in-memory `OAuthClientProvider` for the MCP clients. Tests can read and change its `saved` state. */
export function createOAuthProvider(clientName = "Test client") {
  const saved = {};
  return {
    saved,
    redirectUrl: CLIENT_REDIRECT_URL,
    clientMetadata: {
      client_name: clientName,
      redirect_uris: [CLIENT_REDIRECT_URL],
      grant_types: ["authorization_code", "refresh_token"],
      token_endpoint_auth_method: "none",
    },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
    redirectToAuthorization: (url) => void (saved.authorizeUrl = url),
    invalidateCredentials: () => void (saved.tokens = undefined),
  };
}

export async function connectWithOAuth(kind, url, authProvider, onElicitation = undefined) {
  const client = CLIENTS[kind].create(onElicitation);
  await client.connect(new CLIENTS[kind].Http(new URL(url), { authProvider }));
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.close() });
}

/** Connects, so that the client gets a 401, runs discovery and registers. Sets `provider.saved.authorizeUrl`. */
export async function beginSignIn(kind, url, provider = createOAuthProvider()) {
  const error = await connectWithOAuth(kind, url, provider).catch((error) => error);
  if (!provider.saved.authorizeUrl) throw error;
  return provider;
}

/** Exchanges the authorization code in `callbackParams` for tokens, which `provider` saves. */
export const finishSignIn = (kind, serverUrl, provider, callbackParams) =>
  (kind === "sdk 1" ? authV1 : authV2)(provider, {
    serverUrl,
    authorizationCode: callbackParams.get("code"),
    iss: callbackParams.get("iss"),
  });

/** Runs the whole authorization flow as `userId`, and returns the provider that holds the tokens. */
export async function signInClient(url, userId, { kind = "client 2", consentFields = { write: "on" } } = {}) {
  const provider = await beginSignIn(kind, url);
  const browser = createBrowserSession(userId);
  const consentPage = await browser.openPage(provider.saved.authorizeUrl);
  const { callbackParams, text } = await browser.submitForm(consentPage, { decision: "allow", ...consentFields });
  if (!callbackParams) throw new Error(text);
  await finishSignIn(kind, url, provider, callbackParams);
  return provider;
}

/** Starts `program` on port 0, and returns the MCP URL that it prints. Use it with `await using`. */
export async function startServer(program, args, env) {
  const child = new Deno.Command(program, { args, ...createIsolatedEnv({ PORT: "0", ...env }), stdout: "piped" })
    .spawn();
  let output = "";
  for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream())) {
    if (/\/mcp/.test(output += chunk)) break;
  }
  let hasExited = false;
  const exited = child.status.then(() => hasExited = true);
  return {
    url: /http\S+\/mcp/.exec(output)[0],
    child,
    [Symbol.asyncDispose]: () => (hasExited || child.kill("SIGKILL"), exited),
  };
}

/** Runs `instanceCount` processes of a command on one state directory. The result is like `startWorker`'s. */
async function startProcessHost([program, ...args], variables, { instanceCount }) {
  const stateDirectory = await Deno.makeTempDir();
  const env = { MCP_KV_PATH: `${stateDirectory}/kv`, FEISHU_STATE_DIRECTORY: stateDirectory, ...variables };
  const servers = [];
  async function startProcesses() {
    while (servers.length < instanceCount) servers.push(await startServer(program, args, env));
  }
  const stopProcesses = () => Promise.all(servers.splice(0).map((server) => server[Symbol.asyncDispose]()));
  await startProcesses();
  return {
    get ports() {
      return servers.map(({ url }) => Number(new URL(url).port));
    },
    stateDirectory,
    restart: () => stopProcesses().then(startProcesses),
    [Symbol.asyncDispose]: () => stopProcesses().then(() => Deno.remove(stateDirectory, { recursive: true })),
  };
}

export const HOSTS = {
  workerd: startWorker,
  Deno: startProcessHost.bind(null, [Deno.execPath(), "run", "-ERWS", "--allow-net=127.0.0.1", "deploy/deno.ts"]),
  Node: startProcessHost.bind(null, ["node", "deploy/cli.ts", "serve"]),
};

/**
 * Starts a deployment with per-user OAuth on `HOSTS[hostName]`. `MCP_PUBLIC_URL` must be known before any instance has
 * a port, so each instance is behind a proxy. The first proxy has the public URL.
 */
export async function startDeployment(hostName, tenant, { instanceCount = 1, ...variables } = {}) {
  await using stack = new AsyncDisposableStack();
  const proxies = await Array.fromAsync(
    { length: instanceCount },
    async (_, index) => stack.use(await startLoopbackProxy(() => host.ports[index])),
  );
  const [{ origin, url }] = proxies;
  const settings = {
    ...tenant.env,
    FEISHU_TENANT_KEY: "sandbox",
    FEISHU_WRITE_TOOLS: "im.send_message",
    MCP_PUBLIC_URL: origin,
    MCP_APPROVAL_WAIT_SECONDS: "0",
    MCP_ENCRYPTION_KEY: "a key of thirty-two or more characters",
    ...variables,
  };
  const host = stack.use(await HOSTS[hostName](settings, { instanceCount, hasStorage: true }));
  const { stateDirectory, kvEntries, interceptKv, restart } = host;
  const urls = proxies.map(({ url }) => url);
  return Object.assign(stack.move(), { origin, url, urls, stateDirectory, kvEntries, interceptKv, restart });
}

/** Creates a directory that is deleted on disposal. Use it with `await using`. */
export async function createTempDirectory() {
  const path = await Deno.makeTempDir();
  return { path, [Symbol.asyncDispose]: () => Deno.remove(path, { recursive: true }) };
}

/** Returns the path of the first of `names` that is on the PATH. */
export const findProgram = (...names) =>
  names.flatMap((name) => Deno.env.get("PATH").split(delimiter).map((directory) => join(directory, name))).find(
    existsSync,
  );
