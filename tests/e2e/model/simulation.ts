/**
 * Runs episodes of random concurrent writes, and checks them against model.ts. An episode has a new tenant and several
 * rounds of concurrent calls, and then undoes its writes. The invariants are:
 *
 * - `serial order`: after each round, each resource equals some serial order of the reported writes and the colleague's edits.
 * - `at most once`: no call applies the same change twice.
 * - `approved plan`: a write request needs an approval, and adds or removes only values that the approved prompt showed.
 *   So a colleague's edit is never overwritten unseen.
 * - `undo`: undoing in reverse order restores the content, and never removes a colleague's value.
 *
 * The platform has no compare-and-swap, so an edit between a call's last check and its next write request can be lost.
 * The colleague edits at any other time: during planning and approval, between steps, and before a retry.
 *
 * For a long run: `deno run -A tests/e2e/model/simulation.ts CALL_COUNT SEED...`, with CALL_COUNT calls for each seed.
 */
import { createCluster, preloadModules } from "./cluster.ts";
import { createRandom, runOnVirtualClock, sleep } from "./determinism.ts";
import { hasSerialOrder, listTransitions, serializeState } from "./model.ts";
import { createTenant, DOMAINS, listTokens } from "./tenant.ts";
import { COLLEAGUE_EDITS, createWriteGenerators } from "./workload.ts";

const ROUND_COUNT = 5;
const BATCH_TOOL = "feishu.run_batch";
const UNDO_TOOL = "feishu.undo_write";
/** The tools of risk `write`. `approval: "host"` does not cover the others. */
const HOST_APPROVED_TOOLS = [
  "docx.append_content",
  "docx.replace_section",
  "docx.replace_text",
  "bitable.add_records",
  "sheets.append_rows",
];

const getDomain = (tool) => tool.split(".")[0];

/** Returns the multiset difference of two token lists. */
function subtractTokens(tokens, otherTokens) {
  const remaining = [...otherTokens];
  return tokens.filter((token) => !remaining.includes(token) || !remaining.splice(remaining.indexOf(token), 1));
}

/** Returns the reported state and result of each write in `call`. */
function listOutcomes({ tool, writes, result: { state, data, error } }) {
  if (tool !== BATCH_TOOL) return [{ state: error?.subtype === "outcome_unknown" ? "unknown" : state, result: data }];
  return data?.items ?? writes.map(() => ({ state: "error" }));
}

/** Returns the calls in the order of their first change. `isSerial` is whether each resource saw them in that order. */
function sortCalls(changes) {
  const calls = [...new Set(changes.map(({ call }) => call))];
  const isSerial = Map.groupBy(changes, ({ domain }) => domain).values().every((domainChanges) =>
    domainChanges.every(({ call }, index) => calls.indexOf(call) >= calls.indexOf(domainChanges[index - 1]?.call))
  );
  return { calls, isSerial };
}

/**
 * Whether a batch overwrote a cell in a row that it also appended, which takes a repeat or a concurrent append. The
 * inverses of a batch are all planned against one state, so its undo reports that row as changed and leaves it.
 */
function hasSharedRow({ result: { data } }) {
  const listRows = (tool) =>
    (data.items ?? []).filter((item) => item.tool === tool && item.result?.range)
      .flatMap(({ result }) => result.range.match(/\d+/g));
  return !new Set(listRows("sheets.append_rows")).isDisjointFrom(new Set(listRows("sheets.write_range")));
}

class Episode {
  #random;
  #countEvent;
  #tenant = createTenant();
  #cluster;
  #violations = [];
  #usedCalls = new Set();
  #rounds = [];
  #round;

