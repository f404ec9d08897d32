/**
 * Checks a file for comments, so that an undo does not delete them with the file.
 * @module
 */
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Api, Context } from "../types.ts";

type CommentableType = Api["drive.v1.fileComment.list"]["request"]["query"]["file_type"];

const COMMENTABLE_TYPES = ["docx", "doc", "sheet", "slides", "file"];

/** Whether the file has an open or resolved thread with at least one reply. */
export async function hasComments(
  { token, type }: { token: string; type: string },
  context: Context<"drive.v1.fileComment.list">,
): Promise<boolean> {
  if (!COMMENTABLE_TYPES.includes(type)) return false;
  // One listing returns either the open or the resolved comments.
  for (const is_solved of [false, true]) {
    const query = { file_type: type as CommentableType, is_solved };
    const comments = await context.all("drive.v1.fileComment.list", { path: { file_token: token }, query });
    if (comments.some(({ reply_list }) => reply_list?.replies.length !== 0)) return true;
  }
  return false;
}

export const checkComments = defineOperation("drive.check_comments", hasComments);
