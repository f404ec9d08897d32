/**
 * Validates new content and fetches its images, so that invalid content fails before the first write.
 * @module
 */
import { invalid, tooLarge, ToolError } from "../../../src/core/errors.ts";
import { prefixError, tryCall } from "../../../src/handler/error_capture.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { fetchFile, type FileContext } from "../shared/files.ts";
import type { PeopleContext } from "../shared/people.ts";
import { createNode, hasEmbed, type Node, walkNodes } from "./blocks.ts";
import { createLinkStyle, createTextRun } from "./markdown/parse_text.ts";
import { resolveMentions } from "./mentions.ts";

export const MAX_FILE_MEGABYTES = 20;
const MAX_IMAGES = 100;
const MAX_TOTAL_MEGABYTES = 60;
/** The most blocks that can be read back for an edit. */
const MAX_BLOCKS = 50_000;

/** Image files by file reference. */
export type ImageFiles = ReadonlyMap<string, File>;

function convertToLink(image: Node, url: string): void {
  const link = createTextRun(image.data.caption?.content ?? url, createLinkStyle(url));
  Object.assign(image, createNode("text", { elements: [link] }), { source: undefined });
}

/** Like `fetchContentImages`, and also converts `@name` to a mention in place. */
export async function prepareContent(
  nodes: readonly Node[],
  context: FileContext & PeopleContext,
): Promise<ImageFiles> {
  const images = await fetchContentImages(nodes, context);
  await resolveMentions([...walkNodes(nodes)], context);
  return images;
}

/** Validates `nodes`, and returns their image files. An image that policy forbids fetching becomes a link in place. */
export async function fetchContentImages(nodes: readonly Node[], context: FileContext): Promise<ImageFiles> {
  const allNodes = [...walkNodes(nodes)];
  const embed = allNodes.find(hasEmbed);
  const imageNodes = allNodes.filter(({ source }) => source);
  if (embed) {
    throw invalid(
      `The placeholder block:${embed.id ?? ""} cannot be moved, copied or changed, nor can the block that contains it.`,
      "Nothing was written. Keep it exactly as read, and edit text in or next to it with docx.replace_text.",
    );
  }
  if (allNodes.length > MAX_BLOCKS) {
    throw tooLarge(
      `markdown has ${allNodes.length} blocks, more than ${MAX_BLOCKS}.`,
      "Split it into several documents.",
    );
  }
  if (imageNodes.length > MAX_IMAGES) {
    throw tooLarge(
      `markdown has ${imageNodes.length} images, more than ${MAX_IMAGES}.`,
      "Append them in several calls.",
    );
  }

  const images = new Map<string, File>();
  let totalBytes = 0;
  for (const [source, sourceNodes] of Map.groupBy(imageNodes, ({ source }) => source!)) {
    const file = await tryCall(fetchFile(source, MAX_FILE_MEGABYTES, context));
    if (!(file instanceof ToolError)) {
      images.set(source, file);
      if ((totalBytes += file.size) <= MAX_TOTAL_MEGABYTES * 2 ** 20) continue;
      throw tooLarge(
        `The images in markdown exceed ${MAX_TOTAL_MEGABYTES} MB in total.`,
        "Append them in several calls.",
      );
    }
    if (file.info.subtype !== "host_not_allowed") throw prefixError(`Cannot fetch image ${truncateText(source)}`, file);
    sourceNodes.forEach((image) => convertToLink(image, source));
    context.tip(`An image was converted to a link. ${file.message} ${file.info.hint}`);
  }
  return images;
}
