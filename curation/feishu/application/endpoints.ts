import type { Endpoints } from "../../../src/declaration/mod.ts";

const SELF_MANAGE_SCOPE = "application:application:self_manage";
const ADMIN_READ_SCOPE = "admin:app.info:readonly";
const VERSION_SCOPES = [SELF_MANAGE_SCOPE, "application:application.app_version:readonly"];

export const endpoints: Endpoints = {
  "application.v2.app.visibility": {
    manual: "GET /open-apis/application/v2/app/visibility",
    as: "tenant",
    scopes: [ADMIN_READ_SCOPE],
    query: "{ app_id: string; user_page_token?: string; user_page_size?: number }",
    reply: `{
      is_visible_to_all?: number;
      users?: { open_id: string }[];
      invisible_users?: { open_id: string }[];
      departments?: { id: string }[];
      invisible_departments?: { id: string }[];
      groups?: { id: string }[];
      invisible_groups?: { id: string }[];
      has_more_users?: number;
      user_page_token?: string;
    }`,
    pageSize: 1000,
    paging: {
      items: "users",
      size: "user_page_size",
      cursor: "user_page_token",
      next: "user_page_token",
      more: "has_more_users",
    },
  },
  "application.v6.application.get": { as: "tenant", scopes: [SELF_MANAGE_SCOPE, ADMIN_READ_SCOPE] },
  "application.v6.application.list": { as: "tenant", scopes: [ADMIN_READ_SCOPE], pageSize: 50 },
  "application.v6.applicationAppVersion.get": { as: "tenant", scopes: VERSION_SCOPES },
  "application.v6.applicationAppVersion.list": { as: "tenant", scopes: VERSION_SCOPES, pageSize: 50 },
  "application.v6.applicationCollaborators.get": { as: "both", scopes: [SELF_MANAGE_SCOPE, ADMIN_READ_SCOPE] },
  "application.v6.applicationManagement.update": { as: "tenant", scopes: ["admin:app.enable:write"] },
  "application.v6.applicationVisibility.patch": { as: "tenant", scopes: ["admin:app.visibility"] },
  "application.v6.scope.list": { as: "tenant", scopes: [] },
};
