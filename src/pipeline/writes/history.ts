import { formatTime } from "../../handler/time/format.ts";
import type { UnknownRecord } from "../../utils/json.ts";
import { type CallContext, ExecutionState, type Outcome } from "../context.ts";
import { isUndoState, Journal } from "./journal.ts";

/** Lists the caller's writes through this app, newest first. A write that is running or was interrupted is `unknown`. */
export async function listWrites({ toolkit, caller, app, login, args }: CallContext): Promise<Outcome> {
  const journal = new Journal(toolkit.store, caller.id);
  const writes = new Map<string, UnknownRecord>();
  for await (const { id, time, tool, action, target, isUndoable, ...owner } of journal.iterateHistory()) {
    if (writes.has(id) || owner.app !== app.id || (owner.loginId && owner.loginId !== login?.id)) continue;
    const state = await journal.getState(id) ?? "unknown";
    if (state === "discarded") continue;
    const undoable = isUndoable && (state === "undo_stopped" || !isUndoState(state));
    writes.set(id, {
      write_id: id,
      time: formatTime(time, app.settings.timeZone),
      tool,
      action,
      target,
      state,
      undoable,
    });
    if (writes.size === args.limit) break;
  }
  return { execution: new ExecutionState(), data: { items: [...writes.values()] } };
}
