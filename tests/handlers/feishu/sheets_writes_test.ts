import assert from "node:assert/strict";
import * as fc from "fast-check";
import { connectTestClient, createErrorResponse, createTestToolkit } from "../../support/sandbox.ts";

const spreadsheet = "https://example.feishu.cn/sheets/shtcnPurchases";
const ORDERS = { spreadsheet, sheet: "采购明细" };
const WRITE_PATH = /\/(values|values_append|values_batch_update|dimension_range|(styles|sheets)_batch_update)$/;

const createFormula = (text) => ({ type: "formula", text });

/** Returns the cells that have a value or a format, by address. */
const listCells = ({ cells }) =>
  structuredClone(Object.fromEntries(
    cells.flatMap((row, rowIndex) =>
      (row ?? []).flatMap((cell, columnIndex) =>
        cell && (cell.value !== null || cell.formatter)
          ? [[`${String.fromCharCode(65 + columnIndex)}${rowIndex + 1}`, cell]]
          : []
      )
    ),
  ));

/** `failures` has one entry for each next write: "request" or "response" is lost, and anything else is delivered. */
function createSession(options = {}) {
  const failures = [];
  const { sandbox, toolkit } = createTestToolkit({
    async intercept(url, _init, forward) {
      const failure = WRITE_PATH.test(url.pathname) && failures.shift();
      if (failure === "response") await forward();
      if (failure === "request" || failure === "response") throw new TypeError("connection reset");
    },
    ...options,
  });
  const sheets = sandbox.spreadsheets.get("shtcnPurchases");
  const questions = [];
  async function callTool(tool, args, duringApproval = () => {}) {
    async function approve({ message }) {
      questions.push(message);
      await duringApproval();
      return true;
    }
    const { state, summary, error } = await toolkit.call(tool, args, { approve });
    return { ...JSON.parse(summary), state, category: error?.category };
  }
  return {
    sandbox,
    sheets,
    orders: sheets[0],
    questions,
    failures,
    call: callTool,
    append: (rows, args) => callTool("sheets.append_rows", { ...ORDERS, rows, ...args }),
    write: (range, rows, args) => callTool("sheets.write_range", { ...ORDERS, range, rows, ...args }),
    undo: ({ write_id }, duringApproval) => callTool("feishu.undo_write", { write_id }, duringApproval),
  };
}

const createOrder = (name, row = 5) => [name, "", "", 2, 3, `=D${row}*E${row}`];
const listFormulas = ({ cells }) => cells.slice(4).map((row) => row[5]?.value?.text);

Deno.test("20 concurrent appends all succeed, each with its formula on its own row", async () => {
  const { call, questions, orders } = createSession();
  orders.rowCount = 5;
  const names = Array.from({ length: 20 }, (_, index) => `order ${index}`);
  // All are planned for row 5 before any runs.
  const allPlanned = Promise.withResolvers();
  const waitForAllPlans = () => (questions.length === names.length && allPlanned.resolve(), allPlanned.promise);
  const results = await Promise.all(
    names.map((name) =>
      call("sheets.append_rows", { ...ORDERS, rows: [createOrder(name)], formulas: true }, waitForAllPlans)
    ),
  );
  assert.deepEqual(results.map(({ state }) => state), names.map(() => "done"));
  assert.deepEqual(results.map(({ range }) => listCells(orders)[range.split(":")[0]].value), names);
  assert.deepEqual(listFormulas(orders), names.map((_, index) => `=D${index + 5}*E${index + 5}`));
});

Deno.test("concurrent appends with a blank first cell do not overwrite each other", async () => {
  const { append, orders } = createSession();
  await Promise.all(["a", "b", "c"].map((name) => append([["", name]])));
  assert.deepEqual(orders.cells.slice(4).map((row) => row[1].value).sort(), ["a", "b", "c"]);
});

