/**
 * Runs the tool whose role is `events`. It reads the log, and the tool's handler converts and authorizes each event.
 * @module
 */
import { createErrorFactory, ToolError } from "../../core/errors.ts";
import type { EventHub, EventPage, LoggedEvent } from "../../core/event_hub.ts";
import { getSettingName } from "../../core/settings.ts";
import { getDomain } from "../../declaration/compiled.ts";
import { mapConcurrently } from "../../handler/concurrency.ts";
import type { AnyContext, EventConverter } from "../../handler/context.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { type CallContext, ExecutionState, type Outcome } from "../context.ts";
import { createHandlerContext } from "../handler_context.ts";
import { projectFields } from "../output/project.ts";
import { scanForInjection } from "../output/scan.ts";
import { resolveArguments } from "../resolve.ts";
import { isEcho } from "./echoes.ts";

/** Most clients cancel a call after 60 s. */
const MAX_WAIT_MS = 45_000;
/** The time that a wait leaves before the call's deadline, for the lookups of an event that arrives at its end. */
const DEADLINE_RESERVE_MS = 5000;
const PAGE_SIZE = 50;
/** These errors say nothing about the caller's access to a resource, and affect every event until they are fixed. */
const CREDENTIAL_SUBTYPES: readonly string[] = [
  "app_token_rejected",
  "bad_credentials",
  "ip_not_allowed",
  "quota_spent",
  "token_missing",
  "user_auth_required",
  "wrong_secret",
];

type EventsHandler = (args: UnknownRecord, context: AnyContext) => Promise<EventConverter<UnknownRecord>>;

/** The state of one call. */
interface Subscription {
  call: CallContext;
  context: AnyContext;
  execution: ExecutionState;
  types: ReadonlySet<string>;
  convertEvent: EventConverter<UnknownRecord>;
}

/** Returns the requested types, or by default those of every domain in which the caller may use a read tool. */
function selectTypes({ app, args, availableTools, tool: { spec: { events = {} } } }: CallContext): Set<string> {
  const readTools = [...availableTools.callable.keys()].filter((name) => app.tools[name]?.risk === "read");
  const domains = new Set(readTools.map(getDomain));
  const candidates = (args.types as string[] | undefined)?.length ? args.types as string[] : undefined;
  const types = candidates ?? Object.keys(events);
  const deniedTypes = types.filter((type) => !domains.has(events[type].domain));
  if (deniedTypes.length < (candidates ? 1 : types.length)) return new Set(types).difference(new Set(deniedTypes));
  const deniedDomains = [...new Set(deniedTypes.map((type) => events[type].domain))];
  throw createErrorFactory("policy", "tool_not_allowed")(
    `These events require a read tool of their domain, and the caller has none in: ${deniedDomains.join(", ")}.`,
    `The operator must add one to ${getSettingName(app.profile, "tools")}, and grant it to the caller.`,
  );
}

/** Returns undefined if the caller may not see `event`. Throws if that is unknown, so that no event is skipped. */
async function readEvent(event: LoggedEvent, subscription: Subscription): Promise<UnknownRecord | undefined> {
  const { call, execution, convertEvent } = subscription;
  const { type, cursor, time } = event;
  try {
    if (await isEcho(call, event, call.tool.spec.events!)) return;
    const fields = await convertEvent(event);
    return fields && { ...fields, type, cursor, time: fields.time ?? time };
  } catch (error) {
    if (!(error instanceof ToolError)) {
      // A payload that cannot be converted would otherwise block every later event.
      call.reportError(error);
      return void execution.tips.add(`An event of type ${type} was skipped because of an internal error.`);
    }
    const { category, subtype, retryable, hint } = error.info;
    if (retryable || category === "retryable" || CREDENTIAL_SUBTYPES.includes(subtype)) throw error;
    if (category === "api" || subtype.startsWith("missing_")) {
      execution.tips.add(
        `Events of type ${type} were withheld, because their access check failed (${subtype}). ${hint}`,
      );
    }
  }
}

/** Blocking the whole result would block its cursor too, so only the content of the matching event is withheld. */
function withholdInjectedContent(item: UnknownRecord, { execution }: Subscription): UnknownRecord {
  if (scanForInjection(JSON.stringify(item)).length === 0) return item;
  execution.tips.add("The content scan withheld an event. A person should read it on the platform.");
  return { type: item.type, cursor: item.cursor, time: item.time, withheld: true };
}

