/**
 * The tools that show a file's content to the model.
 * @module
 */
import { convertFile } from "../../../src/files/convert.ts";
import type { ConvertedFile } from "../../../src/files/document.ts";
import { inspectImage } from "../../../src/files/image.ts";
import { fetchFile } from "../shared/files.ts";
import type { Handler } from "../types.ts";

const MAX_FILE_MEGABYTES = 30;

export const readTextFile: Handler<"drive.read_text_file"> = async ({ file: reference, raw }, context) => {
  // A first page is always downloaded, so it is current and its access is checked. `now` identifies its later pages.
  const cacheKey = JSON.stringify(["file text", context.caller.id, reference, raw, context.now]);
  let content = context.isContinuation ? context.cache.get<ConvertedFile & { name: string }>(cacheKey) : undefined;
  if (!content) {
    const file = await fetchFile(reference, MAX_FILE_MEGABYTES, context);
    const imageHint = context.availableTools.callable.has("drive.view_image")
      ? "It is an image. Use drive.view_image."
      : "It is an image, and no enabled tool shows images. Ask the user to describe it.";
    const converted = await convertFile(file, { isRaw: raw, imageHint, canContinue: () => context.wait(0) });
    content = { name: file.name, ...converted };
    if (JSON.stringify(content).length > context.budget / 2) context.cache.set(cacheKey, content);
  }
  content.warnings.forEach((warning) => context.tip(warning));
  return { name: content.name, text: content.text };
};

export const viewImage: Handler<"drive.view_image"> = async ({ file: reference }, context) => {
  const file = await fetchFile(reference, MAX_FILE_MEGABYTES, context);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { mimeType, width, height } = inspectImage(bytes, file.name);
  context.attachImage({ mimeType, data: bytes.toBase64() });
  return { name: file.name, type: mimeType, width, height, bytes: bytes.length };
};
