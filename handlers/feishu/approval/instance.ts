/**
 * Normalizes an approval instance. The user-token and tenant-token endpoints use different field names.
 * @module
 */
import { requireField } from "../../../src/handler/required_field.ts";
import type { Context } from "../types.ts";

export type InstanceEndpoint =
  | "approval.v4.instance.detail"
  | "approval.v4.instance.get"
  | "authen.v1.userInfo.get"
  | "contact.v3.user.batch";
export type InstanceContext = Context<InstanceEndpoint>;

/** An action on an instance. All user ids in this module are open_ids. */
interface HistoryEvent {
  action: string;
  user?: string;
  at: string;
  comment?: string;
}

export interface Instance {
  definition: string;
  title: string;
  serial_number: string;
  status: string;
  applicant: string;
  submitted_at?: string;
  /** JSON text. */
  form: string;
  tasks: { task_id: string; step?: string; user?: string; status: string; isPending: boolean }[];
  history: HistoryEvent[];
  ccUserIds: string[];
}

const ACTIONS: Record<string, string> = { START: "submit", PASS: "approve", AUTO_PASS: "auto_approve" };

const toHistoryEvent = (
  { type = "COMMENT", create_time: at, comment }: { type?: string; create_time: string; comment?: string },
  user: string | undefined,
): HistoryEvent => ({ action: ACTIONS[type] ?? type.toLowerCase(), user, at, comment });

const toInstanceTask = (
  task: { id: string; node_name?: string; status: string },
  user?: string,
): Instance["tasks"][number] => ({
  task_id: task.id,
  step: task.node_name,
  user,
  status: task.status,
  isPending: task.status === "PENDING",
});

async function readInstanceAsUser(instance_code: string, context: InstanceContext): Promise<Instance> {
  const query = { instance_code, user_id_type: "open_id" as const };
  const reply = await context.call("approval.v4.instance.detail", { query });
  const { tasks = [], comments = [], operation_records: events = [] } = reply;
  return {
    ...reply,
    definition: reply.definition_code,
    title: reply.definition_name,
    applicant: reply.user_id,
    submitted_at: reply.start_time,
    tasks: tasks.map((task) => toInstanceTask(task, task.user_id)),
    history: [...events, ...comments].map((event) => toHistoryEvent(event, event.user_id)),
    ccUserIds: events.flatMap(({ cc_user_ids }) => cc_user_ids ?? []),
  };
}

async function readInstanceAsApp(instance_id: string, context: InstanceContext): Promise<Instance> {
  const reply = await context.call("approval.v4.instance.get", { path: { instance_id } });
  const { task_list: tasks = [], comment_list: comments = [], timeline: events = [] } = reply;
  return {
    ...reply,
    definition: reply.approval_code,
    title: reply.approval_name,
    applicant: reply.open_id,
    submitted_at: reply.start_time,
    tasks: tasks.map((task) => toInstanceTask(task, task.open_id)),
    history: [...events, ...comments].map((event) => toHistoryEvent(event, event.open_id)),
    ccUserIds: events.flatMap(({ type, cc_user_list = [], open_id_list = [] }) => [
      ...cc_user_list.flatMap(({ open_id }) => open_id ?? []),
      ...type === "CC" ? open_id_list : [],
    ]),
  };
}

export async function readInstance(code: string, context: InstanceContext): Promise<Instance> {
  const instance = await (context.identity === "user" ? readInstanceAsUser : readInstanceAsApp)(code, context);
  const wireStatus = requireField(instance.status, "status", "Check the instance_id.");
  // An instance that is withdrawn after approval keeps its status and sets `reverted`.
  const status = "reverted" in instance && instance.reverted ? "reverted" : wireStatus.toLowerCase();
  return { ...instance, status, history: instance.history.toSorted((a, b) => Number(a.at) - Number(b.at)) };
}

export const isParticipant = ({ applicant, tasks, ccUserIds }: Instance, user: string): boolean =>
  applicant === user || ccUserIds.includes(user) || tasks.some((task) => task.user === user);
