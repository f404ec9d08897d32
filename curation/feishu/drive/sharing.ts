import {
  boolean,
  choice,
  coded,
  type FieldSelection,
  labels,
  type Param,
  type Tools,
} from "../../../src/declaration/mod.ts";
import { ANY_FILE, link } from "../shared/links.ts";
import { CHAT_LOOKUPS, NAME_LOOKUPS, person, PERSON_LOOKUPS } from "../shared/people.ts";

/** A person, chat or department, in the member format of the drive and wiki endpoints. */
export const collaborator: Param = coded({
  name: "collaborator",
  yields: '{ id: string; type: "openid" | "email" | "openchat" | "opendepartmentid" }',
  lookups: [...PERSON_LOOKUPS, ...CHAT_LOOKUPS],
}, "A person or chat by name, e-mail or id, or a department's od- id.");

const ROLES = { view: "view", edit: "edit", manage: "full_access" };
const LINK_ACCESS = {
  off: "closed",
  company_view: "tenant_readable",
  company_edit: "tenant_editable",
  partners_view: "partner_tenant_readable",
  partners_edit: "partner_tenant_editable",
  anyone_view: "anyone_readable",
  anyone_edit: "anyone_editable",
};
const EXTERNAL_ACCESS = { allowed: "open", partners_only: "allow_share_partner_tenant", forbidden: "closed" };
const COMMENT_ROLES = { view: "anyone_can_view", edit: "anyone_can_edit" };
const COPY_ROLES = { ...COMMENT_ROLES, manage: "only_full_access" };
const SHARE_ROLES = {
  view: "collaborator_can_view",
  edit: "collaborator_can_edit",
  manage: "collaborator_full_access",
};

/** Maps API codes to parameter values, so that a result uses the same values as the input. */
const invertMapping = (codes: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(codes).map(([name, code]) => [code, name]));

const SETTINGS: FieldSelection = [{
  link: labels("link_share_entity", invertMapping(LINK_ACCESS)),
  outsiders: labels("external_access_entity", invertMapping(EXTERNAL_ACCESS)),
  comment_needs: labels("comment_entity", invertMapping(COMMENT_ROLES)),
  copy_needs: labels("copy_entity", invertMapping(COPY_ROLES)),
  download_needs: labels("security_entity", invertMapping(COPY_ROLES)),
  share_needs: labels("manage_collaborator_entity", invertMapping(SHARE_ROLES)),
}];

const BINDING = { token: "token", "query.type": "type" };
const anyFile = link(ANY_FILE);
const document = link(ANY_FILE.filter((type) => type !== "folder"));
const ROLE_CALLS = ["create", "update", "delete"].map((method) => `drive.v1.permissionMember.${method}`);
const EXAMPLE = { file: "https://example.feishu.cn/docx/doxcn1a2b" };

