import { conflict, invalid, ToolError } from "../../../src/core/errors.ts";
import { loadForPreview, tryCall } from "../../../src/handler/error_capture.ts";
import { type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { lookUpDepartmentNames } from "../shared/departments.ts";
import type { Codec, CodecContext, Context, Handler } from "../types.ts";

type VisibilityArgs = Parameters<Handler<"application.update_app_visibility">>[0];
type VisibilityContext = Context<"application.v2.app.visibility">;

function listApps(context: CodecContext<"installedApp">): Promise<NamedEntity[]> {
  return context.cached("installed apps", async () => {
    const installedApps = await context.all("application.v6.application.list", { query: { lang: "zh_cn" } });
    return installedApps.map(({ app_id: id, app_name: name }) => ({ id, name }));
  }, 60);
}

export const installedAppCodec: Codec<"installedApp"> = async (input, context) => {
  const id = input.toLowerCase() === "me" ? context.app.id : /(?:^|[/=])(cli_[a-z\d]+)(?:$|[/?#&])/.exec(input)?.[1];
  if (id === context.app.id) return { value: id, shown: { label: "this_app", values: { id } } };
  const app = id
    ? (await loadForPreview(() => listApps(context), context))?.find((candidate) => candidate.id === id) ?? { id }
    : selectByName(input, await listApps(context), "app");
  return { value: app.id, shown: app };
};

/** Returns what would make a change to the allow list ineffective. `addedIds` are the ids that it adds. */
const readOverrides = defineOperation(
  "application.read_overrides",
  async ({ app_id, addedIds }: { app_id: string; addedIds: string[] }, { call }: VisibilityContext) => {
    const visibility = await call("application.v2.app.visibility", { query: { app_id } });
    const { invisible_users = [], invisible_departments = [], invisible_groups = [] } = visibility;
    const blockList = [
      ...invisible_users.map(({ open_id }) => open_id),
      ...[...invisible_departments, ...invisible_groups].map(({ id }) => id),
    ];
    return {
      isVisibleToAll: Boolean(visibility.is_visible_to_all),
      blockedIds: addedIds.filter((id) => blockList.includes(id)),
    };
  },
);

/** Feishu reports success for a change to the allow list of an app that is open to everyone, or for a blocked id. */
async function assertAllowListApplies(args: VisibilityArgs, context: VisibilityContext): Promise<void> {
  const { app: app_id, action, users = [], departments = [], groups = [], everyone } = args;
  const addedIds = action === "add_visible_list" ? [...users, ...departments, ...groups] : [];
  const overrides = await tryCall(context.plan.watch(readOverrides, { app_id, addedIds }));
  if (overrides instanceof ToolError) {
    context.tip(
      "The change has no effect if the app is open to everyone or blocks these members, which could not be checked. " +
        overrides.info.hint,
    );
  } else if (overrides.isVisibleToAll && everyone === undefined) {
    throw conflict("The app is open to everyone, so its allow list has no effect.", "Use block, or everyone: false.");
  } else if (overrides.blockedIds.length > 0) {
    throw conflict(
      `The block list overrides the allow list, and includes ${overrides.blockedIds.join(", ")}.`,
      "Use unblock first.",
    );
  }
}

export const updateAppVisibility: Handler<"application.update_app_visibility"> = async (args, context) => {
  const { app, action, users, departments, groups, everyone } = args;
  const hasList = Boolean(users ?? departments ?? groups);
  if (hasList && (action === "add_visible_list" || action === "del_visible_list")) {
    if (everyone) {
      throw invalid(
        "An allow list has no effect when everyone is true.",
        "Omit everyone, or the users, departments and groups.",
      );
    }
    await assertAllowListApplies(args, context);
  }
  context.plan.lock(app, everyone === undefined ? [] : undefined);
  if (!hasList) context.plan.hide("action");
  if (departments && context.isPreviewed) {
    const names = await lookUpDepartmentNames(departments, context);
    context.plan.show(
      "departments",
      departments.map((id) => id === "0" ? { label: "whole_company" } : { id, name: names.get(id) }),
    );
  }
  const change = hasList && { [action]: { user_ids: users, department_ids: departments, group_ids: groups } };
  const body = { ...change, is_visible_to_all: everyone };
  return context.plan.add("application.v6.applicationVisibility.patch", { path: { app_id: app }, body });
};
