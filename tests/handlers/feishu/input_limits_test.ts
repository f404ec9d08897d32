import assert from "node:assert/strict";
import { createMockedToolkit } from "../../support/mock_routes.ts";
import { connectTestClient } from "../../support/sandbox.ts";

Deno.test("a dropdown option is limited to 100 bytes", async () => {
  await using client = await connectTestClient();
  const { spreadsheet_id: spreadsheet } = await client.ok("sheets.create_spreadsheet", {
    title: "Plan",
    rows: [["a"]],
  });
  const setOption = (option) =>
    client.call("sheets.set_dropdown", { spreadsheet, range: "A1", options: [option], dry_run: true });
  assert.match((await setOption("项".repeat(34))).error.message, /longer than 100 bytes/);
  assert.doesNotMatch((await setOption(`${"项".repeat(33)}a`)).text, /100 bytes/);
});

Deno.test("several overtime periods are rejected unless the form allows them", async () => {
  const children = [{ id: "widgetWorkGroupStartTime", name: "Start", type: "date" }];
  const value = [{ id: "widgetWorkGroupTimeRangeFieldList", name: "Periods", type: "fieldList", children }];
  for (const [allowMultiTimeRange, periodCount, expectsError] of [[0, 2, true], [0, 1, false], [1, 2, false]]) {
    const form = JSON.stringify([{ id: "widgetWorkGroup", type: "workGroup", option: { allowMultiTimeRange }, value }]);
    const { call } = createMockedToolkit({
      "/detail": { approval_name: "Overtime", form },
      "/initiate": { instance_code: "I1" },
    });
    const { error } = await call("approval.create_instance", {
      definition: "5A4D0B0C-0000-4000-8000-00000000A001",
      form: { Periods: Array(periodCount).fill({ Start: "2027-03-01 19:00" }) },
    });
    assert.equal(
      error?.message,
      expectsError ? "form has 2 overtime periods, but this approval allows one." : undefined,
    );
  }
});

Deno.test("room_reason is sent as approval_reason, and requires a room and a signed-in user", async () => {
  const args = { event: "patrol_0", room: "泰山", room_reason: "Board meeting", dry_run: true };
  await using user = await connectTestClient();
  const event = user.sandbox.calendars.events.at(-1);
  Object.assign(event, { attendee_ability: "can_modify_event", attendees: [{ type: "user", id: "ou_chenjing" }] });
  const { writes } = await user.ok("calendar.add_attendees", args);
  assert.equal(writes[0].body.attendees[0].approval_reason, "Board meeting");
  const { error } = await user.call("calendar.add_attendees", { ...args, room: undefined, attendees: ["张三"] });
  assert.match(error.message, /room_reason requires room/);
  await using app = await connectTestClient({ as: null });
  assert.match((await app.call("calendar.add_attendees", args)).error.message, /Only a signed-in user/);
});

Deno.test("a message and a mail have a tip for asterisks that were kept as text", async () => {
  for (const [text, expectsTip] of [["长*宽*高", true], ["an *important* note", false]]) {
    const { call } = createMockedToolkit({
      "/messages": { message_id: "om_1" },
      "/user_info": { open_id: "ou_me", enterprise_email: "mei@example.com" },
      "/send_as": { sendable_addresses: [{ email_address: "mei@example.com", email_type: "USER_PRIMARY" }] },
      "/drafts": { draft: { id: "d1" } },
    });
    for (
      const result of [
        await call("im.send_message", { to: "oc_1", text }),
        await call("mail.create_draft", { to: ["bo@example.com"], subject: "Size", text }),
      ]
    ) {
      assert.equal(result.error, undefined);
      assert.equal(/were kept as text: .*宽/.test(result.tips), expectsTip);
    }
  }
});
