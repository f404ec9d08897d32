/** Each form in which a spreadsheet saves a table gives the rows of the clean file, or an error that names the cause. */
import assert from "node:assert/strict";
import { CUSTOMERS } from "../support/bases.ts";
import { createImportFixture, createWorkbook, encodeGb18030 } from "../support/table_files.ts";

const toMs = (text) => Date.parse(`${text}+08:00`);
const HEADER = "客户名称,编号,预计金额,下次跟进";
const BODY = "白鹭设计,004,1200,2027-03-02\n远山物流,017,-80.5,2027-03-25\n";
const CLEAN = `${HEADER}\n${BODY}`;
const EXPECTED_ROWS = [
  { 客户名称: "白鹭设计", 编号: "004", 预计金额: 1200, 下次跟进: toMs("2027-03-02T00:00") },
  { 客户名称: "远山物流", 编号: "017", 预计金额: -80.5, 下次跟进: toMs("2027-03-25T00:00") },
];
const NAMES = HEADER.split(",");
const createTypedRows = (dateFormat, serial = 46448) => [
  NAMES,
  ["白鹭设计", { value: 4, format: "000" }, { value: 1200, format: 7 }, { value: serial, format: dateFormat }],
  ["远山物流", "017", { value: -80.5, format: "#,##0" }, { value: serial + 23, format: dateFormat }],
];
const replaceDates = (first, second) => CLEAN.replace("2027-03-02", first).replace("2027-03-25", second);

