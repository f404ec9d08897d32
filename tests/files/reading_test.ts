import assert from "node:assert/strict";
import * as fc from "fast-check";
import { aiSdkTools } from "../../src/adapters/ai_sdk.ts";
import { anthropicTools } from "../../src/adapters/anthropic.ts";
import { geminiTools } from "../../src/adapters/gemini.ts";
import { openAiChatTools, openAiResponsesTools } from "../../src/adapters/openai.ts";
import { LOGIN_FORM_PNG } from "../../src/sandbox/feishu/chats/sample_files.ts";
import { createDocx, createPdf, FILE_ARGS, readContent, serveFile } from "../support/document_files.ts";
import { runCli } from "../support/hosts.ts";
import { connectTestClient, createTestToolkit } from "../support/sandbox.ts";

const PNG = Uint8Array.fromBase64(LOGIN_FORM_PNG);
const GIF = Uint8Array.fromHex("47494638396141017b00");
const VIEW_ONLY = { app: { tools: ["drive.view_image"], writeTools: [] } };

Deno.test("CSV is a Markdown table, unless raw is set or it is malformed; other text is unchanged", async () => {
  const source = 'a,b\n"x|\ny",007';
  assert.equal((await readContent(source, { name: "a.csv" })).text, "| a | b |\n| --- | --- |\n| x\\|<br>y | 007 |");
  assert.equal((await readContent(source, { name: "a.csv", args: { raw: true } })).text, source);
  assert.equal((await readContent(`${source} %PDF-1.7`, { name: "a.docx" })).text, `${source} %PDF-1.7`);
  const { text, tips } = await readContent('a,"b', { name: "a.csv" });
  assert.equal(text, 'a,"b');
  assert.match(tips[0], /source text, because .* malformed quotes/);
  assert.match((await readContent("x".repeat(6 * 2 ** 20))).error.message, /larger than 5 MB/);
});

Deno.test("a log with a few invalid bytes is read with a tip, and binary data is refused", async () => {
  const lines = "支付回调超时\n".repeat(5);
  const { text, tips } = await readContent(new Blob([lines, Uint8Array.of(0xff), lines, Uint8Array.of(0xe6, 0x88)]));
  assert.equal(text, `${lines}\ufffd${lines}\ufffd`);
  assert.match(tips[0], /invalid UTF-8 sequences \(2\)/);
  for (const hex of ["61ff62ff63ff", "6100ff0000"]) {
    assert.match((await readContent(Uint8Array.fromHex(hex))).error.message, /not a text file/);
  }
});

