import assert from "node:assert/strict";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const DOC = "https://example.feishu.cn/docx/doxcnMemo";
const PAGE = "https://example.feishu.cn/wiki/wikcnMemo";
const SPACE = "7000000000000000001";
const PARAGRAPH = { block_type: 2, text: { elements: [{ text_run: { content: "正文" } }] } };

/** Connects a client to a sandbox that has the document 备忘. `setApprovalHook` runs while an approval is open. */
async function connectWithMemo({ wiki = undefined, ...options } = {}) {
  let approvalHook;
  async function approve() {
    const hook = approvalHook;
    approvalHook = undefined;
    await hook?.();
    return true;
  }
  const session = await connectTestClient({ approve, ...options });
  const { files, documents } = session.sandbox;
  documents.add({ token: "doxcnMemo", title: "备忘", wiki }, [PARAGRAPH]);
  return {
    ...session,
    files: files.all,
    memo: files.all.get("doxcnMemo"),
    setApprovalHook: (hook) => approvalHook = hook,
    undo: ({ write_id }) => session.call("feishu.undo_write", { write_id }),
  };
}

function assertUndone({ isError, text }) {
  assert.equal(isError, false, text);
}

function assertSkipped({ error }) {
  assert.match(error?.message ?? "no error", /Not restored, because it has changed/);
}

Deno.test("a share's preview shows the file, the person and the role before and after, in Chinese", async () => {
  await using session = await connectWithMemo({ app: { language: "zh" } });
  await session.ok("drive.share_file", { file: DOC, with: "ou_lisi" });
  await session.ok("drive.update_collaborator", { file: DOC, collaborator: "ou_lisi", role: "manage" });
  await session.ok("drive.remove_collaborator", { file: DOC, collaborator: "ou_lisi" });
  assert.match(session.questions[0], /添加协作者\n文件：备忘\n协作者：李四.*权限：非协作者 → 可阅读.*7 天内可撤销/s);
  assert.match(session.questions[1], /备忘.*李四.*可阅读 → 可管理/s);
  assert.match(session.questions[2], /备忘.*李四.*可管理 → 非协作者/s);
});

Deno.test("undoing a removal, an update and a share in reverse order restores each previous role", async () => {
  await using session = await connectWithMemo();
  const { email } = session.sandbox.people.get("ou_lisi");
  const writes = [
    await session.ok("drive.share_file", { file: DOC, with: email }),
    await session.ok("drive.update_collaborator", { file: DOC, collaborator: "李四", role: "edit" }),
    await session.ok("drive.remove_collaborator", { file: DOC, collaborator: email }),
  ];
  for (const expectedRole of ["edit", "view", undefined]) {
    assertUndone(await session.undo(writes.pop()));
    assert.equal(session.memo.members.get("ou_lisi"), expectedRole);
  }
});

Deno.test("undoing a raised role on a folder lowers it again", async () => {
  await using session = await connectWithMemo();
  const { members, url: file } = session.files.get("fldcnProject");
  members.set("ou_lisi", "view");
  assertUndone(await session.undo(await session.ok("drive.share_file", { file, with: "ou_lisi", role: "edit" })));
  assert.equal(members.get("ou_lisi"), "view");
});

Deno.test("a role that a colleague has changed is neither undone nor overwritten", async () => {
  await using session = await connectWithMemo();
  const { members } = session.memo;
  const write = await session.ok("drive.share_file", { file: DOC, with: "ou_lisi" });
  members.set("ou_lisi", "edit");
  assertSkipped(await session.undo(write));
  session.setApprovalHook(() => members.set("ou_lisi", "full_access"));
  const { error } = await session.call("drive.remove_collaborator", { file: DOC, collaborator: "ou_lisi" });
  assert.deepEqual([error.category, members.get("ou_lisi")], ["conflict", "full_access"]);
});

Deno.test("a batch shares one file with two people and is undone whole, but cannot set one role twice", async () => {
  await using session = await connectWithMemo();
  const runShares = (...people) =>
    session.call("feishu.run_batch", {
      calls: people.map((person) => ({ tool: "drive.share_file", arguments: { file: DOC, with: person } })),
    });
  assert.match((await runShares("ou_lisi", "李四")).error.message, /same content as calls\[0\]/);
  const { data } = await runShares("ou_lisi", "ou_zhangsan");
  assert.deepEqual([data.done, session.memo.members.size], [2, 3]);
  assertUndone(await session.undo(data));
  assert.equal(session.memo.members.size, 1);
});

Deno.test("a share succeeds without an undo if the collaborators cannot be read", async () => {
  const intercept = ({ pathname }, { method }) =>
    method === "GET" && pathname.endsWith("/members") ? createErrorResponse(99991679) : undefined;
  await using session = await connectWithMemo({ intercept });
  const { tips } = await session.call("drive.share_file", { file: DOC, with: "ou_lisi" });
  assert.equal(session.memo.members.get("ou_lisi"), "view");
  assert.match(session.questions[0], /\(could not be read\) → Can view.*No automatic undo/s);
  assert.match(tips, /undo_write cannot reverse/);
});

