import {
  boolean,
  choice,
  coded,
  type FieldSelection,
  id,
  list,
  type Param,
  type Tools,
} from "../../../src/declaration/mod.ts";
import { department } from "../shared/departments.ts";
import { person } from "../shared/people.ts";

const createTenantParam = (name: string, listEndpoint: string): Param =>
  coded({ name, yields: "string", lookups: [listEndpoint] }, "The organisation's name or key.");

// Members and administrators list tenants through different endpoints, with different scopes.
const visibleTenant = createTenantParam("visibleTenant", "trust_party.v1.collaborationTenant.list");
const managedTenant = createTenantParam("managedTenant", "directory.v1.collaborationTenant.list");
const visibleTenantKey = visibleTenant.to("target_tenant_key");
const managedTenantKey = managedTenant.to("target_tenant_key");

const EXAMPLE_TENANT_KEY = "1a2b3c4d5e6f7a8b";
const TENANT: FieldSelection = ["tenant_key", {
  name: "tenant_name",
  tag: "tenant_tag",
  linked: "connect_time as Seconds",
}];
const ENTITY = "{ type: string; id?: string; name?: string }";
const PARENT_PARAMS = {
  department: id("Look inside this department id.").optional(),
  group: id("Or inside this user group id.").optional(),
};

const rule = id("Its id, from trustparty.list_rules.");
const createIdListParam = (item: Param, description?: string): Param => list(item, description).max(99).optional();
const RULE_PARAMS = {
  our_users: createIdListParam(person(), "Names or ids."),
  our_departments: createIdListParam(department(), "Names or ids; 0 is everyone."),
  our_groups: createIdListParam(id()),
  their_users: createIdListParam(id()),
  their_departments: createIdListParam(id()),
  their_groups: createIdListParam(id()),
};
const BOTH_SIDES = [["our_users", "our_departments", "our_groups"], [
  "their_users",
  "their_departments",
  "their_groups",
]];
const RULE_LOOKUPS = ["directory.v1.collaborationRule.list", "contact.v3.user.batch", "contact.v3.department.batch"];
const RULE_EXAMPLE = { tenant: EXAMPLE_TENANT_KEY, our_departments: ["od-1a2b"], their_users: ["ou_3c4d"] };

