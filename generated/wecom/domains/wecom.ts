// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "../../../src/declaration/compiled.ts";
import { tools as listed } from "../listed.ts";

const domain: DomainSpec = {
  "tools": {
    "wecom.call_read": listed["wecom.call_read"],
    "wecom.call_write": listed["wecom.call_write"],
    "wecom.capability_lookup": {"name":"wecom.capability_lookup","title":"Capability lookup (wecom)","description":"Tell whether something is possible: there is a tool for it, only the platform's API has it, or neither. Use it before telling the user that it cannot be done.","risk":"read","identities":["tenant","user"],"local":true,"inputSchema":{"type":"object","properties":{"query":{"type":"string","description":"The capability. English words find the most."}},"required":["query"]},"outputSchema":{"type":"object","properties":{"status":{"type":"string"},"tools":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},"enabled":{"type":"boolean"}}}},"methods":{"type":"array","items":{"type":"string"}},"areas":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},"state":{"type":"string"},"reason":{"type":"string"}}}}}},"params":{"query":{"kind":"id","required":true,"max":300}},"calls":[],"lookups":[],"returns":[{"key":"status","always":true},{"key":"tools","fields":[{"key":"name","always":true},{"key":"enabled","always":true}]},{"key":"methods"},{"key":"areas","fields":[{"key":"name","always":true},{"key":"state","always":true},{"key":"reason"}]}],"uses":["Handler:wecom.capability_lookup"]},
    "wecom.guidance_read": listed["wecom.guidance_read"],
    "wecom.list_writes": listed["wecom.list_writes"],
    "wecom.run_batch": listed["wecom.run_batch"],
    "wecom.run_script": {"name":"wecom.run_script","title":"Run script (wecom)","description":"Run JavaScript over the read tools, to join, group or deduplicate data without reading it. `await tools.domain.verb_noun({…})` gives the whole result: a list is in `items`, with no paging.","risk":"read","identities":["tenant","user"],"inputSchema":{"type":"object","properties":{"script":{"type":"string","description":"The body of an async function. Return a small result."}},"required":["script"]},"outputSchema":{"type":"object","properties":{"result":{},"logs":{"type":"array","items":{"type":"string"}}}},"params":{"script":{"kind":"text","required":true,"max":100000}},"calls":[],"lookups":[],"returns":[{"key":"result","open":true,"always":true},{"key":"logs"}],"uses":[]},
    "wecom.schema_read": {"name":"wecom.schema_read","title":"Schema read (wecom)","description":"Read the route and request fields of any method of the platform's API. It cannot call one.","risk":"read","identities":["tenant","user"],"local":true,"inputSchema":{"type":"object","properties":{"method":{"type":"string","description":"A dotted method name, as the capability look-up gives it."}},"required":["method"]},"outputSchema":{"type":"object","properties":{"http":{"type":"string"},"route":{"type":"string"},"request":{"type":"string"},"tools":{"type":"array","items":{"type":"string"}}}},"params":{"method":{"kind":"id","required":true}},"calls":[],"lookups":[],"returns":[{"key":"http","always":true},{"key":"route","always":true},{"key":"request","always":true},{"key":"tools","always":true}],"uses":["Handler:wecom.schema_read"]},
    "wecom.tool_search": listed["wecom.tool_search"],
    "wecom.undo_write": listed["wecom.undo_write"],
  },
  "endpoints": {},
  "code": {
    "Handler:wecom.capability_lookup": () => import("../../../handlers/wecom/discovery/tools.ts").then((m) => m.capabilityLookup),
    "Handler:wecom.guidance_read": () => import("../../../handlers/wecom/discovery/tools.ts").then((m) => m.guidanceRead),
    "Handler:wecom.schema_read": () => import("../../../handlers/wecom/discovery/tools.ts").then((m) => m.schemaRead),
    "Handler:wecom.tool_search": () => import("../../../handlers/wecom/discovery/tools.ts").then((m) => m.toolSearch),
  },
};

export default domain;
