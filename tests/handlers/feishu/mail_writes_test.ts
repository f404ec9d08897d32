import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import PostalMime from "postal-mime";
import { createMockedToolkit } from "../../support/mock_routes.ts";
import { createErrorResponse } from "../../support/sandbox.ts";

const MAIL = { mailbox: "mei@example.com", to: ["bo@example.com"], subject: "Quote", text: "Hi" };
const encodeBase64Url = (text) => Buffer.from(text).toString("base64url");
const createAddresses = (prefix, length) => Array.from({ length }, (_, index) => `${prefix}${index}@example.com`);
const toWireAddresses = (addresses) => addresses.map((mail_address) => ({ mail_address }));
const undoWrite = ({ call }, { summary }) => call("feishu.undo_write", { write_id: JSON.parse(summary).write_id });
const listWriteMethods = (sent) => sent.map(({ method }) => method).filter((method) => method !== "GET");
const RECIPIENTS = { to: createAddresses("to", 71), cc: createAddresses("cc", 25), bcc: createAddresses("bcc", 22) };

/** Asserts that `question` has a line for each field of `recipients`, with every address. */
function assertRecipientsShown(question, recipients) {
  for (const [field, addresses] of Object.entries(recipients)) {
    const label = field[0].toUpperCase() + field.slice(1);
    assert.ok(question.includes(`\n${label} (${addresses.length}): ${addresses.join(", ")}\n`), question);
  }
}

Deno.test("W10: a mail to 71 people shows all of them, and every cc and bcc", async () => {
  const { call, questions } = createMockedToolkit({});
  await call("mail.send_message", { ...MAIL, ...RECIPIENTS });
  assertRecipientsShown(questions[0], RECIPIENTS);
  assert.match(questions[0], /Cannot be undone/);
});

Deno.test("W10: a reply to all and a reply draft show the recipients that they imply", async () => {
  const message = {
    subject: "Quote",
    head_from: { mail_address: "ann@example.com" },
    to: toWireAddresses([MAIL.mailbox, ...RECIPIENTS.to]),
    cc: toWireAddresses(RECIPIENTS.cc),
  };
  const { call, questions } = createMockedToolkit({ "/m1": { message } });
  await call("mail.reply_message", { mailbox: MAIL.mailbox, message: "m1", text: "Hi", all: true });
  assertRecipientsShown(questions[0], { cc: [...RECIPIENTS.to, ...RECIPIENTS.cc] });
  await call("mail.create_draft", { mailbox: MAIL.mailbox, in_reply_to: "m1", text: "Hi" });
  for (const question of questions) {
    assert.match(question, /^To: ann@example.com$/m);
    assert.match(question, /^In reply to: Quote \(ann@example.com\)$/m);
  }
});

const createDraftMessage = () => ({
  subject: "Quote",
  ...Object.fromEntries(Object.entries(RECIPIENTS).map(([field, addresses]) => [field, toWireAddresses(addresses)])),
  body_plain_text: encodeBase64Url("Hi"),
  body_html: encodeBase64Url(`<p>${"x".repeat(300)} end</p>`),
  attachments: [{ id: "a1", filename: "quote.pdf" }],
});

Deno.test("W10: send_draft shows every recipient, the attachments and the whole text of the HTML part", async () => {
  const { call, questions } = createMockedToolkit({ "/d1": { draft: { message: createDraftMessage() } } });
  assert.equal((await call("mail.send_draft", { draft: "d1" })).state, "done");
  assertRecipientsShown(questions[0], RECIPIENTS);
  assert.match(questions[0], /\nSubject: Quote\nText: x{300} end\nAttachments: quote.pdf\n/);
});

for (
  const [tool, change] of [
    ["send_draft", { bcc: toWireAddresses(["x@example.net"]) }],
    ["send_draft", { subject: "Invoice" }],
    ["send_draft", { body_html: encodeBase64Url("<p>Bye</p>") }],
    ["send_draft", { attachments: [{ id: "a2", filename: "quote.pdf" }] }],
    ["delete_draft", { subject: "Invoice" }],
  ]
) {
  Deno.test(`mail.${tool} is a conflict if ${Object.keys(change)} changes during approval`, async () => {
    const message = createDraftMessage();
    const { call, sent } = createMockedToolkit({ "/d1": { draft: { message } } });
    const { error } = await call(`mail.${tool}`, { draft: "d1" }, () => Object.assign(message, change));
    assert.deepEqual([error.category, listWriteMethods(sent)], ["conflict", []]);
  });
}

