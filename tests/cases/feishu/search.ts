const URL = "https://example.feishu.cn/wiki/wik1";

export const cases = [{
  tool: "search.find_documents",
  as: "user",
  args: { query: "报销" },
  expectedRequests: [["POST /search/v2/doc_wiki/search", {
    query: "报销",
    doc_filter: {},
    wiki_filter: {},
    page_size: 20,
  }, {
    total: 1,
    has_more: false,
    res_units: [{
      title_highlighted: "差旅<h>报销</h>标准",
      summary_highlighted: "住宿 < 500 元可<hb>报销</hb>",
      entity_type: "WIKI",
      result_meta: { doc_types: "DOCX", url: URL, owner_name: "Ann", update_time: 1772413200, token: "wik1" },
    }],
  }]],
  expectedResult: {
    total: 1,
    items: [{
      title: "差旅报销标准",
      type: "docx",
      url: URL,
      snippet: "住宿 < 500 元可报销",
      owner: "Ann",
      edited_at: "2026-03-02T09:00:00+08:00",
    }],
    has_more: false,
  },
  invalidInput: [{ query: "长".repeat(51) }, /at most 50/],
}, {
  tool: "search.find_documents",
  when: "with filters",
  as: "user",
  args: { query: "plan", only: "drive", type: "sheet", owner: "me" },
  expectedRequests: [["POST /search/v2/doc_wiki/search", {
    query: "plan",
    doc_filter: { doc_types: ["SHEET"], creator_ids: ["ou_me"] },
    page_size: 20,
  }, { has_more: false }]],
  expectedResult: { items: [], has_more: false },
}];
