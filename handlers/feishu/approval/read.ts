import { splitIntoBatches } from "../../../src/handler/batching.ts";
import { forbidden, ToolError } from "../../../src/core/errors.ts";
import type { UnknownRecord } from "../../../src/utils/json.ts";
import type { Api, Handler } from "../types.ts";
import { findVerifiedRequester, resolveActingUser } from "../shared/me.ts";
import { MAX_CONCURRENCY, tryEach } from "../../../src/handler/concurrency.ts";
import { decodeForm } from "./form.ts";
import { type Instance, type InstanceContext, isParticipant, readInstance } from "./instance.ts";

type Task = Api["approval.v4.task.query"]["item"];
type InstanceDetails = Pick<Instance, "status" | "applicant" | "submitted_at"> & { form: UnknownRecord };

/** Each item needs one additional request for its form. */
const MAX_PAGE_SIZE = 20;
const STATUSES: Record<string, string> = { 1: "pending", 2: "approved", 3: "rejected", 4: "canceled", 5: "terminated" };

async function readInstanceDetails(code: string, context: InstanceContext): Promise<InstanceDetails> {
  const { status, applicant, submitted_at, form } = await readInstance(code, context);
  return { status, applicant, submitted_at, form: await decodeForm(form, context) };
}

/**
 * Returns details by instance code, omitting unreadable instances such as external approvals. Stops after a
 * missing-scope error, because every remaining request would fail too.
 */
async function readTaskDetails(
  tasks: readonly Task[],
  context: InstanceContext,
): Promise<Map<string, InstanceDetails>> {
  const details = new Map<string, InstanceDetails>();
  for (const codes of splitIntoBatches([...new Set(tasks.map(({ process_code }) => process_code))], MAX_CONCURRENCY)) {
    const results = await tryEach(codes, (code) => readInstanceDetails(code, context));
    results.forEach((result, index) => result instanceof ToolError || details.set(codes[index], result));
    const failure = results.find((result) => result instanceof ToolError);
    if (!failure) continue;
    context.tip(`Items whose form could not be read have a url instead: ${failure.message} ${failure.info.hint}`);
    if (failure.info.subtype.startsWith("missing_")) break;
  }
  return details;
}

export const listTasks: Handler<"approval.list_tasks"> = async ({ box, user }, context) => {
  // With a user token, Feishu enforces whose tasks can be listed.
  const user_id = user && context.identity === "user" ? user : await resolveActingUser(user, context);
  const query = { user_id, topic: box, user_id_type: "open_id" as const };
  const source = context.pages("approval.v4.task.query", { query }, async (tasks) => {
    const details = await readTaskDetails(tasks, context);
    return tasks.map(({ process_code: instance_id, title, process_status, initiators, urls }) => ({
      instance_id,
      title,
      ...details.get(instance_id) ?? { status: STATUSES[process_status], applicant: initiators?.[0], url: urls?.pc },
    }));
  });
  return (position, size) => source(position, Math.min(size, MAX_PAGE_SIZE));
};

export const getInstance: Handler<"approval.get_instance"> = async ({ instance: code }, context) => {
  const instance = await readInstance(code, context);
  const requester = context.identity === "tenant" && await findVerifiedRequester(context);
  if (requester && !isParticipant(instance, requester)) {
    throw forbidden(
      `The user is not a participant in instance ${code}.`,
      "Its applicant or an approver can CC the user.",
    );
  }
  const waiting_for = instance.tasks.filter(({ isPending }) => isPending);
  return { ...instance, waiting_for, form: await decodeForm(instance.form, context) };
};
