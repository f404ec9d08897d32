import assert from "node:assert/strict";
import { invalid, ToolError } from "../../src/core/errors.ts";
import { feishuSuite } from "../../src/selftest/feishu/mod.ts";

const REJECTION = new ToolError({ ...invalid("Rejected.", "None.").info, subtype: "rejected_args", api_code: 1 });
const USER_TOKEN_REJECTION = new ToolError({ ...REJECTION.info, api_code: 99991668 });

/**
 * Returns a check context whose tools and endpoints answer from `replies`, by name. A reply is data, an error, or a
 * list of those for successive calls. Any other call returns no data.
 */
function createScriptedContext(replies) {
  function takeReply(name) {
    const reply = Array.isArray(replies[name]) ? replies[name].shift() : replies[name] ?? {};
    return reply instanceof Error ? Promise.reject(reply) : Promise.resolve(reply);
  }
  return {
    title: "selftest",
    userId: "ou_a",
    identities: ["user", "tenant"],
    callTool: takeReply,
    sendRequest: takeReply,
    listExchanges: (endpoint) => replies[endpoint] ? [{ endpoint, reply: replies[endpoint], issues: [] }] : [],
    getValue: () => Promise.resolve("ou_a"),
    expect: assert.ok,
  };
}

const acceptIf = (holds) => holds ? {} : REJECTION;
const createRows = (...rows) => ({ items: rows.map((cells) => ({ cells })) });
const createOccurrences = (count) => ({ items: Array(count).fill({ event_id: "event_1" }) });
const NEW_EVENT = { event: { event_id: "event_0" } };
const CALENDAR_REPLIES = {
  "calendar.v4.calendar.primary": { calendars: [{ calendar: { calendar_id: "primary" } }] },
  "calendar.v4.calendarEvent.create": NEW_EVENT,
};

