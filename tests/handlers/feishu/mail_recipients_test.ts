import assert from "node:assert/strict";
import { connectTestClient } from "../../support/sandbox.ts";

const MAIL = { subject: "Plan", text: "Ready." };

Deno.test("a colleague's name resolves to the company mailbox, which the preview shows", async () => {
  await using client = await connectTestClient();
  client.sandbox.people.get("ou_lisi").enterprise_email = "si.li@corp.example.com";
  await client.ok("mail.send_message", { ...MAIL, to: ["李四", "guest@example.net"], cc: ["me", "ou_wangfang2"] });
  assert.match(
    client.questions[0],
    /李四 <si\.li@corp\.example\.com>[^]*guest@example\.net[^]*陈静 <chenjing@[^]*王芳 <wangfang2@/,
  );
  assert.equal(client.sandbox.mailboxes.get("ou_lisi").messages[0].subject, "Plan");
});

Deno.test("a name is refused if it is ambiguous or inexact, or has no valid company mailbox", async () => {
  await using client = await connectTestClient();
  delete client.sandbox.people.get("ou_zhangsan").enterprise_email;
  client.sandbox.people.get("ou_wangwu").enterprise_email = "a@example.com, b@example.com";
  const expectedErrors = {
    王芳: /ambiguous.*ou_wangfang1/,
    赵: /赵六/,
    张三: /has no company mailbox/,
    王五: /not a valid address/,
    "李四、赵六": /not a single e-mail address or name/,
    "lisi@example": /not a single e-mail address or name/,
  };
  for (const [name, expectedError] of Object.entries(expectedErrors)) {
    const { isError, text } = await client.call("mail.send_message", { ...MAIL, to: [name] });
    assert.ok(isError, name);
    assert.match(text, expectedError);
  }
  assert.deepEqual(client.questions, []);
});
