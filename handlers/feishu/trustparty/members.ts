import { invalid } from "../../../src/core/errors.ts";
import type { Handler } from "../types.ts";

const ROOT_DEPARTMENT_ID = "0";

function toParentQuery(
  { department, group }: { department?: string; group?: string },
): { target_department_id?: string; target_group_id?: string } {
  if (department && group) throw invalid("Pass department or group, not both.", "Make one call for each.");
  return { target_department_id: department, target_group_id: group };
}

export const listMembers: Handler<"trustparty.list_members"> = (args, context) =>
  context.pages("trust_party.v1.collaborationTenant.visibleOrganization", {
    path: { target_tenant_key: args.tenant },
    query: {
      ...toParentQuery(args.group ? args : { department: args.department ?? ROOT_DEPARTMENT_ID }),
      department_id_type: "open_department_id",
      group_id_type: "open_group_id",
    },
  }, (entities) =>
    entities.map(({ collaboration_entity_type: type, ...entity }) => ({
      type,
      id: entity[`open_${type}_id`],
      name: entity[`${type}_name`],
    })));

export const listShared: Handler<"trustparty.list_shared"> = (args, context) => {
  const pages = context.pages("directory.v1.collborationShareEntity.list", {
    query: { target_tenant_key: args.tenant, is_select_subject: args.side === "ours", ...toParentQuery(args) },
  });
  // Each page has separate lists of departments, groups and users.
  return async (position, size) => {
    const { header: page, next } = await pages(position, size);
    const entities = [
      ...(page?.share_departments ?? []).map(({ open_department_id: id, name }) => ({ type: "department", id, name })),
      ...(page?.share_groups ?? []).map(({ open_group_id: id, name }) => ({ type: "group", id, name })),
      ...(page?.share_users ?? []).map(({ open_user_id: id, name }) => ({ type: "user", id, name })),
    ];
    return { items: entities.map((entity) => ({ ...entity, name: entity.name?.default_value })), next };
  };
};
