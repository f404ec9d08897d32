import { requireField } from "../../../src/handler/required_field.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { hasSameMarkup } from "../../../src/markdown/markup.ts";
import { getByPath, parseJson } from "../../../src/utils/json.ts";
import type { Api, Context, Handler } from "../types.ts";
import { formatAddress } from "./addresses.ts";
import { editBody } from "./body_edit.ts";
import { convertHtmlToText } from "./content.ts";
import { escapeHtml, renderHtml } from "./markdown.ts";

type Template = NonNullable<Api["mail.v1.userMailboxTemplate.get"]["reply"]["template"]>;
type FormattedTemplate = Awaited<ReturnType<Handler<"mail.read_template">>>;

async function fetchTemplate(
  path: { user_mailbox_id: string; template_id: string },
  { call }: Context<"mail.v1.userMailboxTemplate.get">,
): Promise<Template> {
  const { template } = await call("mail.v1.userMailboxTemplate.get", { path });
  return requireField(template, "template", "Check the id with mail.list_templates.");
}

const readTemplateOperation = defineOperation("mail.read_template", fetchTemplate);

async function formatTemplate(template: Template): Promise<FormattedTemplate> {
  const { name, subject, tos, ccs, bccs, attachments, template_content: content = "" } = template;
  return {
    name,
    subject,
    to: tos?.map(formatAddress),
    cc: ccs?.map(formatAddress),
    bcc: bccs?.map(formatAddress),
    attachments: attachments?.flatMap(({ filename }) => filename ?? []),
    text: template.is_plain_text_mode ? content : await convertHtmlToText(content),
  };
}

/** Shows each field that differs between `before` and `after`. Without `after`, the template is deleted. */
async function showTemplateChanges(
  before: Template,
  after: Template | undefined,
  { plan }: Context<never>,
): Promise<void> {
  const versions = [await formatTemplate(before), after && await formatTemplate(after)];
  for (const label of Object.keys(versions[0]!) as (keyof FormattedTemplate)[]) {
    const [oldText, newText] = versions.map((version) => [version?.[label] ?? []].flat().join(", "));
    if (oldText === newText) continue;
    plan.hide(label);
    plan.change([{ label }], oldText, newText);
  }
}

export const readTemplate: Handler<"mail.read_template"> = async ({ mailbox, template: template_id }, context) =>
  await formatTemplate(await fetchTemplate({ user_mailbox_id: mailbox, template_id }, context));

export const createTemplate: Handler<"mail.create_template"> = (args, context) => {
  const { mailbox, name, text, subject, to: tos, cc: ccs, bcc: bccs } = args;
  const template = { name, subject, template_content: renderHtml(text, context), tos, ccs, bccs };
  return context.plan.add("mail.v1.userMailboxTemplate.create", {
    path: { user_mailbox_id: mailbox },
    body: { template },
  });
};

/** Feishu clears every field that an update omits, so unchanged fields are sent with their current values. */
export const updateTemplate: Handler<"mail.update_template"> = async (args, context) => {
  const path = { user_mailbox_id: args.mailbox, template_id: args.template };
  context.plan.lock(args.mailbox, [args.template]);
  const current = await context.plan.watch(readTemplateOperation, path);
  const html = current.is_plain_text_mode ? undefined : current.template_content;
  // In a plain text template, Markdown syntax is literal unless the edit changes it.
  const isPlainTextEdit = current.is_plain_text_mode && hasSameMarkup(current.template_content ?? "", args.text ?? "");
  const editedHtml = args.text && !isPlainTextEdit ? await editBody({ html }, args.text, context) : undefined;
  const template = {
    name: args.name ?? current.name,
    subject: args.subject ?? current.subject,
    template_content: editedHtml ?? (args.text || current.template_content),
    is_plain_text_mode: editedHtml === undefined ? current.is_plain_text_mode : false,
    tos: args.to ?? current.tos,
    ccs: args.cc ?? current.ccs,
    bccs: args.bcc ?? current.bccs,
    attachments: current.attachments,
  };
  await showTemplateChanges(current, template, context);
  context.plan.add("mail.v1.userMailboxTemplate.update", { path, body: { template } });
};

export const deleteTemplate: Handler<"mail.delete_template"> = async ({ mailbox, template: template_id }, context) => {
  const path = { user_mailbox_id: mailbox, template_id };
  context.plan.lock(mailbox, [template_id]);
  await showTemplateChanges(await context.plan.watch(readTemplateOperation, path), undefined, context);
  context.plan.add("mail.v1.userMailboxTemplate.delete", { path });
};

/** A variable in a company signature. Its attribute is JSON, in either kind of quotes. */
const SIGNATURE_VARIABLE = /<span\s+data-variable-meta-props=(?:"([^"]*)"|'([^']*)')>.*?<\/span>/gs;

/** Replaces each variable with the user's value, or with its id in braces if there is none. An image has no text. */
function substituteVariables(html: string, values: Record<string, { default_val?: string }> = {}): string {
  return html.replace(SIGNATURE_VARIABLE, (span, doubleQuoted, singleQuoted) => {
    const properties = parseJson((doubleQuoted ?? singleQuoted).replace(/&quot;|&#34;/g, '"'));
    const [id, type] = ["id", "type"].map((key) => getByPath(properties, [key]));
    if (typeof id !== "string") return span;
    return type === "image" ? "" : escapeHtml(values[id]?.default_val ?? `{${id}}`);
  });
}

export const listSignatures: Handler<"mail.list_signatures"> = async ({ mailbox }, { call }) => {
  const path = { user_mailbox_id: mailbox };
  const { signatures = [], usages = [] } = await call("mail.v1.userMailboxSetting.getSignatures", { path });
  return await mapConcurrently(signatures, async ({ id, name, content = "", user_fields }) => ({
    name,
    text: await convertHtmlToText(substituteVariables(content, user_fields)),
    default_for: [
      ...(usages.some((usage) => usage.send_mail_signature_id === id) ? ["new mail"] : []),
      ...(usages.some((usage) => usage.reply_signature_id === id) ? ["replies"] : []),
    ],
  }));
};
