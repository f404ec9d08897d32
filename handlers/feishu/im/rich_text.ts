/**
 * Renders the nodes of a post or a card (schema 1.0, schema 2.0 or Feishu's simplified form) as Markdown.
 * @module
 */
import { isRecord, type UnknownRecord } from "../../../src/utils/json.ts";

/** The per-message functions that rendering needs. */
export interface RenderContext {
  /** Returns the display name for a mention's placeholder key or user id. */
  getName(key: string): string | undefined;
  /** Returns `label`, with a file reference if Feishu allows the file to be downloaded. */
  formatAttachment(label: string, key: unknown): string;
  formatTimestamp(ms: unknown): string;
}

type ChildRenderer = (node: unknown) => string;

const MAX_DEPTH = 32;
/** The keys under which posts and cards store child nodes, in reading order. */
const CHILD_KEYS = [
  ...["header", "title", "subtitle", "text_tag_list", "text", "content", "body", "fields", "columns", "elements"],
  ...["actions", "extra"],
];
const PREFERRED_LOCALES = ["zh_cn", "en_us", "ja_jp"];
const LOCALE_KEY = /^[a-z]{2}[_-][a-z]{2}$/i;
const FORM_CONTROL = /^(?:(?:multi_)?select_|picker_|date_picker$|input$|overflow$)/;
const CONTROL_VALUE_KEYS = ["default_value", "initial_date", "initial_time", "initial_datetime"];
/** The delimiters of each text style, innermost first. */
const STYLE_DELIMITERS = [
  ["italic", "*", "*"],
  ["bold", "**", "**"],
  ["lineThrough", "~~", "~~"],
  ["underline", "<u>", "</u>"],
];
/** Matches code, whose content is literal, one of Feishu's own Markdown elements, an image, or an escape. */
const MARKDOWN_EXTENSION =
  /`[^`]*`|<(at|person|link|a|local_datetime)\s([^<>]*)>(?:([^<]*)<\/\1>)?|!\[([^[\]]*)\]\((img_[\w-]+)\)|&#(\d{2,3});/g;

export const toText = (value: unknown): string =>
  typeof value === "string" || typeof value === "number" ? `${value}` : "";
export const toArray = (value: unknown): unknown[] => [value ?? []].flat();
export const formatPlaceholder = (...parts: unknown[]): string => `[${parts.map(toText).filter(Boolean).join(" ")}]`;

const formatMention = (id: string, context: RenderContext, fallbackName = ""): string =>
  `@${context.getName(id) || fallbackName || id.replace(/^@(?!_user_)_?|^@/, "")}`;

function formatLink(label: string, url: string): string {
  if (!label || !url || label === url) return url || label;
  return `[${label.replace(/[[\]]/g, "\\$&")}](${/[\s()]/.test(url) ? `<${url}>` : url})`;
}

/** Returns the first non-empty translation in `translations`, in the order of {@link PREFERRED_LOCALES}. */
function renderTranslation(translations: unknown, renderChild: ChildRenderer): string {
  if (!isRecord(translations)) return "";
  const locales = new Set([...PREFERRED_LOCALES, ...Object.keys(translations).filter((key) => LOCALE_KEY.test(key))]);
  return locales.values().map((locale) => renderChild(translations[locale])).find((text) => text.trim()) ?? "";
}

/** Returns the URL that a click on `node` opens, or an empty string. */
function findUrl(node: UnknownRecord): string {
  const targets = [node, node.multi_url, node.card_link, ...toArray(node.behaviors)].filter(isRecord);
  const urls = targets.flatMap((target) =>
    ["url", "default_url", "pc_url", "ios_url", "android_url"].map((key) => toText(target[key]))
  );
  return urls.find((url) => url && !url.startsWith("lark://msgcard/unsupported_action")) ?? "";
}

function applyStyles(text: string, styles: unknown): string {
  const names = toArray(styles);
  return text.split("\n").map((line) => {
    const trimmed = line.trim();
    const styled = STYLE_DELIMITERS.reduce(
      (inner, [name, opening, closing]) => names.includes(name) ? opening + inner + closing : inner,
      trimmed,
    );
    return trimmed ? line.replace(trimmed, () => styled) : line;
  }).join("\n");
}

/** Returns at least `minLength` backticks, and more than any sequence in `code` has. */
const createFence = (code: string, minLength: number): string =>
  "`".repeat(code.matchAll(/`+/g).reduce((length, [run]) => Math.max(length, run.length + 1), minLength));

