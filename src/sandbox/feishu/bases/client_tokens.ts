import { type ApiCall, throwApiError } from "../api.ts";

const UUID_V4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/i;

/** Returns a function that runs `write`, unless its `client_token` has been used. A repeat is rejected, not replayed. */
export function createClientTokenGuard(): <T>(call: ApiCall, write: () => T) => T {
  const usedTokens = new Set<string>();
  return ({ query }, write) => {
    const token = query.get("client_token");
    if (!token) return write();
    if (!UUID_V4.test(token)) throwApiError(1254037, "Invalid client token");
    if (usedTokens.has(token)) throwApiError(1254608, "Same API requests are submitted repeatedly.", 403);
    const result = write();
    usedTokens.add(token);
    return result;
  };
}
