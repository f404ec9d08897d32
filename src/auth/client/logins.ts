import type { SignedInUser } from "../../declaration/sign_in.ts";
import { sleep } from "../../core/deadline.ts";
import type { UserLogin } from "../../core/caller.ts";
import { ConfigError, createErrorFactory, signInRequired } from "../../core/errors.ts";
import type { Store, StoreKey } from "../../core/store.ts";
import { type OAuthClient, SignInError, TOKEN_TIMEOUT_MS, type Tokens } from "./oauth.ts";

/** The record outlives its tokens, so an expired login fails and does not fall back to the tenant identity. */
const LOGIN_TTL_MS = 400 * 86_400_000;
/** Exceeds the refresh request's timeout, so the lease expires only if its holder crashed. */
const LEASE_TTL_MS = TOKEN_TIMEOUT_MS + 5000;
/** An access token is refreshed this long before it expires. */
const REFRESH_MARGIN_MS = 180_000;
/** How long a token is used without reading the store, which is the maximum delay in detecting a logout. */
const CACHE_TTL_MS = 5000;
const MAX_ATTEMPTS = 3;
const BACKOFF_MS = 150;

const createTransientError = createErrorFactory("retryable", "transient");
const createCredentialsError = createErrorFactory("authorization", "bad_credentials");
const RETRY_HINT = "The login is still stored. Retry the same call shortly.";

/** One user's login. It is stored as JSON, so its keys must not change. */
export interface Login extends Tokens {
  version: 1;
  person: SignedInUser;
  /** The error message with which the platform permanently rejected the refresh token. */
  ended?: string;
}

/** The configuration of a {@link LoginManager}. */
export interface LoginManagerOptions {
  store: Store;
  oauth: OAuthClient;
  /** The hint of an error that requires the user to sign in again. */
  signInHint: string;
}

/** Keeps `task` running after its request has ended. */
export type WaitUntil = (task: Promise<unknown>) => void;

function parseLogin(json: string | undefined): Login | undefined {
  const login = json === undefined ? undefined : JSON.parse(json) as Login;
  if (!login || login.version === 1) return login;
  throw new ConfigError(`A stored login has version ${login.version}, but this release reads only version 1. Upgrade.`);
}

/**
 * Stores and refreshes the users' logins to one app. A refresh token is single-use, so the process that refreshes holds
 * a lease in the store while the others wait for the result. No failure deletes a login.
 */
export class LoginManager {
  readonly #store: Store;
  readonly #oauth: OAuthClient;
  readonly #signInHint: string;
  /** Refreshed logins that are not in the store yet, by owner. Each is the only copy of its tokens. */
  readonly #pendingWrites = new Map<string, { usedRefreshToken: string; login: Login }>();

  constructor({ store, oauth, signInHint }: LoginManagerOptions) {
    this.#store = store;
    this.#oauth = oauth;
    this.#signInHint = signInHint;
  }

  async readLogin(owner: string): Promise<Login | undefined> {
    return parseLogin(await this.#store.get(this.#buildKey(owner, "login")));
  }

  async saveLogin(owner: string, user: SignedInUser, tokens: Tokens): Promise<void> {
    await this.#updateLogin(owner, () => ({ version: 1, person: user, ...tokens }));
  }

  async deleteLogin(owner: string): Promise<void> {
    await this.#updateLogin(owner, () => undefined);
  }

  /** Returns whether `login` can still provide an access token, based on its stored state only. */
  isActive(login: Login | undefined): boolean {
    return login !== undefined && !login.ended && (login.expiresAt > this.#oauth.now() || this.#isRefreshable(login));
  }

  /** Adapts `initialLogin` for the pipeline. The result fails if a different user later signs in under `owner`. */
  createUserLogin(owner: string, initialLogin: Login, waitUntil?: WaitUntil): UserLogin {
    const { id } = initialLogin.person;
    let cachedLogin = initialLogin;
    let cachedAt = this.#oauth.now();
    return {
      id,
      signInHint: this.#signInHint,
      token: async (rejectedToken) => {
        if (this.#oauth.now() - cachedAt > CACHE_TTL_MS || !this.#isFresh(cachedLogin, rejectedToken)) {
          const task = this.#getUsableLogin(owner, rejectedToken);
          waitUntil?.(task.catch(() => {}));
          const login = await task;
          if (login.person.id !== id) {
            throw signInRequired("The stored login now belongs to a different user.", "Restart the server.");
          }
          [cachedLogin, cachedAt] = [login, this.#oauth.now()];
        }
        return cachedLogin.accessToken;
      },
    };
  }

  #buildKey(owner: string, kind: "login" | "lease"): StoreKey {
    return [owner, `${kind}:${this.#oauth.options.clientId}`];
  }

  #isRefreshable({ refreshToken, refreshExpiresAt = Infinity }: Login): boolean {
    return refreshToken !== undefined && refreshExpiresAt > this.#oauth.now();
  }

  #isFresh({ accessToken, expiresAt, ended }: Login, rejectedToken?: string): boolean {
    return !ended && accessToken !== rejectedToken && expiresAt - REFRESH_MARGIN_MS > this.#oauth.now();
  }

