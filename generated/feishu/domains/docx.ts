// Generated from the curation by `deno task gen`. Do not edit.
import type { DomainSpec } from "../../../spec/compiled.ts";

const domain: DomainSpec = {
  "tools": {
    "docx.create_document": {"name":"docx.create_document","title":"Create document (docx)","description":"Create a document. When: The user wants something written up.","risk":"write","identities":["tenant","user"],"undo":"The document can be deleted.","inputSchema":{"type":"object","properties":{"title":{"type":"string"},"dry_run":{"type":"boolean","description":"Preview only."}},"required":["title"]},"outputSchema":{"type":"object","properties":{"document_id":{"type":"string"},"url":{"type":"string"},"shared_with":{"type":"string"},"acted_as":{"type":"string"}}},"params":{"title":{"kind":"text","required":true,"max":800},"dry_run":{"kind":"boolean"}},"calls":["docx.v1.document.create"],"lookups":["tenant.v2.tenant.query","drive.v1.permissionMember.create","authen.v1.userInfo.get"],"returns":[{"key":"document_id","always":true},{"key":"url","always":true},{"key":"shared_with"}],"uses":["Handler:docx.create_document"]},
    "docx.read_plain_text": {"name":"docx.read_plain_text","title":"Read plain text (docx)","description":"Read a document as plain text, without links or structure.","risk":"read","identities":["tenant","user"],"inputSchema":{"type":"object","properties":{"document":{"type":"string","description":"Link or token."},"page_token":{"type":"string"}},"required":["document"]},"outputSchema":{"type":"object","properties":{"text":{"type":"string"},"has_more":{"type":"boolean"},"page_token":{"type":"string"}}},"params":{"document":{"kind":"id","required":true,"codec":{"name":"token","options":["docx"]},"bind":[{"at":["path","document_id"]}]},"page_token":{"kind":"id"}},"calls":["docx.v1.document.rawContent"],"lookups":["wiki.v2.space.getNode","drive.v1.meta.batchQuery"],"returns":[{"key":"text","path":["content"]}],"long":"text","uses":["Codec:token"]},
  },
  "endpoints": {
    "authen.v1.userInfo.get": {"id":"authen.v1.userInfo.get","http":"GET","route":"/open-apis/authen/v1/user_info","identities":["user"],"scopes":[]},
    "docx.v1.document.create": {"id":"docx.v1.document.create","http":"POST","route":"/open-apis/docx/v1/documents","identities":["tenant","user"],"scopes":["docx:document:create","docx:document"],"writes":true,"rehearsal":{"document":{"document_id":"<new document_id>","cover":{"token":"<new token>"}}}},
    "docx.v1.document.rawContent": {"id":"docx.v1.document.rawContent","http":"GET","route":"/open-apis/docx/v1/documents/:document_id/raw_content","identities":["tenant","user"],"scopes":["docx:document:readonly","docx:document"]},
    "drive.v1.meta.batchQuery": {"id":"drive.v1.meta.batchQuery","http":"POST","route":"/open-apis/drive/v1/metas/batch_query","identities":["tenant","user"],"scopes":["drive:drive.metadata:readonly","drive:drive"]},
    "drive.v1.permissionMember.create": {"id":"drive.v1.permissionMember.create","http":"POST","route":"/open-apis/drive/v1/permissions/:token/members","identities":["tenant","user"],"scopes":["docs:permission.member:create","drive:drive"],"writes":true,"rehearsal":{"member":{"member_id":"<new member_id>"}}},
    "tenant.v2.tenant.query": {"id":"tenant.v2.tenant.query","http":"GET","route":"/open-apis/tenant/v2/tenant/query","identities":["tenant"],"scopes":["tenant:tenant:readonly"],"extraScopes":{"tenant":["tenant:tenant.domain:read"]}},
    "wiki.v2.space.getNode": {"id":"wiki.v2.space.getNode","http":"GET","route":"/open-apis/wiki/v2/spaces/get_node","identities":["tenant","user"],"scopes":["wiki:node:read","wiki:wiki:readonly","wiki:wiki"]},
  },
  "code": {
    "Codec:token": () => import("../../../handlers/feishu/shared/links.ts").then((m) => m.tokenCodec),
    "Handler:docx.create_document": () => import("../../../handlers/feishu/docx/create.ts").then((m) => m.createDocument),
  },
};

export default domain;
