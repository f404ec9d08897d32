import assert from "node:assert/strict";
import { createIsolatedEnv, UNSANITIZED } from "../support/hosts.ts";
import { createTempDirectory } from "../support/oauth.ts";
import fixture from "./fixtures/cli.json" with { type: "json" };
import { buildFrozenClockArgs, listKeyPaths, serveRecordedTenant, USER_ID } from "./support.ts";

/** Writes `loginFile` to its default path under a temporary config directory, and returns a CLI runner that uses it. */
async function installLoginFile(stack, loginFile) {
  const tenant = stack.use(serveRecordedTenant(fixture));
  const directory = stack.use(await createTempDirectory());
  const path = `${directory.path}/feishu-tools/login.json`;
  await Deno.mkdir(`${directory.path}/feishu-tools`);
  // The record's key contains the API origin, and the sandbox has a different port in every run.
  await Deno.writeTextFile(path, JSON.stringify(loginFile).replace(fixture.sandboxOrigin, tenant.origin));
  const options = createIsolatedEnv({
    ...tenant.env,
    FEISHU_TOOLS: "im.list_chats",
    FEISHU_LOGIN_FILE: "",
    XDG_CONFIG_HOME: directory.path,
    FROZEN_TIME_MS: String(fixture.recordedAt),
  });
  async function runCommand(...command) {
    const args = [...buildFrozenClockArgs("deploy/cli.ts"), ...command];
    const { code, stdout } = await new Deno.Command(Deno.execPath(), { args, ...options }).output();
    return { code, stdout: new TextDecoder().decode(stdout) };
  }
  return { tenant, path, runCommand };
}

/** Returns the key paths of a login file that has one record, of that record and of the login in it. */
function listStoredKeys({ records, ...file }) {
  const [record] = Object.values(records);
  return [file, record, JSON.parse(record.value)].map(listKeyPaths);
}

Deno.test("the CLI uses a login file written by release 0.1.0", UNSANITIZED, async (t) => {
  await using stack = new AsyncDisposableStack();
  const { tenant, path, runCommand } = await installLoginFile(stack, fixture.loginFiles.active);

  await t.step("status reports the user, the tenant, the refresh token's expiry and the scopes", async () => {
    const { code, stdout } = await runCommand("status");
    assert.equal(code, 0);
    assert.match(stdout, /陈静 \(ou_chenjing\).*tenant sandbox[^]*2027-01-13T19:59Z[^]*every scope/);
  });

  await t.step("a call uses the stored access token", async () => {
    assert.equal((await runCommand("call", "im.list_chats")).code, 0);
    assert.deepEqual([tenant.sandbox.requests.at(-1).actor, tenant.countRefreshes()], [USER_ID, 0]);
  });

  await t.step("a refresh uses the stored refresh token, and writes the same keys", async () => {
    tenant.expireAccessTokens(USER_ID);
    assert.equal((await runCommand("call", "im.list_chats")).code, 0);
    assert.deepEqual([tenant.sandbox.requests.at(-1).actor, tenant.countRefreshes()], [USER_ID, 1]);
    const rewritten = JSON.parse(await Deno.readTextFile(path));
    assert.deepEqual(listStoredKeys(rewritten), listStoredKeys(fixture.loginFiles.active));
  });
});

Deno.test("a login that release 0.1.0 marked as revoked stays revoked", UNSANITIZED, async () => {
  await using stack = new AsyncDisposableStack();
  const { tenant, runCommand } = await installLoginFile(stack, fixture.loginFiles.revoked);
  const { code, stdout } = await runCommand("call", "im.list_chats");
  assert.deepEqual([code, tenant.sandbox.requests.length], [3, 0]);
  assert.match(stdout, /user_auth_required.*20064/);
});
