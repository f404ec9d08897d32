/**
 * Grants, changes and removes a collaborator's role on a file.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { lookUpUserNames } from "../shared/names.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import type { PeopleContext } from "../shared/people.ts";
import type { Api, Context, Handler } from "../types.ts";
import { type Collaborator, resolveListedId } from "./collaborator.ts";

type FileType = Api["drive.v1.permissionMember.list"]["request"]["query"]["type"];
/** `none` means that the member is not a collaborator. */
type Role = "view" | "edit" | "full_access" | "none";
type Method = "create" | "update" | "delete";
type ListContext = Context<"drive.v1.permissionMember.list">;
type RoleContext = Context<`drive.v1.permissionMember.${Method | "list"}` | "contact.v3.user.batch">;

interface Membership {
  token: string;
  type: FileType;
  memberId: string;
}

interface RoleChange extends Membership {
  member: Collaborator;
  /** Undefined if the collaborators could not be read. */
  before?: Role;
  after: Role;
  /** Whether the role covers only the wiki page itself. A request without `perm_type` extends it to the subpages. */
  isSinglePage?: boolean;
}

/** In ascending order of privilege. */
const ROLE_LABELS = {
  none: { label: "no_role" },
  view: { label: "role=view" },
  edit: { label: "role=edit" },
  full_access: { label: "role=manage" },
};

const readGrant = defineOperation(
  "drive.read_grant",
  async (
    { token, type, memberId }: Membership,
    { call }: ListContext,
  ): Promise<{ role: Role; isSinglePage: boolean }> => {
    const { items = [] } = await call("drive.v1.permissionMember.list", { path: { token }, query: { type } });
    const item = items.find(({ member_id }) => member_id === memberId);
    return { role: item?.perm ?? "none", isSinglePage: item?.perm_type === "single_page" };
  },
);

const confirmRole = defineOperation("drive.confirm_role", async (change: RoleChange, context: ListContext) => {
  const { role } = await readGrant.run(change, context);
  return role === change.after ? {} : role === change.before ? false : undefined;
});

function addRoleStep(method: Method, change: RoleChange, { plan }: RoleContext): void {
  const { token, type, memberId, member: { id: member_id, type: member_type }, before, after } = change;
  // Collaborators are locked apart from the content, so that one batch can both edit and share a file.
  plan.lock(`permissions:${token}`, [memberId]);
  plan.change([{ label: "role" }], before ? ROLE_LABELS[before] : { label: "unknown_value" }, ROLE_LABELS[after]);
  // Feishu may answer an e-mail address with the person's open_id, which is not a contradiction.
  const options = { verifyEcho: member_type !== "email", confirm: before && { operation: confirmRole, input: change } };
  const path = { token, member_id };
  const perm_type = change.isSinglePage ? "single_page" : undefined;
  if (after === "none") plan.add("drive.v1.permissionMember.delete", { path, query: { type, member_type } }, options);
  else if (method === "update") {
    plan.add("drive.v1.permissionMember.update", {
      path,
      query: { type: type as Exclude<FileType, "folder"> },
      body: { member_type, perm: after, perm_type },
    }, options);
  } else {
    plan.add("drive.v1.permissionMember.create", {
      path: { token },
      query: { type },
      body: { member_type, member_id, perm: after, perm_type },
    }, options);
  }
}

/** The update endpoint does not accept folders. The create endpoint can raise a role, but cannot lower one. */
function addRoleSteps(method: Method, change: RoleChange, context: RoleContext): void {
  if (method !== "update" || change.type !== "folder" || change.after === "none") {
    return addRoleStep(method, change, context);
  }
  const roles = Object.keys(ROLE_LABELS);
  if (change.before && roles.indexOf(change.before) <= roles.indexOf(change.after)) {
    return addRoleStep("create", change, context);
  }
  addRoleStep("delete", { ...change, after: "none" }, context);
  addRoleStep("create", { ...change, before: "none" }, context);
}

const restoreRole = defineOperation(
  "drive.restore_role",
  async (change: Required<RoleChange>, context: RoleContext) => {
    const { token, type, memberId, before, after } = change;
    const { role, isSinglePage } = await context.plan.watch(readGrant, { token, type, memberId });
    if (role === before) return;
    if (role !== after || (role !== "none" && isSinglePage !== change.isSinglePage)) {
      return context.plan.skipUndo({ id: memberId, name: (await lookUpUserNames([memberId], context)).get(memberId) });
    }
    addRoleSteps(after === "none" ? "create" : "update", { ...change, before: after, after: before }, context);
  },
);

async function planRoleChange(
  method: Method,
  { file, member, after }: { file: { token: string; type: string }; member: Collaborator; after: Role },
  context: RoleContext & PeopleContext,
): Promise<void> {
  const { plan }: RoleContext = context;
  const listedId = await readIfPermitted(resolveListedId(member, context));
  const membership = { token: file.token, type: file.type as FileType, memberId: listedId ?? member.id };
  const grant = listedId ? await readIfPermitted(plan.watch(readGrant, membership)) : undefined;
  const change = { ...membership, member, after, isSinglePage: grant?.isSinglePage ?? false };
  if (method === "update" && file.type === "folder" && grant?.role === "none") {
    throw invalid(`collaborator ${member.id} has no role on the folder.`, "Add one with drive.share_file.");
  }
  addRoleSteps(method, { ...change, before: grant?.role }, context);
  if (grant) plan.undo(restoreRole, { ...change, before: grant.role });
  else context.tip("The previous role could not be read, so undo_write cannot reverse this write.");
}

export const shareFile: Handler<"drive.share_file"> = ({ file, with: member, role }, context) =>
  planRoleChange("create", { file, member, after: role }, context);

export const updateCollaborator: Handler<"drive.update_collaborator"> = ({ file, collaborator, role }, context) =>
  planRoleChange("update", { file, member: collaborator, after: role }, context);

export const removeCollaborator: Handler<"drive.remove_collaborator"> = ({ file, collaborator }, context) =>
  planRoleChange("delete", { file, member: collaborator, after: "none" }, context);
