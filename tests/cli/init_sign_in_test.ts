import assert from "node:assert/strict";
import { UNSANITIZED } from "../support/hosts.ts";
import { createInitFixture, submitPage, USER_ID } from "../support/init.ts";

const AGGREGATE_SCOPE = "wiki:wiki:readonly";

Deno.test("login needs one authorization if the app has the aggregate scope, and two if not", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const { scopes, oauth } = fixture.sandbox;
  await fixture.runInit(["--no-login"]);
  const single = await fixture.runCommand(["login"]);
  assert.deepEqual([single.code, single.links.length], [0, 1], single.stdout + single.stderr);
  const grantedScopes = [...oauth.grantedScopes.get(USER_ID)];
  assert.deepEqual(grantedScopes.filter((scope) => /^(wiki|bitable):/.test(scope)), [AGGREGATE_SCOPE]);
  const listing = await fixture.runCommand(["call", "wiki.list_spaces"]);
  assert.equal(listing.code, 0, listing.stdout);

  await fixture.runCommand(["logout"]);
  oauth.grantedScopes.clear();
  scopes.user = scopes.user.filter((scope) => scope !== AGGREGATE_SCOPE);
  const double = await fixture.runCommand(["login"]);
  assert.deepEqual([double.code, double.links.length], [0, 2], double.stdout + double.stderr);
});

Deno.test("tools that fit in one authorization get no aggregate scope", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  const { code, links } = await fixture.runInit(["--write-tools", "none"]);
  assert.deepEqual([code, links.length, fixture.sandbox.scopes.user.includes(AGGREGATE_SCOPE)], [0, 2, false]);
});

Deno.test("a sign-in that is killed between two authorizations resumes at the second", UNSANITIZED, async () => {
  await using fixture = await createInitFixture();
  fixture.sandbox.registration.withheldScopes = [AGGREGATE_SCOPE];
  let linkCount = 0;
  await fixture.runInit([], { onLink: (link, child) => ++linkCount < 3 ? submitPage(link) : child.kill("SIGKILL") });
  const { code, links } = await fixture.runInit();
  assert.deepEqual([linkCount, code, links.length], [3, 0, 1]);
});

Deno.test(
  "status, login and logout use the profile's language, and status names the profile",
  UNSANITIZED,
  async () => {
    await using fixture = await createInitFixture();
    const flags = ["--profile", "work"];
    await fixture.runCommand(["init", "--base-url", fixture.tenant.origin, "--no-login", ...flags]);
    let output = "";
    for (const command of ["status", "login", "logout"]) {
      const { stdout, stderr } = await fixture.runCommand([command, ...flags]);
      output += stderr + stdout;
    }
    assert.match(output, /请运行 `feishu-tools login --profile work`[^]*核对验证码[^]*已登录[^]*已从本机删除/);
    assert.doesNotMatch(output, /\b[a-z]+ [a-z]+ [a-z]+\b/);
  },
);
