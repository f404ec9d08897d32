import type { EndpointSpec } from "../declaration/compiled.ts";
import { parseJson, type UnknownRecord } from "../utils/json.ts";
import type { ApiRequest, Credentials, Profile, RequestContext, RequestFailure } from "../declaration/profile.ts";
import type { ErrorInfo } from "../declaration/errors.ts";
import type { SendOptions } from "../core/provider.ts";
import { createErrorFactory, createUnknownOutcomeError, ToolError, upstream } from "../core/errors.ts";
import type { Fetch } from "../utils/types.ts";
import { limitResponseSize, readResponseFile } from "./body.ts";
import { toSubrequestLimitError } from "./host_limits.ts";
import type { Pacer } from "./pacer.ts";
import { toWireRequest, type WireRequest } from "./request.ts";
import { AppTokenCache } from "./tokens.ts";

const INITIAL_BACKOFF_MS = 150;
/** If the backoff exceeds `maxDelayMs`, the request fails with `retry_after_seconds`. */
const RETRY_POLICY = { maxRetries: 3, maxDelayMs: 15_000 };
/** Failing after a call's first write leaves it partially applied, so only the deadline limits the backoff. */
const RETRY_POLICY_AFTER_WRITE = { maxRetries: 6, maxDelayMs: Infinity };
/** The timeout of one attempt, which leaves time for a retry. File transfers are limited only by the deadline. */
const REQUEST_TIMEOUT_MS = 15_000;

const createTransientError = createErrorFactory("retryable", "transient");
const RETRY_HINT = "Retry the same call shortly.";
const toUnknownOutcome = ({ info }: ToolError): RequestFailure => ({ retryAction: "outcome_unknown", error: info });

/** Signs, paces and sends an app's requests, retries them where that is safe, and converts failures to `ToolError`. */
export class Transport {
  readonly #tokens = new AppTokenCache();
  readonly #app: { profile: Profile; credentials: Credentials; baseUrl: string };
  readonly #pacer?: Pacer;
  /** The host's `fetch`, or else the global one. */
  readonly fetch: Fetch;

  /** Without `pacer`, every request is sent at once. */
  constructor(app: { profile: Profile; credentials: Credentials; baseUrl: string; fetch?: Fetch }, pacer?: Pacer) {
    const { fetch: customFetch } = app;
    this.#app = app;
    this.#pacer = pacer;
    // Workers reject a `fetch` that is called as a method of another object.
    this.fetch = (url, init) => (customFetch ?? fetch)(url, init);
  }

  /** Returns the response's data, or a `File` for a download. */
  send(endpoint: EndpointSpec, request: ApiRequest, options: SendOptions): Promise<unknown> {
    return this.#sendWithRetry(endpoint, request, options, true);
  }

