/**
 * Compares start-up time, throughput, memory and token counts with the official server, lark-mcp.
 * @module
 */
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { formatTable } from "../../src/codegen/reports/markdown.ts";
import { bundleCli } from "../bundle.ts";
import { type LoopbackServer, serveOnLoopback } from "../loopback.ts";
import { computeMedian, formatNumber, measureMedian } from "./measurement.ts";
import { type BenchmarkRequest, measureThroughput } from "./load.ts";
import { createRequest } from "./protocol.ts";
import { installPeer, type RunningServer, startOwnServer, startPeer } from "./servers.ts";

const START_COUNT = 9;
const LOAD = { slices: 6, seconds: 5 };
const SDK_BASELINE_ENTRY = "scripts/bench/sdk_baseline.ts";
const PEER_CHAT_LIST_TOOL = "im.v1.chat.list";
const ALL_TOOLS_ENV = {
  FEISHU_TOOLS: "*",
  FEISHU_WRITE_TOOLS: "*",
  FEISHU_MAX_RISK: "high-risk-write",
  FEISHU_IDENTITIES: "tenant,user",
  FEISHU_EXPOSE: "direct",
};

/** Starts a mock that responds immediately, with a token to a POST and with one chat otherwise. */
function startMockUpstream(): LoopbackServer {
  const chat = { chat_id: "oc_bench", name: "项目群", description: "Atlas", owner_id: "ou_1", external: false };
  const chats = JSON.stringify({ code: 0, msg: "ok", data: { items: [chat], has_more: false } });
  const token = JSON.stringify({ code: 0, tenant_access_token: "t-benchmark", expire: 7200 });
  const headers = { "content-type": "application/json" };
  return serveOnLoopback(({ method }) => new Response(method === "POST" ? token : chats, { headers }));
}

async function measureUnderLoad(
  pendingServer: Promise<RunningServer>,
  request: BenchmarkRequest,
): Promise<Record<"rate" | "idle" | "loaded", number>> {
  await using server = await pendingServer;
  const idle = await server.measureResidentMiB();
  const rate = await measureMedian(LOAD.slices, () => measureThroughput(server.port, request, LOAD.seconds));
  return { rate, idle, loaded: await server.measureResidentMiB() };
}

async function startAndStop(pendingServer: Promise<RunningServer>): Promise<RunningServer> {
  await using server = await pendingServer;
  return server;
}

/**
 * Returns each server's median start-up time. Runs are interleaved, so that machine load affects all servers equally.
 */
async function measureStartTimes(starters: (() => Promise<RunningServer>)[]): Promise<number[]> {
  const times = starters.map((): number[] => []);
  for (let run = 0; run < START_COUNT; run++) {
    for (const [index, starter] of starters.entries()) times[index].push((await startAndStop(starter())).startMs);
  }
  return times.map(computeMedian);
}

async function measureToolTokens(
  pendingServer: Promise<RunningServer>,
): Promise<Record<"count" | "total" | "mean" | "largest", number>> {
  const { tools } = await startAndStop(pendingServer);
  const tokenCounts = tools.map((tool) => countTokens(JSON.stringify(tool)));
  const total = countTokens(JSON.stringify(tools));
  return { count: tools.length, total, mean: total / tools.length, largest: Math.max(...tokenCounts) };
}

function formatRatioRow(
  label: string,
  peer: number,
  ours: number,
  { target, better }: { target: number; better: "less" | "more" },
): string[] {
  const ratio = better === "less" ? peer / ours : ours / peer;
  return [
    label,
    formatNumber(peer),
    formatNumber(ours),
    `${ratio.toFixed(1)}×`,
    `${target}×`,
    ratio >= target ? "met" : "missed",
  ];
}

const formatLimitRow = (
  label: string,
  peer: number,
  ours: number,
  limit: number,
): string[] => [
  label,
  formatNumber(peer),
  formatNumber(ours),
  `${(peer / ours).toFixed(1)}×`,
  formatNumber(limit),
  ours <= limit ? "met" : "missed",
];