Deno.test("a batch of appends composes, whether formulas are written for the first free row or their own", async () => {
  for (const rows of [[5, 5, 5], [5, 6, 7]]) {
    const { call, undo, orders } = createSession();
    const initialCells = listCells(orders);
    const calls = rows.map((row, index) => ({
      tool: "sheets.append_rows",
      arguments: { ...ORDERS, rows: [createOrder(`order ${index}`, row)], formulas: true },
    }));
    const batch = await call("feishu.run_batch", { calls });
    assert.deepEqual([batch.state, listFormulas(orders)], ["done", ["=D5*E5", "=D6*E6", "=D7*E7"]]);
    assert.deepEqual([(await undo(batch)).state, listCells(orders)], ["done", initialCells]);
  }
});

Deno.test("only references to the appended rows move with them", async () => {
  const { call, orders } = createSession();
  const rows = [["x", `=IF(A5="A5",LOG10($D$5)*H1,供应商!A5+'A5'!B5:B5+SUM(D2:D5))`]];
  await call("sheets.append_rows", { ...ORDERS, rows, formulas: true }, () => orders.cells[4] = [{ value: "theirs" }]);
  assert.equal(listCells(orders).B6.value.text, `=IF(A6="A5",LOG10($D$6)*H1,供应商!A5+'A5'!B5:B5+SUM(D2:D6))`);
});

Deno.test("a formula is corrected if a colleague takes its row just before the request", async () => {
  const { append, undo, orders } = createSession({
    intercept(url) {
      if (url.pathname.endsWith("/values_append")) orders.cells[4] = [{ value: "theirs" }];
    },
  });
  const initialCells = listCells(orders);
  const result = await append([createOrder("ours")], { formulas: true });
  assert.deepEqual([result.range, listFormulas(orders)], ["A6:F6", [undefined, "=D6*E6"]]);
  await undo(result);
  assert.deepEqual(listCells(orders), { ...initialCells, A5: { value: "theirs" } });
});

Deno.test("a batch accepts overwrites of different cells, and rejects overlapping ones before approval", async () => {
  const { call, questions } = createSession();
  const createWrite = (range) => ({ tool: "sheets.write_range", arguments: { ...ORDERS, range, rows: [[range]] } });
  const append = { tool: "sheets.append_rows", arguments: { ...ORDERS, rows: [["x"]] } };
  const insert = { tool: "sheets.insert_dimension", arguments: { ...ORDERS, range: "1:1" } };
  for (const first of [createWrite("A5"), append, insert]) {
    const { error } = await call("feishu.run_batch", { calls: [first, createWrite("A5")] });
    assert.match(error.message, /same content as calls\[0\]/);
  }
  assert.deepEqual(questions, []);
  assert.equal((await call("feishu.run_batch", { calls: [createWrite("A2"), append, createWrite("B2")] })).done, 3);
});

Deno.test("an edit during approval is a conflict in the 17th cell of a range, and not outside the range", async () => {
  const args = { ...ORDERS, range: "A1", rows: Array(3).fill(Array(8).fill("x")) };
  for (const [rowIndex, expected] of [[2, "conflict"], [3, undefined]]) {
    const { call, orders } = createSession();
    const { category } = await call("sheets.write_range", args, () => orders.cells[rowIndex][0].value = "theirs");
    assert.deepEqual([category, orders.cells[rowIndex][0].value], [expected, "theirs"]);
  }
});

Deno.test("a cell that is filled beyond the planned end of the sheet is a conflict", async () => {
  const { call, orders } = createSession();
  const { category } = await call("sheets.write_range", { ...ORDERS, range: "A201", rows: [["x"]] }, () => {
    orders.rowCount++;
    orders.cells[200] = [{ value: "theirs" }];
  });
  assert.equal(category, "conflict");
});

Deno.test("deleting rows or a sheet is a conflict if their content changes during approval", async () => {
  for (const [tool, args] of [["delete_dimension", { range: "3:3" }], ["delete_sheet", {}]]) {
    const { call, orders, questions } = createSession();
    const { category } = await call(`sheets.${tool}`, { ...ORDERS, ...args }, () => orders.cells[2][7].value = "x");
    assert.equal(category, "conflict");
    assert.match(questions[0], /Row 3: 002 \| 2027-02-24 \| 打印纸/);
  }
});

