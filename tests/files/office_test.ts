import assert from "node:assert/strict";
import { startWorker } from "../../scripts/workerd.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { createDocx, createPackage, formatRelationships, NAMESPACES, readContent } from "../support/document_files.ts";
import { connectOverHttp, serveOnLoopback, TOKEN, UNSANITIZED } from "../support/hosts.ts";
import { createWorkbook } from "../support/table_files.ts";

const formatRun = (text, properties = "") => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const formatParagraph = (content, properties = "") =>
  `<w:p><w:pPr>${properties}</w:pPr>${content.startsWith("<") ? content : formatRun(content)}</w:p>`;
const formatListItem = (text, id, level = 0) =>
  formatParagraph(text, `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${id}"/></w:numPr>`);
const formatLevel = (level, format, template) =>
  `<w:lvl w:ilvl="${level}"><w:numFmt w:val="${format}"/><w:lvlText w:val="${template}"/></w:lvl>`;
const formatCell = (text, properties = "") => `<w:tc><w:tcPr>${properties}</w:tcPr>${formatParagraph(text)}</w:tc>`;

Deno.test("docx headings come from styles, and list labels from the numbering", async () => {
  const styles = '<w:style w:styleId="2"><w:name w:val="heading 2"/></w:style>' +
    '<w:style w:styleId="Own"><w:basedOn w:val="2"/></w:style>' +
    '<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>';
  const numbering = `<w:abstractNum w:abstractNumId="0">${formatLevel(0, "chineseCounting", "第%1条")}` +
    `${formatLevel(1, "upperRoman", "(%2)")}${formatLevel(2, "bullet", "o")}</w:abstractNum>` +
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/>' +
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="10"/></w:lvlOverride></w:num>';
  const body = formatParagraph("范围", '<w:pStyle w:val="Own"/>') +
    formatParagraph("# text", '<w:pStyle w:val="Loop"/>') +
    [[1, 0], [1, 1], [1, 1], [1, 2], [1, 0], [1, 1], [2, 0], [2, 0]].map((list) => formatListItem("x", ...list)).join(
      "",
    );
  const { text } = await readContent(createDocx(body, { styles, numbering }));
  assert.deepEqual(text.split("\n\n"), [
    ...["## 范围", "\\# text", "第一条 x", "    (I) x", "    (II) x"],
    ...["        - x", "第二条 x", "    (I) x", "第十条 x", "第十一条 x"],
  ]);
});

