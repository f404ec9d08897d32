// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "../../../src/declaration/compiled.ts";
import { tools as listed } from "../listed.ts";

const domain: DomainSpec = {
  "tools": {
    "wecom_message.recall_message": {"name":"wecom_message.recall_message","title":"Recall message (wecom message)","description":"Take back a WeCom message that this app sent in the last 24 hours, from all of its recipients. When: The app sent something wrong. Tip: Those who read WeCom inside WeChat keep their copy.","risk":"high-risk-write","identities":["tenant"],"destructive":true,"undo":false,"inputSchema":{"type":"object","properties":{"message_id":{"type":"string","description":"From wecom_message.send_message."},"dry_run":{"type":"boolean","description":"Preview only."},"idempotency_key":{"type":"string","description":"Reuse it to retry without a duplicate."}},"required":["message_id"]},"outputSchema":{"type":"object","properties":{"done":{"type":"boolean"},"acted_as":{"type":"string"},"write_id":{"type":"string"}}},"params":{"message_id":{"kind":"id","required":true,"bind":[{"at":["body","msgid"]}]},"dry_run":{"kind":"boolean"},"idempotency_key":{"kind":"id","max":200}},"calls":["message.message.recall"],"lookups":[],"returns":[],"uses":[]},
    "wecom_message.send_message": listed["wecom_message.send_message"],
  },
  "endpoints": {
    "contacts.department.list": {"id":"contacts.department.list","http":"GET","route":"/cgi-bin/department/list","identities":["tenant"],"scopes":[],"rates":[{"name":"general","windows":[{"count":10000,"seconds":60},{"count":150000,"seconds":3600}]},{"name":"ipAddress","windows":[{"count":20000,"seconds":60},{"count":600000,"seconds":3600}],"shared":true}]},
    "contacts.tag.list": {"id":"contacts.tag.list","http":"GET","route":"/cgi-bin/tag/list","identities":["tenant"],"scopes":[],"rates":[{"name":"general","windows":[{"count":10000,"seconds":60},{"count":150000,"seconds":3600}]},{"name":"ipAddress","windows":[{"count":20000,"seconds":60},{"count":600000,"seconds":3600}],"shared":true}]},
    "contacts.user.findByEmail": {"id":"contacts.user.findByEmail","http":"POST","route":"/cgi-bin/user/get_userid_by_email","identities":["tenant"],"scopes":[],"rates":[{"name":"general","windows":[{"count":10000,"seconds":60},{"count":150000,"seconds":3600}]},{"name":"ipAddress","windows":[{"count":20000,"seconds":60},{"count":600000,"seconds":3600}],"shared":true}]},
    "contacts.user.findByPhone": {"id":"contacts.user.findByPhone","http":"POST","route":"/cgi-bin/user/getuserid","identities":["tenant"],"scopes":[],"rates":[{"name":"general","windows":[{"count":10000,"seconds":60},{"count":150000,"seconds":3600}]},{"name":"ipAddress","windows":[{"count":20000,"seconds":60},{"count":600000,"seconds":3600}],"shared":true}]},
    "contacts.user.get": {"id":"contacts.user.get","http":"GET","route":"/cgi-bin/user/get","identities":["tenant"],"scopes":[],"rates":[{"name":"general","windows":[{"count":10000,"seconds":60},{"count":150000,"seconds":3600}]},{"name":"ipAddress","windows":[{"count":20000,"seconds":60},{"count":600000,"seconds":3600}],"shared":true}]},
    "contacts.user.listNames": {"id":"contacts.user.listNames","http":"GET","route":"/cgi-bin/user/simplelist","identities":["tenant"],"scopes":[],"rates":[{"name":"general","windows":[{"count":10000,"seconds":60},{"count":150000,"seconds":3600}]},{"name":"ipAddress","windows":[{"count":20000,"seconds":60},{"count":600000,"seconds":3600}],"shared":true}]},
    "message.message.recall": {"id":"message.message.recall","http":"POST","route":"/cgi-bin/message/recall","identities":["tenant"],"scopes":[],"writes":true,"rates":[{"name":"general","windows":[{"count":10000,"seconds":60},{"count":150000,"seconds":3600}]},{"name":"ipAddress","windows":[{"count":20000,"seconds":60},{"count":600000,"seconds":3600}],"shared":true}]},
    "message.message.send": {"id":"message.message.send","http":"POST","route":"/cgi-bin/message/send","identities":["tenant"],"scopes":[],"writes":true,"rates":[{"name":"general","windows":[{"count":10000,"seconds":60},{"count":150000,"seconds":3600}]},{"name":"ipAddress","windows":[{"count":20000,"seconds":60},{"count":600000,"seconds":3600}],"shared":true},{"name":"memberMessages","windows":[{"count":30,"seconds":60}],"keyField":["body","touser"],"separator":"|"}]},
  },
  "code": {
    "BatchCodec:member": () => import("../../../handlers/wecom/shared/members.ts").then((m) => m.memberCodec),
    "BatchCodec:tag": () => import("../../../handlers/wecom/shared/ids.ts").then((m) => m.tagCodec),
    "Codec:department": () => import("../../../handlers/wecom/shared/departments.ts").then((m) => m.departmentCodec),
    "Handler:wecom_message.send_message": () => import("../../../handlers/wecom/message/tools.ts").then((m) => m.sendMessage),
  },
};

export default domain;
