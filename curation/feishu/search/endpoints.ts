import type { Endpoints } from "../../../src/declaration/mod.ts";

export const endpoints: Endpoints = {
  "search.v2.docWiki.search": { as: "user", scopes: ["search:docs:read"], reads: true, pageSize: 20 },
};
