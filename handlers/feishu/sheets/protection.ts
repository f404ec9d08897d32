import { mapBatches } from "../../../src/handler/batching.ts";
import { invalid, ToolError, upstream } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { truncateText } from "../../../src/utils/text.ts";
import { lookUpUserNames } from "../shared/names.ts";
import type { Api, Context, Handler } from "../types.ts";
import { formatDimension, toClampedDimension } from "./ranges.ts";
import { findSheet, getSpreadsheetToken } from "./sheet.ts";

type ProtectionContext = Context<"sheets.v2.protectedRange.batchGet">;
type Protection = NonNullable<Api["sheets.v2.protectedRange.batchGet"]["reply"]["protectedRanges"]>[number];

const BATCH_SIZE = 5;
const CHECK_ID_HINT = "Check its id with sheets.list_protections.";

const formatProtectedRange = ({ dimension }: Protection): string =>
  dimension?.startIndex ? formatDimension(dimension) : "the whole sheet";

const toMembers = (ids?: string[]): { memberType: string; memberId: string }[] | undefined =>
  ids?.map((memberId) => ({ memberType: "openId", memberId }));

async function requestProtections(
  spreadsheet_token: string,
  ids: string[],
  context: ProtectionContext,
): Promise<Protection[]> {
  const request = { path: { spreadsheet_token }, query: { protectIds: ids.join(), memberType: "openId" as const } };
  return (await context.call("sheets.v2.protectedRange.batchGet", request)).protectedRanges ?? [];
}

/**
 * Fetches the protections with `ids`. A failure only adds a tip: the API cannot describe a multi-range protection,
 * which can still be listed and deleted.
 */
async function fetchProtections(token: string, ids: string[], context: ProtectionContext): Promise<Protection[]> {
  const protections = await tryCall(requestProtections(token, ids, context));
  if (!(protections instanceof ToolError)) return protections;
  context.tip(`The editors of ${ids.join(", ")} could not be read: ${protections.message}`);
  return [];
}

const readProtection = defineOperation(
  "sheets.read_protection",
  async ({ token, id }: { token: string; id: string }, context: ProtectionContext) =>
    (await requestProtections(token, [id], context)).at(0),
);

const describeProtectedRange = ({ dimension }: Protection): PreviewValue =>
  dimension?.startIndex ? formatDimension(dimension) : { label: "whole_sheet" };

/** Shows and watches the protection that the next step changes or deletes. Returns it, if it can be read. */
async function watchProtection(
  token: string,
  id: string,
  context: ProtectionContext & Context<"contact.v3.user.batch">,
): Promise<Protection | undefined> {
  const { plan } = context;
  plan.lock(token, [id]);
  const [current] = await fetchProtections(token, [id], context);
  if (!current) return void plan.note("protection_unreadable");
  plan.expect(readProtection, { token, id }, current);
  plan.show("protection", [describeProtectedRange(current), ...current.lockInfo ? [current.lockInfo] : []]);
  const editorIds = current.editors?.users?.map(({ memberId }) => memberId) ?? [];
  const names = context.isPreviewed ? await lookUpUserNames(editorIds, context) : undefined;
  plan.show("current_editors", editorIds.map((id) => ({ id, name: names?.get(id) })));
  return current;
}

/** These endpoints report a failure as a successful response with an empty list. */
const checkProtectionResults = defineOperation(
  "sheets.check_protection_results",
  ({ results, verb }: { results?: unknown[]; verb: string }) => {
    if (!results?.length) throw upstream(`Feishu did not ${verb} the protection.`, CHECK_ID_HINT);
  },
);

/** Only a person who can edit the spreadsheet can be an editor of a protection. */
const checkAddedEditors = defineOperation(
  "sheets.check_added_editors",
  (
    { expectedCount, editors }: { expectedCount: number; editors?: { addEditors?: unknown[] } },
    context: ProtectionContext,
  ) => {
    const addedCount = editors ? editors.addEditors?.length ?? 0 : expectedCount;
    if (addedCount >= expectedCount) return;
    const message = `Feishu added only ${addedCount} of ${expectedCount} add_editors.`;
    context.partial(upstream(message, "Give them edit access with drive.share_file, then add them again."));
  },
);

