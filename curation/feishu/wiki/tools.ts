import {
  choice,
  coded,
  type FieldSelection,
  id,
  type Param,
  text,
  type Tools,
  type Views,
} from "../../../src/declaration/mod.ts";
import { collaborator } from "../drive/sharing.ts";
import { ANY_FILE, link, LINK_LOOKUPS, URL_LOOKUPS } from "../shared/links.ts";
import { NAME_LOOKUPS } from "../shared/people.ts";

const SPACE_LOOKUPS = ["wiki.v2.space.list", "wiki.v2.space.get"];

const space = coded({ name: "wikiSpace", yields: "string", lookups: SPACE_LOOKUPS }, "Name, id or link.");
const node = coded(
  {
    name: "wikiNode",
    yields: "{ space_id: string; node_token: string; parent_node_token?: string; obj_token?: string; title?: string }",
    lookups: LINK_LOOKUPS,
  },
  "The page's link or token.",
);
export const parent: Param = coded(
  {
    name: "wikiParent",
    yields: "{ space_id: string; node_token?: string }",
    lookups: [...SPACE_LOOKUPS, ...LINK_LOOKUPS],
  },
  "A space's name or id, or a page's link.",
);
const parentNode: Param = parent.to({ space_id: "space_id", parent_node_token: "node_token" });
const membership = { space, member: collaborator, role: choice(["member", "admin"]).default("member") };

const MEMBER_CALLS = ["wiki.v2.spaceMember.create", "wiki.v2.spaceMember.delete"];
const DELETE_PAGE_CALLS = [
  "wiki.v2.spaceNode.delete",
  "wiki.v2.task.get",
  "drive.v1.fileComment.list",
  "docx.v1.documentBlock.list",
];

const SPACE: FieldSelection = ["space_id", "name", "description", "visibility"];
const PAGE: FieldSelection = ["title", { type: "obj_type", url: "node_token as WikiUrl" }];
const MOVE_RESULT = "{ url?: WikiUrl; ticket?: string }";
const PAGE_LINK = "https://example.feishu.cn/wiki/wikcn1a2b";
const SPACE_ID = "7000000000000000001";

export const views: Views = {
  WikiUrl: { takes: "string", gives: "string", lookups: URL_LOOKUPS },
};

