/**
 * The endpoints that the shared codecs call.
 * @module
 */
import type { Endpoints } from "../../../src/declaration/mod.ts";

const CONTACT_SCOPES = ["contact:contact.base:readonly"];
const CHAT_READ_SCOPES = ["im:chat:read", "im:chat:readonly", "im:chat"];
const applyToBothIdentities = (...scopes: string[]): Record<"tenant" | "user", string[]> => ({
  tenant: scopes,
  user: scopes,
});

export const endpoints: Endpoints = {
  "authen.v1.userInfo.get": { as: "user", scopes: [] },
  "contact.v3.department.batch": {
    as: "both",
    scopes: CONTACT_SCOPES,
    extraScopes: applyToBothIdentities("contact:department.base:readonly"),
  },
  "contact.v3.user.batch": {
    as: "both",
    scopes: CONTACT_SCOPES,
    extraScopes: applyToBothIdentities("contact:user.base:readonly"),
  },
  "contact.v3.user.batchGetId": { as: "tenant", scopes: ["contact:user.id:readonly"], reads: true },
  // It also takes a user token, but only an administrator's.
  "directory.v1.employee.search": {
    as: "tenant",
    scopes: ["directory:employee:search"],
    extraScopes: {
      tenant: [
        "directory:employee.base.name.name:read",
        "directory:employee.base.enterprise_email:read",
        // `base_info.departments` needs the first scope, and the `department_id` inside it needs the second.
        "directory:employee.base.department:read",
        "directory:department.base:read",
      ],
    },
    reads: true,
    pageSize: 100,
    paging: {
      items: "employees",
      size: "page_request.page_size",
      cursor: "page_request.page_token",
      next: "page_response.page_token",
      more: "page_response.has_more",
    },
  },
  "drive.v1.exportTask.download": { as: "both", scopes: ["docs:document:export", "drive:export:readonly"] },
  "drive.v1.file.download": { as: "both", scopes: ["drive:file:download", "drive:drive:readonly", "drive:drive"] },
  "drive.v1.media.download": { as: "both", scopes: ["docs:document.media:download", "drive:drive:readonly"] },
  "drive.v1.meta.batchQuery": {
    as: "both",
    scopes: ["drive:drive.metadata:readonly", "drive:drive"],
    reads: true,
  },
  "drive.v1.permissionMember.create": { as: "both", scopes: ["docs:permission.member:create", "drive:drive"] },
  "im.v1.chat.get": { as: "both", scopes: CHAT_READ_SCOPES },
  "im.v1.chat.search": { as: "both", scopes: CHAT_READ_SCOPES, pageSize: 100 },
  // The reference lists only the tenant token. The official CLI also sends a user token, for chats without the bot.
  "im.v1.messageResource.get": { as: "both", scopes: ["im:message:readonly", "im:message"] },
  "search.v1.user.search": {
    manual: "GET /open-apis/search/v1/user",
    as: "user",
    scopes: ["contact:user:search"],
    pageSize: 200,
    query: "{ query: string; page_size?: number; page_token?: string }",
    reply: `{
      users?: { open_id?: string; name?: string; department_ids?: string[] }[];
      has_more?: boolean;
      page_token?: string;
    }`,
  },
  "tenant.v2.tenant.query": {
    as: "tenant",
    scopes: ["tenant:tenant:readonly"],
    extraScopes: { tenant: ["tenant:tenant.domain:read"] },
  },
  "wiki.v2.space.getNode": { as: "both", scopes: ["wiki:node:read", "wiki:wiki:readonly", "wiki:wiki"] },
};
