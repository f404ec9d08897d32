import type { EndpointFacts, Endpoints } from "../../../src/declaration/mod.ts";

const EXEMPT_REVIEW_SCOPE = "baike:entity:exempt_review";
const READS: EndpointFacts = { as: "both", scopes: ["baike:entity:readonly", "baike:entity", EXEMPT_REVIEW_SCOPE] };
const DRAFT_WRITES: EndpointFacts = { as: "both", scopes: ["baike:entity", EXEMPT_REVIEW_SCOPE] };

export const endpoints: Endpoints = {
  "lingo.v1.classification.list": { ...READS, pageSize: 500 },
  "lingo.v1.draft.create": DRAFT_WRITES,
  "lingo.v1.draft.update": DRAFT_WRITES,
  "lingo.v1.entity.create": { as: "tenant", scopes: [EXEMPT_REVIEW_SCOPE] },
  "lingo.v1.entity.delete": { as: "tenant", scopes: ["baike:entity:exempt_delete"] },
  "lingo.v1.entity.get": READS,
  "lingo.v1.entity.list": { ...READS, pageSize: 100 },
  "lingo.v1.entity.match": { ...READS, reads: true },
  "lingo.v1.entity.search": { ...READS, reads: true, pageSize: 100 },
  "lingo.v1.entity.update": { as: "tenant", scopes: [EXEMPT_REVIEW_SCOPE] },
  "lingo.v1.repo.list": READS,
};
