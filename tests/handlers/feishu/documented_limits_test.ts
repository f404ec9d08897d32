/** Cases in which Feishu reports success, although the request had no effect or the response is incomplete. */
import assert from "node:assert/strict";
import { createMockedToolkit } from "../../support/mock_routes.ts";

const APP = { as: "tenant" };
const HELPDESK_APP = { ...APP, helpdeskId: "1", helpdeskToken: "helpdesk-secret" };
const EMPLOYEE_ROUTES = { "/users/ou_a": { user: { user_id: "e1" } } };

Deno.test("an answer keeps the text of its links and its line breaks", async () => {
  const answer_richtext = [
    { type: "text", content: "Open" },
    { type: "text", content: "" },
    { type: "hyperlink", text: "the portal", url: "https://example.com/vpn" },
  ];
  for (const answer of ["", "Open the portal"]) {
    const { call } = createMockedToolkit({ "/faqs/1": { faq: { answer, answer_richtext } } }, HELPDESK_APP);
    const { data } = await call("helpdesk.get_faq", { faq: "1" });
    assert.equal(data.answer, "Open\n[the portal](https://example.com/vpn)");
  }
});

Deno.test("a ticket count at the API's limit has a tip", async () => {
  for (const [total, expectsTip] of [[9999, false], [10_000, true]]) {
    const { call } = createMockedToolkit({ "/tickets": { total, tickets: [{ ticket_id: "1" }] } }, HELPDESK_APP);
    const { tips } = await call("helpdesk.list_tickets", { max_items: 1 });
    assert.equal(/at most 10000 tickets/.test(String(tips)), expectsTip);
  }
});

Deno.test("allowing a blocked user, department or group is a conflict", async () => {
  const visibility = {
    invisible_users: [{ open_id: "ou_a" }],
    invisible_departments: [{ id: "od-1" }],
    invisible_groups: [{ id: "g1" }],
  };
  const { call } = createMockedToolkit({ "/app/visibility": visibility }, APP);
  const updateVisibility = (args) => call("application.update_app_visibility", { app: "cli_1", ...args });
  for (const args of [{ users: ["ou_a"] }, { departments: ["od-1"] }, { groups: ["g1"], everyone: false }]) {
    assert.match((await updateVisibility(args)).error.message, /block list overrides/);
  }
  assert.equal((await updateVisibility({ users: ["ou_a"], action: "disallow" })).state, "done");
  assert.equal((await updateVisibility({ users: ["ou_b"] })).state, "done");
});

Deno.test("a correction outside the punch's time window is refused", async () => {
  const punch = { work_type: 1, remedy_start_time: "2027-03-01 08:00", remedy_end_time: "2027-03-01 10:00" };
  const { call } = createMockedToolkit({
    ...EMPLOYEE_ROUTES,
    "/query_user_allowed_remedys": { user_allowed_remedys: [punch] },
    "/user_task_remedys": { user_remedy: { approval_id: "7" } },
  }, APP);
  const createCorrection = (time) =>
    call("attendance.create_correction", { user: "ou_a", time: `2027-03-01 ${time}`, punch: "in", reason: "Forgot" });
  for (const time of ["07:59", "10:01"]) {
    assert.match((await createCorrection(time)).error.message, /from 2027-03-01 08:00 to 2027-03-01 10:00/);
  }
  assert.equal((await createCorrection("10:00")).state, "done");
});

Deno.test("a user that the attendance report omits has a tip", async () => {
  const { call } = createMockedToolkit(EMPLOYEE_ROUTES, APP);
  const { tips } = await call("attendance.list_totals", { users: ["ou_a"], admin: "ou_a", since: "2027-03-01" });
  assert.match(tips.join(), /1 of the users have no figures/);
});

Deno.test("a text that is not translated because of its detected language has a tip", async () => {
  const { call } = createMockedToolkit({ "/detect": { language: "zh" } }, APP);
  assert.match((await call("ai.translate_text", { text: "會議", to: "zh" })).tips.join(), /unchanged.*pass from/);
});
