import assert from "node:assert/strict";
import { CsvEncoder } from "../../src/files/writers/csv.ts";
import { formatTable, getDisplayWidth } from "../../src/cli/table.ts";
import { CLI, createIsolatedEnv, runCli, UNSANITIZED } from "../support/hosts.ts";
import { serveTenant } from "../support/oauth.ts";
import { HAS_TERMINAL, runOnTerminal } from "./terminal.ts";

/** Serves the orders table with `rowCount` rows. `args` is the command that fetches all of them. */
function serveOrders(rowCount) {
  const tenant = serveTenant();
  const { records } = tenant.sandbox.bases.getTable("tblOrders");
  const url = tenant.sandbox.bases.addOrders(rowCount - records.size);
  return Object.assign(tenant, {
    records,
    args: ["call", "bitable.query_records", "--base", url, "--fetch-all"],
    countSearches: () => tenant.sandbox.requests.filter(({ path }) => path.endsWith("/records/search")).length,
  });
}

const splitLines = (text) => text.trimEnd().split("\n");
const readRecordIds = (ndjson) => splitLines(ndjson).map((line) => JSON.parse(line).record_id);

Deno.test("CSV keeps text as text, and reports each kind of cell that needs care", () => {
  const encoder = new CsvEncoder();
  assert.equal(
    encoder.encodeRow(["a", -5, true, undefined, 'say "hi",\nok']),
    'a,-5,true,,"say ""hi"",\nok"',
  );
  assert.deepEqual(encoder.listWarnings(), []);
  assert.equal(
    encoder.encodeRow(["=1+1", " @SUM(A1)", "＝1", "a;=1", "007"]),
    `"'=1+1","' @SUM(A1)","'＝1","a;=1","007"`,
  );
  assert.match(encoder.listWarnings().join("\n"), /leading ' added.*\(3\)[^]*leading zeros.*\(1\)/);
});

Deno.test("a table aligns wide and zero-width characters, and replaces control characters", () => {
  assert.deepEqual(["张三（a）", "❤️", "👨‍👩‍👧", "e\u0301\u200b"].map(getDisplayWidth), [9, 2, 2, 1]);
  assert.equal(formatTable([["张三", "a"], ["x\x1b\ny", "b"]]), "张三  a\nx� y  b");
});

Deno.test("without --fetch-all, a table names the flag that continues it", async () => {
  const { code, stdout, stderr } = await runCli([
    "call",
    "--demo",
    "--format",
    "table",
    "im.list_chats",
    "--max-items",
    "1",
  ]);
  assert.deepEqual([code, splitLines(stdout).length], [0, 2]);
  assert.match(stdout, /^chat_id +name +description\noc_project {2}项目群 {2}Atlas/);
  assert.match(stderr, /Add --fetch-all, or --page-token \S+/);
});

Deno.test("an error leaves standard output empty in a format other than json", async () => {
  const { code, stdout, stderr } = await runCli([
    "call",
    "--demo",
    "im.list_members",
    "--format",
    "csv",
    "--fetch-all",
  ]);
  assert.deepEqual([code, stdout], [2, ""]);
  assert.match(stderr, /chat is required/);
});

Deno.test("--fetch-all prints every row, redacted and audited, with no progress on a pipe", UNSANITIZED, async () => {
  await using tenant = serveOrders(1200);
  [...tenant.records.values()].at(-1).订单号 = tenant.env.FEISHU_APP_SECRET;
  const { code, stdout, stderr } = await runCli(tenant.args, { ...tenant.env, MCP_AUDIT: "on" });
  const { items, has_more, total } = JSON.parse(stdout);
  assert.deepEqual([code, has_more, total], [0, false, 1200]);
  assert.deepEqual(items.map(({ record_id }) => record_id), [...tenant.records.keys()]);
  assert.ok(!stdout.includes(tenant.env.FEISHU_APP_SECRET));
  assert.deepEqual(splitLines(stderr).map((line) => JSON.parse(line).outcome), ["done", "done", "done"]);
  assert.equal((await runCli(tenant.args, { ...tenant.env, FEISHU_TOOLS: "im.*" })).code, 3);
  const limited = await runCli([...tenant.args, "--max-items", "700", "--format", "ndjson"], tenant.env);
  assert.deepEqual([limited.code, readRecordIds(limited.stdout).length], [0, 700]);
});

Deno.test("CSV has a column whose first value is on the last page", UNSANITIZED, async () => {
  await using tenant = serveOrders(1100);
  [...tenant.records.values()].slice(0, -1).forEach((cells) => delete cells.订单号);
  [...tenant.records.values()].at(-1).订单号 = "=A1";
  const { code, stdout, stderr } = await runCli([...tenant.args, "--format", "csv"], tenant.env);
  const lines = splitLines(stdout);
  assert.deepEqual([code, lines.length], [0, 1101]);
  assert.deepEqual(lines.slice(1).map((line) => line.split(",")[0]), [...tenant.records.keys()]);
  assert.deepEqual([lines[0].split(",").at(-1), lines[1].at(-1), lines.at(-1).split(",").at(-1)], [
    "订单号",
    ",",
    `"'=A1"`,
  ]);
  assert.match(stderr, /leading ' added/);
});

Deno.test("a failure midway exits with code 5, and its page token resumes with no gap", UNSANITIZED, async () => {
  await using tenant = serveOrders(1200);
  tenant.intercept = ({ url }) =>
    url.includes("/records/search") && tenant.countSearches() >= 1
      ? Response.json({ code: 1254302, msg: "Permission denied" }, { status: 403 })
      : undefined;
  const args = [...tenant.args, "--format", "ndjson"];
  const failed = await runCli(args, tenant.env);
  assert.equal(failed.code, 5);
  const [, token] = /incomplete after 500 items[^]*--page-token '?([^'\n]+)/.exec(failed.stderr);
  tenant.intercept = undefined;
  const resumed = await runCli([...args, "--page-token", token], tenant.env);
  assert.deepEqual([resumed.code, readRecordIds(failed.stdout + resumed.stdout)], [0, [...tenant.records.keys()]]);
});