Deno.test("a rule, dropdown, filter, image or protection that changes during approval is a conflict", async () => {
  const createData = (range) => ({
    sheet_condition_formats: [{ condition_format: { cf_id: "cf1", ranges: [range], rule_type: "containsBlanks" } }],
    dataValidations: [{ ranges: [range] }],
    sheet_filter_info: { range },
    items: [{ float_image_id: "img1", range }],
    protectedRanges: [{ protectId: "71", lockInfo: range }],
  });
  const writes = {
    delete_conditional_format: { ...ORDERS, format: "cf1" },
    set_dropdown: { ...ORDERS, range: "A:A", options: ["a"] },
    delete_filter: ORDERS,
    delete_image: { ...ORDERS, image: "img1" },
    delete_protection: { spreadsheet, protection: "71" },
  };
  for (const [tool, args] of Object.entries(writes)) {
    let range = "a1b2c3!A1:A2";
    const { call } = createSession({
      intercept: (url) =>
        /condition|Validation|filter|float|protected/.test(url.pathname)
          ? Response.json({ code: 0, data: createData(range) })
          : undefined,
    });
    assert.equal((await call(`sheets.${tool}`, args, () => range = "a1b2c3!B1:B2")).category, "conflict", tool);
  }
});

Deno.test("a Chinese preview shows each changed cell before and after, and no unchanged one", async () => {
  await using client = await connectTestClient({ app: { language: "zh" } });
  const rows = [["2027-03-05", "显示器", 12, "", "=D2*2"]];
  await client.ok("sheets.write_range", { ...ORDERS, range: "B2", rows, dates: true, formulas: true });
  const [question] = client.questions;
  assert.match(question, /覆盖写入单元格.*办公用品采购.*B2:F2.*采购明细/s);
  assert.deepEqual(question.match(/[A-Z]2：.*/g), [
    "B2：2027-02-16 → 2027-03-05",
    "D2：2 → 12",
    "E2：1299 → （空）",
    "F2：=D2*E2（公式） → =D2*2（公式）",
  ]);
});

Deno.test("undoing an overwrite restores formulas, dates, links, formula-like text and number formats", async () => {
  const { write, undo, orders } = createSession();
  orders.cells[1][6].value = "=1+1";
  orders.cells[1][7].value = [{ type: "url", text: "官网", link: "https://a.test" }];
  const initialCells = listCells(orders);
  const result = await write("A2", [["x", "2027/04/01", "", "2027-04-02", 1, 2598, "x", "x", "x"]], { dates: true });
  assert.deepEqual([(await undo(result)).state, listCells(orders)], ["done", initialCells]);
});

Deno.test("a date that was cleared and then replaced by another is a date again after both undos", async () => {
  const { write, undo, orders } = createSession();
  const initialCells = listCells(orders);
  const results = [await write("B2", [[""]]), await write("B2", [["2027/04/01"]], { dates: true })];
  for (const result of results.toReversed()) await undo(result);
  assert.deepEqual(listCells(orders), initialCells);
});

Deno.test("undoing an overwrite keeps a later edit, and names the cells that it does not restore", async () => {
  const { write, undo, orders, questions } = createSession();
  orders.cells[1][6].value = { type: "embed-image", fileToken: "box1" };
  const result = await write("E2", [[1, 2, 3]]);
  assert.match(questions[0], /cannot restore the images.* in G2/);
  orders.cells[1][4].value = 7;
  const { state, items } = await undo(result);
  assert.equal(state, "partial");
  assert.match(items[0].error.message, /采购明细!E2.*previous content: G2/);
  assert.deepEqual(orders.cells[1].slice(4, 7).map(({ value }) => value), [7, createFormula("=D2*E2"), 3]);
});

Deno.test("an edit while an undo awaits approval is a conflict", async () => {
  const { write, undo, orders } = createSession();
  const { category } = await undo(await write("A2", [["x"]]), () => orders.cells[1][0].value = "theirs");
  assert.deepEqual([category, orders.cells[1][0].value], ["conflict", "theirs"]);
});