Deno.test("a docx table keeps its columns aligned across merges, and omits deleted rows", async () => {
  const rows = [
    formatCell("a|b", '<w:gridSpan w:val="2"/>') + formatCell("c", '<w:vMerge w:val="restart"/>'),
    `<w:trPr><w:gridBefore w:val="1"/></w:trPr><w:sdt>${formatCell("d")}</w:sdt>${formatCell("", "<w:vMerge/>")}`,
    `<w:trPr><w:del/></w:trPr>${formatCell("deleted")}`,
  ];
  const { text } = await readContent(createDocx(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl>`));
  assert.equal(text, "| a\\|b | [merged left] | c |\n| --- | --- | --- |\n|  | d | [merged up] |");
});

Deno.test("deeply nested docx tables have a length that is polynomial in their depth", async () => {
  const body = "<w:tbl><w:tr><w:tc>".repeat(20) + formatParagraph("a|b") + "</w:tc></w:tr></w:tbl>".repeat(20);
  assert.ok((await readContent(createDocx(body))).text.length < 1000);
});

Deno.test("docx tracked changes are accepted, with a tip", async () => {
  const changes = `${formatRun("Pay ")}<w:del>${formatRun("10")}</w:del><w:ins>${formatRun("20")}</w:ins>` +
    `<w:moveFrom>${formatRun("moved")}</w:moveFrom>`;
  const body = formatParagraph(changes, "<w:rPr><w:del/></w:rPr>") + formatParagraph(" now &#x20BB7;&amp;");
  const { text, tips } = await readContent(createDocx(body));
  assert.equal(text, "Pay 20 now 𠮷&");
  assert.match(tips[0], /tracked changes/);
});

Deno.test("docx links, notes, text boxes, equations and headers are kept, and omissions are counted", async () => {
  const formatFieldMark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
  const textBox = `<w:drawing><w:txbxContent>${formatParagraph("boxed")}</w:txbxContent></w:drawing>`;
  const body = [
    `<w:hyperlink r:id="link">${formatRun("si")}${formatRun("te")}</w:hyperlink><w:footnoteReference w:id="2"/>`,
    `${formatFieldMark("begin")}<w:instrText>HYPERLINK "https://example.com"</w:instrText>` +
    formatFieldMark("separate") + formatRun("field") + formatFieldMark("end") + formatRun("!"),
    `<AlternateContent><Choice>${textBox}</Choice><Fallback>${textBox}</Fallback></AlternateContent>`,
    formatRun("10") + formatRun("2", '<w:vertAlign w:val="superscript"/>') + formatRun("secret", "<w:vanish/>"),
    "<oMath><f><num><t>1</t></num><den><t>2</t></den></f></oMath>",
    '<w:drawing><docPr descr="Logo"/><a:blip/></w:drawing>',
  ].map((content) => formatParagraph(content)).join("");
  const footnotes = [2, 3].map((id) => `<w:footnote w:id="${id}">${formatParagraph(`note ${id}`)}</w:footnote>`).join(
    "",
  );
  const { text, tips } = await readContent(createDocx(body, { footnotes, header: formatParagraph("Draft") }));
  assert.deepEqual(text.split("\n\n"), [
    ...["[site](https://example.com/a%20b?x=1&y=2)[^2]", "[field](https://example.com)!", "> boxed", "10<sup>2</sup>"],
    ...["(1)/(2)", "[image: Logo]", "[page header]\nDraft", "[^2]: note 2"],
  ]);
  assert.deepEqual(tips, ["Left out of the text: 1 hidden text run, 1 image."]);
});

Deno.test("pptx slides are in presentation order, with their lists, tables, links and speaker notes", async () => {
  const formatText = (text, properties = "") => `<a:p>${properties}<a:r><a:t>${text}</a:t></a:r></a:p>`;
  const formatShape = (type, paragraphs) =>
    `<p:sp><p:nvSpPr><p:nvPr>${type && `<p:ph type="${type}"/>`}</p:nvPr></p:nvSpPr>` +
    `<p:txBody>${paragraphs}</p:txBody></p:sp>`;
  const formatSlide = (shapes, attributes = "") =>
    `<p:sld ${NAMESPACES} ${attributes}><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`;
  const numbered = formatText("step", '<a:pPr lvl="1"><a:buAutoNum type="arabicPeriod"/></a:pPr>');
  const link = '<a:p><a:r><a:rPr><a:hlinkClick r:id="link"/></a:rPr><a:t>site</a:t></a:r></a:p>';
  const table = `<a:tbl><a:tr><a:tc><a:txBody>${formatText("Q1")}</a:txBody></a:tc><a:tc hMerge="1"/></a:tr></a:tbl>`;
  const { text, tips } = await readContent(createPackage("ppt/presentation.xml", {
    "ppt/presentation.xml": `<p:presentation ${NAMESPACES}><p:sldIdLst><p:sldId id="1" r:id="b"/>` +
      '<p:sldId r:id="a" id="2"/></p:sldIdLst></p:presentation>',
    "ppt/_rels/presentation.xml.rels": formatRelationships({ a: ["slide", "s/1.xml"], b: ["slide", "/ppt/s/2.xml"] }),
    "ppt/s/1.xml": formatSlide(
      `<p:graphicFrame><a:graphic><a:graphicData>${table}</a:graphicData></a:graphic></p:graphicFrame><p:pic/>`,
      'show="0"',
    ),
    "ppt/s/2.xml": formatSlide(
      formatShape("body", formatText("point") + numbered + numbered) + formatShape("title", formatText("计划")) +
        `<p:grpSp>${formatShape("", link)}</p:grpSp>`,
    ),
    "ppt/s/_rels/2.xml.rels": formatRelationships({
      notes: ["notesSlide", "../notes.xml"],
      link: ["hyperlink", "https://example.com"],
    }),
    "ppt/notes.xml": formatSlide(formatShape("body", formatText("Pause")) + formatShape("sldNum", formatText("1"))),
  }));
  assert.deepEqual(text.split("\n\n"), [
    ...["## Slide 1: 计划", "- point\n    1. step\n    2. step", "[site](https://example.com)", "### Speaker notes"],
    ...["Pause", "## Slide 2 (hidden)", "| Q1 | [merged left] |\n| --- | --- |", "[image]"],
  ]);
  assert.deepEqual(tips, ["Left out of the text: 1 image."]);
});

Deno.test("each worksheet of an xlsx file is a table under its name", async () => {
  const cells = '<c r="A1" t="inlineStr"><is><t>合计</t></is></c><c r="C1"><v>1.5</v></c>';
  const { text } = await readContent(createPackage("xl/workbook.xml", {
    "xl/workbook.xml": `<workbook ${NAMESPACES}><sheets><sheet name="Q1" r:id="a"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": formatRelationships({ a: ["worksheet", "1.xml"] }),
    "xl/1.xml": `<worksheet><sheetData><row r="1">${cells}</row></sheetData><mergeCell ref="A1:B1"/></worksheet>`,
  }));
  assert.equal(text, "## Sheet: Q1\n\n| 合计 | [merged left] | 1.5 |\n| --- | --- | --- |");
});

