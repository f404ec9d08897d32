// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "@mud/feishu-tools/declare";

export const tools: DomainSpec["tools"] = {};