  constructor(random, countEvent) {
    this.#random = random;
    this.#countEvent = countEvent;
    this.#cluster = createCluster({
      tenant: this.#tenant,
      random,
      countEvent,
      onWriteRequest: (call, domain, send) => this.#checkWriteRequest(call, domain, send),
      onStepBoundary: (domain) => random.getBoolean(0.3) && this.#tryColleagueEdit(domain, "betweenSteps"),
      onError: (message) => this.#violations.push(`internal error: ${message}`),
    });
  }

  /** Returns a description of the first violations and of their round, or undefined if there are none. */
  async run() {
    // The last rounds have no colleague, so that undoing them must restore the content exactly.
    const colleagueRoundCount = this.#random.getInteger(0, ROUND_COUNT);
    for (let index = 0; index < ROUND_COUNT && this.#violations.length === 0; index++) {
      await this.#runRound(index < colleagueRoundCount);
    }
    if (this.#violations.length === 0) await this.#undoRounds();
    if (this.#violations.length > 0) return [...this.#violations, ...this.#round.trace].join("\n");
  }

  #readStates() {
    return Object.fromEntries(DOMAINS.map((domain) => [domain, this.#tenant.readState(domain)]));
  }

  async #checkWriteRequest(call, domain, send) {
    const before = listTokens(this.#tenant.readState(domain));
    const response = await send();
    const after = listTokens(this.#tenant.readState(domain));
    const added = subtractTokens(after, before);
    const removed = subtractTokens(before, after);
    const change = `${call.id} adds [${added}] and removes [${removed}]`;
    this.#round.trace.push(change);
    this.#countEvent("writeRequests");

    const isHostApproved = call.channel === "host" &&
      call.writes.every(({ tool }) => HOST_APPROVED_TOOLS.includes(tool));
    const approvedTokens = listTokens(isHostApproved ? call.writes : call.approvedMessage ?? "");
    if (!isHostApproved && !call.approvedMessage) this.#violations.push(`approved plan: ${change} without approval`);
    else if (![...added, ...removed].every((token) => approvedTokens.includes(token))) {
      this.#violations.push(`approved plan: ${change}, but the prompt was: ${call.approvedMessage}`);
    }
    if (added.length + removed.length === 0) return response;
    const signature = JSON.stringify([added, removed]);
    // The sheets API has no idempotency key. If another writer has overwritten every value of an unconfirmed write, no
    // read can tell that it was applied. Its repeat is then equivalent to one write after that writer's.
    const isOverwritten = domain === "sheets" && !added.some((token) => before.includes(token));
    if (call.signatures.has(signature) && isOverwritten) this.#countEvent("repeatsAfterOverwrite");
    else if (call.signatures.has(signature)) this.#violations.push(`at most once: ${change} again`);
    call.signatures.add(signature);
    this.#round.changes.push({ call, domain });
    return response;
  }

  /** Returns false if the colleague must not edit `domain` now. */
  #tryColleagueEdit(domain, timing) {
    if (!this.#round.hasColleague || this.#cluster.isBetweenCheckAndWrite(domain)) return false;
    this.#round.edits.push({ domain, transition: COLLEAGUE_EDITS[domain](this.#tenant, this.#random) });
    this.#round.trace.push(`the colleague leaves ${JSON.stringify(this.#tenant.readState(domain))}`);
    this.#countEvent(`colleagueEdits.${timing}`);
    return true;
  }

  async #runColleague(domain) {
    // The long delay falls between a crash and the repeat of its calls.
    await sleep(this.#random.getInteger(0, this.#random.pickItem([100, 200, 400, 5000])));
    while (!this.#tryColleagueEdit(domain, "atRandom")) await sleep(5);
  }

  #generateCall(generators, domains) {
    const { getBoolean, getInteger, pickItem } = this.#random;
    const channel = pickItem(["callback", "callback", "callback", "ticket", "ticket", "host"]);
    const tools = (channel === "host" && getBoolean(0.9) ? HOST_APPROVED_TOOLS : Object.keys(generators))
      .filter((tool) => domains.includes(getDomain(tool)));
    const isBatch = getBoolean(0.2);
    const writes = Array.from({ length: isBatch ? getInteger(2, 3) : 1 }, () => pickItem(tools))
      .map((tool) => ({ tool, ...generators[tool]() }));
    const caller = pickItem(this.#tenant.callers);
    const args = isBatch ? { calls: writes.map(({ tool, args }) => ({ tool, arguments: args })) } : writes[0].args;
    // A caller's identical calls share one journal entry, so they would not be independent writes.
    const signature = JSON.stringify([caller.id, args]);
    if (writes.some(({ args }) => !args) || this.#usedCalls.has(signature)) {
      return this.#generateCall(generators, domains);
    }
    const id = `call${this.#usedCalls.add(signature).size}`;
    return {
      id,
      tool: isBatch ? BATCH_TOOL : writes[0].tool,
      args: getBoolean(0.5) ? { ...args, idempotency_key: id } : args,
      writes,
      caller,
      channel,
      decision: getBoolean(0.9) ? "approve" : pickItem(["decline", "ignore"]),
      signatures: new Set(),
    };
  }

  async #runCall(call) {
    call.result = await this.#cluster.runCall(call);
    const { id, caller, channel, tool, args, result } = call;
    this.#round.trace.push(
      `${id} (${caller.id}, ${channel}) ${tool} ${JSON.stringify(args)} returns ${result.summary}`,
    );
  }

  async #runRound(hasColleague) {
    const { getInteger, pickItem, pickItems } = this.#random;
    const initialStates = this.#readStates();
    const trace = [`the round starts with ${JSON.stringify(initialStates)}`];
    const round = this.#round = { initialStates, hasColleague, trace, edits: [], changes: [] };
    const domains = pickItems(DOMAINS, 2);
    const generators = createWriteGenerators(this.#tenant, this.#random);
    const calls = Array.from({ length: getInteger(2, 5) }, () => this.#generateCall(generators, domains));
    await Promise.all([
      ...calls.map((call) => sleep(getInteger(0, 100)).then(() => this.#runCall(call))),
      ...Array.from({ length: hasColleague ? getInteger(1, 3) : 0 }, () => this.#runColleague(pickItem(domains))),
    ]);

    for (const call of calls) {
      const { tool, channel, result: { state, error } } = call;
      const outcome = ["outcome_unknown", "declined", "approval_unavailable"].includes(error?.subtype)
        ? error.subtype
        : state === "error"
        ? `error.${error.category}`
        : state;
      for (const name of ["calls", `outcome.${outcome}`]) this.#countEvent(name);
      if (state === "done") { for (const name of [tool, channel]) this.#countEvent(`done.${name}`); }
    }
    for (const [domain, finalState] of Object.entries(this.#readStates())) {
      const sequences = calls.flatMap((call) => {
        const transitions = listOutcomes(call).map((outcome, index) =>
          getDomain(call.writes[index].tool) === domain ? listTransitions(call.writes[index], outcome) : []
        );
        // A failed call does not stop the rest of its batch, so a repeat of the batch runs it after them.
        return call.isRepeated ? transitions : [transitions.flat()];
      });
      sequences.push(round.edits.filter((edit) => edit.domain === domain).map(({ transition }) => transition));
      if (hasSerialOrder(domain, initialStates[domain], finalState, sequences)) continue;
      this.#violations.push(`serial order: none leads to ${JSON.stringify(finalState)}`);
    }
    this.#rounds.push(round);
  }

  /** Undoes `call`, with the same injected faults as any write. Returns the undo's result. */
  async #undoCall({ id, caller, result: { data } }) {
    const listColleagueTokens = () => listTokens(this.#readStates()).filter((token) => token.startsWith("c"));
    const before = listColleagueTokens();
    const undo = {
      id: `undo of ${id}`,
      tool: UNDO_TOOL,
      args: { write_id: data.write_id },
      writes: [],
      caller,
      channel: this.#random.pickItem(["callback", "ticket"]),
      decision: "approve",
      signatures: new Set(),
      mustComplete: true,
    };
    await this.#runCall(undo);
    this.#countEvent("undos");
    const lostTokens = subtractTokens(before, listColleagueTokens());
    if (lostTokens.length > 0) this.#violations.push(`undo: ${undo.id} removes the colleague's [${lostTokens}]`);
    return undo.result;
  }

  async #undoRounds() {
    let isRestorable = true;
    for (const round of this.#rounds.toReversed()) {
      this.#round = Object.assign(round, { hasColleague: false });
      const { calls, isSerial } = sortCalls(round.changes);
      // An undo leaves a colleague's edit and a step of unknown outcome alone, and interleaved calls have no reverse order.
      isRestorable &&= isSerial && round.edits.length === 0 && !calls.some(hasSharedRow) &&
        calls.every(({ result }) => result.error?.subtype !== "outcome_unknown");
      for (const call of calls.toReversed()) {
        const { error } = await this.#undoCall(call);
        isRestorable &&= error?.subtype !== "outcome_unknown";
      }
      if (isRestorable) this.#countEvent("restoredRounds");
      for (const [domain, state] of isRestorable ? Object.entries(this.#readStates()) : []) {
        if (serializeState(domain, state) === serializeState(domain, round.initialStates[domain])) continue;
        this.#violations.push(`undo: the content is not restored, and is ${JSON.stringify(state)}`);
      }
      if (this.#violations.length > 0) return;
    }
  }
}

/** Runs one episode, adds its events to `counts`, and returns a description of its violations, if it has any. */
export async function runEpisode(seed, counts = {}) {
  const random = createRandom(seed);
  await preloadModules([...Object.keys(createWriteGenerators(createTenant(), random)), BATCH_TOOL, UNDO_TOOL]);
  const countEvent = (name) => counts[name] = (counts[name] ?? 0) + 1;
  return await runOnVirtualClock(random, () => new Episode(random, countEvent).run());
}

/** Runs episodes until each of `seeds` has made at least `callCount` calls, not counting retries and undos. */
export async function runSimulation({ seeds, callCount }) {
  const counts = { calls: 0 };
  const failures = [];
  for (const seed of seeds) {
    const finalCount = counts.calls + callCount;
    for (let index = 0; counts.calls < finalCount; index++) {
      const failure = await runEpisode(`${seed}/${index}`, counts);
      if (failure) failures.push(`runEpisode("${seed}/${index}"): ${failure}`);
    }
  }
  return { counts: Object.fromEntries(Object.entries(counts).sort()), failures };
}

if (import.meta.main) {
  const [callCount, ...seeds] = Deno.args;
  const { counts, failures } = await runSimulation({ seeds, callCount: Number(callCount) });
  console.log([...failures, JSON.stringify({ ...counts, failures: failures.length })].join("\n\n"));
  Deno.exitCode = failures.length > 0 ? 1 : 0;
}
