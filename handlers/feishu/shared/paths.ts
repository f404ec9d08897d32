/**
 * Tells a local path from a token or a link. The decision depends only on the text, and never on what is on the disk.
 * @module
 */

/** `/a`, `./a`, `../a`, `~/a`, `C:\a`, `\\host\a` or `file:///a`. */
const EXPLICIT_PATH = /^(?:(?:\.{1,2}|~|[a-z]:)?\\|(?:\.{1,2}|~|[a-z]:|file:)\/|\/(?!\/))/i;
/** A reference or a URL, also inside a sentence, or a link without its scheme. */
const LINK =
  /^(?:\/\/|www\.|[a-z]{2,}:(?! ))|:\/\/|\b(?:feishu\.cn|larksuite\.com|larkoffice\.com)\/|\.[a-z]+(?::\d+)?\/(?:file|wiki)\/\w+(?:$|[?#])/i;
const IMAGE_EXTENSION = /\.(?:png|jpe?g|gif|webp|bmp|tiff?|ico|heic|svg)$/i;

/** Whether `reference` is a local path. A name without an extension or a separator is not, so it needs `./`. */
export function isLocalPath(reference: string): boolean {
  const text = reference.replace(/^(["'])(.*)\1$/, "$2");
  return EXPLICIT_PATH.test(text) || (!LINK.test(text) && /[\\/]|\.[a-z\d]+$/i.test(text));
}

function decodeDestination(url: string): string {
  try {
    return /^file:/i.test(url) ? url : decodeURIComponent(url);
  } catch {
    // The percent sign is literal, as in `100%.png`.
    return url;
  }
}

/**
 * Returns the path of a Markdown image with the destination `url`, or undefined if it is not a local image. Other file
 * types are never read, because the Markdown may be quoted text. A relative path starts from `markdownPath`, if given.
 */
export function resolveImagePath(url: string, markdownPath?: string): string | undefined {
  if (!isLocalPath(url) || !IMAGE_EXTENSION.test(url)) return;
  const path = decodeDestination(url);
  if (/^(?:[\\/]|(?:~|[a-z]:|file:)[\\/])/i.test(path)) return path;
  return `${markdownPath?.replace(/[^\\/]*$/, "") ?? "./"}${path}`;
}
