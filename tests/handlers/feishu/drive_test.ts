import assert from "node:assert/strict";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const DOC = "https://example.feishu.cn/docx/doxcnMemo";
const PAGE = "https://example.feishu.cn/wiki/wikcnMemo";
const SPACE = "7000000000000000001";
/** Too short for any delay between polls. */
const SHORT_TIMEOUT = { timeoutSeconds: 5 };

const addMemo = ({ files }, overrides = {}) =>
  files.add({ type: "docx", token: "doxcnMemo", wiki: "wikcnMemo", title: "备忘", ...overrides });
const stubRoutes = (replies) => ({ pathname }) => {
  const [, data] = Object.entries(replies).find(([suffix]) => pathname.endsWith(suffix)) ?? [];
  return data && Response.json({ code: 0, data });
};

Deno.test("a slow export is pending, and its ticket resumes it without starting another", async () => {
  await using session = await connectTestClient({ app: SHORT_TIMEOUT });
  const { exports } = session.sandbox.drive;
  addMemo(session.sandbox);
  exports.status = 2;
  const { data, tips } = await session.call("drive.export_file", { file: PAGE });
  assert.deepEqual(data, { state: "pending", ticket: exports.all[0].ticket });
  assert.match(tips, /same file and this ticket/);

  exports.status = 0;
  const { name } = await session.ok("drive.export_file", { file: PAGE, ticket: data.ticket });
  assert.deepEqual([name, exports.all.length], ["备忘.pdf", 1]);
});

Deno.test("an export that finishes on a later poll is done in one call", async () => {
  let pollCount = 0;
  const intercept = ({ pathname }) =>
    /export_tasks\/\d+$/.test(pathname) && ++pollCount === 1
      ? Response.json({ code: 0, data: { result: { job_status: 1 } } })
      : undefined;
  await using session = await connectTestClient({ intercept });
  addMemo(session.sandbox);
  assert.match((await session.ok("drive.export_file", { file: DOC })).file, /^export:/);
  assert.equal(pollCount, 2);
});

Deno.test("an export that fails in a successful response is an error, with a hint", async () => {
  await using session = await connectTestClient();
  addMemo(session.sandbox);
  session.sandbox.drive.exports.status = 107;
  const { isError, error } = await session.call("drive.export_file", { file: DOC });
  assert.ok(isError);
  assert.match(error.hint, /too large/);
});

Deno.test("csv requires a sheet, and other formats reject one", async () => {
  await using session = await connectTestClient();
  const { url: file, token } = session.sandbox.files.add({ type: "sheet", title: "预算" });
  session.sandbox.spreadsheets.set(token, [{ id: "s1", title: "一月", rowCount: 1, columnCount: 1, cells: [] }]);
  assert.match((await session.call("drive.export_file", { file, format: "csv" })).error.message, /one sheet or table/);
  assert.match(
    (await session.call("drive.export_file", { file, sheet: "s1" })).error.message,
    /sheet requires format csv/,
  );
  assert.deepEqual(session.sandbox.drive.exports.all, []);
  assert.equal((await session.ok("drive.export_file", { file: `${file}?sheet=s1`, format: "csv" })).name, "预算.csv");
});

Deno.test("csv takes a sheet's title, and an id if the sheets cannot be listed", async () => {
  let isListDenied = false;
  const sheetIds = [];
  await using session = await connectTestClient({
    intercept({ pathname }, { body }) {
      if (pathname.endsWith("/export_tasks")) sheetIds.push(JSON.parse(body).sub_id);
      if (isListDenied && pathname.endsWith("/sheets/query")) return createErrorResponse(99991679);
    },
  });
  const { url: file, token } = session.sandbox.files.add({ type: "sheet", title: "预算" });
  const sheets = ["一月", "二月"].map((title, index) => ({
    id: `s${index}`,
    title,
    rowCount: 1,
    columnCount: 1,
    cells: [],
  }));
  session.sandbox.spreadsheets.set(token, sheets);
  const exportSheet = (sheet) => session.call("drive.export_file", { file, format: "csv", sheet });
  await exportSheet("二月");
  assert.match((await exportSheet("三月")).text, /not_found.*一月/);
  isListDenied = true;
  await exportSheet("s0");
  assert.deepEqual(sheetIds, ["s1", "s0"]);
});

