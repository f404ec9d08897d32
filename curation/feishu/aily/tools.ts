import {
  at,
  coded,
  type FieldSelection,
  id,
  list,
  text,
  type Tools,
  type Views,
} from "../../../src/declaration/mod.ts";

const app = coded({ name: "ailyApp", yields: "string" }, "The Aily app's link or id.").to("app_id");
const query = text().max(255).to("keyword").optional();
const APP = "spring_1a2b__c";
const ASSET: FieldSelection = [{
  asset_id: "data_asset_id",
  title: "label as AilyText",
  source: "data_source_type",
  status: "connect_status",
  tags: "tags.name",
}];

export const views: Views = { AilyText: { takes: "Record<string, string>", gives: "string" } };

export const tools: Tools = {
  "aily.list_data_assets": {
    description: "List the documents and data sources that an Aily assistant answers from.",
    keywords: ["数据知识", "智能伙伴知识库", "Aily 数据源", "assistant knowledge"],
    effect: "read",
    calls: ["aily.v1.appDataAsset.list"],
    params: {
      app,
      query,
      tags: list(id(), "Ids from aily.list_data_asset_tags.").max(255).to("data_asset_tag_ids").optional(),
    },
    fixed: { with_connect_status: true },
    list: true,
    returns: ASSET,
    example: { app: APP },
  },
  "aily.get_data_asset": {
    description: "Get one of an Aily assistant's data sources, with its parts and why it failed to connect.",
    keywords: ["数据知识详情", "知识连接状态", "同步失败原因", "assistant knowledge status"],
    effect: "read",
    calls: ["aily.v1.appDataAsset.get"],
    params: { app, asset: id("From aily.list_data_assets.").to("data_asset_id") },
    fixed: { with_connect_status: true, with_data_asset_item: true },
    from: "data_asset",
    returns: [...ASSET, "description as AilyText", {
      failure: "connect_failed_reason",
      parts: at("items", [{ name: "api_name", title: "label as AilyText" }]),
      updated: "updated_time as Millis",
    }],
    example: { app: APP, asset: "asset_1a2b" },
  },
  "aily.list_data_asset_tags": {
    description: "List the categories of an Aily assistant's data sources.",
    keywords: ["数据知识分类", "智能伙伴知识标签", "Aily 分类", "assistant knowledge categories"],
    effect: "read",
    calls: ["aily.v1.appDataAssetTag.list"],
    params: { app, query },
    list: true,
    returns: [{ tag_id: "data_asset_tag_id" }, "name"],
    example: { app: APP },
  },
};
