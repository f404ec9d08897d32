import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findFreePort } from "../loopback.ts";
import { createRequest, sendRequest, TOKEN } from "./protocol.ts";

/** A server under test. */
export interface RunningServer extends AsyncDisposable {
  port: number;
  /** The time from spawning the process to its first complete `tools/list` response. */
  startMs: number;
  tools: unknown[];
  measureResidentMiB(): Promise<number>;
}

const PEER_DIRECTORY = "dist/peer";
const PEER_DIST = resolve(PEER_DIRECTORY, "node_modules/@larksuiteoapi/lark-mcp/dist");
const START_TIMEOUT_MS = 60_000;

export async function runCommand([command, ...args]: string[], env?: Record<string, string>): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(command, { args, env }).output();
  if (!success) throw new Error(`${command} failed: ${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout);
}

/** Installs the official server outside the project's dependencies, and returns the names of all of its tools. */
export async function installPeer(): Promise<string[]> {
  await Deno.mkdir(PEER_DIRECTORY, { recursive: true });
  await runCommand([
    "npm",
    "install",
    "--silent",
    "--ignore-scripts",
    "--prefix",
    PEER_DIRECTORY,
    "@larksuiteoapi/lark-mcp@0.5.1",
  ]);
  const script = `require(${JSON.stringify(`${PEER_DIST}/mcp-tool/tools`)}).AllTools.map((tool) => tool.name).join()`;
  return (await runCommand(["node", "-p", script])).trim().split(",");
}

async function startServer(
  port: number,
  [command, ...args]: string[],
  env: Record<string, string>,
): Promise<RunningServer> {
  const startedAt = performance.now();
  const child = new Deno.Command(command, { args, env, stdout: "null", stderr: "null" }).spawn();
  const stopServer = async (): Promise<void> => {
    child.kill("SIGKILL");
    await child.status;
  };
  while (performance.now() - startedAt < START_TIMEOUT_MS) {
    const toolList = await sendRequest<{ tools: unknown[] }>(port, createRequest(2025, "tools/list", {})).catch(() =>
      undefined
    );
    if (toolList) {
      const measureResidentMiB = async (): Promise<number> =>
        Number(await runCommand(["ps", "-o", "rss=", "-p", `${child.pid}`])) / 1024;
      return {
        port,
        ...toolList,
        startMs: performance.now() - startedAt,
        measureResidentMiB,
        [Symbol.asyncDispose]: stopServer,
      };
    }
    await sleep(2);
  }
  await stopServer();
  throw new Error(`${args.join(" ").slice(0, 100)} did not start within ${START_TIMEOUT_MS} ms.`);
}

export function startPeer(upstream: string, tools?: string[]): Promise<RunningServer> {
  const port = findFreePort();
  const flags = [
    "-a",
    "cli_bench",
    "-s",
    "bench-secret",
    "--domain",
    upstream,
    "-m",
    "streamable",
    "--host",
    "127.0.0.1",
  ];
  const command = [
    "node",
    `${PEER_DIST}/cli.js`,
    "mcp",
    ...flags,
    "-p",
    `${port}`,
    ...tools ? ["-t", tools.join()] : [],
  ];
  return startServer(port, command, {});
}

/** Returns the environment that points this package's server at the loopback origin `upstream`. */
export const createServerEnv = (upstream: string): Record<string, string> => ({
  FEISHU_APP_ID: "cli_sandbox",
  FEISHU_APP_SECRET: "sandbox-secret",
  FEISHU_BASE_URL: upstream,
  MCP_AUTH_TOKEN: TOKEN,
  MCP_RATE_LIMIT: "0",
});

export const buildCliCommand = (
  entry = "deploy/cli.ts",
): string[] => [Deno.execPath(), "run", "-ERS", "--allow-net=127.0.0.1", entry];

export function startOwnServer(
  upstream: string,
  env: Record<string, string> = {},
  entry?: string,
): Promise<RunningServer> {
  const port = findFreePort();
  return startServer(port, [...buildCliCommand(entry), "serve"], {
    ...createServerEnv(upstream),
    PORT: `${port}`,
    ...env,
  });
}