export function formatCodeSpan(code: string): string {
  const padding = code.trim() && /^[` ]|[` ]$/.test(code) ? " " : "";
  return createFence(code, 1) + padding + code.replaceAll("\n", " ") + padding + createFence(code, 1);
}

export function formatCodeBlock(code: string, language: string): string {
  const fence = createFence(code, 3);
  return `${fence}${language.replace(/[`\s]/g, "")}\n${code}\n${fence}`;
}

/** Converts the mentions, links, times and images in Feishu's Markdown. `variables` is a schema 1.0 `href` map. */
function renderMarkdown(markdown: string, variables: unknown, context: RenderContext): string {
  return markdown.replace(MARKDOWN_EXTENSION, (match, tag, attributes, label = "", alt, imageKey, charCode) => {
    if (charCode) {
      return /[!-/:-@[-`{-~]/.test(String.fromCharCode(charCode)) ? `\\${String.fromCharCode(charCode)}` : match;
    }
    if (imageKey) return context.formatAttachment(`image ${alt}`, imageKey);
    if (!tag) return match;
    const readAttribute = (names: string): string =>
      new RegExp(`(?<![\\w-])(?:${names}) ?= ?["']?([^\\s"']+)`).exec(attributes)?.[1] ?? "";
    if (tag === "a" || tag === "link") return formatLink(label.trim(), readAttribute("href|url"));
    if (tag === "local_datetime") {
      return formatLink(context.formatTimestamp(readAttribute("millisecond")) || "[time]", readAttribute("link"));
    }
    return readAttribute("ids?|user_id|email").split(",").map((id) => formatMention(id, context, label)).join(" ");
  }).replace(/\]\(\$(\w+)\)/g, (match, name) => {
    const target = isRecord(variables) && variables[name];
    return isRecord(target) ? `](${findUrl(target)})` : match;
  });
}

function renderTable({ columns, rows }: UnknownRecord, context: RenderContext, renderChild: ChildRenderer): string {
  const headers = toArray(columns).filter(isRecord);
  function formatValue(value: unknown, type: unknown): string {
    if (isRecord(value)) return renderChild(value) || JSON.stringify(value);
    if (type === "persons") return formatMention(toText(value), context);
    return (type === "date" && context.formatTimestamp(value)) || renderMarkdown(toText(value), undefined, context);
  }
  const lines = toArray(rows).filter(isRecord).map((row) =>
    headers.map(({ name, data_type: type }) =>
      toArray(row[toText(name)]).map((value) => formatValue(value, type)).join(", ")
    )
  );
  return [headers.map((header) => toText(header.display_name ?? header.name)), ...lines]
    .map((cells) => cells.map((cell) => cell.replaceAll("|", "\\|").replaceAll("\n", "<br>")).join(" | ")).join("\n");
}

/** Renders an input, a picker or a menu, with its label, its current value and its options. */
function renderFormControl(node: UnknownRecord, renderChild: ChildRenderer): string {
  const selection = [node.initial_option, ...toArray(node.selected_values)].map(toText).filter(Boolean);
  const selectedValues = new Set(selection);
  const options = toArray(node.options).map((option, index) => {
    const value = isRecord(option) ? toText(option.value) : "";
    const label = renderChild(option) || value;
    const isSelected = selectedValues.has(value) || selectedValues.has(label) || node.initial_index === index + 1;
    return isSelected ? `${label} (selected)` : label;
  });
  const value = CONTROL_VALUE_KEYS.map((key) => toText(node[key])).find(Boolean);
  const prompt = value ?? renderChild(node.placeholder);
  return formatPlaceholder(node.tag, renderChild(node.label), prompt, options.join(" / ") || selection.join(" / "));
}

