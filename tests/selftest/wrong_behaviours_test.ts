import assert from "node:assert/strict";
import { createErrorResponse, editReplies, runOnSandbox, selectScenarios } from "./support.ts";

const createSuccessResponse = (data = {}) => Response.json({ code: 0, data });

const rejectRequests = (route, code) => (request) => route.test(request.route) ? createErrorResponse(code) : undefined;

/** Returns an `intercept` function that removes the idempotency key `name` from every request. */
const removeKey = (name) => ({ url, body }, forward) => {
  if (!url.searchParams.has(name) && !body?.[name]) return;
  url.searchParams.delete(name);
  return forward({ url, body: { ...body, [name]: undefined } });
};

const BLOCK_LIST_ROUTE = /^GET \/docx\/.*\/blocks$/;

/** Each row has a wrong behaviour, the one check that must fail, the fault, and the tools that discovery needs. */
const WRONG_BEHAVIOURS = [
  [
    "a chat has no id",
    "im.list_chats",
    editReplies(/^GET \/im\/v1\/chats$/, ({ items }) => delete items[0].chat_id),
  ],
  [
    "a chat's name is a number",
    "im.list_chats",
    editReplies(/^GET \/im\/v1\/chats$/, ({ items }) => items[0].name = 1),
  ],
  [
    "a list is an object",
    "wiki.list_spaces",
    editReplies(/^GET \/wiki\/v2\/spaces$/, (data) => data.items = { ...data.items }),
  ],
  [
    "the id of every view is renamed",
    "bitable.list_views",
    editReplies(/\/views$/, ({ items }) => items.forEach((view) => delete Object.assign(view, { id: "a" }).view_id)),
    ["drive.list_files", "bitable.list_tables"],
  ],
  ["a request is rejected", "drive.list_files", rejectRequests(/^GET \/drive\/v1\/files$/, 1061002)],
  [
    "a search for a name finds nobody",
    "people_search_finds_name",
    editReplies(/search\/v1\/user|employees\/search/, (data) => Object.assign(data, { users: [], employees: [] })),
    ["contact.get_user"],
  ],
  [
    "an unknown room is free",
    "unknown_room_is_not_free",
    ({ route }) => route.includes("/meeting_room/") ? createSuccessResponse({ free_busy: {} }) : undefined,
  ],
  [
    "a text replacement is acknowledged and not applied",
    "edit_document",
    ({ route }) => route.endsWith("/blocks/batch_update") ? createSuccessResponse() : undefined,
  ],
  [
    "a new table cell has no paragraph",
    "new_cell_has_blank_paragraph",
    editReplies(BLOCK_LIST_ROUTE, ({ items }) => items.forEach((block) => block.table_cell && delete block.children)),
  ],
  [
    "an error has a code that no table lists",
    "errors_match_their_tables",
    ({ route }) => route.includes("/chats/oc_000") ? Response.json({ code: 7, msg: "" }) : undefined,
  ],
  [
    "a search of cells ignores case",
    "find_cells_is_case_sensitive",
    editReplies(/\/find$/, ({ find_result }) => find_result.matched_cells = ["A1", "A2"]),
  ],
  [
    "new records come first",
    "new_records_are_last",
    editReplies(/records\/search$/, ({ items }) => items.reverse()),
  ],
  [
    "a negation omits empty cells",
    "negation_selects_empty_cells",
    editReplies(/records\/search$/, (data) => delete data.items),
  ],
  ["a card's own content is rejected", "card_content_can_be_resent", rejectRequests(/^PATCH \/im\//, 230001)],
  [
    "a group has no mode",
    "member_sees_chat_mode",
    editReplies(/^GET \/im\/v1\/chats\/oc_\w+$/, (chat) => delete chat.chat_mode && delete chat.moderation_permission),
  ],
  ["a message's key is ignored", "message_key_replays", removeKey("uuid")],
  ["a task's key is ignored", "task_key_replays", removeKey("client_token")],
  ["an event's key is ignored", "event_key_replays", removeKey("idempotency_key")],
  ["a block's key is ignored", "block_key_replays", removeKey("client_token")],
  ["a record's key is ignored", "record_key_prevents_duplicate", removeKey("client_token")],
  [
    "filter children after the tenth are ignored",
    "filter_children_limit",
    ({ body }, forward) =>
      body?.filter?.children &&
      forward({ body: { filter: { ...body.filter, children: body.filter.children.slice(0, 10) } } }),
  ],
  ["a formula field is rejected", "formula_field_is_accepted", rejectRequests(/^POST .*\/fields$/, 1254001)],
  [
    "an e-mail field becomes a text field",
    "email_field_is_accepted",
    ({ body }, forward) => body?.ui_type === "Email" ? forward({ body: { ...body, ui_type: "Text" } }) : undefined,
  ],
  [
    "the deletion of an occurrence is acknowledged and not applied",
    "count_includes_cancelled",
    ({ route }) => /^DELETE .*\/events\/.*_\d{10}$/.test(route) ? createSuccessResponse() : undefined,
  ],
  [
    "an empty description is ignored",
    "empty_description_clears",
    ({ body }) => body?.description === "" ? createSuccessResponse() : undefined,
  ],
  [
    "a cross-sheet formula is returned as blank",
    "cross_sheet_formula_not_blank",
    editReplies(/^GET .*\/values\//, ({ valueRange }) => valueRange.values = [[null]]),
  ],
  [
    "an attendee's patch is echoed and not applied",
    "attendee_patch_is_visible",
    ({ route, body }) => route.startsWith("PATCH /calendar/") ? createSuccessResponse({ event: body }) : undefined,
  ],
];

for (const [behaviour, name, intercept, discoveryTools = []] of WRONG_BEHAVIOURS) {
  Deno.test(`${name} fails if ${behaviour}`, async () => {
    const tools = [name.includes(".") ? name : "im.list_chats", ...discoveryTools];
    const options = { write: true, app: { tools }, suite: selectScenarios(name) };
    const { failedNames, report, summary } = await runOnSandbox({ ...options, intercept });
    assert.deepEqual(failedNames, [name]);
    assert.deepEqual([report.status, report.leftoverCount], ["failed", 0]);
    assert.match(summary, new RegExp(`^FAIL  \\w+ ${name}`, "m"));
  });
}

/** Returns an `intercept` function that acknowledges some requests without sending them, and edits replies. */
const simulateFeature = (isAcknowledged, replyRoute, edit) => (request, forward) =>
  isAcknowledged(request) ? createSuccessResponse() : editReplies(replyRoute, edit)(request, forward);

const appendPost = (content) =>
  editReplies(/^GET \/im\/v1\/messages$/, ({ items }) => {
    items.push({ ...items[0], message_id: "om_post", msg_type: "post", body: { content: JSON.stringify(content) } });
  });

/** The sandbox has no data for these. Each function simulates a tenant on which the assumption `holds`, or does not. */
const SIMULATED_TENANTS = {
  sheet_merge_indexes_inclusive: (holds) =>
    simulateFeature(({ route }) => route.endsWith("/merge_cells"), /\/sheets\/query$/, ({ sheets }) => {
      const endIndex = holds ? 1 : 2;
      sheets[0].merges = [{
        start_row_index: 0,
        start_column_index: 0,
        end_row_index: endIndex,
        end_column_index: endIndex,
      }];
    }),
  merges_shift_with_rows: (holds) =>
    simulateFeature(({ body }) => body?.requests?.[0].merge_table_cells, BLOCK_LIST_ROUTE, ({ items }) => {
      items.find(({ table }) => table).table.property.merge_info = Array.from(
        { length: 6 },
        (_, index) => ({ row_span: 1, col_span: index === (holds ? 4 : 2) ? 2 : 1 }),
      );
    }),
  mermaid_source_in_record_data: (holds) =>
    editReplies(BLOCK_LIST_ROUTE, ({ items }) => {
      const record = JSON.stringify({ [holds ? "data" : "source"]: "graph TD; A --> B" });
      items.push({ block_id: "widget", block_type: 40, add_ons: { component_type_id: "diagram", record } });
    }),
  post_files: (holds) => appendPost({ content: [], files: [{ [holds ? "file_key" : "key"]: "a", file_name: "a" }] }),
  post_content_v2: (holds) =>
    editReplies(/^GET \/im\/v1\/messages\/\w+$/, ({ items: [{ body }] }) => {
      const [title] = /selftest \w+/.exec(body.content) ?? [];
      body.content = JSON.stringify({ content_v2: [[{ tag: "md", text: holds ? `**${title}**` : title }]] });
    }),
};

for (const [name, createIntercept] of Object.entries(SIMULATED_TENANTS)) {
  Deno.test(`${name} is decided both ways`, async () => {
    const app = { tools: ["search.find_documents", "docx.read_document", "im.list_chats", "im.list_messages"] };
    for (const [holds, outcome] of [[true, "holds"], [false, "fails"]]) {
      const intercept = createIntercept(holds);
      const { findCheck } = await runOnSandbox({ write: true, app, suite: selectScenarios(name), intercept });
      assert.equal(findCheck(name).outcome, outcome);
    }
  });
}

Deno.test("an informational assumption is decided both ways, and does not fail the run", async () => {
  const name = "until_removes_exceptions";
  for (const [holds, outcome] of [[true, "holds"], [false, "fails"]]) {
    let isSeriesEnded = false;
    const intercept = (request, forward) => {
      if (request.body?.recurrence?.includes("UNTIL")) {
        isSeriesEnded = true;
        return createSuccessResponse();
      }
      return editReplies(/instance_view$/, (data) => holds && isSeriesEnded && delete data.items)(request, forward);
    };
    const options = { write: true, app: { tools: ["im.list_chats"] }, suite: selectScenarios(name), intercept };
    const { findCheck, report } = await runOnSandbox(options);
    assert.deepEqual([findCheck(name).outcome, report.status], [outcome, "passed"]);
  }
});

Deno.test("an unconfirmed endpoint fails if it is rejected, and is undecided if it lacks a scope", async () => {
  const name = "task.v2.task.search";
  for (const [code, outcome] of [[undefined, "holds"], [1470400, "fails"], [99991679, "undecided"]]) {
    const intercept = code && rejectRequests(/tasks\/search$/, code);
    const options = { app: { tools: ["task.search_tasks"] }, suite: selectScenarios(name), intercept };
    assert.equal((await runOnSandbox(options)).findCheck(name).outcome, outcome);
  }
});
