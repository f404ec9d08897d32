import type { Endpoints } from "../../../src/declaration/mod.ts";

export const endpoints: Endpoints = {
  "mdm.v3.countryRegion.list": {
    as: "tenant",
    scopes: ["mdm:country_region:read"],
    pageSize: 1000,
    paging: { size: "limit" },
  },
};
