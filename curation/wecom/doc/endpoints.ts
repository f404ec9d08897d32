import type { Endpoints } from "../../../src/declaration/mod.ts";
import { defineReadPost, defineWritePost } from "../shared/endpoint_builders.ts";

const DOCUMENT = "docid?: string; formid?: string";

export const endpoints: Endpoints = {
  "wedoc.document.create": defineWritePost("wedoc/create_doc", {
    body:
      "{ doc_type: 3 | 4 | 10 | 11; doc_name: string; spaceid?: string; fatherid?: string; admin_users?: string[] }",
    reply: "{ docid?: string; url?: string }",
  }),
  "wedoc.document.delete": defineWritePost("wedoc/del_doc", { body: `{ ${DOCUMENT} }` }),
  "wedoc.document.get": defineReadPost("wedoc/get_doc_base_info", {
    body: "{ docid: string }",
    reply: "{ doc_base_info?: { doc_name?: string; doc_type?: number; create_time?: number; modify_time?: number } }",
  }),
  "wedoc.document.rename": defineWritePost("wedoc/rename_doc", { body: `{ ${DOCUMENT}; new_name: string }` }),
  "wedoc.document.share": defineWritePost("wedoc/doc_share", {
    body: `{ ${DOCUMENT} }`,
    reply: "{ share_url?: string }",
  }),
};
