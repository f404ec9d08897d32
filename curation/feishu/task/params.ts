import { coded, type Param } from "../../../src/declaration/mod.ts";

/** The fields of a task in a list result. An all-day `due` is a date. */
export const TASK_FIELDS = `task_id?: string; summary?: string; due?: string; overdue?: boolean; completed_at?: Millis;
  assignees?: Person[]; subtasks?: number`;

const TASK_LOOKUPS = ["task.v2.task.get", "task.v2.task.list", "task.v2.task.search"];

/** Accepts a task's title, id or link, and resolves to its guid. A title matches only tasks in `state`. */
export const createTaskParam = (state: "open" | "done" = "open", description = "Title, id or link."): Param =>
  coded({ name: "task", yields: "string", lookups: TASK_LOOKUPS, options: state }, description);

/** Accepts a task list's name, id or link, and resolves to its guid. */
export const createTasklistParam = (): Param =>
  coded(
    { name: "tasklist", yields: "string", lookups: ["task.v2.tasklist.get", "task.v2.tasklist.list"] },
    "A task list's name, id or link.",
  );

export const EXAMPLE_TASK = "0a1b2c3d-1111-4222-8333-444455556666";
export const EXAMPLE_TASKLIST = "9f8e7d6c-1111-4222-8333-444455556666";