/** Returns the projected items of `page`. Only this part of a wait takes one of the caller's concurrency permits. */
async function readItems(page: EventPage, subscription: Subscription): Promise<UnknownRecord[]> {
  const { call: { app, caller, deadline, tool, toolkit }, context, types } = subscription;
  const events = page.events.filter(({ type }) => types.has(type));
  if (events.length === 0) return [];
  const items = await toolkit.semaphore.run(caller.id, deadline, async () => {
    const sources = await mapConcurrently(events, (event) => readEvent(event, subscription));
    return await projectFields(sources.filter(Boolean), tool.spec.returns, { tool, context });
  });
  return app.settings.contentScan === "block"
    ? items.map((item) => withholdInjectedContent(item, subscription))
    : items;
}

function getWaitEnd({ args, deadline }: CallContext): number {
  const timeLimitMs = deadline.seconds * 1000;
  const elapsedMs = timeLimitMs - deadline.remainingMs;
  const maxWaitMs = Math.min(MAX_WAIT_MS, Math.max(timeLimitMs - DEADLINE_RESERVE_MS, timeLimitMs / 2));
  return Date.now() + Math.min(Number(args.timeout_seconds) * 1000, maxWaitMs - elapsedMs);
}

/** Reads pages after `cursor` until one has an item for the caller, or until the wait ends. */
async function waitForItems(
  { log }: EventHub,
  cursor: string,
  subscription: Subscription,
): Promise<{ items: UnknownRecord[]; cursor: string }> {
  const { call, execution } = subscription;
  const endSignals = [call.signal, call.disconnectSignal, call.toolkit.shutdownSignal];
  const signal = AbortSignal.any(endSignals.filter((signal) => signal !== undefined));
  const waitEnd = getWaitEnd(call);
  do {
    const page = await log.read(cursor, { limit: PAGE_SIZE, timeoutMs: Math.max(waitEnd - Date.now(), 0), signal });
    if (call.signal?.aborted) call.deadline.throwIfAborted();
    try {
      const items = await readItems(page, subscription);
      cursor = page.cursor;
      if (items.length > 0) return { items, cursor };
    } catch (error) {
      if (!(error instanceof ToolError) || call.signal?.aborted) throw error;
      // An error result has no cursor, so a caller that started from now would lose these events.
      execution.failures.push(error);
      break;
    }
  } while (Date.now() < waitEnd && !signal.aborted);
  return { items: [], cursor };
}

/** Returns the result for an app whose events are off. Only a wildcard or the tool's name enables it then. */
function createDisabledOutcome({ app }: CallContext, execution: ExecutionState): Outcome {
  execution.failures.push(
    createErrorFactory("policy", "tool_not_allowed")(
      "Events are off, so none can arrive.",
      `The operator must set ${getSettingName(app.profile, "events")} to websocket or webhook.`,
    ),
  );
  return { execution, data: { items: [], has_more: false } };
}

/** Returns the events as a list whose page token is their cursor, so that truncation and `shape` skip none. */
export async function waitForEvents(requestedCall: CallContext): Promise<Outcome> {
  const { app, toolkit, login, deadline, args, tool } = requestedCall;
  const execution = new ExecutionState();
  const hub = await app.getEventHub?.(toolkit);
  if (!hub) return createDisabledOutcome(requestedCall, execution);
  const types = selectTypes(requestedCall);
  const startCursor = args.cursor as string | undefined ?? await hub.log.getLatestCursor();
  // The app's token can read more than the user, so it cannot check a signed-in user's access.
  const call = login ? await toolkit.switchIdentity(requestedCall, "user") : requestedCall;
  const context = createHandlerContext(call, execution);
  const handler = tool.code[`Handler:${tool.spec.name}`] as EventsHandler;
  const convertEvent = await toolkit.semaphore.run(
    call.caller.id,
    deadline,
    async () => await handler(await resolveArguments(args, { tool, context, execution }), context),
  );
  await hub.connect();
  const { items, cursor } = await waitForItems(hub, startCursor, { call, context, execution, types, convertEvent });
  const connectionError = items.length === 0 && await hub.getConnectionError();
  if (connectionError) execution.tips.add(`The event connection is down, and is being retried: ${connectionError}`);
  const latestCursor = await hub.log.getLatestCursor();
  const getPageToken = (count: number): string =>
    count >= items.length ? cursor : items[count - 1]?.cursor as string | undefined ?? startCursor;
  return { execution, data: { items, has_more: true, page_token: cursor }, getPageToken, latestCursor };
}
