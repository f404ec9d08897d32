import assert from "node:assert/strict";
import { createTextBlock } from "../../../src/sandbox/feishu/documents/drafts.ts";
import { createDocumentFixture, createResetFixture } from "../../support/documents.ts";
import { createTestToolkit } from "../../support/sandbox.ts";

const INSERT = /descendant$/;
const UPDATE = /batch_update$/;
const DELETE = /batch_delete$/;
const ASK_ALWAYS = { approval: undefined };
const getStates = (results) => results.map(({ state }) => state);

Deno.test("concurrent replace_section calls on different sections both apply", async () => {
  for (const app of [{}, ASK_ALWAYS]) {
    const { call, document: { revision }, getText } = createDocumentFixture({ app });
    const results = await Promise.all([
      call("replace_section", { section: "A", markdown: "a1\n\na2\n\na3", revision }),
      call("replace_section", { section: "B", markdown: "b1", revision }),
    ]);
    assert.deepEqual([getStates(results), getText()], [["done", "done"], "A a1 a2 a3 B b1 C c"]);
  }
});

Deno.test("replace_section accepts an earlier revision only if its section is unchanged since", async () => {
  const { call, document: { revision }, editBlock, getText } = createDocumentFixture();
  editBlock("a", "a!");
  const { error } = await call("replace_section", { section: "A", markdown: "x", revision });
  assert.match(error.message, /changed since it was read: it is at revision 3, not 2/);
  const { tips } = await call("replace_section", { section: "B", markdown: "x", revision });
  assert.match(tips.join(), /Other sections have been edited since revision 2/);
  assert.equal(getText(), "A a! B x C c");
});

Deno.test("of two concurrent replace_section calls on one section, one is a conflict", async () => {
  const { call, document: { revision }, getText } = createDocumentFixture();
  const results = await Promise.all(
    ["x", "y"].map((markdown) => call("replace_section", { section: "A", markdown, revision })),
  );
  assert.deepEqual(results.map(({ error }) => error?.category).sort(), ["conflict", undefined]);
  assert.equal(getText(), `A ${results[0].error ? "y" : "x"} B b C c`);
});

Deno.test("concurrent replace_text calls on one paragraph give the result of running them in turn", async () => {
  for (const app of [{}, ASK_ALWAYS]) {
    const { call, getText } = createDocumentFixture({ app, content: [createTextBlock("one two")] });
    const results = await Promise.all([
      call("replace_text", { find: "one", replace: "1" }),
      call("replace_text", { find: "two", replace: "2" }),
    ]);
    assert.deepEqual([getStates(results), getText()], [["done", "done"], "1 2"]);
  }
});

Deno.test("20 concurrent appends to one document all apply", async () => {
  const lines = Array.from({ length: 20 }, (_, index) => `x${index}`);
  for (const [section, pattern] of [[undefined, /^A a B b C c( x\d+){20}$/], ["A", /^A a( x\d+){20} B b C c$/]]) {
    const { call, getText } = createDocumentFixture();
    const results = await Promise.all(lines.map((markdown) => call("append_content", { markdown, section })));
    assert.deepEqual(getStates(results), lines.map(() => "done"));
    assert.match(getText(), pattern);
    assert.deepEqual(new Set(getText().match(/x\d+/g)), new Set(lines));
  }
});

Deno.test("a position is resolved after approval, so an insertion above it does not shift it", async () => {
  const { call, document, findBlockId, getText } = createDocumentFixture({ app: ASK_ALWAYS });
  const approve = () => Boolean(document.insert(document.token, 0, [createTextBlock("_")]));
  await call("append_content", { section: "A", markdown: "x" }, { approve });
  await call("insert_content", { before: findBlockId("b"), markdown: "y" }, { approve });
  await call("replace_section", { section: "C", markdown: "z", revision: document.revision }, { approve });
  await call("delete_blocks", { blocks: [findBlockId("a")] }, { approve });
  assert.equal(getText(), "_ _ _ _ A x B y b C z");
});

Deno.test("an edit of the target during approval is a conflict, and nothing is written", async () => {
  for (
    const [name, createArgs] of Object.entries({
      replace_section: (_, revision) => ({ section: "B", markdown: "x", revision }),
      overwrite_document: (_, revision) => ({ markdown: "x", revision }),
      replace_text: () => ({ find: "b", replace: "x" }),
      update_block: (block) => ({ block, text: "x" }),
      delete_blocks: (block) => ({ blocks: [block] }),
    })
  ) {
    const { call, document, editBlock, findBlockId, getText } = createDocumentFixture({ app: ASK_ALWAYS });
    const approve = () => (editBlock("b", "b!"), true);
    const { state, error } = await call(name, createArgs(findBlockId("b"), document.revision), { approve });
    assert.deepEqual([name, state, error.category, getText()], [name, "error", "conflict", "A a B b! C c"]);
  }
});

