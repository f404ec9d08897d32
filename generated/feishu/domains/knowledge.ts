// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "../../../src/declaration/compiled.ts";
import { tools as listed } from "../listed.ts";

const domain: DomainSpec = {
  "tools": {
    "knowledge.search": listed["knowledge.search"],
  },
  "endpoints": {},
  "code": {
    "Handler:knowledge.search": () => import("../../../handlers/feishu/discovery/tools.ts").then((m) => m.knowledgeSearch),
  },
};

export default domain;
