import assert from "node:assert/strict";
import { gunzipSync } from "node:zlib";
import { APPROVER } from "../support/approval_cards.ts";
import { runCli, UNSANITIZED } from "../support/hosts.ts";
import { createInitFixture } from "../support/init.ts";

const CARD_SCOPE = "im:message:send_as_bot";

Deno.test("`export scopes` has the approval card's scope only with both events and an approver", async () => {
  async function listScopes(variables) {
    const env = { FEISHU_TOOLS: "calendar.*", FEISHU_WRITE_TOOLS: "calendar.*", ...variables };
    return JSON.parse((await runCli(["export", "scopes"], env)).stdout).scopes.tenant;
  }
  const baseScopes = await listScopes({ FEISHU_EVENTS: "webhook" });
  assert.ok(!baseScopes.includes(CARD_SCOPE));
  assert.deepEqual(await listScopes({ FEISHU_APPROVER: APPROVER }), baseScopes);
  assert.deepEqual(
    await listScopes({ FEISHU_EVENTS: "webhook", FEISHU_APPROVER: APPROVER }),
    [...baseScopes, CARD_SCOPE].sort(),
  );
});

Deno.test("init requests the approval card's scope, and doctor reports its absence", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const flags = ["--no-login", "--tools", "calendar.*", "--write-tools", "calendar.*"];
  assert.equal((await fixture.runInit(flags)).code, 0);
  const report = await fixture.runCommand(["doctor"], { variables: { FEISHU_EVENTS: "websocket" } });
  assert.match(report.stdout, new RegExp(`FAIL +app scopes +The app lacks: ${CARD_SCOPE}$`, "m"));

  await using eventFixture = await createInitFixture();
  const { code, stdout, stderr, links } = await eventFixture.runInit([...flags, "--events", "websocket"]);
  assert.equal(code, 0, stdout + stderr);
  const encodedAddons = new URL(links[0]).searchParams.get("addons");
  const addons = JSON.parse(gunzipSync(Uint8Array.fromBase64(encodedAddons, { alphabet: "base64url" })));
  assert.ok(addons.scopes.tenant.includes(CARD_SCOPE));
});
