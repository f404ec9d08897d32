/**
 * Changes a file's sharing settings and its owner.
 * @module
 */
import { invalid } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { lookUpUserNames } from "../shared/names.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import type { Api, Context, Handler } from "../types.ts";
import { type DriveEntry, fetchMetadata, type MetadataContext } from "./metadata.ts";

type PatchApi = Api["drive.v2.permissionPublic.patch"];
type DocumentType = PatchApi["request"]["query"]["type"];
type SettingsContext = Context<"drive.v2.permissionPublic.get" | "drive.v2.permissionPublic.patch">;
type SettingName = keyof typeof SETTING_FIELDS;
/** API codes, by parameter name. */
type Settings = Partial<Record<SettingName, string>>;

interface SettingsChange extends DriveEntry {
  before?: Settings;
  after: Settings;
}

const SETTING_FIELDS = {
  link: "link_share_entity",
  outsiders: "external_access_entity",
  comment_needs: "comment_entity",
  copy_needs: "copy_entity",
  download_needs: "security_entity",
  share_needs: "manage_collaborator_entity",
} as const;

/** The API code of each value of each setting. */
const SHARING_CODES: Record<SettingName, Record<string, string>> = {
  link: {
    off: "closed",
    company_view: "tenant_readable",
    company_edit: "tenant_editable",
    partners_view: "partner_tenant_readable",
    partners_edit: "partner_tenant_editable",
    anyone_view: "anyone_readable",
    anyone_edit: "anyone_editable",
  },
  outsiders: { allowed: "open", partners_only: "allow_share_partner_tenant", forbidden: "closed" },
  comment_needs: { view: "anyone_can_view", edit: "anyone_can_edit" },
  copy_needs: { view: "anyone_can_view", edit: "anyone_can_edit", manage: "only_full_access" },
  download_needs: { view: "anyone_can_view", edit: "anyone_can_edit", manage: "only_full_access" },
  share_needs: { view: "collaborator_can_view", edit: "collaborator_can_edit", manage: "collaborator_full_access" },
};

const listNames = (settings: Settings): SettingName[] => Object.keys(settings) as SettingName[];
const selectSettings = (settings: Settings, names: SettingName[]): Settings =>
  Object.fromEntries(names.map((name) => [name, settings[name]]));

function describeCode(name: SettingName, code?: string): PreviewValue {
  if (!code) return { label: "unknown_value" };
  const word = Object.entries(SHARING_CODES[name]).find(([, candidate]) => candidate === code)?.[0];
  return word ? { label: `${name}=${word}` } : code;
}

const readSettings = defineOperation(
  "drive.read_settings",
  async (
    { token, type, names }: DriveEntry & { names: SettingName[] },
    { call }: SettingsContext,
  ): Promise<Settings> => {
    const request = { path: { token }, query: { type: type as DocumentType } };
    const { permission_public: settings } = await call("drive.v2.permissionPublic.get", request);
    return Object.fromEntries(names.map((name) => [name, settings?.[SETTING_FIELDS[name]]]));
  },
);

function addSettingsStep({ token, type, before, after }: SettingsChange, { plan }: SettingsContext): PatchApi["reply"] {
  const names = listNames(after);
  plan.lock(`permissions:${token}`, names);
  plan.hide(...names);
  for (const name of names) {
    plan.change([{ label: name }], describeCode(name, before?.[name]), describeCode(name, after[name]));
  }
  return plan.add("drive.v2.permissionPublic.patch", {
    path: { token },
    query: { type: type as DocumentType },
    body: Object.fromEntries(names.map((name) => [SETTING_FIELDS[name], after[name]])),
  }, { verifyEcho: true });
}

const restoreSettings = defineOperation(
  "drive.restore_settings",
  async ({ token, type, before, after }: Required<SettingsChange>, context: SettingsContext) => {
    const current = await context.plan.watch(readSettings, { token, type, names: listNames(after) });
    const names = listNames(after).filter((name) => current[name] !== before[name]);
    const restorableNames = names.filter((name) => before[name] && current[name] === after[name]);
    for (const name of names) if (!restorableNames.includes(name)) context.plan.skipUndo({ label: name });
    if (restorableNames.length === 0) return;
    addSettingsStep({ token, type, before: current, after: selectSettings(before, restorableNames) }, context);
  },
);

const completeSettings = defineOperation(
  "drive.complete_settings",
  ({ response, after }: { response: PatchApi["reply"]; after: Settings }): PatchApi["reply"] => ({
    permission_public: {
      ...Object.fromEntries(listNames(after).map((name) => [SETTING_FIELDS[name], after[name]])),
      ...response.permission_public,
    },
  }),
);

export const updateSharing: Handler<"drive.update_sharing"> = async ({ file: { token, type }, ...after }, context) => {
  // A link setting for anyone has no effect unless external access is open.
  const isPublicLink = after.link?.startsWith("anyone_");
  const names = listNames(isPublicLink ? { ...after, outsiders: after.outsiders } : after);
  const before = await readIfPermitted(context.plan.watch(readSettings, { token, type, names }));
  const externalAccess = after.outsiders ?? before?.outsiders;
  if (isPublicLink && externalAccess && externalAccess !== SHARING_CODES.outsiders.allowed) {
    throw invalid(
      "link cannot open the file to anyone unless outsiders is allowed.",
      'Pass outsiders: "allowed" too, if the user wants it shared outside the company.',
    );
  }
  const response = addSettingsStep({ token, type, before, after }, context);
  if (before) context.plan.undo(restoreSettings, { token, type, before, after });
  else context.tip("The previous settings could not be read, so undo_write cannot reverse this write.");
  // The response omits a setting that already had the requested value.
  return context.plan.compute(completeSettings, { response, after });
};

const readOwner = defineOperation(
  "drive.read_owner",
  async (entry: DriveEntry, context: MetadataContext) => (await fetchMetadata(entry, context))?.owner_id,
);

export const transferOwner: Handler<"drive.transfer_owner"> = async (args, context) => {
  const { file: { token, type }, to, remove_old_owner, stay_in_place: stay_put } = args;
  const { plan } = context;
  const owner = await readIfPermitted(plan.watch(readOwner, { token, type }));
  const names = context.isPreviewed ? await lookUpUserNames([owner ?? "", to], context) : undefined;
  const describeUser = (id?: string): PreviewValue => id ? { id, name: names?.get(id) } : { label: "unknown_value" };
  plan.lock(`permissions:${token}`);
  plan.change([{ label: "owner" }], describeUser(owner), describeUser(to));
  if (!remove_old_owner) plan.note("old_owner_keeps_access");
  if (!stay_put) plan.note("moves_to_new_owner");
  return plan.add("drive.v1.permissionMember.transferOwner", {
    path: { token },
    query: { type: type as DocumentType, remove_old_owner, stay_put },
    body: { member_type: "openid", member_id: to },
  });
};
