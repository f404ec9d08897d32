import type { EndpointSpec } from "../../src/declaration/compiled.ts";

/** WeCom issues a token even to an untrusted IP address, so only a regular API call verifies that the app works. */
export const connectivityEndpoint: EndpointSpec = {
  id: "doctor",
  http: "GET",
  route: "/cgi-bin/department/simplelist",
  identities: ["tenant"],
  scopes: [],
};