Deno.test("W9: an attachment that changes after the approval prompt is sent with the approved bytes", async () => {
  let content = "AAAA";
  const { call, getLastMimeMessage } = createMockedToolkit({ "/download": () => new Response(content) });
  await call("mail.send_message", { ...MAIL, attachments: ["export:box1"] }, () => content = "BBBB");
  const { attachments } = await PostalMime.parse(getLastMimeMessage());
  assert.equal(Buffer.from(attachments[0].content).toString(), "AAAA");
});

Deno.test("the Chinese preview of a mail shows the envelope and that it cannot be undone", async () => {
  const { call, questions } = createMockedToolkit({}, { language: "zh" });
  await call("mail.send_message", { ...MAIL, bcc: ["ann@example.com"] });
  assert.match(
    questions[0],
    /发送邮件\n.*\n收件人：bo@example.com\n密送：ann@example.com\n主题：Quote\n正文：Hi\n[^]*无法撤销/,
  );
});

Deno.test("a new mail and two drafts are sent in one batch", async () => {
  const draft = { draft: { message: createDraftMessage() } };
  const { call } = createMockedToolkit({ "/d1": draft, "/d2": draft });
  const draftCalls = ["d1", "d2"].map((draft) => ({
    tool: "mail.send_draft",
    arguments: { mailbox: MAIL.mailbox, draft },
  }));
  const calls = [{ tool: "mail.send_message", arguments: MAIL }, ...draftCalls];
  assert.equal((await call("feishu.run_batch", { calls })).state, "done");
});

/** Mocks one draft, d1. `message.raw` is its current source. */
async function createDraftFixture() {
  const message = {};
  const saveDraft = (body) => ({ draft: { id: "d1", message: Object.assign(message, body) } });
  const toolkit = createMockedToolkit({ "/drafts": saveDraft, "/d1": saveDraft });
  const editDraft = () => message.raw = encodeBase64Url("Subject: Quote\n\nEdited");
  return { ...toolkit, message, editDraft, created: await toolkit.call("mail.create_draft", MAIL) };
}
const DRAFT_UPDATE = { mailbox: MAIL.mailbox, draft: "d1", to: ["李四 <li@example.com>"], text: "Bye" };

Deno.test("updating and creating a draft are undone in reverse order", async () => {
  const fixture = await createDraftFixture();
  const originalRaw = fixture.message.raw;
  const updated = await fixture.call("mail.update_draft", DRAFT_UPDATE);
  assert.match(fixture.questions[1], /• To: bo@example.com → 李四 <li@example.com>\n• Text: Hi → Bye/);
  await undoWrite(fixture, updated);
  assert.equal(fixture.message.raw, originalRaw);
  await undoWrite(fixture, fixture.created);
  assert.deepEqual(listWriteMethods(fixture.sent), ["POST", "PUT", "PUT", "DELETE"]);
});

Deno.test("an undo neither deletes nor restores a draft that has been edited", async () => {
  const fixture = await createDraftFixture();
  const updated = await fixture.call("mail.update_draft", DRAFT_UPDATE);
  fixture.editDraft();
  for (const write of [updated, fixture.created]) {
    assert.match((await undoWrite(fixture, write)).error.message, /Not restored/);
  }
  assert.deepEqual(listWriteMethods(fixture.sent), ["POST", "PUT"]);
});

Deno.test("update_draft is a conflict if the draft is edited during approval", async () => {
  const { call, sent, editDraft } = await createDraftFixture();
  const { error } = await call("mail.update_draft", DRAFT_UPDATE, editDraft);
  assert.deepEqual([error.category, listWriteMethods(sent)], ["conflict", ["POST"]]);
});

/** Mocks a mailbox. `states` maps each message id to its folder id, followed by its label ids. */
function createMailboxFixture(states, routes = {}) {
  function modifyMessages({ message_ids, add_label_ids = [], remove_label_ids = [], add_folder }) {
    for (const id of message_ids) {
      const [folderId, ...labelIds] = states[id];
      const labels = new Set([...labelIds, ...add_label_ids]).difference(new Set(remove_label_ids));
      states[id] = [add_folder ?? folderId, ...labels];
    }
    return {};
  }
  return createMockedToolkit({
    "/folders": { items: [{ id: "71", name: "Work" }] },
    "/batch_get": ({ message_ids }) => ({
      messages: message_ids.map((message_id) => {
        const [folder_id, ...label_ids] = states[message_id];
        return { message_id, subject: `Subject ${message_id}`, folder_id, label_ids };
      }),
    }),
    "/batch_modify": (body) => body.add_folder === "TRASH" ? createErrorResponse(1230001) : modifyMessages(body),
    "/batch_trash": (body) => modifyMessages({ ...body, add_folder: "TRASH" }),
    ...routes,
  });
}