/** Returns a docx file whose main part declares `size` as its inflated size. */
function createDocxWithDeclaredSize(size) {
  const bytes = createDocx(" ".repeat(2_000_000));
  const nameOffset = new TextDecoder("latin1").decode(bytes).lastIndexOf("word/document.xml");
  new DataView(bytes.buffer).setUint32(nameOffset - 46 + 24, size, true);
  return bytes;
}

Deno.test("an Office file that exceeds a limit or is malformed is refused with its cause", async () => {
  for (
    const [content, expectedMessage] of [
      [createDocxWithDeclaredSize(2 ** 31), /inflates to more than 200 MB/],
      [createDocxWithDeclaredSize(1000), /not its declared size of 1000 bytes/],
      [createDocx(formatParagraph("x".repeat(20_000_000))), /a text node of over/],
      [createDocx("<a>".repeat(300) + "</a>".repeat(300)), /256 levels/],
      [createDocx(`<w:p>${"<a/>".repeat(500_001)}</w:p>`), /500000 descendants/],
      [
        createDocx(`<w:tbl>${`<w:tr>${formatCell("", '<w:gridSpan w:val="64"/>')}</w:tr>`.repeat(20_000)}</w:tbl>`),
        /a table or a paragraph of more than/,
      ],
      [createDocx("<w:p>"), /not valid XML/],
      [createDocx("").slice(0, 200), /may be truncated/],
      [createPackage("other.xml", {}), /not a text file, nor a PDF/],
    ]
  ) assert.match((await readContent(content)).error?.message ?? "", expectedMessage);
});

Deno.test("a legacy Office file and an encrypted one get different next steps", async () => {
  const signature = Uint8Array.fromHex("d0cf11e0a1b11ae1");
  assert.match((await readContent(signature)).error.hint, /save it as \.docx/);
  const encrypted = new Blob([signature, [..."EncryptedPackage", ""].join("\0")]);
  assert.match((await readContent(encrypted)).error.message, /is encrypted/);
});

Deno.test("a conversion stops at the length limit, and says so", async () => {
  const content = createDocx(formatParagraph("x".repeat(1_600_000)).repeat(2));
  assert.match((await readContent(content)).tips[0], /truncated at 3000000 characters/);
});

