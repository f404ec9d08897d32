import { buildFileUrl } from "../../shared/urls.ts";
import type { Handler } from "../../types.ts";
import { fetchDocumentMetadata } from "../tree.ts";
import { reserveSaveTime } from "./deferral.ts";
import { PathAllocator } from "./layout.ts";
import { planPages, resolveDirectory } from "./pages.ts";

export const downloadDocument: Handler<"docx.download_document"> = async (args, callContext) => {
  const context = reserveSaveTime(callContext);
  const { document: token } = args;
  const directory = await resolveDirectory(args.directory, context);
  const { title = "", revision } = await fetchDocumentMetadata(token, context);
  const { path } = new PathAllocator().allocatePath("", title, token);
  const url = await buildFileUrl({ type: "docx", token }, context);
  const page = { token, title, url, path, version: String(revision) };
  return { ...await planPages({ pages: [page], directory }, context), path: `${directory}/${path}` };
};
