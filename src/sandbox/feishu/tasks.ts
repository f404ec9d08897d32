import { type Api, type ApiCall, APP_ID, getPage, throwApiError } from "./api.ts";
import { DAY_MS, HOUR_MS, SEARCH_DELAY_MS, toEpochDay, ZONE_OFFSET_MS } from "./calendars/model.ts";
import { DEMO_USER_ID, type People } from "./people.ts";
import { DEMO_TASKLIST_ID, serveTasklists, type Tasklist } from "./tasklists.ts";

/** A task, in Feishu's wire format. */
export interface Task {
  /** The task id, a UUID. */
  guid: string;
  /** The title, of 1 to 3000 characters. */
  summary: string;
  /** The notes below the title. */
  description?: string;
  /** The due time in Unix ms. For an all-day task, it is midnight UTC of the due date. */
  due?: { timestamp: string; is_all_day?: boolean };
  /** The start time. It must not be after `due`, and both or neither must be all-day. */
  start?: { timestamp: string; is_all_day?: boolean };
  /** 1 if each assignee must complete the task. Then only its creator can complete it through the API. */
  mode?: number;
  /** The task lists that contain the task. */
  tasklists?: { tasklist_guid: string }[];
  /** The completion time in Unix ms, or "0" if the task is open. */
  completed_at: string;
  /** The creator's open_id or app id. */
  creator: { id: string; type?: string };
  /** The assignees and followers. `id` is an open_id, and `role` is `assignee` or `follower`. */
  members: { id: string; type?: string; role: string }[];
  /** The `guid` of the parent, if this is a subtask. */
  parent_task_guid?: string;
  /** The link that opens the task in the Feishu client. */
  url: string;
}

/** A comment on a task, in Feishu's wire format. */
export interface TaskComment {
  /** The comment id. */
  id: string;
  /** The text, of 1 to 3000 characters. */
  content: string;
  /** The author's open_id or app id. */
  creator: { id: string };
  /** The `guid` of the task. */
  resource_id: string;
  /** The id of the comment that this one replies to. */
  reply_to_comment_id?: string;
  /** The creation time in Unix ms. */
  created_at: string;
}

/** The tasks of all users. */
export interface Tasks {
  /** The tasks and subtasks, in creation order. A deleted task is removed. */
  all: Task[];
  /** The comments on all tasks, in creation order. A deleted comment is removed. */
  comments: TaskComment[];
  /** The task lists. */
  lists: Tasklist[];
}

type TaskBody = Pick<Task, "summary"> & Partial<Task> & { client_token?: string };
type Filter = { assignee_ids?: string[]; creator_ids?: string[]; is_completed?: boolean };

const TASK_PATH = "/task/v2/tasks/:guid";
const CLIENT_TOKEN_MS = 300_000;
/** The `obj_type` values of `task.task.updated_v1`. */
const CHANGE_TYPES = { details: 1, assignees: 2, followers: 3, completed: 5, reopened: 6, deleted: 7 };
const MODE_ALL_ASSIGNEES = 1;
const EDITABLE_FIELDS = ["summary", "description", "due", "completed_at"] as const;

const isCompleted = ({ completed_at }: Task): boolean => completed_at !== "0";
const matchesCompleted = (task: Task, { query }: ApiCall): boolean =>
  [null, `${isCompleted(task)}`].includes(query.get("completed"));
const isAssigned = ({ members }: Task, userId: string): boolean =>
  members.some(({ id, role }) => id === userId && role === "assignee");

/** Truncates `due` as Feishu does: an all-day timestamp to its UTC date, and any other to whole seconds. */
function normalizeDue(due: Task["due"]): Task["due"] {
  if (!due) return;
  const { timestamp, is_all_day = false } = due;
  const unitMs = is_all_day ? DAY_MS : 1000;
  if (typeof timestamp !== "string" || !/^\d{13}$/.test(timestamp)) {
    throwApiError(1470400, "due.timestamp must be in ms");
  }
  return { timestamp: String(Math.floor(Number(timestamp) / unitMs) * unitMs), is_all_day };
}