Deno.test("an optional revision argument is checked again at execution", async () => {
  for (const name of ["replace_text", "delete_blocks"]) {
    const fixture = createDocumentFixture({ app: ASK_ALWAYS });
    const { call, document: { revision }, editBlock, findBlockId, getText } = fixture;
    const args = name === "replace_text" ? { find: "b" } : { blocks: [findBlockId("b")] };
    const { error } = await call(name, { ...args, revision }, { approve: () => (editBlock("a", "a!"), true) });
    assert.deepEqual([error?.category, getText()], ["conflict", "A a! B b C c"]);
  }
});

Deno.test("a paragraph that is edited between the insert and the delete is kept and reported", async () => {
  const { call, document, editBlock, findBlockId, getText, interceptOnce, undo } = createDocumentFixture();
  const id = findBlockId("b");
  interceptOnce(INSERT, (forward) => forward().finally(() => editBlock("b", "b!")));
  const result = await call("replace_section", { section: "B", markdown: "- new", revision: document.revision });
  assert.deepEqual([result.state, result.data.blocks_removed, getText()], ["partial", 0, "A a B b! new C c"]);
  assert.match(result.error.message, new RegExp(`edited or deleted concurrently: ${id}\\. This old content was kept`));
  assert.deepEqual([(await undo(result)).state, getText()], ["done", "A a B b! C c"]);
});

Deno.test("replace_section completes if the signal aborts after its first request", async () => {
  const { call, document, getText, interceptOnce } = createDocumentFixture();
  const controller = new AbortController();
  interceptOnce(INSERT, (forward) => forward().finally(() => controller.abort()));
  const args = { section: "B", markdown: "- new", revision: document.revision };
  await call("replace_section", args, { signal: controller.signal });
  assert.deepEqual([controller.signal.aborted, getText()], [true, "A a B new C c"]);
});

Deno.test("a write that is repeated with its idempotency_key after a connection reset applies once", async () => {
  for (const isApplied of [true, false]) {
    for (
      const [name, args, pattern, expectedText] of [
        ["append_content", { section: "A", markdown: "x" }, INSERT, "A v1 x B b C c"],
        ["replace_text", { find: "v1", replace: "v1.1" }, UPDATE, "A v1.1 B b C c"],
        ["replace_section", { section: "B", markdown: "- x", revision: 3 }, INSERT, "A v1 B x C c"],
        ["replace_section", { section: "B", markdown: "- x", revision: 3 }, DELETE, "A v1 B x C c"],
        ["replace_section", { section: "B", markdown: "x", revision: 3 }, UPDATE, "A v1 B x C c"],
      ]
    ) {
      const { callWithReset, editBlock, getText, undo } = createResetFixture();
      editBlock("a", "v1");
      const result = await (await callWithReset(name, args, pattern, isApplied))();
      assert.deepEqual([result.state, getText()], ["done", expectedText]);
      assert.deepEqual([(await undo(result)).state, getText()], ["done", "A v1 B b C c"]);
    }
  }
});

Deno.test("a repeat after a connection reset never overwrites an edit that was made in between", async () => {
  for (
    const [name, args, pattern, isApplied, editedText, expected] of [
      ["replace_text", { find: "b", replace: "x" }, UPDATE, true, "x", ["done", "A a B theirs C c"]],
      ["replace_text", { find: "b", replace: "x" }, UPDATE, false, "b", ["error", "A a B theirs C c"]],
      ["replace_section", { section: "B", markdown: "- x", revision: 2 }, INSERT, false, "b", [
        "error",
        "A a B theirs C c",
      ]],
      ["replace_section", { section: "B", markdown: "- x", revision: 2 }, DELETE, false, "b", [
        "partial",
        "A a B theirs x C c",
      ]],
    ]
  ) {
    const { callWithReset, editBlock, getText } = createResetFixture();
    const repeatCall = await callWithReset(name, args, pattern, isApplied);
    editBlock(editedText, "theirs");
    assert.deepEqual([(await repeatCall()).state, getText()], expected);
  }
});

Deno.test("an applied append is confirmed even if its heading has been deleted since", async () => {
  const { callWithReset, document, getText, undo } = createResetFixture();
  const repeatCall = await callWithReset("append_content", { section: "B", markdown: "x" }, INSERT);
  document.remove(document.token, 2, 3);
  const result = await repeatCall();
  assert.deepEqual([result.state, getText()], ["done", "A a b x C c"]);
  assert.deepEqual([(await undo(result)).state, getText()], ["done", "A a b C c"]);
});