for (
  const [tool, args, route] of [
    ["drive.share_file", { file: DOC, with: "ou_lisi" }, "/members"],
    ["drive.move_file", { file: DOC, folder: "fldcnProject" }, "/move"],
  ]
) {
  Deno.test(`${tool} is confirmed by a read, and not sent again, after its response is lost`, async () => {
    let writeCount = 0;
    async function intercept({ pathname }, { method }, forward) {
      if (method !== "POST" || !pathname.endsWith(route)) return;
      writeCount++;
      await forward();
      throw new TypeError("connection reset");
    }
    await using session = await connectWithMemo({ intercept });
    const { error: { idempotency_key } } = await session.call(tool, args);
    assert.deepEqual([(await session.ok(tool, { ...args, idempotency_key })).done, writeCount], [true, 1]);
  });
}

Deno.test("undoing sharing settings restores only those that have not changed again", async () => {
  await using session = await connectWithMemo();
  const write = await session.ok("drive.update_sharing", { file: DOC, link: "company_edit", copy_needs: "manage" });
  assert.match(session.questions[0], /Link sharing: Only collaborators → Anyone in the company with the link can edit/);
  await session.ok("drive.update_sharing", { file: DOC, copy_needs: "edit" });
  assertSkipped(await session.undo(write));
  const { link, copy_needs } = await session.ok("drive.get_sharing", { file: DOC });
  assert.deepEqual([link, copy_needs], ["off", "edit"]);
});

Deno.test("undoing moves in reverse order returns a file to its folder and then to the root", async () => {
  await using session = await connectWithMemo();
  const { token: folder } = session.sandbox.files.add({ type: "folder", title: "归档", folder: "fldcnProject" });
  const first = await session.ok("drive.move_file", { file: DOC, folder });
  const second = await session.ok("drive.move_file", { file: DOC, folder: "fldcnProject" });
  assert.match(session.questions[1], /Location: 归档 → 项目资料/);
  assertSkipped(await session.undo(first));
  assertUndone(await session.undo(second));
  assert.equal(session.memo.folder, folder);
  assertUndone(await session.undo(first));
  assert.equal(session.memo.folder, undefined);
});

Deno.test("a move has no undo if its parent is outside the caller's drive, and conflicts with another move", async () => {
  await using session = await connectWithMemo();
  const { token } = session.sandbox.files.add({ type: "folder", title: "共享", owner: "ou_lisi" });
  session.setApprovalHook(() => session.memo.folder = token);
  const args = { file: DOC, folder: "fldcnProject" };
  assert.equal((await session.call("drive.move_file", args)).error.category, "conflict");
  assert.match((await session.call("drive.move_file", args)).tips, /undo_write cannot reverse/);
  assert.match(session.questions[1], /No automatic undo/);
  assert.equal(session.memo.folder, "fldcnProject");
});

Deno.test("a file that is edited while its deletion awaits approval is kept", async () => {
  await using session = await connectWithMemo();
  session.setApprovalHook(() => session.memo.modifiedAt = session.memo.createdAt + 5000);
  assert.equal((await session.call("drive.delete_file", { file: DOC })).error.category, "conflict");
  assert.ok(session.files.has("doxcnMemo"));
});

Deno.test("an upload is a conflict if its source changes, at equal size, during approval", async () => {
  await using session = await connectWithMemo();
  const { contents } = session.sandbox.drive;
  contents.set("boxcnChecklist", new Blob(["old"]));
  session.setApprovalHook(() => contents.set("boxcnChecklist", new Blob(["new"])));
  const { error } = await session.call("drive.upload_file", { file: "boxcnChecklist" });
  assert.deepEqual([error.category, contents.size], ["conflict", 1]);
});

Deno.test("the preview of a folder that the app creates shows the requester's grant", async () => {
  await using session = await connectWithMemo({ as: null, app: { requester: "ou_lisi" } });
  await session.ok("drive.create_folder", { name: "合同" });
  assert.match(session.questions[0], /Also gets full access.*: 李四/);
});

/** Each edit returns a function that reverts it. */
function renameFile(_, file) {
  const { title } = file;
  file.title = "新名称";
  return () => file.title = title;
}

async function appendParagraph(session, file) {
  await session.ok("docx.read_document", { document: file.url });
  const document = session.sandbox.documents.all.get(file.token);
  const index = document.listChildren().length;
  document.insert(file.token, -1, [PARAGRAPH]);
  file.modifiedAt = file.createdAt + 5000;
  return () => document.remove(file.token, index, index + 1);
}

async function addResolvedComment(session, { url: file }) {
  const write = await session.ok("drive.add_comment", { file, text: "保留" });
  await session.ok("drive.resolve_comment", { file, comment: write.comment_id });
  return () => session.undo(write);
}

function addChildFile({ sandbox: { files } }, { token }) {
  const child = files.add({ type: "docx", title: "子文档", folder: token });
  return () => files.all.delete(child.token);
}

