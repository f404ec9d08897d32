import assert from "node:assert/strict";
import { NOW } from "../support/sandbox.ts";
import { connectTestClient } from "../support/sandbox.ts";
import { createScriptFixture, READ_ORDERS } from "../support/scripts.ts";

const RETURN_VALUES = [
  ["return null", null],
  ["return [[], {}, '', 0, false]", [[], {}, "", 0, false]],
  ["```javascript\nreturn `a`\n```\n", "a"],
  ["return 1 // comment", 1],
  ["return new Map([['a', new Set([1, 2])]])", { a: [1, 2] }],
  ["return new Map([[1, 'a'], ['1', 'b']])", [[1, "a"], ["1", "b"]]],
  ["return new Map([['a', 1]]).keys()", ["a"]],
  ["return [2n, 2n ** 64n]", [2, "18446744073709551616"]],
  ["return [Date.now(), new Date(), new Date().getHours()]", [NOW, "2027-03-02T10:00:00+08:00", 10]],
  ["return new Date(2027, 0, 1).toLocaleDateString('sv')", "2027-01-01"],
  ["return new Intl.DateTimeFormat('en', { hour: '2-digit', hour12: false }).format()", "10"],
  ["return [(1234.5).toLocaleString(), new Intl.NumberFormat('de').format(1234.5)]", ["1,234.5", "1.234,5"]],
  ["return ['张', '王', '阿', '李'].sort((a, b) => a.localeCompare(b))", ["阿", "李", "王", "张"]],
  ["return ['a10', 'a9'].sort(new Intl.Collator('en', { numeric: true }).compare)", ["a9", "a10"]],
  ["return (await tools.im_list_chats()).items.length + (await tools['im.list_chats']()).items.length", 4],
  ["return ['list_chats', 'send_message'].map((name) => Object.keys(tools.im).includes(name))", [true, false]],
  ["try { (1).toLocaleString('e') } catch ({ stack }) { return /file:|\\.ts/.test(stack) }", false],
  ["return [typeof fetch, typeof process, typeof Deno, typeof require, typeof host]", Array(5).fill("undefined")],
];

Deno.test("a script's return value becomes JSON without loss", async () => {
  const { runScript } = createScriptFixture();
  for (const [script, result] of RETURN_VALUES) {
    assert.deepEqual(JSON.parse((await runScript(script)).summary), { result }, script);
  }
});

const ERRORS = [
  ["const a = 1;\nlet b = ;\nreturn a", /SyntaxError/, 2],
  ["const a = 1，b = 2", /ASCII punctuation/, 1],
  ["if (true) {\n  return 1\n", /SyntaxError/, 2],
  ["```js\nconst row = {};\nreturn row.a.b\n```", /TypeError.*empty field/, 3],
  ["await tools.im.list_chats();\nthrow new Error('custom')", /custom/, 2],
  ["\nawait tools.im.listChats()", /Did you mean.*im_list_chats/, 2],
  ["\nawait tools.im.list_members({ chta: 'x' })", /chta is not a parameter/, 2],
  ["\nconst recurse = () => recurse() + 1;\nrecurse()", /stack.*recursion/, 2],
  ["await fetch('x')", /no network/, 1],
  [`return ${READ_ORDERS}.items`, /returns a Promise/, 1],
  ["[1].forEach(async () => {\nthrow new Error('lost') });\nreturn 1", /lost/, 2],
  [`let count = 0; [1].forEach(async () => { await ${READ_ORDERS}; count++ }); return count`, /forEach does not/],
  ["return [1].map(async (value) => value)", /Promise that was not awaited/],
  ["return { total: 1 + undefined }", /NaN at the key "total"/],
  ["return new Date('x')", /invalid Date/],
  ["return () => 1", /function that was not called/],
  ["1 + 1", /returned no value.*top-level `return`/],
  ["await new Promise(() => {})", /never settles/],
  ["throw 'text'", /Uncaught text/],
  ["new Intl.Collator('x'.repeat(2000)).compare('a', 'b')", /exceed 1000 characters/, 1],
];

Deno.test("a script's error has its cause, its line and a hint", async () => {
  const { runScript } = createScriptFixture();
  for (const [script, pattern, line] of ERRORS) {
    const { error } = await runScript(script);
    assert.match(`${error?.message} ${error?.hint}`, pattern, script);
    assert.deepEqual([error.category, error.line], ["validation", line], script);
  }
});

Deno.test("dates follow daylight saving time in the app's zone", async () => {
  const { runScript } = createScriptFixture({ app: { timeZone: "America/New_York" } });
  const { data } = await runScript("return [13, 14, 15, 13].map((day) => new Date(2027, 2, day, 12))");
  assert.deepEqual(data.result.map((time) => time.slice(8)), [
    "13T12:00:00-05:00",
    "14T12:00:00-04:00",
    "15T12:00:00-04:00",
    "13T12:00:00-05:00",
  ]);
});

Deno.test("console output is returned, also with an error, and is bounded", async () => {
  const { runScript } = createScriptFixture();
  assert.deepEqual((await runScript("console.log('n', new Set([1]))")).data, { result: null, logs: ["n [1]"] });
  assert.deepEqual((await runScript("console.error('before'); null.a")).error.logs, ["before"]);
  const { logs } = (await runScript("for (let i = 0; i < 1e4; i++) console.log('x'.repeat(99)); return 1")).data;
  assert.ok(logs.join("").length < 4100);
  assert.match(logs.at(-1), /omitted/);
});

Deno.test("scripts share no state", async () => {
  const { runScript } = createScriptFixture();
  await runScript("globalThis.shared = Object.prototype.shared = 1; return 1");
  assert.equal((await runScript("return typeof shared")).data.result, "undefined");
});

Deno.test("an unknown tool in a script is a tool error, not an MCP protocol error", async () => {
  await using agent = await connectTestClient();
  for (const tool of ["feishu.run_script", "feishu.run_batch"]) {
    const { error } = await agent.call(tool, { script: "return tools.bitable.queryRecords({})" });
    assert.match(error.hint, /Did you mean.*bitable_query_records/);
  }
});

Deno.test("a field that no row has is named in a tip, or in the hint of the error that it causes", async () => {
  const { runScript } = createScriptFixture();
  const sumRows = (expression) =>
    runScript(`return (await ${READ_ORDERS}).items.reduce((sum, row) => sum + (${expression}), 0)`);
  assert.match((await sumRows("row.fields.总金额 ?? 0")).tips.join(), /No row .* has "总金额"/);
  assert.match((await sumRows("row.fields?.['金额(元)'] ?? 0")).tips.join(), /No row .* has "金额\(元\)"/);
  assert.match((await sumRows("row.fields.总金额")).error.hint, /No row .* has "总金额"/);
  for (const expression of ["row.fields.金额", "row.fields.新列 = 1", "row.fields.hasOwnProperty('金额')"]) {
    assert.deepEqual((await sumRows(expression)).tips, [], expression);
  }
  assert.deepEqual((await runScript("const fields = { total: 1 }; return fields.total")).tips, []);
});