Deno.test("undoing an append keeps the rows that were edited or filled since, and moves no other row", async () => {
  const { append, undo, orders } = createSession();
  const initialCells = listCells(orders);
  const result = await append([["a", "2027-03-02"], ["b", 1], ["c"]], { dates: true });
  await append([["later"]]);
  orders.cells[5][1].value = 2;
  orders.cells[6][9] = { value: "note" };
  assert.equal((await undo(result)).state, "partial");
  const remaining = Object.entries(listCells(orders)).filter(([address]) => !(address in initialCells));
  assert.deepEqual(
    Object.fromEntries(remaining.map(([address, { value }]) => [address, value])),
    { A6: "b", B6: 2, A7: "c", J7: "note", A8: "later" },
  );
});

Deno.test("undoing add_sheet deletes a blank sheet or a copy, unless it has been edited or renamed", async () => {
  const edits = [[() => {}, 2], [(sheet) => sheet.cells[9] = [{ value: 1 }], 3], [(sheet) => sheet.title = "x", 3]];
  for (const copy_of of [undefined, "采购明细"]) {
    for (const [edit, expectedCount] of edits) {
      const { call, undo, sheets } = createSession();
      const result = await call("sheets.add_sheet", { spreadsheet, title: "四月", copy_of });
      edit(sheets.find(({ id }) => id === result.sheet_id));
      await undo(result);
      assert.equal(sheets.length, expectedCount);
    }
  }
});

Deno.test("undoing create_spreadsheet deletes it, unless it has been edited, renamed or given a sheet", async () => {
  const edits = [
    [() => {}, true],
    [(sheets) => sheets[0].cells[1][0].value = 2, false],
    [(sheets) => sheets.push({ ...sheets[0], id: "s2" }), false],
    [(_, file) => file.title = "x", false],
  ];
  for (const [edit, isDeleted] of edits) {
    const deletedPaths = [];
    const { call, undo, sandbox } = createSession({
      intercept(url, { method }) {
        if (method !== "DELETE") return;
        deletedPaths.push(url.pathname + url.search);
        return Response.json({ code: 0, data: {} });
      },
    });
    const rows = [["2027-03-02", "=A2*A2", ...Array(20).fill("x")], ...Array(200).fill([1])];
    const result = await call("sheets.create_spreadsheet", { title: "预算", rows, dates: true, formulas: true });
    const token = result.spreadsheet_id;
    assert.equal(result.range, "A1:V201");
    edit(sandbox.spreadsheets.get(token), sandbox.files.all.get(token));
    await undo(result);
    assert.deepEqual(deletedPaths, isDeleted ? [`/open-apis/drive/v1/files/${token}?type=sheet`] : []);
  }
});

Deno.test("undoing update_sheet restores the properties that have not been changed again", async () => {
  const { call, undo, orders, sheets } = createSession();
  const result = await call("sheets.update_sheet", { ...ORDERS, title: "三月", position: 2, frozen_rows: 1 });
  orders.title = "theirs";
  await undo(result);
  assert.deepEqual([orders.title, sheets.indexOf(orders), orders.frozenRowCount], ["theirs", 0, 0]);
});

Deno.test("a repeated append adds its rows once, although another append ran after the failure", async () => {
  for (const [failure, expected] of [["response", ["ours", "theirs"]], ["request", ["theirs", "ours"]]]) {
    const { append, failures, orders } = createSession();
    failures.push(failure);
    assert.equal((await append([["", "ours"]])).error.subtype, "outcome_unknown");
    await append([["", "theirs"]]);
    assert.equal((await append([["", "ours"]])).state, "done");
    assert.deepEqual(orders.cells.slice(4).map((row) => row[1].value), expected);
  }
});