Deno.test("csv takes a table's name", async () => {
  let exportedId;
  await using session = await connectTestClient({
    intercept({ pathname }, { body }) {
      if (pathname.endsWith("/export_tasks")) exportedId = JSON.parse(body).sub_id;
      if (!pathname.endsWith("/tables")) return;
      return Response.json({ code: 0, data: { items: [{ table_id: "tblOrders", name: "订单" }] } });
    },
  });
  await session.call("drive.export_file", {
    file: "https://example.feishu.cn/base/bas1",
    format: "csv",
    sheet: "订单",
  });
  assert.equal(exportedId, "tblOrders");
});

Deno.test("a missing scope, a missing grant and an unshared file have distinct hints, and are not retried", async () => {
  const hintsByCode = { 99991672: /admin must enable/, 99991679: /sign in again/, 1069902: /owner to share/ };
  for (const [code, expectedHint] of Object.entries(hintsByCode)) {
    const tokens = [];
    const intercept = ({ pathname }, { headers }) => {
      if (!pathname.endsWith("/export_tasks")) return;
      tokens.push(headers.authorization);
      return createErrorResponse(Number(code), 403);
    };
    await using session = await connectTestClient({ intercept });
    assert.match((await session.call("drive.export_file", { file: DOC })).error.hint, expectedHint);
    assert.deepEqual(tokens, ["Bearer u-sandbox-ou_chenjing"]);
  }
});

Deno.test("each metadata failure code maps to an error subtype", async () => {
  for (const [code, subtype] of [[970003, "document_not_shared"], [970005, "not_found"], [970002, "upstream_error"]]) {
    await using session = await connectTestClient({
      intercept: stubRoutes({ batch_query: { metas: [], failed_list: [{ code }] } }),
    });
    assert.equal((await session.call("drive.get_file_info", { file: DOC })).error.subtype, subtype);
  }
});

