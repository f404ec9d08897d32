import { parseJson } from "../../../utils/json.ts";
import type { Assumption } from "../../suite.ts";
import { catchRejection, checkSamples, listRecords, listReplyRecords, listValues } from "../fixtures.ts";

export const DIRECTORY_ASSUMPTIONS: readonly Assumption[] = [{
  name: "people_search_finds_name",
  statement: "A search for a person's full name finds that person.",
  method: "Searches for the name of a discovered user.",
  async run({ callTool, getValue }) {
    const result = await callTool("contact.search_users", { query: await getValue("user_name") });
    return listValues(result, "items.id").includes(await getValue("user")) || (result.has_more ? undefined : false);
  },
}, {
  name: "app_search_covers_contact_range",
  statement: "The app's search finds each person whom the app can read, although it has a data range of its own.",
  method: "Reads the discovered user as the app, and searches for that name.",
  async run({ callTool, getValue }) {
    const user = await getValue("user");
    const { name } = await callTool("contact.get_user", { user }, "tenant");
    const result = await callTool("contact.search_users", { query: name }, "tenant");
    return listValues(result, "items.id").includes(user) || (result.has_more ? undefined : false);
  },
}, {
  name: "user_search_has_open_department_ids",
  statement: "A user's search for people returns `od-` department ids.",
  method: "Inspects the replies to `contact.search_users`.",
  run: (context) =>
    checkSamples(
      listValues(listReplyRecords(context, "search.v1.user.search", "users"), "department_ids"),
      (id) => /^(od-|0$)/.test(String(id)),
    ),
}, {
  name: "leave_form_has_options",
  statement: "With `with_option`, a leave form lists its leave types as options with `value` and `text`.",
  method: "Reads the discovered approval definition as the app, if it is a leave form.",
  async run({ getValue, sendRequest }) {
    const request = { path: { approval_code: await getValue("approval.definition") }, query: { with_option: true } };
    const { form } = await sendRequest("approval.v4.approval.get", request);
    const widgets = listRecords({ widgets: parseJson(String(form)) }, "widgets");
    return checkSamples(
      [...listRecords(widgets, "value"), ...listRecords(widgets, "children")].filter(({ id }) =>
        id === "widgetLeaveGroupType"
      ),
      (widget) => listRecords(widget, "option").some(({ value, text }) => value && text),
    );
  },
}, {
  name: "attendance_limit_is_date_difference",
  statement: "The limits of 30 and 31 days in attendance queries apply to the difference between the dates.",
  method: "Queries the schedule and the totals for exactly those spans, after a query for one day.",
  async run({ callTool, userId }) {
    const until = Temporal.Now.plainDateISO().subtract({ days: 1 });
    for (const [tool, days] of [["attendance.list_schedule", 30], ["attendance.list_totals", 31]] as const) {
      const queryDays = (days: number): Promise<unknown> =>
        callTool(tool, { users: [userId], since: String(until.subtract({ days })), until: String(until) });
      await queryDays(0);
      if (!await catchRejection(queryDays(days))) return false;
    }
    return true;
  },
}, {
  name: "glossary_description_is_rich_text",
  statement: "A glossary entry's `description` is the text of its `rich_text`, apart from whitespace.",
  method: "Inspects the listed entries whose rich text has no character entity.",
  run: (context) =>
    checkSamples(
      listReplyRecords(context, "lingo.v1.entity.list", "entities")
        .filter(({ rich_text }) => rich_text && !String(rich_text).includes("&")),
      ({ rich_text, description }) =>
        String(rich_text).replace(/<[^>]*>|\s/g, "") === String(description).replace(/\s/g, ""),
    ),
}, {
  name: "root_department_needs_full_range",
  statement: "The root department's children can be listed only if the contact range is all members.",
  method: "It needs the app's range setting, which only another scope can read.",
}, {
  name: "approval_branches_use_submitted_form",
  statement: "An approval without `form` evaluates later branches on the submitted values.",
  method: "An approval request notifies its approvers, and cannot be removed.",
}, {
  name: "approval_omits_default_values",
  statement: "The API may not apply the default value of an approval form's field.",
  method: "An approval request notifies its approvers, and cannot be removed.",
}, {
  name: "spark_columns_take_defaults",
  statement: "A column that a new Spark row omits takes its default.",
  method: "It needs a write to an app that the run did not create.",
}, {
  name: "spark_scope_is_all",
  statement: "The public visibility of a Spark app is spelled `All`.",
  method: "It needs a write to an app that the run did not create.",
}, {
  name: "block_list_is_on_first_page",
  statement: "An app's visibility lists blocked departments by `od-` id, and all blocked users on its first page.",
  method: "It needs an app with a known block list.",
}, {
  name: "attendance_zone_is_configured_zone",
  statement: "An attendance group has the time zone in `FEISHU_TIME_ZONE`.",
  method: "It depends on each group, and only a submitted correction shows its zone.",
}];
