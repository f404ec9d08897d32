import assert from "node:assert/strict";
import { runCli, UNSANITIZED } from "../support/hosts.ts";
import { serveTenant } from "../support/oauth.ts";

Deno.test("doctor checks the app's data ranges, and links to the page that sets them", UNSANITIZED, async () => {
  await using tenant = serveTenant();
  const { people } = tenant.sandbox;
  const grantedScopes = [];
  tenant.intercept = ({ url }) => {
    if (!url.endsWith("/application/v6/scopes")) return;
    const scopes = grantedScopes.map((scope_name) => ({ scope_name, grant_status: 1 }));
    return Response.json({ code: 0, data: { scopes } });
  };
  const env = { ...tenant.env, FEISHU_TOOLS: "contact.get_user" };
  async function assertDoctorOutput(pattern, expectedCode) {
    const { stdout, code } = await runCli(["doctor"], env);
    assert.match(stdout, pattern);
    assert.equal(code, expectedCode, stdout);
  }
  await assertDoctorOutput(/FAIL +app scopes(?![^]*contact range)/, 1);
  grantedScopes.push(...JSON.parse((await runCli(["export", "scopes"], env)).stdout).scopes.tenant);
  await assertDoctorOutput(/ok +contact range.*\nok +name search/, 0);
  for (const range of [{ departmentIds: ["od-sales"] }, { userIds: ["ou_lisi"] }]) {
    people.contactRange = range;
    await assertDoctorOutput(/note +contact range.*\n +Fix: .*通讯录.*\/app\/cli_sandbox\/auth\nok +name search/, 0);
  }
  people.contactRange = {};
  await assertDoctorOutput(/note +name search +Not checked/, 0);
  Object.assign(people, { contactRange: undefined, directoryRange: {} });
  await assertDoctorOutput(/FAIL +name search.*\n +Fix: .*组织架构.*\/app\/cli_sandbox\/auth\n/, 1);
});