function renderChart({ chart_spec: spec }: UnknownRecord): string {
  if (!isRecord(spec)) return "[chart]";
  return formatPlaceholder("chart", isRecord(spec.title) && spec.title.text, JSON.stringify(spec.data));
}

/** Renders the children of `node`. A translation replaces the default content, as it does in the client. */
function renderChildren(node: UnknownRecord, renderChild: ChildRenderer): string {
  function renderProperty(key: string): string {
    const translations = node[`i18n_${key}`] ?? (key === "content" ? node.i18n : undefined);
    // `content_v2` has the Markdown source of a post, which `content` only approximates.
    return renderTranslation(translations, renderChild) || renderChild(node[`${key}_v2`]) || renderChild(node[key]);
  }
  return [...CHILD_KEYS.map(renderProperty), renderTranslation(node, renderChild)].filter(Boolean).join("\n");
}

function renderElement(node: UnknownRecord, context: RenderContext, renderChild: ChildRenderer): string {
  const formatFile = (file: UnknownRecord): string =>
    file.is_folder
      ? formatPlaceholder("folder", file.file_name)
      : context.formatAttachment(`file ${toText(file.file_name)}`, file.file_key);
  switch (node.tag) {
    case "text":
      return applyStyles(toText(node.text), node.style);
    case "a":
      return applyStyles(formatLink(toText(node.text), toText(node.href)), node.style);
    case "at":
    case "person":
      return formatMention(toText(node.user_id), context, toText(node.user_name));
    case "person_list":
      return toArray(node.persons).filter(isRecord).map(({ id }) => formatMention(toText(id), context)).join(" ");
    case "md":
    case "markdown":
    case "lark_md":
      return renderMarkdown(renderChildren(node, renderChild), node.href, context);
    case "img":
      return context.formatAttachment(`image ${renderChild(node.title) || renderChild(node.alt)}`, node.image_key);
    case "img_combination":
      return toArray(node.img_list).map(() => "[image]").join("");
    case "media":
      return context.formatAttachment(`video ${toText(node.file_name)}`, node.file_key);
    case "file":
      return formatFile(node);
    case "emotion":
      return `:${toText(node.emoji_type)}:`;
    case "hr":
      return "---";
    case "code_block":
      return formatCodeBlock(toText(node.text).replace(/\n$/, ""), toText(node.language).toLowerCase());
    case "table":
      return renderTable(node, context, renderChild);
    case "chart":
      return renderChart(node);
    case "checker":
      return `[${node.checked ? "x" : " "}] ${renderChild([node.text, ...toButtons(node.button_area)])}`;
    case "button":
      return formatPlaceholder("button", renderChild(node.text), findUrl(node));
  }
  if (FORM_CONTROL.test(toText(node.tag))) return renderFormControl(node, renderChild);
  const url = findUrl(node);
  const text = [
    renderChildren(node, renderChild),
    ...toArray(node.files).filter(isRecord).map(formatFile),
    url && formatPlaceholder("link", url),
  ].filter(Boolean).join("\n");
  return text || (node.tag && !("content" in node || "elements" in node) ? formatPlaceholder(node.tag) : "");
}

const toButtons = (area: unknown): unknown[] => isRecord(area) ? toArray(area.buttons) : [];

/** Joins the nodes of one paragraph. A code block and a rule need lines of their own. */
function renderParagraph(nodes: unknown[], renderChild: ChildRenderer): string {
  const isBlock = (node: unknown): boolean => isRecord(node) && (node.tag === "code_block" || node.tag === "hr");
  return nodes.map((node, index) =>
    (index > 0 && (isBlock(node) || isBlock(nodes[index - 1])) ? "\n" : "") + renderChild(node)
  ).join("");
}

/** Renders a node of a post or a card. A nested array is one paragraph. */
export function renderRichText(node: unknown, context: RenderContext, depth = 0): string {
  if (depth > MAX_DEPTH) return "[nested too deeply]";
  const renderChild = (part: unknown): string => renderRichText(part, context, depth + 1);
  if (Array.isArray(node)) {
    return node.map((part) => Array.isArray(part) ? renderParagraph(part, renderChild) : renderChild(part)).join("\n");
  }
  return isRecord(node) ? renderElement(node, context, renderChild) : toText(node);
}