export const tools: Tools = {
  "trustparty.list_tenants": {
    description: "List the linked organisations (partner companies) that the caller can see.",
    keywords: ["关联组织", "合作企业", "外部组织", "关联了哪些公司", "trusted parties", "B2B"],
    effect: "read",
    calls: ["trust_party.v1.collaborationTenant.list"],
    list: true,
    returns: TENANT,
    example: {},
  },
  "trustparty.list_all_tenants": {
    description: "For admins: list every linked organisation, also those hidden from trustparty.list_tenants.",
    keywords: ["所有关联组织", "管理关联组织", "全部合作企业", "partners", "trusted parties"],
    effect: "read",
    calls: ["directory.v1.collaborationTenant.list"],
    list: true,
    returns: ["tenant_key", { name: "name.default_value", linked: "connect_time as Seconds" }],
    example: {},
  },
  "trustparty.get_tenant": {
    description: "Get a linked organisation's names, and when it was linked.",
    keywords: ["关联组织详情", "合作企业信息", "什么时候关联的", "partner company"],
    effect: "read",
    calls: ["trust_party.v1.collaborationTenant.get"],
    params: { tenant: visibleTenantKey },
    from: "target_tenant",
    returns: [...TENANT, { short_name: "tenant_short_name" }, "brand"],
    example: { tenant: EXAMPLE_TENANT_KEY },
  },
  "trustparty.list_members": {
    description: "Browse a linked organisation's visible departments, user groups and people, one level at a time.",
    keywords: ["关联组织通讯录", "对方组织架构", "合作方有哪些人", "外部部门", "partner directory"],
    effect: "read",
    calls: ["trust_party.v1.collaborationTenant.visibleOrganization"],
    handler: true,
    params: { tenant: visibleTenant, ...PARENT_PARAMS },
    list: true,
    returns: ENTITY,
    example: { tenant: EXAMPLE_TENANT_KEY },
  },
  "trustparty.get_department": {
    description: "Get a department of a linked organisation, with its heads and parent.",
    keywords: ["关联组织部门", "对方部门详情", "合作方部门负责人", "partner team"],
    effect: "read",
    calls: ["trust_party.v1.collaborationTenantCollaborationDepartment.get"],
    params: {
      tenant: visibleTenantKey,
      department: id("Its id, from trustparty.list_members.").to("target_department_id"),
    },
    fixed: { target_department_id_type: "open_department_id" },
    from: "target_department",
    returns: [{ department_id: "open_department_id" }, "name", {
      head_ids: "leaders.id.open_id",
      parent_id: "parent_department_id.open_department_id",
    }],
    example: { tenant: EXAMPLE_TENANT_KEY, department: "od-3c4d" },
  },
  "trustparty.get_user": {
    description: "Get a person in a linked organisation. Contact details are withheld.",
    keywords: ["关联组织成员", "对方联系人", "合作方人员信息", "external person", "partner contact"],
    effect: "read",
    calls: ["trust_party.v1.collaborationTenantCollaborationUser.get"],
    params: { tenant: visibleTenantKey, user: id("Their id, from trustparty.list_members.").to("target_user_id") },
    fixed: { target_user_id_type: "open_id" },
    from: "target_user",
    returns: [{ id: "open_id" }, "name", "job_title", {
      department_ids: "parent_department_ids.open_department_id",
      manager_id: "leader_id.open_id",
      resigned: "status.is_resigned",
    }],
    example: { tenant: EXAMPLE_TENANT_KEY, user: "ou_3c4d" },
  },
  "trustparty.list_shared": {
    description: "For admins: list the departments, user groups and people that either side shares with the other. " +
      "Only these can be put in a rule.",
    keywords: ["共享范围", "共享成员", "关联组织共享了谁", "sharing scope", "partner"],
    effect: "read",
    calls: ["directory.v1.collborationShareEntity.list"],
    handler: true,
    params: { tenant: managedTenant, side: choice(["theirs", "ours"]).default("theirs"), ...PARENT_PARAMS },
    list: true,
    returns: ENTITY,
    example: { tenant: EXAMPLE_TENANT_KEY },
  },
  "trustparty.list_rules": {
    description: "For admins: list the rules on which of our people can find whom in a linked organisation.",
    keywords: ["可搜可见规则", "协作规则", "谁能看到对方", "visibility", "partner"],
    effect: "read",
    calls: ["directory.v1.collaborationRule.list"],
    params: { tenant: managedTenantKey },
    list: true,
    returns: ["rule_id", {
      our_users: "subjects.open_user_ids as Person",
      our_departments: "subjects.open_department_ids as Department",
      our_groups: "subjects.open_group_ids",
      ours_valid: "subject_is_valid",
      their_users: "objects.open_user_ids",
      their_departments: "objects.open_department_ids",
      their_groups: "objects.open_group_ids",
      theirs_valid: "object_is_valid",
    }],
    example: { tenant: EXAMPLE_TENANT_KEY },
  },
  "trustparty.create_rule": {
    description: "Let some of our people find and see some of a linked organisation's.",
    keywords: ["新增可搜可见规则", "添加协作规则", "让同事能搜到对方", "visibility", "partner access"],
    effect: "high-risk-write",
    destructive: false,
    undo: "The rule can be deleted.",
    calls: ["directory.v1.collaborationRule.create"],
    handler: true,
    params: { tenant: managedTenant, ...RULE_PARAMS },
    someOf: BOTH_SIDES,
    returns: [{ rule_id: "add_rule_id" }],
    example: RULE_EXAMPLE,
  },
  "trustparty.update_rule": {
    description: "Change a linked organisation's visibility rule. A list replaces its old value; an omitted one stays.",
    keywords: ["修改可搜可见规则", "更新协作规则", "调整可见范围", "partner access"],
    effect: "high-risk-write",
    undo: "The old sides can be set again, if they were noted.",
    calls: ["directory.v1.collaborationRule.update"],
    lookups: RULE_LOOKUPS,
    handler: true,
    params: {
      tenant: managedTenant,
      rule,
      ...RULE_PARAMS,
      discard_omitted: boolean("Empty the other lists of a side that is given.").optional(),
    },
    someOf: [Object.keys(RULE_PARAMS)],
    example: { ...RULE_EXAMPLE, rule: "12121" },
  },
  "trustparty.delete_rule": {
    description: "Delete a linked organisation's visibility rule.",
    keywords: ["删除可搜可见规则", "删除协作规则", "不让搜到对方", "revoke partner access"],
    effect: "high-risk-write",
    undo: false,
    calls: ["directory.v1.collaborationRule.delete"],
    lookups: RULE_LOOKUPS,
    handler: true,
    params: { tenant: managedTenant, rule },
    example: { tenant: EXAMPLE_TENANT_KEY, rule: "7401" },
  },
};
