import { isRecord, parseJson, type UnknownRecord } from "../../utils/json.ts";
import type { EncodedBody, SignedInUser, SignInFailureKind, SignInProfile } from "../../declaration/sign_in.ts";
import { sleep } from "../../core/deadline.ts";
import { truncateText } from "../../utils/text.ts";
import type { Fetch } from "../../utils/types.ts";
import { computeCodeChallenge } from "./pkce.ts";

/** The timeout is long because an aborted refresh may still have consumed its refresh token. */
export const TOKEN_TIMEOUT_MS = 25_000;
const DEFAULT_ACCESS_TOKEN_SECONDS = 3600;
const MAX_ERROR_DESCRIPTION_LENGTH = 300;
// RFC 8628 defines these three values.
const DEVICE_GRANT_TYPE = "urn:ietf:params:oauth:grant-type:device_code";
const DEFAULT_POLL_INTERVAL_SECONDS = 5;
const SLOW_DOWN_SECONDS = 5;
/** The standard `error` values after which the user must sign in again. */
const INVALID_GRANT_ERRORS = ["invalid_grant", "access_denied", "expired_token"];

/** The result of a sign-in or a refresh. Times are Unix milliseconds. Stored logins contain these keys. */
export interface Tokens {
  accessToken: string;
  expiresAt: number;
  refreshToken?: string;
  refreshExpiresAt?: number;
  /** The granted scopes, which may omit some of the requested ones. */
  scopes: string[];
}

/** A failed OAuth request or sign-in. */
export class SignInError extends Error {
  readonly kind: SignInFailureKind;
  /** The `error` field of the response. */
  readonly oauthError?: unknown;
  override name = "SignInError";

  constructor(message: string, kind: SignInFailureKind, oauthError?: unknown) {
    super(message);
    this.kind = kind;
    this.oauthError = oauthError;
  }
}

/** The configuration of an {@link OAuthClient}. */
export interface OAuthOptions {
  profile: SignInProfile;
  /** The platform's display name, for error messages. */
  platformTitle: string;
  clientId: string;
  clientSecret: string;
  baseUrl: string;
  /** Overrides the result of `profile.getAccountsUrl`. */
  accountsUrl?: string;
  fetch?: Fetch;
  now?: () => number;
}

/** The values that an authorization request and its code exchange must share. */
export interface PkceParameters {
  redirectUri: string;
  verifier: string;
}

/** The URL that the user opens in the device flow, and the code that the page must display. */
export interface DevicePrompt {
  url: string;
  userCode: string;
}

/** A stateless OAuth 2.0 client for the authorization code, device code and refresh token grants. */
export class OAuthClient {
  readonly options: OAuthOptions;
  readonly #accountsUrl: string;
  readonly now: () => number;

  constructor(options: OAuthOptions) {
    this.options = options;
    this.#accountsUrl = options.accountsUrl ?? options.profile.getAccountsUrl(options.baseUrl);
    this.now = options.now ?? Date.now;
  }

  /** Returns the refresh scope, followed by as many of `remainingScopes` as fit in one authorization request. */
  selectScopeBatch(remainingScopes: readonly string[]): string[] {
    const { refreshScope, maxScopes } = this.options.profile;
    return [...new Set([refreshScope, ...remainingScopes])].slice(0, maxScopes);
  }

  async buildAuthorizeUrl(
    { redirectUri, verifier }: PkceParameters,
    state: string,
    scopes: readonly string[],
  ): Promise<string> {
    const query = new URLSearchParams({
      client_id: this.options.clientId,
      response_type: "code",
      redirect_uri: redirectUri,
      scope: scopes.join(" "),
      state,
      code_challenge: await computeCodeChallenge(verifier),
      code_challenge_method: "S256",
    });
    return `${this.#accountsUrl}${this.options.profile.routes.authorize}?${String(query).replaceAll("+", "%20")}`;
  }