Deno.test("a folder that the app creates is shared with the requester, and a tip identifies the app's root", async () => {
  await using session = await connectTestClient({ as: null, app: { requester: "ou_lisi" } });
  const { token, url, acted_as } = await session.ok("drive.create_folder", { name: "合同" });
  assert.deepEqual([url, acted_as], [`https://example.feishu.cn/drive/folder/${token}`, "tenant"]);
  assert.equal(session.sandbox.files.all.get(token).members.get("ou_lisi"), "full_access");
  const { data, tips } = await session.call("drive.list_files");
  assert.deepEqual(data.items.map(({ name }) => name), ["合同"]);
  assert.match(tips, /the app's own drive/);
});

Deno.test("an upload with no folder goes to the caller's root", async () => {
  await using session = await connectTestClient({ as: "ou_lisi" });
  session.sandbox.files.all.get("boxcnChecklist").members.set("ou_lisi", "view");
  await session.ok("drive.upload_file", { file: "boxcnChecklist" });
  assert.deepEqual((await session.ok("drive.list_files")).items.map(({ name }) => name), ["上线清单.txt"]);
});

Deno.test("a wiki page's document is shared with a chat by name, and unshared again", async () => {
  await using session = await connectTestClient();
  const { members } = addMemo(session.sandbox);
  await session.ok("drive.share_file", { file: PAGE, with: "项目群", role: "edit" });
  assert.equal(members.get("oc_project"), "edit");
  assert.match(session.questions[0], /备忘.*项目群 \(group chat\)/s);
  await session.ok("drive.remove_collaborator", { file: PAGE, collaborator: "项目群" });
  assert.equal(members.has("oc_project"), false);
});

Deno.test("UTF-8, GBK and UTF-16 text is decoded, and binary files are rejected", async () => {
  await using session = await connectTestClient();
  const readContent = (content) => {
    session.sandbox.drive.contents.set("boxcnChecklist", new Blob([content]));
    return session.call("drive.read_text_file", { file: "boxcnChecklist" });
  };
  for (const bytes of [[0xe4, 0xb8, 0xad], [0xd6, 0xd0], [0xff, 0xfe, 0x2d, 0x4e]]) {
    assert.equal((await readContent(new Uint8Array(bytes))).data.text, "中");
  }
  for (const content of ["MZ\x03\x04\0\0", new Uint8Array([0xff, 0xd8, 0xff])]) {
    assert.match((await readContent(content)).error.message, /not a text file/);
  }
});

Deno.test("a folder's move is pending while it runs, and an error with its ticket when it fails", async () => {
  for (const [status, state, isError] of [["process", "pending", false], ["fail", "partial", true]]) {
    await using session = await connectTestClient({
      app: SHORT_TIMEOUT,
      intercept: stubRoutes({ task_check: { status } }),
    });
    const { url: file } = session.sandbox.files.add({ type: "folder", title: "旧资料" });
    const result = await session.call("drive.move_file", { file, folder: "fldcnProject" });
    assert.deepEqual([result.data.state, result.isError], [state, isError]);
    assert.match(result.data.ticket, /^\d+$/);
  }
});

Deno.test("a response without a required field is an error", async () => {
  const calls = [
    ["/export_tasks", "drive.export_file", { file: DOC }, /no ticket/],
    ["/create_folder", "drive.create_folder", { name: "合同" }, /no token/],
    ["/root_folder/meta", "drive.copy_file", { file: DOC, name: "副本" }, /root folder/],
    ["/get_node", "wiki.get_node", { node: PAGE }, /no page wikcnMemo/],
    ["/move_docs_to_wiki", "wiki.add_file", { file: DOC, parent: SPACE }, /no wiki_token or task_id/],
    ["/minutes/upload", "minutes.create_minutes", { file: "boxcnChecklist" }, /no minute_url/],
  ];
  for (const [route, tool, args, message] of calls) {
    await using session = await connectTestClient({ intercept: stubRoutes({ [route]: {} }) });
    assert.match((await session.call(tool, args)).error.message, message);
  }
});

Deno.test("a move into the wiki that fails is an error", async () => {
  const task = { move_result: [{ status: -1, status_msg: "permission denied" }] };
  await using session = await connectTestClient({ intercept: stubRoutes({ "/tasks/7-a": { task } }) });
  assert.match((await session.call("wiki.get_job_status", { ticket: "7-a" })).error.message, /permission denied/);
});

Deno.test("a page cannot be moved to a space outside writeTargets", async () => {
  await using session = await connectTestClient({ app: { writeTargets: [SPACE] } });
  addMemo(session.sandbox);
  const { error } = await session.call("wiki.move_node", { node: PAGE, parent: "7000000000000000002" });
  assert.equal(error.subtype, "target_not_allowed");
  assert.match(error.message, /7000000000000000002 is not among them/);
});

Deno.test("without a user, the app browses the wiki by name, and the user-only search tool is not listed", async () => {
  await using session = await connectTestClient({ as: null });
  addMemo(session.sandbox);
  const { items: [space] } = await session.ok("wiki.list_spaces");
  const { items } = await session.ok("wiki.list_nodes", { parent: space.name });
  assert.ok(items.some(({ title, url }) => title === "备忘" && url === PAGE));
  assert.ok(!(await session.client.listTools()).tools.some(({ name }) => name === "search_find_documents"));
});

Deno.test("search pagination returns every result once", async () => {
  await using session = await connectTestClient();
  for (let index = 0; index < 45; index++) session.sandbox.files.add({ type: "docx", title: `复盘 ${index}` });
  const first = await session.ok("search.find_documents", { query: "复盘" });
  const rest = await session.ok("search.find_documents", {
    query: "复盘",
    page_token: first.page_token,
    fetch_all: true,
  });
  assert.deepEqual([first.items.length, first.has_more, rest.has_more], [20, true, false]);
  assert.equal(new Set([...first.items, ...rest.items].map(({ url }) => url)).size, 45);
});
