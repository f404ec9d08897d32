import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const defineRead = (scope: string, overrides: Partial<EndpointFacts> = {}): EndpointFacts => ({
  as: "both",
  scopes: [scope, "bitable:app:readonly", "bitable:app"],
  ...overrides,
});

/** A Base does not accept concurrent writes. */
const defineWrite = (scope: string, overrides: Partial<EndpointFacts> = {}): EndpointFacts => ({
  as: "both",
  scopes: [scope, "bitable:app"],
  serial: "app_token",
  ...overrides,
});

export const endpoints: Endpoints = {
  // The API reference documents no maximum page size for v2; 30 is the maximum for v1.
  "base.v2.appRole.list": { as: "both", scopes: ["base:role:read"], pageSize: 30 },
  "base.v2.appRole.create": { as: "both", scopes: ["base:role:create"], serial: "app_token" },
  "base.v2.appRole.update": { as: "both", scopes: ["base:role:update"], serial: "app_token" },
  "bitable.v1.app.copy": defineWrite("base:app:copy"),
  "bitable.v1.app.create": { as: "both", scopes: ["base:app:create", "bitable:app"] },
  "bitable.v1.app.get": defineRead("base:app:read"),
  "bitable.v1.app.update": defineWrite("base:app:update"),
  "bitable.v1.appBlockWorkflow.list": { as: "both", scopes: ["base:workflow:read", "bitable:app"] },
  "bitable.v1.appDashboard.copy": defineWrite("base:dashboard:copy"),
  // The parameter table allows 500, but error 1254011 states 100, which is also the most that a Base can have.
  "bitable.v1.appDashboard.list": defineRead("base:dashboard:read", { pageSize: 100 }),
  "bitable.v1.appRole.delete": defineWrite("base:role:delete"),
  "bitable.v1.appRoleMember.batchCreate": defineWrite("base:collaborator:create"),
  "bitable.v1.appRoleMember.batchDelete": defineWrite("base:collaborator:delete"),
  "bitable.v1.appRoleMember.list": defineRead("base:collaborator:read", { pageSize: 100 }),
  "bitable.v1.appTable.create": defineWrite("base:table:create"),
  "bitable.v1.appTable.delete": defineWrite("base:table:delete"),
  "bitable.v1.appTable.list": defineRead("base:table:read", { pageSize: 100 }),
  "bitable.v1.appTable.patch": defineWrite("base:table:update"),
  "bitable.v1.appTableField.create": defineWrite("base:field:create", { key: "client_token" }),
  "bitable.v1.appTableField.delete": defineWrite("base:field:delete"),
  "bitable.v1.appTableField.list": defineRead("base:field:read", { pageSize: 100 }),
  "bitable.v1.appTableField.update": defineWrite("base:field:update"),
  "bitable.v1.appTableForm.get": defineRead("base:form:read"),
  "bitable.v1.appTableForm.patch": defineWrite("base:form:update"),
  "bitable.v1.appTableForm.upgrade": { as: "both", scopes: ["base:form:update"], serial: "app_token" },
  "bitable.v1.appTableFormField.list": defineRead("base:form:read", { pageSize: 100 }),
  "bitable.v1.appTableFormField.patch": defineWrite("base:form:update"),
  "bitable.v1.appTableRecord.batchCreate": defineWrite("base:record:create", { key: "client_token" }),
  "bitable.v1.appTableRecord.batchDelete": defineWrite("base:record:delete"),
  "bitable.v1.appTableRecord.batchGet": defineRead("base:record:read", { reads: true }),
  "bitable.v1.appTableRecord.batchUpdate": defineWrite("base:record:update"),
  "bitable.v1.appTableRecord.search": defineRead("base:record:retrieve", { reads: true, pageSize: 500 }),
  "bitable.v1.appTableView.create": defineWrite("base:view:write_only"),
  "bitable.v1.appTableView.delete": defineWrite("base:view:write_only"),
  "bitable.v1.appTableView.get": defineRead("base:view:read"),
  "bitable.v1.appTableView.list": defineRead("base:view:read", { pageSize: 100 }),
  "bitable.v1.appTableView.patch": defineWrite("base:view:write_only"),
  "bitable.v1.appWorkflow.list": defineRead("base:workflow:read"),
  "bitable.v1.appWorkflow.update": defineWrite("base:workflow:write"),
};
