import type { Endpoints } from "../../../src/declaration/mod.ts";

export const endpoints: Endpoints = {
  "translation.v1.text.detect": { as: "tenant", scopes: ["translation:text"], reads: true },
  "translation.v1.text.translate": { as: "tenant", scopes: ["translation:text"], reads: true },
};
