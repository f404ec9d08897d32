import { boolean, choice, type FieldSelection, id, labels, text, type Tools } from "../../../src/declaration/mod.ts";
import { EXAMPLE_TABLE, form, LIST_FIELDS, question, TABLE_PARAMS, TABLE_PATH, view } from "./params.ts";

const VIEW_PATH = { ...TABLE_PATH, view: view("Name or id.").to("view_id") };
const FORM_PATH = {
  ...TABLE_PATH,
  form: form("Name or view id, if not in the link.", { implied: true }).to("form_id"),
};
const EXAMPLE_VIEW = { ...EXAMPLE_TABLE, view: "vew1a2b3c4" };
const EXAMPLE_FORM = { ...EXAMPLE_TABLE, form: "vew1a2b3c4" };

const SHARING: FieldSelection = [
  "shared",
  { audience: labels("shared_limit", { off: "invited", tenant_editable: "company", anyone_editable: "anyone" }) },
  { url: "shared_url" },
];

export const tools: Tools = {
  "bitable.list_views": {
    description: "List a Base table's views and forms.",
    keywords: ["视图列表", "看板", "甘特图", "有哪些表单", "kanban"],
    effect: "read",
    calls: ["bitable.v1.appTableView.list"],
    params: TABLE_PATH,
    list: true,
    returns: ["view_id", { name: "view_name", type: "view_type" }],
    presets: ["base"],
    example: EXAMPLE_TABLE,
  },
  "bitable.get_view": {
    description: "Get a Base view's filter and hidden fields. For its rows use bitable.query_records.",
    keywords: ["视图详情", "视图筛选条件", "隐藏字段", "view settings"],
    effect: "read",
    calls: ["bitable.v1.appTableView.get", LIST_FIELDS],
    handler: true,
    params: { ...TABLE_PARAMS, view: view("Name or id.") },
    returns: "{ name?: string; type?: string; where?: string[]; match?: string; hidden_fields?: string[] }",
    example: EXAMPLE_VIEW,
  },
  "bitable.create_view": {
    description: "Add a view or a form to a Base table.",
    keywords: ["新建视图", "建看板", "建甘特图", "新建表单", "问卷", "survey"],
    effect: "write",
    undo: "The view can be deleted.",
    calls: ["bitable.v1.appTableView.create"],
    params: {
      ...TABLE_PATH,
      name: id().max(100).to("view_name"),
      type: choice(["grid", "kanban", "gallery", "gantt", "form"]).default("grid").to("view_type"),
    },
    from: "view",
    returns: ["view_id"],
    example: { ...EXAMPLE_TABLE, name: "Board", type: "kanban" },
  },
  "bitable.rename_view": {
    description: "Rename a view of a Base table.",
    keywords: ["视图改名", "重命名视图", "修改看板名称", "title"],
    effect: "write",
    undo: "It can be renamed again.",
    undoCalls: [],
    calls: ["bitable.v1.appTableView.patch", "bitable.v1.appTableView.list"],
    handler: true,
    params: { ...TABLE_PARAMS, view: view("Name or id."), name: id().max(100) },
    example: { ...EXAMPLE_VIEW, name: "Board" },
  },
  "bitable.delete_view": {
    description: "Delete a view or a form of a Base table. The rows stay.",
    keywords: ["删除视图", "删除表单", "删掉看板", "remove"],
    effect: "high-risk-write",
    undo: "Only by restoring an earlier version of the Base.",
    calls: ["bitable.v1.appTableView.delete"],
    params: VIEW_PATH,
    example: EXAMPLE_VIEW,
  },
  "bitable.get_form": {
    description: "Get a Base form's title, its link and who may fill it in. Its answers are the table's rows.",
    keywords: ["表单信息", "问卷链接", "收集表", "survey"],
    effect: "read",
    calls: ["bitable.v1.appTableForm.get"],
    params: FORM_PATH,
    from: "form",
    returns: ["name", "description", ...SHARING, { submit_once: "submit_limit_once" }],
    example: EXAMPLE_FORM,
  },
  "bitable.update_form": {
    description: "Change a Base form's title or description, or limit it to one answer a person.",
    keywords: ["修改表单", "问卷标题", "限填一次", "survey"],
    effect: "write",
    undo: "It can be changed back.",
    calls: ["bitable.v1.appTableForm.patch"],
    params: {
      ...FORM_PATH,
      name: id().optional(),
      description: text().optional(),
      submit_once: boolean().to("submit_limit_once").optional(),
    },
    someOf: [["name", "description", "submit_once"]],
    example: { ...EXAMPLE_FORM, name: "Feedback" },
  },
  "bitable.share_form": {
    description: "Open a Base form for answers and get its link, or close it.",
    keywords: ["发布表单", "分享问卷", "停止收集", "关闭表单", "publish survey"],
    effect: "high-risk-write",
    undo: "It can be changed back, but answers that came meanwhile stay.",
    calls: ["bitable.v1.appTableForm.patch"],
    params: {
      ...FORM_PATH,
      shared: boolean(),
      audience: choice({ invited: "off", company: "tenant_editable", anyone: "anyone_editable" }, "When shared.")
        .to("shared_limit").optional(),
    },
    from: "form",
    returns: SHARING,
    example: { ...EXAMPLE_FORM, shared: true, audience: "company" },
  },
  "bitable.upgrade_form": {
    description: "Upgrade an old-style Base form to the current kind.",
    keywords: ["升级表单", "旧版表单", "收集表", "一页一题", "migrate"],
    effect: "write",
    destructive: true,
    undo: false,
    calls: ["bitable.v1.appTableForm.upgrade"],
    params: {
      ...FORM_PATH,
      name: id().max(100).to("form_name"),
      layout: choice(["traditional", "one_question_per_page"]).default("traditional").to("display_mode"),
    },
    returns: [{ form_id: "form.id" }],
    example: { ...EXAMPLE_FORM, name: "Feedback" },
  },
  "bitable.list_form_questions": {
    description: "List the questions of a Base form.",
    keywords: ["表单问题", "问卷题目", "必填项", "survey"],
    effect: "read",
    calls: ["bitable.v1.appTableFormField.list"],
    params: FORM_PATH,
    list: true,
    returns: [{ question_id: "field_id" }, "title", "description", "required", "visible"],
    example: EXAMPLE_FORM,
  },
  "bitable.update_form_question": {
    description: "Reword, require, hide or move a question of a Base form.",
    keywords: ["修改表单问题", "设为必填", "隐藏题目", "调整题目顺序", "survey"],
    effect: "write",
    undo: "It can be changed back.",
    calls: ["bitable.v1.appTableFormField.patch"],
    params: {
      ...FORM_PATH,
      question: question("Title or id.").to("field_id"),
      title: id().optional(),
      description: text().optional(),
      required: boolean().optional(),
      visible: boolean().optional(),
      after: question("The question that it is to follow.").to("pre_field_id").optional(),
    },
    someOf: [["title", "description", "required", "visible", "after"]],
    example: { ...EXAMPLE_FORM, question: "fld1a2b3c4", required: true },
  },
};
