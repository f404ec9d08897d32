/**
 * Resolves a title, id or link to a task or task list.
 * @module
 */
import { invalid, notFound, ToolError } from "../../../src/core/errors.ts";
import { isAccessDenied, loadForPreview, tryCall } from "../../../src/handler/error_capture.ts";
import {
  findByName,
  normalizeName,
  type SearchResults,
  selectByName,
  selectSearchResult,
} from "../../../src/handler/matching.ts";
import { tryEach } from "../../../src/handler/concurrency.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Api, Codec, CodecContext, Context } from "../types.ts";
import { formatTaskTime, type WireTask } from "./shape.ts";

export type FullTask = NonNullable<Api["task.v2.task.get"]["reply"]["task"]>;

const GUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const MAX_TASKS = 3000;

/** Returns the guid in an id or link, or undefined for a name. Throws if `input` is a link to something else. */
function parseGuid(input: string, entityType: "task" | "task list"): string | undefined {
  if (GUID.test(input)) return input;
  if (!/^https?:\/\//.test(input)) return;
  const url = URL.parse(input);
  const guid = url?.searchParams.get("guid");
  if (guid && url?.pathname.endsWith("task_list") === (entityType === "task list")) return guid;
  throw invalid(`"${truncateText(input)}" is not a ${entityType} link.`, `Pass the ${entityType}'s name or id.`);
}

export async function readTask(task_guid: string, context: Context<"task.v2.task.get">): Promise<FullTask> {
  const { task } = await context.call("task.v2.task.get", { path: { task_guid } });
  if (task) return task;
  throw notFound(`Task ${task_guid} was not found.`, "Check the id.");
}

/** Lists the completed or the open tasks that are assigned to the signed-in user. */
export const listAssignedTasks = (completed: boolean, context: Context<"task.v2.task.list">): Promise<WireTask[]> =>
  context.all("task.v2.task.list", { query: { completed } }, MAX_TASKS);

/** Checks the user's own tasks first, then the search API, which alone covers tasks that they assigned to others. */
async function findTasksByTitle(
  title: string,
  completed: boolean,
  context: CodecContext<"task">,
): Promise<SearchResults<WireTask>> {
  const matchesTitle = ({ summary = "" }: WireTask): boolean => normalizeName(summary).includes(normalizeName(title));
  const ownTasks = (await listAssignedTasks(completed, context)).filter(matchesTitle);
  if (findByName(title, ownTasks.map(({ guid, summary }) => ({ id: guid!, name: summary }))).length > 0) {
    return { hits: ownTasks };
  }
  const body = { query: title, filter: { is_completed: completed } };
  const searchResult = await tryCall(context.call("task.v2.task.search", { query: { page_size: 15 }, body }));
  if (searchResult instanceof ToolError) {
    if (ownTasks.length === 0) throw searchResult;
    return { hits: ownTasks };
  }
  const otherHits = (searchResult.items ?? []).filter(({ id }) => !ownTasks.some(({ guid }) => guid === id));
  const results = await tryEach(otherHits, ({ id }) => readTask(id, context));
  // A deleted or inaccessible hit cannot be the target, so only other errors make the results incomplete.
  const hasReadError = results.some((task) => task instanceof ToolError && !isAccessDenied(task));
  const hits = [
    ...ownTasks,
    ...results.flatMap((task) => task instanceof ToolError ? [] : [task]).filter(matchesTitle),
  ];
  return { hits, isTruncated: searchResult.has_more || hasReadError };
}

export const taskCodec: Codec<"task"> = async (input, context, { options: state }) => {
  const id = parseGuid(input, "task");
  if (id) {
    const task = await loadForPreview(() => readTask(id, context), context);
    return { value: id, shown: { id, name: task?.summary } };
  }
  const { hits: tasks, isTruncated } = await findTasksByTitle(input, state === "done", context);
  const hits = tasks
    .map(({ guid, summary, due }) => ({ id: guid!, name: summary, due: formatTaskTime(due, context.timeZone) }));
  const task = selectSearchResult(input, { hits, isTruncated }, {
    entityType: state === "done" ? "completed task" : "open task",
    context,
  });
  return { value: task.id, shown: task };
};

export const tasklistCodec: Codec<"tasklist"> = async (input, context) => {
  const id = parseGuid(input, "task list");
  if (id) {
    const path = { tasklist_guid: id };
    const reply = await loadForPreview(() => context.call("task.v2.tasklist.get", { path }), context);
    return { value: id, shown: { id, name: reply?.tasklist?.name } };
  }
  const lists = (await context.all("task.v2.tasklist.list", {})).map(({ guid, name }) => ({ id: guid!, name }));
  const list = selectByName(input, lists, "task list");
  return { value: list.id, shown: list };
};
