/**
 * Converts between OKR rich text and plain text.
 * @module
 */
import { lookUpUserNames } from "../shared/names.ts";
import type { Api, Codec, Context, View } from "../types.ts";

export type RichText = NonNullable<Api["okr.v2.okrObjective.get"]["reply"]["objective"]>["content"];
type Block = NonNullable<NonNullable<RichText>["blocks"]>[number];
type Element = NonNullable<NonNullable<Block["paragraph"]>["elements"]>[number];
type Names = ReadonlyMap<string, string>;

const LIST_MARKERS: Record<string, string> = { bullet: "- ", checkBox: "- [ ] ", checkedBox: "- [x] " };

export const splitLines = (text: string): string[] => text.split(/\r?\n/);

const formatLink = (text: string, url?: string): string => !url || url === text ? text : `[${text}](${url})`;

function formatElement({ text_run: run, docs_link: link, mention }: Element, names: Names): string {
  if (run) return formatLink(run.text ?? "", run.style?.link?.url);
  if (link) return formatLink(link.title || link.url || "", link.url);
  return mention?.user_id ? `@${names.get(mention.user_id) ?? mention.user_id}` : "[unknown element]";
}

function formatBlock({ paragraph, gallery }: Block, names: Names): string {
  if (gallery) return gallery.images?.map(() => "[image]").join(" ") ?? "";
  const { list_type: type = "", indent_level: depth = 0, number = 1 } = paragraph?.style?.list ?? {};
  const marker = type === "number" ? `${number}. ` : LIST_MARKERS[type] ?? "";
  return "  ".repeat(depth) + marker + (paragraph?.elements ?? []).map((part) => formatElement(part, names)).join("");
}

/** Converts each of `texts` to plain text, with mentions resolved to names. */
export async function toPlainTexts(
  texts: readonly RichText[],
  context: Context<"contact.v3.user.batch">,
): Promise<string[]> {
  const blocks = texts.map((text) => text?.blocks ?? []);
  const elements = blocks.flat().flatMap(({ paragraph }) => paragraph?.elements ?? []);
  const names = await lookUpUserNames(elements.flatMap(({ mention }) => mention?.user_id ?? []), context);
  return blocks.map((textBlocks) => textBlocks.map((block) => formatBlock(block, names)).join("\n"));
}

export const okrTextView: View<"OkrText"> = async (texts, context) =>
  (await toPlainTexts(texts as RichText[], context)).map((text) => text || undefined);

export const okrTextCodec: Codec<"okrText"> = (input) => ({
  value: {
    blocks: splitLines(input).map((text) => ({
      block_element_type: "paragraph",
      paragraph: { elements: [{ paragraph_element_type: "textRun", text_run: { text } }] },
    })),
  },
});
