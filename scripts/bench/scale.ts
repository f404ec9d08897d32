/**
 * Measures how time and upstream requests grow with a tenfold input size, in-process on the sandbox.
 * @module
 */
import { formatTable } from "../../src/codegen/reports/markdown.ts";
import { feishu, Toolkit } from "../../mod.ts";
import { createSandbox, type Sandbox } from "../../src/sandbox/mod.ts";
import type { UnknownRecord } from "../../src/declaration/mod.ts";
import { computeMedian, formatNumber, measureElapsedMs } from "./measurement.ts";

const RUNS = 5;

/** Each job's maximum size, and a function that seeds the sandbox and returns the tool call. */
const JOBS: Record<string, [size: number, prepare: (size: number, sandbox: Sandbox) => [string, UnknownRecord]]> = {
  "Read a document, blocks": [
    15_000,
    (size, { documents }) => ["docx.read_document", { document: documents.addLongDocument(size).token }],
  ],
  "Write a document, paragraphs": [15_000, (size) => {
    const lines = Array.from(
      { length: size },
      (_, index) => `${index % 9 ? "" : "- "}第 ${index} 段, with **bold** and a [link](https://example.com/${index}).`,
    );
    return ["docx.create_document", { title: "Long", markdown: lines.join("\n\n") }];
  }],
  "Sum a table by group, records": [
    50_000,
    (
      size,
      { bases },
    ) => ["bitable.aggregate_records", { base: bases.addOrders(size), group_by: ["负责人"], sum: "金额" }],
  ],
  "List a table, records": [
    50_000,
    (size, { bases }) => ["bitable.query_records", { base: bases.addOrders(size), fetch_all: true }],
  ],
  "Read a chat, messages": [
    5000,
    (size, { chats }) => ["im.list_messages", { chat: chats.addBusyChat(size).chat_id, fetch_all: true }],
  ],
};

/** Runs a job through its last page. The measured time excludes the time spent in the sandbox. */
async function measureJob(
  size: number,
  prepare: typeof JOBS[string][1],
): Promise<Record<"ms" | "callCount" | "requestCount", number>> {
  const sandbox = createSandbox();
  const [name, args] = prepare(size, sandbox);
  let callCount = 0;
  let requestCount = 0;
  let upstreamMs = 0;
  let inFlightCount = 0;
  let busySince = 0;
  async function fetch(url: string, init: RequestInit): Promise<Response> {
    requestCount++;
    if (inFlightCount++ === 0) busySince = performance.now();
    const response = await sandbox.fetch(url, init);
    if (--inFlightCount === 0) upstreamMs += performance.now() - busySince;
    return response;
  }
  const settings = { tools: ["*"], writeTools: ["*"], approval: "host", login: sandbox.login(), fetch } as const;
  const toolkit = new Toolkit({ apps: [feishu({ ...sandbox.app, ...settings })], rateLimit: 0 });
  const totalMs = await measureElapsedMs(async () => {
    let page_token: unknown;
    do {
      const { state, summary, data } = await toolkit.callUntyped(name, {
        ...args,
        ...page_token ? { page_token } : {},
      });
      if (state !== "done") throw new Error(summary);
      page_token = data?.page_token;
      callCount++;
    } while (page_token);
  });
  return { ms: totalMs - upstreamMs, callCount, requestCount };
}

export async function benchmarkScaling(): Promise<string> {
  const rows = [];
  for (const [job, [maxSize, prepare]] of Object.entries(JOBS)) {
    for (const size of [maxSize / 10, maxSize]) {
      const runs = [];
      for (let index = 0; index < RUNS; index++) runs.push(await measureJob(size, prepare));
      rows.push([
        job,
        ...[size, computeMedian(runs.map(({ ms }) => ms)), runs[0].callCount, runs[0].requestCount].map(formatNumber),
      ]);
    }
  }
  return formatTable(["Job", "Size", "Toolkit time, ms", "Tool calls", "Upstream calls"], rows);
}
