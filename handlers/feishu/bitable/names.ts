import { invalid } from "../../../src/core/errors.ts";
import { truncateText } from "../../../src/utils/text.ts";

export const INVALID_NAME_CHARACTERS = /[/\\?*:[\]]/g;
export const MAX_NAME_LENGTH = 100;

/** Throws unless the API accepts `name` for a table, or for a renamed or copied Base. */
export function checkName(resourceType: "Base" | "Table", name: string): void {
  const subject = `${resourceType} name "${truncateText(name)}"`;
  if (name.search(INVALID_NAME_CHARACTERS) >= 0) {
    throw invalid(`${subject} contains an invalid character.`, "Remove / \\ ? * : [ and ].");
  }
  if ([...name].length > MAX_NAME_LENGTH) {
    throw invalid(`${subject} exceeds ${MAX_NAME_LENGTH} characters.`, "Shorten it.");
  }
}
