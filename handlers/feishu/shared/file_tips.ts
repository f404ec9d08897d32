import type { BaseHandlerContext } from "../../../src/handler/context.ts";

export type TipContext = Pick<BaseHandlerContext, "availableTools" | "isWrite" | "tip">;

const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;

export const getFileKind = (name = ""): "image" | "file" => IMAGE_NAME.test(name) ? "image" : "file";

/** Names the tool that opens a file reference of `kind` in a read's result, if the caller may use that tool. */
export function addFileReaderTip(kind: "image" | "file", context: TipContext): void {
  const tool = kind === "image" ? "drive.view_image" : "drive.read_text_file";
  if (context.isWrite || !context.availableTools.callable.has(tool)) return;
  context.tip(`To ${kind === "image" ? "see an image" : "read a file"}, pass its reference to ${tool}.`);
}
