import type { Endpoints } from "../../../src/declaration/mod.ts";

const READ = ["task:task:read", "task:task:write"];
const WRITE = ["task:task:write"];
const WRITE_ONLY = ["task:task:writeonly", ...WRITE];
const WRITE_MEMBERS = ["task:personnel:writeonly", ...WRITE];
const READ_LISTS = ["task:tasklist:read", "task:tasklist:write"];
const WRITE_LISTS = ["task:tasklist:write"];

export const endpoints: Endpoints = {
  "task.v2.comment.create": { as: "both", scopes: ["task:comment:write"] },
  "task.v2.comment.delete": { as: "both", scopes: ["task:comment:write"] },
  "task.v2.comment.list": { as: "both", scopes: ["task:comment:read", "task:comment:write"], pageSize: 100 },
  "task.v2.task.addMembers": { as: "both", scopes: WRITE_MEMBERS, key: "client_token" },
  "task.v2.task.addReminders": { as: "both", scopes: WRITE },
  "task.v2.task.addTasklist": { as: "both", scopes: WRITE },
  "task.v2.task.create": { as: "both", scopes: WRITE_ONLY, key: "client_token" },
  "task.v2.task.delete": { as: "both", scopes: WRITE },
  "task.v2.task.get": { as: "both", scopes: READ },
  "task.v2.task.list": { as: "user", scopes: READ, pageSize: 100 },
  "task.v2.task.patch": { as: "both", scopes: WRITE_ONLY },
  "task.v2.task.removeMembers": { as: "both", scopes: WRITE },
  "task.v2.task.removeReminders": { as: "both", scopes: WRITE },
  "task.v2.task.search": {
    as: "user",
    scopes: ["task:task:read"],
    reads: true,
    pageSize: 15,
    unconfirmed: "The token kind and scope are larksuite/cli's. No source gives the largest page.",
  },
  "task.v2.taskSubtask.create": { as: "both", scopes: WRITE, key: "client_token" },
  "task.v2.taskSubtask.list": { as: "both", scopes: READ, pageSize: 100 },
  "task.v2.tasklist.addMembers": { as: "both", scopes: WRITE_LISTS },
  "task.v2.tasklist.create": { as: "both", scopes: WRITE_LISTS },
  "task.v2.tasklist.delete": { as: "both", scopes: WRITE_LISTS },
  "task.v2.tasklist.get": { as: "both", scopes: READ_LISTS },
  "task.v2.tasklist.list": { as: "both", scopes: READ_LISTS, pageSize: 100 },
  "task.v2.tasklist.patch": { as: "both", scopes: WRITE_LISTS },
  "task.v2.tasklist.removeMembers": { as: "both", scopes: WRITE_LISTS },
  "task.v2.tasklist.tasks": { as: "both", scopes: READ_LISTS, pageSize: 100 },
};
