// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "../../../src/declaration/compiled.ts";

const domain: DomainSpec = {
  "tools": {
    "wecom_dial.list_calls": {"name":"wecom_dial.list_calls","title":"List calls (wecom dial)","description":"List the company-paid WeCom phone calls that were answered. A callee with no user is an outside number.","risk":"read","identities":["tenant"],"inputSchema":{"type":"object","properties":{"since":{"type":"string","default":"-7d"},"until":{"type":"string","description":"At most 30 days after since. Now by default."},"page_token":{"type":"string"},"fetch_all":{"type":"boolean"},"max_items":{"type":"integer"}}},"outputSchema":{"type":"object","properties":{"items":{"type":"array","items":{"type":"object","properties":{"at":{"type":"string"},"minutes":{"type":"number"},"kind":{"type":"string"},"caller":{"type":"object","properties":{"id":{"type":"string"},"name":{"type":"string"}}},"callees":{"type":"array","items":{"type":"object","properties":{"user":{"type":"object","properties":{"id":{"type":"string"},"name":{"type":"string"}}},"minutes":{"type":"number"}}}}}}},"has_more":{"type":"boolean"},"page_token":{"type":"string"}}},"params":{"since":{"kind":"id","default":"-7d","codec":{"name":"time","options":{"unit":"s","direction":"past"}},"bind":[{"at":["body","start_time"]}]},"until":{"kind":"id","codec":{"name":"until","options":{"maxDays":30},"implied":true},"bind":[{"at":["body","end_time"]}]},"page_token":{"kind":"id"},"fetch_all":{"kind":"boolean"},"max_items":{"kind":"integer"}},"calls":["dial.record.list"],"lookups":["contacts.user.get"],"list":["record"],"returns":[{"key":"at","view":"Seconds","path":["call_time"]},{"key":"minutes","path":["total_duration"]},{"key":"kind","labels":{"1":"one_to_one","2":"conference"},"path":["call_type"]},{"key":"caller","view":"Person","path":["caller","userid"]},{"key":"callees","fields":[{"key":"user","view":"Person","path":["userid"]},{"key":"minutes","path":["duration"]}],"path":["callee"]}],"uses":["Codec:time","Codec:until","View:Seconds","View:Person"]},
  },
  "endpoints": {
    "contacts.user.get": {"id":"contacts.user.get","http":"GET","route":"/cgi-bin/user/get","identities":["tenant"],"scopes":[],"rates":[{"name":"general","windows":[{"count":10000,"seconds":60},{"count":150000,"seconds":3600}]},{"name":"ipAddress","windows":[{"count":20000,"seconds":60},{"count":600000,"seconds":3600}],"shared":true}]},
    "dial.record.list": {"id":"dial.record.list","http":"POST","route":"/cgi-bin/dial/get_dial_record","identities":["tenant"],"scopes":[],"paging":{"items":["record"],"cursor":["body","offset"],"style":"offset","first":0,"size":["body","limit"],"quoted":[],"minSize":1,"maxSize":100},"rates":[{"name":"general","windows":[{"count":10000,"seconds":60},{"count":150000,"seconds":3600}]},{"name":"ipAddress","windows":[{"count":20000,"seconds":60},{"count":600000,"seconds":3600}],"shared":true}]},
  },
  "code": {
    "Codec:until": () => import("../../../handlers/wecom/shared/ranges.ts").then((m) => m.untilCodec),
    "View:Person": () => import("../../../handlers/wecom/shared/names.ts").then((m) => m.personView),
  },
};

export default domain;
