/**
 * Recognizes the events that a caller's own writes cause. A write as a user looks like the user's own action, so an agent
 * that answers that user would answer itself. Both records belong to the caller.
 *
 * | Record           | Holds                                                           |
 * | ---------------- | --------------------------------------------------------------- |
 * | `echo:ID`        | A marker for the id that a write's response returned            |
 * | `pending_echoes` | The expiry time of each write request in flight, by a random id |
 * @module
 */
import type { LoggedEvent } from "../../core/event_hub.ts";
import type { StoreKey } from "../../core/store.ts";
import type { Events } from "../../declaration/tools.ts";
import { RETENTION_HOURS } from "../../events/log.ts";
import { putJson, updateRecord } from "../../storage/json_records.ts";
import { getByPath } from "../../utils/json.ts";
import type { CallContext } from "../context.ts";

/** An event's retention starts at its delivery, which the platform can retry for hours. */
const ECHO_TTL_MS = 2 * RETENTION_HOURS * 3_600_000;
/** How long a request can delay the caller's events, if its process exits before the response. */
const PENDING_TTL_MS = 10_000;
const POLL_INTERVAL_MS = 25;

const getEchoKey = ({ caller }: CallContext, id: unknown): StoreKey => [caller.id, `echo:${id}`];
const getPendingKey = ({ caller }: CallContext): StoreKey => [caller.id, "pending_echoes"];

function parsePendingRequests(json?: string): [requestId: string, expiresAt: number][] {
  const requests: [string, number][] = json ? JSON.parse(json).requests : [];
  return requests.filter(([, expiresAt]) => expiresAt > Date.now());
}

function setPending(call: CallContext, requestId: string, isPending: boolean): Promise<void> {
  const updateRequests = (json?: string): string => {
    const requests = parsePendingRequests(json).filter(([id]) => id !== requestId);
    if (isPending) requests.push([requestId, Date.now() + PENDING_TTL_MS]);
    return JSON.stringify({ version: 1, requests });
  };
  return updateRecord(call.toolkit.store, getPendingKey(call), { update: updateRequests, ttlMs: PENDING_TTL_MS });
}

/** Runs `send`, which is a write to `endpointId`, and records the id in its response if an event declares an `echo`. */
export async function recordEcho(
  call: CallContext,
  endpointId: string,
  send: () => Promise<unknown>,
): Promise<unknown> {
  const { app, toolkit: { store } } = call;
  const toolName = Object.keys(app.tools).find((name) => app.tools[name].role === "events");
  const events = toolName ? (await app.loadToolSpec!(toolName)).events : undefined;
  const echo = Object.values(events ?? {}).find(({ echo }) => echo?.endpoints.includes(endpointId))?.echo;
  if (!echo) return await send();
  const requestId = crypto.randomUUID();
  await setPending(call, requestId, true);
  // A store failure after the request must not hide the write's outcome.
  try {
    const response = await send();
    const key = getEchoKey(call, getByPath(response, echo.responseId.split(".")));
    await putJson(store, key, true, ECHO_TTL_MS).catch(call.reportError);
    return response;
  } finally {
    await setPending(call, requestId, false).catch(call.reportError);
  }
}

/** An event can arrive before the response to its write, so this first waits for the requests that are in flight. */
export async function isEcho(call: CallContext, { type, payload }: LoggedEvent, events: Events): Promise<boolean> {
  const { echo } = events[type];
  if (!echo) return false;
  const { store } = call.toolkit;
  const listPendingIds = async (): Promise<string[]> =>
    parsePendingRequests(await store.get(getPendingKey(call))).map(([id]) => id);
  let pendingIds = new Set(await listPendingIds());
  while (pendingIds.size > 0) {
    await call.deadline.sleep(POLL_INTERVAL_MS);
    pendingIds = pendingIds.intersection(new Set(await listPendingIds()));
  }
  return await store.get(getEchoKey(call, getByPath(payload, echo.payloadId.split(".")))) !== undefined;
}
