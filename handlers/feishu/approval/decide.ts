/**
 * Actions on an existing approval instance. Each preview shows whose request it is and what it asks.
 * @module
 */
import { ambiguous, conflict, forbidden } from "../../../src/core/errors.ts";
import { loadForPreview, tryOptional } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Context, Handler } from "../types.ts";
import { resolveActingUser } from "../shared/me.ts";
import { decodeForm, removeSignedUrls } from "./form.ts";
import { type Instance, type InstanceContext, type InstanceEndpoint, isParticipant, readInstance } from "./instance.ts";
import { describeField, describeValue } from "./preview.ts";

type WithdrawalContext = Context<InstanceEndpoint | "approval.v4.instance.recall" | "approval.v4.instance.cancel">;

interface InstanceArgs {
  instance: string;
  user?: string;
  task?: string;
}

/** The additional body fields that the tenant-token endpoints require. */
interface ActingUserFields {
  approval_code: string;
  user_id: string;
}

interface TaskSelection {
  code: string;
  task_id: string;
}

interface Decision {
  body: { instance_code: string; task_id: string; comment?: string };
  actingUserFields: ActingUserFields;
  options: { confirm: { operation: typeof confirmDecision; input: unknown } };
}

const query = { user_id_type: "open_id" } as const;

const getTaskStatus = ({ tasks }: Instance, id?: string): string | undefined =>
  tasks.find(({ task_id }) => task_id === id)?.status;

/** Returns what an action relies on: the form, and the status of its task if it has one. */
const selectActionBasis = (instance: Instance, task_id?: string): unknown[] => [
  removeSignedUrls(instance.form),
  getTaskStatus(instance, task_id) ?? "",
];

const readActionBasis = defineOperation(
  "approval.read_action_basis",
  async ({ code, task_id }: { code: string; task_id?: string }, context: InstanceContext) =>
    selectActionBasis(await readInstance(code, context), task_id),
);

const readStatus = defineOperation(
  "approval.read_status",
  async (code: string, context: InstanceContext) => (await readInstance(code, context)).status,
);

/** Reads the status after a write, because more steps may be pending. A failed read does not fail the write. */
const tryReadStatus = defineOperation(
  "approval.try_read_status",
  async (code: string, context: InstanceContext) => (await tryOptional(readInstance(code, context)))?.status,
);

const confirmDecision = defineOperation(
  "approval.confirm_decision",
  async ({ code, task_id, expectedStatus }: TaskSelection & { expectedStatus: string }, context: InstanceContext) => {
    const status = getTaskStatus(await readInstance(code, context), task_id);
    return status === expectedStatus ? {} : status === "PENDING" ? false : undefined;
  },
);

const confirmWithdrawal = defineOperation(
  "approval.confirm_withdrawal",
  // Withdrawing an approved request makes it pending again, so no other status shows that the request had no effect.
  async (code: string, context: InstanceContext) => await readStatus.run(code, context) === "canceled" ? {} : undefined,
);

/** Reads the instance and shows it in the preview. Throws if the acting user is not a participant. */
async function prepareAction(
  args: InstanceArgs,
  context: InstanceContext,
): Promise<{ instance: Instance; actingUserFields: ActingUserFields }> {
  const { plan } = context;
  const instance = await readInstance(args.instance, context);
  const user = await resolveActingUser(args.user, context);
  if (!isParticipant(instance, user)) {
    throw forbidden(`The user is not a participant in instance ${args.instance}.`, "Check approval.list_tasks.");
  }
  const names = await loadForPreview(() => lookUpUserNames([instance.applicant, user], context), context);
  const form = await decodeForm(instance.form, context);
  const applicant = { id: instance.applicant, name: names?.get(instance.applicant) };
  context.target(args.instance);
  plan.show("instance", { label: "request_from", values: { title: instance.title, applicant } });
  plan.show("user", { id: user, name: names?.get(user) });
  plan.show("form", Object.entries(form).map(([name, value]) => describeField(name, describeValue(value))));
  return { instance, actingUserFields: { approval_code: instance.definition, user_id: user } };
}

