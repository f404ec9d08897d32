// Generated from the curation by gen.ts. Do not edit.
import type { DomainSpec } from "../../../src/declaration/compiled.ts";
import { tools as listed } from "../listed.ts";

const domain: DomainSpec = {
  "tools": {
    "search.find_documents": listed["search.find_documents"],
  },
  "endpoints": {
    "authen.v1.userInfo.get": {"id":"authen.v1.userInfo.get","http":"GET","route":"/open-apis/authen/v1/user_info","identities":["user"],"scopes":[]},
    "contact.v3.department.batch": {"id":"contact.v3.department.batch","http":"GET","route":"/open-apis/contact/v3/departments/batch","identities":["tenant","user"],"scopes":["contact:contact.base:readonly"],"extraScopes":{"tenant":["contact:department.base:readonly"],"user":["contact:department.base:readonly"]},"rates":[{"name":"50/s, 1000/min","windows":[{"count":50,"seconds":1},{"count":1000,"seconds":60}]}]},
    "contact.v3.user.batch": {"id":"contact.v3.user.batch","http":"GET","route":"/open-apis/contact/v3/users/batch","identities":["tenant","user"],"scopes":["contact:contact.base:readonly"],"extraScopes":{"tenant":["contact:user.base:readonly"],"user":["contact:user.base:readonly"]},"rates":[{"name":"50/s, 1000/min","windows":[{"count":50,"seconds":1},{"count":1000,"seconds":60}]}]},
    "contact.v3.user.batchGetId": {"id":"contact.v3.user.batchGetId","http":"POST","route":"/open-apis/contact/v3/users/batch_get_id","identities":["tenant"],"scopes":["contact:user.id:readonly"],"rates":[{"name":"50/s, 1000/min","windows":[{"count":50,"seconds":1},{"count":1000,"seconds":60}]}]},
    "directory.v1.employee.search": {"id":"directory.v1.employee.search","http":"POST","route":"/open-apis/directory/v1/employees/search","identities":["tenant"],"scopes":["directory:employee:search"],"extraScopes":{"tenant":["directory:employee.base.name.name:read","directory:employee.base.enterprise_email:read","directory:employee.base.department:read","directory:department.base:read"]},"paging":{"items":["employees"],"cursor":["body","page_request","page_token"],"style":"token","size":["body","page_request","page_size"],"quoted":["cursor"],"minSize":1,"maxSize":100,"next":["page_response","page_token"],"more":["page_response","has_more"]},"rates":[{"name":"50/s, 1000/min","windows":[{"count":50,"seconds":1},{"count":1000,"seconds":60}]}]},
    "search.v1.user.search": {"id":"search.v1.user.search","http":"GET","route":"/open-apis/search/v1/user","identities":["user"],"scopes":["contact:user:search"],"paging":{"items":["users"],"cursor":["query","page_token"],"style":"token","size":["query","page_size"],"quoted":["cursor"],"minSize":1,"maxSize":200,"next":["page_token"],"more":["has_more"]}},
    "search.v2.docWiki.search": {"id":"search.v2.docWiki.search","http":"POST","route":"/open-apis/search/v2/doc_wiki/search","identities":["user"],"scopes":["search:docs:read"],"paging":{"items":["res_units"],"cursor":["body","page_token"],"style":"token","size":["body","page_size"],"quoted":["cursor"],"minSize":1,"maxSize":20,"next":["page_token"],"more":["has_more"]},"rates":[{"name":"100/min","windows":[{"count":100,"seconds":60}]}]},
  },
  "code": {
    "BatchCodec:person": () => import("../../../handlers/feishu/shared/people.ts").then((m) => m.personCodec),
    "Handler:search.find_documents": () => import("../../../handlers/feishu/search/documents.ts").then((m) => m.findDocuments),
    "View:Unhighlighted": () => import("../../../handlers/feishu/search/documents.ts").then((m) => m.unhighlightedView),
  },
};

export default domain;