/** By assumption: the replies of a tenant on which it `holds`, or does not. */
const SCRIPTS = {
  select_lookup_shows_names: (holds) => ({
    "bitable.query_records": { items: [{ record_id: "rec1", fields: { Stage: holds ? "Open" : "optAbcDe01" } }] },
    "bitable.v1.appTableRecord.search": { items: [{ record_id: "rec1", fields: { Stage: { type: 3 } } }] },
  }),
  base_copy_keeps_time_zone: (holds) => ({
    "bitable.v1.app.get": { app: { time_zone: holds ? "Pacific/Auckland" : "Asia/Shanghai" } },
  }),
  monthly_series_skips_short_months: (holds) => ({
    ...CALENDAR_REPLIES,
    "calendar.v4.calendarEvent.instanceView": createOccurrences(holds ? 1 : 2),
  }),
  all_day_end_is_exclusive: (holds) => ({
    ...CALENDAR_REPLIES,
    "calendar.v4.calendarEvent.instanceView": [createOccurrences(1), createOccurrences(holds ? 0 : 1)],
  }),
  meeting_settings_can_be_copied: (holds) => ({
    ...CALENDAR_REPLIES,
    "calendar.v4.calendarEvent.create": [NEW_EVENT, holds ? NEW_EVENT : REJECTION],
    "calendar.v4.calendarEvent.get": { event: { vchat: { meeting_settings: { open_lobby: true } } } },
  }),
  user_downloads_attachment: (holds) => ({
    "im.v1.message.list": { items: [{ msg_type: "image", body: { content: '{"image_key":"img_1"}' } }] },
    "im.v1.messageResource.get": holds ? {} : USER_TOKEN_REJECTION,
  }),
  repeated_reaction_is_not_added: (holds) => ({ "im.list_reactions": { items: holds ? [{}] : [{}, {}] } }),
  message_search_in_seconds: (holds) => ({ "im.search_messages": [{ items: [{}] }, { items: holds ? [{}] : [] }] }),
  chat_list_has_direct_chats: (holds) => ({
    "im.v1.message.search": { items: [{ meta_data: { chat_id: "oc_1" } }] },
    "im.v1.chat.list": { items: [holds ? { chat_id: "oc_1", chat_mode: "p2p" } : { chat_id: "oc_2" }] },
  }),
  activity_order_follows_messages: (holds) => ({
    "im.v1.chat.list": { items: Array(7).fill({ chat_id: "oc_1" }) },
    "im.v1.message.list": [9, 8, 7, 6, 5, 4, holds ? 3 : 10].map((time) => ({ items: [{ create_time: `${time}` }] })),
  }),
  filter_search_needs_no_keyword: (holds) => ({
    "im.v1.message.list": { items: [{ message_id: "om_1", chat_id: "oc_1", msg_type: "text", create_time: "1000" }] },
    "im.v1.message.search": { items: holds ? [{ meta_data: { message_id: "om_1", chat_id: "oc_1" } }] : [] },
  }),
  search_finds_thread_replies: (holds) => ({
    "im.v1.message.list": {
      items: [{
        message_id: "om_2",
        chat_id: "oc_1",
        msg_type: "text",
        create_time: "1000",
        thread_id: "omt_1",
        parent_id: "om_1",
      }],
    },
    "im.v1.message.search": { items: holds ? [{ meta_data: { message_id: "om_2", chat_id: "oc_1" } }] : [] },
  }),
  read_status_has_is_read: (holds) => ({
    "im.v1.message.readStatus": { items: [{ message_id: "om_1", ...holds && { is_read: false } }] },
  }),
  topic_list_omits_replies: (holds) => ({
    "im.v1.chat.get": { chat_mode: "topic" },
    "im.v1.message.list": [{ items: [{ root_id: "om_1" }] }, { items: [holds ? {} : { root_id: "om_1" }] }],
  }),
  basic_batch_returns_open_id: (holds) => ({
    "contact.v3.user.basicBatch": { users: [{ user_id: holds ? "ou_a" : "3e3cf96b" }] },
  }),
  app_search_covers_contact_range: (holds) => ({ "contact.search_users": { items: holds ? [{ id: "ou_a" }] : [] } }),
  user_search_has_open_department_ids: (holds) => ({
    "search.v1.user.search": { users: [{ department_ids: [holds ? "od-1" : "sales"] }] },
  }),
  leave_form_has_options: (holds) => ({
    "approval.v4.approval.get": {
      form: JSON.stringify([{
        value: [{ id: "widgetLeaveGroupType", option: holds ? [{ value: "1", text: "Sick" }] : [] }],
      }]),
    },
  }),
  attendance_limit_is_date_difference: (holds) => ({ "attendance.list_totals": [{}, acceptIf(holds)] }),
  glossary_description_is_rich_text: (holds) => ({
    "lingo.v1.entity.list": { entities: [{ rich_text: "<p>A <b>goal</b></p>", description: holds ? "A goal" : "A" }] },
  }),
  whole_comment_accepts_no_reply: (holds) => ({ "drive.v1.fileCommentReply.create": acceptIf(!holds) }),
  comment_list_has_whole_comments: (holds) => ({
    "drive.add_comment": { comment_id: "1" },
    "drive.list_comments": { items: holds ? [{ comment_id: "1" }] : [] },
  }),
  base_comments_are_listed: (holds) => ({ "drive.list_comments": acceptIf(holds) }),
  folder_collaborators_are_listed: (holds) => ({ "drive.list_collaborators": acceptIf(holds) }),
  task_block_has_task_guid: (holds) => ({
    "docx.v1.documentBlock.list": { items: [{ task: { task_id: "t1" } }] },
    "task.v2.task.get": acceptIf(holds),
  }),
  slides_have_ids: (holds) => ({
    "slides_ai.v1.presentation.get": {
      xml_presentation: {
        content: `<slide id="a"></slide><slide${holds ? ' type="x" id="b"' : ""}><img id="c"/></slide>`,
      },
    },
  }),
  mail_hit_has_message_id: (holds) => ({
    "mail.v1.userMailbox.search": { items: [{ meta_data: holds ? { message_biz_id: "m1" } : {} }] },
  }),
  mail_metadata_has_folder: (holds) => ({
    "mail.v1.userMailboxMessage.batchGet": { messages: [holds ? { folder_id: "INBOX" } : {}] },
  }),
  cross_sheet_formula_is_evaluated: (holds) => ({ "sheets.read_range": createRows([holds ? "7" : "", "7"]) }),
  array_formula_not_blank: (holds) => ({
    "sheets.read_range": createRows(["5"]),
    "sheets.write_range": [{}, { replaced_cells: holds ? 1 : 0 }],
  }),
  mention_in_text_segments: (holds) => ({
    "sheets.v2.values.get": { valueRange: { values: [[[{ type: holds ? "mention" : "text", token: "ou_a" }]]] } },
  }),
  inserted_row_inherits_style: (holds) => ({
    "sheets.read_range": createRows(["2027-03-01"], [holds ? "2025-12-09" : "46000"]),
  }),
  task_search_token_in_query: (holds) => ({
    "task.v2.task.search": [{ items: [{ id: "a" }], has_more: true }, { items: [{ id: holds ? "b" : "a" }] }],
  }),
};

for (const [name, createReplies] of Object.entries(SCRIPTS)) {
  Deno.test(`${name} holds or fails as its replies show`, async () => {
    const { run } = feishuSuite.assumptions.find((assumption) => assumption.name === name);
    for (const holds of [true, false]) assert.equal(await run(createScriptedContext(createReplies(holds))), holds);
  });
}
