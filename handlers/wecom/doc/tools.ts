import { invalid } from "../../../src/core/errors.ts";
import { loadForPreview, tryOptional } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context, Handler } from "../types.ts";

type InfoContext = Context<"wedoc.document.get">;

const readInfo = defineOperation("wecom_doc.read_info", async (docid: string, { call }: InfoContext) => {
  const { doc_base_info: info } = await call("wedoc.document.get", { body: { docid } });
  return { title: info?.doc_name, modifiedAt: info?.modify_time };
});

const readTitle = defineOperation(
  "wecom_doc.read_title",
  async (docid: string, context: InfoContext) => (await readInfo.run(docid, context)).title,
);

export const createDocument: Handler<"wecom_doc.create_document"> = (args, { plan }) => {
  const { title, type, admins, space_id, folder_id } = args;
  if (folder_id && !space_id) throw invalid("folder_id requires space_id.", "Pass both.");
  return plan.add("wedoc.document.create", {
    body: { doc_type: type, doc_name: title, admin_users: admins, spaceid: space_id, fatherid: folder_id ?? space_id },
  });
};

const restoreTitle = defineOperation("wecom_doc.restore_title", async (
  { docid, before, after }: { docid: string; before: string; after: string },
  { plan }: Context<"wedoc.document.get" | "wedoc.document.rename">,
) => {
  if (await plan.watch(readTitle, docid) !== after) return plan.skipUndo({ label: "title" });
  plan.lock(docid);
  plan.change([{ label: "title" }], after, before);
  plan.add("wedoc.document.rename", { body: { docid, new_name: before } });
});

export const renameDocument: Handler<"wecom_doc.rename_document"> = async (args, { plan }) => {
  const { document_id: docid, form_id: formid, title } = args;
  const before = docid && await tryOptional(plan.watch(readTitle, docid));
  plan.lock(docid ?? formid!);
  plan.add("wedoc.document.rename", { body: { docid, formid, new_name: title } });
  if (!docid || !before) return;
  plan.show("document_id", { id: docid, name: before });
  plan.change([{ label: "title" }], before, title);
  plan.undo(restoreTitle, { docid, before, after: title });
};

export const shareDocument: Handler<"wecom_doc.share_document"> = async ({ document_id: docid, form_id }, context) => {
  if (docid) {
    context.plan.show("document_id", {
      id: docid,
      name: await loadForPreview(async () => await readTitle.run(docid, context), context),
    });
  }
  return context.plan.add("wedoc.document.share", { body: { docid, formid: form_id } });
};

export const deleteDocument: Handler<"wecom_doc.delete_document"> = async (
  { document_id: docid, form_id },
  { plan },
) => {
  plan.lock(docid ?? form_id!);
  if (docid) plan.show("document_id", { id: docid, name: (await tryOptional(plan.watch(readInfo, docid)))?.title });
  return plan.add("wedoc.document.delete", { body: { docid, formid: form_id } });
};