function addSubpage({ sandbox: { files } }, { wiki }) {
  const child = Object.assign(files.add({ type: "docx", title: "子页面", wiki: "wikcnChild" }), { wikiParent: wiki });
  return () => files.all.delete(child.token);
}

function replaceBytes({ sandbox: { drive: { contents } } }, { token }) {
  const content = contents.get(token);
  contents.set(token, new Blob(["new version"]));
  return () => contents.set(token, content);
}

for (
  const [tool, args, edits] of [
    ["drive.create_folder", { name: "合同" }, [renameFile, addChildFile]],
    ["drive.upload_file", { file: "boxcnChecklist" }, [renameFile, replaceBytes]],
    ["drive.copy_file", { file: DOC, name: "副本" }, [renameFile, appendParagraph, addResolvedComment]],
    ["wiki.create_node", { parent: PAGE, title: "入职" }, [appendParagraph, addSubpage]],
    ["wiki.copy_node", { node: PAGE, parent: SPACE }, [appendParagraph, addSubpage]],
  ]
) {
  for (const edit of edits) {
    Deno.test(`undoing ${tool} deletes nothing after ${edit.name}, until that edit is reverted`, async () => {
      await using session = await connectWithMemo({ wiki: "wikcnMemo" });
      const write = await session.ok(tool, args);
      const file = [...session.files.values()].at(-1);
      const revertEdit = await edit(session, file);
      assertSkipped(await session.undo(write));
      assert.ok(session.files.has(file.token));
      await revertEdit();
      assertUndone(await session.undo(write));
      assert.deepEqual([session.files.has(file.token), session.files.has("doxcnMemo")], [false, true]);
    });
  }
}

Deno.test("a folder that is filled while its undo awaits approval is kept", async () => {
  await using session = await connectWithMemo();
  const write = await session.ok("drive.create_folder", { name: "合同" });
  session.setApprovalHook(() => addChildFile(session, write));
  assert.equal((await session.undo(write)).error.category, "conflict");
  assert.ok(session.files.has(write.token));
});

Deno.test("a comment is undone only once it has no replies, and a reply and a resolution are undone", async () => {
  let replies = [];
  // Only the Feishu client can reply to a comment on the whole document.
  const intercept = async ({ pathname }, { method }, forward) => {
    if (method !== "GET" || !pathname.endsWith("/replies")) return;
    const body = await (await forward()).json();
    body.data?.items.push(...replies);
    return Response.json(body);
  };
  await using session = await connectWithMemo({ intercept });
  const listTexts = async (file) =>
    (await session.ok("drive.list_comments", { file })).items.flatMap(({ replies }) => replies.map(({ text }) => text));
  const comment = await session.ok("drive.add_comment", { file: DOC, text: "a < b?", mentions: ["ou_lisi"] });
  assertUndone(
    await session.undo(await session.ok("drive.resolve_comment", { file: DOC, comment: comment.comment_id })),
  );
  assert.match(session.questions[1], /Comment: @李四 a < b\?/);
  replies = [{ reply_id: "1", content: { elements: [] } }];
  assertSkipped(await session.undo(comment));
  assert.deepEqual(await listTexts(DOC), ["@李四 a < b?"]);
  replies = [];
  assertUndone(await session.undo(comment));
  assert.deepEqual(await listTexts(DOC), []);

  const file = "https://example.feishu.cn/docx/doxcnExpenses";
  const reply = await session.ok("drive.reply_comment", { file, comment: "7500000000000000001", text: "是" });
  assert.match(session.questions.at(-1), /Comment: 旺季/);
  assert.deepEqual((await listTexts(file)).slice(1), ["是"]);
  assertUndone(await session.undo(reply));
  assert.deepEqual((await listTexts(file)).slice(1), []);
});

for (
  const [tool, args, field, preview] of [
    ["wiki.move_node", { parent: "wikcnExpenses" }, "wikiParent", /位置：“公司知识库”的根目录 → .*报销/],
    ["wiki.update_title", { title: "纪要" }, "title", /标题：备忘 → 纪要/],
  ]
) {
  Deno.test(`${tool} shows its change in Chinese, is undone, and keeps a colleague's change`, async () => {
    await using session = await connectWithMemo({ wiki: "wikcnMemo", app: { language: "zh" } });
    const { memo } = session;
    const originalValue = memo[field];
    assertUndone(await session.undo(await session.ok(tool, { node: PAGE, ...args })));
    assert.match(session.questions[0], preview);
    assert.equal(memo[field], originalValue);

    const write = await session.ok(tool, { node: PAGE, ...args });
    memo[field] = "wikcnAtlasPlan";
    assertSkipped(await session.undo(write));
    session.setApprovalHook(() => memo[field] = "wikcnBacklog");
    assert.equal((await session.call(tool, { node: PAGE, ...args })).error.category, "conflict");
    assert.equal(memo[field], "wikcnBacklog");
  });
}
