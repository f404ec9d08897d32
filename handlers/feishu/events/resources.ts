/**
 * Reads the events of approvals, tasks and documents. None belongs to a chat.
 * @module
 */
import { isParticipant, readInstance } from "../approval/instance.ts";
import type { Api } from "../types.ts";
import type { ApprovalPayload, CommentPayload, FilePayload, TaskPayload } from "./payloads.ts";
import type { EventReader } from "./scope.ts";

type DocumentType = Api["drive.v1.meta.batchQuery"]["request"]["body"]["request_docs"][number]["doc_type"];

const TASK_CHANGES_BY_CODE: Record<number, string> = {
  1: "details",
  2: "assignees",
  3: "followers",
  4: "reminders",
  5: "completed",
  6: "reopened",
  7: "deleted",
};

export const readApprovalEvent: EventReader<ApprovalPayload> = async (payload, { context, viewer, chat }) => {
  const { instance_code, status, task_id, open_id } = payload;
  if (chat || !instance_code) return;
  // The app can read every instance, so it is restricted to the requester's, as in `approval.get_instance`.
  const user = viewer ?? context.requester;
  if (user && !isParticipant(await readInstance(instance_code, context), user)) return;
  return { instance_id: instance_code, task_id, status: status?.toLowerCase(), user: open_id };
};

export const readTaskEvent: EventReader<TaskPayload> = async (payload, { context, viewer, chat }) => {
  const { task_id, task_guid = task_id, obj_type, event_types } = payload;
  if (chat || !task_guid) return;
  if (viewer && !(await context.call("task.v2.task.get", { path: { task_guid } })).task) return;
  const changes = obj_type === undefined ? event_types : [TASK_CHANGES_BY_CODE[obj_type] ?? String(obj_type)];
  return { task_id: task_guid, changes };
};

export const readFileEvent: EventReader<FilePayload> = async (payload, { context, viewer, chat }) => {
  const { file_token: token, file_type: type, operator_id, operator_id_list = [] } = payload;
  if (chat || !token || !type) return;
  if (viewer) {
    const request_docs = [{ doc_token: token, doc_type: type as DocumentType }];
    // An unreadable file is reported in `failed_list`, in a successful response.
    const { metas = [] } = await context.call("drive.v1.meta.batchQuery", { body: { request_docs } });
    if (metas.length === 0) return;
  }
  const editors = operator_id_list.flatMap(({ open_id }) => open_id ?? []);
  return { file: { token, type }, user: operator_id?.open_id, editors };
};

/** The event is a notification to one user, so a signed-in user gets only their own. */
export const readCommentEvent: EventReader<CommentPayload> = async (payload, scope) => {
  const { notice_meta: notice = {}, comment_id, reply_id, is_mentioned } = payload;
  if (scope.viewer && scope.viewer !== notice.to_user_id?.open_id) return;
  const fields = await readFileEvent({ ...notice, operator_id: notice.from_user_id }, scope);
  return fields && { ...fields, comment_id, reply_id, mentions_me: (scope.viewer && is_mentioned) || undefined };
};
