import { type Api, getPage, throwApiError } from "./api.ts";
import { DEMO_USER_ID } from "./people.ts";

/** A task list, in Feishu's wire format. */
export interface Tasklist {
  /** The list's id, a UUID. */
  guid: string;
  /** The name, of at most 100 characters. */
  name: string;
  /** The owner's open_id or app id. The owner is not in `members`. */
  owner: { id: string };
  /** The collaborators. `id` is an open_id or app id, and `role` is `editor` or `viewer`. */
  members: { id: string; role: string }[];
}

/** The task lists, with the access checks that the task routes use. */
export interface TasklistStore {
  all: Tasklist[];
  /** Whether `actor` has at least `role` in the list `guid`. */
  hasRole(guid: string, actor: string, role: "viewer" | "editor"): boolean;
  /** Returns the list. Throws unless `actor` has at least `role`. */
  open(guid: string, actor: string, role: "viewer" | "editor"): Tasklist;
}

export const DEMO_TASKLIST_ID = "00000000-0000-4000-9000-000000000001";

export function serveTasklists(api: Api): TasklistStore {
  const members = [{ id: "ou_zhangsan", role: "editor" }, { id: "ou_lisi", role: "viewer" }];
  const all: Tasklist[] = [{ guid: DEMO_TASKLIST_ID, name: "Atlas 发布", owner: { id: DEMO_USER_ID }, members }];
  const findList = (guid: string): Tasklist | undefined => all.find((list) => list.guid === guid);
  const hasRole: TasklistStore["hasRole"] = (guid, actor, role) => {
    const { owner, members = [] } = findList(guid) ?? {};
    return owner?.id === actor ||
      members.some((member) => member.id === actor && [role, "editor"].includes(member.role));
  };
  const openTasklist: TasklistStore["open"] = (guid, actor, role) => {
    const list = findList(guid) ?? throwApiError(1470404, "tasklist not found", 404);
    return hasRole(guid, actor, role) ? list : throwApiError(1470403, "no permission", 403);
  };

  api.addRoute(
    "GET /task/v2/tasklists",
    (call) => getPage(all.filter(({ guid }) => hasRole(guid, call.actor, "viewer")), call, 100),
  );
  api.addRoute(
    "GET /task/v2/tasklists/:guid",
    ({ path, actor }) => ({ tasklist: openTasklist(path.guid, actor, "viewer") }),
  );
  return { all, hasRole, open: openTasklist };
}
