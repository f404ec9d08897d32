import assert from "node:assert/strict";
import { connectTestClient } from "../../support/sandbox.ts";

const ORDERS = { spreadsheet: "shtcnPurchases", sheet: "采购明细" };

/** Calls `tool`, answering each request whose path matches `pattern` with `data`. Returns the last body, or the error. */
async function captureBody(tool, args, { pattern, data }) {
  let body;
  await using client = await connectTestClient({
    intercept(url, init) {
      if (!pattern.test(url.pathname)) return;
      if (init.body) body = JSON.parse(init.body);
      return Response.json({ code: 0, data });
    },
  });
  return (await client.call(tool, args)).error?.message ?? body;
}

const RULE = {
  cf_id: "cf1",
  ranges: ["a1b2c3!A1:A9", "a1b2c3!C1:C9"],
  rule_type: "cellIs",
  attrs: [{ operator: "greaterThan", formula: ["$H$1"] }],
  style: { font: { bold: true }, text_decoration: 1, back_color: "#ff0000" },
};

async function updateRule(args) {
  const data = { sheet_condition_formats: [{ condition_format: RULE }], responses: [{ cf_id: "cf1" }] };
  const mock = { pattern: /condition_formats/, data };
  const body = await captureBody("sheets.update_conditional_format", { ...ORDERS, format: "cf1", ...args }, mock);
  return body.sheet_condition_formats?.[0].condition_format ?? body;
}

Deno.test("updating a conditional format keeps the ranges, condition and styles that are not passed", async () => {
  assert.deepEqual(await updateRule({ strikethrough: true }), {
    ...RULE,
    style: { ...RULE.style, text_decoration: 3 },
  });
  assert.deepEqual(await updateRule({ values: ["5"] }), {
    ...RULE,
    attrs: [{ operator: "greaterThan", formula: ["5"] }],
  });
  assert.deepEqual((await updateRule({ when: "<" })).attrs, [{ operator: "lessThan", formula: ["$H$1"] }]);
  assert.equal((await updateRule({ when: "blank" })).rule_type, "containsBlanks");
});

Deno.test("condition operands are normalized, and a number with a unit is rejected", async () => {
  assert.deepEqual((await updateRule({ when: "between", values: ["１，２００", " ５％"] })).attrs[0].formula, [
    "5%",
    "1200",
  ]);
  assert.match(await updateRule({ values: ["1万"] }), /requires numeric values, but received "1万"/);
  const setFilter = (values) =>
    captureBody("sheets.set_filter", { ...ORDERS, column: "ｄ", when: "=", values }, { pattern: /filter/, data: {} });
  const { col, condition } = await setFilter(["２０"]);
  assert.deepEqual([col, condition], ["D", { filter_type: "number", compare_type: "equal", expected: ["20"] }]);
  assert.deepEqual((await setFilter(["００１"])).condition, { filter_type: "multiValue", expected: ["001"] });
});

Deno.test("changing a dropdown's options keeps its colors and its multiple choice", async () => {
  const options = { multipleValues: true, highlightValidData: true, colorValueMap: { a: "#ff0000" } };
  const setDropdown = (dataValidations) =>
    captureBody("sheets.set_dropdown", { ...ORDERS, range: "A:B", options: ["b", "a"] }, {
      pattern: /dataValidation/,
      data: { dataValidations },
    });
  assert.deepEqual((await setDropdown([{ options }])).dataValidation.options, {
    multipleValues: true,
    highlightValidData: true,
    colors: ["#dee0e3", "#ff0000"],
  });
  assert.match(await setDropdown([{ options }, {}]), /both single-choice and multiple-choice/);
});

Deno.test("changing a role on a single wiki page does not extend it to the subpages", async () => {
  const file = "https://example.feishu.cn/wiki/wikcnPurchases";
  const data = { items: [{ member_id: "ou_zhangsan", perm: "view", perm_type: "single_page" }] };
  assert.deepEqual(
    await captureBody("drive.update_collaborator", { file, collaborator: "ou_zhangsan", role: "edit" }, {
      pattern: /permissions/,
      data,
    }),
    { member_type: "openid", perm: "edit", perm_type: "single_page" },
  );
});

Deno.test("changing a Spark app's selected audience keeps its access request settings", async () => {
  const apply_config = { enabled: true, approvers: ["ou_chenjing"] };
  const data = { items: [{ app_id: "app_1", name: "Visitors" }], scope: "Range", apply_config };
  const args = { app: "Visitors", audience: "selected", users: ["ou_zhangsan"] };
  assert.deepEqual(await captureBody("spark.set_app_visibility", args, { pattern: /spark/, data }), {
    scope: "Range",
    users: ["ou_zhangsan"],
    apply_config,
  });
});
