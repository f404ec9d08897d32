/**
 * WeCom has one token type and no scopes, so an endpoint is defined by its route and types. A response type lists only
 * the fields that tools read: an unlisted field cannot be returned.
 * @module
 */
import type { EndpointFacts } from "../../../src/declaration/mod.ts";

type Contract = Omit<EndpointFacts, "as" | "scopes" | "manual">;

const defineEndpoint = (method: "GET" | "POST", route: string, contract: Contract): EndpointFacts => ({
  as: "tenant",
  scopes: [],
  manual: `${method} /cgi-bin/${route}`,
  ...contract,
});

/** Defines a GET endpoint. */
export const defineGet = (route: string, contract: Contract): EndpointFacts => defineEndpoint("GET", route, contract);
/** Defines a POST endpoint with no side effects. */
export const defineReadPost = (route: string, contract: Contract): EndpointFacts =>
  defineEndpoint("POST", route, { ...contract, reads: true });
/** Defines a POST endpoint with side effects. */
export const defineWritePost = (route: string, contract: Contract): EndpointFacts =>
  defineEndpoint("POST", route, contract);

/** The standard pagination fields of a request and of its response. */
export const PAGE_FIELDS = "cursor?: string; limit?: number";
export const NEXT_CURSOR_FIELD = "next_cursor?: string";
export const OFFSET_PAGING = { style: "offset", cursor: "offset" } as const;
