import assert from "node:assert/strict";
import { connectTestClient } from "../../support/sandbox.ts";

const DOC = "https://example.feishu.cn/docx/doxcnExpenses";
const FOLDER = "https://example.feishu.cn/drive/folder/fldcnProject";
const BOARD = "wbdcnAtlasReleaseFlow0001";

/** Returns an `intercept` that answers requests whose path matches `pattern` with `data`. */
const respondWith = (pattern, data) => ({ pathname }) =>
  pattern.test(pathname) ? Response.json({ code: 0, data }) : undefined;

async function assertRefused(session, tool, args, pattern) {
  const questionCount = session.questions.length;
  assert.match((await session.call(tool, args)).error?.message ?? "no error", pattern);
  assert.equal(session.questions.length, questionCount);
}

Deno.test("a role on a folder is raised, lowered and restored without the update endpoint", async () => {
  await using session = await connectTestClient();
  const { members } = session.sandbox.files.all.get("fldcnProject");
  const args = { file: FOLDER, collaborator: "ou_lisi" };
  await assertRefused(session, "drive.update_collaborator", { ...args, role: "view" }, /has no role on the folder/);
  for (const [role, expectedRole] of [["manage", "full_access"], ["view", "view"]]) {
    members.set("ou_lisi", "edit");
    const { write_id } = await session.ok("drive.update_collaborator", { ...args, role });
    assert.equal(members.get("ou_lisi"), expectedRole);
    await session.ok("feishu.undo_write", { write_id });
    assert.equal(members.get("ou_lisi"), "edit");
  }
});

Deno.test("the app cannot share with a department", async () => {
  await using session = await connectTestClient({ as: null });
  await assertRefused(session, "drive.share_file", { file: DOC, with: "od-7" }, /Only a signed-in user/);
});

Deno.test("a name is limited to 256 bytes", async () => {
  await using session = await connectTestClient();
  await session.ok("drive.create_folder", { name: "档".repeat(85) });
  await assertRefused(session, "drive.create_folder", { name: "档".repeat(86) }, /258 UTF-8 bytes/);
  await assertRefused(session, "drive.copy_file", { file: DOC, name: "档".repeat(86) }, /258 UTF-8 bytes/);
});

Deno.test("a link for anyone requires external access, and a result includes an unchanged setting", async () => {
  await using session = await connectTestClient();
  const args = { file: DOC, link: "anyone_view" };
  await assertRefused(session, "drive.update_sharing", args, /unless outsiders is allowed/);
  await session.ok("drive.update_sharing", { ...args, outsiders: "allowed" });
  assert.equal((await session.ok("drive.update_sharing", args)).link, "anyone_view");
});

Deno.test("a whole-document comment and a resolved comment accept no reply", async () => {
  await using session = await connectTestClient();
  const [{ comment_id: comment }] = (await session.ok("drive.list_comments", { file: DOC })).items;
  await session.ok("drive.resolve_comment", { file: DOC, comment });
  await assertRefused(session, "drive.reply_comment", { file: DOC, comment, text: "可以" }, /is resolved/);
  const { comment_id } = await session.ok("drive.add_comment", { file: DOC, text: "已阅" });
  await assertRefused(session, "drive.reply_comment", { file: DOC, comment: comment_id, text: "好" }, /whole document/);
});

Deno.test("a wiki member's type is derived from its id type", async () => {
  const members = [{ member_type: "openchat", member_id: "oc_1", member_role: "admin" }];
  await using session = await connectTestClient({ intercept: respondWith(/members$/, { members }) });
  assert.equal((await session.ok("wiki.list_members", { space: "7000000000000000001" })).items[0].type, "chat");
});

Deno.test("an announcement's time comes from update_time", async () => {
  const data = { announcement_type: "docx", update_time: 1772413200 };
  await using session = await connectTestClient({ intercept: respondWith(/announcement/, data) });
  assert.match((await session.ok("docx.read_announcement", { chat: "oc_1" })).updated, /^2026-03-02/);
});

Deno.test("a whiteboard node shows its rich text, with mentions and unlabelled links", async () => {
  const elements = [
    { mention_user_element: { user_id: "ou_lisi" } },
    { text_element: { text: " 见 " } },
    { link_element: { herf: "https://example.com/a " } },
    { mention_doc_element: { doc_url: DOC } },
  ];
  const nodes = [{ id: "o1:1", type: "text_shape", text: { text: "旧", rich_text: { paragraphs: [{ elements }] } } }];
  await using session = await connectTestClient({ intercept: respondWith(/nodes$/, { nodes }) });
  const { items: [{ text }] } = await session.ok("board.list_nodes", { board: BOARD });
  assert.equal(text, `@ou_lisi 见 https://example.com/a ${DOC}`);
});

Deno.test("a whiteboard refuses an empty text shape and a position outside the canvas", async () => {
  await using session = await connectTestClient({ intercept: respondWith(/nodes$/, { ids: ["o1:1"] }) });
  const createArgs = (shape) => ({ board: BOARD, shapes: [{ x: 0, y: 0, ...shape }] });
  await assertRefused(session, "board.add_nodes", createArgs({ shape: "text" }), /text shape without text/);
  await assertRefused(session, "board.add_nodes", createArgs({ x: 132_071 }), /132070/);
});

Deno.test("a theme that the API cannot set is not offered for an undo", async () => {
  await using session = await connectTestClient({ intercept: respondWith(/theme$/, { theme: "minimalist_blue" }) });
  assert.match((await session.call("board.set_theme", { board: BOARD, theme: "retro" })).tips, /cannot reverse/);
});
