import type { Endpoints } from "../../../src/declaration/mod.ts";

export const endpoints: Endpoints = {
  "admin.v1.auditInfo.list": { as: "tenant", scopes: ["admin:audit_info:readonly"], pageSize: 200 },
  "security_and_compliance.v1.openapiLog.listData": {
    as: "tenant",
    scopes: ["security_and_compliance:audit_log.openapi_log:readonly"],
    reads: true,
    pageSize: 100,
  },
};
