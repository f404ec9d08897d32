import { type FieldSelection, id, labels, type Tools } from "../../../src/declaration/mod.ts";
import {
  createDepartmentParam,
  createMemberParam,
  createTagParam,
  MEMBER_DESCRIPTION,
  MEMBER_LOOKUPS,
} from "../shared/directory.ts";

const MEMBER: FieldSelection = [{ id: "userid" }, "name"];
const DEPARTMENTS = { departments: "department as Department" };
const PROFILE: FieldSelection = [...MEMBER, "alias", "position", {
  ...DEPARTMENTS,
  main_department_id: "main_department",
  managers: "direct_leader as Person",
  status: labels("status", { 1: "active", 2: "disabled", 4: "not_activated", 5: "left" }),
}];
const DEPARTMENT: FieldSelection = [{ department_id: "id" }, "name", {
  parent_id: "parentid",
  heads: "department_leader as Person",
}];

const requiredDepartment = createDepartmentParam("Name or id; 1 is the company.");
const subtree = {
  department: createDepartmentParam("Name or id. All that the app sees by default.").to("id").optional(),
};
const tagName = id("Unique in the company.").max(32);

export const tools: Tools = {
  "wecom_contact.get_user": {
    description: "Get a WeCom colleague's name, position, departments and managers. Contact details are withheld.",
    keywords: ["查人", "同事信息", "职位", "上级", "哪个部门", "who is", "profile"],
    effect: "read",
    calls: ["contacts.user.get"],
    params: { user: createMemberParam(MEMBER_DESCRIPTION).to("userid") },
    returns: PROFILE,
    presets: ["default"],
    example: { user: "zhangsan" },
  },
  "wecom_contact.search_users": {
    description: "Find WeCom colleagues by part of a name, or by a whole phone number or e-mail.",
    keywords: ["找人", "搜同事", "通讯录", "手机号查人", "邮箱查人", "resolve", "userid", "people"],
    effect: "read",
    calls: [],
    lookups: MEMBER_LOOKUPS,
    identities: ["tenant"],
    handler: true,
    params: {
      query: id().max(100),
      department: createDepartmentParam("Looks for a name only in and below it.").optional(),
    },
    list: true,
    returns: "{ id: string; name?: string; departments?: Department[] }",
    presets: ["default"],
    example: { query: "张" },
  },
  "wecom_contact.list_department_members": {
    description: "List the names of the people directly in a WeCom department, not in its sub-departments.",
    keywords: ["部门成员", "部门有谁", "人员名单", "staff", "roster", "team"],
    effect: "read",
    calls: ["contacts.user.listNames"],
    params: { department: requiredDepartment.to("department_id") },
    list: "userlist",
    returns: MEMBER,
    presets: ["default"],
    example: { department: "2" },
  },
  "wecom_contact.list_member_profiles": {
    description: "List the people directly in a WeCom department, with their positions, managers and status.",
    keywords: ["部门成员详情", "成员职位", "谁没激活", "details", "job titles"],
    effect: "read",
    calls: ["contacts.user.list"],
    params: { department: requiredDepartment.to("department_id") },
    list: "userlist",
    returns: PROFILE,
    example: { department: "2" },
  },
  "wecom_contact.list_user_ids": {
    description:
      "List every userid in the company, once for each of its departments. It needs the contact-sync secret.",
    keywords: ["全部成员", "成员ID列表", "通讯录同步", "全公司", "all employees", "sync"],
    effect: "read",
    calls: ["contacts.user.listIds"],
    list: true,
    returns: [{ id: "userid", department_id: "department" }],
    example: {},
  },
  "wecom_contact.get_department": {
    description: "Get a WeCom department's name, parent and heads.",
    keywords: ["部门信息", "部门负责人", "部门主管", "上级部门", "leader"],
    effect: "read",
    calls: ["contacts.department.get"],
    params: { department: requiredDepartment.to("id") },
    from: "department",
    returns: DEPARTMENT,
    example: { department: "2" },
  },
  "wecom_contact.list_departments": {
    description: "List a WeCom department and every level below it, with names and heads.",
    keywords: ["组织架构", "部门列表", "子部门", "有哪些部门", "org chart", "teams"],
    effect: "read",
    calls: ["contacts.department.list"],
    params: subtree,
    list: "department",
    returns: DEPARTMENT,
    presets: ["default"],
    example: {},
  },
  "wecom_contact.list_department_ids": {
    description:
      "List only the ids and parents of a WeCom department and those below it: the cheap way to walk a tree.",
    keywords: ["子部门ID", "部门ID列表", "部门树", "hierarchy", "children"],
    effect: "read",
    calls: ["contacts.department.listIds"],
    params: subtree,
    list: "department_id",
    returns: [{ department_id: "id", parent_id: "parentid" }],
    example: { department: "1" },
  },
  "wecom_contact.list_tags": {
    description: "List the tags that group WeCom colleagues. For customers' tags use wecom_customer.list_tags.",
    keywords: ["标签列表", "成员标签", "通讯录标签", "labels"],
    effect: "read",
    calls: ["contacts.tag.list"],
    list: "taglist",
    returns: [{ tag_id: "tagid", name: "tagname" }],
    example: {},
  },
  "wecom_contact.list_tag_members": {
    description: "List the colleagues who have a WeCom tag, and the departments that have it as a whole.",
    keywords: ["标签成员", "标签里有谁", "标签下的人", "tagged people"],
    effect: "read",
    calls: ["contacts.tag.get"],
    params: { tag: createTagParam("Name or id.").to("tagid") },
    list: "userlist",
    header: [{ name: "tagname", departments: "partylist as Department" }],
    returns: MEMBER,
    example: { tag: "1" },
  },
  "wecom_contact.create_tag": {
    description: "Create an empty tag for WeCom colleagues.",
    keywords: ["新建标签", "创建标签", "加个标签", "add label"],
    effect: "write",
    undo: "An admin can delete the tag in the console.",
    calls: ["contacts.tag.create"],
    params: { name: tagName.to("tagname") },
    returns: [{ tag_id: "tagid" }],
    example: { name: "值班" },
  },
  "wecom_contact.rename_tag": {
    description: "Rename a tag of WeCom colleagues.",
    keywords: ["标签改名", "重命名标签", "修改标签", "update label"],
    effect: "write",
    undo: "Rename it back.",
    undoCalls: [],
    calls: ["contacts.tag.update"],
    handler: true,
    params: { tag: createTagParam("Its present name, or id."), name: tagName },
    example: { tag: "1", name: "周末值班" },
  },
};
