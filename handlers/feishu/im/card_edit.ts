/**
 * Applies the arguments of `im.update_card` to the JSON of a sent card, so that everything else is kept.
 * @module
 */
import { invalid, type ToolError } from "../../../src/core/errors.ts";
import { isRecord, parseJson, type UnknownRecord } from "../../../src/utils/json.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { RawMessage } from "./content.ts";
import { toArray, toText } from "./rich_text.ts";

/** The new parts of a card, already escaped. An omitted part is kept. */
export interface CardEdit {
  /** null removes the header. */
  title?: string | null;
  color?: string;
  markdown?: string;
  buttons?: { label: string; url: string }[];
}

const createLossError = (problem: string): ToolError =>
  invalid(problem, "To replace the whole card, pass card or template.");

const isTextElement = ({ tag, text }: UnknownRecord): boolean =>
  tag === "markdown" || (tag === "div" && isRecord(text));
const getText = (node: UnknownRecord): string => toText(isRecord(node.text) ? node.text.content : node.content);
const getButtonUrl = ({ url, multi_url, behaviors }: UnknownRecord): string =>
  [{ url }, multi_url, ...toArray(behaviors)].filter(isRecord)
    .map((target) => toText(target.url ?? target.default_url)).find(Boolean) ?? "";
const isLinkButton = (node: UnknownRecord): boolean => node.tag === "button" && getButtonUrl(node) !== "";

/** Returns the objects in `value` that satisfy `predicate`, in document order. It does not search inside a match. */
function findNodes(value: unknown, predicate: (node: UnknownRecord) => boolean): UnknownRecord[] {
  if (isRecord(value) && predicate(value)) return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap((child) => findNodes(child, predicate)) : [];
}

/** Throws if there are `translations`, which the client would show in place of the new value of `parameter`. */
function rejectTranslations(translations: unknown, parameter: string): void {
  if (!isRecord(translations) || Object.keys(translations).length === 0) return;
  throw createLossError(`Changing ${parameter} would lose its translations: ${Object.keys(translations).join(", ")}.`);
}

export const hasLinkButtons = (card: UnknownRecord): boolean => findNodes(card, isLinkButton).length > 0;

export const buildLinkButton = ({ label, url }: { label: string; url: string }): UnknownRecord => ({
  tag: "button",
  text: { tag: "plain_text", content: label },
  behaviors: [{ type: "open_url", default_url: url }],
});

function editHeader(card: UnknownRecord, { title, color }: CardEdit): void {
  if (title === null) return void delete card.header;
  const header = isRecord(card.header) ? card.header : { template: "blue" } as UnknownRecord;
  if (title !== undefined) {
    if (isRecord(header.title)) rejectTranslations(header.title.i18n_content ?? header.title.i18n, "title");
    header.title = { tag: "plain_text", content: title };
  }
  if (!header.title) throw invalid(`color "${color}" requires title, because the card has none.`, "Pass title too.");
  card.header = { ...header, template: color ?? header.template };
}

function editText(elements: UnknownRecord[], markdown: string): void {
  const textElements = findNodes(elements, isTextElement);
  if (textElements.length > 1) {
    const texts = textElements.slice(0, 5).map((element) => `"${truncateText(getText(element), 20)}"`).join(", ");
    throw createLossError(`text would replace ${textElements.length} separate texts of the card: ${texts}.`);
  }
  const [element] = textElements;
  if (!element) return void elements.unshift({ tag: "markdown", content: markdown });
  const target = isRecord(element.text) ? Object.assign(element.text, { tag: "lark_md" }) : element;
  rejectTranslations(target.i18n_content ?? target.i18n, "text");
  target.content = markdown;
}

/** Replaces the link buttons. Callback buttons stay, and so does the style of a button whose label and URL are kept. */
function editButtons(elements: UnknownRecord[], buttons: NonNullable<CardEdit["buttons"]>, isSchema2: boolean): void {
  const oldButtons = findNodes(elements, isLinkButton);
  // In schema 1.0, buttons are the `actions` of an `action` element.
  const rows = isSchema2 ? [elements] : elements.map(({ actions }) => toArray(actions) as UnknownRecord[]);
  const row = rows.find((nodes) => oldButtons.every((button) => nodes.includes(button)));
  if (!row && oldButtons.length > 0) {
    throw createLossError(`buttons would lose the layout of the buttons ${oldButtons.map(getText).join(", ")}.`);
  }
  const newButtons = buttons.map(({ label, url }) =>
    oldButtons.find((button) => getText(button) === label && getButtonUrl(button) === url) ??
      (isSchema2
        ? buildLinkButton({ label, url })
        : { tag: "button", text: { tag: "plain_text", content: label }, url })
  );
  if (oldButtons.length === 0) {
    if (buttons.length === 0) return;
    return void elements.push(...isSchema2 ? newButtons : [{ tag: "action", actions: newButtons }]);
  }
  const editedRow = row!.flatMap((node) => node === oldButtons[0] ? newButtons : isLinkButton(node) ? [] : [node]);
  if (isSchema2) elements.splice(0, elements.length, ...editedRow);
  else if (editedRow.length > 0) elements[rows.indexOf(row!)].actions = editedRow;
  else elements.splice(rows.indexOf(row!), 1);
}

/** Returns the JSON of the card `message`, which is undefined if the caller may not read it. */
function parseCard(message: RawMessage | undefined): UnknownRecord {
  const card = parseJson(message?.body?.content ?? "");
  if (isRecord(card)) return card;
  throw createLossError("The card could not be read, so its omitted title, color, text or buttons would be lost.");
}

/** Returns the card `message` with `edit` applied. Throws if that would lose a part which `edit` omits. */
export function editCard(message: RawMessage | undefined, edit: CardEdit): UnknownRecord {
  const card = parseCard(message);
  if (card.type) throw createLossError(`The card has the type ${toText(card.type)}, so its layout would be lost.`);
  const isSchema2 = card.schema === "2.0";
  const container = isSchema2 ? (card.body ??= {}) as UnknownRecord : card;
  const elements = toArray(container.elements);
  // Feishu's simplified form has a top-level title, and an array for each paragraph.
  if ("title" in card || !elements.every(isRecord)) {
    throw createLossError("Feishu did not return the card's JSON, so its layout and omitted parts would be lost.");
  }
  const { title, color, markdown, buttons } = edit;
  if (title !== undefined || color) {
    rejectTranslations(card.i18n_header, "title or color");
    editHeader(card, edit);
  }
  if ((markdown ?? buttons) !== undefined) {
    rejectTranslations(container.i18n_elements, "text or buttons");
    if (markdown !== undefined) editText(elements, markdown);
    if (buttons) editButtons(elements, buttons, isSchema2);
    container.elements = elements;
  }
  return { ...card, config: { ...isRecord(card.config) && card.config, update_multi: true } };
}

/** Returns the template card `message` with `variables` merged into its own, or undefined if it uses another template. */
export function editTemplateCard(
  message: RawMessage | undefined,
  { template, variables }: { template?: string; variables?: UnknownRecord },
): UnknownRecord | undefined {
  const card = parseJson(message?.body?.content ?? "");
  const data = isRecord(card) && card.type === "template" && isRecord(card.data) ? card.data : undefined;
  if (!data || (template ?? data.template_id) !== data.template_id) return;
  const template_variable = { ...isRecord(data.template_variable) && data.template_variable, ...variables };
  return { type: "template", data: { ...data, template_variable } };
}
