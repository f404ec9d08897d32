/**
 * Compares per-user OAuth with a bearer token, for `serve` on Node.
 * @module
 */
import { formatTable } from "../../src/codegen/reports/markdown.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { findFreePort, serveOnLoopback } from "../loopback.ts";
import { measureThroughput } from "./load.ts";
import { computeMedian, formatNumber, measureElapsedMs, measureMedian } from "./measurement.ts";
import { createRequest, sendRequest, TOKEN } from "./protocol.ts";
import { createServerEnv } from "./servers.ts";

const ROUND_COUNT = 5;
const ROUND_SECONDS = 2;
const LATENCY_CALL_COUNT = 200;
const REDIRECT_URL = "http://127.0.0.1:1/back";
const CHATS_RESPONSE = { code: 0, data: { items: [{ chat_id: "oc_1", name: "Benchmark" }], has_more: false } };

/** Runs the authorization flow as a sandbox user, and returns the access token. */
async function signInUser(origin: string): Promise<string> {
  const registration = await fetch(`${origin}/oauth/register`, {
    method: "POST",
    body: JSON.stringify({ redirect_uris: [REDIRECT_URL], token_endpoint_auth_method: "client_secret_post" }),
  });
  const { client_id, client_secret } = await registration.json();
  const parameters = { client_id, redirect_uri: REDIRECT_URL };
  let url = `${origin}/authorize?${new URLSearchParams({ ...parameters, response_type: "code" })}`;
  let response = await fetch(url);
  const handle = /name="handle" value="([^"]+)"/.exec(await response.text())![1];
  let cookie = "";
  // The consent page, the sandbox's sign-in page, and the callback.
  for (const form of [{ handle, decision: "allow" }, { user: "ou_chenjing" }, undefined] as Record<string, string>[]) {
    cookie = [cookie, ...response.headers.getSetCookie().map((line) => line.split(";")[0])].join("; ");
    const post = form && { method: "POST", body: new URLSearchParams(form) };
    response = await fetch(url, { ...post, headers: { cookie }, redirect: "manual" });
    url = response.headers.get("location")!;
  }
  const code = new URL(url).searchParams.get("code")!;
  const body = new URLSearchParams({ ...parameters, client_secret, code, grant_type: "authorization_code" });
  return (await (await fetch(`${origin}/oauth/token`, { method: "POST", body })).json()).access_token;
}

export async function benchmarkOAuth(): Promise<string> {
  await using stack = new AsyncDisposableStack();
  const sandbox = createSandbox();
  const upstream = stack.use(
    serveOnLoopback((request) =>
      request.url.includes("/im/v1/chats") ? Response.json(CHATS_RESPONSE) : sandbox.fetch(request)
    ),
  );
  const stateDirectory = stack.adopt(await Deno.makeTempDir(), (path) => Deno.remove(path, { recursive: true }));
  const modes = await Array.fromAsync([false, true], async (usesOAuth) => {
    const port = findFreePort();
    const origin = `http://127.0.0.1:${port}`;
    const env = {
      ...createServerEnv(upstream.origin),
      PATH: Deno.env.get("PATH")!,
      PORT: `${port}`,
      FEISHU_STATE_DIRECTORY: stateDirectory,
      FEISHU_PACING: "off",
      ...usesOAuth &&
        {
          MCP_AUTH_TOKEN: "",
          MCP_PUBLIC_URL: origin,
          MCP_ENCRYPTION_KEY: "k".repeat(32),
          FEISHU_TENANT_KEY: "sandbox",
        },
    };
    const args = ["deploy/cli.ts", "serve"];
    const child = stack.use(new Deno.Command("node", { args, env, clearEnv: true, stdout: "piped" }).spawn());
    // The server prints its URL when it listens.
    await child.stdout.getReader().read();
    const request = createRequest(2026, "tools/call", { name: "im_list_chats", arguments: {} }, "Benchmark");
    request.headers.authorization = `Bearer ${usesOAuth ? await signInUser(origin) : TOKEN}`;
    const name = usesOAuth ? "Per-user OAuth" : "Bearer token";
    return { name, port, request, rates: [] as number[], latencies: [] as number[] };
  });
  // The modes alternate, so that other load on the machine affects both.
  for (let round = 0; round < ROUND_COUNT; round++) {
    for (const { port, request, rates, latencies } of modes) {
      rates.push(await measureThroughput(port, request, ROUND_SECONDS));
      latencies.push(await measureMedian(LATENCY_CALL_COUNT, () => measureElapsedMs(() => sendRequest(port, request))));
    }
  }
  return formatTable(
    ["Authentication", "Calls per second", "Median latency, ms"],
    modes.map(({ name, rates, latencies }) => [name, ...[rates, latencies].map(computeMedian).map(formatNumber)]),
  );
}
