import { choice, id, labels, list, text, type Tools } from "../../../src/declaration/mod.ts";
import { createMemberParam, MEMBER_DESCRIPTION } from "../shared/directory.ts";

const TYPES = { document: 3, sheet: 4, smart_sheet: 10, smart_document: 11 };
const TYPE_NAMES = Object.fromEntries(Object.entries(TYPES).map(([name, code]) => [code, name]));

const title = text().max(255);
const document = id("From wecom_doc.create_document. A link does not hold it.");
const target = { document_id: document.optional(), form_id: id().optional() };
const ONE_TARGET = [["document_id", "form_id"]];

export const tools: Tools = {
  "wecom_doc.create_document": {
    description: "Create an empty WeCom document or sheet.",
    keywords: ["新建文档", "新建表格", "智能表格", "企微文档", "spreadsheet", "wedoc"],
    effect: "write",
    undo: "wecom_doc.delete_document deletes it.",
    calls: ["wedoc.document.create"],
    handler: true,
    params: {
      title,
      type: choice(TYPES).default("document"),
      admins: list(createMemberParam(), MEMBER_DESCRIPTION).optional(),
      space_id: id("A WeDrive space.").optional(),
      folder_id: id("In that space; its root by default.").optional(),
    },
    returns: [{ document_id: "docid" }, "url"],
    example: { title: "发布计划", admins: ["zhangsan"] },
  },
  "wecom_doc.get_document": {
    description: "Get the title, type and dates of a WeCom document that this app created. No tool reads its content.",
    keywords: ["文档信息", "文档标题", "什么时候改的", "文档属性", "metadata"],
    effect: "read",
    calls: ["wedoc.document.get"],
    params: { document_id: document.to("docid") },
    from: "doc_base_info",
    returns: [{
      title: "doc_name",
      type: labels("doc_type", TYPE_NAMES),
      created: "create_time as Seconds",
      modified: "modify_time as Seconds",
    }],
    example: { document_id: "dc1a2b" },
  },
  "wecom_doc.rename_document": {
    description: "Rename a WeCom document or form.",
    keywords: ["文档改名", "重命名文档", "改标题", "收集表改名", "retitle"],
    effect: "write",
    destructive: true,
    undo: "Rename it back.",
    undoCalls: [],
    calls: ["wedoc.document.rename"],
    lookups: ["wedoc.document.get"],
    handler: true,
    params: { ...target, title },
    oneOf: ONE_TARGET,
    example: { document_id: "dc1a2b", title: "发布计划（终稿）" },
  },
  "wecom_doc.share_document": {
    description: "Get a link that shares a WeCom document or form.",
    keywords: ["分享文档", "分享链接", "文档链接", "收集表链接", "url"],
    effect: "high-risk-write",
    destructive: false,
    undo: "The link cannot be taken back. An admin of the document can narrow who may open it.",
    calls: ["wedoc.document.share"],
    lookups: ["wedoc.document.get"],
    handler: true,
    params: target,
    oneOf: ONE_TARGET,
    returns: [{ url: "share_url" }],
    example: { document_id: "dc1a2b" },
  },
  "wecom_doc.delete_document": {
    description: "Delete a WeCom document or form.",
    keywords: ["删除文档", "删掉表格", "删除收集表", "remove", "trash"],
    effect: "high-risk-write",
    undo: false,
    calls: ["wedoc.document.delete"],
    lookups: ["wedoc.document.get"],
    handler: true,
    params: target,
    oneOf: ONE_TARGET,
    example: { document_id: "dc1a2b" },
  },
};
