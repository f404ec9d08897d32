import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const READS: EndpointFacts = { as: "both", scopes: ["aily:data_asset:read"] };

export const endpoints: Endpoints = {
  "aily.v1.appDataAsset.get": READS,
  "aily.v1.appDataAsset.list": { ...READS, pageSize: 100 },
  "aily.v1.appDataAssetTag.list": { ...READS, pageSize: 100 },
};
