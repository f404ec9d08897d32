import { createErrorFactory, notFound, upstream } from "../../../src/core/errors.ts";
import type { Api, Handler } from "../types.ts";

type MetaType = Api["drive.v1.meta.batchQuery"]["request"]["body"]["request_docs"][number]["doc_type"];

const META_ERROR_CODES = { forbidden: 970003, missing: 970005 };
const createNotSharedError = createErrorFactory("authorization", "document_not_shared");

export const listFiles: Handler<"drive.list_files"> = ({ folder }, context) => {
  if (!folder && context.identity === "tenant") {
    context.tip(
      "This is the app's own drive, not the user's. For the user's files, pass the link of a folder shared with the app.",
    );
  }
  return context.pages("drive.v1.file.list", { query: { folder_token: folder } });
};

export const getFileInfo: Handler<"drive.get_file_info"> = async ({ file }, context) => {
  const body = { request_docs: [{ doc_token: file.token, doc_type: file.type as MetaType }], with_url: true };
  const { metas, failed_list } = await context.call("drive.v1.meta.batchQuery", { body });
  const meta = metas?.[0];
  const code = failed_list?.[0]?.code;
  if (meta) {
    return {
      title: meta.title,
      type: meta.doc_type,
      token: meta.doc_token,
      url: meta.url,
      security_label: meta.sec_label_name,
      owner: meta.owner_id,
      created_at: meta.create_time,
      edited_by: meta.latest_modify_user,
      edited_at: meta.latest_modify_time,
    };
  }
  if (code === META_ERROR_CODES.missing) throw notFound(`There is no file ${file.token}.`, "Check the link.");
  if (code !== META_ERROR_CODES.forbidden) {
    throw upstream(`Feishu returned no metadata for file ${file.token} (code ${code}).`, "Check the link.");
  }
  const caller = context.identity === "tenant" ? "the app" : "this user";
  throw createNotSharedError(
    `The file is not shared with ${caller}.`,
    "Ask its owner to share it. More scopes will not help.",
  );
};
