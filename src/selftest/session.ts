/**
 * Sends every request of the self-test. It limits the requests, guards the writes and checks the replies.
 * @module
 */
import { App } from "../core/app.ts";
import { Deadline } from "../core/deadline.ts";
import { ToolError } from "../core/errors.ts";
import type { LoadedTool, SendOptions } from "../core/provider.ts";
import type { AppSettings } from "../core/settings.ts";
import { Toolkit } from "../core/toolkit.ts";
import type { EndpointSpec } from "../declaration/compiled.ts";
import type { ErrorInfo } from "../declaration/errors.ts";
import type { ApiRequest } from "../declaration/profile.ts";
import type { Identity } from "../declaration/tools.ts";
import type { UnknownRecord } from "../utils/json.ts";
import type { Ledger } from "./ledger.ts";
import { CheckError, classifyError, toVerdict, type Verdict } from "./outcomes.ts";
import { checkReply, type ReplyShape } from "./reply_check.ts";
import type { Exchange, Suite } from "./suite.ts";

const CALL_TIMEOUT_SECONDS = 30;
/** Stops a tool that scans a large resource from using the requests of all other checks. */
const MAX_REQUESTS_PER_CHECK = 40;

/** The requests of one check. */
export class Trace {
  readonly id: string = crypto.randomUUID();
  readonly exchanges: Exchange[] = [];
  requestCount = 0;
  /** The session's refusal of a request. It decides the check even if a handler catches the error. */
  refusal?: Verdict;

  /** Returns the verdict of the check, given that of the error which ended it, if any. */
  getVerdict(errorVerdict?: Verdict): Verdict | undefined {
    if (this.refusal) return this.refusal;
    const issues = this.exchanges.flatMap(({ endpoint, issues }) =>
      issues.filter(({ isReliedOn }) => isReliedOn).map((issue) => ({ endpoint, ...issue }))
    );
    return issues.length > 0 ? { reason: "reply_mismatch", error: errorVerdict?.error, issues } : errorVerdict;
  }
}

export interface SessionOptions {
  app: App;
  suite: Suite;
  signal?: AbortSignal;
  /** For a demo: whether `error` means that the sandbox lacks the endpoint. */
  isUnsupported?(error: ErrorInfo): boolean;
}

export class Session {
  readonly exchanges: Exchange[] = [];
  /** By endpoint id. */
  readonly shapes: Map<string, ReplyShape> = new Map();
  /** The endpoints that were refused for a missing scope, with the scopes that the platform named. */
  readonly scopeErrors: { endpoint: EndpointSpec; identity: Identity; error: ErrorInfo }[] = [];
  /** The identities that can be used, in order of preference. */
  readonly identities: readonly Identity[];
  /** Includes retries and token requests. */
  requestCount = 0;
  /** Every write is refused until it is set. */
  ledger?: Ledger;
  readonly #options: SessionOptions;
  /** All identities share this app's transport, and so its token and its rate limits. */
  readonly #sender: App;
  readonly #toolkits = new Map<Identity, Toolkit>();
  readonly #traces = new Map<string, Trace>();
  #requestLimit = 0;

