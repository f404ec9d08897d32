const createTerm = (key, allowHighlight = true) => ({
  key,
  display_status: { allow_highlight: allowHighlight, allow_search: true },
});

const UNCHANGED_FIELDS = {
  main_keys: [createTerm("ARR", false)],
  aliases: [createTerm("年收入")],
  related_meta: { users: [{ id: "ou_a" }], links: [{ title: "Wiki", url: "https://example.com" }] },
};
const ENTITY = {
  id: "enterprise_1",
  ...UNCHANGED_FIELDS,
  description: "Old",
  rich_text: "<p>Old</p>",
  update_time: "1772413200",
};
const EXPECTED_ENTITY = { entity_id: "enterprise_1", names: ["ARR"], aliases: ["年收入"], definition: "Old" };
const GET_ENTITY = ["GET /lingo/v1/entities/enterprise_1", { entity: ENTITY }];
const REPOS = ["GET /lingo/v1/repos", { items: [{ id: "5", name: "Sales" }] }];
const createMatchStep = (
  ...ids
) => ["POST /lingo/v1/entities/match", { word: "ARR" }, { results: ids.map((entity_id) => ({ entity_id })) }];
const INVALID_MAX_ITEMS = [{ max_items: 0 }, /at least 1/];

export const cases = [{
  tool: "lingo.list_repos",
  args: {},
  expectedRequests: [REPOS],
  expectedResult: { items: [{ repo_id: "5", name: "Sales" }], has_more: false },
  invalidInput: INVALID_MAX_ITEMS,
}, {
  tool: "lingo.list_classifications",
  args: { repo: "Sales" },
  expectedRequests: [REPOS, ["GET /lingo/v1/classifications?repo_id=5&page_size=50", {
    items: [{ id: "2", name: "KPI", father_id: "1" }],
  }]],
  expectedResult: { items: [{ classification_id: "2", name: "KPI", parent_id: "1" }], has_more: false },
  invalidInput: [{ repo: "Sale" }, /no glossary "Sale"/],
}, {
  tool: "lingo.list_entities",
  args: {},
  expectedRequests: [["GET /lingo/v1/entities?page_size=50", { entities: [ENTITY] }]],
  expectedResult: { items: [EXPECTED_ENTITY], has_more: false },
  invalidInput: INVALID_MAX_ITEMS,
}, {
  tool: "lingo.search_entities",
  args: { query: "收入" },
  expectedRequests: [["POST /lingo/v1/entities/search?page_size=50", { query: "收入" }, { entities: [ENTITY] }]],
  expectedResult: { items: [EXPECTED_ENTITY], has_more: false },
  invalidInput: [{ query: "x".repeat(101) }, /at most 100/],
}, {
  tool: "lingo.match_entities",
  args: { word: "ARR" },
  expectedRequests: [createMatchStep("enterprise_1", "enterprise_1"), GET_ENTITY],
  expectedResult: { items: [EXPECTED_ENTITY], has_more: false },
  invalidInput: [{ word: " " }, /word is required/],
}, {
  tool: "lingo.get_entity",
  args: { entity: "ARR" },
  expectedRequests: [createMatchStep("enterprise_1"), GET_ENTITY],
  expectedResult: {
    ...EXPECTED_ENTITY,
    contacts: [{ id: "ou_a", name: "Ann" }],
    links: [{ title: "Wiki", url: "https://example.com" }],
    updated: "2026-03-02T09:00:00+08:00",
  },
  invalidInput: [{ entity: "" }, /entity is required/],
}, {
  tool: "lingo.create_entity",
  args: { name: "ARR", definition: "New", aliases: ["年收入"], classifications: ["2"] },
  expectedRequests: [["POST /lingo/v1/entities", {
    main_keys: [createTerm("ARR")],
    aliases: [createTerm("年收入")],
    description: "New",
    related_meta: { classifications: [{ id: "2" }] },
  }, { entity: { id: "enterprise_1" } }]],
  expectedResult: { entity_id: "enterprise_1" },
  invalidInput: [{ definition: "" }, /definition is required/],
}, {
  tool: "lingo.update_entity",
  args: { entity: "enterprise_1", definition: "New" },
  expectedRequests: [GET_ENTITY, GET_ENTITY, GET_ENTITY, ["PUT /lingo/v1/entities/enterprise_1", {
    ...UNCHANGED_FIELDS,
    description: "New",
  }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ definition: null }, /at least one of/],
}, {
  tool: "lingo.delete_entity",
  args: { entity: "enterprise_1" },
  expectedRequests: [GET_ENTITY, GET_ENTITY, GET_ENTITY, ["DELETE /lingo/v1/entities/enterprise_1", {}]],
  expectedResult: { done: true },
  invalidInput: [{ entity: "MRR" }, /No entry is named "MRR"/],
}, {
  tool: "lingo.create_draft",
  args: { entity: "enterprise_1", name: "Arr" },
  expectedRequests: [GET_ENTITY, ["POST /lingo/v1/drafts", {
    id: "enterprise_1",
    ...UNCHANGED_FIELDS,
    main_keys: [createTerm("Arr", false)],
    description: "Old",
    rich_text: "<p>Old</p>",
  }, { draft: { draft_id: "8" } }]],
  expectedResult: { draft_id: "8" },
  invalidInput: [{ entity: null }, /needs a name and a definition/],
}, {
  tool: "lingo.update_draft",
  args: { draft: "8", name: "ARR", definition: "New", discard_omitted: true },
  expectedRequests: [["PUT /lingo/v1/drafts/8", { main_keys: [createTerm("ARR")], description: "New" }, {}]],
  expectedResult: { done: true },
  invalidInput: [{ name: null }, /needs a name and a definition/],
}];
