import { invalid } from "../../../src/core/errors.ts";
import { EXPORTABLE_TYPES, type ExportResult, runExport } from "../drive/export.ts";
import { createTextFile, fetchFile } from "../shared/files.ts";
import { resolveLink } from "../shared/links.ts";
import type { Context, Handler } from "../types.ts";
import { MAX_IMAGE_MEGABYTES } from "./compose.ts";
import { undoSend } from "./recall.ts";

type Recipient = Parameters<Handler<"im.send_file">>[0]["to"];

const MAX_FILE_MEGABYTES = 30;
/** Every other file is uploaded as `stream`, including audio and video, whose own types cannot be sent as a file. */
const FILE_TYPES = ["pdf", "doc", "xls", "ppt"] as const;

/** Appends the step that sends the upload `key`, which is a reference, as a message. */
function planAttachment(
  { to, kind, key }: { to: Recipient; kind: "file" | "image"; key: string },
  { plan, target }: Context<"im.v1.message.create" | "im.v1.message.get" | "im.v1.message.delete">,
): { message_id: string; chat_id: string } {
  // The first write is the upload, whose request does not identify the chat.
  target(to.id);
  const content = JSON.stringify({ [`${kind}_key`]: plan.requireField(key, "No message was sent.") });
  const { message_id, chat_id } = plan.add("im.v1.message.create", {
    query: { receive_id_type: to.type },
    body: { receive_id: to.id, msg_type: kind, content },
  });
  plan.undo(undoSend, message_id);
  return { message_id, chat_id };
}

export const sendFile: Handler<"im.send_file"> = async (
  { to, file: source, text, export_as, name: requestedName },
  context,
) => {
  if (export_as && !source) throw invalid("export_as does not apply to text.", "Omit it, or pass file.");
  // `fetchFile` downloads an export as this identity too.
  const reader = context.usePreferredIdentity();
  const exported: ExportResult = export_as
    ? await runExport({ file: await resolveLink(source!, EXPORTABLE_TYPES, reader), format: export_as }, reader)
    : { file: source };
  if (export_as && !exported.file) {
    context.tip("Nothing was posted yet. When the export finishes, pass its file reference as file.");
    return exported;
  }

  const file = exported.file
    ? await fetchFile(exported.file, MAX_FILE_MEGABYTES, context)
    : createTextFile(text!, requestedName);
  const extension = /\.\w+$/.exec(file.name)?.[0] ?? "";
  const name = !requestedName
    ? file.name
    : /\.[a-z]\w*$/i.test(requestedName)
    ? requestedName
    : requestedName + extension;
  const file_type = FILE_TYPES.find((type) => new RegExp(`\\.${type}x?$`, "i").test(name)) ?? "stream";
  context.plan.show("file", { label: "file_with_size", values: { name: file.name, size: file.size } });
  if (requestedName) context.plan.show("name", name);
  const { file_key: key } = context.plan.add("im.v1.file.create", { body: { file_type, file_name: name, file } });
  return { ...planAttachment({ to, kind: "file", key }, context), name };
};

export const sendImage: Handler<"im.send_image"> = async ({ to, file: reference }, context) => {
  const image = await fetchFile(reference, MAX_IMAGE_MEGABYTES, context);
  context.plan.show("file", { label: "file_with_size", values: { name: image.name, size: image.size } });
  const { image_key: key } = context.plan.add("im.v1.image.create", { body: { image_type: "message", image } });
  return planAttachment({ to, kind: "image", key }, context);
};
