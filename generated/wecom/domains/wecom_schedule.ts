// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "../../../src/declaration/compiled.ts";
import { tools as listed } from "../listed.ts";

const domain: DomainSpec = {
  "tools": {
    "wecom_schedule.cancel_event": {"name":"wecom_schedule.cancel_event","title":"Cancel event (wecom schedule)","description":"Cancel a WeCom event that this app created. Its attendees are told. Tip: To move an event, create the new one first, then cancel this.","risk":"high-risk-write","identities":["tenant"],"destructive":true,"undo":false,"inputSchema":{"type":"object","properties":{"event_id":{"type":"string","description":"From wecom_schedule.create_event."},"scope":{"type":"string","description":"Of a recurring event.","enum":["all","this","this_and_later"],"default":"all"},"occurrence":{"type":"string","description":"The exact start of the one that scope counts from."},"dry_run":{"type":"boolean","description":"Preview only."},"idempotency_key":{"type":"string","description":"Reuse it to retry without a duplicate."}},"required":["event_id"]},"outputSchema":{"type":"object","properties":{"done":{"type":"boolean"},"acted_as":{"type":"string"},"write_id":{"type":"string"}}},"params":{"event_id":{"kind":"id","required":true},"scope":{"kind":"choice","default":"all","values":{"all":0,"this":1,"this_and_later":2}},"occurrence":{"kind":"id","codec":{"name":"time","options":{"unit":"s"}}},"dry_run":{"kind":"boolean"},"idempotency_key":{"kind":"id","max":200}},"calls":["schedule.event.cancel"],"lookups":[],"returns":[],"uses":["Handler:wecom_schedule.cancel_event","Codec:time"]},
    "wecom_schedule.create_event": listed["wecom_schedule.create_event"],
    "wecom_schedule.get_events": {"name":"wecom_schedule.get_events","title":"Get events (wecom schedule)","description":"Get WeCom events that this app created, with each attendee's answer. No tool lists a calendar.","risk":"read","identities":["tenant"],"inputSchema":{"type":"object","properties":{"event_ids":{"type":"array","description":"From wecom_schedule.create_event.","items":{"type":"string"}},"page_token":{"type":"string"},"fetch_all":{"type":"boolean"},"max_items":{"type":"integer"}},"required":["event_ids"]},"outputSchema":{"type":"object","properties":{"items":{"type":"array","items":{"type":"object","properties":{"event_id":{"type":"string"},"title":{"type":"string"},"description":{"type":"string"},"location":{"type":"string"},"start":{"type":"string"},"end":{"type":"string"},"span":{"type":"string"},"repeats":{"type":"string"},"status":{"type":"string"},"attendees":{"type":"array","items":{"type":"object","properties":{"user":{"type":"object","properties":{"id":{"type":"string"},"name":{"type":"string"}}},"answer":{"type":"string"}}}},"calendar_id":{"type":"string"}}}},"has_more":{"type":"boolean"},"page_token":{"type":"string"}}},"params":{"event_ids":{"kind":"list","required":true,"max":1000,"item":{"kind":"id","required":true}},"page_token":{"kind":"id"},"fetch_all":{"kind":"boolean"},"max_items":{"kind":"integer"}},"calls":["schedule.event.get"],"lookups":["contacts.user.get"],"list":["schedule_list"],"returns":[{"key":"event_id","path":["schedule_id"]},{"key":"title","path":["summary"]},{"key":"description"},{"key":"location"},{"key":"start","view":"Seconds","path":["start_time"]},{"key":"end","view":"Seconds","path":["end_time"]},{"key":"span","labels":{"0":"timed","1":"all_day"},"path":["is_whole_day"]},{"key":"repeats","labels":{"0":"no","1":"yes"},"path":["reminders","is_repeat"]},{"key":"status","labels":{"0":"confirmed","1":"cancelled"}},{"key":"attendees","fields":[{"key":"user","view":"Person","path":["userid"]},{"key":"answer","labels":{"0":"no_answer","1":"tentative","2":"accepted","3":"accepted_once","4":"declined"},"path":["response_status"]}]},{"key":"calendar_id","path":["cal_id"]}],"uses":["Handler:wecom_schedule.get_events","View:Seconds","View:Person"]},
  },
  "endpoints": {
    "contacts.department.list": {"id":"contacts.department.list","http":"GET","route":"/cgi-bin/department/list","identities":["tenant"],"scopes":[]},
    "contacts.user.findByEmail": {"id":"contacts.user.findByEmail","http":"POST","route":"/cgi-bin/user/get_userid_by_email","identities":["tenant"],"scopes":[]},
    "contacts.user.findByPhone": {"id":"contacts.user.findByPhone","http":"POST","route":"/cgi-bin/user/getuserid","identities":["tenant"],"scopes":[]},
    "contacts.user.get": {"id":"contacts.user.get","http":"GET","route":"/cgi-bin/user/get","identities":["tenant"],"scopes":[]},
    "contacts.user.listNames": {"id":"contacts.user.listNames","http":"GET","route":"/cgi-bin/user/simplelist","identities":["tenant"],"scopes":[]},
    "schedule.event.cancel": {"id":"schedule.event.cancel","http":"POST","route":"/cgi-bin/oa/schedule/del","identities":["tenant"],"scopes":[],"writes":true},
    "schedule.event.create": {"id":"schedule.event.create","http":"POST","route":"/cgi-bin/oa/schedule/add","identities":["tenant"],"scopes":[],"writes":true},
    "schedule.event.get": {"id":"schedule.event.get","http":"POST","route":"/cgi-bin/oa/schedule/get","identities":["tenant"],"scopes":[]},
  },
  "code": {
    "BatchCodec:member": () => import("../../../handlers/wecom/shared/members.ts").then((m) => m.memberCodec),
    "Handler:wecom_schedule.cancel_event": () => import("../../../handlers/wecom/schedule/tools.ts").then((m) => m.cancelEvent),
    "Handler:wecom_schedule.create_event": () => import("../../../handlers/wecom/schedule/tools.ts").then((m) => m.createEvent),
    "Handler:wecom_schedule.get_events": () => import("../../../handlers/wecom/schedule/tools.ts").then((m) => m.getEvents),
    "View:Person": () => import("../../../handlers/wecom/shared/names.ts").then((m) => m.personView),
  },
};

export default domain;
