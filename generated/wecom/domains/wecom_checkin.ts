// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "../../../src/declaration/compiled.ts";

const domain: DomainSpec = {
  "tools": {
    "wecom_checkin.list_records": {"name":"wecom_checkin.list_records","title":"List records (wecom checkin)","description":"List WeCom colleagues' check-ins, and what was wrong with any. Places and devices are withheld.","risk":"read","identities":["tenant"],"inputSchema":{"type":"object","properties":{"users":{"type":"array","description":"Userid, Chinese name, e-mail, phone or \"me\".","items":{"type":"string"}},"since":{"type":"string","default":"-7d"},"until":{"type":"string","description":"At most 30 days after since. Now by default."},"kind":{"type":"string","enum":["commute","off_site","all"],"default":"all"},"page_token":{"type":"string"},"fetch_all":{"type":"boolean"},"max_items":{"type":"integer"}},"required":["users"]},"outputSchema":{"type":"object","properties":{"items":{"type":"array","items":{"type":"object","properties":{"user":{"type":"object","properties":{"id":{"type":"string"},"name":{"type":"string"}}},"kind":{"type":"string"},"at":{"type":"string"},"due":{"type":"string"},"exception":{"type":"string"},"rule":{"type":"string"}}}},"has_more":{"type":"boolean"},"page_token":{"type":"string"}}},"params":{"users":{"kind":"list","required":true,"max":100,"item":{"kind":"id","required":true,"codec":{"name":"member"}},"bind":[{"at":["body","useridlist"]}]},"since":{"kind":"id","default":"-7d","codec":{"name":"time","options":{"unit":"s","direction":"past"}},"bind":[{"at":["body","starttime"]}]},"until":{"kind":"id","codec":{"name":"until","options":{"maxDays":30},"implied":true},"bind":[{"at":["body","endtime"]}]},"kind":{"kind":"choice","default":"all","values":{"commute":1,"off_site":2,"all":3},"bind":[{"at":["body","opencheckindatatype"]}]},"page_token":{"kind":"id"},"fetch_all":{"kind":"boolean"},"max_items":{"kind":"integer"}},"calls":["checkin.record.list"],"lookups":["contacts.department.list","contacts.user.findByEmail","contacts.user.findByPhone","contacts.user.get","contacts.user.listNames"],"list":["checkindata"],"returns":[{"key":"user","view":"Person","path":["userid"]},{"key":"kind","path":["checkin_type"]},{"key":"at","view":"Seconds","path":["checkin_time"]},{"key":"due","view":"Seconds","path":["sch_checkin_time"]},{"key":"exception","path":["exception_type"]},{"key":"rule","path":["groupname"]}],"uses":["BatchCodec:member","Codec:time","Codec:until","View:Person","View:Seconds"]},
  },
  "endpoints": {
    "checkin.record.list": {"id":"checkin.record.list","http":"POST","route":"/cgi-bin/checkin/getcheckindata","identities":["tenant"],"scopes":[]},
    "contacts.department.list": {"id":"contacts.department.list","http":"GET","route":"/cgi-bin/department/list","identities":["tenant"],"scopes":[]},
    "contacts.user.findByEmail": {"id":"contacts.user.findByEmail","http":"POST","route":"/cgi-bin/user/get_userid_by_email","identities":["tenant"],"scopes":[]},
    "contacts.user.findByPhone": {"id":"contacts.user.findByPhone","http":"POST","route":"/cgi-bin/user/getuserid","identities":["tenant"],"scopes":[]},
    "contacts.user.get": {"id":"contacts.user.get","http":"GET","route":"/cgi-bin/user/get","identities":["tenant"],"scopes":[]},
    "contacts.user.listNames": {"id":"contacts.user.listNames","http":"GET","route":"/cgi-bin/user/simplelist","identities":["tenant"],"scopes":[]},
  },
  "code": {
    "BatchCodec:member": () => import("../../../handlers/wecom/shared/members.ts").then((m) => m.memberCodec),
    "Codec:until": () => import("../../../handlers/wecom/shared/ranges.ts").then((m) => m.untilCodec),
    "View:Person": () => import("../../../handlers/wecom/shared/names.ts").then((m) => m.personView),
  },
};

export default domain;
