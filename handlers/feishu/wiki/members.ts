import { defineOperation } from "../../../src/handler/operations.ts";
import { type Collaborator, resolveListedId } from "../drive/collaborator.ts";
import { lookUpUserNames } from "../shared/names.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import type { PeopleContext } from "../shared/people.ts";
import type { Context, Handler } from "../types.ts";

/** `none` means that they are not in the space. */
type Role = "member" | "admin" | "none";
type MemberContext = Context<`wiki.v2.spaceMember.${"list" | "create" | "delete"}`>;

interface Membership {
  space_id: string;
  memberId: string;
}

/** One of `before` and `after` is `none`. */
interface RoleChange extends Membership {
  member: Collaborator;
  before: Role;
  after: Role;
}

/** The reference marks a member's `type` as not supported yet, so it is derived from the kind of id. */
const MEMBER_KINDS: Record<string, string> = { openid: "user", openchat: "chat", opendepartmentid: "department" };

export const listMembers: Handler<"wiki.list_members"> = ({ space }, context) =>
  context.pages("wiki.v2.spaceMember.list", { path: { space_id: space } }, async (members) => {
    const names = await lookUpUserNames(members.map(({ member_id }) => member_id), context);
    return members.map(({ member_id: id, member_type, type = MEMBER_KINDS[member_type], member_role: role }) => ({
      id,
      name: names.get(id),
      type,
      role,
    }));
  });

const describeRole = (role: string): { label: string } =>
  role === "none" ? { label: "no_role" } : { label: `role=${role}` };

const readRole = defineOperation(
  "wiki.read_role",
  async ({ space_id, memberId }: Membership, context: MemberContext) => {
    const members = await context.all("wiki.v2.spaceMember.list", { path: { space_id } });
    return members.find(({ member_id }) => member_id === memberId)?.member_role ?? "none";
  },
);

function addRoleStep({ space_id, memberId, member, before, after }: RoleChange, { plan }: MemberContext): void {
  const { id: member_id, type: member_type } = member;
  plan.lock(`permissions:${space_id}`, [memberId]);
  if (after === "none") {
    plan.add("wiki.v2.spaceMember.delete", {
      path: { space_id, member_id },
      body: { member_type, member_role: before },
    });
  } else {
    plan.add("wiki.v2.spaceMember.create", {
      path: { space_id },
      body: { member_type, member_id, member_role: after },
    });
  }
}

const restoreRole = defineOperation("wiki.restore_role", async (change: RoleChange, context: MemberContext) => {
  const { space_id, memberId, before, after } = change;
  const role = await context.plan.watch(readRole, { space_id, memberId });
  if (role === before) return;
  if (role !== after) return context.plan.skipUndo({ label: "role" });
  context.plan.change([{ label: "role" }], describeRole(after), describeRole(before));
  addRoleStep({ ...change, before: after, after: before }, context);
});

async function planRoleChange(
  input: Omit<RoleChange, "memberId">,
  context: MemberContext & PeopleContext,
): Promise<void> {
  const { plan }: MemberContext = context;
  const { space_id, member, before, after } = input;
  const memberId = await readIfPermitted(resolveListedId(member, context));
  const role = memberId && await readIfPermitted(plan.watch(readRole, { space_id, memberId }));
  const change = { ...input, memberId: memberId ?? member.id };
  plan.change([{ label: "role" }], role ? describeRole(role) : { label: "unknown_value" }, describeRole(after));
  addRoleStep(change, context);
  if (role === before) plan.undo(restoreRole, change);
}

export const addMember: Handler<"wiki.add_member"> = ({ space, member, role }, context) =>
  planRoleChange({ space_id: space, member, before: "none", after: role }, context);

export const removeMember: Handler<"wiki.remove_member"> = ({ space, member, role }, context) =>
  planRoleChange({ space_id: space, member, before: role, after: "none" }, context);