function checkStart(start: Task["start"], due: Task["due"]): void {
  if (!start || !due || (+start.timestamp <= +due.timestamp && !start.is_all_day === !due.is_all_day)) return;
  throwApiError(1470400, "start must not be after due, and must have the same is_all_day");
}

function seedTasks(now: number): [creator: string, TaskBody][] {
  const today = toEpochDay(now) * DAY_MS;
  const createAssignees = (id: string): Task["members"] => [{ id, type: "user", role: "assignee" }];
  const createAllDayDue = (dayOffset: number): Task["due"] => ({
    timestamp: String(today + dayOffset * DAY_MS),
    is_all_day: true,
  });
  const tasklists = [{ tasklist_guid: DEMO_TASKLIST_ID }];
  const yesterdayEvening = String(today - DAY_MS - ZONE_OFFSET_MS + 18 * HOUR_MS);
  return [
    [DEMO_USER_ID, { summary: "整理用户访谈", members: createAssignees(DEMO_USER_ID) }],
    [DEMO_USER_ID, {
      summary: "更新产品路线图",
      due: { timestamp: yesterdayEvening },
      members: createAssignees(DEMO_USER_ID),
    }],
    [DEMO_USER_ID, { summary: "准备需求评审", due: createAllDayDue(0), members: createAssignees(DEMO_USER_ID) }],
    ["ou_zhaoliu", { summary: "提交季度预算", due: createAllDayDue(-3), members: createAssignees(DEMO_USER_ID) }],
    [DEMO_USER_ID, {
      summary: "写发布公告",
      tasklists,
      due: createAllDayDue(3),
      members: createAssignees(DEMO_USER_ID),
    }],
    [DEMO_USER_ID, {
      summary: "回复客户反馈",
      tasklists,
      due: createAllDayDue(-2),
      members: createAssignees(DEMO_USER_ID),
      completed_at: yesterdayEvening,
    }],
    [DEMO_USER_ID, {
      summary: "修复支付回调",
      tasklists,
      due: createAllDayDue(-1),
      members: createAssignees("ou_zhangsan"),
    }],
  ];
}