export const listProtections: Handler<"sheets.list_protections"> = async ({ spreadsheet }, context) => {
  const spreadsheet_token = getSpreadsheetToken(spreadsheet);
  const { sheets = [] } = await context.call("sheets.v2.spreadsheet.metainfo", {
    path: { spreadsheet_token },
    query: { extFields: "protectedRange" },
  });
  const protections = sheets.flatMap(({ title, protectedRange }) =>
    (protectedRange ?? []).map((protection) => ({ ...protection, title }))
  );
  const ids = protections.flatMap(({ protectId }) => protectId ?? []);
  const details = await mapBatches(ids, BATCH_SIZE, (batch) => fetchProtections(spreadsheet_token, batch, context));
  const editorsById = new Map(details.map(({ protectId, editors }) => [protectId, editors?.users]));
  return protections.map((protection) => ({
    protection_id: protection.protectId,
    sheet: protection.title,
    range: formatProtectedRange(protection),
    note: protection.lockInfo,
    editors: editorsById.get(protection.protectId)?.map(({ memberId }) => memberId),
  }));
};

export const createProtection: Handler<"sheets.create_protection"> = (args, { plan }) => {
  const { sheet, range, editors, note } = args;
  const dimension = toClampedDimension(sheet, range);
  plan.lock(sheet.spreadsheet_token, []);
  const response = plan.add("sheets.v2.protectedRange.create", {
    path: sheet,
    query: { user_id_type: "open_id" },
    body: { addProtectedDimension: [{ dimension, users: editors, lockInfo: note }] },
  });
  const protection_id = plan.requireField(
    response.addProtectedDimension[0].protectId,
    "Check sheets.list_protections before retrying.",
  );
  return { protection_id, range: formatDimension(dimension) };
};

export const updateProtection: Handler<"sheets.update_protection"> = async (args, context) => {
  const { protection: protectId, range, add_editors, remove_editors, note: lockInfo } = args;
  const spreadsheet_token = getSpreadsheetToken(args.spreadsheet);
  const current = await watchProtection(spreadsheet_token, protectId, context);
  const names = [current?.sheetId, range?.sheet].flatMap((name) => name ?? []);
  if (range && names.length === 0) {
    throw invalid(`The sheet of protection ${truncateText(protectId)} could not be determined.`, CHECK_ID_HINT);
  }
  const dimension = range && toClampedDimension(await findSheet(spreadsheet_token, names, context), range);
  const editors = (add_editors ?? remove_editors) &&
    { addEditors: toMembers(add_editors), delEditors: toMembers(remove_editors) };
  const { plan } = context;
  if (current && dimension) {
    plan.change([{ label: "range" }], describeProtectedRange(current), formatDimension(dimension));
  }
  if (current && lockInfo !== undefined) plan.change([{ label: "note" }], current.lockInfo, lockInfo);
  const { replies } = plan.add("sheets.v2.protectedRange.batchUpdate", {
    path: { spreadsheet_token },
    body: { requests: [{ protectId, dimension, editors, lockInfo }] },
  });
  plan.compute(checkProtectionResults, { results: replies, verb: "change" });
  const newEditors = new Set(add_editors).difference(new Set(current?.editors?.users?.map(({ memberId }) => memberId)));
  plan.compute(checkAddedEditors, { expectedCount: newEditors.size, editors: replies[0].editors });
  return { protection_id: protectId };
};

export const deleteProtection: Handler<"sheets.delete_protection"> = async ({ spreadsheet, protection }, context) => {
  const spreadsheet_token = getSpreadsheetToken(spreadsheet);
  await watchProtection(spreadsheet_token, protection, context);
  const { delProtectIds } = context.plan.add("sheets.v2.protectedRange.batchDelete", {
    path: { spreadsheet_token },
    body: { protectIds: [protection] },
  });
  context.plan.compute(checkProtectionResults, { results: delProtectIds, verb: "delete" });
  return { protection_id: protection };
};
