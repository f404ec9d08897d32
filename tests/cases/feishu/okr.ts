const createRichText = (...lines) => ({
  blocks: lines.map((text) => ({
    block_element_type: "paragraph",
    paragraph: { elements: [{ paragraph_element_type: "textRun", text_run: { text } }] },
  })),
});
const createPage = (...items) => ({ items, has_more: false });

const ANN = { id: "ou_a", name: "Ann" };
const BY_ANN = { owner_type: "user", user_id: "ou_a" };
const QUARTER = { start: "2027-01-01T00:00:00+08:00", end: "2027-03-31T23:59:59+08:00" };
const CYCLE = { id: "7000000001", start_time: "1798732800000", end_time: "1806508799000", cycle_status: 1, score: 0.6 };
const createListCyclesStep = (
  pageSize,
) => [`GET /okr/v2/cycles?user_id=ou_a&page_size=${pageSize}`, { items: [CYCLE] }];
const OBJECTIVE = { id: "11", owner: BY_ANN, cycle_id: "7000000001", content: createRichText("Grow"), weight: 0.5 };
const EXPECTED_OBJECTIVE = { objective_id: "11", text: "Grow", weight: 0.5 };
const KEY_RESULT = { id: "21", owner: BY_ANN, objective_id: "11", content: createRichText("Sign 10"), score: 0.3 };
const EXPECTED_KEY_RESULT = { key_result_id: "21", text: "Sign 10", score: 0.3 };
const INDICATOR = {
  id: "31",
  start_value: 0,
  current_value: 40,
  target_value: 100,
  indicator_status: 1,
  unit: { unit_type: 0, unit_value: "PERCENT" },
};
const EXPECTED_INDICATOR = { start: 0, current: 40, target: 100, unit: "percent", status: "at_risk" };
const PROGRESS = {
  items: [{ id: "41", owner: BY_ANN, content: createRichText("Signed 4"), progress_rate: { progress_percent: 40 } }],
};
const EXPECTED_PROGRESS = createPage({ progress_id: "41", text: "Signed 4", percent: 40, author: ANN });
const GET_OBJECTIVE = ["GET /okr/v2/objectives/11", { objective: OBJECTIVE }];
const GET_KEY_RESULT = ["GET /okr/v2/key_results/21", { key_result: KEY_RESULT }];
const LIST_KEY_RESULTS = ["GET /okr/v2/objectives/11/key_results?page_size=100", { items: [KEY_RESULT] }];
const GET_KEY_RESULT_INDICATOR = ["GET /okr/v2/key_results/21/indicators", {
  indicator: { id: "31", current_value_calculate_type: 2, status_calculate_type: 0 },
}];
const GET_OBJECTIVE_INDICATOR = ["GET /okr/v2/objectives/11/indicators", {
  indicator: { id: "31", current_value_calculate_type: 1, status_calculate_type: 1 },
}];