Deno.test("a batch composes independent edits, rejects overlapping ones, and is undone as a whole", async () => {
  const { toolkit, document: { token: document, revision }, getText, undo } = createDocumentFixture();
  const runBatch = (...calls) =>
    toolkit.call("feishu.run_batch", {
      calls: calls.map(([name, args]) => ({ tool: `docx.${name}`, arguments: { document, ...args } })),
    }, { approve: () => true });
  const replaceA = ["replace_section", { section: "A", markdown: "a1\n\na2", revision }];
  const appendToA = ["append_content", { section: "A", markdown: "x" }];
  assert.match((await runBatch(appendToA, replaceA)).error.message, /same content as calls\[0\]/);
  const result = await runBatch(replaceA, appendToA, ["replace_text", { find: "b", replace: "b1" }], [
    "append_content",
    { markdown: "y" },
  ]);
  assert.deepEqual([result.state, getText()], ["done", "A a1 a2 x B b1 C c y"]);
  assert.deepEqual([(await undo(result)).state, getText()], ["done", "A a B b C c"]);
});

async function captureQuestion(toolkit, name, args) {
  let message;
  await toolkit.call(name, args, { approve: (question) => (message = question.message, false) });
  return message;
}

Deno.test("the preview of create_document as the app shows the full_access grant", async () => {
  const { toolkit } = createTestToolkit({ as: null, app: { requester: "ou_lisi" } });
  const message = await captureQuestion(toolkit, "docx.create_document", { title: "T", markdown: "text" });
  assert.match(message, /Also gets full access \(manage, edit and share\): 李四/);
});

Deno.test("the Chinese preview of replace_section has names, and the old and new text", async () => {
  const { toolkit, document } = createDocumentFixture({ app: { ...ASK_ALWAYS, language: "zh" } });
  const message = await captureQuestion(toolkit, "docx.replace_section", {
    document: document.token,
    section: "B",
    markdown: "请 [@王五](user:ou_lisi) 确认",
    revision: document.revision,
  });
  for (
    const pattern of [/改写文档章节/, /文档：T/, /章节：B/, /@ 提及：李四/, /正文：b → 请 @李四 确认/, /7 天内可撤销/]
  ) {
    assert.match(message, pattern);
  }
});

function createBoardFixture() {
  const board = { theme: "retro", nodes: [{ id: "o1", text: { text: "内测" } }, { id: "o2", parent_id: "o1" }] };
  const intercept = ({ pathname }, { method, body }) => {
    if (!pathname.includes("/whiteboards/")) return;
    if (method !== "GET") Object.assign(board, JSON.parse(body));
    return Response.json({ code: 0, data: board });
  };
  return { board, ...createTestToolkit({ app: { language: "zh" }, intercept }) };
}

Deno.test("delete_nodes previews descendants in Chinese, and an edit of one during approval is a conflict", async () => {
  const { board, toolkit } = createBoardFixture();
  const args = { board: "w", nodes: ["o1"] };
  assert.match(
    await captureQuestion(toolkit, "board.delete_nodes", args),
    /删除画板中的图形[^]*图形：内测 → [^]*无文字的图形/,
  );
  const approve = () => Boolean(board.nodes[1].text = { text: "theirs" });
  const { error } = await toolkit.call("board.delete_nodes", args, { approve });
  assert.deepEqual([error.category, board.ids], ["conflict", undefined]);
});

Deno.test("the undo of set_theme restores the theme, unless it has changed since", async () => {
  for (const [laterTheme, expected] of [["classic", ["done", "retro"]], ["default", ["error", "default"]]]) {
    const { board, toolkit } = createBoardFixture();
    const options = { approve: () => true };
    const { data: { write_id } } = await toolkit.call("board.set_theme", { board: "w", theme: "classic" }, options);
    board.theme = laterTheme;
    assert.deepEqual([(await toolkit.call("feishu.undo_write", { write_id }, options)).state, board.theme], expected);
  }
});

Deno.test("delete_blocks with section and revision composes with edits to other sections", async () => {
  const { toolkit, document, call, getText } = createDocumentFixture();
  const { revision } = (await call("read_document")).data;
  await call("replace_text", { find: "b", replace: "edited" });
  const calls = [
    ["docx.replace_section", { section: "A", markdown: "new", revision }],
    ["docx.delete_blocks", { section: "C", revision }],
    ["docx.rename_document", { title: "U" }],
  ].map(([tool, args]) => ({ tool, arguments: { document: document.token, ...args } }));
  const { data } = await toolkit.call("feishu.run_batch", { calls }, { approve: () => true });
  assert.deepEqual([data?.done, getText()], [3, "A new B edited"]);
  assert.equal((await call("delete_blocks", { section: "B", revision })).error?.subtype, "conflict");
  assert.equal(getText(), "A new B edited");
});
