import assert from "node:assert/strict";
import { createMessageEvent, MESSAGE_TYPE } from "../support/event_consumers.ts";
import { UNSANITIZED } from "../support/hosts.ts";
import { connectWithOAuth, serveTenant, signInClient, startDeployment } from "../support/oauth.ts";
import { readResult } from "../support/sandbox.ts";

const USER_IDS = ["ou_zhangsan", "ou_lisi"];
const WEBHOOK_SECRETS = { verificationToken: "a verification token", encryptKey: "an encrypt key" };

Deno.test("on workerd, a webhook reaches only the right user's waiting call", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  await using deployment = await startDeployment("workerd", tenant, {
    FEISHU_EVENTS: "webhook",
    FEISHU_VERIFICATION_TOKEN: WEBHOOK_SECRETS.verificationToken,
    FEISHU_ENCRYPT_KEY: WEBHOOK_SECRETS.encryptKey,
  });
  const { url, origin } = deployment;
  const { events } = tenant.sandbox;
  events.webhook = { url: `${origin}/events/feishu`, ...WEBHOOK_SECRETS };
  await using firstClient = await connectWithOAuth("client 2", url, await signInClient(url, USER_IDS[0]));
  await using secondClient = await connectWithOAuth("client 2", url, await signInClient(url, USER_IDS[1]));
  const waitForEvents = async (client, args) =>
    readResult(await client.callTool({ name: "feishu_wait_for_events", arguments: args })).data;

  const { cursor } = await waitForEvents(firstClient, { timeout_seconds: 0 });
  const waits = [firstClient, secondClient].map((client) => waitForEvents(client, { cursor, timeout_seconds: 20 }));
  await new Promise((resolve) => setTimeout(resolve, 500));
  // The second call is still waiting when the first user's direct message arrives, and must return only its own.
  for (const [index, userId] of USER_IDS.entries()) {
    const { isAcknowledged } = await events.emit(MESSAGE_TYPE, createMessageEvent(userId, `from ${userId}`));
    assert.ok(isAcknowledged);
    assert.deepEqual((await waits[index]).items.map(({ text }) => text), [`from ${userId}`]);
  }
  const { items } = await waitForEvents(firstClient, { cursor, timeout_seconds: 0 });
  assert.deepEqual(items.map(({ sender }) => sender.id), [USER_IDS[0]]);
});