  exchangeCode({ redirectUri, verifier }: PkceParameters, code: string): Promise<Tokens> {
    return this.#requestTokens({
      grant_type: "authorization_code",
      code,
      redirect_uri: redirectUri,
      code_verifier: verifier,
    });
  }

  /** Exchanges `refreshToken` for new tokens, which may invalidate it. */
  refreshTokens(refreshToken: string): Promise<Tokens> {
    return this.#requestTokens({ grant_type: "refresh_token", refresh_token: refreshToken });
  }

  /** Calls `showPrompt`, then polls until the user approves or denies the request, or the device code expires. */
  async runDeviceFlow(
    scopes: readonly string[],
    showPrompt: (prompt: DevicePrompt) => void,
    delay: (ms: number) => Promise<void> = sleep,
  ): Promise<Tokens> {
    const { clientId, profile } = this.options;
    const device = await this.#postParameters("device", { client_id: clientId, scope: scopes.join(" ") });
    showPrompt({
      url: String(device.verification_uri_complete ?? device.verification_uri),
      userCode: String(device.user_code),
    });
    const expiresAt = this.now() + Number(device.expires_in ?? profile.defaultDeviceCodeSeconds) * 1000;
    let intervalSeconds = Number(device.interval ?? DEFAULT_POLL_INTERVAL_SECONDS);
    while (this.now() < expiresAt) {
      await delay(Math.max(intervalSeconds, 1) * 1000);
      try {
        return await this.#requestTokens({ grant_type: DEVICE_GRANT_TYPE, device_code: String(device.device_code) });
      } catch (error) {
        if (!(error instanceof SignInError)) throw error;
        if (error.oauthError === "slow_down") intervalSeconds += SLOW_DOWN_SECONDS;
        else if (error.oauthError !== "authorization_pending" && error.kind !== "transient") throw error;
      }
    }
    throw new SignInError("The device code expired before the sign-in was confirmed.", "invalid_grant");
  }

  /** Returns the user that `accessToken` was issued to. */
  async fetchUser(accessToken: string): Promise<SignedInUser> {
    const { baseUrl, profile, platformTitle } = this.options;
    const headers = { authorization: `Bearer ${accessToken}` };
    const user = profile.readUser(await this.#sendRequest(baseUrl + profile.routes.userInfo, { headers }));
    if (user) return user;
    throw new SignInError(`${platformTitle} returned no user from ${profile.routes.userInfo}.`, "transient");
  }

  async #requestTokens(grant: Record<string, string>): Promise<Tokens> {
    const { profile, platformTitle } = this.options;
    const sentAt = this.now();
    const body = await this.#postParameters("token", grant);
    const { access_token, refresh_token, expires_in, scope } = body;
    if (typeof access_token !== "string" || !access_token) {
      throw new SignInError(`${platformTitle} returned no access_token.`, "transient");
    }
    const computeExpiry = (seconds: unknown): number | undefined =>
      Number(seconds) > 0 ? sentAt + Number(seconds) * 1000 : undefined;
    return {
      accessToken: access_token,
      expiresAt: computeExpiry(expires_in) ?? computeExpiry(DEFAULT_ACCESS_TOKEN_SECONDS)!,
      refreshToken: typeof refresh_token === "string" && refresh_token || undefined,
      refreshExpiresAt: computeExpiry(profile.readRefreshTokenSeconds?.(body)),
      scopes: String(scope ?? "").split(" ").filter(Boolean),
    };
  }

  /** Posts `parameters` to `route`, with the client authentication and the body encoding that the profile specifies. */
  #postParameters(route: "device" | "token", parameters: Record<string, string>): Promise<UnknownRecord> {
    const { baseUrl, profile, clientId, clientSecret } = this.options;
    const usesBasicAuth = profile.clientAuthentication[route] === "client_secret_basic";
    const fields = usesBasicAuth ? parameters : { ...parameters, client_id: clientId, client_secret: clientSecret };
    const customBody = route === "token" ? profile.encodeTokenRequest?.(fields) : undefined;
    const { body, headers }: EncodedBody = customBody ?? { body: new URLSearchParams(fields) };
    const authorization = `Basic ${new TextEncoder().encode(`${clientId}:${clientSecret}`).toBase64()}`;
    return this.#sendRequest((route === "token" ? baseUrl : this.#accountsUrl) + profile.routes[route], {
      method: "POST",
      headers: { ...headers, ...usesBasicAuth && { authorization } },
      body,
    });
  }

  /** Returns the JSON body of a successful response. Throws a {@link SignInError} for any other outcome. */
  async #sendRequest(url: string, init: RequestInit): Promise<UnknownRecord> {
    const { fetch: send = fetch, profile, platformTitle } = this.options;
    let status: number;
    let body: unknown;
    try {
      // Following a redirect would send the client secret to the redirect's target.
      const response = await send(url, { ...init, signal: AbortSignal.timeout(TOKEN_TIMEOUT_MS), redirect: "manual" });
      [status, body] = [response.status, parseJson(await response.text())];
    } catch {
      throw new SignInError(`The connection to ${new URL(url).host} failed or timed out.`, "transient");
    }
    if (!isRecord(body)) {
      throw new SignInError(`${new URL(url).host} returned HTTP ${status} without a JSON object.`, "transient");
    }
    const { code, description, kind, hint } = profile.readError?.(body) ?? {};
    if (status < 300 && !body.error && !code) return body;
    const isTransient = status >= 500 || status === 429;
    // A platform's code is more specific than the standard `error`, so an unknown code never invalidates a login.
    const isGrantInvalid = !code && INVALID_GRANT_ERRORS.includes(body.error as string);
    const cause = truncateText(
      String(body.error_description ?? description ?? body.error ?? `HTTP ${status}`),
      MAX_ERROR_DESCRIPTION_LENGTH,
    );
    throw new SignInError(
      `${platformTitle} rejected the OAuth request: ${cause}${code ? ` (${code})` : ""}${hint ? ` ${hint}` : ""}`,
      isTransient ? "transient" : kind ?? (isGrantInvalid ? "invalid_grant" : "misconfigured"),
      body.error,
    );
  }
}