const FORMS = {
  "a clean file": [CLEAN],
  "GB18030": [encodeGb18030(CLEAN)],
  "GB18030 with a four-byte character": [encodeGb18030(CLEAN.replace("1200", '"¥1,200.00"'))],
  "a byte order mark and CRLF": [`\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  "UTF-16 with tabs": [Buffer.from(`\uFEFF${CLEAN.replaceAll(",", "\t").replace("1200", "1,200")}`, "utf16le")],
  "semicolons and decimal commas": [CLEAN.replaceAll(",", ";").replace("80.5", "80,5").replace("1200", "1.200,00")],
  "a code fence": ["```csv\n" + CLEAN + "```\n"],
  "a total with other text": [`${CLEAN}合计：,两家,,`, "4"],
  "a delimiter declaration": [`sep=:\n${CLEAN.replaceAll(",", ":")}`],
  "a title": [`客户名单, 三月\n\n${CLEAN.replaceAll(",", ";")}`, "1"],
  "empty rows and columns": [`\n,,,,\n${CLEAN.replace(/^(?=.)/gm, ",").replaceAll("\n", ",,\n,,\n")}`],
  "header spacing": [CLEAN.replace(HEADER, ' 客户 名称,编号\u3000,"预计\n金额",下次跟进\u200b')],
  "formatted numbers": [CLEAN.replace("1200", '"￥１,２００.00"').replace("-80.5", "(80.50)")],
  "protected text": [CLEAN.replace("004", '="004"').replace("017", "'017")],
  "local dates": [replaceDates("2027/3/2", "2027年3月25日")],
  "day-first dates": [replaceDates("02/03/2027", "25/03/2027")],
  "month-first dates": [replaceDates("3/2/2027 0:00", "3/25/2027 0:00")],
  "serial dates": [replaceDates("46448", "46471")],
  "a total and a note": [`${CLEAN}合 计,,1119.5,\n\n制表人：张三\n`, "4, 6"],
  "a total without a label": [`${CLEAN},,"1,119.50",\n`, "4"],
  "a subtotal and a repeated header": [CLEAN.replace("远山", `华东 小计,,1200,\n${HEADER}\n远山`), "3-4"],
  ...Object.fromEntries(
    [14, 22, 31, 57, 58, "yyyy年m月d日", '[$-804]yyyy"年"m"月"d"日" aaaa;@'].map((format) => [
      `a workbook with date format ${format}`,
      [createWorkbook([{ rows: createTypedRows(format) }])],
    ]),
  ),
  "the 1904 epoch": [createWorkbook([{ rows: createTypedRows(14, 44986) }], { date1904: true })],
  "the 1904 epoch without a format": [createWorkbook([{ rows: createTypedRows(0, 44986) }], { date1904: true })],
  "a workbook with notes and a hidden copy": [createWorkbook([
    { rows: [["填写说明"]] },
    { rows: createTypedRows(14).slice(0, 2), state: "hidden" },
    { rows: createTypedRows(14) },
  ])],
  "a header of two merged rows": [
    createWorkbook([{
      rows: [["客户名称", "编号", "销售"], [null, null, "预计金额", "下次跟进"], ...createTypedRows(14).slice(1)],
      merges: ["A1:A2", "B1:B2", "C1:D1"],
    }]),
    "1",
  ],
};

for (const [name, [content, skippedRows]] of Object.entries(FORMS)) {
  Deno.test(`import_records reads ${name}`, async () => {
    using fixture = createImportFixture();
    const result = await fixture.importFile(content);
    assert.deepEqual([result.error, result.skipped_rows], [undefined, skippedRows]);
    assert.deepEqual(fixture.listNewRows(), EXPECTED_ROWS);
  });
}

const createColumn = (name, ...cells) => createWorkbook([{ rows: [[name], ...cells.map((cell) => [cell])] }]);

const createEncodedColumn = (hex) => Buffer.concat([Buffer.from("name\n"), Uint8Array.fromHex(hex)]);

const REJECTIONS = {
  "a rounded identifier": [CLEAN.replace("017", "1.23457E+17"), /row 3: 编号: "1.23457E\+17" is a long number/],
  "a truncated identifier": [createColumn("编号", 110101199003070000), /row 2: 编号: .* is a long number/],
  "an ambiguous date": [replaceDates("01/02/2027", "2027-03-25"), /row 2: .* can be 2027-02-01 or 2027-01-02/],
  "dates in both orders": [`${replaceDates("13/02/2027", "02/13/2027")}甲,,,01/02/2027`, /1 invalid row.*\nrow 4/],
  "a date without a year": [replaceDates("3月2日", "周五"), /row 2: .*four-digit year.*\nrow 3/],
  "a date that does not exist": [replaceDates("2027/2/30", "2027/3/1"), /row 2: .*does not exist/],
  "a mistyped thousands separator": ['预计金额,编号\n"1,200",1\n"1,20",2', /row 2: .*does not decide/],
  "a single decimal comma": ['预计金额,编号\n"1,20",1\n300,2', /row 2: .*does not decide/],
  "digit groups of four": ['预计金额,编号\n"12,0000",1\n"30,0000",2', /"12,0000" is not a number/],
  "a time in a number field": [createColumn("预计金额", { value: 0.5, format: 20 }), /"12:00" is not a number/],
  "an unquoted delimiter": [CLEAN.replace("1200", "1,200"), /Column E has no name .* rows 2\./],
  "an unclosed quote": [CLEAN.replace("远山", '"远山'), /malformed quotes in row 3/],
  "an error cell": [createColumn("编号", { xml: '<c t="e"><v>#N/A</v></c>' }), /row 2: 编号: "#N\/A" is an error/],
  "an error value in CSV": [CLEAN.replace("017", "#REF!"), /row 3: 编号: "#REF!" is an error/],
  "an uncalculated formula": [createColumn("编号", { xml: "<c><f>1+1</f><v/></c>" }), /without a saved result/],
  "a WPS cell image": [
    createColumn("编号", { xml: '<c t="str"><f>_xlfn.DISPIMG("ID_1",1)</f><v>=DISPIMG("ID_1",1)</v></c>' }),
    /is an image/,
  ],
  "the leap day of 1900": [createColumn("下次跟进", { value: 60, format: 14 }), /is not a date/],
  "a missing shared string": [createColumn("编号", { xml: '<c t="s"><v>7</v></c>' }), /malformed: cell A2/],
  "two matching worksheets": [createWorkbook([{ rows: [NAMES] }, { rows: [NAMES] }]), /several worksheets/],
  "a header alone": [HEADER, /no data below its header/],
  "blank rows alone": [",,\n\n", /has no rows/],
  "a legacy workbook": [Uint8Array.of(208, 207, 17, 224, 161, 177), /legacy format/],
  "HTML": ["<html><table><tr><td>编号", /neither xlsx, nor CSV/],
  "invalid UTF-8": [Buffer.concat([Buffer.from(CLEAN), Buffer.of(0xff)]), /neither xlsx, nor CSV/],
  "Big5": [createEncodedColumn("a578c657bf6ec5e9b971b8f4"), /neither xlsx, nor CSV/],
  "Shift_JIS": [createEncodedColumn("83678388835e8a948eae89ef8ed0"), /neither xlsx, nor CSV/],
  "Windows-1252": [createEncodedColumn(Buffer.from("Müller\nGröße", "latin1").toHex()), /neither xlsx, nor CSV/],
  "several currencies": ["预计金额,编号\n$30,1\n￥40,2\n50元,3\n60,4", /1 invalid row.*\nrow 2: .*"\$30" is not in ¥/],
  "too many rows": [`编号\n${"1\n".repeat(100_001)}`, /100001 rows/],
  "too many cells": [`${",".repeat(999)}\n`.repeat(2001), /more than 2000000 cells/],
  "merged ranges with too many cells": [
    createWorkbook([{ rows: Array(200).fill(["编号"]), merges: ["A1:XFD1048576"] }]),
    /more than 2000000 cells/,
  ],
};

for (const [name, [content, pattern]] of Object.entries(REJECTIONS)) {
  Deno.test(`import_records rejects ${name}`, async () => {
    using fixture = createImportFixture();
    assert.match((await fixture.importFile(content)).error?.message ?? "", pattern);
    assert.deepEqual([fixture.listNewRows(), fixture.questions], [[], []]);
  });
}

Deno.test("a text field gets the text that each kind of workbook cell displays", async () => {
  const cells = [
    [{ xml: '<c t="s"><v>0</v></c>' }, "东京"],
    [{ xml: '<c t="s"><v>1</v></c>' }, "a\nb _x0041_ 𠮷"],
    [{ xml: '<c t="str"><f>A1</f><v>cached</v></c>' }, "cached"],
    [{ xml: "<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>" }, "0.3"],
    [{ xml: '<c t="b"><v>1</v></c>' }, "TRUE"],
    [{ xml: '<c t="d"><v>2027-03-02T09:30:00</v></c>' }, "2027-03-02 09:30:00"],
    [{ value: 0.125, format: 10 }, "12.50%"],
    [{ value: 12, format: "0.0元" }, "12.0元"],
    [{ value: 13800138000, format: 11 }, "13800138000"],
    [123456789012345, "123456789012345"],
    [{ value: 46448, format: 31 }, "2027年3月2日"],
    [{ value: 46448.395833333, format: 58 }, "2027-03-02 09:30:00"],
    [{ value: 1.5, format: "[h]:mm" }, "36:00"],
    ["1.23457E+17", "1.23457E+17"],
  ];
  const sharedStrings = [
    "<r><t>东</t></r><r><rPr><b/></rPr><t>京</t></r><rPh><t>トウキョウ</t></rPh>",
    "<t>a_x000D_\nb _x005F_x0041_ &#x20BB7;</t>",
  ];
  using fixture = createImportFixture();
  await fixture.importFile(createWorkbook([{ rows: [["编号"], ...cells.map(([cell]) => [cell])] }], { sharedStrings }));
  assert.deepEqual(fixture.listNewRows().map(({ 编号 }) => 编号), cells.map(([, expected]) => expected));
});

Deno.test("short Chinese files decode in UTF-8 and GB18030", async () => {
  for (const name of ["鑫", "联通", "张三", "A 公司"]) {
    for (const content of [`编号\n${name}`, encodeGb18030(`编号\n${name}`)]) {
      using fixture = createImportFixture();
      await fixture.importFile(content);
      assert.deepEqual(fixture.listNewRows(), [{ 编号: name }]);
    }
  }
});

Deno.test("GB18030 with traditional, rare or Japanese characters is not taken for another encoding", async () => {
  for (const name of ["台灣積體電路", "李喆、王玥", "株式会社トヨタ", "A型"]) {
    using fixture = createImportFixture();
    await fixture.importFile(encodeGb18030(`name\n${name}`), { columns: { name: "客户名称" } });
    assert.deepEqual(fixture.listNewRows(), [{ 客户名称: name }]);
  }
});

Deno.test("an import reports a unit that a skipped row declares", async () => {
  using fixture = createImportFixture();
  const getTips = async (content) => {
    const args = { base: CUSTOMERS, file: fixture.saveFile(content) };
    return (await fixture.toolkit.call("bitable.import_records", args, { approve: () => true })).tips.join("\n");
  };
  assert.match(await getTips(`客户名单\n单位：万元\n${CLEAN}`), /Row 2 says "单位:万元"/);
  assert.match(await getTips(`销售表（千元）\n${CLEAN}`), /Row 1 says "\(千元\)"/);
  assert.doesNotMatch(await getTips(`编制单位：万科集团\n单位：元\n${CLEAN}`), /says/);
});
