import { at, boolean, choice, id, labels, list, object, type Tools } from "../../../src/declaration/mod.ts";
import { chat, person } from "../shared/people.ts";
import { BASE_PARAMS, BASE_PATH, dashboard, EXAMPLE_BASE, EXAMPLE_TABLE, role, table } from "./params.ts";

const ROLE_PARAMS = { ...BASE_PARAMS, role: role("Name or id.") };
const ROLE_PATH = { ...BASE_PATH, role: ROLE_PARAMS.role.to("role_id") };
const EXAMPLE_ROLE = { ...EXAMPLE_BASE, role: "rol1a2b3c4" };

const TABLES = list(object({
  table: table(),
  access: choice({ none: 0, view: 1, edit: 2, manage: 4 }),
  only_own_records: boolean("Just the rows that the member created.").optional(),
  add_records: boolean().optional(),
  delete_records: boolean().optional(),
  view_fields: list(id(), "With edit_fields, hides all other fields.").optional(),
  edit_fields: list(id()).optional(),
})).max(100);
const DASHBOARDS = list(dashboard(), "All those that it may see.").max(100).optional();

const MEMBERS = {
  ...ROLE_PARAMS,
  users: list(person(), "Names, e-mails or ids.").optional(),
  chats: list(chat()).optional(),
  department_ids: list(id(), "od- ids.").optional(),
};

export const tools: Tools = {
  "bitable.set_advanced_permissions": {
    description: "Turn a Base's advanced permissions, and so its roles, on or off.",
    keywords: ["开启高级权限", "关闭高级权限", "行列权限", "access control"],
    effect: "high-risk-write",
    undo: "It can be switched back, but not what was read meanwhile.",
    calls: ["bitable.v1.app.update"],
    params: { ...BASE_PATH, enabled: boolean().to("is_advanced") },
    returns: [{ advanced_permissions: "app.is_advanced" }],
    example: { ...EXAMPLE_BASE, enabled: true },
  },
  "bitable.list_roles": {
    description: "List a Base's custom roles, and what each may do in each table.",
    keywords: ["角色列表", "高级权限", "自定义角色", "permissions"],
    effect: "read",
    calls: ["base.v2.appRole.list"],
    params: BASE_PATH,
    list: true,
    returns: ["role_id", {
      name: "role_name",
      tables: at("table_roles", [{
        table: "table_name",
        access: labels("table_perm", { 0: "none", 1: "view", 2: "edit", 4: "manage" }),
        add_records: "allow_add_record",
        delete_records: "allow_delete_record",
        row_rules: at("rec_rule.conditions", [{ field: "field_name" }, "operator", "value"]),
        row_rule_groups: at("rec_rule.condition_groups", [
          "conjunction",
          { rules: at("conditions", [{ field: "field_name" }, "operator", "value"]) },
        ]),
      }]),
      dashboards: at("block_roles", [{
        dashboard_id: "block_id",
        access: labels("block_perm", { 0: "none", 1: "view" }),
      }]),
    }],
    example: EXAMPLE_BASE,
  },
  "bitable.create_role": {
    description: "Create a custom role in a Base. It has no members yet.",
    keywords: ["新建角色", "高级权限", "只能看自己的记录", "字段权限", "permissions"],
    effect: "write",
    undo: "The role can be deleted.",
    calls: ["base.v2.appRole.create"],
    handler: true,
    params: { ...BASE_PARAMS, name: id().max(100), tables: TABLES, dashboards: DASHBOARDS },
    returns: ["role.role_id"],
    example: {
      ...EXAMPLE_BASE,
      name: "Sales",
      tables: [{ table: EXAMPLE_TABLE.table, access: "edit", only_own_records: true }],
    },
  },
  "bitable.update_role": {
    description: "Rename a Base's custom role, or change what it may do.",
    keywords: ["修改角色", "调整角色权限", "角色改名", "permissions"],
    effect: "high-risk-write",
    undo: "It can be changed back, but not what was read meanwhile.",
    calls: ["base.v2.appRole.update", "base.v2.appRole.list"],
    handler: true,
    params: { ...ROLE_PARAMS, name: id().max(100).optional(), tables: TABLES.optional(), dashboards: DASHBOARDS },
    someOf: [["name", "tables", "dashboards"]],
    example: { ...EXAMPLE_ROLE, tables: [{ table: EXAMPLE_TABLE.table, access: "view" }] },
  },
  "bitable.delete_role": {
    description: "Delete a Base's custom role. Its members lose what it gave them.",
    keywords: ["删除角色", "去掉自定义角色", "高级权限", "remove"],
    effect: "high-risk-write",
    undo: false,
    calls: ["bitable.v1.appRole.delete"],
    params: ROLE_PATH,
    example: EXAMPLE_ROLE,
  },
  "bitable.list_role_members": {
    description: "List the people, chats and departments in a Base's custom role.",
    keywords: ["角色成员", "角色里有谁", "多维表格协作者", "collaborators"],
    effect: "read",
    calls: ["bitable.v1.appRoleMember.list"],
    params: ROLE_PATH,
    list: true,
    returns: [{ name: "member_name", user_id: "open_id" }, "chat_id", { department_id: "open_department_id" }],
    example: EXAMPLE_ROLE,
  },
  "bitable.add_role_members": {
    description: "Give people, chats or departments a Base's custom role.",
    keywords: ["添加角色成员", "加入角色", "分配角色", "assign", "grant"],
    effect: "high-risk-write",
    destructive: false,
    undo: "They can be removed, but not what they read meanwhile.",
    calls: ["bitable.v1.appRoleMember.batchCreate"],
    lookups: ["contact.v3.department.batch"],
    handler: true,
    params: MEMBERS,
    someOf: [["users", "chats", "department_ids"]],
    example: { ...EXAMPLE_ROLE, users: ["ou_1a2b"] },
  },
  "bitable.remove_role_members": {
    description: "Take a Base's custom role from people, chats or departments.",
    keywords: ["移除角色成员", "移出角色", "收回角色", "revoke"],
    effect: "high-risk-write",
    undo: "They can be added again.",
    calls: ["bitable.v1.appRoleMember.batchDelete"],
    lookups: ["contact.v3.department.batch"],
    handler: true,
    params: MEMBERS,
    someOf: [["users", "chats", "department_ids"]],
    example: { ...EXAMPLE_ROLE, users: ["ou_1a2b"] },
  },
};
