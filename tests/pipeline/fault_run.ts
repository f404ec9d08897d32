/**
 * Makes 10,000 calls against a sandbox with seeded fault injection, and prints a JSON report. It runs in its own
 * process, so that other tests do not affect the heap measurements. The journal grows with each write, so it is kept
 * outside the heap, in a SQLite database in the directory that the first argument names.
 */
import * as fc from "fast-check";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { createSqliteStore } from "../../src/storage/sqlite.ts";
import { createErrorResponse, createTestToolkit, NOW } from "../support/sandbox.ts";

const CALL_COUNT = 10_000;
const CONCURRENCY = 250;
const SECRET_PATTERN = /sandbox-secret|[tu]-sandbox/;
const randomValues = await fc.sample(fc.noBias(fc.nat(99)), { seed: 2027, numRuns: 40_000 });
const report = {
  duplicates: 0,
  falseSuccesses: 0,
  falseFailures: 0,
  leaks: 0,
  records: 0,
  states: {},
  faults: {},
  heapSizes: [],
};
/** The number of times that the sandbox applied each in-flight write, by the write's marker text. */
const writeCounts = new Map();
const resourceIds = new Map();
let requestCount = 0;
let sandbox = createSandbox();

const FAULTS = {
  "429": () => createErrorResponse(99991400, 429),
  "500 before": () => createErrorResponse(1, 500),
  "502 after": async (forward) => (await forward(), new Response("Bad Gateway", { status: 502 })),
  "disconnect before": () => Promise.reject(new TypeError("connection refused")),
  "disconnect after": async (
    forward,
    token,
  ) => (await forward(), Promise.reject(new TypeError(`reset while sending ${token}`))),
  "truncated": async (forward) => new Response((await (await forward()).text()).slice(0, 20)),
  "error with HTTP 200": (_, token) => createErrorResponse(4242, 200, { msg: `refused ${token}` }),
  "slow": (forward) => new Promise((resolve) => setTimeout(resolve, 30)).then(forward),
  "token expiry": (forward) => (requestCount % 20 === 0 && sandbox.tokens.clear(), forward()),
};

function intercept(url, init) {
  const forwardAndCount = async () => {
    const response = await sandbox.fetch(url, init);
    const marker = /write-\d+/.exec(init.body ?? "")?.[0];
    const { code, data } = await response.clone().json();
    const id = data?.message_id ?? data?.document?.document_id;
    if (marker && code === 0 && resourceIds.get(marker) !== id) {
      writeCounts.set(marker, (writeCounts.get(marker) ?? 0) + 1);
    }
    if (marker && code === 0) resourceIds.set(marker, id);
    return response;
  };
  const name = Object.keys(FAULTS)[randomValues[requestCount++ % randomValues.length] >> 1];
  if (!name || url.pathname.includes("/tenant/")) return forwardAndCount();
  report.faults[name] = (report.faults[name] ?? 0) + 1;
  return FAULTS[name](forwardAndCount, init.headers.authorization);
}

const checkForLeak = (value) => report.leaks += SECRET_PATTERN.test(JSON.stringify(value));
using store = createSqliteStore(`${Deno.args[0]}/state.sqlite`, () => NOW);
const { toolkit } = createTestToolkit({
  store,
  as: null,
  intercept,
  concurrency: CONCURRENCY,
  approve: (question) => (checkForLeak(question), true),
  audit: (record) => (report.records++, checkForLeak(record)),
  onError: (line) => (report.leaks++, console.error(line)),
});

async function runCall(index) {
  const marker = `write-${index}`;
  const [tool, args] = [
    ["im.list_chats", {}],
    ["im.send_message", { to: "oc_project", text: marker }],
    ["im.list_members", { chat: "oc_project", max_items: 2 }],
    ["docx.create_document", { title: marker }],
    ["contact.get_user", { user: "ou_lisi" }],
  ][index % 5];
  const result = await toolkit.call(tool, args);
  const { state, error, data } = result;
  const writeCount = writeCounts.get(marker) ?? 0;
  const outcome = error?.subtype === "outcome_unknown" ? "unknown" : state;
  const isWrite = index % 5 % 2 === 1;
  report.states[outcome] = (report.states[outcome] ?? 0) + 1;
  report.duplicates += writeCount > 1;
  report.falseSuccesses += state === "done" &&
    (isWrite ? writeCount === 0 : !(data.items?.length > 0 || data.name === "李四"));
  report.falseFailures += writeCount > 0 && (outcome === "error" || error?.retryable === true);
  checkForLeak(result);
  [writeCounts, resourceIds].forEach((map) => map.delete(marker));
}

for (let startIndex = 0; startIndex < CALL_COUNT; startIndex += CALL_COUNT / 5) {
  let nextIndex = startIndex;
  await Promise.all(Array.from({ length: CONCURRENCY }, async () => {
    while (nextIndex < startIndex + CALL_COUNT / 5) await runCall(nextIndex++);
  }));
  // Replace the sandbox, so that its stored data does not count toward the heap size.
  sandbox = createSandbox();
  globalThis.gc();
  report.heapSizes.push(Deno.memoryUsage().heapUsed / 2 ** 20);
}
console.log(JSON.stringify(report));
