/**
 * Approval definitions: their form fields and steps.
 * @module
 */
import { invalid, signInRequired } from "../../../src/core/errors.ts";
import { collectSearchResults, type NamedEntity, selectSearchResult } from "../../../src/handler/matching.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { isRecord, type UnknownRecord } from "../../../src/utils/json.ts";
import type { Api, Context, Handler } from "../types.ts";
import { isWidgetList, parseForm, type Widget } from "./form.ts";

type DefinitionContext = Context<
  "approval.v4.approval.detail" | "approval.v4.approval.get" | "approval.v4.approval.searchLaunchable"
>;

export interface Definition {
  code: string;
  name: string;
  isDisabled: boolean;
  widgets: Widget[];
  steps: NonNullable<Api["approval.v4.approval.detail"]["reply"]["node_list"]>;
}

const DEFINITION_CODE = /^[\dA-F]{8}(-[\dA-F]{4}){3}-[\dA-F]{12}$/i;
/** Group widgets whose children are passed as top-level fields. */
const GROUP_TYPES = ["leaveGroupV2", "workGroup", "outGroup"];
/** Matches the type or id of a widget that Feishu populates itself. */
const AUTO_POPULATED = /^(text|serialNumber|widget\w+Group(Interval|Unit))$/;

export const isGroup = ({ type }: Widget): boolean => GROUP_TYPES.includes(type);

const filterInputWidgets = (widgets: readonly Widget[]): Widget[] =>
  widgets.filter(({ id, type }) => !AUTO_POPULATED.test(type) && !AUTO_POPULATED.test(id));

/** Returns a group's input fields, or a table's columns. */
export const getChildWidgets = ({ children, value }: Widget): Widget[] =>
  filterInputWidgets(children ?? (isWidgetList(value) ? value : []));

/** Returns `widgets` with each group replaced by its children. */
export const flattenGroups = (widgets: readonly Widget[]): Widget[] =>
  widgets.flatMap((widget) => isGroup(widget) ? getChildWidgets(widget) : widget);

export const getOptions = ({ option }: Widget): NamedEntity[] =>
  (Array.isArray(option) ? option : []).filter(isRecord).filter(({ value, text }) => value !== undefined && text).map((
    { value, text },
  ) => ({
    id: `${value}`,
    name: `${text}`,
  }));

/** Whether the field is unconditionally required. The API itself accepts a form that omits any required field. */
export const isRequired = (widget: Widget): boolean =>
  widget.required === true && widget.visible !== false && !widget.display_condition && !widget.enable_default_value;

async function resolveDefinitionCode(input: string, context: DefinitionContext): Promise<string> {
  if (DEFINITION_CODE.test(input)) return input;
  if (!context.can("approval.v4.approval.searchLaunchable")) {
    const hint = "Ask the user to sign in, or pass the code: definitionCode in the URL of its admin page.";
    throw signInRequired("Only a signed-in user can find an approval by name.", hint);
  }
  const searchResults = await collectSearchResults(context.pages(
    "approval.v4.approval.searchLaunchable",
    { body: { keyword: input } },
    (approvals) =>
      approvals.map((approval) => ({
        id: approval.approval_code,
        name: approval.approval_name,
        is_external: approval.is_external || undefined,
        url: approval.is_external ? approval.create_link : undefined,
      })),
  ));
  const { id, name, is_external, url } = selectSearchResult(input, searchResults, { entityType: "approval", context });
  if (is_external) throw invalid(`"${name}" is an external approval.`, "Ask the user to submit it at url.", { url });
  return id;
}

export async function findDefinition(input: string, context: DefinitionContext): Promise<Definition> {
  const code = await resolveDefinitionCode(input, context);
  const path = { approval_code: code };
  const reply = context.identity === "user"
    ? await context.call("approval.v4.approval.detail", { path })
    // Without `with_option`, the form lacks the leave types and the options from external sources.
    : await context.call("approval.v4.approval.get", { path, query: { with_option: true } });
  const { approval_name, form, node_list: steps = [] } = reply;
  const isDisabled = "status" in reply && (reply.status === "INACTIVE" || reply.status === "DELETED");
  const name = requireField(approval_name, "approval_name", "Check the definition code.");
  return { code, name, isDisabled, steps, widgets: filterInputWidgets(parseForm(form ?? "")) };
}

function describeField(widget: Widget, _: number, siblings: readonly Widget[]): UnknownRecord {
  const { id, name, type } = widget;
  const options = getOptions(widget);
  const columns = getChildWidgets(widget);
  return {
    name,
    id: !name || siblings.some((other) => other !== widget && other.name === name) ? id : undefined,
    type: type.replace("V2", ""),
    required: isRequired(widget) || undefined,
    options: options.length > 0 ? options.map(({ name }) => name) : undefined,
    columns: columns.length > 0 ? columns.map(describeField) : undefined,
  };
}

export const getDefinition: Handler<"approval.get_definition"> = async ({ definition }, context) => {
  const { code, name, isDisabled, widgets, steps } = await findDefinition(definition, context);
  if (isDisabled) context.tip("An admin has disabled this approval, so it cannot be submitted.");
  return {
    definition_id: code,
    name,
    fields: flattenGroups(widgets).map(describeField),
    steps: steps.map(({ name, need_approver }) => ({ name, needs_approver: need_approver || undefined })),
  };
};
