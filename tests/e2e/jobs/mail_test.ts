import assert from "node:assert/strict";
import { createErrorResponse } from "../../support/sandbox.ts";
import { createClockFixture } from "../../support/sandbox_clock.ts";

const QUOTE = { to: ["lisi@example.com"], subject: "报价", text: "已**完成**。" };

Deno.test("an unread mail is read, answered to all, and shown in its conversation", async () => {
  const { call, sandbox } = createClockFixture();
  const { items: [{ message_id: message, from }] } = (await call("mail.list_messages", { unread: true })).data;
  assert.equal(from, "林悦 <linyue@xinghe.example>");
  const { thread_id: thread, attachments } = (await call("mail.read_message", { message })).data;
  assert.equal(attachments[0].name, "验收清单.pdf");
  assert.equal((await call("mail.reply_message", { message, text: "好的。", all: true })).data.thread_id, thread);
  const { items } = (await call("mail.read_thread", { thread })).data;
  assert.deepEqual(items.map(({ text }) => text.slice(0, 3)), ["林悦你", "最后一", "好的。"]);
  assert.deepEqual(sandbox.mailboxes.get("ou_wangwu").messages.map(({ subject }) => subject), ["Re: Atlas 验收安排"]);
});

Deno.test("a sent mail is delivered without its hidden recipients, and is searchable after a delay", async () => {
  const { call, sandbox, advanceClock } = createClockFixture();
  const { message_id } = (await call("mail.send_message", { ...QUOTE, bcc: ["zhangsan@example.com"] })).data;
  const [{ subject, html, bcc }] = sandbox.mailboxes.get("ou_lisi").messages;
  assert.deepEqual([subject, bcc, sandbox.mailboxes.get("ou_zhangsan").messages.length], ["报价", undefined, 1]);
  assert.match(html, /<(b|strong)>完成</);
  const searchIds = async () =>
    (await call("mail.search_messages", { query: "报价", folder: "sent", since: "today" })).data.items
      .map((item) => item.message_id);
  assert.deepEqual(await searchIds(), []);
  advanceClock(10_000);
  assert.deepEqual(await searchIds(), [message_id]);
});

Deno.test("a draft is edited and sent, and the undo of another deletes it", async () => {
  const { call, sandbox } = createClockFixture();
  const { draft_id: draft } = (await call("mail.create_draft", QUOTE)).data;
  await call("mail.update_draft", { draft, subject: "最终报价" });
  await call("mail.send_draft", { draft });
  assert.deepEqual(sandbox.mailboxes.get("ou_lisi").messages.map(({ subject }) => subject), ["最终报价"]);
  const { write_id } = (await call("mail.create_draft", { in_reply_to: "mail_budget", text: "收到。" })).data;
  assert.deepEqual((await call("mail.list_drafts")).data.items.map(({ subject }) => subject), ["Re: 下季度预算"]);
  await call("feishu.undo_write", { write_id });
  assert.equal(sandbox.mailboxes.get("ou_chenjing").drafts.size, 0);
});

Deno.test("a mail is marked read, labelled and filed, and an undo restores it", async () => {
  const { call, sandbox } = createClockFixture();
  const mail = sandbox.mailboxes.get("ou_chenjing").messages.at(-1);
  const change = { messages: [mail.message_id], read: true, folder: "客户", add_labels: ["待跟进"] };
  const { write_id } = (await call("mail.update_messages", change)).data;
  const { items } = (await call("mail.list_messages", { folder: "客户" })).data;
  assert.deepEqual(items.map(({ message_id, unread }) => [message_id, unread]), [[mail.message_id, undefined]]);
  assert.equal((await call("mail.list_labels")).data.items[0].label_id, mail.label_ids[0]);
  await call("feishu.undo_write", { write_id });
  assert.deepEqual([mail.folder_id, mail.label_ids], ["INBOX", ["UNREAD"]]);
});

Deno.test("a mail whose response is lost is not sent again, even if the call is repeated", async () => {
  const { call, sandbox } = createClockFixture({
    intercept: async ({ pathname }, _init, forward) =>
      pathname.endsWith("/messages/send") ? await forward() && createErrorResponse(1236019, 500) : undefined,
  });
  const { error: { subtype, idempotency_key } } = await call("mail.send_message", QUOTE);
  await call("mail.send_message", { ...QUOTE, idempotency_key });
  assert.deepEqual([subtype, sandbox.mailboxes.get("ou_lisi").messages.length], ["outcome_unknown", 1]);
});

Deno.test("trashing a draft, a rule for a system folder and a long query are refused before approval", async () => {
  const { call, questions } = createClockFixture();
  await call("mail.create_draft", QUOTE);
  const questionCount = questions.length;
  const { items: [{ message_id }] } = (await call("mail.list_messages", { folder: "drafts" })).data;
  assert.match((await call("mail.trash_messages", { messages: [message_id] })).error.message, /is a draft/);
  const rule = { name: "A", conditions: [{ field: "all_mail" }], folder: "archive" };
  assert.match((await call("mail.create_rule", rule)).error.message, /ARCHIVED is a system folder/);
  assert.match((await call("mail.search_messages", { query: "a".repeat(51) })).error.message, /query.*50/);
  assert.equal(questions.length, questionCount);
});

Deno.test("Feishu's notice on a mail search becomes a tip", async () => {
  const data = { items: [], has_more: false, notice: "The query was truncated." };
  const { call } = createClockFixture({
    intercept: ({ pathname }) => pathname.endsWith("/search") ? Response.json({ code: 0, data }) : undefined,
  });
  assert.match((await call("mail.search_messages", { query: "a" })).tips, /The query was truncated/);
});
