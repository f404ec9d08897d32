import { invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";

/** Returns `url`, the target of a button or a menu item. Throws if it is not an HTTP or HTTPS URL. */
export function validateWebUrl(url: string): string {
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url;
  throw invalid(`"${truncateText(url)}" is not an HTTP(S) URL.`, "Pass a url that starts with https://.");
}
