import type { Context } from "../types.ts";
import type { FileType } from "./file_types.ts";
import { findRequester } from "./me.ts";
import { lookUpUserNames } from "./names.ts";
import { buildFileUrl } from "./urls.ts";

export type RequesterAccessContext = Context<
  "tenant.v2.tenant.query" | "drive.v1.permissionMember.create" | "authen.v1.userInfo.get" | "contact.v3.user.batch"
>;

/**
 * Returns the URL of a file that the latest step creates; `file.token` is a reference. If the app creates it, also plans
 * a grant of `full_access` to the requester, because only the app could open it otherwise.
 */
export async function grantRequesterAccess(
  file: { type: Exclude<FileType, "minutes">; token: string },
  context: RequesterAccessContext,
): Promise<{ url: string; shared_with?: string }> {
  const { plan } = context;
  const url = await buildFileUrl(file, context);
  plan.reportProgress({ token: file.token, url });
  if (context.identity === "user") return { url };
  const requester = await findRequester(context);
  if (!requester) {
    context.tip("The app owns this file, and other users may not have access yet. Share it with drive.share_file.");
    return { url };
  }
  const names = context.isPreviewed ? await lookUpUserNames([requester], context) : undefined;
  plan.show("requester_access", { id: requester, name: names?.get(requester) });
  const grant = plan.add("drive.v1.permissionMember.create", {
    path: { token: file.token },
    query: { type: file.type },
    body: { member_type: "openid", member_id: requester, perm: "full_access" },
  }, { optional: "The file was not shared with the requester" });
  return { url, shared_with: plan.ifApplied(grant, requester) };
}
