import { invalid, ToolError } from "../../../src/core/errors.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import type { PageSource } from "../../../src/handler/context.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { lookUpUserNames } from "../shared/names.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import type { Api, Context, Handler } from "../types.ts";
import type { DriveEntry } from "./metadata.ts";

type Reply = Api["drive.v1.fileCommentReply.list"]["item"];
type Element = Reply["content"]["elements"][number];
type CommentableType = Api["drive.v1.fileCommentReply.create"]["request"]["query"]["file_type"];
type Comment = NonNullable<Api["drive.v1.fileComment.batchQuery"]["reply"]["items"]>[number];
type CommentContext = Context<"drive.v1.fileComment.batchQuery">;

/** The request fields that identify a comment thread. */
interface Thread {
  path: { file_token: string; comment_id: string };
  query: { file_type: CommentableType };
}

/** A reply that a write posted. A comment is the first reply of its own thread. */
interface PostedReply {
  thread: Thread;
  replyId?: string;
  isComment?: boolean;
  text: string;
}

const COMMENT_NOT_FOUND = 1069307;
const MISSING_ID_HINT = "Check drive.list_comments before retrying.";

/** The API rejects unescaped angle brackets in a comment. */
const escapeBrackets = (text: string): string => text.replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const unescapeBrackets = (text: string): string => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">");

const buildContent = (text: string, mentions: readonly string[] = []): { elements: Element[] } => ({
  elements: [
    ...mentions.map((user_id): Element => ({ type: "person", person: { user_id } })),
    { type: "text_run", text_run: { text: escapeBrackets(text) } },
  ],
});

const getMentionedUserIds = ({ content }: Reply): string[] =>
  (content?.elements ?? []).flatMap(({ person }) => person?.user_id ?? []);

function renderReply({ content, extra }: Reply, names = new Map<string, string>()): string {
  const parts = (content?.elements ?? []).map(({ type, text_run, docs_link, person }) => {
    if (type === "person" && person) return `@${names.get(person.user_id) ?? person.user_id} `;
    if (type === "docs_link" && docs_link) return ` ${docs_link.url} `;
    return text_run ? unescapeBrackets(text_run.text) : `[${type}]`;
  });
  return (parts.join("") + " [image]".repeat(extra?.image_list?.length ?? 0)).trim();
}

/** Returns a source that lists `first` and then `second`. A position starts with the index of its source. */
function concatenateSources<Item, Header>(
  first: PageSource<Item, Header>,
  second: PageSource<Item, Header>,
): PageSource<Item, Header> {
  return async (position = "0", size) => {
    const sourceIndex = position[0];
    const page = await (sourceIndex === "0" ? first : second)(position.slice(1) || undefined, size);
    if (page.next !== undefined) return { ...page, next: sourceIndex + page.next };
    if (sourceIndex !== "0") return page;
    const { items, next } = await second(undefined, size);
    return { ...page, items: [...page.items, ...items], next: next === undefined ? undefined : `1${next}` };
  };
}

export const listComments: Handler<"drive.list_comments"> = ({ file, status }, context) => {
  const path = { file_token: file.token };
  const file_type = file.type as CommentableType;
  // `is_solved` defaults to false, so no single listing has both the open and the resolved comments.
  const [open, resolved] = [false, true].map((is_solved) =>
    context.pages("drive.v1.fileComment.list", { path, query: { file_type, is_solved } }, async (comments) => {
      const threads = await mapConcurrently(
        comments,
        async ({ comment_id = "", has_more, reply_list }): Promise<Reply[]> => {
          const request = { path: { ...path, comment_id }, query: { file_type } };
          return has_more ? await context.all("drive.v1.fileCommentReply.list", request) : reply_list?.replies ?? [];
        },
      );
      const names = await lookUpUserNames(threads.flat().flatMap(getMentionedUserIds), context);
      return comments.map(({ comment_id, quote, is_solved }, index) => ({
        comment_id,
        quote,
        resolved: is_solved || undefined,
        replies: threads[index].map((reply) => ({
          author: reply.user_id,
          at: reply.create_time,
          text: renderReply(reply, names),
        })),
      }));
    })
  );
  return status === "all" ? concatenateSources(open, resolved) : status === "open" ? open : resolved;
};

const createThread = ({ token, type }: DriveEntry, comment_id: string): Thread => ({
  path: { file_token: token, comment_id },
  query: { file_type: type as CommentableType },
});

/** Returns the id of a posted reply, unless it has been edited or deleted, or is a comment that now has replies. */
const findUnchangedReply = defineOperation(
  "drive.find_unchanged_reply",
  async ({ thread, replyId, isComment, text }: PostedReply, context: Context<"drive.v1.fileCommentReply.list">) => {
    const replies = await tryCall(context.all("drive.v1.fileCommentReply.list", thread));
    if (replies instanceof ToolError) {
      if (replies.info.api_code === COMMENT_NOT_FOUND) return;
      throw replies;
    }
    const reply = replies.find(({ reply_id }) => isComment ? replies.length === 1 : reply_id === replyId);
    return reply && renderReply(reply) === text ? reply.reply_id : undefined;
  },
);