export function serveTasks(api: Api, people: People): Tasks {
  const all: Task[] = [];
  const tasklists = serveTasklists(api);
  const tasksByKey = new Map<string, Task>();
  const creationTimes = new WeakMap<Task, number>();
  let taskCount = 0;

  function checkMembers(members: Task["members"]): Task["members"] {
    if (members.length > 50) throwApiError(1470400, "at most 50 members");
    for (const { id } of members) people.get(id);
    return members;
  }

  function addTask(creator: string, taskBody: TaskBody): Task {
    const { summary, description, due, members = [], completed_at = "0", parent_task_guid, tasklists } = taskBody;
    if (!summary || [...summary].length > 3000) throwApiError(1470400, "summary must have 1 to 3000 characters");
    const guid = `00000000-0000-4000-8000-${String(++taskCount).padStart(12, "0")}`;
    const fields = { summary, description, due: normalizeDue(due), members: checkMembers(members), completed_at };
    const type = creator === APP_ID ? "app" : "user";
    const url = `https://applink.feishu.cn/client/todo/detail?guid=${guid}`;
    return all[all.push({ guid, ...fields, creator: { id: creator, type }, parent_task_guid, tasklists, url }) - 1];
  }

  /** Returns the task of an earlier request with the same `client_token`, for five minutes after that request. */
  function createTask({ actor, body }: ApiCall<TaskBody>, parent?: Task): Task {
    const token = body.client_token;
    if (token !== undefined && (token.length < 10 || token.length > 100)) {
      throwApiError(1470400, "invalid client_token");
    }
    const key = JSON.stringify([actor, Boolean(parent), token]);
    const earlier = tasksByKey.get(key);
    if (earlier && api.now() < creationTimes.get(earlier)! + CLIENT_TOKEN_MS) return earlier;
    for (const { tasklist_guid } of body.tasklists ?? []) tasklists.open(tasklist_guid, actor, "editor");
    const task = addTask(actor, { ...body, parent_task_guid: parent?.guid });
    creationTimes.set(task, api.now());
    if (token) tasksByKey.set(key, task);
    return task;
  }

  /** Access comes from the task's own roles, from its task lists, or from its parent. */
  function hasAccess(task: Task, actor: string, role: "viewer" | "editor"): boolean {
    const parent = all.find(({ guid }) => guid === task.parent_task_guid);
    return task.creator.id === actor || isAssigned(task, actor) ||
      (role === "viewer" && task.members.some(({ id }) => id === actor)) ||
      (task.tasklists ?? []).some(({ tasklist_guid }) => tasklists.hasRole(tasklist_guid, actor, role)) ||
      (parent !== undefined && hasAccess(parent, actor, role));
  }

  function getTask({ actor, path }: Pick<ApiCall, "actor" | "path">, role: "viewer" | "editor" = "viewer"): Task {
    const task = all.find(({ guid }) => guid === path.guid) ?? throwApiError(1470404, "task not found", 404);
    return hasAccess(task, actor, role) ? task : throwApiError(1470403, "no permission", 403);
  }

  /** The app receives these events only for the tasks that it created. */
  function emitChange({ creator, guid }: Task, change: keyof typeof CHANGE_TYPES): void {
    if (creator.id === APP_ID) api.emitEvent("task.task.updated_v1", { task_id: guid, obj_type: CHANGE_TYPES[change] });
  }

  function emitMemberChanges(task: Task, members: Task["members"]): void {
    for (const role of new Set(members.map(({ role }) => role))) {
      emitChange(task, role === "assignee" ? "assignees" : "followers");
    }
  }

  for (const [creator, taskBody] of seedTasks(api.now())) addTask(creator, taskBody);

  api.addRoute("GET /task/v2/tasks", (call) => {
    const assignedTasks = all.filter((task) => isAssigned(task, call.actor) && matchesCompleted(task, call));
    return getPage(assignedTasks, call, 100);
  }, "user");
  api.addRoute<{ query?: string; filter?: Filter }>("POST /task/v2/tasks/search", (call) => {
    const { query = "", filter: { assignee_ids, creator_ids, is_completed } = {} } = call.body;
    const hits = all.filter((task) =>
      hasAccess(task, call.actor, "viewer") && task.summary.includes(query) &&
      (creationTimes.get(task) ?? 0) + SEARCH_DELAY_MS <= api.now() &&
      (is_completed ?? isCompleted(task)) === isCompleted(task) &&
      (assignee_ids?.some((id) => isAssigned(task, id)) ?? true) && (creator_ids?.includes(task.creator.id) ?? true)
    );
    return getPage(hits.map(({ guid, summary }) => ({ id: guid, display_info: summary })), call, 30);
  }, "user");
  api.addRoute("GET /task/v2/tasklists/:guid/tasks", (call) => {
    const { guid } = tasklists.open(call.path.guid, call.actor, "viewer");
    const summaries = all.filter((task) => task.tasklists?.some(({ tasklist_guid }) => tasklist_guid === guid))
      .filter((task) => matchesCompleted(task, call))
      .map(({ guid, summary, completed_at, start, due, members }) => ({
        guid,
        summary,
        completed_at,
        start,
        due,
        members,
      }));
    return getPage(summaries, call, 100);
  });
  api.addRoute<TaskBody>("POST /task/v2/tasks", (call) => ({ task: createTask(call) }));
  api.addRoute(`GET ${TASK_PATH}`, (call) => {
    const task = getTask(call);
    const subtask_count = all.filter(({ parent_task_guid }) => parent_task_guid === task.guid).length;
    return { task: { ...task, subtask_count } };
  });
  api.addRoute(`DELETE ${TASK_PATH}`, (call) => {
    emitChange(all.splice(all.indexOf(getTask(call, "editor")), 1)[0], "deleted");
  });
  api.addRoute<{ task?: Partial<Task>; update_fields: string[] }>(`PATCH ${TASK_PATH}`, (call) => {
    const task = getTask(call, "editor");
    const { task: input = {}, update_fields: fields } = call.body;
    const newValues = { ...input, due: normalizeDue(input.due), completed_at: input.completed_at ?? "0" };
    if (fields.includes("completed_at") && isCompleted(task) && newValues.completed_at !== "0") {
      throwApiError(1470400, "the task is already completed");
    }
    if (fields.includes("completed_at") && task.mode === MODE_ALL_ASSIGNEES && task.creator.id !== call.actor) {
      throwApiError(1470500, "internal error", 500);
    }
    if (fields.includes("due")) checkStart(task.start, newValues.due);
    if (fields.includes("summary") && !newValues.summary) throwApiError(1470400, "summary cannot be empty");
    for (const field of EDITABLE_FIELDS) if (fields.includes(field)) Object.assign(task, { [field]: newValues[field] });
    emitChange(task, !fields.includes("completed_at") ? "details" : isCompleted(task) ? "completed" : "reopened");
    return { task };
  });
  api.addRoute<TaskBody>(
    `POST ${TASK_PATH}/subtasks`,
    (call) => ({ subtask: createTask(call, getTask(call, "editor")) }),
  );
  api.addRoute(`GET ${TASK_PATH}/subtasks`, (call) => {
    const { guid } = getTask(call);
    return getPage(all.filter(({ parent_task_guid }) => parent_task_guid === guid), call, 100);
  });

  const excludeMembers = (others: Task["members"]) => (member: Task["members"][number]): boolean =>
    !others.some(({ id, role }) => id === member.id && role === member.role);
  api.addRoute<Pick<Task, "members">>(`POST ${TASK_PATH}/add_members`, (call) => {
    const task = getTask(call, "editor");
    task.members.push(...checkMembers(call.body.members).filter(excludeMembers(task.members)));
    emitMemberChanges(task, call.body.members);
    return { task };
  });
  api.addRoute<Pick<Task, "members">>(`POST ${TASK_PATH}/remove_members`, (call) => {
    const task = getTask(call, "editor");
    task.members = task.members.filter(excludeMembers(call.body.members));
    emitMemberChanges(task, call.body.members);
    return { task };
  });

  const comments: TaskComment[] = [];
  api.addRoute<TaskComment>("POST /task/v2/comments", ({ actor, body }) => {
    const { content, resource_id, reply_to_comment_id } = body;
    getTask({ actor, path: { guid: resource_id } });
    if (!content || [...content].length > 3000) throwApiError(1470400, "content must have 1 to 3000 characters");
    const fields = { content, resource_id, reply_to_comment_id, created_at: String(api.now()) };
    const comment = { id: api.generateId("71"), creator: { id: actor }, ...fields };
    comments.push(comment);
    return { comment };
  });
  api.addRoute("GET /task/v2/comments", (call) => {
    const { guid } = getTask({ actor: call.actor, path: { guid: call.query.get("resource_id")! } });
    return getPage(comments.filter(({ resource_id }) => resource_id === guid), call, 100);
  });
  api.addRoute("DELETE /task/v2/comments/:comment_id", ({ actor, path }) => {
    const comment = comments.find(({ id }) => id === path.comment_id) ?? throwApiError(1470404, "not found", 404);
    if (comment.creator.id !== actor) throwApiError(1470403, "no permission", 403);
    comments.splice(comments.indexOf(comment), 1);
  });
  return { all, comments, lists: tasklists.all };
}