Deno.test("an append whose response is lost stays unknown if its row has been edited or moved since", async () => {
  for (const edit of [(cells) => cells[4][1].value = "theirs", (cells) => cells.splice(1, 1)]) {
    const { append, failures, orders } = createSession();
    failures.push("response");
    await append([["a", "b"]]);
    edit(orders.cells);
    const editedCells = listCells(orders);
    assert.equal((await append([["a", "b"]])).error.subtype, "outcome_unknown");
    assert.deepEqual(listCells(orders), editedCells);
  }
});

Deno.test("a repeated overwrite never discards an edit that was made after the failure", async () => {
  for (const [failure, expected] of [["response", undefined], ["request", "conflict"]]) {
    const { write, failures, orders } = createSession();
    failures.push(failure);
    await write("A2", [["a", "b"]]);
    orders.cells[1][0].value = "theirs";
    assert.deepEqual([(await write("A2", [["a", "b"]])).category, orders.cells[1][0].value], [expected, "theirs"]);
  }
});

Deno.test("an overwrite of several batches resumes after a rejected batch, and is undone whole", async () => {
  let writeCount = 0;
  const { write, undo, orders } = createSession({
    intercept: (url) =>
      url.pathname.endsWith("/values") && ++writeCount === 2 ? createErrorResponse(90218, 200) : undefined,
  });
  const initialCells = listCells(orders);
  const rows = Array.from({ length: 5001 }, (_, index) => [index]);
  const partial = await write("A1", rows);
  assert.deepEqual([partial.range, partial.written, partial.not_written], ["A1:A5000", 5000, 1]);
  const result = await write("A1", rows);
  assert.deepEqual([result.range, writeCount, orders.cells[5000][0].value], ["A1:A5001", 3, 5000]);
  await undo(result);
  assert.deepEqual(listCells(orders), initialCells);
});

Deno.test("writes with lost requests and responses apply once, and undoing them in reverse restores the content", async () => {
  const cell = fc.constantFrom("", "a", 1, 2.5, "=D2*E2", "2027-04-01");
  const rows = fc.array(fc.array(cell, { maxLength: 3 }), { maxLength: 3 }).map((rest) => [["x"], ...rest]);
  const failureList = fc.array(fc.constantFrom("request", "response", "none"), { maxLength: 3 });
  const writes = fc.array(
    fc.tuple(fc.constantFrom("append", "A1", "D2", "B5", "T7", "add_sheet"), rows, failureList, failureList),
    { maxLength: 5 },
  );
  // The API does not reveal the format of a cell that has no number.
  const listContent = ({ sheets }) =>
    sheets.map((sheet) => [
      sheet.title,
      Object.entries(listCells(sheet)).filter(([, { value }]) => value !== null)
        .map(([address, cell]) => [address, typeof cell.value === "number" ? cell : cell.value]),
    ]);
  async function repeatUntilDone(session, failures, send) {
    session.failures.splice(0, Infinity, ...failures);
    let result = await send();
    for (let attempt = 0; attempt < failures.length && result.state !== "done"; attempt++) result = await send();
    assert.equal(result.state, "done", JSON.stringify(result));
    return result;
  }
  await fc.assert(
    fc.asyncProperty(writes, async (writes) => {
      const [session, reference] = [createSession(), createSession()];
      for (const { orders } of [session, reference]) orders.rowCount = 5;
      const history = [];
      for (const [index, [kind, rows, failures, undoFailures]] of writes.entries()) {
        const options = { formulas: true, dates: true };
        const send = ({ append, write, call }) =>
          kind === "add_sheet"
            ? call("sheets.add_sheet", { spreadsheet, title: `copy ${index}`, copy_of: "采购明细" })
            : kind === "append"
            ? append(rows, options)
            : write(kind, rows, options);
        const content = listContent(session);
        history.unshift([await repeatUntilDone(session, failures, () => send(session)), undoFailures, content]);
        await send(reference);
        assert.deepEqual(listContent(session), listContent(reference));
      }
      for (const [result, failures, content] of history) {
        await repeatUntilDone(session, failures, () => session.undo(result));
        assert.deepEqual(listContent(session), content);
      }
    }),
    { seed: 12, numRuns: 40 },
  );
});
