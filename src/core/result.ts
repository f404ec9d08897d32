import type { Identity, Language, Risk } from "../declaration/tools.ts";
import type { UnknownRecord } from "../utils/json.ts";
import type { ErrorInfo } from "../declaration/errors.ts";

/** What one tool call will do, in the user's language, with secrets redacted. */
export interface WritePreview {
  /** The tool's dotted name. */
  tool: string;
  /** The tool's risk. */
  risk: Risk;
  /** The action, such as "Send a message". */
  action: string;
  /** The targets, recipients, grants and outgoing content. */
  details: PreviewDetail[];
  /** The changes to existing content, or a sample of them. `notes` then states the total. */
  changes: { subject: string; before: string; after: string }[];
  /** Totals, side effects and warnings, as sentences. */
  notes: string[];
  /** Who the write acts as, its risk, and what an undo restores. */
  terms: PreviewDetail[];
  /** Whether `undo_write` can reverse it. */
  isUndoable: boolean;
}

/** One labelled entry of a preview. */
export interface PreviewDetail {
  /** The translated label. */
  label: string;
  /** One value, or one for each item of a list. A value may contain line breaks. */
  values: string[];
  /** Set if the value is Markdown source that the platform displays formatted. */
  format?: "markdown";
}

/** The approval prompt for a write, with secrets redacted. */
export interface ApprovalQuestion {
  /** The tool's dotted name. */
  tool: string;
  /** The tool's risk. For a batch or an undo, the highest risk among `previews`. */
  risk: Risk;
  /** The identity that the write would act as. */
  identity: Identity;
  /** The full prompt, as plain text. */
  message: string;
  /** The language of `message` and `previews`. */
  language: Language;
  /** The prompt's first line, which names the platform. */
  heading: string;
  /** The same content as `message`, for a UI: one preview for each planned call. */
  previews: WritePreview[];
}

/** An image for the model to see. */
export interface ResultImage {
  /** The type, from the image's content. */
  mimeType: "image/png" | "image/jpeg" | "image/gif" | "image/webp";
  /** The bytes, as base64. */
  data: string;
}

/** The completion state of a call. */
export type ResultState = "done" | "partial" | "pending" | "waiting" | "error";

/** The result of a call. A failure is also returned as a result, and is never thrown. */
export interface ToolResult<Data = UnknownRecord> {
  /** `pending` means that a platform job is still running; `waiting` means that user approval is required. */
  state: ResultState;
  /** For the model: one line of JSON, with the data, the error or both. */
  summary: string;
  /** Next steps, warnings, and notices of omitted data. */
  tips: string[];
  /** The data in the summary. */
  data?: Data;
  /** Set when the call failed, or when a write only partly succeeded. */
  error?: ErrorInfo;
  /** For the model, as an image part. It is never in `summary` or `data`. */
  image?: ResultImage;
  /** For a UI only. */
  detail?: unknown;
  /** Set if `state` is `waiting`. Show `question` to the user, then repeat the call with `ticket` in `answer`. */
  approval?: { question: ApprovalQuestion; ticket: string };
}
