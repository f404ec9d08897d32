/**
 * The collaborators and the sharing settings of files.
 * @module
 */
import { type Api, type ApiCall, throwApiError } from "./api.ts";
import { type DriveFile, type FileStore, hasRole, type Role, ROLES } from "./files.ts";
import type { People } from "./people.ts";

interface Member {
  member_type: string;
  member_id: string;
  perm: Role;
}

const MEMBERS_PATH = "/drive/v1/permissions/:token/members";
/** The `member_type` and `type` of a collaborator, by the prefix of its id. */
const MEMBER_KINDS: Record<string, string[]> = {
  ou: ["openid", "user"],
  oc: ["openchat", "chat"],
  od: ["opendepartmentid", "department"],
};
const DEFAULT_SETTINGS = {
  external_access_entity: "closed",
  security_entity: "anyone_can_view",
  comment_entity: "anyone_can_view",
  manage_collaborator_entity: "collaborator_can_edit",
  link_share_entity: "closed",
  copy_entity: "anyone_can_view",
};

export function servePermissions(api: Api, people: People, files: FileStore): void {
  const settings = new WeakMap<DriveFile, Record<string, string>>();
  const resolveMemberId = (id: string): string => people.all.find(({ email }) => email === id)?.open_id ?? id;

  function openFile(call: ApiCall, role: Role): DriveFile {
    const file = files.openFile(call.path.token, call, { role, codes: { notFound: 1063001, forbidden: 1063002 } });
    return call.query.get("type") === file.type ? file : throwApiError(1063001, "Invalid parameter");
  }
  const getSettings = (file: DriveFile): Record<string, string> =>
    settings.getOrInsertComputed(file, () => ({ ...DEFAULT_SETTINGS }));

  api.addRoute(`GET ${MEMBERS_PATH}`, (call) => {
    const { owner, members } = openFile(call, "view");
    const fields = call.query.get("fields")?.split(",") ?? [];
    const items = [[owner, "full_access"], ...members].map(([member_id, perm]) => {
      const name = people.all.find(({ open_id }) => open_id === member_id)?.name;
      const [member_type, type] = MEMBER_KINDS[member_id.slice(0, 2)] ?? [];
      const optionalFields = Object.entries({ name, type }).filter(([key]) =>
        fields.includes(key) || fields.includes("*")
      );
      return { member_type, member_id, perm, ...Object.fromEntries(optionalFields) };
    });
    return { items };
  });
  api.addRoute<Member>(`POST ${MEMBERS_PATH}`, (call) => {
    const { body } = call;
    const file = openFile(call, "edit");
    const isDepartmentByApp = body.member_type === "opendepartmentid" && call.identity === "tenant";
    if (!ROLES.includes(body.perm) || isDepartmentByApp) throwApiError(1063001, "Invalid parameter");
    const id = body.member_type === "openid" ? people.get(body.member_id).open_id : resolveMemberId(body.member_id);
    // Neither the owner's role nor a higher role can be replaced.
    if (hasRole(file, id, body.perm) && file.members.get(id) !== body.perm) throwApiError(1063003, "Invalid operation");
    file.members.set(id, body.perm);
    return { member: body };
  });
  api.addRoute<Omit<Member, "member_id">>(`PUT ${MEMBERS_PATH}/:id`, (call) => {
    const { members, type } = openFile(call, "full_access");
    const id = resolveMemberId(call.path.id);
    if (type === "folder" || !members.has(id) || !ROLES.includes(call.body.perm)) {
      throwApiError(1063001, "Invalid parameter");
    }
    members.set(id, call.body.perm);
    return { member: { ...call.body, member_id: call.path.id } };
  });
  api.addRoute(`DELETE ${MEMBERS_PATH}/:id`, (call) => {
    if (!openFile(call, "full_access").members.delete(resolveMemberId(call.path.id))) {
      throwApiError(1063001, "Invalid parameter");
    }
  });
  api.addRoute(
    "GET /drive/v2/permissions/:token/public",
    (call) => ({ permission_public: getSettings(openFile(call, "view")) }),
  );
  api.addRoute<Record<string, string>>("PATCH /drive/v2/permissions/:token/public", (call) => {
    const current = getSettings(openFile(call, "full_access"));
    // The response omits a setting that did not change.
    const changes = Object.fromEntries(Object.entries(call.body).filter(([name, value]) => current[name] !== value));
    Object.assign(current, changes);
    return { permission_public: changes };
  });
}
