import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context, Handler } from "../types.ts";
import { findTask } from "./fields.ts";

type CommentContext = Context<"task.v2.task.get" | "task.v2.comment.list" | "task.v2.comment.delete">;

interface TaskComment {
  task_guid: string;
  comment_id: string;
  content: string;
}

/** Whether the comment exists, has the same `content`, and has no replies. */
const isCommentUnchanged = defineOperation(
  "task.is_comment_unchanged",
  async ({ task_guid, comment_id, content }: TaskComment, context: CommentContext) => {
    if (!await findTask(task_guid, context)) return false;
    const comments = await context.all("task.v2.comment.list", { query: { resource_id: task_guid } });
    return comments.some((comment) => comment.id === comment_id && comment.content === content) &&
      !comments.some(({ reply_to_comment_id }) => reply_to_comment_id === comment_id);
  },
);

const deleteComment = defineOperation("task.delete_comment", async (comment: TaskComment, context: CommentContext) => {
  const { plan } = context;
  const { task_guid, comment_id, content } = comment;
  if (!await plan.watch(isCommentUnchanged, comment)) return plan.skipUndo(content);
  plan.lock(task_guid, [comment_id]);
  plan.change([{ label: "text" }], content, { label: "deleted" });
  plan.add("task.v2.comment.delete", { path: { comment_id } });
});

export const addComment: Handler<"task.add_comment"> = ({ task: task_guid, text: content }, { plan }) => {
  const body = { content, resource_type: "task", resource_id: task_guid };
  const { comment } = plan.add("task.v2.comment.create", { body });
  const comment_id = plan.requireField(comment.id, "Check task.list_comments before retrying.");
  plan.undo(deleteComment, { task_guid, comment_id, content: comment.content });
  return { comment_id };
};