  async #getToken(endpoint: EndpointSpec, options: SendOptions, rejectedToken?: string): Promise<string> {
    const { profile, credentials } = this.#app;
    const { identity, login, deadline } = options;
    if (identity === "user") return await login!.token(rejectedToken);
    return await this.#tokens.get({ credential: endpoint.credential ?? "", rejectedToken, deadline }, async () => {
      const { http, route, ...request } = profile.tokenRequest(credentials, endpoint.credential);
      const tokenEndpoint: EndpointSpec = { id: "token", http, route, identities: [], scopes: [] };
      const { token, seconds } = profile.readToken(
        await this.#sendWithRetry(tokenEndpoint, request, options) as UnknownRecord,
      );
      if (typeof token === "string" && token && seconds > 0) return { token, seconds };
      throw upstream(
        `${profile.title} returned no access token.`,
        "The operator should check the base URL and credentials.",
      );
    });
  }

  async #sendWithRetry(
    endpoint: EndpointSpec,
    request: ApiRequest,
    options: SendOptions,
    isSigned = false,
  ): Promise<unknown> {
    const { deadline, identity, login } = options;
    const context: RequestContext = { ...this.#app, endpoint, identity, signInHint: login?.signInHint };
    let token = isSigned ? await this.#getToken(endpoint, options) : undefined;
    const policy = options.usage.writes > 0 ? RETRY_POLICY_AFTER_WRITE : RETRY_POLICY;
    let retryCount = 0;
    let isTokenRefreshed = false;
    let unknownOutcomeError: ErrorInfo | undefined;
    try {
      while (true) {
        const wire = toWireRequest(endpoint, request);
        if (token) {
          options.secrets.add(token);
          this.#app.profile.sign(wire, token, context);
        }
        await this.#pacer?.waitForSlot(endpoint, request, options.pacingDeadline ?? deadline);
        const result = await this.#sendOnce(wire, context, options);
        if ("data" in result) return result.data;

        const { retryAction, error, retryAfterSeconds } = result;
        if (retryAction === "outcome_unknown" && endpoint.writes) unknownOutcomeError = error;
        if (retryAction === "refresh_token" && token && !isTokenRefreshed) {
          const rejectedToken = token;
          [isTokenRefreshed, token] = [true, await this.#getToken(endpoint, options, rejectedToken)];
          if (token !== rejectedToken || identity === "tenant") continue;
        }
        const isRetryable = retryAction === "backoff" ||
          (retryAction === "outcome_unknown" && (!endpoint.writes || endpoint.key));
        const delayMs = (retryAfterSeconds ?? 0) * 1000 + INITIAL_BACKOFF_MS * 2 ** retryCount * (0.5 + Math.random());
        if (
          !isRetryable || retryCount++ === policy.maxRetries || delayMs > policy.maxDelayMs ||
          deadline.getAbortError(delayMs)
        ) {
          throw new ToolError(error);
        }
        await deadline.sleep(delayMs);
      }
    } catch (error) {
      // If an earlier attempt may have been applied, a later rejection does not prove that nothing was written.
      throw unknownOutcomeError
        ? createUnknownOutcomeError(unknownOutcomeError.message, {
          log_id: unknownOutcomeError.log_id,
          api_code: unknownOutcomeError.api_code,
        })
        : error;
    }
  }

  #sendOnce(
    wire: WireRequest,
    context: RequestContext,
    { deadline, usage, receiveFile }: SendOptions,
  ): Promise<{ data: unknown } | RequestFailure> {
    const { profile, baseUrl } = this.#app;
    const { endpoint } = context;
    const { method, headers, body } = wire;
    const query = String(wire.query);
    const url = baseUrl + wire.path + (query && `?${query}`);
    return deadline.runWithTimeout(
      endpoint.upload || endpoint.download ? Infinity : REQUEST_TIMEOUT_MS,
      async (signal) => {
        usage.requests++;
        let response: Response;
        let text: string;
        try {
          // Following a redirect would send the token to the redirect's target.
          response = await this.fetch(url, { method, headers, body, signal, redirect: "manual" });
          const isFile = endpoint.download && response.ok &&
            (response.headers.has("content-disposition") || !response.headers.get("content-type")?.includes("json"));
          if (isFile) return { data: await (receiveFile?.(response) ?? readResponseFile(response, "file")) };
          text = await limitResponseSize(response).text();
        } catch (error) {
          if (error instanceof ToolError) {
            return { retryAction: endpoint.writes ? "outcome_unknown" : "fail", error: error.info };
          }
          const limitError = toSubrequestLimitError(error);
          if (limitError) return { retryAction: "fail", error: limitError.info };
          // Discard the runtime's message: it quotes the URL, which contains the token on some platforms.
          const networkError = signal.aborted
            ? createErrorFactory("retryable", "timeout")(`The request to ${profile.title} timed out.`, RETRY_HINT)
            : createTransientError(`The connection to ${new URL(baseUrl).host} failed or was interrupted.`, RETRY_HINT);
          return toUnknownOutcome(deadline.getAbortError() ?? networkError);
        }
        const parsed = parseJson(text);
        if (parsed === undefined && response.ok) {
          return toUnknownOutcome(createTransientError("The response is truncated or is not JSON.", RETRY_HINT));
        }
        const result = profile.read({ status: response.status, headers: response.headers, body: parsed }, context);
        if (!endpoint.download || !("data" in result)) return result;
        return {
          retryAction: "fail",
          error: upstream(`${profile.title} returned no file.`, "Check the file's id.").info,
        };
      },
    );
  }
}
