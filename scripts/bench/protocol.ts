import type { BenchmarkRequest } from "./load.ts";

export const TOKEN = "benchmark-bearer-token";
export type Era = 2025 | 2026;

/** Creates a request as a client of the protocol era `era` sends it. */
export function createRequest(
  era: Era,
  method: string,
  params: { name?: string; arguments?: object },
  expectedText = "",
): BenchmarkRequest {
  const version = era === 2026 ? "2026-07-28" : "2025-06-18";
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  return {
    expectedText,
    headers: {
      authorization: `Bearer ${TOKEN}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": version,
      ...(era === 2026 && { "mcp-method": method, ...(params.name && { "mcp-name": params.name }) }),
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: era === 2026 ? { ...params, _meta } : params }),
  };
}

/** Sends one request to a loopback port, and returns its result. Throws if it failed. */
export async function sendRequest<Result>(port: number, { headers, body }: BenchmarkRequest): Promise<Result> {
  const text = await (await fetch(`http://127.0.0.1:${port}/mcp`, { method: "POST", headers, body })).text();
  const { result } = JSON.parse(/^data: (.+)$/m.exec(text)?.[1] ?? text);
  if (!result || result.isError) throw new Error(`The request failed: ${text.slice(0, 500)}`);
  return result;
}
