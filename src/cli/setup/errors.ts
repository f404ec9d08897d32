import { type LocalizedText, selectText } from "../language.ts";
import { EXIT_CODES } from "../invocation.ts";

/** An expected failure of a setup step. `text` names the cause and the next step. */
export class SetupError extends Error {
  readonly text: LocalizedText;
  readonly exitCode: number;
  override name = "SetupError";

  constructor(text: LocalizedText, exitCode: number = EXIT_CODES.failed) {
    super(selectText(text, "en"));
    this.text = text;
    this.exitCode = exitCode;
  }
}

export const createUsageError = (text: LocalizedText): SetupError => new SetupError(text, EXIT_CODES.usage);
