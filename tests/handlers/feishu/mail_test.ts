import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import PostalMime from "postal-mime";
import { parseAddress } from "../../../handlers/feishu/mail/addresses.ts";
import { convertHtmlToText } from "../../../handlers/feishu/mail/content.ts";
import { renderHtml } from "../../../handlers/feishu/mail/markdown.ts";
import { decodeText, encodeAddresses, encodeText, serializeMime } from "../../../handlers/feishu/mail/mime.ts";
import { createMockedToolkit } from "../../support/mock_routes.ts";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const PROPERTY_OPTIONS = { seed: 7, numRuns: 200 };
const MAIL = { mailbox: "mei@example.com", to: ["bo@example.com"], subject: "Hi", text: "Hi" };
const injectionText = fc.array(
  fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("\r\n", "\n\n", "Bcc: x@example.net", '"', "\\", "=?UTF-8?B?eA==?=", "\n--mixed_part\n", "<", ","),
  ),
).map((fragments) => fragments.join(""));
const createFileResponse = (size, name = "a.pdf") =>
  new Response(new Uint8Array(size).fill(255), {
    headers: { "content-disposition": `attachment; filename="${name}"` },
  });
const getAddresses = (list) => list?.map(({ address }) => address);

Deno.test("no subject, name, file name or body can inject a header, a recipient or a part", () =>
  fc.assert(
    fc.asyncProperty(injectionText, injectionText, fc.uint8Array({ minLength: 1 }), async (header, text, bytes) => {
      const mail = await PostalMime.parse(serializeMime({
        headers: [
          ["To", encodeAddresses([{ mail_address: "bo@example.com", name: header }])],
          ["Subject", encodeText(`[${header}]`)],
        ],
        text,
        attachments: [{ name: header, type: header, bytes }],
      }));
      assert.deepEqual(mail.headers.map(({ key }) => key).sort(), ["content-type", "mime-version", "subject", "to"]);
      assert.deepEqual(getAddresses(mail.to), ["bo@example.com"]);
      assert.deepEqual(mail.attachments.map(({ content }) => [...new Uint8Array(content)]), [[...bytes]]);
      if (!/[\r\n]/.test(header)) assert.equal(mail.subject, `[${header}]`);
    }),
    PROPERTY_OPTIONS,
  ));