Deno.test("a closed pipe ends --fetch-all quietly, with no further request", UNSANITIZED, async () => {
  await using tenant = serveOrders(5000);
  const child = new Deno.Command(Deno.execPath(), {
    args: [...CLI, ...tenant.args, "--format", "ndjson"],
    ...createIsolatedEnv(tenant.env),
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  for await (const _ of child.stdout) break;
  const stderr = await new Response(child.stderr).text();
  assert.deepEqual([(await child.status).code, stderr], [0, ""]);
  assert.ok(tenant.countSearches() <= 2, `${tenant.countSearches()} searches`);
});

Deno.test("--fetch-all shows progress on a terminal", { ...UNSANITIZED, ignore: !HAS_TERMINAL }, async () => {
  await using tenant = serveOrders(600);
  const { stdout } = await runOnTerminal([...tenant.args, "--format", "csv"], "", { ...tenant.env, TERM: "xterm" });
  assert.match(stdout, /bitable\.query_records {2}500\/600/);
});

Deno.test("CSV has JSON for a cell that holds a list of objects", async () => {
  const flags = ["--base", "https://example.feishu.cn/base/bascnSales", "--table", "客户", "--format", "csv"];
  const { stdout } = await runCli(["call", "--demo", "bitable.query_records", ...flags]);
  assert.ok(stdout.includes(',"[{""id"":""ou_wangwu"",""name"":""王五""}]",'), stdout);
});

Deno.test("CSV has a column for each spreadsheet cell, and keeps leading zeros", async () => {
  const spreadsheet = "https://example.feishu.cn/wiki/wikcnPurchases?sheet=a1b2c3";
  const { stdout, stderr } = await runCli([
    "call",
    "--demo",
    "sheets.read_range",
    "--spreadsheet",
    spreadsheet,
    "--format",
    "csv",
  ]);
  assert.match(stdout, /^row,cells\.1,cells\.2,.*\n1,编号,日期,.*\n2,"001",.*,2598,"\d{18}",张三/);
  assert.match(stderr, /Import their columns as text/);
});
