import { invalid, upstream } from "../../../src/core/errors.ts";
import { type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { formatDate } from "../../../src/handler/time/format.ts";
import { isEmpty } from "../../../src/utils/json.ts";
import { findChat } from "../shared/chats.ts";
import { lookUpDepartmentNames } from "../shared/departments.ts";
import { lookUpUserNames } from "../shared/names.ts";
import { assertNothingDiscarded } from "../shared/omitted_values.ts";
import { DAY_MS } from "../shared/spans.ts";
import type { Codec, Context, Handler } from "../types.ts";
import { tryWatch } from "./current_state.ts";

type AppContext = Context<"spark.v1.app.list" | "spark.v1.app.patch">;
type AppField = "name" | "description";
type AppFields = Partial<Record<AppField, string>>;

const APP_FIELDS: AppField[] = ["name", "description"];
const AUDIENCE_NAMES: Record<string, string> = { All: "public", Tenant: "company", Range: "selected" };
const AUDIENCE_LISTS = ["users", "departments", "chats"] as const;
const DEFAULT_RANGE_MS = 30 * DAY_MS;
/** Result field names, keyed by `metric` and then by the API's metric type. */
const SERIES_FIELDS: Record<"users" | "page_views", Record<string, string>> = {
  users: { ACTIVE_USER: "active_users", NEW_USER: "new_users", TOTAL_USER: "total_users" },
  page_views: { PAGE_VIEW: "page_views" },
};

export const sparkAppCodec: Codec<"sparkApp"> = async (input, context) => {
  const id = /(?:^|\/)(app_[a-z\d]+)(?:$|[/?#])/.exec(input)?.[1];
  const fetchApps = async (): Promise<NamedEntity[]> =>
    (await context.all("spark.v1.app.list", {})).map(({ app_id: id = "", name }) => ({ id, name }));
  if (id) return { value: id, shown: (await loadForPreview(fetchApps, context))?.find((app) => app.id === id) ?? id };
  const app = selectByName(input, await fetchApps(), "Spark app");
  return { value: app.id, shown: app };
};

export const getAppAnalytics: Handler<"spark.get_app_analytics"> = async (args, { call, now, timeZone }) => {
  const { app, metric, per, until = now, since = until - DEFAULT_RANGE_MS } = args;
  const fieldNames = SERIES_FIELDS[metric];
  if (since > until) throw invalid("since is after until.", "Swap them.");
  const reply = await call("spark.v1.app.queryAnalyticsData", {
    path: { app_id: app },
    body: {
      metric_types: Object.keys(fieldNames),
      start_timestamp_ns: `${since}000000`,
      end_timestamp_ns: `${until}000000`,
      time_aggregation_unit: per,
      need_pack_lack_point: false,
    },
  });
  // The response schema is unconfirmed, and data in another format must not be reported as zero visitors.
  if (!reply.series && "items" in reply && !isEmpty(reply.items)) {
    throw upstream("The API response has an unknown format: items instead of series.", "View the analytics in Spark.");
  }
  const valuesByDate = new Map<string, Record<string, number | undefined>>();
  for (const { metric_type: type = "", points = [] } of reply.series ?? []) {
    for (const { timestamp_ns: ns, value } of points.filter((point) => point.timestamp_ns)) {
      const date = formatDate(Math.round(Number(ns) / 1e6), timeZone);
      valuesByDate.set(date, { ...valuesByDate.get(date), [fieldNames[type]]: value });
    }
  }
  return [...valuesByDate.keys()].sort().map((date) => ({ date, ...valuesByDate.get(date) }));
};

const readAppFields = defineOperation(
  "spark.read_app_fields",
  async ({ app, names }: { app: string; names: AppField[] }, { all }: AppContext): Promise<AppFields | undefined> => {
    const current = (await all("spark.v1.app.list", {})).find(({ app_id }) => app_id === app);
    return current && Object.fromEntries(names.map((name) => [name, current[name] ?? ""]));
  },
);

const listSetFields = (fields: AppFields): AppField[] => APP_FIELDS.filter((name) => fields[name] !== undefined);

function planAppFields(app: string, before: AppFields | undefined, after: AppFields, { plan }: AppContext): void {
  const names = listSetFields(after);
  plan.lock(app, names);
  if (before) {
    plan.hide(...names);
    for (const name of names) plan.change([{ label: name }], before[name], after[name]);
  }
  plan.add("spark.v1.app.patch", { path: { app_id: app }, body: after }, { verifyEcho: true });
}

const restoreAppFields = defineOperation(
  "spark.restore_app_fields",
  async ({ app, before, after }: { app: string; before: AppFields; after: AppFields }, context: AppContext) => {
    const names = listSetFields(after);
    const current = await context.plan.watch(readAppFields, { app, names });
    const restored: AppFields = {};
    for (const name of names) {
      if (current?.[name] === after[name]) restored[name] = before[name];
      else context.plan.skipUndo({ label: name });
    }
    if (listSetFields(restored).length > 0) planAppFields(app, current, restored, context);
  },
);

export const updateApp: Handler<"spark.update_app"> = async ({ app, name, description }, context) => {
  const after = { name, description };
  const before = await tryWatch(context.plan.watch(readAppFields, { app, names: listSetFields(after) }), context);
  planAppFields(app, before, after, context);
  if (before) context.plan.undo(restoreAppFields, { app, before, after });
};

const readVisibility = defineOperation(
  "spark.read_visibility",
  async (app: string, { call }: Context<"spark.v1.app.getAppVisibility">) => {
    const reply = await call("spark.v1.app.getAppVisibility", { path: { app_id: app } });
    const { scope, users = [], departments = [], chats = [], require_login, apply_config } = reply;
    return scope ? { scope, users, departments, chats, require_login, apply_config } : undefined;
  },
);

export const setAppVisibility: Handler<"spark.set_app_visibility"> = async (args, context) => {
  const { plan } = context;
  const { app, audience: scope, users, departments, chats } = args;
  if ((scope === "Range") !== Boolean(users ?? departments ?? chats)) {
    const message = 'audience "selected" requires users, departments or chats, and no other audience accepts them.';
    throw invalid(message, "Change the audience, or the lists.");
  }
  plan.lock(app, ["visibility"]);
  const before = await tryWatch(plan.watch(readVisibility, app), context);
  if (scope === "Range") {
    const lostNames = AUDIENCE_LISTS.filter((name) => !args[name] && (!before || before[name].length > 0));
    assertNothingDiscarded(lostNames, args, "Feishu replaces the whole audience");
  }
  const require_login = args.require_login ?? (before?.scope === scope ? before.require_login : undefined) ??
    (scope === "All" || undefined);
  if (scope === "All") plan.note("public_access");
  if (require_login !== undefined) plan.show("require_login", require_login);
  const [previousLabel, label] = [before?.scope ?? scope, scope].map((one) => `audience=${AUDIENCE_NAMES[one] ?? one}`);
  if (before) plan.change([{ label: "audience" }], { label: previousLabel }, { label });
  if (context.isPreviewed) {
    const names = new Map([
      ...await lookUpUserNames(before?.users ?? [], context),
      ...await lookUpDepartmentNames([...before?.departments ?? [], ...departments ?? []], context),
    ]);
    for (const id of before?.chats ?? []) {
      names.set(id, (await loadForPreview(() => findChat(id, context), context))?.name ?? id);
    }
    const addName = (id: string): NamedEntity => ({ id, name: names.get(id) });
    plan.show("departments", departments?.map(addName) ?? []);
    if (before) plan.show("previous_audience", [...before.users, ...before.departments, ...before.chats].map(addName));
  }
  return plan.add("spark.v1.app.updateAppVisibility", {
    path: { app_id: app },
    // The endpoint is a PUT, so the settings for access requests are sent again while the audience stays selected.
    body: {
      scope,
      users,
      departments,
      chats,
      require_login,
      apply_config: scope === "Range" && before?.apply_config || undefined,
    },
  });
};
