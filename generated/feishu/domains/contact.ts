// Generated from the curation by `deno task gen`. Do not edit.
import type { DomainSpec } from "../../../spec/compiled.ts";

const domain: DomainSpec = {
  "tools": {
    "contact.get_user": {"name":"contact.get_user","title":"Get user (contact)","description":"Get a colleague's id, name, job title, departments and manager.","risk":"read","identities":["tenant","user"],"inputSchema":{"type":"object","properties":{"user":{"type":"string","description":"Name, e-mail, phone, id or \"me\"."}},"required":["user"]},"outputSchema":{"type":"object","properties":{"id":{"type":"string"},"name":{"type":"string"},"en_name":{"type":"string"},"job_title":{"type":"string"},"department_ids":{"type":"array","items":{"type":"string"}},"manager":{"type":"object","properties":{"id":{"type":"string"},"name":{"type":"string"}}}}},"params":{"user":{"kind":"id","required":true,"codec":{"name":"person"},"bind":[{"at":["path","user_id"]}]}},"calls":["contact.v3.user.get"],"lookups":["contact.v3.user.batch","authen.v1.userInfo.get","contact.v3.department.batch","contact.v3.user.batchGetId","directory.v1.employee.search","search.v1.user.search"],"from":["user"],"returns":[{"key":"id","path":["open_id"]},{"key":"name"},{"key":"en_name"},{"key":"job_title"},{"key":"department_ids"},{"key":"manager","view":"Person","path":["leader_user_id"]}],"uses":["BatchCodec:person","View:Person"]},
  },
  "endpoints": {
    "authen.v1.userInfo.get": {"id":"authen.v1.userInfo.get","http":"GET","route":"/open-apis/authen/v1/user_info","identities":["user"],"scopes":[]},
    "contact.v3.department.batch": {"id":"contact.v3.department.batch","http":"GET","route":"/open-apis/contact/v3/departments/batch","identities":["tenant","user"],"scopes":["contact:contact.base:readonly"],"extraScopes":{"tenant":["contact:department.base:readonly"],"user":["contact:department.base:readonly"]}},
    "contact.v3.user.batch": {"id":"contact.v3.user.batch","http":"GET","route":"/open-apis/contact/v3/users/batch","identities":["tenant","user"],"scopes":["contact:contact.base:readonly"],"extraScopes":{"tenant":["contact:user.base:readonly"],"user":["contact:user.base:readonly"]}},
    "contact.v3.user.batchGetId": {"id":"contact.v3.user.batchGetId","http":"POST","route":"/open-apis/contact/v3/users/batch_get_id","identities":["tenant"],"scopes":["contact:user.id:readonly"]},
    "contact.v3.user.get": {"id":"contact.v3.user.get","http":"GET","route":"/open-apis/contact/v3/users/:user_id","identities":["tenant","user"],"scopes":["contact:contact.base:readonly","contact:contact:readonly"],"extraScopes":{"tenant":["contact:user.base:readonly","contact:user.department:readonly","contact:user.employee:readonly"],"user":["contact:user.base:readonly","contact:user.department:readonly","contact:user.employee:readonly"]}},
    "directory.v1.employee.search": {"id":"directory.v1.employee.search","http":"POST","route":"/open-apis/directory/v1/employees/search","identities":["tenant"],"scopes":["directory:employee:search"],"extraScopes":{"tenant":["directory:employee.base.name.name:read","directory:employee.base.department:read"]},"paging":{"items":["employees"],"cursor":["body","page_request","page_token"],"style":"token","size":["body","page_request","page_size"],"quoted":["cursor"],"minSize":1,"maxSize":100,"next":["page_response","page_token"],"more":["page_response","has_more"]}},
    "search.v1.user.search": {"id":"search.v1.user.search","http":"GET","route":"/open-apis/search/v1/user","identities":["user"],"scopes":["contact:user:search"],"paging":{"items":["users"],"cursor":["query","page_token"],"style":"token","size":["query","page_size"],"quoted":["cursor"],"minSize":1,"maxSize":200,"next":["page_token"],"more":["has_more"]}},
  },
  "code": {
    "BatchCodec:person": () => import("../../../handlers/feishu/shared/people.ts").then((m) => m.personCodec),
    "View:Person": () => import("../../../handlers/feishu/shared/names.ts").then((m) => m.personView),
  },
};

export default domain;