Deno.test("text round-trips through base64, and a parsed address contains no header delimiters", async () => {
  await fc.assert(
    fc.property(injectionText, (text) => {
      for (const alphabet of ["base64", "base64url"]) {
        assert.equal(decodeText(new TextEncoder().encode(`x${text}`).toBase64({ alphabet })), `x${text}`);
      }
      assert.doesNotMatch(parseAddress(`${text}a@example.com`)?.mail_address ?? "", /[\s<>,;:"()]/);
    }),
    PROPERTY_OPTIONS,
  );
});

Deno.test("raw HTML in text is escaped, and no remote resource is embedded", () => {
  const html = renderHtml('<script>x</script>\n\n<code><img src=x> [a](javascript:x) ![b](https://example.com/"b.png)');
  assert.deepEqual(html.match(/<\w+/g), ["<p", "<p", "<a"]);
  assert.match(html, /<a href="https:\/\/example.com\/&#34;b.png">b<\/a>/);
  assert.equal(renderHtml("一\n二"), "<p>一<br>二</p>\n");
});

Deno.test("an HTML table converts to one line per row", async () => {
  assert.equal(
    await convertHtmlToText("<table><tr><th>a</th> <th>b</th></tr><tr><td>1</td><td x=y>2</td></tr></table>"),
    "a | b\n\n1 | 2",
  );
});

Deno.test("the tenant identity can access only the requester's mailbox", async () => {
  const routes = {
    "/batch_get_id": {
      user_list: [{ email: "ann@example.com", user_id: "ou_a" }, { email: "bo@example.com", user_id: "ou_b" }],
    },
  };
  const { call, sent } = createMockedToolkit(routes, { as: "tenant", requester: "ou_a" });
  for (const mailbox of ["bo@example.com", "shared@example.com"]) {
    assert.equal((await call("mail.list_messages", { mailbox })).error.subtype, "forbidden");
    assert.equal((await call("mail.trash_messages", { mailbox, messages: ["m1"] })).error.subtype, "forbidden");
  }
  assert.equal((await call("mail.list_messages", {})).error.subtype, "user_auth_required");
  assert.ok(!sent.some(({ url }) => url.pathname.includes("/mail/")));
  assert.equal((await call("mail.list_messages", { mailbox: "ann@example.com" })).error, undefined);

  const withoutScope = createMockedToolkit({ "/batch_get_id": createErrorResponse(99991672) }, {
    as: "tenant",
    requester: "ou_a",
  });
  assert.equal(
    (await withoutScope.call("mail.list_messages", { mailbox: "a@example.com" })).error.subtype,
    "missing_app_scope",
  );
});

Deno.test("a reply's approval prompt shows the Reply-To recipients, and the original's headers cannot inject others", async () => {
  const message = {
    head_from: { mail_address: "ann@example.com" },
    reply_to: "X <x@example.net>, y@example.net",
    subject: "回复：a\r\nBcc: z@example.net",
    smtp_message_id: "1@x>\r\nBcc: z",
  };
  const { call, questions, getLastMimeMessage: getLastMimeMessage } = createMockedToolkit({ "/m1": { message } });
  await call("mail.reply_message", { mailbox: MAIL.mailbox, message: "m1", text: "Hi" });
  const mail = await PostalMime.parse(getLastMimeMessage());
  assert.match(questions[0], /To \(2\): X <x@example.net>, y@example.net/);
  assert.deepEqual([getAddresses(mail.to), mail.bcc, mail.inReplyTo], [
    ["x@example.net", "y@example.net"],
    undefined,
    "<1@x>",
  ]);
  assert.match(mail.subject, /^回复：a/);
});

Deno.test("a reply to the user's own mail goes to the original recipients", async () => {
  const message = { head_from: { mail_address: "Mei@example.com" }, to: [{ mail_address: "bo@example.com" }] };
  const { call, getLastMimeMessage: getLastMimeMessage } = createMockedToolkit({ "/m1": { message } });
  await call("mail.reply_message", { mailbox: MAIL.mailbox, message: "m1", text: "Hi", all: true });
  const mail = await PostalMime.parse(getLastMimeMessage());
  assert.deepEqual([getAddresses(mail.to), mail.cc], [["bo@example.com"], undefined]);
});

Deno.test("changing a draft's subject keeps its body, images and attachments, and adds the new one", async () => {
  const raw = Buffer.from([
    "To: =?GBK?B?1cXI/Q==?= <zhang@example.com>",
    "Subject: Old",
    "Content-Type: multipart/mixed; boundary=b\n",
    '--b\nContent-Type: text/html\n\n<img src="cid:logo">',
    "--b\nContent-Type: image/png\nContent-ID: <logo>\nContent-Disposition: inline; filename=l.png\n\nPNG",
    "--b\nContent-Type: application/pdf\nContent-Disposition: attachment; filename=old.pdf\n\nPDF",
    "--b--",
  ].join("\n")).toString("base64url");
  const { call, getLastMimeMessage: getLastMimeMessage, questions } = createMockedToolkit({
    "/d1": { draft: { message: { raw } } },
    "/download": createFileResponse(3),
  });
  await call("mail.update_draft", { draft: "d1", subject: "新", attachments: ["export:box1"] });
  const { subject, to, html, attachments } = await PostalMime.parse(getLastMimeMessage());
  assert.deepEqual([subject, to[0].name, html.trim()], ["新", "张三", '<img src="cid:logo">']);
  assert.deepEqual(
    attachments.map(({ filename, contentId }) => [filename, contentId]),
    [["l.png", "<logo>"], ["old.pdf", undefined], ["a.pdf", undefined]],
  );
  assert.match(questions[0], /New attachments: a.pdf \(3 bytes\)/);
});

Deno.test("a draft that changes after the approval prompt is not sent", async () => {
  const message = { to: [{ mail_address: "bo@example.com" }], body_plain_text: btoa("x".repeat(300)) };
  const { call, sent, questions } = createMockedToolkit({ "/d1": () => ({ draft: { message } }) });
  const editDraft = () => message.body_plain_text = btoa("x".repeat(301));
  assert.equal((await call("mail.send_draft", { draft: "d1" }, editDraft)).error.category, "conflict");
  assert.match(questions[0], /To: bo@example.com/);
  assert.deepEqual(sent.map(({ method }) => method), ["GET", "GET"]);
});

Deno.test("the approval prompt for enabling or reordering a forwarding rule shows its destination", async () => {
  const createRule = (id, is_enable) => ({
    id,
    name: id,
    is_enable,
    condition: { match_type: 1, items: [{ type: 12 }] },
    action: { items: [{ type: 12, input: `${id}@example.net` }] },
  });
  const { call, questions } = createMockedToolkit({
    "/rules": { items: [createRule("off", false), createRule("on", true)] },
  }, {
    approval: "host",
  });
  await call("mail.update_rule", { rule: "off", enabled: true });
  await call("mail.reorder_rules", { rules: ["on"] });
  assert.match(questions[0], /forwards matching mail to off@example.net/);
  assert.match(questions[1], /forwards matching mail to on@example.net/);
  assert.doesNotMatch(questions[1], /off@example.net/);
});

Deno.test("a failed batch makes the result partial, and not_done lists the remaining ids", async () => {
  const { call } = createMockedToolkit({
    "/batch_trash": ({ message_ids }) => message_ids.length === 20 ? {} : createErrorResponse(1230001),
  });
  const result = await call("mail.trash_messages", { messages: Array.from({ length: 22 }, (_, index) => `m${index}`) });
  assert.equal(result.state, "partial");
  assert.match(result.summary, /"not_done":\["m20","m21"\]/);
});

Deno.test("each omitted field returns a tip that names its scope", async () => {
  const { tips } = await createMockedToolkit({ "/m1": { message: {} } }).call("mail.read_message", { message: "m1" });
  assert.deepEqual(tips.join().match(/\w+(?=:read)/g), ["subject", "address", "body"]);
});

const DRAFT = { draft: { message: { to: [{ mail_address: "bo@example.com" }] } } };
const LINK = { attachment_id: "a1", download_url: "https://example.com" };
const createAddresses = (length) => Array.from({ length }, (_, index) => `p${index}@example.com`);
const REPLY = { mailbox: MAIL.mailbox, message: "m1", text: "Hi" };
for (
  const [tool, args, routes, expected] of [
    ["send_message", { ...MAIL, to: createAddresses(300), cc: createAddresses(201) }, {}, /at most 500 recipients/],
    ["send_message", { ...MAIL, to: ["张三"] }, {}, /No person matches/],
    ["send_message", { ...MAIL, to: ["A\nB <a@example.com>"] }, {}, /not a single e-mail address/],
    ["send_message", { ...MAIL, text: ">".repeat(50_000) }, {}, /nested more than 32 levels/],
    ["send_message", { ...MAIL, mailbox: "me" }, {}, /has no Feishu mailbox/],
    [
      "send_message",
      { ...MAIL, attachments: ["export:a", "export:b"] },
      { "/download": createFileResponse(6e6) },
      /10 MB in total/,
    ],
    ["reply_message", REPLY, { "/m1": { message: {} } }, /has no message\.head_from/],
    [
      "reply_message",
      REPLY,
      { "/m1": { message: { head_from: { mail_address: "a@b.c, d@e.f" } } } },
      /not a valid recipient address/,
    ],
    ["read_message", { message: "m1" }, {}, /has no message\./],
    ["read_draft", { draft: "d1" }, {}, /has no draft\.message\./],
    ["read_template", { template: "7300000000000000001" }, {}, /has no template\./],
    ["update_draft", { draft: "d1", text: "Hi" }, { "/d1": DRAFT }, /draft\.message\.raw is missing/],
    ["send_draft", { draft: "d1" }, { "/d1": { draft: { message: {} } } }, /no recipient/],
    [
      "send_draft",
      { draft: "d1" },
      { "/d1": DRAFT, "/send": { automation_send_disable: { reason: "off" } } },
      /not sent/,
    ],
    ["update_messages", { messages: ["m1"], flagged: true, remove_labels: ["flagged"] }, {}, /both added and removed/],
    [
      "create_rule",
      { name: "a", conditions: [{ field: "spam", value: "x" }], actions: ["flag"] },
      {},
      /takes no value/,
    ],
    [
      "get_attachment_urls",
      { message: "m1", attachments: ["a2"] },
      { "/download_url": { failed_ids: ["a2"] } },
      /no download URL/,
    ],
    ["get_attachment_urls", { message: "m1", attachments: ["a1", "a2"] }, {
      "/download_url": { download_urls: [LINK], failed_ids: ["a2"] },
    }, /"a1"/],
  ]
) {
  Deno.test(`mail.${tool} does not succeed, and reports ${expected}`, async () => {
    const { state, summary } = await createMockedToolkit(routes).call(`mail.${tool}`, args);
    assert.notEqual(state, "done");
    assert.match(summary, expected);
  });
}

Deno.test("an unreadable draft stays in the list with only its id", async () => {
  const replies = { drafts: { items: [{ id: "d1" }, { id: "d2" }] }, d2: { draft: { message: { subject: "Hi" } } } };
  const intercept = ({ pathname }) =>
    pathname.includes("/mail/") ? Response.json({ code: 0, data: replies[pathname.split("/").at(-1)] ?? {} }) : null;
  await using client = await connectTestClient({ intercept });
  const { state, items } = await client.ok("mail.list_drafts");
  assert.deepEqual([state, items], ["partial", [{ draft_id: "d1" }, { draft_id: "d2", subject: "Hi" }]]);
});