export const cases = [{
  tool: "okr.list_cycles",
  args: { user: "ou_a" },
  expectedRequests: [createListCyclesStep(50)],
  expectedResult: createPage({ cycle_id: "7000000001", ...QUARTER, status: "active", score: 0.6 }),
  invalidInput: [{ user: null }, /"me" cannot be resolved/],
}, {
  tool: "okr.list_periods",
  args: {},
  expectedRequests: [["GET /okr/v1/periods?page_size=10", {
    items: [{
      id: "1",
      zh_name: "一季度",
      status: 0,
      period_start_time: CYCLE.start_time,
      period_end_time: CYCLE.end_time,
    }],
  }]],
  expectedResult: createPage({ period_id: "1", name: "一季度", ...QUARTER, status: "active" }),
  invalidInput: [{ user: "ou_a" }, /not a parameter/],
}, {
  tool: "okr.list_categories",
  args: {},
  expectedRequests: [["GET /okr/v2/categories?page_size=50", {
    items: [{ id: "2", name: { zh: "承诺" }, category_type: "team", enabled: true, color: "blue" }],
  }]],
  expectedResult: createPage({ category_id: "2", name: "承诺", type: "team", enabled: true }),
  invalidInput: [{ fetch_all: "maybe" }, /true or false/],
}, {
  tool: "okr.list_objectives",
  args: { user: "ou_a" },
  expectedRequests: [
    createListCyclesStep(100),
    ["GET /okr/v2/cycles/7000000001/objectives?page_size=50", { items: [OBJECTIVE] }],
    ["GET /okr/v2/objectives/11/key_results?page_size=100", { items: [KEY_RESULT] }],
  ],
  expectedResult: createPage({ ...EXPECTED_OBJECTIVE, key_results: [EXPECTED_KEY_RESULT] }),
  invalidInput: [{ cycle: "2027-04-01" }, /no OKR cycle on 2027-04-01/],
}, {
  tool: "okr.get_objective",
  args: { objective: "11" },
  expectedRequests: [["GET /okr/v2/objectives/11", {
    objective: {
      ...OBJECTIVE,
      notes: {
        blocks: [
          {
            paragraph: {
              style: { list: { list_type: "bullet", indent_level: 1 } },
              elements: [{ mention: { user_id: "ou_b" } }, { text_run: { text: " owns " } }, {
                docs_link: { title: "Plan", url: "https://example.feishu.cn/docx/Qx7" },
              }],
            },
          },
          { gallery: { images: [{ file_token: "f1" }] } },
          {
            paragraph: {
              style: { list: { list_type: "number", number: 2 } },
              elements: [{ paragraph_element_type: "novel" }],
            },
          },
        ],
      },
    },
  }]],
  expectedResult: {
    ...EXPECTED_OBJECTIVE,
    notes: "  - @Bo owns [Plan](https://example.feishu.cn/docx/Qx7)\n[image]\n2. [unknown element]",
    owner: ANN,
    cycle_id: "7000000001",
  },
  invalidInput: [{ objective: "" }, /objective is required/],
}, {
  tool: "okr.create_objective",
  args: { cycle: "7000000001", text: "Grow", notes: "One\r\nTwo", deadline: "2027-03-31", weight: 0.5, category: "2" },
  expectedRequests: [["POST /okr/v2/cycles/7000000001/objectives", {
    content: createRichText("Grow"),
    notes: createRichText("One", "Two"),
    deadline: "1806508799999",
    weight: 0.5,
    category_id: "2",
  }, { objective_id: "11" }]],
  expectedResult: { objective_id: "11" },
  invalidInput: [{ weight: 50 }, /at most 1/],
}, {
  tool: "okr.update_objective",
  args: { objective: "11", text: "Grow" },
  expectedRequests: [GET_OBJECTIVE, GET_OBJECTIVE, [
    "PATCH /okr/v2/objectives/11",
    { content: createRichText("Grow") },
    { objective: OBJECTIVE },
  ]],
  expectedResult: EXPECTED_OBJECTIVE,
  invalidInput: [{ text: null }, /at least one of/],
}, {
  tool: "okr.delete_objective",
  args: { objective: "11" },
  expectedRequests: [
    ["GET /okr/v2/objectives/11", { objective: OBJECTIVE }],
    GET_OBJECTIVE,
    LIST_KEY_RESULTS,
    GET_OBJECTIVE,
    LIST_KEY_RESULTS,
    ["DELETE /okr/v2/objectives/11", {
      objective_id: "11",
    }],
  ],
  expectedResult: { done: true },
  invalidInput: [{ objective: "Grow" }, /not an OKR id/],
}, {
  tool: "okr.list_alignments",
  args: { objective: "11" },
  expectedRequests: [["GET /okr/v2/objectives/11/alignments?page_size=50", {
    items: [{ id: "51", from_entity_id: "11", from_owner: BY_ANN, to_entity_id: "12", to_owner: { user_id: "ou_b" } }],
  }]],
  expectedResult: createPage({
    alignment_id: "51",
    from_objective_id: "11",
    from_owner: ANN,
    to_objective_id: "12",
    to_owner: { id: "ou_b", name: "Bo" },
  }),
  invalidInput: [{ objective: null }, /objective is required/],
}, {
  tool: "okr.add_alignment",
  args: { objective: "11", to: "12" },
  expectedRequests: [["POST /okr/v2/objectives/11/alignments", { to_entity_type: 2, to_entity_id: "12" }, {
    alignment_id: "51",
  }]],
  expectedResult: { alignment_id: "51" },
  invalidInput: [{ to: "ou_b" }, /not an OKR id/],
}, {
  tool: "okr.remove_alignment",
  args: { alignment: "51" },
  expectedRequests: [["DELETE /okr/v2/alignments/51", { alignment_id: "51" }]],
  expectedResult: { done: true },
  invalidInput: [{ alignment: "" }, /alignment is required/],
}, {
  tool: "okr.list_key_results",
  args: { objective: "11" },
  expectedRequests: [["GET /okr/v2/objectives/11/key_results?page_size=50", { items: [KEY_RESULT] }]],
  expectedResult: createPage(EXPECTED_KEY_RESULT),
  invalidInput: [{ objective: "" }, /objective is required/],
}, {
  tool: "okr.get_key_result",
  args: { key_result: "21" },
  expectedRequests: [["GET /okr/v2/key_results/21", { key_result: KEY_RESULT }]],
  expectedResult: { ...EXPECTED_KEY_RESULT, owner: ANN, objective_id: "11" },
  invalidInput: [{ key_result: "" }, /key_result is required/],
}, {
  tool: "okr.create_key_result",
  args: { objective: "11", text: "Sign 10", deadline: "2027-03-31" },
  expectedRequests: [[
    "POST /okr/v2/objectives/11/key_results",
    { content: createRichText("Sign 10"), deadline: "1806508799999" },
    {
      key_result_id: "21",
    },
  ]],
  expectedResult: { key_result_id: "21" },
  invalidInput: [{ text: " " }, /text is required/],
}, {
  tool: "okr.update_key_result",
  args: { key_result: "21", score: 0.3 },
  expectedRequests: [GET_KEY_RESULT, GET_KEY_RESULT, ["PATCH /okr/v2/key_results/21", { score: 0.3 }, {
    key_result: KEY_RESULT,
  }]],
  expectedResult: EXPECTED_KEY_RESULT,
  invalidInput: [{ score: 7 }, /at most 1/],
}, {
  tool: "okr.delete_key_result",
  args: { key_result: "21" },
  expectedRequests: [GET_KEY_RESULT, GET_KEY_RESULT, ["GET /okr/v2/key_results/21", { key_result: KEY_RESULT }], [
    "DELETE /okr/v2/key_results/21",
    {
      key_result_id: "21",
    },
  ]],
  expectedResult: { done: true },
  invalidInput: [{ key_result: "KR1" }, /not an OKR id/],
}, {
  tool: "okr.get_indicator",
  args: { objective: "11" },
  expectedRequests: [["GET /okr/v2/objectives/11/indicators", { indicator: INDICATOR }]],
  expectedResult: EXPECTED_INDICATOR,
  invalidInput: [{ key_result: "21" }, /exactly one of/],
}, {
  tool: "okr.update_indicator",
  args: { key_result: "21", current: 40, unit: "%", status: "at_risk" },
  expectedRequests: [
    GET_KEY_RESULT_INDICATOR,
    GET_KEY_RESULT_INDICATOR,
    ["PATCH /okr/v2/indicators/31", {
      current_value: 40,
      current_value_calculate_type: 0,
      unit: { unit_type: 0, unit_value: "PERCENT" },
      indicator_status: 1,
    }, { indicator: INDICATOR }],
  ],
  expectedResult: EXPECTED_INDICATOR,
  invalidInput: [{ unit: "customers" }, /at most 5 characters/],
}, {
  tool: "okr.update_indicator",
  when: "with a custom unit, and keeps automatic calculation",
  args: { objective: "11", target: 10, unit: "家" },
  expectedRequests: [
    GET_OBJECTIVE_INDICATOR,
    GET_OBJECTIVE_INDICATOR,
    ["PATCH /okr/v2/indicators/31", { target_value: 10, unit: { unit_type: 1, unit_value: "家" } }, {
      indicator: { target_value: 10, unit: { unit_value: "家" } },
    }],
  ],
  expectedResult: { target: 10, unit: "家" },
}, {
  tool: "okr.list_progress",
  args: { objective: "11" },
  expectedRequests: [["GET /okr/v2/objectives/11/progresses?page_size=50", PROGRESS]],
  expectedResult: EXPECTED_PROGRESS,
  invalidInput: [{ objective: null }, /exactly one of/],
}, {
  tool: "okr.list_progress",
  when: "for a key result",
  args: { key_result: "21" },
  expectedRequests: [["GET /okr/v2/key_results/21/progresses?page_size=50", PROGRESS]],
  expectedResult: EXPECTED_PROGRESS,
}, {
  tool: "okr.add_progress",
  args: { key_result: "21", text: "Signed 4", source_url: "https://example.feishu.cn/docx/Qx7" },
  expectedRequests: [["POST /okr/v1/progress_records", {
    target_id: "21",
    target_type: 3,
    content: {
      blocks: [{ type: "paragraph", paragraph: { elements: [{ type: "textRun", textRun: { text: "Signed 4" } }] } }],
    },
    source_url: "https://example.feishu.cn/docx/Qx7",
    source_title: "Source",
  }, { progress_id: "41" }]],
  expectedResult: { progress_id: "41" },
  invalidInput: [{ source_url: "weekly report" }, /source_url is not an HTTP\(S\) URL/],
}];
