import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { createPdf, encodePdfText, readContent } from "../support/document_files.ts";
import { connectOverHttp, createIsolatedEnv, serveOnLoopback, TOKEN, UNSANITIZED } from "../support/hosts.ts";
import { createLocalFiles } from "../support/local_files.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { startWorker } from "../../scripts/workerd.ts";

const showChinese = (text) => `/Simplified 12 Tf ${encodePdfText(text)} Tj`;
const deflateSpaces = (megabytes) => deflateSync(new Uint8Array(megabytes * 2 ** 20).fill(32));

Deno.test("a PDF in fonts with predefined Chinese CMaps is read, with a marker for each page", async () => {
  const pages = [showChinese("季度报告"), "/Gbk 12 Tf <D6D0CEC4> Tj", "/Big5 12 Tf <C163C5E9> Tj"];
  const { text, tips } = await readContent(createPdf(pages));
  assert.equal(text, "## Page 1 of 3\n\n季度报告\n\n## Page 2 of 3\n\n中文\n\n## Page 3 of 3\n\n繁體");
  assert.deepEqual(tips, []);
});

Deno.test("letter spacing adds no spaces between Han characters, and a column gap is a tab", async () => {
  const operators =
    `4 Tc ${showChinese("标题，很宽")} 0 Tc 0 -20 Td ${showChinese("姓名")} 99 0 Td ${showChinese("部门")}` +
    " -99 -20 Td /Latin 12 Tf (# two words) Tj";
  const { text } = await readContent(createPdf([operators]));
  assert.equal(text, "## Page 1 of 1\n\n标题，很宽\n姓名\t部门\n\\# two words");
});

Deno.test("Node loads the CMaps when it runs the source", async () => {
  using local = createLocalFiles({ "a.pdf": await createPdf([showChinese("季度报告")]).bytes() });
  const args = ["deploy/cli.ts", "call", "--demo", "drive.read_text_file", "--file", local.getPath("a.pdf")];
  const options = createIsolatedEnv({ FEISHU_FILE_DIRECTORIES: local.home });
  const { stdout } = await new Deno.Command("node", { args, ...options }).output();
  assert.match(new TextDecoder().decode(stdout), /季度报告/);
});

Deno.test("a narrow gap between Chinese words is a space, and a superscript is marked", async () => {
  const operators =
    ["张三", "男", "汉族"].map((text) => `${showChinese(text)} ${12 * text.length + 6} 0 Td`).join(" ") +
    " -78 -20 Td /Latin 12 Tf (10) Tj 13.4 4 Td /Latin 8 Tf (2) Tj 4.5 -4 Td /Latin 12 Tf (m) Tj /Latin 8 Tf (s) Tj";
  const { text } = await readContent(createPdf([operators]));
  assert.equal(text, "## Page 1 of 1\n\n张三 男 汉族\n10<sup>2</sup>ms");
});

Deno.test("an image with only a watermark is reported as a possible scan", async () => {
  const watermark = showChinese("扫描全能王 创建");
  const pages = [`/Scan Do ${watermark}`, watermark, `/Scan Do /Latin 9 Tf (${"text ".repeat(10)}) Tj`];
  const { tips } = await readContent(createPdf(pages));
  assert.equal(tips.length, 1);
  assert.match(tips[0], /^Page 1 has only a few words beside an image/);
});

