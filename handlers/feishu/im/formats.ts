/**
 * The three message types that can carry Markdown. Only a card renders tables, and only plain text can exceed 30 KB.
 * @module
 */
import { invalid, tooLarge, type ToolError } from "../../../src/core/errors.ts";
import type { BaseHandlerContext } from "../../../src/handler/context.ts";
import type { UnknownRecord } from "../../../src/utils/json.ts";
import type { Composition } from "./compose.ts";
import { layOutBlocks, type LayoutOptions } from "./layout.ts";
import type { PostEdit } from "./post_edit.ts";
import { type Paragraph, serializeCardMarkdown, serializePlainText, serializePost } from "./serialize.ts";
import { walkBlocks } from "./tree_walk.ts";

/** The message fields of a request body. */
export interface MessagePayload {
  msg_type: "interactive" | "post" | "text";
  content: string;
}

/** A payload, and the tip that names what it could not express. */
export interface MessageFormat {
  payload: MessagePayload;
  tip?: string;
}

/** Feishu's request size limits, minus a margin for the other request fields. */
const MAX_BYTES = { interactive: 29_500, post: 29_500, text: 149_500 };
/** The limit per Markdown element of a card. */
const MAX_TABLES = 4;
/** The codes for "content too long" and "card creation failed". Both guarantee that no message was delivered. */
const CONTENT_REJECTION_CODES: unknown[] = [230025, 230099];

export const isWithinSizeLimit = ({ msg_type, content }: MessagePayload): boolean =>
  new TextEncoder().encode(JSON.stringify(content)).length <= MAX_BYTES[msg_type];

export const createTooLongError = (): ToolError =>
  tooLarge(
    "The content is too long: the limit is 30 KB for a card and 150 KB for a message.",
    "Put it in a document, and send the link.",
  );

/** Throws if `text` exceeds the limit of every format. Call it before parsing `text`. */
export function checkLength(text: string): void {
  if (text.length > MAX_BYTES.text) throw createTooLongError();
}

/** Builds a schema 2.0 card. `update_multi` shares one card among all readers, which later updates require. */
export const buildCard = (elements: UnknownRecord[], header?: UnknownRecord): UnknownRecord => ({
  schema: "2.0",
  config: { update_multi: true },
  header,
  body: { elements },
});

function createLayoutOptions({ trees, imageKeys }: Composition, isCard = false): LayoutOptions {
  const tags = [...new Set(trees.flatMap(({ htmlTags }) => htmlTags))];
  const conversions = new Set(tags.length > 0 ? [`HTML was converted or dropped (${tags.join(", ")})`] : []);
  return { isCard, imageKeys, conversions };
}

const describeConversions = ({ conversions }: LayoutOptions): string | undefined =>
  conversions.size > 0 ? `In the message, ${[...conversions].join("; ")}.` : undefined;

/** Returns the first text of `composition` as the content of a card's Markdown element. */
export function buildCardMarkdown(composition: Composition): { markdown: string; tip?: string } {
  const options = createLayoutOptions(composition, true);
  const markdown = serializeCardMarkdown(layOutBlocks(composition.trees[0].children, options));
  return { markdown, tip: describeConversions(options) };
}

function buildCardFormat(composition: Composition): MessageFormat {
  const { markdown, tip } = buildCardMarkdown(composition);
  const content = JSON.stringify(buildCard([{ tag: "markdown", content: markdown }]));
  return { payload: { msg_type: "interactive", content }, tip };
}

/** `composition` has one tree for each Markdown segment of `edit`. */
function buildPostFormat(composition: Composition, { title, segments }: PostEdit): MessageFormat {
  const options = createLayoutOptions(composition);
  const trees = composition.trees.values();
  const content = segments.flatMap((segment, index): Paragraph[] => {
    if (typeof segment !== "string") return [segment];
    const paragraphs = serializePost(trees.next().value!.children, options);
    const blank = [[{ tag: "text", text: "" }]];
    const hasLeadingBlank = index > 0 && /^(?:\n|$)/.test(segment);
    const hasTrailingBlank = index < segments.length - 1 && segment.endsWith("\n");
    return [...hasLeadingBlank ? blank : [], ...paragraphs, ...hasTrailingBlank ? blank : []];
  });
  const payload = { msg_type: "post" as const, content: JSON.stringify({ zh_cn: { title, content } }) };
  return { payload, tip: describeConversions(options) };
}

function buildTextFormat(composition: Composition): MessageFormat {
  const options = createLayoutOptions(composition);
  options.conversions.add("plain text was used, because Feishu does not accept this content as rich text");
  const text = serializePlainText(layOutBlocks(composition.trees[0].children, options));
  return { payload: { msg_type: "text", content: JSON.stringify({ text }) }, tip: describeConversions(options) };
}

/** Returns the formats that can hold `composition`, in order of preference. An edited message cannot become a card. */
export function buildFormats(composition: Composition, edit?: PostEdit): MessageFormat[] {
  const blocks = composition.trees.flatMap(({ children }) => children);
  const hasKeptContent = edit !== undefined && (edit.title || edit.segments.some((part) => typeof part !== "string"));
  if (blocks.length === 0 && !hasKeptContent) {
    throw invalid("text is blank.", "Pass the message content as text.");
  }
  const tableCount = [...walkBlocks(blocks)].filter(({ type }) => type === "table").length;
  return [
    ...!edit && tableCount > 0 && tableCount <= MAX_TABLES ? [buildCardFormat(composition)] : [],
    buildPostFormat(composition, edit ?? { segments: [""] }),
    ...hasKeptContent || composition.imageKeys.size > 0 ? [] : [buildTextFormat(composition)],
  ].filter(({ payload }) => isWithinSizeLimit(payload));
}

/**
 * Returns the arguments of `plan.add` that send the first of `formats` which Feishu accepts. The next format is tried
 * only after a definite content rejection, so at most one message is delivered.
 */
export function withFallback<const Request>(
  formats: readonly MessageFormat[],
  buildRequest: (format: MessagePayload) => Request,
  context: Pick<BaseHandlerContext, "tip">,
): [request: Request, options: { fallback: { codes: unknown[]; attempts: { request: Request; tip?: string }[] } }] {
  const [first, ...attempts] = formats.map(({ payload, tip }) => ({ request: buildRequest(payload), tip }));
  if (!first) throw createTooLongError();
  if (first.tip) context.tip(first.tip);
  return [first.request, { fallback: { codes: CONTENT_REJECTION_CODES, attempts } }];
}
