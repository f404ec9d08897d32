/**
 * An undo recreates a deleted row or block under a new id. These records map the old ids to the new ones, so that the
 * earlier writes to that item can be undone too. They are kept per resource, since those writes may be another caller's.
 * @module
 */
import type { OperationCall, PlannedCall } from "../../core/plan.ts";
import type { StoreKey } from "../../core/store.ts";
import { getJson, putJson } from "../../storage/json_records.ts";
import type { CallContext } from "../context.ts";
import { mapStrings } from "../output/redact.ts";
import { JOURNAL_TTL_MS } from "./journal.ts";

type IdPairs = [oldId: string, newId: string][];

const listKeys = ({ app }: CallContext, { plan }: PlannedCall): StoreKey[] =>
  Object.keys(plan.locks).map((id) => [`lock:${app.profile.name}:${id}`, "replaced_ids"]);

/** The caller must hold the locks of `planned`. */
export async function saveReplacedIds(call: CallContext, planned: PlannedCall, pairs: IdPairs): Promise<void> {
  if (pairs.length === 0) return;
  const { store } = call.toolkit;
  for (const key of listKeys(call, planned)) {
    await putJson(store, key, [...new Map([...await getJson<IdPairs>(store, key) ?? [], ...pairs])], JOURNAL_TTL_MS);
  }
}

/** Returns `operations` with each string value that is a replaced id changed to the current id. */
export async function applyReplacedIds(
  call: CallContext,
  planned: PlannedCall,
  operations: OperationCall[],
): Promise<OperationCall[]> {
  const records = await Promise.all(listKeys(call, planned).map((key) => getJson<IdPairs>(call.toolkit.store, key)));
  const newIds = new Map(records.flatMap((pairs) => pairs ?? []).filter(([oldId, newId]) => oldId !== newId));
  const getCurrentId = (id: string): string => newIds.has(id) ? getCurrentId(newIds.get(id)!) : id;
  return newIds.size > 0 ? mapStrings(operations, getCurrentId) : operations;
}
