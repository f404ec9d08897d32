/**
 * The index of local approval requests. A `Store` cannot list its keys, so `feishu-tools approve` reads this record.
 * @module
 */
import type { ApprovalRequest } from "../../core/approval_channel.ts";
import type { Store, StoreKey } from "../../core/store.ts";
import { APPROVAL_TTL_MS } from "../../pipeline/writes/approval_rules.ts";
import { updateRecord } from "../../storage/json_records.ts";

const INDEX_KEY: StoreKey = ["approvals", "index"];

function parseIndex(stored: string | undefined): ApprovalRequest[] {
  const { requests = [] } = JSON.parse(stored ?? "{}") as { requests?: ApprovalRequest[] };
  return requests.filter(({ expiresAt }) => expiresAt > Date.now());
}

/** Returns the unexpired requests, oldest first. Some may already be decided. */
export const listRequests = async (store: Store): Promise<ApprovalRequest[]> => parseIndex(await store.get(INDEX_KEY));

export async function indexRequest(store: Store, request: ApprovalRequest): Promise<void> {
  if ((await listRequests(store)).some(({ ticket }) => ticket === request.ticket)) return;
  await updateRecord(store, INDEX_KEY, {
    update(stored) {
      const others = parseIndex(stored).filter(({ ticket }) => ticket !== request.ticket);
      return JSON.stringify({ version: 1, requests: [...others, request] });
    },
    ttlMs: APPROVAL_TTL_MS,
  });
}