  /** Replaces the stored login with the result of `update`, in a compare-and-swap loop. */
  async #updateLogin(owner: string, update: (current?: Login) => Login | undefined): Promise<void> {
    const key = this.#buildKey(owner, "login");
    while (true) {
      const from = await this.#store.get(key);
      const next = update(parseLogin(from));
      const to = next && JSON.stringify(next);
      if (to === from || await this.#store.swap(key, { from, to, ttlMs: LOGIN_TTL_MS })) return;
    }
  }

  /** Returns the stored login, after refreshing it if its access token is about to expire or equals `rejectedToken`. */
  async #getUsableLogin(owner: string, rejectedToken?: string): Promise<Login> {
    const deadline = this.#oauth.now() + LEASE_TTL_MS + 5000;
    let initialLogin: Login | undefined;
    let hasChanged = false;
    let failureCount = 0;
    for (let pollCount = 0;; pollCount++) {
      await this.#flushPendingWrite(owner);
      const login = await this.readLogin(owner);
      if (!login) throw signInRequired("No user is signed in.", this.#signInHint);
      if (!this.isActive(login)) {
        const message = login.ended ? `The login is no longer valid. ${login.ended}` : "The login has expired.";
        throw signInRequired(message, this.#signInHint);
      }
      initialLogin ??= login;
      // A token issued during this call is accepted even if it expires within `REFRESH_MARGIN_MS`.
      const isNewer = hasChanged || login.refreshToken !== initialLogin.refreshToken;
      if (isNewer || this.#isFresh(login, rejectedToken) || !this.#isRefreshable(login)) return login;
      const isTokenValid = login.accessToken !== rejectedToken && login.expiresAt > this.#oauth.now();
      try {
        hasChanged = await this.#tryRefresh(owner, login);
        if (hasChanged) continue;
      } catch (error) {
        if (!(error instanceof SignInError)) throw error;
        if (isTokenValid) return login;
        if (error.kind === "misconfigured") {
          throw createCredentialsError(error.message, "The login is still stored. Report this error to the operator.");
        }
        if (++failureCount === MAX_ATTEMPTS) throw createTransientError(error.message, RETRY_HINT);
        await sleep(BACKOFF_MS * 2 ** failureCount);
      }
      if (isTokenValid) return login;
      if (this.#oauth.now() > deadline) {
        throw createTransientError("Refreshing the access token timed out.", RETRY_HINT);
      }
      await sleep(Math.min(10 * 2 ** pollCount, 500));
    }
  }

  /** Refreshes `staleLogin` under the lease. Returns true if the stored login has changed, false if the lease is held. */
  async #tryRefresh(owner: string, staleLogin: Login): Promise<boolean> {
    const leaseKey = this.#buildKey(owner, "lease");
    const lease = JSON.stringify({ version: 1, holder: crypto.randomUUID() });
    if (!await this.#store.swap(leaseKey, { to: lease, ttlMs: LEASE_TTL_MS })) return false;
    try {
      const login = await this.readLogin(owner);
      const refreshToken = staleLogin.refreshToken!;
      if (login?.refreshToken !== refreshToken || login.ended) return true;
      try {
        const tokens = await this.#oauth.refreshTokens(refreshToken);
        const scopes = tokens.scopes.length > 0 ? tokens.scopes : login.scopes;
        this.#pendingWrites.set(owner, {
          usedRefreshToken: refreshToken,
          login: { version: 1, person: login.person, ...tokens, scopes },
        });
      } catch (error) {
        if (!(error instanceof SignInError && error.kind === "invalid_grant")) throw error;
        // A process whose lease expired may have used the token. Its result takes precedence, whenever it is stored.
        await this.#updateLogin(
          owner,
          (current) => current?.refreshToken === refreshToken ? { ...current, ended: error.message } : current,
        );
      }
      await this.#flushPendingWrite(owner);
      return true;
    } finally {
      // While a write is pending, the lease is left to expire, so that other processes do not send the used token.
      if (!this.#pendingWrites.has(owner)) await this.#store.swap(leaseKey, { from: lease, ttlMs: 0 }).catch(() => {});
    }
  }

  /** Stores the refreshed login of `owner`, unless the user has signed out or signed in again since the refresh. */
  async #flushPendingWrite(owner: string): Promise<void> {
    const pending = this.#pendingWrites.get(owner);
    for (let attempt = 1; pending; attempt++) {
      try {
        await this.#updateLogin(
          owner,
          (current) => current?.refreshToken === pending.usedRefreshToken ? pending.login : current,
        );
        if (this.#pendingWrites.get(owner) === pending) this.#pendingWrites.delete(owner);
        return;
      } catch {
        if (attempt === MAX_ATTEMPTS) {
          throw createTransientError("Writing the refreshed tokens to the store failed.", RETRY_HINT);
        }
        await sleep(BACKOFF_MS * 2 ** attempt);
      }
    }
  }
}
