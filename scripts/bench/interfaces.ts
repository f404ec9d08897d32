/**
 * Measures four kinds of call through each interface, against the sandbox on loopback. Every run has unique input.
 * @module
 */
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { gzipSync } from "node:zlib";
import { formatTable } from "../../src/codegen/reports/markdown.ts";
import { feishuFromEnv, Toolkit } from "../../mod.ts";
import { createSandbox, type Sandbox } from "../../src/sandbox/mod.ts";
import { bundleWorker } from "../bundle.ts";
import { serveOnLoopback } from "../loopback.ts";
import { startWorker } from "../workerd.ts";
import type { UnknownRecord } from "../../src/declaration/mod.ts";
import { computeMedian, formatNumber, measureElapsedMs, measureMedian } from "./measurement.ts";
import { createRequest, type Era, sendRequest } from "./protocol.ts";
import { buildCliCommand, createServerEnv, runCommand, startOwnServer } from "./servers.ts";

const RUNS = 15;
const COLD_STARTS = 7;
const SEARCH_TOPICS = ["周报", "the budget", "会议室", "a wiki page", "请假单", "my inbox", "群公告", "the roadmap"];

type Calls = Record<string, (run: number) => [name: string, args: UnknownRecord]>;
type Send = (name: string, args: UnknownRecord) => Promise<unknown>;

function prepareCalls(sandbox: Sandbox): Calls {
  const orders = sandbox.bases.addOrders(5000);
  const documents = Array.from({ length: RUNS }, (_, run) => sandbox.documents.addLongDocument(1500 + run).token);
  return {
    "Plain call": (run) => ["im_list_chats", { max_items: 10 + run }],
    "Search": (
      run,
    ) => ["feishu_tool_search", {
      query: `${run % 2 ? "帮我找一下" : "please update "}${SEARCH_TOPICS[run % SEARCH_TOPICS.length]} ${run}`,
    }],
    "20,000 characters of a document": (run) => ["docx_read_document", { document: documents[run] }],
    "Sum of 5,000 records": (
      run,
    ) => ["bitable_aggregate_records", { base: orders, where: [`金额 > ${run}`], sum: "金额" }],
  };
}

const createHttpSender = (port: number, era: Era): Send => (name, args) =>
  sendRequest(port, createRequest(era, "tools/call", { name, arguments: args }));

function assertSuccess(failure: unknown): void {
  if (failure) throw new Error(`A call failed: ${JSON.stringify(failure)}`);
}

/** Measures the CPU time of workerd's main thread, which runs all JavaScript. `schedstat` reports nanoseconds. */
async function measureCpuMs(pid: number, operation: () => Promise<unknown>): Promise<number> {
  const readCpuMs = (): number => parseInt(Deno.readTextFileSync(`/proc/${pid}/schedstat`)) / 1e6;
  const startMs = readCpuMs();
  await operation();
  return readCpuMs() - startMs;
}

async function benchmarkWorker(env: Record<string, string>, calls: Calls): Promise<string> {
  const coldTimes: Record<string, number[]> = {};
  const warmRows: string[][] = [];
  for (let startIndex = 0; startIndex < COLD_STARTS; startIndex++) {
    await using worker = await startWorker(env);
    const port = Number(new URL(worker.origin).port);
    const send = createHttpSender(port, 2026);
    const measureColdCall = async (label: string, operation: () => Promise<unknown>): Promise<number> =>
      (coldTimes[label] ??= []).push(await measureCpuMs(worker.pid, operation));
    await measureColdCall(
      "First request of an isolate (tools/list)",
      () => sendRequest(port, createRequest(2026, "tools/list", {})),
    );
    for (const label of ["Plain call", "Search"]) {
      await measureColdCall(`First ${label.toLowerCase()}`, () => send(...calls[label](startIndex)));
    }
    for (const [label, call] of startIndex === 0 ? Object.entries(calls) : []) {
      warmRows.push([
        label,
        formatNumber(await measureMedian(RUNS, (run) => measureCpuMs(worker.pid, () => send(...call(run))))),
      ]);
    }
  }
  await bundleWorker("dist/worker.js");
  const gzippedKb = gzipSync(await Deno.readFile("dist/worker.js")).length / 1000;
  const rows = [
    ...Object.entries(coldTimes).map(([label, times]) => [label, formatNumber(computeMedian(times))]),
    ...warmRows,
  ];
  return `${formatTable(["On workerd", "CPU, ms"], rows)}\n\nThe Worker is ${formatNumber(gzippedKb)} KB gzipped.`;
}

export async function benchmarkInterfaces(): Promise<string> {
  const sandbox = createSandbox();
  const calls = prepareCalls(sandbox);
  await using upstream = serveOnLoopback(sandbox.fetch);
  const env = { ...createServerEnv(upstream.origin), FEISHU_TOOLS: "*" };
  const [command, ...args] = buildCliCommand();
  const toolkit = new Toolkit({ apps: [feishuFromEnv(env)], rateLimit: 0 });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: [...args, "stdio"], env }));
  await using server = await startOwnServer(upstream.origin, env);
  await using worker = await startWorker(env);

  const senders: Record<string, Send> = {
    "Library": async (name, args) => assertSuccess((await toolkit.callUntyped(name, args)).error),
    "stdio": async (name, args) => assertSuccess((await client.callTool({ name, arguments: args })).isError),
    "HTTP, 2026": createHttpSender(server.port, 2026),
    "HTTP, 2025": createHttpSender(server.port, 2025),
    "workerd": createHttpSender(Number(new URL(worker.origin).port), 2026),
    "CLI, one process per call": (name, json) =>
      runCommand([...buildCliCommand(), "call", name, JSON.stringify(json)], env),
  };
  const rows = [];
  for (const [name, send] of Object.entries(senders)) {
    const times = [];
    for (const call of Object.values(calls)) {
      times.push(await measureMedian(RUNS, (run) => measureElapsedMs(() => send(...call(run)))));
    }
    rows.push([name, ...times.map(formatNumber)]);
  }
  await client.close();
  return `${formatTable(["Median, ms", ...Object.keys(calls)], rows)}\n\n${await benchmarkWorker(env, calls)}`;
}
