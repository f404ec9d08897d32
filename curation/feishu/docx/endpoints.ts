import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const READ: EndpointFacts = { as: "both", scopes: ["docx:document:readonly", "docx:document"] };
const EDIT: EndpointFacts = {
  as: "both",
  scopes: ["docx:document:write_only", "docx:document"],
  key: "client_token",
  serial: "document_id",
};
const READ_ANNOUNCEMENT: EndpointFacts = { as: "both", scopes: ["im:chat.announcement:read"] };
const EDIT_ANNOUNCEMENT: EndpointFacts = {
  as: "both",
  scopes: ["im:chat.announcement:write_only"],
  key: "client_token",
  serial: "chat_id",
};

// The SDK repeats every block type inline at each use (60 kB), so the handlers declare their own payload type.
const BLOCK = "{ block_id: string; block_type: number; parent_id?: string; children?: string[] }";
const PAGE = { pageSize: 500, reply: `{ items?: ${BLOCK}[]; has_more?: boolean; page_token?: string }` };
const CHILDREN = { body: "{ children: { block_type: number }[]; index?: number }", reply: `{ children?: ${BLOCK}[] }` };

export const endpoints: Endpoints = {
  "docs_ai.v1.history.list": {
    ...READ,
    manual: "GET /open-apis/docs_ai/v1/documents/:document_id/histories",
    unconfirmed: "larksuite/cli, shortcuts/doc/docs_history.go",
    scopes: ["docx:document:readonly"],
    pageSize: 20,
    query: "{ page_size?: number; page_token?: string }",
    reply: `{
      entries?: { revision_id?: number; edit_time?: string; name?: string; description?: string; editor_ids?: string[] }[];
      has_more?: boolean;
      page_token?: string;
    }`,
  },
  "docx.v1.chatAnnouncement.get": READ_ANNOUNCEMENT,
  "docx.v1.chatAnnouncementBlock.list": { ...READ_ANNOUNCEMENT, ...PAGE },
  "docx.v1.chatAnnouncementBlockChildren.batchDelete": EDIT_ANNOUNCEMENT,
  "docx.v1.chatAnnouncementBlockChildren.create": { ...EDIT_ANNOUNCEMENT, ...CHILDREN },
  "docx.v1.document.create": { as: "both", scopes: ["docx:document:create", "docx:document"] },
  "docx.v1.document.get": READ,
  "docx.v1.document.rawContent": READ,
  "docx.v1.documentBlock.batchUpdate": {
    ...EDIT,
    body: "{ requests: { block_id: string }[] }",
    reply: "{ document_revision_id?: number }",
  },
  "docx.v1.documentBlock.get": { ...READ, reply: `{ block?: ${BLOCK} }` },
  "docx.v1.documentBlock.list": { ...READ, ...PAGE },
  "docx.v1.documentBlockChildren.batchDelete": { ...EDIT, scopes: ["docx:document"] },
  "docx.v1.documentBlockChildren.create": { ...EDIT, ...CHILDREN },
  "docx.v1.documentBlockChildren.get": { ...READ, ...PAGE },
  "docx.v1.documentBlockDescendant.create": {
    ...EDIT,
    body: `{ children_id: string[]; descendants: ${BLOCK}[]; index?: number }`,
    reply: `{
      document_revision_id?: number;
      block_id_relations?: { temporary_block_id?: string; block_id?: string }[];
    }`,
  },
  "drive.v1.media.uploadAll": { as: "both", scopes: ["docs:document.media:upload", "drive:drive"], staging: true },
  "drive.v1.media.uploadFinish": { as: "both", scopes: ["docs:document.media:upload", "drive:drive"], staging: true },
  // These two are not `staging`, so that the journal keeps an interrupted upload and resumes it.
  "drive.v1.media.uploadPart": { as: "both", scopes: ["docs:document.media:upload", "drive:drive"] },
  "drive.v1.media.uploadPrepare": { as: "both", scopes: ["docs:document.media:upload", "drive:drive"] },
};
