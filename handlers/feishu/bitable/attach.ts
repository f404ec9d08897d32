import { invalid } from "../../../src/core/errors.ts";
import { isImage, openUpload, planUpload } from "../shared/uploads.ts";
import type { Handler } from "../types.ts";
import { parseCell } from "./cells.ts";
import { getRowName, joinValues } from "./row_preview.ts";
import { planUpdates, requireRows } from "./row_writes.ts";
import { findField, getTablePath, loadTable } from "./schema.ts";
import { captureCells } from "./snapshots.ts";

export const addAttachment: Handler<"bitable.add_attachment"> = async (args, context) => {
  const { plan } = context;
  const { record_id: id } = args;
  const table = await loadTable(getTablePath(args), context);
  const field = findField(args.field, table);
  if (field.kind !== "attachment") {
    throw invalid(`field "${field.name}" is not an attachment field.`, "Find one with bitable.list_fields.");
  }
  const currentRows = await requireRows([id], table, context);
  const row = currentRows.get(id)!;
  const { entries } = parseCell(row, field);

  const file = await openUpload(args.file, context);
  const rowSubject = { id, name: getRowName(row, table, context) };
  const fileNames = entries.map(({ label }) => label ?? { label: "unnamed_file" });
  plan.show("record_id", rowSubject);
  plan.show("field", field.name);
  plan.show("file", file.name);
  plan.change([rowSubject, field.name], joinValues(fileNames), joinValues([...fileNames, file.name]));

  const parent_type = isImage(file) ? "bitable_image" : "bitable_file";
  context.target(table.path.app_token);
  const fields = { file_name: file.name, parent_type, parent_node: table.path.app_token } as const;
  const upload = planUpload({ kind: "media", file, fields }, context);
  const token = `${plan.requireField(upload, "The record is unchanged. Retry the call.")}`;
  // An update replaces the whole cell, so the existing files are sent again.
  const files = [...entries.map(({ key }) => key), token].map((file_token) => ({ file_token }));
  const after = captureCells({ fields: { [field.name]: files } }, [field]);
  planUpdates([{ id, before: captureCells(row, [field]), after }], currentRows, table, context);
  return { name: file.name, file: `media:${token}` };
};
