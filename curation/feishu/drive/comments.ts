import { boolean, choice, id, list, text, type Tools } from "../../../src/declaration/mod.ts";
import { link } from "../shared/links.ts";
import { NAME_LOOKUPS, person } from "../shared/people.ts";

const commentableFile = link(["docx", "doc", "sheet", "bitable", "slides", "file"]);
const DELETE_REPLY_CALLS = ["drive.v1.fileCommentReply.list", "drive.v1.fileCommentReply.delete"];
const COMMENT_LOOKUPS = ["drive.v1.fileComment.batchQuery", ...NAME_LOOKUPS];
const comment = id("The comment_id, from drive.list_comments.");
const content = {
  text: text("Plain text.").max(10_000),
  mentions: list(person(), "People to notify: names, e-mails or ids.").max(50).optional(),
};

export const tools: Tools = {
  "drive.list_comments": {
    description: "Read the comment threads on a document, spreadsheet or file, with the passage that each is about.",
    keywords: ["文档评论", "批注", "大家的意见", "未解决的评论", "feedback", "review notes"],
    effect: "read",
    calls: ["drive.v1.fileComment.list"],
    lookups: ["drive.v1.fileCommentReply.list", ...NAME_LOOKUPS],
    handler: true,
    params: { file: commentableFile, status: choice(["open", "resolved", "all"]).default("open") },
    list: true,
    returns: `{
      comment_id?: string; quote?: string; resolved?: boolean;
      replies: { author?: Person; at?: Seconds; text: string }[];
    }`,
    presets: ["drive", "docs"],
    example: { file: "https://example.feishu.cn/docx/doxcn1a2b" },
  },
  "drive.add_comment": {
    description: "Comment on a document as a whole.",
    keywords: ["评论文档", "加批注", "留言", "提意见", "leave feedback", "annotate"],
    effect: "write",
    undo: "The comment can be deleted in Feishu, but its readers have been notified.",
    undoCalls: DELETE_REPLY_CALLS,
    calls: ["drive.v1.fileComment.create"],
    handler: true,
    params: { file: link(["docx", "doc"]), ...content },
    returns: ["comment_id"],
    presets: ["drive", "docs"],
    example: { file: "https://example.feishu.cn/docx/doxcn1a2b", text: "The budget is missing." },
  },
  "drive.reply_comment": {
    description: "Reply in a comment thread on a document, spreadsheet or file.",
    keywords: ["回复评论", "回复批注", "答复意见", "answer", "respond"],
    effect: "write",
    undo: "The reply can be deleted in Feishu, but its readers have been notified.",
    undoCalls: DELETE_REPLY_CALLS,
    calls: ["drive.v1.fileCommentReply.create"],
    lookups: COMMENT_LOOKUPS,
    handler: true,
    params: { file: commentableFile, comment, ...content },
    returns: ["reply_id"],
    presets: ["drive"],
    example: { file: "https://example.feishu.cn/docx/doxcn1a2b", comment: "7301", text: "Added." },
  },
  "drive.resolve_comment": {
    description: "Mark a comment thread as resolved, or reopen it.",
    keywords: ["解决评论", "关闭批注", "恢复评论", "标记已处理", "close thread"],
    effect: "write",
    undo: "The same tool sets it back.",
    undoCalls: [],
    calls: ["drive.v1.fileComment.patch"],
    lookups: COMMENT_LOOKUPS,
    handler: true,
    params: { file: commentableFile, comment, resolved: boolean("False reopens it.").default(true) },
    example: { file: "https://example.feishu.cn/docx/doxcn1a2b", comment: "7301" },
  },
};
