/**
 * Parses the Markdown of a message, resolves its mentions, and plans the upload of its images.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { parseMarkdown, type Root } from "../../../src/markdown/parse.ts";
import { formatProductTip } from "../../../src/markdown/products.ts";
import { fetchFile, type FileContext } from "../shared/files.ts";
import { resolveImagePath } from "../shared/paths.ts";
import type { Context } from "../types.ts";
import { type Audience, findMentions, type MentionContext, type Mentions } from "./mentions.ts";
import { listInlineLeaves } from "./tree_walk.ts";

type ImageContext = FileContext & Context<"im.v1.image.create">;
export type ComposeContext = MentionContext & ImageContext;

/** The parsed texts of one message. */
export interface Composition {
  trees: Root[];
  /** A reference to the key of each uploaded image, by its Markdown destination. */
  imageKeys: ReadonlyMap<string, string>;
  report: Mentions["report"];
}

export const MAX_IMAGE_MEGABYTES = 10;
const MAX_IMAGES = 10;
/** An image at a URL is not downloaded, because quoted text must not cause a request. */
const FILE_REFERENCE = /^(?:message|media|export):/;

async function planImageUploads(
  trees: readonly Root[],
  { getId }: Audience,
  context: ImageContext,
): Promise<Map<string, string>> {
  const urls = listInlineLeaves(trees.flatMap(({ children }) => children), { includeLinks: true })
    .flatMap((node) => node.type === "image" ? node.url : []);
  const references = new Map(urls.flatMap((url) => {
    const reference = FILE_REFERENCE.test(url) ? url : context.fileSystem && resolveImagePath(url);
    return reference ? [[url, reference] as const] : [];
  }));
  if (references.size > MAX_IMAGES) {
    throw invalid(`text has ${references.size} images, but the limit is ${MAX_IMAGES}.`, "Send several messages.");
  }
  // The first write is an upload, whose request does not identify the chat.
  if (references.size > 0) context.target(await getId());
  const { plan } = context;
  const keys = new Map<string, string>();
  const labels = [];
  for (const [url, reference] of references) {
    const image = await fetchFile(reference, MAX_IMAGE_MEGABYTES, context);
    labels.push({ label: "file_with_size", values: { name: image.name, size: image.size } });
    const { image_key: key } = plan.add("im.v1.image.create", { body: { image_type: "message", image } });
    keys.set(url, `${plan.requireField(key, "No message was sent.")}`);
  }
  if (keys.size === 0) return keys;
  plan.show("images", labels);
  plan.actAs("tenant");
  if (context.identity === "user") context.tip("Sent as the bot, because only the bot can upload an image.");
  return keys;
}

export async function composeTexts(
  texts: readonly string[],
  audience: Audience,
  context: ComposeContext,
): Promise<Composition> {
  const { delimit, report } = await findMentions(texts, audience, context);
  const trees = texts.map((text) => parseMarkdown(delimit(text)));
  const products = trees.flatMap(({ products }) => products);
  if (products.length > 0) context.tip(formatProductTip(products));
  return { trees, imageKeys: await planImageUploads(trees, audience, context), report };
}
