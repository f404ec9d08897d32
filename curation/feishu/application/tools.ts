import {
  boolean,
  choice,
  coded,
  type FieldSelection,
  id,
  labels,
  list,
  type Tools,
} from "../../../src/declaration/mod.ts";
import { person } from "../shared/people.ts";

const app = coded(
  { name: "installedApp", yields: "string", lookups: ["application.v6.application.list"] },
  'Name, cli_ id, link, or "me" for this app.',
);

/** Required by the API. It sets only the language of scope and category descriptions. */
const LANGUAGE = { lang: "zh_cn" };
const APP: FieldSelection = ["app_id", {
  name: "app_name",
  status: labels("status", { 0: "disabled", 1: "enabled", 2: "not_activated", 3: "unknown" }),
  kind: labels("scene_type", { 0: "custom", 1: "store", 2: "personal_store", 3: "unknown" }),
}, "description"];
const VERSION: FieldSelection = ["version_id", "version", {
  status: labels("status", { 0: "unknown", 1: "approved", 2: "rejected", 3: "in_review", 4: "not_submitted" }),
  published: "publish_time as Seconds",
  notes: "remark.update_remark",
}];

export const tools: Tools = {
  "application.list_apps": {
    description: "List the apps and bots installed in the company.",
    keywords: ["应用列表", "装了哪些应用", "企业应用", "自建应用", "integrations"],
    effect: "read",
    calls: ["application.v6.application.list"],
    params: { status: choice({ enabled: 1, disabled: 0, not_activated: 2 }).optional() },
    fixed: LANGUAGE,
    list: true,
    returns: APP,
    example: { status: "enabled" },
  },
  "application.get_app": {
    description: "Get an installed app's status, owner, live version and scopes.",
    keywords: ["应用详情", "应用负责人", "应用申请了哪些权限", "integration details"],
    effect: "read",
    calls: ["application.v6.application.get"],
    params: { app: app.to("app_id") },
    fixed: LANGUAGE,
    from: "app",
    returns: [...APP, {
      owner: "creator_id as Person",
      live_version_id: "online_version_id",
      pending_version_id: "unaudit_version_id",
      scopes: "scopes.scope",
    }],
    example: { app: "cli_1a2b" },
  },
  "application.get_app_visibility": {
    description: "Get who may use an installed app, and who is blocked. The items are the people allowed one by one.",
    keywords: ["应用可用范围", "谁能用这个应用", "应用禁用名单", "availability"],
    effect: "read",
    calls: ["application.v2.app.visibility"],
    params: { app: app.to("app_id") },
    list: true,
    returns: [{ user: "open_id as Person" }],
    header: [{
      audience: labels("is_visible_to_all", { 0: "selected", 1: "everyone" }),
      departments: "departments.id",
      groups: "groups.id",
      blocked_users: "invisible_users.open_id as Person",
      blocked_departments: "invisible_departments.id",
      blocked_groups: "invisible_groups.id",
    }],
    example: { app: "cli_1a2b" },
  },
  "application.update_app_visibility": {
    description: "Change who may use an installed app. It takes effect at once.",
    keywords: ["修改应用可用范围", "给人开通应用", "全员可用", "禁止使用应用", "grant app access"],
    effect: "high-risk-write",
    undo: "The opposite action reverses it.",
    calls: ["application.v6.applicationVisibility.patch"],
    lookups: ["application.v2.app.visibility"],
    handler: true,
    params: {
      app,
      action: choice(
        {
          allow: "add_visible_list",
          disallow: "del_visible_list",
          block: "add_invisible_list",
          unblock: "del_invisible_list",
        },
      ).default("allow"),
      users: list(person()).max(100).optional(),
      departments: list(id(), "od- ids.").max(100).optional(),
      groups: list(id(), "User group ids.").max(100).optional(),
      everyone: boolean("Open it to the whole company, or end that.").optional(),
    },
    someOf: [["users", "departments", "groups", "everyone"]],
    example: { app: "cli_1a2b", users: ["ou_1a2b"] },
  },
  "application.set_app_enabled": {
    description: "Turn an installed app on or off for the whole company.",
    keywords: ["停用应用", "启用应用", "下线机器人", "disable", "deactivate"],
    effect: "high-risk-write",
    undo: "It can be switched back. If this app turns itself off, only an admin can.",
    calls: ["application.v6.applicationManagement.update"],
    params: { app: app.to("app_id"), enabled: boolean().to("enable") },
    example: { app: "cli_1a2b", enabled: false },
  },
  "application.list_collaborators": {
    description: "List an app's administrators, developers and operators.",
    keywords: ["应用协作者", "应用开发者", "谁在维护应用", "maintainers"],
    effect: "read",
    calls: ["application.v6.applicationCollaborators.get"],
    params: { app: app.to("app_id") },
    list: "collaborators",
    returns: [{ user: "user_id as Person", role: "type" }],
    example: { app: "cli_1a2b" },
  },
  "application.list_scopes": {
    description: "List this app's own scopes, and whether the company has granted each.",
    keywords: ["应用权限", "授权状态", "开通了哪些权限", "缺权限", "permissions"],
    effect: "read",
    calls: ["application.v6.scope.list"],
    list: "scopes",
    returns: [{ scope: "scope_name", status: labels("grant_status", { 1: "granted", 2: "not_granted" }) }],
    example: {},
  },
  "application.list_app_versions": {
    description: "List an app's versions, newest first, with their review status.",
    keywords: ["应用版本", "发版记录", "版本审核状态", "releases"],
    effect: "read",
    calls: ["application.v6.applicationAppVersion.list"],
    params: { app: app.to("app_id") },
    fixed: LANGUAGE,
    list: true,
    returns: VERSION,
    example: { app: "cli_1a2b" },
  },
  "application.get_app_version": {
    description: "Get the scopes and events of one version of an app.",
    keywords: ["应用版本详情", "版本权限", "订阅的事件", "release details"],
    effect: "read",
    calls: ["application.v6.applicationAppVersion.get"],
    params: { app: app.to("app_id"), version: id("An id from application.list_app_versions.").to("version_id") },
    fixed: LANGUAGE,
    from: "app_version",
    returns: [...VERSION, { scopes: "scopes.scope" }, "events"],
    example: { app: "cli_1a2b", version: "oav_1a2b" },
  },
};
