import type { UnknownRecord } from "../utils/json.ts";

/** A user who has signed in. Stored logins and cookies contain these keys. */
export interface SignedInUser {
  /** The user's id on the platform. */
  id: string;
  /** The display name. */
  name: string;
  /** The id of the user's tenant. */
  tenant: string;
}

/**
 * How to handle a failed OAuth request: retry it (`transient`), sign in again (`invalid_grant`), or have the operator
 * fix the app's configuration (`misconfigured`).
 */
export type SignInFailureKind = "transient" | "invalid_grant" | "misconfigured";

/** A platform's OAuth endpoints, and its deviations from OAuth 2.0. */
export interface SignInProfile {
  /** Returns the origin of the sign-in pages for the API origin `baseUrl`. */
  getAccountsUrl(baseUrl: string): string;
  /** `authorize` and `device` are paths on the accounts origin. `token` and `userInfo` are on the API origin. */
  routes: Readonly<Record<"authorize" | "device" | "token" | "userInfo", string>>;
  /** The scope that is required for a refresh token to be issued. */
  refreshScope: string;
  /** The maximum number of scopes in one authorization request. Granted scopes accumulate across requests. */
  maxScopes: number;
  /** Read-only scopes that each cover several narrow ones, in order of preference. They can avoid a second request. */
  aggregateScopes?: readonly string[];
  /** Reads the user from the response of the `userInfo` route. Returns undefined if `body` identifies none. */
  readUser(body: UnknownRecord): SignedInUser | undefined;
  /** How the app authenticates to the `device` and `token` routes, by the method names of RFC 7591. */
  clientAuthentication: Readonly<Record<"device" | "token", "client_secret_basic" | "client_secret_post">>;
  /** The lifetime of a device code whose response has no `expires_in`, in seconds. */
  defaultDeviceCodeSeconds: number;
  /** Encodes the body of a token request. Without it, `fields` are sent as a form, as RFC 6749 specifies. */
  encodeTokenRequest?(fields: Record<string, string>): EncodedBody;
  /** Returns the refresh token's lifetime in seconds. RFC 6749 defines no field for it. */
  readRefreshTokenSeconds?(body: UnknownRecord): unknown;
  /** Reads the non-standard error fields of any response, whether or not its HTTP status is an error. */
  readError?(body: UnknownRecord): SignInErrorDetails;
}

/** An HTTP request body, and the headers that describe it. */
export interface EncodedBody {
  /** The content. */
  body: string | URLSearchParams;
  /** Unnecessary for a form, whose `content-type` is set by `fetch`. */
  headers?: Record<string, string>;
}

/** What a platform adds to the error response of RFC 6749. */
export interface SignInErrorDetails {
  /** The platform's error code. A response that has one is a failure, whatever its HTTP status. */
  code?: string;
  /** The error message, for a response without `error_description`. */
  description?: string;
  /** The classification of `code`, if the code is known. */
  kind?: SignInFailureKind;
  /** How to fix the error. */
  hint?: string;
}
