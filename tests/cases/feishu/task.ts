const TASK_GUID = "0a1b2c3d-1111-2222-3333-444455556666";
const TASKLIST_GUID = "9f8e7d6c-1111-2222-3333-444455556666";
const TASK_PATH = `/task/v2/tasks/${TASK_GUID}`;
const TASKLIST_PATH = `/task/v2/tasklists/${TASKLIST_GUID}`;
const createMember = (id, role, type = "user") => ({ id, type, role });
const ANN = { id: "ou_a", name: "Ann" };
const BO = { id: "ou_b", name: "Bo" };
const MEI = { id: "ou_me", name: "Mei" };
const QUOTE = { guid: TASK_GUID, summary: "Quote", completed_at: "0" };
const EXPECTED_TASK = { task_id: TASK_GUID, summary: "Quote" };
/** 5 March 2027, at midnight in UTC. */
const FRIDAY = { timestamp: "1804204800000", is_all_day: true };
const LAUNCH = { guid: TASKLIST_GUID, name: "Launch", owner: createMember("ou_a", "owner") };
const EXPECTED_TASKLIST = { tasklist_id: TASKLIST_GUID, name: "Launch", owner: ANN };
const TASK_WITH_REMINDER = { task: { ...QUOTE, due: FRIDAY, reminders: [{ id: "10", relative_fire_minute: 30 }] } };
/** The reads for a preview's names, for planning, and for preconditions. */
const GET_TASK = [`GET ${TASK_PATH}`, { task: QUOTE }];
const GET_DONE_TASK = [`GET ${TASK_PATH}`, { task: { ...QUOTE, completed_at: "1803952800000" } }];
const GET_TASKLIST = [`GET ${TASKLIST_PATH}`, { tasklist: LAUNCH }];
const INVALID_TASK_LINK = [
  { task: `https://applink.feishu.cn/client/todo/task_list?guid=${TASKLIST_GUID}` },
  /not a task link/,
];
const INVALID_TASKLIST_LINK = [
  { tasklist: `https://applink.feishu.cn/client/todo/detail?guid=${TASK_GUID}` },
  /not a task list link/,
];

