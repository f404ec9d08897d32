/** Several toolkits that share one store, with injected latency, lost responses and crashes, and a client that retries. */
import { AsyncLocalStorage } from "node:async_hooks";
import { createMemoryStore, feishu, Toolkit } from "../../../mod.ts";
import { LEASE_MS } from "../../../src/pipeline/writes/locks.ts";
import { ALL_TOOLS_ENABLED, createTestToolkit } from "../../support/sandbox.ts";
import { sleep } from "./determinism.ts";
import { DOMAINS, RESOURCE_IDS } from "./tenant.ts";

/** The `approval` setting of each toolkit. */
const APPROVAL_SETTINGS = [undefined, undefined, "host"];
const MAX_ATTEMPTS = 5;
const REJECTION_CODE = 4242;
/** The probabilities of a fault per write request, per read request, and per store update during execution. */
const FAULT_RATES = { write: 0.25, read: 0.01, store: 0.003 };
const WRITE_FAULTS = ["lostBefore", "lostAfter", "lostBefore", "lostAfter", "rejected", "crashBefore", "crashAfter"];

/** Loads the modules that the toolkit imports lazily. Loading takes real time, during which the virtual clock would advance. */
export async function preloadModules(tools) {
  const { toolkit } = createTestToolkit();
  await Promise.all(tools.map((tool) => toolkit.apps[0].resolveTool(tool)));
  await toolkit.call("sheets.append_rows", {
    spreadsheet: "shtcnPurchases",
    sheet: "a1b2c3",
    rows: [["x"]],
    dry_run: true,
  });
}

const isWriteRequest = (url, { method }) => method !== "GET" && !/\/(search|batch_get)$/.test(new URL(url).pathname);

/**
 * `onWriteRequest(call, domain, send)` wraps each write request that reaches the sandbox. `onStepBoundary(domain)` runs between
 * a write request and the same call's next read. `countEvent(name)` counts an event for the report.
 */
