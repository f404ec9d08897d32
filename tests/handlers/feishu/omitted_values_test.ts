import assert from "node:assert/strict";
import { createMockedToolkit } from "../../support/mock_routes.ts";
import { createErrorResponse } from "../../support/sandbox.ts";

const TENANT_KEY = "1a2b3c4d5e6f7a8b";
const RULE = {
  rule_id: "5",
  subjects: { open_user_ids: ["ou_a"], open_department_ids: ["od-1"] },
  objects: { open_group_ids: ["og-9"] },
};
const LINKED_ENTITY = {
  main_keys: [{ key: "ARR" }],
  description: "Revenue & fees, see policy\nOwner: Finance",
  rich_text: '<p><span>Revenue &amp; fees, see </span><a href="https://example.com/p">policy</a></p>' +
    "<p><b>Owner: </b><span>Finance</span></p>",
  outer_info: { provider: "crm", outer_id: "7" },
};

/** Calls `tool`, and returns its result with the body of its write request, if it sent one. */
async function callAndCaptureWrite(routes, tool, args) {
  const { call, sent, questions } = createMockedToolkit(routes, { as: tool.startsWith("spark") ? "user" : "tenant" });
  const result = await call(tool, args);
  return { ...result, body: sent.find(({ method }) => method !== "GET")?.body, question: questions[0] };
}

const updateRule = (args, rules = { items: [RULE] }) =>
  callAndCaptureWrite({ "/collaboration_rules": rules }, "trustparty.update_rule", {
    tenant: TENANT_KEY,
    rule: "5",
    ...args,
  });

const editEntity = (tool, args) =>
  callAndCaptureWrite({ "/enterprise_1": { entity: LINKED_ENTITY } }, tool, { entity: "enterprise_1", ...args });

const setVisibility = (current, args) =>
  callAndCaptureWrite({ "/access-scope": current }, "spark.set_app_visibility", { app: "app_1", ...args });

Deno.test("update_rule keeps the omitted lists and the omitted side", async () => {
  const { body, question } = await updateRule({ our_users: ["ou_b"] });
  assert.deepEqual(body, { subjects: { ...RULE.subjects, open_user_ids: ["ou_b"] }, objects: RULE.objects });
  assert.match(question, /Our side afterwards \(2\): Bo, od-1.*Their side afterwards \(IDs\): og-9/s);
});

Deno.test("update_rule empties the omitted lists of only the given side, on request or for everyone", async () => {
  assert.deepEqual((await updateRule({ our_users: ["ou_b"], discard_omitted: true })).body, {
    subjects: { open_user_ids: ["ou_b"] },
    objects: RULE.objects,
  });
  assert.deepEqual((await updateRule({ our_departments: ["0"] })).body.subjects, { open_department_ids: ["0"] });
});

Deno.test("update_rule refuses to overwrite lists that it cannot read, and names them", async () => {
  const args = { our_users: ["ou_b"], their_users: ["ou_x"] };
  const invalidSide = { items: [{ rule_id: "5", subjects: RULE.subjects, object_is_valid: false }] };
  const cases = [
    [invalidSide, ["their_departments", "their_groups"]],
    [createErrorResponse(99991672), ["our_departments", "our_groups"]],
  ];
  for (const [rules, expectedNames] of cases) {
    const { error, body } = await updateRule(args, rules);
    assert.deepEqual([error.would_lose, body], [expectedNames, undefined]);
    assert.deepEqual((await updateRule({ ...args, discard_omitted: true }, rules)).body.objects, {
      open_user_ids: ["ou_x"],
    });
  }
  const { error } = await updateRule({ our_users: ["ou_b"], discard_omitted: true }, invalidSide);
  assert.match(error.message, /their side of the rule, so it cannot be kept/);
});