export const cases = [{
  tool: "task.list_tasks",
  as: "user",
  args: {},
  expectedRequests: [["GET /task/v2/tasks?completed=false&page_size=100", {
    items: [
      { guid: "g0", summary: "Some day" },
      { ...QUOTE, due: FRIDAY, description: "Long" },
      { guid: "g2", summary: "Late", due: { timestamp: "1772413200000" } },
    ],
  }]],
  expectedResult: {
    items: [
      { task_id: "g2", summary: "Late", due: "2026-03-02T09:00:00+08:00", overdue: true },
      { ...EXPECTED_TASK, due: "2027-03-05" },
      { task_id: "g0", summary: "Some day" },
    ],
    has_more: false,
  },
  invalidInput: [{ status: "late" }, /status must be/],
}, {
  tool: "task.search_tasks",
  as: "user",
  args: { query: "Quote", creator: "me", done: false },
  expectedRequests: [["POST /task/v2/tasks/search?page_size=15", {
    query: "Quote",
    filter: { creator_ids: ["ou_me"], is_completed: false },
  }, { items: [{ id: TASK_GUID, display_info: "<h>Quote</h>" }], has_more: false }], GET_TASK],
  expectedResult: { items: [EXPECTED_TASK], has_more: false },
  invalidInput: [{ query: "", creator: "" }, /query, assignee/],
}, {
  tool: "task.get_task",
  args: { task: `https://applink.feishu.cn/client/todo/detail?guid=${TASK_GUID}&suite_entity_num=t1` },
  expectedRequests: [[`GET ${TASK_PATH}`, {
    task: {
      ...TASK_WITH_REMINDER.task,
      description: "For Acme",
      members: [createMember("ou_a", "assignee"), createMember("ou_b", "follower")],
      extra: "x",
    },
  }]],
  expectedResult: {
    ...EXPECTED_TASK,
    due: "2027-03-05",
    assignees: [ANN],
    description: "For Acme",
    followers: [BO],
    remind_minutes: 30,
  },
  invalidInput: INVALID_TASK_LINK,
}, {
  tool: "task.list_subtasks",
  args: { task: TASK_GUID },
  expectedRequests: [[`GET ${TASK_PATH}/subtasks?page_size=50`, {
    items: [{ guid: "g2", summary: "Price", completed_at: "1772413200000" }],
  }]],
  expectedResult: {
    items: [{ task_id: "g2", summary: "Price", completed_at: "2026-03-02T09:00:00+08:00" }],
    has_more: false,
  },
  invalidInput: INVALID_TASK_LINK,
}, {
  tool: "task.create_task",
  args: { summary: "Quote", due: "2026-03-02T09:00:00+08:00", assignees: ["ou_a"] },
  expectedRequests: [["POST /task/v2/tasks", {
    summary: "Quote",
    due: { timestamp: "1772413200000", is_all_day: false },
    members: [createMember("ou_a", "assignee")],
    client_token: "<key>",
  }, { task: { ...QUOTE, due: { timestamp: "1772413200000" } } }]],
  expectedResult: { ...EXPECTED_TASK, due: "2026-03-02T09:00:00+08:00", overdue: true },
  invalidInput: [{ due: "2027-02-30" }, /does not exist/],
}, {
  tool: "task.create_task",
  when: "for a subtask in a list",
  as: "user",
  args: { summary: "Price", due: "Friday", parent: TASK_GUID, tasklist: "launch" },
  expectedRequests: [["GET /task/v2/tasklists?page_size=100", { items: [LAUNCH] }], [`POST ${TASK_PATH}/subtasks`, {
    summary: "Price",
    due: FRIDAY,
    members: [createMember("ou_me", "assignee")],
    tasklists: [{ tasklist_guid: TASKLIST_GUID }],
    client_token: "<key>",
  }, { subtask: { guid: "g2", summary: "Price", members: [createMember("ou_me", "assignee")] } }]],
  expectedResult: { task_id: "g2", summary: "Price", assignees: [MEI] },
}, {
  tool: "task.create_tasks",
  args: { tasks: [{ summary: "Quote", due: "Friday", assignees: ["ou_a"] }] },
  expectedRequests: [["POST /task/v2/tasks", {
    summary: "Quote",
    due: FRIDAY,
    members: [createMember("ou_a", "assignee")],
    client_token: "<key>",
  }, { task: { ...QUOTE, url: "https://applink.feishu.cn/t" } }]],
  expectedResult: { tasks: [{ ...EXPECTED_TASK, url: "https://applink.feishu.cn/t" }] },
  invalidInput: [{ tasks: [{ summary: "Quote" }, { summary: "Quote" }] }, /tasks contains a duplicate: "Quote"/],
}, {
  tool: "task.update_task",
  args: { task: TASK_GUID, due: "Friday", clear: ["description"] },
  expectedRequests: [GET_TASK, GET_TASK, [`PATCH ${TASK_PATH}`, {
    task: { due: FRIDAY },
    update_fields: ["due", "description"],
  }, {
    task: { ...QUOTE, due: FRIDAY },
  }]],
  expectedResult: { ...EXPECTED_TASK, due: "2027-03-05" },
  invalidInput: [{ clear: ["due"] }, /both set and cleared/],
}, {
  tool: "task.complete_task",
  args: { task: TASK_GUID },
  expectedRequests: [GET_TASK, GET_TASK, [`PATCH ${TASK_PATH}`, {
    task: { completed_at: "1803952800000" },
    update_fields: ["completed_at"],
  }, {
    task: { ...QUOTE, completed_at: "1803952800000" },
  }]],
  expectedResult: { ...EXPECTED_TASK, completed_at: "2027-03-02T10:00:00+08:00" },
  invalidInput: [{ task: "Quote" }, /requires a signed-in user/],
}, {
  tool: "task.reopen_task",
  as: "user",
  args: { task: "Quote" },
  expectedRequests: [
    ["GET /task/v2/tasks?completed=true&page_size=100", { items: [QUOTE] }],
    GET_DONE_TASK,
    GET_DONE_TASK,
    [`PATCH ${TASK_PATH}`, { task: { completed_at: "0" }, update_fields: ["completed_at"] }, {
      task: { ...QUOTE, status: "todo" },
    }],
  ],
  expectedResult: { ...EXPECTED_TASK, status: "todo" },
  invalidInput: [{ task: "Quo" }, /No completed task is named exactly/],
}, {
  tool: "task.delete_task",
  args: { task: TASK_GUID },
  expectedRequests: [GET_TASK, GET_TASK, GET_TASK, [`DELETE ${TASK_PATH}`, {}]],
  expectedResult: { done: true },
  invalidInput: INVALID_TASK_LINK,
}, {
  tool: "task.list_comments",
  args: { task: TASK_GUID },
  expectedRequests: [[`GET /task/v2/comments?resource_id=${TASK_GUID}&page_size=50`, {
    items: [{ id: "7", content: "Sent", creator: { id: "ou_a" }, created_at: "1772413200000", resource_id: TASK_GUID }],
  }]],
  expectedResult: {
    items: [{ comment_id: "7", author: ANN, text: "Sent", created_at: "2026-03-02T09:00:00+08:00" }],
    has_more: false,
  },
  invalidInput: INVALID_TASK_LINK,
}, {
  tool: "task.add_comment",
  args: { task: TASK_GUID, text: "Sent" },
  expectedRequests: [["POST /task/v2/comments", { content: "Sent", resource_type: "task", resource_id: TASK_GUID }, {
    comment: { id: "7" },
  }]],
  expectedResult: { comment_id: "7" },
  invalidInput: [{ text: "x".repeat(3001) }, /at most 3000/],
}, {
  tool: "task.add_members",
  args: { task: TASK_GUID, members: ["ou_b"], role: "follower" },
  expectedRequests: [GET_TASK, GET_TASK, [`POST ${TASK_PATH}/add_members`, {
    members: [createMember("ou_b", "follower")],
    client_token: "<key>",
  }, {
    task: { members: [createMember("ou_a", "assignee"), createMember("ou_b", "follower")] },
  }]],
  expectedResult: { assignees: [ANN], followers: [BO] },
  invalidInput: [{ members: ["oc_1"] }, /not a person's id/],
}, {
  tool: "task.remove_members",
  args: { task: TASK_GUID, members: ["ou_b"] },
  expectedRequests: [GET_TASK, GET_TASK, GET_TASK, [
    `POST ${TASK_PATH}/remove_members`,
    { members: [createMember("ou_b", "assignee"), createMember("ou_b", "follower")] },
    {
      task: { members: [createMember("ou_a", "assignee")] },
    },
  ]],
  expectedResult: { assignees: [ANN] },
  invalidInput: [{ members: [] }, /members is required/],
}, {
  tool: "task.set_reminder",
  args: { task: TASK_GUID, minutes: 60 },
  expectedRequests: [
    [`GET ${TASK_PATH}`, TASK_WITH_REMINDER],
    [`GET ${TASK_PATH}`, TASK_WITH_REMINDER],
    [`POST ${TASK_PATH}/remove_reminders`, { reminder_ids: ["10"] }, {}],
    [`POST ${TASK_PATH}/add_reminders`, { reminders: [{ relative_fire_minute: 60 }] }, {}],
  ],
  expectedResult: { task_id: TASK_GUID, remind_minutes: 60 },
  invalidInput: [{ minutes: -5 }, /at least 0/],
}, {
  tool: "task.set_reminder",
  when: "when nothing changes",
  args: { task: TASK_GUID, minutes: 30 },
  expectedRequests: [[`GET ${TASK_PATH}`, TASK_WITH_REMINDER]],
  expectedResult: { task_id: TASK_GUID, remind_minutes: 30 },
}, {
  tool: "task.remove_reminder",
  args: { task: TASK_GUID },
  expectedRequests: [GET_TASK, [`GET ${TASK_PATH}`, TASK_WITH_REMINDER], [`GET ${TASK_PATH}`, TASK_WITH_REMINDER], [
    `POST ${TASK_PATH}/remove_reminders`,
    {
      reminder_ids: ["10"],
    },
    {},
  ]],
  expectedResult: { task_id: TASK_GUID, removed: true },
  invalidInput: INVALID_TASK_LINK,
}, {
  tool: "task.list_tasklists",
  args: {},
  expectedRequests: [["GET /task/v2/tasklists?page_size=50", { items: [LAUNCH] }]],
  expectedResult: { items: [EXPECTED_TASKLIST], has_more: false },
  invalidInput: [{ name: "Launch" }, /name is not a parameter/],
}, {
  tool: "task.get_tasklist",
  args: { tasklist: `https://applink.feishu.cn/client/todo/task_list?guid=${TASKLIST_GUID}` },
  expectedRequests: [[`GET ${TASKLIST_PATH}`, {
    tasklist: { ...LAUNCH, members: [createMember("ou_b", "editor"), createMember("oc_1", "viewer", "chat")] },
  }]],
  expectedResult: { ...EXPECTED_TASKLIST, editors: [BO], viewers: [{ id: "oc_1" }] },
  invalidInput: INVALID_TASKLIST_LINK,
}, {
  tool: "task.list_tasklist_tasks",
  args: { tasklist: TASKLIST_GUID, done: false },
  expectedRequests: [[`GET ${TASKLIST_PATH}/tasks?completed=false&page_size=50`, {
    items: [{ ...QUOTE, subtask_count: 2 }],
  }]],
  expectedResult: { items: [{ ...EXPECTED_TASK, subtasks: 2 }], has_more: false },
  invalidInput: INVALID_TASKLIST_LINK,
}, {
  tool: "task.create_tasklist",
  app: { requester: "ou_b" },
  args: { name: "Launch" },
  expectedRequests: [["POST /task/v2/tasklists", { name: "Launch", members: [createMember("ou_b", "editor")] }, {
    tasklist: { ...LAUNCH, members: [createMember("ou_b", "editor")] },
  }]],
  expectedResult: { ...EXPECTED_TASKLIST, editors: [BO] },
  invalidInput: [{ name: "x".repeat(101) }, /at most 100/],
}, {
  tool: "task.rename_tasklist",
  args: { tasklist: TASKLIST_GUID, name: "Launch" },
  expectedRequests: [GET_TASKLIST, GET_TASKLIST, [`PATCH ${TASKLIST_PATH}`, {
    tasklist: { name: "Launch" },
    update_fields: ["name"],
  }, {
    tasklist: LAUNCH,
  }]],
  expectedResult: { tasklist_id: TASKLIST_GUID, name: "Launch" },
  invalidInput: INVALID_TASKLIST_LINK,
}, {
  tool: "task.transfer_tasklist",
  args: { tasklist: TASKLIST_GUID, owner: "ou_a" },
  expectedRequests: [GET_TASKLIST, GET_TASKLIST, GET_TASKLIST, [`PATCH ${TASKLIST_PATH}`, {
    tasklist: { owner: { id: "ou_a", role: "owner" } },
    update_fields: ["owner"],
    origin_owner_to_role: "editor",
  }, { tasklist: LAUNCH }]],
  expectedResult: { tasklist_id: TASKLIST_GUID, owner: ANN },
  invalidInput: [{ owner: "oc_1" }, /not a person's id/],
}, {
  tool: "task.add_to_tasklist",
  args: { task: TASK_GUID, tasklist: TASKLIST_GUID },
  expectedRequests: [[`POST ${TASK_PATH}/add_tasklist`, { tasklist_guid: TASKLIST_GUID }, { task: QUOTE }]],
  expectedResult: { done: true },
  invalidInput: INVALID_TASKLIST_LINK,
}, {
  tool: "task.add_tasklist_members",
  args: { tasklist: TASKLIST_GUID, members: ["ou_b"], chats: ["oc_1"] },
  expectedRequests: [GET_TASKLIST, [`POST ${TASKLIST_PATH}/add_members`, {
    members: [createMember("ou_b", "viewer"), createMember("oc_1", "viewer", "chat")],
  }, {
    tasklist: { ...LAUNCH, members: [createMember("ou_b", "viewer"), createMember("oc_1", "viewer", "chat")] },
  }]],
  expectedResult: { ...EXPECTED_TASKLIST, viewers: [BO, { id: "oc_1" }] },
  invalidInput: [{ role: "owner" }, /role must be/],
}, {
  tool: "task.remove_tasklist_members",
  args: { tasklist: TASKLIST_GUID, members: ["ou_b"] },
  expectedRequests: [GET_TASKLIST, GET_TASKLIST, GET_TASKLIST, [`POST ${TASKLIST_PATH}/remove_members`, {
    members: [{ id: "ou_b", type: "user" }],
  }, {
    tasklist: LAUNCH,
  }]],
  expectedResult: EXPECTED_TASKLIST,
  invalidInput: [{ members: ["ou_a"] }, /owner \(ou_a\) cannot be removed/],
}, {
  tool: "task.delete_tasklist",
  args: { tasklist: TASKLIST_GUID },
  expectedRequests: [GET_TASKLIST, GET_TASKLIST, GET_TASKLIST, [`DELETE ${TASKLIST_PATH}`, {}]],
  expectedResult: { done: true },
  invalidInput: INVALID_TASKLIST_LINK,
}];
