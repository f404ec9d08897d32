import type { Endpoints } from "../../../src/declaration/mod.ts";

const VISIBLE = { as: "both", scopes: ["trust_party:collaboration.tenant:readonly"] } as const;
const ADMIN_LIST = { as: "both", scopes: ["trust_party:collaboration_rule:read"], pageSize: 100 } as const;
const ADMIN_WRITE = { as: "both", scopes: ["trust_party:collaboration_rule:write"] } as const;

export const endpoints: Endpoints = {
  "directory.v1.collaborationRule.create": ADMIN_WRITE,
  "directory.v1.collaborationRule.delete": ADMIN_WRITE,
  "directory.v1.collaborationRule.list": ADMIN_LIST,
  "directory.v1.collaborationRule.update": ADMIN_WRITE,
  "directory.v1.collaborationTenant.list": ADMIN_LIST,
  // The misspelling is the SDK's.
  "directory.v1.collborationShareEntity.list": { ...ADMIN_LIST, paging: { items: "share_users" } },
  "trust_party.v1.collaborationTenant.get": VISIBLE,
  "trust_party.v1.collaborationTenant.list": { ...VISIBLE, pageSize: 100 },
  "trust_party.v1.collaborationTenant.visibleOrganization": { ...VISIBLE, pageSize: 200 },
  "trust_party.v1.collaborationTenantCollaborationDepartment.get": VISIBLE,
  "trust_party.v1.collaborationTenantCollaborationUser.get": VISIBLE,
};