Deno.test("a rule that does not exist, or a side that the API rejects, is refused before approval", async () => {
  const ruleForEveryone = { items: [{ ...RULE, subjects: { open_department_ids: ["0"] } }] };
  const cases = [
    [await updateRule({ rule: "6", our_users: ["ou_b"] }), /no rule 6/],
    [await updateRule({ our_users: ["ou_b"] }, ruleForEveryone), /0 \(everyone\), which cannot be combined/],
    [await updateRule({ their_users: Array.from({ length: 99 }, (_, index) => `ou_${index}`) }), /100 ids in total/],
    [
      await callAndCaptureWrite({}, "trustparty.create_rule", {
        tenant: TENANT_KEY,
        our_users: ["ou_a"],
        their_departments: ["0", "od-2"],
      }),
      /their_departments has 0/,
    ],
  ];
  for (const [{ error, question }, expectedMessage] of cases) {
    assert.match(error.message, expectedMessage);
    assert.equal(question, undefined);
  }
});

Deno.test("update_draft names the omitted fields that it would lose, and sends nothing", async () => {
  const newEntryDraft = { draft: "8", name: "ARR", definition: "New" };
  const refused = await callAndCaptureWrite({}, "lingo.update_draft", newEntryDraft);
  assert.deepEqual([refused.error.would_lose, refused.body], [["entity", "aliases", "classifications"], undefined]);
  const { error } = await editEntity("lingo.update_draft", { draft: "8", aliases: ["A"] });
  assert.deepEqual(error.would_lose, ["name", "definition", "classifications"]);
  const allFields = { ...newEntryDraft, definition: LINKED_ENTITY.description, aliases: ["A"], classifications: ["1"] };
  assert.equal((await editEntity("lingo.update_draft", allFields)).body.rich_text, LINKED_ENTITY.rich_text);
});

Deno.test("an edited definition keeps the links and styles around the edit", async () => {
  const cases = [
    ["Finance", "Sales <EU>", "Finance", "Sales &#60;EU&#62;"],
    ["see policy", "see the policy", "&amp; fees, see ", "&#38; fees, see the "],
    ["policy", "rules", ">policy<", ">rules<"],
    ["Owner: ", "Owner: Group ", "Finance", "Group Finance"],
    ["policy", "policy", "", ""],
  ];
  for (const [oldText, newText, oldHtml, newHtml] of cases) {
    const definition = LINKED_ENTITY.description.replace(oldText, newText);
    const { body } = await editEntity("lingo.update_entity", { definition });
    assert.equal(body.rich_text, LINKED_ENTITY.rich_text.replace(oldHtml, newHtml));
  }
});

Deno.test("a definition that cannot keep its formatting is refused, unless discard_formatting is set", async () => {
  const definitions = ["Yearly revenue.", `${LINKED_ENTITY.description}\nNew line`];
  for (const [tool, definition] of [["lingo.update_entity", definitions[0]], ["lingo.create_draft", definitions[1]]]) {
    const refused = await editEntity(tool, { definition });
    assert.deepEqual([refused.error.would_lose, refused.body], [["links", "bold text"], undefined]);
    const { body } = await editEntity(tool, { definition, discard_formatting: true });
    assert.deepEqual([body.description, body.rich_text], [definition, undefined]);
  }
});

Deno.test("a draft for an entry keeps the entry's link to an external system", async () => {
  assert.deepEqual((await editEntity("lingo.create_draft", { name: "A" })).body.outer_info, LINKED_ENTITY.outer_info);
});

Deno.test("set_app_visibility names the lists that it would empty, and keeps require_login", async () => {
  const current = { scope: "Range", users: ["ou_a"], departments: ["od-1"] };
  const args = { audience: "selected", users: ["ou_b"] };
  const refused = await setVisibility(current, args);
  assert.deepEqual([refused.error.would_lose, refused.body], [["departments"], undefined]);
  assert.deepEqual((await setVisibility(current, { ...args, discard_omitted: true })).body, {
    scope: "Range",
    users: ["ou_b"],
  });
  const { body } = await setVisibility({ scope: "All", require_login: false }, { audience: "public" });
  assert.equal(body.require_login, false);
});
