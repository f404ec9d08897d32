import { CLI } from "../support/hosts.ts";
import { serveTenant } from "../support/oauth.ts";

export const USER_ID = "ou_chenjing";

/** The arguments of `deno` that run `entry` with `Date.now` frozen at `FROZEN_TIME_MS`. */
export const buildFrozenClockArgs = (entry) => [
  ...CLI.slice(0, -1),
  "--preload=./tests/compatibility/frozen_clock.ts",
  entry,
];

/** Serves a sandbox that accepts the Feishu tokens which were issued when `fixture` was recorded. */
export function serveRecordedTenant({ platformTokens: { accessToken, refreshToken } }) {
  const tenant = serveTenant();
  const { tokens, oauth } = tenant.sandbox;
  tokens.set(accessToken, USER_ID);
  oauth.refreshTokens.set(refreshToken, { person: USER_ID, until: Infinity });
  oauth.grantedScopes.set(
    USER_ID,
    new Set(["offline_access", "im:chat:read", "im:message", "im:message.send_as_user"]),
  );
  return tenant;
}

/** Returns the sorted, dotted paths of the keys that `object` has when it is serialized as JSON. */
export function listKeyPaths(object) {
  return Object.entries(object).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const isNested = typeof value === "object" && value !== null && !Array.isArray(value);
    return isNested ? listKeyPaths(value).map((path) => `${key}.${path}`) : [key];
  }).sort();
}