Deno.test("docx form fields, EQ fields and WordArt keep their content", async () => {
  const formatField = (data, instruction = "") =>
    `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${data}</w:ffData></w:fldChar>` +
    `<w:instrText>${instruction}</w:instrText><w:fldChar w:fldCharType="end"/></w:r>`;
  const entries = '<w:listEntry w:val="男"/><w:listEntry w:val="女"/>';
  const expectedByContent = new Map([
    [formatField('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☑"],
    [formatField('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'), "☐"],
    [formatField('<w:checkBox><w:default w:val="1"/></w:checkBox>'), "☑"],
    [formatField(`<w:ddList><w:result w:val="1"/>${entries}</w:ddList>`), "女"],
    [formatField(`<w:ddList>${entries}</w:ddList>`), "男"],
    [formatField("", " eq \\f(1,2) "), "[field: eq \\f(1,2)]"],
    ['<w:r><w:pict><shape><textpath string="红头文件"/></shape></w:pict></w:r>', "红头文件"],
  ]);
  const { text } = await readContent(
    createDocx([...expectedByContent.keys()].map((xml) => formatParagraph(xml)).join("")),
  );
  assert.deepEqual(text.split("\n\n"), [...expectedByContent.values()]);
});

Deno.test("xlsx comments and text boxes follow their sheet, and images and charts are counted", async () => {
  const { text, tips } = await readContent(createPackage("xl/workbook.xml", {
    "xl/workbook.xml": `<workbook ${NAMESPACES}><sheets><sheet name="A" r:id="a"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": formatRelationships({ a: ["worksheet", "a.xml"] }),
    "xl/a.xml": "<worksheet/>",
    "xl/_rels/a.xml.rels": formatRelationships({ c: ["comments", "c.xml"], d: ["drawing", "d.xml"] }),
    "xl/c.xml": '<comments><comment ref="B2"><text><r><t>含</t></r><r><t>税</t></r></text></comment></comments>',
    "xl/d.xml": "<wsDr><sp><p><r><t>说明</t></r></p></sp><sp/><pic/>" +
      "<graphicFrame><graphic><graphicData><chart/></graphicData></graphic></graphicFrame></wsDr>",
  }));
  assert.deepEqual(text.split("\n\n").slice(2), ["[comment on B2: 含税]", "[text box: 说明]", "[image]", "[chart]"]);
  assert.deepEqual(tips, ["Left out of the text: 1 image, 1 chart."]);
});

Deno.test("the locale of an xlsx number format is not a dollar sign", async () => {
  const cells = ["[DBNum2][$-804]General", "[$-804]0.00", "[$¥-804]0"].map((format) => ({ value: 12, format }));
  assert.match((await readContent(createWorkbook([{ rows: [cells] }]))).text, /\| 12 \| 12.00 \| ¥12 \|/);
});

Deno.test("real workerd reads docx and pptx files", UNSANITIZED, async () => {
  const files = {
    docx: createDocx(formatParagraph("合同")),
    pptx: createPackage("ppt/presentation.xml", {
      "ppt/presentation.xml":
        `<p:presentation ${NAMESPACES}><p:sldIdLst><p:sldId r:id="a"/></p:sldIdLst></p:presentation>`,
      "ppt/_rels/presentation.xml.rels": formatRelationships({ a: ["slide", "a.xml"] }),
      "ppt/a.xml": "<sld><cSld><spTree><sp><txBody><p><r><t>合同</t></r></p></txBody></sp></spTree></cSld></sld>",
    }),
  };
  const sandbox = createSandbox();
  await using platform = serveOnLoopback((request) => {
    const content = files[/\/files\/(\w+)\/download/.exec(request.url)?.[1]];
    return content ? new Response(content) : sandbox.fetch(request);
  });
  await using worker = await startWorker({
    FEISHU_APP_ID: sandbox.app.appId,
    FEISHU_APP_SECRET: sandbox.app.appSecret,
    FEISHU_BASE_URL: platform.origin,
    FEISHU_TOOLS: "drive.read_text_file",
    MCP_AUTH_TOKEN: TOKEN,
  });
  await using client = await connectOverHttp("client 2", `${worker.origin}/mcp`);
  for (const name of Object.keys(files)) {
    const file = `https://example.feishu.cn/file/${name}`;
    const { content } = await client.callTool({ name: "drive_read_text_file", arguments: { file } });
    assert.match(content[0].text, /合同/, name);
  }
});