const deleteReply = defineOperation("drive.delete_reply", async (
  reply: PostedReply,
  { plan }: Context<"drive.v1.fileCommentReply.list" | "drive.v1.fileCommentReply.delete">,
) => {
  const { path, query } = reply.thread;
  const reply_id = await plan.watch(findUnchangedReply, reply);
  if (!reply_id) return plan.skipUndo({ label: "comment" });
  plan.lock(`comments:${path.file_token}`, [reply_id]);
  plan.note("deletes_comment");
  plan.add("drive.v1.fileCommentReply.delete", { path: { ...path, reply_id }, query });
});

export const addComment: Handler<"drive.add_comment"> = ({ file, text, mentions }, { plan }) => {
  const content = buildContent(text, mentions);
  const response = plan.add("drive.v1.fileComment.create", {
    path: { file_token: file.token },
    query: { file_type: file.type as "doc" | "docx" },
    body: { reply_list: { replies: [{ content }] } },
  });
  const thread = createThread(file, plan.requireField(response.comment_id, MISSING_ID_HINT));
  plan.undo(deleteReply, { thread, isComment: true, text: renderReply({ content }) });
  return response;
};

async function fetchComment({ path, query }: Thread, { call }: CommentContext): Promise<Comment | undefined> {
  const { file_token, comment_id } = path;
  const body = { comment_ids: [comment_id] };
  const { items } = await call("drive.v1.fileComment.batchQuery", { path: { file_token }, query, body });
  return items?.find((item) => item.comment_id === comment_id);
}

async function showComment(comment: Comment | undefined, context: Context<"contact.v3.user.batch">): Promise<void> {
  const reply = comment?.reply_list?.replies[0];
  if (!reply || !context.isPreviewed) return;
  context.plan.show("comment", renderReply(reply, await lookUpUserNames(getMentionedUserIds(reply), context)));
}

export const replyComment: Handler<"drive.reply_comment"> = async ({ file, comment, text, mentions }, context) => {
  const { plan } = context;
  const thread = createThread(file, comment);
  const content = buildContent(text, mentions);
  const parent = await readIfPermitted(fetchComment(thread, context));
  if (parent?.is_whole) {
    throw invalid(`comment ${comment} is on the whole document, and accepts no reply.`, "Use drive.add_comment.");
  }
  if (parent?.is_solved) {
    throw invalid(`comment ${comment} is resolved, and accepts no reply.`, "Reopen it with drive.resolve_comment.");
  }
  await showComment(parent, context);
  const response = plan.add("drive.v1.fileCommentReply.create", { ...thread, body: { content } });
  const replyId = plan.requireField(response.reply_id, MISSING_ID_HINT);
  plan.undo(deleteReply, { thread, replyId, text: renderReply({ content }) });
  return response;
};

const isResolved = defineOperation("drive.is_comment_resolved", async (thread: Thread, context: CommentContext) => {
  const comment = await fetchComment(thread, context);
  return comment && Boolean(comment.is_solved);
});

function addResolveStep(thread: Thread, is_solved: boolean, { plan }: Context<"drive.v1.fileComment.patch">): void {
  plan.lock(`comments:${thread.path.file_token}`, [thread.path.comment_id]);
  plan.add("drive.v1.fileComment.patch", { ...thread, body: { is_solved } });
}

const restoreResolution = defineOperation("drive.restore_resolution", async (
  { thread, wasResolved }: { thread: Thread; wasResolved: boolean },
  context: Context<"drive.v1.fileComment.batchQuery" | "drive.v1.fileComment.patch">,
) => {
  const current = await context.plan.watch(isResolved, thread);
  if (current === undefined) return context.plan.skipUndo({ label: "comment" });
  if (current === wasResolved) return;
  context.plan.change([{ label: "resolved" }], current, wasResolved);
  addResolveStep(thread, wasResolved, context);
});

export const resolveComment: Handler<"drive.resolve_comment"> = async ({ file, comment: id, resolved }, context) => {
  const thread = createThread(file, id);
  const comment = await readIfPermitted(fetchComment(thread, context));
  const wasResolved = Boolean(comment?.is_solved);
  await showComment(comment, context);
  if (comment) context.plan.expect(isResolved, thread, wasResolved);
  addResolveStep(thread, resolved, context);
  if (!comment || wasResolved === resolved) return;
  context.plan.change([{ label: "resolved" }], wasResolved, resolved);
  context.plan.undo(restoreResolution, { thread, wasResolved });
};
