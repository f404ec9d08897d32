import assert from "node:assert/strict";
import { choice, list, object, text } from "../../src/declaration/mod.ts";
import { addTranslations, addUndo, createTranslationFile, UPDATE_TOOL } from "./drift/overrides.ts";
import { generateProject } from "./fixture.ts";

const SHOP_FILE = "assets/acme/translations/shop.json";
const COMMON_FILE = "assets/acme/translations/common.json";
const ENTRY = { en: "Text", zh: "文本" };

const addFiles = (files) => addUndo([], {}, { ...createTranslationFile(), ...files });
const listProblems = async (overrides) =>
  (await generateProject(overrides)).diagnostics.map(({ code, file, problem }) => [code, file, problem]);
const createMissingProblem = (keys) => `These keys have no translation: ${keys}.`;

for (
  const [description, overrides, expectedProblem, expectedFile = SHOP_FILE] of [
    ["a missing action", addTranslations({ "place_order.$action": undefined }), createMissingProblem("$action")],
    ["a missing undo text", addTranslations({ "update_order.$undo": undefined }), createMissingProblem("$undo")],
    ["a missing label", addTranslations({ order: undefined }), createMissingProblem("order")],
    [
      "a label of another tool",
      addTranslations({ order: undefined, "place_order.order": ENTRY }),
      createMissingProblem("order"),
    ],
    [
      "a nested field and its choices",
      addUndo([], {
        params: { order: text(), note: text(), lines: list(object({ size: choice(["s", "l"]) })).optional() },
        example: UPDATE_TOOL.example,
      }, createTranslationFile({ lines: ENTRY, "size=s": ENTRY })),
      createMissingProblem("size, size=l"),
    ],
    ["a missing language", addTranslations({ total: { en: "Total" } }), '"total" lacks a language.'],
    ["an empty text", addTranslations({ total: { en: "Total", zh: "" } }), '"total" lacks a language.'],
    [
      "different placeholders",
      addTranslations({ total: { en: "{count} orders", zh: "{number} 个订单" } }),
      'The texts of "total" have different placeholders.',
    ],
    ["malformed JSON", addFiles({ [COMMON_FILE]: "{" }), "The file is not a JSON object.", COMMON_FILE],
    [
      "a handler's own keys",
      addFiles({
        "handlers/acme/preview.ts":
          'plan.note("urgent"); plan.show("note", 1); plan.show("payer", { label: "nobody" });',
      }),
      createMissingProblem("urgent, payer, nobody"),
      COMMON_FILE,
    ],
  ]
) {
  Deno.test(`GEN026 reports ${description}`, async () => {
    assert.deepEqual(await listProblems(overrides), [["GEN026", expectedFile, expectedProblem]]);
  });
}

Deno.test("a label may be translated for its tool, its domain or the platform", async () => {
  assert.deepEqual(await listProblems(addTranslations()), []);
  assert.deepEqual(await listProblems(addTranslations({ order: undefined, "update_order.order": ENTRY })), []);
  const files = { ...createTranslationFile({ order: undefined }), [COMMON_FILE]: JSON.stringify({ order: ENTRY }) };
  assert.deepEqual(await listProblems(addFiles(files)), []);
});

Deno.test("a project without any translation is not checked", async () => {
  assert.deepEqual(await listProblems(addUndo([])), []);
});

Deno.test("GEN019 reports a translation file that matches no domain", async () => {
  const file = "assets/acme/translations/shopp.json";
  assert.deepEqual(await listProblems(addFiles({ [file]: "{}" })), [[
    "GEN019",
    file,
    "The file name matches no domain.",
  ]]);
});
