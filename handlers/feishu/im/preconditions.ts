import { defineOperation } from "../../../src/handler/operations.ts";
import { computeDigest } from "../../../src/utils/digest.ts";
import type { Context } from "../types.ts";
import type { RawMessage } from "./content.ts";
import { fetchMessage } from "./messages.ts";
import { readIfPermitted } from "../shared/optional_read.ts";

type ReadContext = Context<"im.v1.message.get">;

const computeContentDigest = ({ deleted = false, body, mentions = [] }: RawMessage): Promise<string> =>
  computeDigest([deleted, body?.content, mentions.map(({ id }) => id)]);

/** After `plan.actAs`, this runs as another identity than planning did, and that identity may lack the read scope. */
const hasMessageChanged = defineOperation(
  "im.has_message_changed",
  async ({ id, digest }: { id: string; digest: string }, context: ReadContext) => {
    const [message] = await readIfPermitted(fetchMessage(id, context)) ?? [];
    return message !== undefined && await computeContentDigest(message) !== digest;
  },
);

/** Makes the plan fail with a conflict if `message` is edited or recalled before the next step runs. */
export async function expectUnchanged(message: RawMessage, { plan }: ReadContext): Promise<void> {
  plan.expect(hasMessageChanged, { id: message.message_id!, digest: await computeContentDigest(message) }, false);
}
