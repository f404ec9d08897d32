import { boolean, type FieldSelection, id, list, type Tools } from "../../../src/declaration/mod.ts";
import { department, DEPARTMENT_LOOKUPS } from "../shared/departments.ts";
import { person, PERSON_LOOKUPS } from "../shared/people.ts";
import { PROFILE_FIELD_SCOPES } from "./endpoints.ts";

const USER_SUMMARY: FieldSelection = [{ id: "open_id" }, "name", "en_name", "job_title"];
const PROFILE: FieldSelection = [...USER_SUMMARY, {
  departments: "department_ids as Department",
  manager: "leader_user_id as Person",
  resigned: "status.is_resigned",
}];
const DEPARTMENT: FieldSelection = [{ department_id: "open_department_id" }, "name", {
  head: "leader_user_id as Person",
  headcount: "member_count",
}];
const PARENT = { parent: "parent_department_id as Department" };

const departmentParam = department("Name or id.").to("department_id");

export const tools: Tools = {
  "contact.get_user": {
    description: "Get a colleague's id, name, job title, departments and manager. Contact details are withheld.",
    keywords: ["查人", "同事信息", "职位", "上级", "哪个部门", "我是谁", "who is", "profile"],
    effect: "read",
    calls: ["contact.v3.user.get"],
    params: { user: person('Name, e-mail, phone, id or "me".').to("user_id") },
    from: "user",
    returns: PROFILE,
    presets: ["default"],
    example: { user: "ou_1a2b" },
  },
  "contact.get_users": {
    description: "Like contact.get_user for several colleagues, in the order given. Turns e-mails or phones into ids.",
    keywords: ["批量查人", "邮箱查用户", "手机号查用户", "批量获取用户", "batch", "resolve", "open_id"],
    effect: "read",
    calls: ["contact.v3.user.batch"],
    extraScopes: PROFILE_FIELD_SCOPES,
    handler: true,
    params: { users: list(person(), "Names, e-mails, phones or ids.").max(50) },
    list: "items",
    returns: PROFILE,
    example: { users: ["ou_7dab8a3d3cdcc9da365777c7ad535d62"] },
  },
  "contact.search_users": {
    description: "Find colleagues by part of a name, with their departments. Other tools take a full name directly.",
    keywords: ["找人", "搜同事", "搜索用户", "通讯录", "重名", "people", "employee", "directory"],
    effect: "read",
    calls: [],
    lookups: PERSON_LOOKUPS,
    handler: true,
    params: { query: id() },
    list: true,
    returns: "{ id: string; name?: string; departments?: string[] }",
    presets: ["default"],
    example: { query: "王" },
  },
  "contact.search_departments": {
    description: "Find departments by part of a name. Other tools take a department's full name directly.",
    keywords: ["搜部门", "找部门", "有没有这个部门", "team", "division"],
    effect: "read",
    calls: [],
    lookups: DEPARTMENT_LOOKUPS,
    handler: true,
    params: { query: id().max(100) },
    list: true,
    returns: "{ department_id: string; name?: string; parent?: string }",
    example: { query: "研发" },
  },
  "contact.get_department": {
    description: "Get a department's head, parent, group chat and headcount, sub-departments included.",
    keywords: ["部门信息", "部门负责人", "部门多少人", "部门主管", "leader", "team size"],
    effect: "read",
    calls: ["contact.v3.department.get"],
    params: { department: departmentParam },
    from: "department",
    returns: [...DEPARTMENT, PARENT, "chat_id"],
    example: { department: "od-1a2b" },
  },
  "contact.list_departments": {
    description: "List the departments below one, or the company's top-level departments.",
    keywords: ["组织架构", "部门列表", "子部门", "有哪些部门", "org chart", "teams", "children"],
    effect: "read",
    calls: ["contact.v3.department.children"],
    handler: true,
    params: {
      department: department("Name or id; 0 is the company.").default("0"),
      recursive: boolean("Every level below. A signed-in user gets at most 1,000.").optional(),
    },
    list: true,
    returns: [...DEPARTMENT, PARENT],
    example: { department: "od-1a2b" },
  },
  "contact.list_parent_departments": {
    description: "List the visible departments above one, nearest first, with their heads.",
    keywords: ["上级部门", "父部门", "部门路径", "归谁管", "ancestors", "hierarchy"],
    effect: "read",
    calls: ["contact.v3.department.parent"],
    params: { department: departmentParam },
    list: true,
    returns: DEPARTMENT,
    example: { department: "od-1a2b" },
  },
  "contact.list_department_members": {
    description: "List the people directly in a department, not those of its sub-departments.",
    keywords: ["部门成员", "部门有谁", "部门人员名单", "花名册", "staff", "roster", "team"],
    effect: "read",
    calls: ["contact.v3.user.findByDepartment"],
    params: { department: departmentParam },
    list: true,
    returns: USER_SUMMARY,
    example: { department: "od-1a2b" },
  },
};
