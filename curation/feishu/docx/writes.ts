import { boolean, choice, id, integer, list, text, type Tools } from "../../../src/declaration/mod.ts";
import { FILE_LOOKUPS, fileReference, listChunkedUploadCalls } from "../shared/files.ts";
import { REQUESTER_ACCESS, token } from "../shared/links.ts";
import { chat, PERSON_LOOKUPS } from "../shared/people.ts";
import { document, EMBED_LOOKUPS } from "./params.ts";

const revision = integer("As docx.read_document gave it.");
const endOfSection = id("A heading, to add at the end of its section.").optional();

/** The content of a write. Exactly one of the two is required. */
const CONTENT = { markdown: text().optional(), file: id("A Markdown file instead.").optional() };
const CONTENT_CHOICE = Object.keys(CONTENT);

const READ = ["docx.v1.document.get", "docx.v1.documentBlock.list"];
const USER_NAMES = "contact.v3.user.batch";
const INSERT = "docx.v1.documentBlockDescendant.create";
const UPDATE = "docx.v1.documentBlock.batchUpdate";
const DELETE = "docx.v1.documentBlockChildren.batchDelete";
const GET_BLOCK = "docx.v1.documentBlock.get";
const CONTENT_LOOKUPS = [...FILE_LOOKUPS, ...PERSON_LOOKUPS, "drive.v1.media.uploadAll"];
const IMAGE_LOOKUPS = [...CONTENT_LOOKUPS, UPDATE];
/** The endpoints that locate blocks, check preconditions and name the mentioned users. */
const EDIT_LOOKUPS = [...READ, GET_BLOCK, USER_NAMES];

const UNDO_TEXT = "feishu.undo_write restores the earlier text, unless it was edited since.";
const UNDO_REMOVAL =
  "feishu.undo_write recreates the blocks, without comments. A person can restore embeds from the document's history.";
const INSERT_RESULT = "{ blocks_added: number; revision?: number }";
const EXAMPLE_BLOCK_ID = "doxcnC4cO4qUui6isgnpofh5edc";

