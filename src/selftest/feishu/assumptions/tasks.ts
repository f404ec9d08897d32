import type { Assumption } from "../../suite.ts";
import { listValues } from "../fixtures.ts";
import { isReplayed } from "./replay.ts";

export const TASK_ASSUMPTIONS: readonly Assumption[] = [{
  name: "task_key_replays",
  statement: "A repeated `client_token` returns the first task.",
  method: "Creates one task twice.",
  creates: ["task", "task"],
  run(context) {
    const request = { body: { summary: context.title, client_token: crypto.randomUUID() } };
    return isReplayed(context, { endpoint: "task.v2.task.create", request, idPath: "task.guid" });
  },
}, {
  name: "task_search_token_in_query",
  statement: "A task search takes `page_token` as a query parameter.",
  method: "Requests two pages of one task each, and compares them.",
  async run({ sendRequest, userId }) {
    const fetchPage = (page_token?: unknown): Promise<Record<string, unknown>> =>
      sendRequest("task.v2.task.search", {
        query: { page_size: 1, page_token },
        body: { filter: { assignee_ids: [userId] } },
      });
    const firstPage = await fetchPage();
    if (!firstPage.has_more) return;
    return listValues(await fetchPage(firstPage.page_token), "items.id")[0] !== listValues(firstPage, "items.id")[0];
  },
}, {
  name: "task_completion_by_assignee",
  statement: "With `mode` 1 and several assignees, only the creator can complete a task.",
  method: "It needs a second assignee.",
}, {
  name: "search_delay_is_seconds",
  statement: "A new task, event or document is searchable within about 30 seconds.",
  method: "One run cannot bound the delay of an index.",
}, {
  name: "meeting_search_bounds",
  statement: "A search of meetings or minutes includes both bounds, and covers all time if it has none.",
  method: "It needs a meeting whose exact start is known, and one that is older than two months.",
}, {
  name: "okr_deadline_in_milliseconds",
  statement: "The `deadline` of an objective or key result is stored to the millisecond.",
  method: "It needs a write to an OKR cycle that the run did not create.",
}, {
  name: "meeting_write_endpoints",
  statement: "The undocumented endpoints that join a meeting or edit minutes accept the declared requests.",
  method: "They need a live meeting, or a recording that the run did not create.",
}];
