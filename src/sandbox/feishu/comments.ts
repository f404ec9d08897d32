/**
 * The comment threads of files. A thread's first reply is the comment itself.
 * @module
 */
import { type Api, type ApiCall, getPage, throwApiError } from "./api.ts";
import type { DriveFile, FileStore } from "./files.ts";

interface Reply {
  reply_id: string;
  user_id: string;
  create_time: number;
  content: unknown;
}

interface Thread {
  comment_id: string;
  is_solved: boolean;
  is_whole: boolean;
  quote?: string;
  reply_list: { replies: Reply[] };
}

const COMMENTS_PATH = "/drive/v1/files/:token/comments";

export function serveComments(api: Api, files: FileStore): void {
  const threadsByFile = new WeakMap<DriveFile, Thread[]>();
  const question = { elements: [{ type: "text_run", text_run: { text: "旺季的住宿标准可以上浮吗？" } }] };
  threadsByFile.set(files.all.get("doxcnExpenses")!, [{
    comment_id: "7500000000000000001",
    is_solved: false,
    is_whole: false,
    quote: "住宿与餐补",
    reply_list: {
      replies: [{
        reply_id: "7400000000000000001",
        user_id: "ou_lisi",
        create_time: Math.floor(api.now() / 1000),
        content: question,
      }],
    },
  }]);

  function listThreads(call: ApiCall): Thread[] {
    const file = files.openFile(call.path.token, call, {
      role: "view",
      codes: { notFound: 1069307, forbidden: 1069303 },
    });
    if (call.query.get("file_type") !== file.type) throwApiError(1069302, "param error");
    return threadsByFile.getOrInsert(file, []);
  }
  const getThread = (call: ApiCall): Thread =>
    listThreads(call).find(({ comment_id }) => comment_id === call.path.id) ?? throwApiError(1069307, "not exist", 404);
  const createReply = (content: unknown, { actor }: ApiCall): Reply => ({
    reply_id: api.generateId("74"),
    user_id: actor,
    create_time: Math.floor(api.now() / 1000),
    content,
  });

  api.addRoute(`GET ${COMMENTS_PATH}`, (call) => {
    const isSolved = call.query.get("is_solved") === "true";
    return getPage(listThreads(call).filter(({ is_solved }) => is_solved === isSolved), call, 100);
  });
  api.addRoute<Pick<Thread, "reply_list">>(`POST ${COMMENTS_PATH}`, (call) => {
    const replies = call.body.reply_list.replies.map(({ content }) => createReply(content, call));
    const thread = { comment_id: api.generateId("75"), is_solved: false, is_whole: true, reply_list: { replies } };
    listThreads(call).push(thread);
    return thread;
  });
  api.addRoute<{ comment_ids: string[] }>(`POST ${COMMENTS_PATH}/batch_query`, (call) => ({
    items: listThreads(call).filter(({ comment_id }) => call.body.comment_ids.includes(comment_id)),
  }));
  api.addRoute<{ is_solved: boolean }>(`PATCH ${COMMENTS_PATH}/:id`, (call) => {
    getThread(call).is_solved = call.body.is_solved;
  });
  api.addRoute(`GET ${COMMENTS_PATH}/:id/replies`, (call) => getPage(getThread(call).reply_list.replies, call, 100));
  api.addRoute<Pick<Reply, "content">>(`POST ${COMMENTS_PATH}/:id/replies`, (call) => {
    const thread = getThread(call);
    // larksuite/cli states this rule, without an error code.
    if (thread.is_whole || thread.is_solved) throwApiError(1069302, "param error");
    const reply = createReply(call.body.content, call);
    thread.reply_list.replies.push(reply);
    return reply;
  });
  api.addRoute(`DELETE ${COMMENTS_PATH}/:id/replies/:reply_id`, (call) => {
    const threads = listThreads(call);
    const thread = getThread(call);
    const { replies } = thread.reply_list;
    const index = replies.findIndex(({ reply_id }) => reply_id === call.path.reply_id);
    if (index < 0) throwApiError(1069307, "not exist", 404);
    replies.splice(index, 1);
    if (replies.length === 0) threads.splice(threads.indexOf(thread), 1);
  });
}