export async function benchmarkAgainstPeer(): Promise<string> {
  const peerTools = await installPeer();
  const peerToolSubset = [...new Set([PEER_CHAT_LIST_TOOL, ...peerTools])].slice(0, 350);
  await bundleCli("dist");
  await using mock = startMockUpstream();
  const upstream = mock.origin;
  const createCallRequest = (era: 2025 | 2026, name: string): BenchmarkRequest =>
    createRequest(era, "tools/call", { name, arguments: {} }, "oc_bench");

  const [peerStart, sourceStart, bundledStart, allToolsStart, baselineStart] = await measureStartTimes([
    () => startPeer(upstream),
    () => startOwnServer(upstream),
    () => startOwnServer(upstream, {}, "dist/cli.js"),
    () => startOwnServer(upstream, { ...ALL_TOOLS_ENV, FEISHU_EXPOSE: "auto" }),
    () => startOwnServer(upstream, {}, SDK_BASELINE_ENTRY),
  ]);
  const peer = await measureUnderLoad(startPeer(upstream), createCallRequest(2025, "im_v1_chat_list"));
  const modern = await measureUnderLoad(startOwnServer(upstream), createCallRequest(2026, "im_list_chats"));
  const legacy = await measureUnderLoad(startOwnServer(upstream), createCallRequest(2025, "im_list_chats"));
  const baseline = await measureUnderLoad(
    startOwnServer(upstream, {}, SDK_BASELINE_ENTRY),
    createCallRequest(2026, "relay"),
  );
  const peerMany = await measureUnderLoad(
    startPeer(upstream, peerToolSubset),
    createCallRequest(2025, "im_v1_chat_list"),
  );
  const oursMany = await measureUnderLoad(
    startOwnServer(upstream, ALL_TOOLS_ENV),
    createCallRequest(2025, "im_list_chats"),
  );
  // The default tool set is largest when the user identity is enabled.
  const peerDefault = await measureToolTokens(startPeer(upstream));
  const oursDefault = await measureToolTokens(startOwnServer(upstream, { FEISHU_IDENTITIES: "user,tenant" }));
  const peerAll = await measureToolTokens(startPeer(upstream, peerTools));
  const oursAll = await measureToolTokens(startOwnServer(upstream, ALL_TOOLS_ENV));

  const targetTable = formatTable(["Measure", "lark-mcp 0.5.1", "Ours", "Gain", "Target", ""], [
    formatRatioRow("Start to first tools/list, from source, ms", peerStart, sourceStart, { target: 8, better: "less" }),
    formatRatioRow("The same, with every tool enabled, ms", peerStart, allToolsStart, { target: 8, better: "less" }),
    formatRatioRow("Start to first tools/list, bundled, ms", peerStart, bundledStart, { target: 11, better: "less" }),
    formatRatioRow("Calls per second, 2026 protocol", peer.rate, modern.rate, { target: 12, better: "more" }),
    formatRatioRow("Calls per second, 2025 protocol", peer.rate, legacy.rate, { target: 8, better: "more" }),
    formatRatioRow(`The same, with 350 and ${oursAll.count} tools`, peerMany.rate, oursMany.rate, {
      target: 15,
      better: "more",
    }),
    formatRatioRow("Memory at start, MiB", peer.idle, legacy.idle, { target: 3, better: "less" }),
    formatRatioRow("Memory after 30 s of load, MiB", peer.loaded, Math.max(legacy.loaded, modern.loaded), {
      target: 4,
      better: "less",
    }),
    formatLimitRow(
      `Tokens of the default list (${peerDefault.count} and ${oursDefault.count} tools)`,
      peerDefault.total,
      oursDefault.total,
      5300,
    ),
    formatLimitRow("Tokens per tool, mean", peerAll.mean, oursAll.mean, 280),
    formatLimitRow("Tokens per tool, largest", peerAll.largest, oursAll.largest, 900),
  ]);
  const baselineTable = formatTable(
    ["The MCP SDK alone", "Value", "Gain"],
    [
      ["Start to first tools/list, from source, ms", baselineStart, peerStart / baselineStart],
      ["Calls per second, 2026 protocol", baseline.rate, baseline.rate / peer.rate],
      ["Memory after 30 s of load, MiB", baseline.loaded, peer.loaded / baseline.loaded],
    ].map(([label, value, gain]) => [label, formatNumber(Number(value)), `${Number(gain).toFixed(1)}×`]),
  );
  return `${targetTable}\n\n${baselineTable}`;
}
