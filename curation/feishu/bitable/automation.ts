import { choice, id, labels, type Tools } from "../../../src/declaration/mod.ts";
import { automation, BASE_PATH, dashboard, EXAMPLE_BASE } from "./params.ts";

const STATUS = labels("status", { Enable: "on", Disable: "off" });

export const tools: Tools = {
  "bitable.list_dashboards": {
    description: "List a Base's dashboards by name. Their charts cannot be read.",
    keywords: ["仪表盘列表", "数据看板", "图表", "reports"],
    effect: "read",
    calls: ["bitable.v1.appDashboard.list"],
    params: BASE_PATH,
    list: true,
    returns: [{ dashboard_id: "block_id" }, "name"],
    example: EXAMPLE_BASE,
  },
  "bitable.copy_dashboard": {
    description: "Copy a dashboard within its Base.",
    keywords: ["复制仪表盘", "仪表盘副本", "复制数据看板", "duplicate"],
    effect: "write",
    undo: "The copy can be deleted in the Base.",
    calls: ["bitable.v1.appDashboard.copy"],
    params: { ...BASE_PATH, dashboard: dashboard("Name or id.").to("block_id"), name: id("Of the copy.") },
    returns: [{ dashboard_id: "block_id" }, "name"],
    example: { ...EXAMPLE_BASE, dashboard: "blk1a2b3c4d5e6f7", name: "Sales, Q2" },
  },
  "bitable.list_automations": {
    description: "List the rules in a Base's automation centre, and whether each is on.",
    keywords: ["自动化流程", "自动化列表", "自动提醒规则", "triggers"],
    effect: "read",
    calls: ["bitable.v1.appWorkflow.list"],
    params: BASE_PATH,
    list: "workflows",
    returns: [{ automation_id: "workflow_id" }, "title", { status: STATUS }],
    example: EXAMPLE_BASE,
  },
  "bitable.set_automation_status": {
    description: "Turn one of a Base's automations on or off.",
    keywords: ["开启自动化", "关闭自动化", "停用流程", "enable", "disable", "pause workflow"],
    effect: "write",
    undo: "It can be switched back, but what it did meanwhile stays.",
    calls: ["bitable.v1.appWorkflow.update"],
    params: {
      ...BASE_PATH,
      automation: automation("Title or id.").to("workflow_id"),
      status: choice({ on: "Enable", off: "Disable" }),
    },
    example: { ...EXAMPLE_BASE, automation: "7300000000000000001", status: "off" },
  },
  "bitable.list_workflows": {
    description: "List the workflows in a Base's sidebar. For its automation rules use bitable.list_automations.",
    keywords: ["工作流列表", "多维表格工作流", "工作流状态", "flows"],
    effect: "read",
    calls: ["bitable.v1.appBlockWorkflow.list"],
    params: BASE_PATH,
    list: "workflows",
    returns: ["workflow_id", "title", { status: STATUS }],
    example: EXAMPLE_BASE,
  },
};