export const tools: Tools = {
  "drive.list_collaborators": {
    description: "List the people, chats and departments that a file is shared with, and their roles.",
    keywords: ["协作者", "谁能看", "谁有权限", "共享给了谁", "who has access", "permissions"],
    effect: "read",
    calls: ["drive.v1.permissionMember.list"],
    params: { file: anyFile.to(BINDING) },
    fixed: { fields: "name,type,external_label" },
    list: "items",
    returns: [{ id: "member_id" }, "name", "type", {
      role: labels("perm", invertMapping(ROLES)),
      external: "external_label",
    }],
    presets: ["drive"],
    example: EXAMPLE,
  },
  "drive.share_file": {
    description: "Give a person or a chat access to a document, sheet, Base, file or folder.",
    keywords: ["共享", "分享文档", "授权", "开权限", "添加协作者", "grant access", "collaborator"],
    effect: "high-risk-write",
    undo: "The access can be removed, but not what was read meanwhile.",
    undoCalls: ROLE_CALLS,
    calls: ["drive.v1.permissionMember.create"],
    lookups: ["drive.v1.permissionMember.list"],
    handler: true,
    params: { file: anyFile, with: collaborator, role: choice(ROLES).default("view") },
    presets: ["everyday", "drive", "docs", "base", "sheets"],
    example: { ...EXAMPLE, with: "ou_1a2b" },
  },
  "drive.update_collaborator": {
    description: "Change the role of someone that a file is already shared with.",
    keywords: ["修改权限", "改成只读", "改成可编辑", "降低权限", "downgrade", "read-only"],
    effect: "high-risk-write",
    undo: "The role can be set back.",
    undoCalls: ROLE_CALLS,
    calls: ["drive.v1.permissionMember.update"],
    lookups: ["list", "create", "delete"].map((method) => `drive.v1.permissionMember.${method}`),
    handler: true,
    params: { file: anyFile, collaborator, role: choice(ROLES) },
    example: { ...EXAMPLE, collaborator: "ou_1a2b", role: "view" },
  },
  "drive.remove_collaborator": {
    description: "Take away the access that a person or chat was given to a file.",
    keywords: ["取消共享", "移除协作者", "收回权限", "不让他看", "unshare", "revoke"],
    effect: "high-risk-write",
    undo: "It can be shared again.",
    undoCalls: ROLE_CALLS,
    calls: ["drive.v1.permissionMember.delete"],
    lookups: ["drive.v1.permissionMember.list"],
    handler: true,
    params: { file: anyFile, collaborator },
    presets: ["drive"],
    example: { ...EXAMPLE, collaborator: "ou_1a2b" },
  },
  "drive.transfer_owner": {
    description: "Make another person the owner of a file or folder.",
    keywords: ["转移所有者", "转让文档", "交接文档", "换所有人", "hand over", "ownership"],
    effect: "high-risk-write",
    undo: "Only the new owner can transfer it back.",
    calls: ["drive.v1.permissionMember.transferOwner"],
    lookups: NAME_LOOKUPS,
    handler: true,
    params: {
      file: anyFile,
      to: person("Name, e-mail or id."),
      remove_old_owner: boolean("Otherwise the old owner still manages it.").optional(),
      stay_in_place: boolean("Otherwise it moves to the new owner's drive.").optional(),
    },
    example: { ...EXAMPLE, to: "ou_1a2b" },
  },
  "drive.get_sharing": {
    description: "Get who can open a file by its link, and the role needed to comment, copy, download or share.",
    keywords: ["权限设置", "链接分享", "是否公开", "外部能不能看", "public", "visibility"],
    effect: "read",
    calls: ["drive.v2.permissionPublic.get"],
    params: { file: document.to(BINDING) },
    from: "permission_public",
    returns: SETTINGS,
    presets: ["drive"],
    example: EXAMPLE,
  },
  "drive.update_sharing": {
    description: "Set who can open a file by its link, and the least role needed to comment, copy, download or share.",
    keywords: ["开启链接分享", "全公司可见", "设为公开", "禁止复制下载", "关闭外部分享", "make public", "restrict"],
    effect: "high-risk-write",
    undo: "The settings can be set back, but not what was read meanwhile.",
    undoCalls: [],
    calls: ["drive.v2.permissionPublic.patch"],
    lookups: ["drive.v2.permissionPublic.get"],
    handler: true,
    params: {
      file: document,
      link: choice(LINK_ACCESS).optional(),
      outsiders: choice(EXTERNAL_ACCESS, "Sharing outside the company.").optional(),
      comment_needs: choice(COMMENT_ROLES).optional(),
      copy_needs: choice(COPY_ROLES).optional(),
      download_needs: choice(COPY_ROLES).optional(),
      share_needs: choice(SHARE_ROLES).optional(),
    },
    someOf: [["link", "outsiders", "comment_needs", "copy_needs", "download_needs", "share_needs"]],
    from: "permission_public",
    returns: SETTINGS,
    example: { ...EXAMPLE, link: "company_view" },
  },
};