export const tools: Tools = {
  "wiki.list_spaces": {
    description: "List the wiki spaces that the caller can open.",
    keywords: ["有哪些知识库", "知识库列表", "知识空间", "knowledge bases"],
    effect: "read",
    calls: ["wiki.v2.space.list"],
    list: true,
    returns: ["space_id", "name", "description"],
    presets: ["default", "docs"],
    example: {},
  },
  "wiki.get_space": {
    description: "Get a wiki space's name, type and visibility.",
    keywords: ["知识库信息", "知识空间详情", "知识库是否公开", "我的文档库", "my library"],
    effect: "read",
    calls: ["wiki.v2.space.get"],
    params: { space: space.to("space_id") },
    from: "space",
    returns: [...SPACE, { type: "space_type", published: "open_sharing" }],
    example: { space: SPACE_ID },
  },
  "wiki.create_space": {
    description: "Create a wiki space, with the user as its admin.",
    keywords: ["新建知识库", "创建知识空间", "建个wiki", "new knowledge base"],
    effect: "write",
    undo: "Its admin can delete it, in Feishu.",
    calls: ["wiki.v2.space.create"],
    params: { name: id(), description: text().optional() },
    from: "space",
    returns: SPACE,
    example: { name: "Handbook" },
  },
  "wiki.list_nodes": {
    description: "List the pages at the top of a wiki space, or directly under a page.",
    keywords: ["知识库目录", "子页面", "知识库里有什么", "页面树", "table of contents", "children"],
    effect: "read",
    calls: ["wiki.v2.spaceNode.list"],
    params: { parent: parentNode },
    list: true,
    returns: [...PAGE, "has_child"],
    presets: ["default", "docs"],
    example: { parent: SPACE_ID },
  },
  "wiki.get_node": {
    description: "Get a wiki page's type, space, parent and owner. Not its content: readers take its link as it is.",
    keywords: ["知识库节点", "页面信息", "在哪个知识库", "解析wiki链接", "resolve link", "obj_token"],
    effect: "read",
    calls: ["wiki.v2.space.getNode"],
    lookups: ["drive.v1.meta.batchQuery"],
    handler: true,
    params: { node: id("The link or token of the page, or the link of the document in it.") },
    from: "node",
    returns: [...PAGE, "space_id", "has_child", {
      content_token: "obj_token",
      parent_url: "parent_node_token as WikiUrl",
      owner: "owner as Person",
      edited_at: "obj_edit_time as Seconds",
    }],
    presets: ["docs"],
    example: { node: PAGE_LINK },
  },
  "wiki.create_node": {
    description: "Create an empty page in the wiki.",
    keywords: ["知识库新建页面", "在知识库建文档", "添加子页面", "新建节点", "subpage"],
    effect: "write",
    undo: "The page can be deleted, in Feishu.",
    undoCalls: DELETE_PAGE_CALLS,
    calls: ["wiki.v2.spaceNode.create"],
    handler: true,
    params: {
      parent,
      title: id(),
      type: choice(["docx", "sheet", "bitable", "mindnote", "slides"]).default("docx"),
    },
    from: "node",
    returns: PAGE,
    presets: ["docs"],
    example: { parent: SPACE_ID, title: "Onboarding" },
  },
  "wiki.copy_node": {
    description: "Copy a wiki page to a place in any space.",
    keywords: ["复制知识库页面", "页面副本", "套用知识库模板", "duplicate", "clone"],
    effect: "write",
    undo: "The copy can be deleted, in Feishu.",
    undoCalls: DELETE_PAGE_CALLS,
    calls: ["wiki.v2.spaceNode.copy"],
    handler: true,
    params: { node, parent, title: id("By default the original's.").optional() },
    from: "node",
    returns: PAGE,
    example: { node: PAGE_LINK, parent: SPACE_ID },
  },
  "wiki.move_node": {
    description: "Move a wiki page and all below it, also to another space. Who can read them follows the new parent.",
    keywords: ["移动知识库页面", "调整目录", "挪到别的知识库", "reorganize", "reparent"],
    effect: "high-risk-write",
    undo: "It can be moved back.",
    undoCalls: [],
    calls: ["wiki.v2.spaceNode.move"],
    handler: true,
    params: { node, parent },
    from: "node",
    returns: PAGE,
    example: { node: PAGE_LINK, parent: SPACE_ID },
  },
  "wiki.update_title": {
    description: "Rename a wiki page that holds a document.",
    keywords: ["重命名页面", "改知识库标题", "页面改名", "retitle"],
    effect: "write",
    undo: "It can be renamed back.",
    undoCalls: [],
    calls: ["wiki.v2.spaceNode.updateTitle"],
    handler: true,
    params: { node, title: id() },
    example: { node: PAGE_LINK, title: "Onboarding" },
  },
  "wiki.add_file": {
    description: "Move a document or file from the drive into the wiki, where the parent's readers can open it.",
    keywords: ["文档移入知识库", "放进知识库", "迁入知识库", "归档到wiki", "publish", "migrate"],
    effect: "high-risk-write",
    undo: "It can be moved out again, in Feishu.",
    calls: ["wiki.v2.spaceNode.moveDocsToWiki"],
    lookups: ["wiki.v2.task.get"],
    handler: true,
    params: { file: link(ANY_FILE.filter((type) => type !== "folder")), parent },
    returns: MOVE_RESULT,
    example: { file: "https://example.feishu.cn/docx/doxcn1a2b", parent: SPACE_ID },
  },
  "wiki.get_job_status": {
    description: "Wait for a move into the wiki that was pending, and get the page's link.",
    keywords: ["迁入进度", "移入知识库结果", "知识库任务状态", "progress", "poll"],
    effect: "read",
    calls: ["wiki.v2.task.get"],
    handler: true,
    params: { ticket: id("From wiki.add_file.") },
    returns: MOVE_RESULT,
    example: { ticket: "7301-a1" },
  },
  "wiki.list_members": {
    description: "List the members and admins of a wiki space.",
    keywords: ["知识库成员", "知识库管理员", "谁能看知识库", "who has access"],
    effect: "read",
    calls: ["wiki.v2.spaceMember.list"],
    lookups: NAME_LOOKUPS,
    handler: true,
    params: { space },
    list: true,
    returns: "{ id: string; name?: string; type?: string; role: string }",
    example: { space: SPACE_ID },
  },
  "wiki.add_member": {
    description: "Let a person or a chat into a whole wiki space.",
    keywords: ["加入知识库", "添加知识库成员", "设为知识库管理员", "知识库授权", "invite", "grant access"],
    effect: "high-risk-write",
    destructive: false,
    undo: "The member can be removed, but not what was read meanwhile.",
    undoCalls: MEMBER_CALLS,
    calls: ["wiki.v2.spaceMember.create"],
    lookups: ["wiki.v2.spaceMember.list"],
    handler: true,
    params: membership,
    example: { space: SPACE_ID, member: "ou_1a2b" },
  },
  "wiki.remove_member": {
    description: "Remove a member or an admin from a wiki space.",
    keywords: ["移出知识库", "删除知识库成员", "取消知识库管理员", "收回知识库权限", "revoke access"],
    effect: "high-risk-write",
    undo: "They can be added again.",
    undoCalls: MEMBER_CALLS,
    calls: ["wiki.v2.spaceMember.delete"],
    lookups: ["wiki.v2.spaceMember.list"],
    handler: true,
    params: membership,
    example: { space: SPACE_ID, member: "ou_1a2b" },
  },
};
