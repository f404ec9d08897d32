import assert from "node:assert/strict";
import { connectTestClient } from "../../support/sandbox.ts";

/** A whole PDF with the title 餐费补贴标准 in UTF-16. */
const PAGE_PDF = /^%PDF-1\.7\n[^]*<99108d3988658d34680751c6> Tj[^]*%%EOF\n$/;
const PAGE = "https://example.feishu.cn/wiki/wikcnMeals";
const addPage = ({ files }) =>
  files.add({ type: "docx", token: "doxcnMeals", wiki: "wikcnMeals", title: "餐费补贴标准" });

Deno.test("job 4: one search finds the wiki's rules, with a link to cite", async () => {
  await using session = await connectTestClient();
  addPage(session.sandbox);
  session.sandbox.files.add({ type: "sheet", title: "餐费补贴标准（草稿）" });
  session.sandbox.files.add({ type: "docx", title: "高管餐费补贴标准", wiki: "wikcnSecret", owner: "ou_zhaoliu" });

  const { items } = await session.ok("search.find_documents", { query: "餐费 标准", only: "wiki" });
  assert.deepEqual(items, [{
    title: "餐费补贴标准",
    type: "docx",
    url: PAGE,
    owner: "陈静",
    edited_at: "2027-03-02T10:00:00+08:00",
  }]);
  assert.equal(session.calls.length, 1);
});

for (
  const [description, options] of Object.entries({
    "signed in": { app: { identities: ["user"] } },
    "named by the host": { as: null, app: { requester: "ou_chenjing" } },
  })
) {
  Deno.test(`job 19: a user who is ${description} sees a leave request and approves it`, async () => {
    await using session = await connectTestClient(options);
    const { items: [leave, ...others] } = await session.ok("approval.list_tasks");
    assert.deepEqual([leave.title, leave.applicant.name, others], ["请假", "张三", []]);
    assert.deepEqual(leave.form, {
      假期类型: "年假",
      请假时间: { start: "2027-03-08T00:00:00+08:00", end: "2027-03-09T00:00:00+08:00", interval: 2 },
      请假事由: "回老家参加婚礼",
    });

    const { instance_status } = await session.ok("approval.approve_task", {
      instance: leave.instance_id,
      comment: "同意",
    });
    const [{ status, events }] = session.sandbox.approvals.all;
    const { user, comment } = events.at(-1);
    assert.deepEqual([instance_status, status, user, comment], ["approved", "APPROVED", "ou_chenjing", "同意"]);
    assert.equal(session.questions.length, 1);
    assert.match(
      session.questions[0],
      /Request: 请假, from 张三.*In the name of: 陈静.*年假.*Mon, March 8, 2027.*回老家参加婚礼/s,
    );
    assert.equal(session.calls.length, 2);
  });
}

Deno.test("job 20: a wiki page is posted as a PDF in one call, which exports it once", async () => {
  await using session = await connectTestClient();
  const { chats, requests } = session.sandbox;
  addPage(session.sandbox);

  await session.ok("im.send_file", { to: "项目群", file: PAGE, export_as: "PDF" });
  const [{ chat_id, content }] = chats.messages;
  const posted = chats.uploads.get(JSON.parse(content).file_key);
  assert.deepEqual([chat_id, posted.name], ["oc_project", "餐费补贴标准.pdf"]);
  assert.match(new TextDecoder().decode(posted.bytes), PAGE_PDF);
  assert.match(session.questions[0], /项目群[^]*File: 餐费补贴标准.pdf/);
  assert.equal(requests.filter(({ path }) => path === "/drive/v1/export_tasks").length, 1);
  assert.equal(session.calls.length, 1);
});

Deno.test("a slow export leaves the post pending, with its ticket, and posts nothing", async () => {
  const running = Response.json({ code: 0, data: { result: { job_status: 2 } } });
  const intercept = ({ pathname }) => /export_tasks\/./.test(pathname) ? running.clone() : undefined;
  await using session = await connectTestClient({ intercept, app: { timeoutSeconds: 5 } });
  addPage(session.sandbox);
  const { data, tips } = await session.call("im.send_file", { to: "项目群", file: PAGE, export_as: "pdf" });
  assert.deepEqual([data.state, typeof data.ticket, session.sandbox.chats.messages], ["pending", "string", []]);
  assert.match(tips, /Nothing was posted yet/);
});

Deno.test("an exported file is passed to another tool by reference", async () => {
  await using session = await connectTestClient();
  const { files, drive } = session.sandbox;
  addPage(session.sandbox);

  const { file, name } = await session.ok("drive.export_file", { file: PAGE, format: "pdf" });
  assert.deepEqual([name, session.questions], ["餐费补贴标准.pdf", []]);
  const { token } = await session.ok("drive.upload_file", { file, folder: "fldcnProject" });
  assert.deepEqual([files.all.get(token).title, files.all.get(token).folder], [name, "fldcnProject"]);
  assert.match(await drive.contents.get(token).text(), PAGE_PDF);
  assert.equal(session.calls.length, 2);
});
