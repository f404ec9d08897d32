import type { Endpoints } from "../../../src/declaration/mod.ts";

const CONTACT_SCOPES = ["contact:contact.base:readonly", "contact:contact:readonly"];
export const PROFILE_FIELD_SCOPES = [
  "contact:user.base:readonly",
  "contact:user.department:readonly",
  "contact:user.employee:readonly",
];
const DEPARTMENT_FIELD_SCOPES = ["contact:department.base:readonly", "contact:department.organize:readonly"];

const USER_ENDPOINT = {
  as: "both",
  scopes: CONTACT_SCOPES,
  extraScopes: { tenant: PROFILE_FIELD_SCOPES, user: PROFILE_FIELD_SCOPES },
} as const;
const DEPARTMENT_ENDPOINT = {
  ...USER_ENDPOINT,
  extraScopes: { tenant: DEPARTMENT_FIELD_SCOPES, user: DEPARTMENT_FIELD_SCOPES },
};

export const endpoints: Endpoints = {
  "contact.v3.department.children": { ...DEPARTMENT_ENDPOINT, pageSize: 50 },
  "contact.v3.department.get": DEPARTMENT_ENDPOINT,
  "contact.v3.department.parent": { ...DEPARTMENT_ENDPOINT, pageSize: 50 },
  "contact.v3.department.search": {
    as: "user",
    scopes: ["search:department:read", "contact:contact.base:readonly"],
    extraScopes: { user: DEPARTMENT_FIELD_SCOPES },
    reads: true,
    pageSize: 50,
  },
  "contact.v3.user.findByDepartment": { ...USER_ENDPOINT, pageSize: 50 },
  "contact.v3.user.get": USER_ENDPOINT,
  // It also takes a user token, but only an administrator's.
  "directory.v1.department.search": {
    as: "tenant",
    scopes: ["directory:department:search"],
    extraScopes: { tenant: ["directory:department.base:read", "directory:department.parent_id:read"] },
    reads: true,
    pageSize: 100,
    paging: {
      items: "departments",
      size: "page_request.page_size",
      cursor: "page_request.page_token",
      next: "page_response.page_token",
      more: "page_response.has_more",
    },
  },
};