export function createCluster({ tenant: { sandbox }, random, countEvent, onWriteRequest, onStepBoundary, onError }) {
  const sharedStore = createMemoryStore();
  const currentAttempt = new AsyncLocalStorage();
  const activeAttempts = new Set();
  const instances = APPROVAL_SETTINGS.map(createInstance);

  function createInstance(approval) {
    const instance = { isCrashed: false };
    function assertRunning() {
      if (instance.isCrashed) throw new TypeError("The instance has crashed.");
    }
    function crashInstance() {
      instance.isCrashed = true;
      instances[instances.indexOf(instance)] = createInstance(approval);
      assertRunning();
    }

    async function sendRequest(url, init) {
      const attempt = currentAttempt.getStore();
      const domain = DOMAINS.find((name) => String(url).includes(RESOURCE_IDS[name]));
      await sleep(random.getInteger(1, 10));
      assertRunning();
      if (!domain) return await sandbox.fetch(url, init);
      const isWrite = isWriteRequest(url, init);
      if (attempt.wasWrite && !isWrite) {
        attempt.checkedDomains.clear();
        onStepBoundary(domain);
      }
      attempt.wasWrite = isWrite;
      if (attempt.isExecuting) attempt.checkedDomains.add(domain);

      const hasFault = random.getBoolean(isWrite ? FAULT_RATES.write : FAULT_RATES.read);
      const fault = hasFault && (isWrite ? random.pickItem(WRITE_FAULTS) : "lostRead");
      if (fault) countEvent(`fault.${fault}`);
      if (fault === "crashBefore") crashInstance();
      if (fault === "rejected") return Response.json({ code: REJECTION_CODE, msg: "rejected" }, { status: 400 });
      if (fault === "lostBefore" || fault === "lostRead") throw new TypeError("connection reset");
      const send = () => sandbox.fetch(url, init);
      const response = await (isWrite ? onWriteRequest(attempt.call, domain, send) : send());
      if (fault === "crashAfter") crashInstance();
      if (fault === "lostAfter") throw new TypeError("connection reset");
      return response;
    }

    const store = {
      get: async (key) => (assertRunning(), await sharedStore.get(key)),
      increment: async (key, ttlMs) => (assertRunning(), await sharedStore.increment(key, ttlMs)),
      async swap(key, change) {
        assertRunning();
        // A lease renewal runs in a timer, outside any attempt.
        const attempt = currentAttempt.getStore() ?? {};
        if (attempt.isExecuting && random.getBoolean(FAULT_RATES.store)) {
          countEvent("fault.crashInStore");
          crashInstance();
        }
        attempt.isExecuting ||= key[1].startsWith("call:");
        attempt.isClosed ||= key[1].startsWith("unfinished:") && change.to === undefined;
        return await sharedStore.swap(key, change);
      },
    };
    instance.toolkit = new Toolkit({
      apps: [feishu({ ...sandbox.app, ...ALL_TOOLS_ENABLED, identities: ["user"], approval, fetch: sendRequest })],
      store,
      rateLimit: 0,
      onError: (message) => instance.isCrashed || onError(message),
    });
    return instance;
  }

  /** Makes one `toolkit.call`. Returns undefined if the instance crashed before the client got the result. */
  async function runAttempt(call, options) {
    const instance = instances[call.channel === "host" ? 2 : random.getInteger(0, 1)];
    const attempt = { call, instance, checkedDomains: new Set() };
    activeAttempts.add(attempt);
    const result = await currentAttempt.run(
      attempt,
      () => instance.toolkit.call(call.tool, call.args, { caller: call.caller, ...options }),
    );
    activeAttempts.delete(attempt);
    // Once the journal has closed a write, a repeat without `idempotency_key` is by definition a new write. The model
    // therefore takes closing it and delivering its result as atomic.
    return !instance.isCrashed || (attempt.isClosed && !call.args.idempotency_key) ? result : undefined;
  }

  async function decideApproval(call, { message }) {
    await sleep(random.getInteger(0, 60));
    if (call.decision === "approve") call.approvedMessage = message;
    return call.decision === "approve";
  }

  /** Runs `call` through its approval channel, until it has a result other than `waiting`. */
  async function runWithApproval(call) {
    if (call.channel === "callback") {
      const approve = (question) => {
        Object.assign(currentAttempt.getStore(), { isExecuting: false, isClosed: false, checkedDomains: new Set() });
        return decideApproval(call, question);
      };
      return await runAttempt(call, { approve });
    }
    if (call.channel !== "ticket") return await runAttempt(call, {});
    let result = await runAttempt(call, { approve: "later" });
    while (result?.state === "waiting" && call.decision !== "ignore") {
      const { ticket, question } = result.approval;
      const answer = { ticket, approved: await decideApproval(call, question) };
      result = await runAttempt(call, { approve: "later", answer });
    }
    return result;
  }

  function shouldRetry({ mustComplete }, { error = {}, summary }, attemptCount) {
    if (mustComplete && summary.includes(`"api_code":${REJECTION_CODE}`)) return true;
    if (!error.retryable && !error.idempotency_key) return false;
    return mustComplete ? attemptCount < 2 * MAX_ATTEMPTS : attemptCount < MAX_ATTEMPTS && random.getBoolean(0.9);
  }

  return {
    /**
     * Returns the last result of `call`. The client always repeats it after a crash. It usually repeats it if the error
     * says to, and otherwise leaves the write partial or unknown.
     */
    async runCall(call) {
      for (let attemptCount = 1;; attemptCount++) {
        const result = await runWithApproval(call);
        const { idempotency_key } = result?.error ?? {};
        if (!result) await sleep(LEASE_MS + 1);
        else if (!shouldRetry(call, result, attemptCount)) return result;
        else await sleep(random.getInteger(0, 100));
        if (idempotency_key && random.getBoolean(0.5)) call.args = { ...call.args, idempotency_key };
        call.isRepeated = true;
        countEvent("retries");
      }
    },
    /** Whether a call has started the reads that check `domain`, and may still send a write that relies on them. */
    isBetweenCheckAndWrite: (domain) =>
      activeAttempts.values().some(({ instance, checkedDomains }) => !instance.isCrashed && checkedDomains.has(domain)),
  };
}
