import type { Handlers } from "../../../generated/feishu/api.ts";
import type { Context } from "../types.ts";

type Tool = Handlers["feishu.wait_for_events"];

/** What the reader of an event needs to know about the call. */
export interface EventScope {
  context: Context<Tool["calls"]>;
  /** The open_id of the signed-in user. If it is set, `context` acts as that user, so a read proves their access. */
  viewer?: string;
  /** The resolved `chat` argument. */
  chat?: string;
}

/** Converts an event's payload to result fields. Returns undefined, or throws a denial, if it must not be delivered. */
export type EventReader<Payload> = (
  payload: Payload,
  scope: EventScope,
) => Promise<Partial<Tool["result"]> | undefined>;