/** `expectedStatus` is the status of the task once the step that `addStep` appends has been applied. */
async function decideTask(
  args: InstanceArgs & { comment?: string; expectedStatus: string },
  context: InstanceContext,
  addStep: (decision: Decision) => void,
): Promise<{ task_id: string; instance_status?: string }> {
  const { plan } = context;
  const { instance: code, comment, expectedStatus } = args;
  const { instance, actingUserFields } = await prepareAction(args, context);
  const tasks = instance.tasks.filter(({ isPending, user, task_id }) =>
    isPending && user === actingUserFields.user_id && task_id === (args.task ?? task_id)
  );
  if (tasks.length === 0) {
    const message = `The user has no matching pending task in instance ${code} (status: ${instance.status}).`;
    throw conflict(message, "approval.get_instance lists the pending tasks.");
  }
  if (tasks.length > 1) {
    const candidates = tasks.map(({ task_id, step }) => ({ id: task_id, name: step }));
    throw ambiguous(`The user has ${tasks.length} pending tasks in instance ${code}.`, "Pass `task`.", { candidates });
  }
  const [{ task_id, step }] = tasks;
  if (step) plan.show("task", step);
  plan.lock(code, [task_id]);
  plan.expect(readActionBasis, { code, task_id }, selectActionBasis(instance, task_id));
  const confirm = { operation: confirmDecision, input: { code, task_id, expectedStatus } };
  addStep({ body: { instance_code: code, task_id, comment }, actingUserFields, options: { confirm } });
  return { task_id, instance_status: plan.compute(tryReadStatus, code) };
}

export const approveTask: Handler<"approval.approve_task"> = (args, context) =>
  decideTask({ ...args, expectedStatus: "APPROVED" }, context, ({ body, actingUserFields, options }) => {
    if (context.identity === "user") context.plan.add("approval.v4.task.pass", { body }, options);
    else context.plan.add("approval.v4.task.approve", { query, body: { ...body, ...actingUserFields } }, options);
  });

export const rejectTask: Handler<"approval.reject_task"> = (args, context) =>
  decideTask({ ...args, expectedStatus: "REJECTED" }, context, ({ body, actingUserFields, options }) => {
    if (context.identity === "user") context.plan.add("approval.v4.task.refuse", { body }, options);
    else context.plan.add("approval.v4.task.reject", { query, body: { ...body, ...actingUserFields } }, options);
  });

export const transferTask: Handler<"approval.transfer_task"> = (args, context) =>
  decideTask({ ...args, expectedStatus: "TRANSFERRED" }, context, ({ body: task, actingUserFields, options }) => {
    const body = { ...task, transfer_user_id: args.to };
    if (context.identity === "user") context.plan.add("approval.v4.task.forward", { query, body }, options);
    else context.plan.add("approval.v4.task.transfer", { query, body: { ...body, ...actingUserFields } }, options);
  });

export const ccInstance: Handler<"approval.cc_instance"> = async (args, context) => {
  const { plan } = context;
  const { instance, actingUserFields } = await prepareAction(args, context);
  plan.lock(args.instance, []);
  plan.expect(readActionBasis, { code: args.instance }, selectActionBasis(instance));
  const body = { instance_code: args.instance, cc_user_ids: args.to, comment: args.comment };
  if (context.identity === "user") plan.add("approval.v4.instance.addCc", { query, body });
  else plan.add("approval.v4.instance.cc", { query, body: { ...body, ...actingUserFields } });
  return { done: true };
};

function planWithdrawal(code: string, instance: Instance, { plan, identity }: WithdrawalContext): void {
  plan.lock(code);
  plan.expect(readStatus, code, instance.status);
  const body = { instance_code: code };
  const actingUserFields = { approval_code: instance.definition, user_id: instance.applicant };
  const options = { confirm: { operation: confirmWithdrawal, input: code } };
  if (identity === "user") plan.add("approval.v4.instance.recall", { body }, options);
  else plan.add("approval.v4.instance.cancel", { query, body: { ...body, ...actingUserFields } }, options);
}

export const cancelInstance: Handler<"approval.cancel_instance"> = async (args, context) => {
  const { instance, actingUserFields } = await prepareAction(args, context);
  if (instance.applicant !== actingUserFields.user_id) {
    throw forbidden("Only its applicant can withdraw a request.", "An approver can reject it instead.");
  }
  if (instance.status === "approved") context.plan.note("already_approved");
  planWithdrawal(args.instance, instance, context);
  return { instance_id: args.instance, instance_status: context.plan.compute(tryReadStatus, args.instance) };
};

export const withdrawIfPending = defineOperation(
  "approval.withdraw_if_pending",
  async (code: string, context: WithdrawalContext) => {
    const instance = await readInstance(code, context);
    if (instance.status !== "pending") return context.plan.skipUndo({ id: code, name: instance.title });
    context.plan.change([instance.title], { label: "status_pending" }, { label: "status_withdrawn" });
    planWithdrawal(code, instance, context);
  },
);
