// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "../../../src/declaration/compiled.ts";

const domain: DomainSpec = {
  "tools": {
    "wecom_journal.get_report": {"name":"wecom_journal.get_report","title":"Get report (wecom journal)","description":"Read a WeCom work report. Its attachments, places, lists of people and comments are withheld.","risk":"read","identities":["tenant"],"inputSchema":{"type":"object","properties":{"report_id":{"type":"string","description":"From wecom_journal.list_reports."},"page_token":{"type":"string"}},"required":["report_id"]},"outputSchema":{"type":"object","properties":{"name":{"type":"string"},"template_id":{"type":"string"},"author":{"type":"object","properties":{"id":{"type":"string"},"name":{"type":"string"}}},"submitted":{"type":"string"},"recipients":{"type":"number"},"read_by":{"type":"number"},"comments":{"type":"number"},"text":{"type":"string"},"has_more":{"type":"boolean"},"page_token":{"type":"string"}}},"params":{"report_id":{"kind":"id","required":true},"page_token":{"kind":"id"}},"calls":["journal.report.get"],"lookups":["contacts.user.get"],"returns":[{"key":"name"},{"key":"template_id"},{"key":"author","view":"Person"},{"key":"submitted","view":"Seconds"},{"key":"recipients"},{"key":"read_by"},{"key":"comments"},{"key":"text"}],"long":"text","uses":["Handler:wecom_journal.get_report","View:Person","View:Seconds"]},
    "wecom_journal.list_reports": {"name":"wecom_journal.list_reports","title":"List reports (wecom journal)","description":"List the ids of WeCom work reports, such as daily and weekly ones, by when they were submitted.","risk":"read","identities":["tenant"],"inputSchema":{"type":"object","properties":{"since":{"type":"string","default":"-7d"},"until":{"type":"string","description":"At most 31 days after since. Now by default."},"author":{"type":"string","description":"Userid, Chinese name, e-mail, phone or \"me\"."},"department":{"type":"string"},"template_id":{"type":"string"},"page_token":{"type":"string"},"fetch_all":{"type":"boolean"},"max_items":{"type":"integer"}}},"outputSchema":{"type":"object","properties":{"items":{"type":"array","items":{"type":"object","properties":{"report_id":{"type":"string"}}}},"has_more":{"type":"boolean"},"page_token":{"type":"string"}}},"params":{"since":{"kind":"id","default":"-7d","codec":{"name":"time","options":{"unit":"s","direction":"past"}}},"until":{"kind":"id","codec":{"name":"until","options":{"maxDays":31},"implied":true}},"author":{"kind":"id","codec":{"name":"member"}},"department":{"kind":"id","codec":{"name":"department"}},"template_id":{"kind":"id"},"page_token":{"kind":"id"},"fetch_all":{"kind":"boolean"},"max_items":{"kind":"integer"}},"calls":["journal.report.list"],"lookups":["contacts.department.list","contacts.user.findByEmail","contacts.user.findByPhone","contacts.user.get","contacts.user.listNames"],"list":[],"returns":[{"key":"report_id","always":true}],"uses":["Handler:wecom_journal.list_reports","Codec:time","Codec:until","BatchCodec:member","Codec:department"]},
  },
  "endpoints": {
    "contacts.department.list": {"id":"contacts.department.list","http":"GET","route":"/cgi-bin/department/list","identities":["tenant"],"scopes":[]},
    "contacts.user.findByEmail": {"id":"contacts.user.findByEmail","http":"POST","route":"/cgi-bin/user/get_userid_by_email","identities":["tenant"],"scopes":[]},
    "contacts.user.findByPhone": {"id":"contacts.user.findByPhone","http":"POST","route":"/cgi-bin/user/getuserid","identities":["tenant"],"scopes":[]},
    "contacts.user.get": {"id":"contacts.user.get","http":"GET","route":"/cgi-bin/user/get","identities":["tenant"],"scopes":[]},
    "contacts.user.listNames": {"id":"contacts.user.listNames","http":"GET","route":"/cgi-bin/user/simplelist","identities":["tenant"],"scopes":[]},
    "journal.report.get": {"id":"journal.report.get","http":"POST","route":"/cgi-bin/oa/journal/get_record_detail","identities":["tenant"],"scopes":[]},
    "journal.report.list": {"id":"journal.report.list","http":"POST","route":"/cgi-bin/oa/journal/get_record_list","identities":["tenant"],"scopes":[],"paging":{"items":["journaluuid_list"],"cursor":["body","cursor"],"style":"token","first":0,"size":["body","limit"],"quoted":[],"minSize":1,"maxSize":100,"next":["next_cursor"],"last":["endflag"]}},
  },
  "code": {
    "BatchCodec:member": () => import("../../../handlers/wecom/shared/members.ts").then((m) => m.memberCodec),
    "Codec:department": () => import("../../../handlers/wecom/shared/departments.ts").then((m) => m.departmentCodec),
    "Codec:until": () => import("../../../handlers/wecom/shared/ranges.ts").then((m) => m.untilCodec),
    "Handler:wecom_journal.get_report": () => import("../../../handlers/wecom/journal/tools.ts").then((m) => m.getReport),
    "Handler:wecom_journal.list_reports": () => import("../../../handlers/wecom/journal/tools.ts").then((m) => m.listReports),
    "View:Person": () => import("../../../handlers/wecom/shared/names.ts").then((m) => m.personView),
  },
};

export default domain;
