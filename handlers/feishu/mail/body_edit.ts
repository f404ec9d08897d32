import { invalid } from "../../../src/core/errors.ts";
import { hasSameMarkup } from "../../../src/markdown/markup.ts";
import type { Context } from "../types.ts";
import { convertHtmlToText } from "./content.ts";
import { editHtml } from "./html_edit.ts";
import { renderHtml } from "./markdown.ts";

/** The elements and attributes that the text of a mail does not show. */
const FORMATTING = /<(?:img|table|a|b|i|u|strong|em|font|blockquote|[ou]l|h\d)\b|\sstyle=/i;
/** Markup that `renderHtml` never produces. */
const FOREIGN_MARKUP = /<(?:html|body|span|img|font|b|i)\b|<\w+ (?:style|class|dir|id)=/i;
/** A new text that keeps more of the old one than this is an edit, and not a rewrite. */
const MAX_REWRITE_KEPT_RATIO = 0.5;

/** Whether `html` has formatting, and was not rendered from the Markdown in `text`. Its own text is then edited. */
export function hasOwnFormatting({ html = "", text = "" }: { html?: string; text?: string }): boolean {
  return FORMATTING.test(html) && (FOREIGN_MARKUP.test(html) || renderHtml(text).trim() !== html.trim());
}

/**
 * Returns the HTML of a draft or a template whose text changes to `text`. HTML with its own formatting is edited in
 * place if possible, and an edit that is not possible throws. For a rewrite, the preview states the loss.
 */
export async function editBody(
  current: { html?: string; text?: string },
  text: string,
  context: Pick<Context<never>, "tip" | "plan">,
): Promise<string> {
  if (!hasOwnFormatting(current)) {
    // The mail client writes each line as a `<div>`, in which Markdown syntax is literal.
    const isLiteral = /^\s*<div\b/i.test(current.html ?? "") &&
      hasSameMarkup(await convertHtmlToText(current.html!), text);
    return (isLiteral && (await editHtml(current.html!, text)).edited) || renderHtml(text, context);
  }
  const { edited, keptRatio } = await editHtml(current.html!, text);
  if (edited !== undefined) return edited;
  if (keptRatio > MAX_REWRITE_KEPT_RATIO && FOREIGN_MARKUP.test(current.html!)) {
    throw invalid(
      "This edit of text would lose the styles, tables and image positions of the unchanged content.",
      "Change only words and lines, without Markdown syntax or table rows. Or create a new one.",
    );
  }
  context.plan.note("formatting_replaced");
  context.tip("The whole body was replaced, so its old styles, tables and image positions are lost.");
  return renderHtml(text, context);
}
