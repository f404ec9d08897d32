import assert from "node:assert/strict";
import { App, feishuPlatform, Toolkit } from "../../mod.ts";
import { wecom } from "../../profiles/wecom/app.ts";
import { createSandbox } from "../../src/sandbox/mod.ts";
import { createWecomSandbox } from "../../src/sandbox/wecom/mod.ts";
import { createErrorResponse } from "../support/sandbox.ts";

/** Returns a Feishu app whose profile has `overrides`, and whose API rejects every call with `message`. */
function createApp(overrides, message = "") {
  const sandbox = createSandbox();
  const fetch = (url, init) =>
    init.headers.authorization
      ? Promise.resolve(createErrorResponse(4242, 400, { msg: message }))
      : sandbox.fetch(url, init);
  const profile = { ...feishuPlatform.profile, ...overrides };
  return new App({ ...feishuPlatform, profile }, { ...sandbox.app, tools: ["*"], fetch });
}

async function getErrorMessage(overrides, message) {
  const toolkit = new Toolkit({ apps: [createApp(overrides, message)], maskPhones: true });
  return (await toolkit.call("im.list_chats")).error.message;
}

Deno.test("the default time zone comes from the profile, or else from the host", () => {
  assert.equal(createApp({}).settings.timeZone, "Asia/Shanghai");
  assert.equal(wecom(createWecomSandbox().app).settings.timeZone, "Asia/Shanghai");
  assert.equal(createApp({ timeZone: "Europe/Paris" }).settings.timeZone, "Europe/Paris");
  assert.equal(createApp({ timeZone: undefined }).settings.timeZone, Temporal.Now.timeZoneId());
});

Deno.test("errors are redacted with the profile's token patterns", async () => {
  const feishuToken = `u-${"a".repeat(40)}`;
  const message = `${feishuToken} acme_123`;
  assert.equal(await getErrorMessage({}, message), "[redacted] acme_123");
  assert.equal(await getErrorMessage({ tokenPatterns: [/acme_\d+/g] }, message), `${feishuToken} [redacted]`);
});

Deno.test("maskPhones uses the profile's pattern, or else masks every 11-digit number", async () => {
  const message = "8613800001234, 07700900123, +44 07700900123, 1803952800000";
  assert.equal(await getErrorMessage({}, message), "86138****1234, 07700900123, +44 07700900123, 1803952800000");
  assert.equal(
    await getErrorMessage({ phonePattern: undefined }, message),
    "86138****1234, 077****0123, +44 077****0123, 1803952800000",
  );
});
