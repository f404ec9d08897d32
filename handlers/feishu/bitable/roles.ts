import type { Handlers } from "../../../generated/feishu/api.ts";
import { invalid, notFound, tooLarge } from "../../../src/core/errors.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { lookUpDepartmentNames } from "../shared/departments.ts";
import type { Api, Context, Handler } from "../types.ts";

type RoleBody = Api["base.v2.appRole.create"]["request"]["body"];
type TableRole = RoleBody["table_roles"][number];
type ListedTableRole = NonNullable<Api["base.v2.appRole.list"]["item"]["table_roles"]>[number];
type TableRoleInput = Handlers["bitable.create_role"]["args"]["tables"][number];
type MembersRequest = Api["bitable.v1.appRoleMember.batchCreate"]["request"];

const ACCESS = { view: 1, edit: 2 };
const ACCESS_NAMES: Record<number, string> = { 0: "none", 1: "view", 2: "edit", 4: "manage" };
const FIELD_ACCESS = { view: 1, edit: 3 };
const MAX_MEMBERS = 100;
/** A condition with an empty `field_name` means "created by the current user". */
const OWN_RECORDS: TableRole["rec_rule"] = { conditions: [{ field_name: "", operator: "contains" }], other_perm: 0 };

function buildTableRole(input: TableRoleInput): TableRole {
  const { table, access, only_own_records: onlyOwn, view_fields = [], edit_fields = [] } = input;
  const fields = [
    ...view_fields.map((name) => [name, FIELD_ACCESS.view]),
    ...edit_fields.map((name) => [name, FIELD_ACCESS.edit]),
  ];
  // With the access "manage", the API accepts these restrictions but does not enforce them.
  const isRestricted = onlyOwn || fields.length > 0 || input.add_records === false || input.delete_records === false;
  if (isRestricted && access > ACCESS.edit) {
    throw invalid(`access "manage" on table ${table} cannot be restricted.`, 'Use the access "edit" or "view".');
  }
  return {
    table_id: table,
    table_perm: access,
    rec_rule: onlyOwn === undefined ? undefined : onlyOwn ? OWN_RECORDS : {} as TableRole["rec_rule"],
    field_perm: fields.length > 0 ? Object.fromEntries(fields) : undefined,
    allow_add_record: input.add_records,
    allow_delete_record: input.delete_records,
  };
}

const buildBlockRoles = (dashboards?: string[]): RoleBody["block_roles"] =>
  dashboards?.map((block_id) => ({ block_id, block_perm: ACCESS.view }));

export const createRole: Handler<"bitable.create_role"> = ({ base, name, tables, dashboards }, { plan }) => {
  const response = plan.add("base.v2.appRole.create", {
    path: { app_token: base.token },
    body: { role_name: name, table_roles: tables.map(buildTableRole), block_roles: buildBlockRoles(dashboards) },
  });
  plan.requireField(response.role.role_id, "Check bitable.list_roles before retrying.");
  return response;
};

const readRole = defineOperation(
  "bitable.read_role",
  async ({ app_token, roleId }: { app_token: string; roleId: string }, context: Context<"base.v2.appRole.list">) =>
    (await context.all("base.v2.appRole.list", { path: { app_token } })).find(({ role_id }) => role_id === roleId),
);

/** Returns the row rule of `current` in request format. The API resets an omitted rule when the table's access changes. */
function copyRowRule({ table_id, rec_rule: rule, other_rec_rule: otherRule }: ListedTableRole): TableRole["rec_rule"] {
  if (rule?.condition_groups?.length || otherRule?.conditions?.length) {
    throw invalid(
      `Changing the access to table ${table_id} would reset row rules that this tool cannot restate.`,
      "Change it in Feishu, or pass `only_own_records` to replace those rules.",
    );
  }
  if (!rule?.conditions?.length) return;
  const conditions = rule.conditions.map(({ field_name, operator, value }) => ({ field_name, operator, value }));
  return { conditions, conjunction: rule.conjunction, other_perm: rule.other_perm };
}

const describeAccess = (level = 0): PreviewValue => ({ label: `access=${ACCESS_NAMES[level] ?? level}` });

export const updateRole: Handler<"bitable.update_role"> = async (args, context) => {
  const path = { app_token: args.base.token };
  const changes = (args.tables ?? []).map(buildTableRole);
  const { plan } = context;
  plan.lock(path.app_token, [args.role]);
  const role = await plan.watch(readRole, { ...path, roleId: args.role });
  if (!role) {
    throw notFound(`The Base has no role ${truncateText(args.role)}.`, "List its roles with bitable.list_roles.");
  }
  // The API preserves omitted row and field rules, but resets these properties to more permissive defaults.
  const tables = new Map<unknown, TableRole>();
  for (const { table_id, table_perm, allow_add_record, allow_delete_record, view_perm } of role.table_roles ?? []) {
    tables.set(table_id, { table_id, table_perm, allow_add_record, allow_delete_record, view_perm });
  }
  for (const change of changes) {
    const current = role.table_roles?.find(({ table_id }) => table_id === change.table_id);
    if (current && current.table_perm !== change.table_perm) {
      const subject = [{ id: change.table_id!, name: current.table_name }, { label: "access" }];
      plan.change(subject, describeAccess(current.table_perm), describeAccess(change.table_perm));
      if (Object.values(ACCESS).includes(change.table_perm)) change.rec_rule ??= copyRowRule(current);
    }
    const definedEntries = Object.entries(change).filter(([, value]) => value !== undefined);
    tables.set(change.table_id, { ...tables.get(change.table_id), ...Object.fromEntries(definedEntries) as TableRole });
  }
  plan.add("base.v2.appRole.update", {
    path: { ...path, role_id: args.role },
    body: {
      role_name: args.name ?? role.role_name,
      table_roles: [...tables.values()],
      block_roles: buildBlockRoles(args.dashboards),
    },
  }, { verifyEcho: true });
};

function buildMembersRequest(args: Handlers["bitable.add_role_members"]["args"]): MembersRequest {
  const { base, role, users = [], chats = [], department_ids = [] } = args;
  const member_list = [
    ...users.map((id) => ({ type: "open_id" as const, id })),
    ...chats.map((id) => ({ type: "chat_id" as const, id })),
    ...department_ids.map((id) => ({ type: "open_department_id" as const, id })),
  ];
  if (member_list.length > MAX_MEMBERS) {
    throw tooLarge(
      `users, chats and department_ids total ${member_list.length} members; the maximum is ${MAX_MEMBERS}.`,
      "Split the call.",
    );
  }
  return { path: { app_token: base.token, role_id: role }, body: { member_list } };
}

async function showDepartments(ids: string[] = [], context: Context<"contact.v3.department.batch">): Promise<void> {
  const names = await loadForPreview(() => lookUpDepartmentNames(ids, context), context);
  context.plan.show("department_ids", ids.map((id) => ({ id, name: names?.get(id) })));
}

export const addRoleMembers: Handler<"bitable.add_role_members"> = async (args, context) => {
  context.plan.add("bitable.v1.appRoleMember.batchCreate", buildMembersRequest(args));
  await showDepartments(args.department_ids, context);
};

export const removeRoleMembers: Handler<"bitable.remove_role_members"> = async (args, context) => {
  context.plan.add("bitable.v1.appRoleMember.batchDelete", buildMembersRequest(args));
  await showDepartments(args.department_ids, context);
};
