import assert from "node:assert/strict";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { createMcpServer } from "../../mod.ts";
import { createTestToolkit } from "../support/sandbox.ts";
import { createWecomTestToolkit } from "../support/wecom.ts";

/** The writes that only add, by domain. Every other write may change or remove something that exists. */
const ADDITIVE_WRITES = {
  approval: "cc_instance create_instance",
  attendance: "create_correction",
  bitable: `add_attachment add_records add_role_members copy_base copy_dashboard create_base create_field
    create_role create_table create_view`,
  board: "add_diagram add_nodes",
  calendar: "add_attendees create_event",
  chatgroup: "add_bot add_managers add_members add_menu create_chat create_invite_link join_chat",
  docx: "add_board add_media append_content create_document insert_content",
  drive: "add_comment copy_file create_folder import_file reply_comment upload_file",
  helpdesk: "answer_query create_ticket send_bot_message send_ticket_message",
  im: `add_reaction buzz_by_phone buzz_by_sms buzz_in_app forward_merged forward_message forward_thread
    pin_message reply_message send_card send_file send_image send_message`,
  lingo: "create_draft create_entity",
  mail: "create_draft create_folder create_label create_template reply_message send_message",
  minutes: "create_clip create_minutes subscribe_events",
  okr: "add_alignment add_progress create_key_result create_objective",
  sheets: `add_image add_sheet append_rows create_conditional_format create_protection create_spreadsheet
    import_rows insert_dimension`,
  slides: "add_slide create_presentation export_images render_slide",
  spark: "add_records create_app",
  task: "add_comment add_members add_to_tasklist create_task create_tasklist create_tasks",
  trustparty: "create_rule",
  vc: "create_reservation invite_participants join_meeting send_message",
  wiki: "add_member copy_node create_node create_space",
  wecom_approval: "create_request",
  wecom_contact: "create_tag",
  wecom_customer: "create_broadcast",
  wecom_doc: "create_document share_document",
  wecom_kf: "send_message",
  wecom_message: "send_message",
  wecom_schedule: "create_event",
};

Deno.test("destructiveHint is false for exactly the reads and the writes that only add", async () => {
  const tools = [];
  for (const { toolkit } of [createTestToolkit(), createWecomTestToolkit()]) {
    const client = new Client({ name: "test", version: "1" });
    const [clientTransport, serverTransport] = InMemoryTransport.createLinkedPair();
    await createMcpServer(toolkit).connect(serverTransport);
    await client.connect(clientTransport);
    tools.push(...(await client.listTools()).tools);
  }
  const listNames = (readOnlyHint, destructiveHint) =>
    tools.filter(({ annotations }) =>
      annotations.readOnlyHint === readOnlyHint && annotations.destructiveHint === destructiveHint
    ).map(({ name }) => name).sort();
  const expectedNames = Object.entries(ADDITIVE_WRITES)
    .flatMap(([domain, names]) => names.split(/\s+/).map((name) => `${domain}_${name}`));
  assert.deepEqual(listNames(false, false), expectedNames.sort());
  assert.deepEqual(listNames(true, true), []);
});
