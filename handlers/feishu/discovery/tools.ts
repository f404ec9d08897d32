import { lookUpCapability } from "../../../src/handler/capability.ts";
import { readGuidance, readSchema, searchTools } from "../../../src/handler/discovery.ts";
import type { Handler } from "../types.ts";

export const toolSearch: Handler<"feishu.tool_search"> = searchTools;
export const capabilityLookup: Handler<"feishu.capability_lookup"> = lookUpCapability;
export const schemaRead: Handler<"feishu.schema_read"> = readSchema;
export const guidanceRead: Handler<"feishu.guidance_read"> = readGuidance;

export const knowledgeSearch: Handler<"knowledge.search"> = async ({ query, limit }, { app, caller }) => ({
  passages: (await app.settings.retriever!({ query, limit, caller })).slice(0, limit),
});