export const tools: Tools = {
  "docx.create_document": {
    description: "Create a document from Markdown of any length, and get its link.",
    keywords: ["新建文档", "写文档", "写成飞书文档", "整理成文档", "导入Markdown", "write up", "new doc"],
    effect: "write",
    undo: "The document can be deleted.",
    undoCalls: [...READ, GET_BLOCK, "drive.v1.fileComment.list", "drive.v1.file.delete"],
    calls: ["docx.v1.document.create", INSERT],
    ...REQUESTER_ACCESS,
    lookups: [...REQUESTER_ACCESS.lookups, ...IMAGE_LOOKUPS],
    handler: true,
    params: {
      title: text().range(1, 800),
      markdown: text("The body, without the title.").optional(),
      file: CONTENT.file,
      folder: token("folder").optional(),
    },
    returns: "{ document_id: string; url: string; shared_with?: string; revision?: number }",
    presets: ["everyday", "docs"],
    example: { title: "Plan", markdown: "## Goals\n\n- Ship on **Friday**" },
  },
  "docx.append_content": {
    description: "Add Markdown at the end of a document, or of one of its sections.",
    keywords: ["追加内容", "文档末尾加一段", "补充到文档", "续写", "add to doc"],
    effect: "write",
    undo: "The new blocks can be deleted.",
    undoCalls: [DELETE],
    calls: [INSERT],
    lookups: [...EDIT_LOOKUPS, ...IMAGE_LOOKUPS],
    handler: true,
    params: { document, ...CONTENT, section: endOfSection },
    oneOf: [CONTENT_CHOICE],
    returns: INSERT_RESULT,
    presets: ["everyday", "docs"],
    example: { document: "doxcn1a2b", markdown: "- [ ] Book the room" },
  },
  "docx.insert_content": {
    description: "Insert Markdown before, after or inside a block of a document. Ids come from docx.list_blocks.",
    keywords: ["插入内容", "文档中间插一段", "插入表格", "创建嵌套块", "prepend", "nested blocks"],
    effect: "write",
    undo: "The new blocks can be deleted.",
    undoCalls: [DELETE],
    calls: [INSERT],
    lookups: [...EDIT_LOOKUPS, ...IMAGE_LOOKUPS],
    handler: true,
    params: {
      document,
      ...CONTENT,
      before: id().optional(),
      after: id().optional(),
      inside: id("A list item, cell, quote or column, at its end.").optional(),
    },
    oneOf: [CONTENT_CHOICE, ["before", "after", "inside"]],
    returns: INSERT_RESULT,
    example: { document: "doxcn1a2b", markdown: "- A detail", inside: EXAMPLE_BLOCK_ID },
  },
  "docx.replace_section": {
    description: "Rewrite what is under one heading of a document, subsections included. Unchanged text stays as is.",
    keywords: ["改文档某一节", "重写章节", "只改这一部分", "更新文档", "edit doc", "patch"],
    effect: "write",
    lowerRisk: "It removes only text, from one section at a revision that was read, and the history keeps that text.",
    undo: UNDO_REMOVAL,
    undoCalls: [],
    calls: [...READ, INSERT, UPDATE, DELETE],
    lookups: [GET_BLOCK, USER_NAMES, ...CONTENT_LOOKUPS, ...EMBED_LOOKUPS],
    handler: true,
    params: { document, section: id("The heading."), ...CONTENT, revision },
    oneOf: [CONTENT_CHOICE],
    returns: "{ blocks_added: number; blocks_removed: number; blocks_updated?: number; revision?: number }",
    presets: ["everyday", "docs"],
    example: { document: "doxcn1a2b", section: "Risks", markdown: "- The vendor may be late.", revision: 1 },
  },
  "docx.replace_text": {
    description:
      "Replace a word or phrase in a document, also in its tables. Formatting and all else stay as they are.",
    keywords: ["查找替换", "改文档里的一句话", "改错别字", "把某个词改成", "fix typo", "reword"],
    effect: "write",
    undo: UNDO_TEXT,
    undoCalls: [],
    calls: [...READ, UPDATE],
    lookups: [GET_BLOCK, USER_NAMES],
    handler: true,
    params: {
      document,
      find: text("Exact words within one paragraph, without Markdown.").range(1, 100_000),
      replace: text("Plain text. Without it the words are deleted.").max(100_000).optional(),
      section: id("Only under this heading.").optional(),
      all: boolean("Every occurrence. Otherwise there must be just one.").optional(),
      revision: revision.optional(),
    },
    returns: "{ replaced: number; revision?: number }",
    presets: ["docs"],
    example: { document: "doxcn1a2b", find: "文档", replace: "方案", all: true },
  },
  "docx.update_block": {
    description: "Set the text of one block of a document, or tick a todo in it. Ids come from docx.list_blocks.",
    keywords: ["更新块", "改一段文字", "勾选文档待办", "填文档表格单元格", "edit paragraph", "checkbox"],
    effect: "write",
    undo: UNDO_TEXT,
    undoCalls: [],
    calls: [GET_BLOCK, UPDATE],
    lookups: [...READ, USER_NAMES, ...PERSON_LOOKUPS],
    handler: true,
    params: {
      document,
      block: id(),
      text: text("Inline Markdown.").max(100_000).optional(),
      done: boolean().optional(),
    },
    someOf: [["text", "done"]],
    returns: "{ revision?: number }",
    example: { document: "doxcn1a2b", block: EXAMPLE_BLOCK_ID, text: "Ship on **Monday**" },
  },
  "docx.rename_document": {
    description: "Change a document's title.",
    keywords: ["文档重命名", "改文档标题", "文档改名", "retitle"],
    effect: "write",
    undo: "It can be renamed again.",
    undoCalls: [],
    calls: [GET_BLOCK, UPDATE],
    lookups: [...READ, USER_NAMES],
    handler: true,
    params: { document, title: text().range(1, 800) },
    returns: "{ revision?: number }",
    example: { document: "doxcn1a2b", title: "Plan B" },
  },
  "docx.overwrite_document": {
    description: "Replace the whole body of a document with Markdown. Whatever the Markdown leaves out is removed.",
    keywords: ["覆盖文档", "全文替换", "重写整篇文档", "清空重写", "rewrite all"],
    effect: "high-risk-write",
    undo: UNDO_REMOVAL,
    undoCalls: [],
    calls: [...READ, INSERT, UPDATE, DELETE],
    lookups: [GET_BLOCK, USER_NAMES, ...CONTENT_LOOKUPS, ...EMBED_LOOKUPS],
    handler: true,
    params: { document, ...CONTENT, revision },
    oneOf: [CONTENT_CHOICE],
    returns:
      "{ blocks_added: number; blocks_removed: number; blocks_updated?: number; removed?: string[]; revision?: number }",
    example: { document: "doxcn1a2b", markdown: "The plan has moved.", revision: 1 },
  },
  "docx.delete_blocks": {
    description: "Delete a section of a document with its heading, or blocks by ids from docx.list_blocks.",
    keywords: ["删除段落", "删掉某一节", "删除文档里的图片", "删除块", "remove paragraph"],
    effect: "high-risk-write",
    undo: UNDO_REMOVAL,
    undoCalls: IMAGE_LOOKUPS,
    calls: [...READ, DELETE],
    lookups: [GET_BLOCK, USER_NAMES, INSERT],
    handler: true,
    params: {
      document,
      section: id("The heading.").optional(),
      blocks: list(id()).max(100).optional(),
      revision: revision.optional(),
    },
    oneOf: [["section", "blocks"]],
    returns: "{ blocks_removed: number; removed?: string[]; revision?: number }",
    example: { document: "doxcn1a2b", blocks: [EXAMPLE_BLOCK_ID] },
  },
  "docx.add_media": {
    description: "Add an image or an attachment at the end of a document, or of one of its sections.",
    keywords: ["文档插入图片", "文档添加附件", "贴图到文档", "picture", "attach file"],
    effect: "write",
    destructive: false,
    undo: "Its block can be deleted.",
    undoCalls: [DELETE, USER_NAMES],
    calls: ["docx.v1.documentBlockChildren.create", "drive.v1.media.uploadAll", UPDATE],
    lookups: [...READ, GET_BLOCK, ...FILE_LOOKUPS, ...listChunkedUploadCalls("media")],
    handler: true,
    params: {
      document,
      file: fileReference(),
      as: choice(["image", "file"], "By default as the file's type suggests.").optional(),
      section: endOfSection,
    },
    returns: "{ block_id: string; file: string; revision?: number }",
    example: { document: "doxcn1a2b", file: "media:boxcn1a2b" },
  },
  "docx.add_board": {
    description: "Add an empty whiteboard to a document, and get the id to draw on with board.add_diagram.",
    keywords: ["新建画板", "文档插入白板", "创建画板", "new canvas"],
    effect: "write",
    undo: "Its block can be deleted.",
    calls: ["docx.v1.documentBlockChildren.create"],
    lookups: [...READ, GET_BLOCK],
    handler: true,
    params: { document, section: endOfSection },
    returns: "{ board_id: string; block_id: string }",
    example: { document: "doxcn1a2b" },
  },
  "docx.set_announcement": {
    description: "Replace a group chat's announcement with Markdown: text, headings, lists and code.",
    keywords: ["发群公告", "修改群公告", "更新公告", "group notice"],
    effect: "high-risk-write",
    undo: false,
    calls: [
      "docx.v1.chatAnnouncement.get",
      "docx.v1.chatAnnouncementBlock.list",
      "docx.v1.chatAnnouncementBlockChildren.create",
      "docx.v1.chatAnnouncementBlockChildren.batchDelete",
    ],
    lookups: [USER_NAMES, ...PERSON_LOOKUPS],
    handler: true,
    params: { chat: chat(), markdown: text() },
    returns: "{ blocks_added: number }",
    example: { chat: "oc_1a2b", markdown: "Stand-up moves to **10:00**." },
  },
};