Deno.test("an undo of update_messages restores each message's own folder and labels", async () => {
  const states = {
    m1: ["INBOX", "UNREAD"],
    m2: ["71", "FLAGGED"],
    m3: ["TRASH", "UNREAD"],
    m4: ["ARCHIVED", "FLAGGED"],
  };
  const originalStates = structuredClone(states);
  const fixture = createMailboxFixture(states);
  const args = { messages: Object.keys(states), read: true, flagged: true, folder: "archive" };
  const updated = await fixture.call("mail.update_messages", args);
  assert.deepEqual(Object.values(states), Array(4).fill(["ARCHIVED", "FLAGGED"]));
  assert.match(fixture.questions[0], /• Subject m1 · Unread: Yes → No\n[^]*• Subject m2 · Folder: Work → Archived/);
  assert.equal((await undoWrite(fixture, updated)).state, "done");
  assert.deepEqual(states, originalStates);
});

Deno.test("an undo of trash_messages does not move a message that has been moved again", async () => {
  const states = { m1: ["INBOX"], m2: ["INBOX"] };
  const fixture = createMailboxFixture(states);
  const trashed = await fixture.call("mail.trash_messages", { messages: ["m1", "m2"] });
  states.m2 = ["71"];
  assert.match((await undoWrite(fixture, trashed)).summary, /Not restored.*Subject m2/);
  assert.deepEqual(states, { m1: ["INBOX"], m2: ["71"] });
});

Deno.test("a move is a conflict if the message is moved during approval, but not if it is read", async () => {
  const states = { m1: ["INBOX", "UNREAD"] };
  const { call } = createMailboxFixture(states);
  const archiveMessage = (stateDuringApproval) =>
    call("mail.update_messages", { messages: ["m1"], folder: "archive" }, () => states.m1 = stateDuringApproval);
  assert.equal((await archiveMessage(["71", "UNREAD"])).error.category, "conflict");
  assert.equal((await archiveMessage(["71"])).state, "done");
});

Deno.test("a batch of unknown outcome is listed as possibly done, and only later batches as not done", async () => {
  const states = Object.fromEntries(Array.from({ length: 41 }, (_, index) => [`m${index}`, ["INBOX"]]));
  const messages = Object.keys(states);
  const { call } = createMailboxFixture(states, {
    "/batch_trash": ({ message_ids }) => message_ids.includes("m20") ? createErrorResponse(1, 500) : {},
  });
  const { trashed, possibly_done, not_done } = JSON.parse((await call("mail.trash_messages", { messages })).summary);
  assert.deepEqual([trashed, possibly_done, not_done], [20, messages.slice(20, 40), ["m40"]]);
});

Deno.test("without the read scope, messages are still moved, and the preview promises no undo", async () => {
  const states = { m1: ["INBOX"] };
  const { call, questions } = createMailboxFixture(states, { "/batch_get": createErrorResponse(99991672) });
  await call("mail.trash_messages", { messages: ["m1"] });
  assert.deepEqual(states.m1, ["TRASH"]);
  assert.match(questions[0], /No automatic undo/);
});

for (
  const [tool, args, expected] of [
    ["update_rule", { rule: "News", folder: "Work" }, /• Actions: Mark as read → Mark as read; Move to Work/],
    ["delete_rule", { rule: "News" }, /• Conditions: Sender contains news@ → \(empty\)/],
    ["reorder_rules", { rules: ["Ads"] }, /• Order: News, Ads → Ads, News/],
    ["update_template", { template: "Thanks", subject: "B" }, /• Subject: A → B/],
    ["delete_template", { template: "Thanks" }, /• Subject: A → \(empty\)/],
  ]
) {
  Deno.test(`mail.${tool} shows what it overwrites, and is a conflict if that changes during approval`, async () => {
    const rule = {
      id: "1",
      name: "News",
      is_enable: true,
      condition: { match_type: 1, items: [{ type: 1, operator: 1, input: "news@" }] },
      action: { items: [{ type: 3 }] },
    };
    const template = { template_id: "91", name: "Thanks", subject: "A" };
    const { call, sent, questions } = createMockedToolkit({
      "/folders": { items: [{ id: "71", name: "Work" }] },
      "/rules": { items: [rule, { ...rule, id: "2", name: "Ads" }] },
      "/templates": { items: [template] },
      "/91": { template },
    });
    const { error } = await call(`mail.${tool}`, args, () => rule.name = template.subject = "Edited");
    assert.match(questions[0], expected);
    assert.deepEqual([error.category, listWriteMethods(sent)], ["conflict", []]);
  });
}
