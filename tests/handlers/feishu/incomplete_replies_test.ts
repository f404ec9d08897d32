import assert from "node:assert/strict";
import { createBaseFixture, createConnectionFault } from "../../support/bases.ts";
import { createMockedToolkit } from "../../support/mock_routes.ts";
import { connectTestClient, createErrorResponse } from "../../support/sandbox.ts";

const createSuccessResponse = (data) => Response.json({ code: 0, data });

Deno.test("a change of managers that is applied without a list succeeds, and is verified against the chat", async () => {
  for (
    const [tool, managerIds, expectedState] of [
      ["add_managers", ["ou_a"], "done"],
      ["add_managers", [], "partial"],
      ["remove_managers", [], "done"],
      ["remove_managers", ["ou_a"], "partial"],
    ]
  ) {
    const { call, sent } = createMockedToolkit({
      _managers: createErrorResponse(232039),
      "/chats/oc_1": { name: "Team", user_manager_id_list: managerIds },
    });
    assert.equal((await call(`chatgroup.${tool}`, { chat: "oc_1", users: ["ou_a"] })).state, expectedState);
    assert.equal(sent.filter(({ method }) => method === "POST").length, 1);
  }
});

Deno.test("a meeting message is not resent after a server error", async () => {
  const { call, sent } = createMockedToolkit({ "/bots/message": createErrorResponse(1, 500) });
  const { error } = await call("vc.send_message", { meeting: "6911188411934433028", text: "Hello" });
  assert.equal(error.subtype, "outcome_unknown");
  assert.equal(sent.filter(({ method }) => method === "POST").length, 1);
});

/** Returns an interceptor that reports every requested row as forbidden while `isHidden()` is true. */
const hideRows = (isHidden) => ({ pathname }, { body }) =>
  isHidden() && pathname.endsWith("/records/batch_get")
    ? createSuccessResponse({ forbidden_record_ids: JSON.parse(body).record_ids })
    : undefined;

Deno.test("an undo reports a hidden row as skipped, and does not treat it as deleted", async () => {
  for (const tool of ["add_records", "delete_records"]) {
    let isHidden = false;
    const { ok, undo, records, table } = createBaseFixture({ intercept: hideRows(() => isHidden) });
    const args = tool === "add_records"
      ? { records: [{ [table.fields[0].field_name]: "New" }] }
      : { record_ids: [[...records.keys()][0]] };
    const result = await ok(tool, args);
    const rowCount = records.size;
    isHidden = true;
    assert.match((await undo(result)).error.message, /Not restored/);
    assert.equal(records.size, rowCount);
  }
});

Deno.test("a deletion of unknown outcome is not confirmed by a row that is hidden", async () => {
  const fault = { isActive: true, isApplied: false };
  const resetConnection = createConnectionFault("/records/batch_delete", fault);
  const intercept = (...request) => hideRows(() => fault.hasReset)(...request) ?? resetConnection(...request);
  const { call, records } = createBaseFixture({ intercept });
  const args = { record_ids: [[...records.keys()][0]], idempotency_key: "delete-1" };
  await call("delete_records", args);
  fault.isActive = false;
  assert.equal((await call("delete_records", args)).error?.subtype, "outcome_unknown");
});

Deno.test("a record search halves its page while the response is too large, and fails at one row", async () => {
  let maxPageSize = 2;
  const intercept = ({ pathname, searchParams }) =>
    pathname.endsWith("/records/search") && searchParams.get("page_size") > maxPageSize
      ? createErrorResponse(1254030, 200, { msg: "TooLargeResponse" })
      : undefined;
  const { ok, call, records, table } = createBaseFixture({ intercept });
  const { items } = await ok("query_records", { fetch_all: true });
  assert.deepEqual(items.map(({ record_id }) => record_id), [...records.keys()]);
  const { groups } = await ok("aggregate_records", { group_by: [table.fields[3].field_name] });
  assert.equal(groups.reduce((sum, { count }) => sum + count, 0), records.size);
  maxPageSize = 0;
  assert.equal((await call("query_records", {})).error.subtype, "too_large");
});

Deno.test("a slide replacement fails if the response has only failed_part_index", async () => {
  const { call } = createMockedToolkit({
    "/slide/replace": { failed_part_index: 0 },
    "/xml_presentations/sldcnDeck": {
      xml_presentation: { content: '<presentation><slide id="pA"><data/></slide></presentation>' },
    },
  });
  const presentation = "https://example.feishu.cn/slides/sldcnDeck";
  const { error } = await call("slides.replace_slide", { presentation, slide: "pA", xml: "<slide><data/></slide>" });
  assert.match(error.message, /The slide is unchanged/);
});

Deno.test("a user's recursive listing that ends at 1,000 departments has a tip, also across calls", async () => {
  for (
    const [as, total, expectsTip] of [["ou_chenjing", 1000, true], ["ou_chenjing", 999, false], [null, 1000, false]]
  ) {
    const intercept = ({ pathname, searchParams }) => {
      if (!pathname.endsWith("/children")) return;
      const start = Number(searchParams.get("page_token"));
      const end = Math.min(start + Number(searchParams.get("page_size")), total);
      const items = Array.from({ length: end - start }, (_, index) => ({ open_department_id: `od-${start + index}` }));
      return createSuccessResponse({ items, has_more: end < total, page_token: String(end) });
    };
    await using client = await connectTestClient({ as, intercept });
    const ids = new Set();
    let result;
    do {
      const args = { recursive: true, max_items: 170, page_token: result?.data.page_token };
      result = await client.call("contact.list_departments", args);
      for (const { department_id } of result.data.items) ids.add(department_id);
    } while (result.data.has_more);
    assert.deepEqual([ids.size, /some may be missing/.test(result.tips)], [total, expectsTip]);
  }
});

Deno.test("a rule update is partial if Feishu drops a forwarding action that it does not support", async () => {
  for (const [isDropped, expectedState] of [[false, "done"], [true, "partial"]]) {
    const condition = { match_type: 1, items: [{ type: 1, operator: 1, input: "a" }] };
    const rule = { id: "1", name: "Old", condition, action: { items: [{ type: 12, input: "bo@example.com" }] } };
    const { call } = createMockedToolkit({
      "/rules": () => ({ items: [rule] }),
      "/rules/1": () => isDropped ? (rule.action.items = [], {}) : {},
    });
    assert.equal((await call("mail.update_rule", { rule: "Old", name: "New" })).state, expectedState);
  }
});

Deno.test("a company signature shows the user's values in place of its variables", async () => {
  const createVariable = (id, type = "text") =>
    `<span data-variable-meta-props='${JSON.stringify({ id, type })}'>{text}</span>`;
  const team = '<span data-variable-meta-props="{&quot;id&quot;:&quot;B-TEAM&quot;}">{text}</span>';
  const content = `${createVariable("B-NAME")}, ${team}${createVariable("B-LOGO", "image")}, ${
    createVariable("B-TEL")
  }`;
  const user_fields = { "B-NAME": { default_val: "Mei" }, "B-TEAM": { default_val: "R&D <core>" } };
  const { call } = createMockedToolkit({ "/signatures": { signatures: [{ id: "s1", content, user_fields }] } });
  assert.equal((await call("mail.list_signatures", {})).data.items[0].text, "Mei, R&D <core>, {B-TEL}");
});
