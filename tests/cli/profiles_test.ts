import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { applyProfile } from "../../src/cli/profiles.ts";
import { UNSANITIZED } from "../support/hosts.ts";
import { createInitFixture } from "../support/init.ts";
import { serveTenant } from "../support/oauth.ts";

function writeProfile(fixture, name, settings, version = 1) {
  mkdirSync(dirname(fixture.getProfilePath(name)), { recursive: true });
  writeFileSync(fixture.getProfilePath(name), JSON.stringify({ version, settings }));
}

Deno.test("--profile selects the tenant of a command, and status lists the profiles", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  await using workTenant = serveTenant();
  writeProfile(fixture, "work", workTenant.env);
  assert.match((await fixture.runCommand(["status"])).stdout, / {2}work +cli_[^]*No profile is in use/);
  writeProfile(fixture, "default", fixture.tenant.env);
  writeProfile(fixture, "newer", {}, 2);

  assert.equal((await fixture.runCommand(["call", "im.list_chats", "--profile", "work"])).code, 0);
  assert.deepEqual([fixture.sandbox.requests.length, workTenant.sandbox.requests.length > 0], [0, true]);
  assert.equal((await fixture.runCommand(["call", "im.list_chats"])).code, 0);
  assert.ok(fixture.sandbox.requests.length > 0);
  const { stdout } = await fixture.runCommand(["status"], { variables: { FEISHU_PROFILE: "work" } });
  assert.match(stdout, / {2}default +cli_.*\n {2}newer .*upgrade.*\n\* work/);
  assert.ok(!stdout.includes(workTenant.env.FEISHU_APP_SECRET));
  const missing = await fixture.runCommand(["stdio", "--profile", "wrok"]);
  assert.deepEqual([missing.code, /init --profile wrok/.test(missing.stderr)], [2, true]);
  const login = await fixture.runCommand(["login", "--profile", "work"]);
  assert.deepEqual([login.code, /device\/verify/.test(login.links[0])], [0, true]);
});

Deno.test("the environment overrides a profile, but never mixes credentials or origins", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const settings = { ...fixture.tenant.env, FEISHU_TOOLS: "@chat", FEISHU_WRITE_TOOLS: "@everyday" };
  writeProfile(fixture, "default", settings);
  const resolveEnv = (variables, name) => applyProfile({ HOME: fixture.home, ...variables }, name);
  const otherOrigin = `${fixture.tenant.origin}/other`;

  const merged = await resolveEnv({ FEISHU_TOOLS: "@mail", FEISHU_WRITE_TOOLS: " " });
  assert.deepEqual(merged, { ...settings, HOME: fixture.home, FEISHU_TOOLS: "@mail", FEISHU_PROFILE: "default" });
  const sameOrigin = await resolveEnv({ FEISHU_BASE_URL: `${fixture.tenant.origin}/` });
  assert.equal(sameOrigin.FEISHU_APP_SECRET, settings.FEISHU_APP_SECRET);
  const credentials = { FEISHU_APP_ID: settings.FEISHU_APP_ID, FEISHU_APP_SECRET: "own", FEISHU_BASE_URL: otherOrigin };
  assert.equal((await resolveEnv(credentials)).FEISHU_APP_SECRET, "own");
  for (const variables of [{ FEISHU_APP_ID: "cli_other" }, { WECOM_CORP_ID: "ww1" }]) {
    assert.deepEqual(await resolveEnv(variables), { HOME: fixture.home, ...variables });
  }
  await assert.rejects(resolveEnv({ FEISHU_APP_ID: "cli_other" }, "default"), /but the profile "default" is for/);
  await assert.rejects(resolveEnv({ FEISHU_APP_SECRET: "other" }), /without FEISHU_APP_ID/);
  await assert.rejects(resolveEnv({ FEISHU_BASE_URL: otherOrigin }), /Unset FEISHU_BASE_URL/);
  await assert.rejects(resolveEnv({ FEISHU_ACCOUNTS_URL: otherOrigin }), /Unset FEISHU_ACCOUNTS_URL/);
});

Deno.test("an unusable default profile does not affect a process that does not need it", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const env = { HOME: fixture.home };
  writeProfile(fixture, "default", {}, 2);
  assert.deepEqual(await applyProfile({ ...env, ...fixture.tenant.env }), { ...env, ...fixture.tenant.env });
  await assert.rejects(applyProfile(env), /upgrade feishu-tools/);

  // A directory is unreadable as a file even for root.
  rmSync(fixture.getProfilePath());
  mkdirSync(fixture.getProfilePath());
  assert.deepEqual(await applyProfile(env), env);
  await assert.rejects(applyProfile(env, "default"), /Cannot read the profile/);
});
