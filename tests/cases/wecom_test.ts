import assert from "node:assert/strict";
import { registry } from "../../generated/wecom/registry.ts";
import { registerToolCases } from "../support/cases.ts";
import { createWecomTestToolkit, WECOM, WITHHELD_MARKER } from "../support/wecom.ts";

const casesDirectory = new URL("wecom/", import.meta.url);
const tables = [...Deno.readDirSync(casesDirectory)].map(({ name }) => import(new URL(name, casesDirectory).href));
const cases = (await Promise.all(tables)).flatMap((table) => table.cases);

registerToolCases(WECOM, cases);

Deno.test("each of the 62 WeCom tools has a request case and an invalid input case", () => {
  const tools = Object.keys(registry.contracts).filter((name) => !name.startsWith("wecom."));
  assert.equal(tools.length, 62);
  assert.deepEqual(tools.filter((name) => !cases.some(({ tool, invalidInput }) => tool === name && invalidInput)), []);
});

const WITHHELD_FIELDS = {
  "wecom_contact.get_user": "mobile telephone email biz_mail avatar address qr_code",
  "wecom_contact.list_member_profiles": "mobile telephone email biz_mail avatar address qr_code",
  "wecom_approval.get_request": "new_money speech commentcontent media_id",
  "wecom_checkin.list_records": "location_title location_detail lat lng wifiname wifimac deviceid notes mediaids",
  "wecom_dial.list_calls": "phone",
  "wecom_customer.get_customer": "avatar unionid remark_mobiles description nickname",
  "wecom_customer.get_group": "unionid",
  "wecom_customer.list_broadcasts": "media_id pic_url",
  "wecom_customer.list_moments": "media_id latitude longitude name",
  "wecom_journal.get_report": "content file_id latitude userid",
  "wecom_live.get_stream": "push_stream_url",
  "wecom_live.list_viewers": "external_userid name",
  "wecom_meeting.get_meeting": "meeting_link password host_key phone_number",
  "wecom_meeting.list_attendees": "tmp_openid net instance_id audio_state customer_data",
};

Deno.test("a marker in every withheld WeCom field appears in no result", async () => {
  for (const [tool, fields] of Object.entries(WITHHELD_FIELDS)) {
    const replies = JSON.stringify(
      cases.filter((row) => row.tool === tool).map(({ expectedRequests }) => expectedRequests),
    );
    for (const field of fields.split(" ")) {
      assert.match(replies, new RegExp(`"${field}":\\[?"${WITHHELD_MARKER}"`), tool);
    }
  }
  for (
    const { tool, args, expectedRequests } of cases.filter(({ expectedRequests }) =>
      JSON.stringify(expectedRequests).includes(WITHHELD_MARKER)
    )
  ) {
    const remainingRequests = [...expectedRequests];
    const intercept = (route, url) =>
      remainingRequests[0]?.[0].split(/[ ?]/)[1] === `/${route}`
        ? remainingRequests.shift().at(-1)
        : WECOM.ambient(new URL(url));
    const result = await createWecomTestToolkit({ intercept }).call(tool, args);
    assert.deepEqual([result.state, remainingRequests], ["done", []], tool);
    assert.doesNotMatch(JSON.stringify(result), new RegExp(WITHHELD_MARKER), tool);
  }
});
