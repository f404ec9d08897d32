import { lookUpCapability } from "../../../src/handler/capability.ts";
import { readGuidance, readSchema, searchTools } from "../../../src/handler/discovery.ts";
import type { Handler } from "../types.ts";

export const toolSearch: Handler<"wecom.tool_search"> = searchTools;
export const capabilityLookup: Handler<"wecom.capability_lookup"> = lookUpCapability;
export const schemaRead: Handler<"wecom.schema_read"> = readSchema;
export const guidanceRead: Handler<"wecom.guidance_read"> = readGuidance;
