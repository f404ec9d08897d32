import type { ApiRequest } from "../../../declaration/profile.ts";
import type { CheckContext } from "../../suite.ts";
import { catchRejection, listValues } from "../fixtures.ts";

/** Sends `request`, which has an idempotency key, twice. Returns whether both replies have the same id at `idPath`. */
export async function isReplayed(
  { sendRequest }: CheckContext,
  { endpoint, request, idPath }: { endpoint: string; request: ApiRequest; idPath: string },
): Promise<boolean | undefined> {
  const [firstId] = listValues(await sendRequest(endpoint, request), idPath);
  if (firstId === undefined) return;
  return listValues(await catchRejection(sendRequest(endpoint, request)), idPath)[0] === firstId;
}