Deno.test("pages without text are reported as probable scans", async () => {
  const { text, tips } = await readContent(createPdf(["", "", "", showChinese("有字"), ""]));
  assert.match(text, /## Page 5 of 5\n\n\[This page has no text: probably a scan/);
  assert.match(tips[0], /^Pages 1-3, 5 have no text: probably a scan/);
});

Deno.test("text that cannot be decoded is marked on each page, beside the text that can", async () => {
  for (const font of ["Japanese", "Unmapped", "Missing"]) {
    const operators = `/Latin 12 Tf (ok) Tj /${font} 12 Tf <30533093> Tj`;
    const { text, tips } = await readContent(createPdf([operators, operators]));
    assert.equal(text.match(/ok\ufffd\ufffd/g)?.length, 2, font);
    assert.match(tips[0], /^Pages 1-2 have text in a font with no usable Unicode mapping/);
  }
  assert.ok(!("missingFile" in {}) && !("_rawMinBufferLength" in {}));
});

Deno.test("a page with malformed content is reported, and later pages are read", async () => {
  const { text, tips } = await readContent(createPdf(["(no font) Tj", showChinese("第二页")]));
  assert.match(text, /第二页$/);
  assert.match(tips[0], /^Page 1 has malformed or excessive content/);
});

Deno.test("a page is abandoned at the operator limit, which applies to each page anew", async () => {
  const deflated = deflateSync("n ".repeat(3_000_001));
  const { text, tips } = await readContent(createPdf([{ deflated }, showChinese("第二页")]));
  assert.match(text, /第二页$/);
  assert.match(tips[0], /^Page 1 has malformed or excessive content/);
});

Deno.test("pages that remain near the deadline are reported as unread", async () => {
  const pages = Array(2000).fill({ deflated: deflateSync("n ".repeat(100_000)) });
  const { tips } = await readContent(createPdf(pages), { app: { timeoutSeconds: 5 } });
  assert.match(tips[0], /^Pages \d+ to 2000 were not read before the timeout/);
});

Deno.test("form values, annotations and links follow the text of their page", async () => {
  const entries = "/Annots[<</Subtype/Widget/FT/Tx/T(who)/V(Ann)>><</Subtype/Text/Contents(Check this)>>" +
    "<</Subtype/Link/A<</S/URI/URI(https://example.com/a)>>>>]";
  const { text } = await readContent(createPdf([{ operators: showChinese("表单"), entries }]));
  for (const line of ["[form field who: Ann]", "[annotation: Check this]", "[link: https://example.com/a]"]) {
    assert.ok(text.includes(line), text);
  }
});

Deno.test("an encrypted, malformed or overlong PDF is refused with its cause", async () => {
  const key = `<${"ab".repeat(32)}>`;
  const encrypted = createPdf([""], `/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`);
  assert.match((await readContent(encrypted)).error.message, /is encrypted/);
  assert.match((await readContent("%PDF-1.7\n")).error.message, /is malformed/);
  assert.match((await readContent(createPdf(Array(2001).fill("")))).error.message, /2001 pages, and the limit is 2000/);
});

Deno.test("a PDF is refused if one stream, one page or all pages inflate past the limit", async () => {
  const [oversized, large] = [40, 17].map(deflateSpaces);
  for (
    const pages of [
      [{ deflated: oversized }],
      [{ deflated: large, repeatCount: 1000 }],
      Array(30).fill({ deflated: large }),
    ]
  ) {
    const { error } = await readContent(createPdf(pages));
    assert.equal(error?.subtype, "too_large");
    assert.match(error.message, /inflate to more than 32 MB/);
  }
});

Deno.test("the Worker reads a Chinese PDF, and refuses a highly compressed one", UNSANITIZED, async () => {
  const sandbox = createSandbox();
  let content = createPdf([showChinese("季度报告")]);
  await using platform = serveOnLoopback((request) =>
    request.url.endsWith("/download") ? new Response(content) : sandbox.fetch(request)
  );
  await using worker = await startWorker({
    FEISHU_APP_ID: sandbox.app.appId,
    FEISHU_APP_SECRET: sandbox.app.appSecret,
    FEISHU_BASE_URL: platform.origin,
    FEISHU_TOOLS: "drive.read_text_file",
    MCP_AUTH_TOKEN: TOKEN,
  });
  await using session = await connectOverHttp("client 2", `${worker.origin}/mcp`);
  const readText = async () =>
    (await session.callTool({ name: "drive_read_text_file", arguments: { file: "boxcn1" } })).content[0].text;
  assert.match(await readText(), /季度报告/);
  content = createPdf([{ deflated: deflateSpaces(40) }]);
  assert.match(await readText(), /too_large/);
});
