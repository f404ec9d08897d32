const PATH = "/aily/v1/apps/spring_1__c";
const app = "spring_1__c";
const ASSET = { data_asset_id: "a1", label: { en_us: "Films" }, data_source_type: "pdf", connect_status: "failed" };
const EXPECTED_ASSET = { asset_id: "a1", title: "Films", source: "pdf", status: "failed" };

export const cases = [{
  tool: "aily.list_data_assets",
  args: { app: "https://aily.feishu.cn/ai/spring_1__c/data", query: "film", tags: ["t1"] },
  expectedRequests: [[
    `GET ${PATH}/data_assets?keyword=film&data_asset_tag_ids=t1&with_connect_status=true&page_size=50`,
    {
      items: [ASSET],
    },
  ]],
  expectedResult: { items: [EXPECTED_ASSET], has_more: false },
  invalidInput: [{ app: "https://example.feishu.cn/docx/abc" }, /not an Aily app's link or id/],
}, {
  tool: "aily.get_data_asset",
  args: { app, asset: "a1" },
  expectedRequests: [[`GET ${PATH}/data_assets/a1?with_connect_status=true&with_data_asset_item=true`, {
    data_asset: { ...ASSET, connect_failed_reason: "Timeout", items: [{ api_name: "p1", label: { zh_cn: "一" } }] },
  }]],
  expectedResult: { ...EXPECTED_ASSET, failure: "Timeout", parts: [{ name: "p1", title: "一" }] },
  invalidInput: [{ asset: "" }, /asset is required/],
}, {
  tool: "aily.list_data_asset_tags",
  args: { app },
  expectedRequests: [[`GET ${PATH}/data_asset_tags?page_size=50`, {
    items: [{ data_asset_tag_id: "t1", name: "Art" }],
  }]],
  expectedResult: { items: [{ tag_id: "t1", name: "Art" }], has_more: false },
  invalidInput: [{ app: "My assistant" }, /not an Aily app's link or id/],
}];
