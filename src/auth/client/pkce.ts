const BASE64URL = { alphabet: "base64url", omitPadding: true } as const;

/** Returns 256 random bits as base64url, for a PKCE verifier, an OAuth `state` or a CSRF token. */
export const createRandomSecret = (): string => crypto.getRandomValues(new Uint8Array(32)).toBase64(BASE64URL);

/** Returns the S256 PKCE challenge for `verifier`. */
export async function computeCodeChallenge(verifier: string): Promise<string> {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier))).toBase64(BASE64URL);
}
