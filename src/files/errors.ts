import { invalid, type ToolError } from "../core/errors.ts";
import { truncateText } from "../utils/text.ts";

/** The next step for a file that exceeds a limit. */
export const SPLIT_FILE_HINT = "Ask the user to split it into smaller files.";

/** Returns the subject of an error message about the file `fileName`. */
export const formatFileSubject = (fileName: string): string => `file "${truncateText(fileName)}"`;

/** Returns the error for a file whose content violates its format. */
export function createMalformedFileError(fileName: string, cause: string): ToolError {
  return invalid(
    `${formatFileSubject(fileName)} is malformed: ${truncateText(cause, 200)}`,
    "Ask the user to open the file and save a new copy.",
  );
}

export function createEncryptedFileError(fileName: string): ToolError {
  return invalid(`${formatFileSubject(fileName)} is encrypted.`, "Ask the user for a copy without a password.");
}