Deno.test("a corrupted file gives its text or a validation error, and never an internal error", async () => {
  const samples = [await createPdf(["/Gbk 12 Tf <D6D0> Tj"]).bytes(), createDocx("<w:p><w:t>text</w:t></w:p>")];
  const mutations = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(fc.constantFrom(...samples), mutations, async (sample, changes) => {
    const bytes = sample.slice();
    for (const [offset, value] of changes) bytes[offset % bytes.length] = value;
    const { error } = await readContent(bytes);
    assert.equal(error?.category ?? "validation", "validation");
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

Deno.test("later pages use the first page's download, and a first page or another caller downloads again", async () => {
  const source = "first version\n".repeat(5000);
  const { toolkit, file } = serveFile(source);
  const readPage = async (page_token, options) =>
    (await toolkit.call("drive.read_text_file", { ...FILE_ARGS, page_token }, options)).data;
  const pages = [await readPage()];
  while (pages.at(-1).has_more) pages.push(await readPage(pages.at(-1).page_token));
  assert.ok(pages.length > 2);
  assert.deepEqual([pages.map(({ text }) => text).join(""), file.downloadCount], [source, 1]);
  await readPage(pages[0].page_token, { caller: { id: "other" } });
  assert.equal(file.downloadCount, 2);
  file.content = "second version";
  assert.equal((await readPage()).text, "second version");
});

Deno.test("a posted image is an MCP image part, and its bytes are in no text or audit record", async () => {
  const records = [];
  await using session = await connectTestClient({ audit: (record) => records.push(record) });
  const { text, tips } = await session.call("im.list_messages", { chat: "项目群" });
  assert.match(tips, /see an image, pass its reference to drive.view_image/);
  const [file] = /message:\w+\/img_\w+/.exec(text);
  const { content } = await session.client.callTool({ name: "drive_view_image", arguments: { file } });
  assert.deepEqual(content[1], { type: "image", mimeType: "image/png", data: LOGIN_FORM_PNG });
  assert.partialDeepStrictEqual(JSON.parse(content[0].text), { type: "image/png", width: 160, height: 100 });
  assert.match((await session.call("drive.read_text_file", { file })).error.hint, /drive.view_image/);
  const { stdout } = await runCli(["call", "--demo", "drive.view_image", JSON.stringify({ file })]);
  assert.match(stdout, /"width":160/);
  assert.ok(!JSON.stringify([content[0], records, stdout]).includes(LOGIN_FORM_PNG.slice(0, 20)));
});

Deno.test("an image's type and size come from its header", async () => {
  const riff = "524946460000000057454250";
  for (
    const [type, hex] of [
      ["gif", GIF.toHex()],
      ["jpeg", "ffd8ffe10004ffc0ffc2001108007b0141"],
      ["webp", `${riff}5650385800000000000000004001007a0000`],
      ["webp", `${riff}5650384c000000002f40811e00`],
      ["webp", `${riff}56503820000000000000009d012a41017b00`],
    ]
  ) {
    const { data } = await serveFile(Uint8Array.fromHex(hex), { name: "a.png" }).toolkit.call(
      "drive.view_image",
      FILE_ARGS,
    );
    assert.deepEqual([data?.type, data?.width, data?.height], [`image/${type}`, 321, 123]);
  }
});

Deno.test("an image that a provider would reject is refused", async () => {
  for (
    const [content, expectedMessage] of [
      ["<svg/>", /not a PNG, JPEG, GIF or WebP/],
      [PNG.slice(0, 18), /truncated/],
      [PNG.slice(0, -20), /truncated/],
      [Uint8Array.fromHex("47494638396100007b00"), /0×123/],
      [Uint8Array.fromHex("474946383961411f7b00"), /8001×123 pixels/],
      [new Blob([PNG, new Uint8Array(3.75 * 2 ** 20)]), /larger than 3.75 MB/],
    ]
  ) {
    const { error, image } = await serveFile(content).toolkit.call("drive.view_image", FILE_ARGS);
    assert.match(error?.message ?? "", expectedMessage);
    assert.equal(image, undefined);
  }
});

Deno.test("each adapter sends the image in its own format, or says that it cannot", async () => {
  const { toolkit, file } = serveFile(PNG, VIEW_ONLY);
  const name = "drive_view_image";
  const data = LOGIN_FORM_PNG;
  const json = JSON.stringify(FILE_ARGS);
  const getReply = async (createTools, call) => (await (await createTools(toolkit)).run(call)).reply;
  assert.deepEqual((await getReply(anthropicTools, { name, input: FILE_ARGS })).content[1], {
    type: "image",
    source: { type: "base64", media_type: "image/png", data },
  });
  assert.match((await getReply(openAiResponsesTools, { name, arguments: json })).output, /not shown.*`images`/);
  const createImageTools = (toolkit) => openAiResponsesTools(toolkit, { images: true });
  assert.deepEqual((await getReply(createImageTools, { name, arguments: json })).output[1], {
    type: "input_image",
    image_url: `data:image/png;base64,${data}`,
  });
  assert.match((await getReply(openAiChatTools, { function: { name, arguments: json } })).content, /is not shown/);
  const { toModelOutput } = (await aiSdkTools(toolkit)).tools[name];
  const { value } = toModelOutput({ output: await toolkit.call("drive.view_image", FILE_ARGS) });
  assert.deepEqual(value[1], { type: "image-data", data, mediaType: "image/png" });
  const callGemini = async () => (await getReply(geminiTools, { name, args: FILE_ARGS })).functionResponse;
  assert.deepEqual((await callGemini()).parts, [{ inlineData: { mimeType: "image/png", data } }]);
  file.content = GIF;
  const { parts, response } = await callGemini();
  assert.equal(parts, undefined);
  assert.match(response.output, /does not accept GIF/);
});

async function readMailWithAttachment(toolkit) {
  const { data } = await toolkit.call("mail.search_messages", { has_attachment: true });
  return await toolkit.call("mail.read_message", { message: data.items[0].message_id });
}

Deno.test("a mail attachment's reference is readable, but only if the caller may read mail", async () => {
  const { toolkit } = createTestToolkit();
  const { data: { attachments: [{ file }] }, tips } = await readMailWithAttachment(toolkit);
  assert.deepEqual(tips, ["To read a file, pass its reference to drive.read_text_file."]);
  const readFile = (file, caller) => toolkit.call("drive.read_text_file", { file }, { caller });
  assert.match((await readFile(file)).data.text, /Single sign-on/);
  assert.equal((await readFile(`${file}x`)).error.category, "not_found");
  assert.match((await readFile("mail:me/1")).error.message, /malformed/);
  assert.equal((await readFile(file, { id: "a", tools: ["drive.read_text_file"] })).error.category, "policy");
});

Deno.test("a mail attachment is not fetched from a host outside the platform and fetchHosts", async () => {
  const data = { download_urls: [{ attachment_id: "a", download_url: "https://files.invalid/a" }] };
  const intercept = (url) => url.pathname.endsWith("/download_url") ? Response.json({ code: 0, data }) : undefined;
  const { error } = await createTestToolkit({ intercept }).toolkit.call("drive.read_text_file", {
    file: "mail:me/m/a",
  });
  assert.equal(error.subtype, "host_not_allowed");
});

Deno.test("a read names no file tool that is not enabled", async () => {
  const { toolkit } = createTestToolkit({ app: { tools: ["@mail", "im.list_messages"] } });
  assert.deepEqual((await readMailWithAttachment(toolkit)).tips, []);
  const { summary, tips } = await toolkit.call("im.list_messages", { chat: "项目群" });
  assert.match(summary, / message:/);
  assert.deepEqual(tips, []);
});

Deno.test("a Base read names the tool for an attachment, which reads its reference", async () => {
  await using session = await connectTestClient();
  const fields = [{ name: "N", type: "text" }, { name: "F", type: "attachment" }];
  const { url: base } = await session.ok("bitable.create_base", { name: "Files", fields });
  await session.ok("bitable.create_table", {
    base,
    name: "T",
    fields,
  });
  await session.ok("bitable.add_records", { base, table: "T", records: [{ N: "a" }] });
  const { items: [{ record_id: record }] } = await session.ok("bitable.query_records", { base, table: "T" });
  const [file] = /message:\w+\/file_\w+/.exec((await session.call("im.list_messages", { chat: "项目群" })).text);
  await session.ok("bitable.add_attachment", { base, table: "T", record_id: record, field: "F", file });
  const { text, tips } = await session.call("bitable.query_records", { base, table: "T" });
  assert.match(tips, /drive.read_text_file/);
  assert.match((await session.ok("drive.read_text_file", { file: /media:[^"]+/.exec(text)[0] })).text, /^## Page 1/);
});