  constructor(options: SessionOptions) {
    const { app } = options;
    this.#options = options;
    this.identities = app.settings.identities.filter((identity) => identity === "tenant" || app.settings.login);
    this.#sender = new App(app, {
      ...app.credentials,
      ...app.settings,
      fetch: (url, init) => {
        if (this.requestCount >= this.#requestLimit) throw new CheckError("request_limit");
        this.requestCount++;
        return (app.fetch ?? fetch)(url, init);
      },
    });
  }

  /** Starts a phase that may send at most `count` requests. What the previous phase did not use is forfeited. */
  allowRequests(count: number): void {
    this.#requestLimit = this.requestCount + count;
  }

  listExchanges(endpoint: string): Exchange[] {
    return this.exchanges.filter((exchange) => exchange.endpoint === endpoint);
  }

  /** Calls a tool through the pipeline, and returns its data. Throws a `ToolError` unless its state is `done`. */
  async callTool(name: string, args: UnknownRecord, identity: Identity, trace: Trace): Promise<UnknownRecord> {
    const { signal } = this.#options;
    if (signal?.aborted) throw new CheckError("interrupted");
    this.#traces.set(trace.id, trace);
    const toolkit = this.#toolkits.getOrInsertComputed(identity, () => this.#createToolkit(identity));
    const { state, data = {}, error } = await toolkit.callUntyped(name, args, { caller: { id: trace.id }, signal });
    if (state === "done") return data;
    throw error ? new ToolError(error) : new CheckError("unexpected_result", `${name} ends in the state done`);
  }

  /** Sends one request outside the pipeline. It cannot be cancelled, so that the id of a created resource is not lost. */
  sendRequest(endpoint: EndpointSpec, request: ApiRequest, identity: Identity, trace: Trace): Promise<unknown> {
    return this.#send(endpoint, request, trace, {
      identity,
      login: this.#sender.settings.login,
      deadline: new Deadline(CALL_TIMEOUT_SECONDS),
      secrets: new Set(),
      usage: { requests: 0, writes: 0 },
    });
  }

  /** Every tool is enabled and approved here: `#send` decides which writes are sent, whichever tool makes them. */
  #createToolkit(identity: Identity): Toolkit {
    const { app } = this.#options;
    const settings: AppSettings = {
      ...app.settings,
      identities: [...new Set([identity, ...this.identities])],
      tools: ["*"],
      writeTools: ["*"],
      maxRisk: "high-risk-write",
      writeTargets: undefined,
      fetchHosts: [],
      contentScan: "off",
      timeoutSeconds: CALL_TIMEOUT_SECONDS,
    };
    const send: LoadedTool["send"] = (endpoint, request, options) =>
      this.#send(endpoint, request, this.#traces.get(options.caller.id)!, options);
    class ObservedApp extends App {
      override async resolveTool(name: string): Promise<LoadedTool> {
        return { ...await super.resolveTool(name), send };
      }
    }
    const apps = [new ObservedApp(app, { ...app.credentials, ...settings })];
    return new Toolkit({ apps, approve: () => true, onError: () => {} });
  }

  async #send(endpoint: EndpointSpec, request: ApiRequest, trace: Trace, options: SendOptions): Promise<unknown> {
    const { identity } = options;
    const send = (): Promise<unknown> => this.#sender.send(endpoint, request, options);
    const exchange: Exchange = { endpoint: endpoint.id, issues: [] };
    try {
      if (++trace.requestCount > MAX_REQUESTS_PER_CHECK || this.requestCount >= this.#requestLimit) {
        throw new CheckError("request_limit");
      }
      if (endpoint.writes && !this.ledger) throw new CheckError("write_refused", endpoint.id);
      const reply =
        await (endpoint.writes ? this.ledger!.guardWrite({ endpoint: endpoint.id, request, identity }, send) : send());
      if (!endpoint.download) this.#inspectReply(reply, exchange);
      return reply;
    } catch (cause) {
      const isUnsupported = cause instanceof ToolError && this.#options.isUnsupported?.(cause.info);
      const error = isUnsupported ? new CheckError("not_in_demo") : cause;
      if (!(error instanceof ToolError)) throw error;
      exchange.error = error.info;
      const reason = classifyError(error.info);
      if (reason === "missing_scope") this.scopeErrors.push({ endpoint, identity, error: error.info });
      if (!isUnsupported && (error instanceof CheckError || reason === "request_limit")) {
        trace.refusal ??= toVerdict(error);
      }
      throw error;
    } finally {
      this.exchanges.push(exchange);
      trace.exchanges.push(exchange);
    }
  }

  #inspectReply(reply: unknown, exchange: Exchange): void {
    const { replyTypes: { endpoints, definitions }, requiredFields } = this.#options.suite;
    // The copy is not instrumented, so an assumption check that reads it does not count as a tool's read.
    exchange.reply = structuredClone(reply);
    const type = endpoints[exchange.endpoint];
    if (type === undefined) return;
    const shape = this.shapes.getOrInsertComputed(exchange.endpoint, () => new Map());
    const requiredPaths = requiredFields[exchange.endpoint] ?? [];
    exchange.issues = checkReply(reply, { type, definitions, requiredPaths, shape });
  }
}
