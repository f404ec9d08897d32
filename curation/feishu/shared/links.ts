import { coded, type Param } from "../../../src/declaration/mod.ts";

/** The file types of a link. With `wiki`, a wiki link resolves to the node; otherwise to the node's content. */
export type FileType = "docx" | "doc" | "sheet" | "bitable" | "slides" | "mindnote" | "file" | "folder" | "wiki";

/** The endpoints that resolve a link. A handler that uses `resolveLink` lists them under `lookups`. */
export const LINK_LOOKUPS: readonly string[] = ["wiki.v2.space.getNode", "drive.v1.meta.batchQuery"];

/** The endpoints that `buildFileUrl` calls. */
export const URL_LOOKUPS: readonly string[] = ["tenant.v2.tenant.query"];

/** Declaration fields for a tool that creates a file and passes it to `grantRequesterAccess`. */
export const REQUESTER_ACCESS: { lookups: readonly string[]; lowerRisk: string } = {
  lookups: [...URL_LOOKUPS, "drive.v1.permissionMember.create", "authen.v1.userInfo.get", "contact.v3.user.batch"],
  lowerRisk: "It shares only what it has just created, and only with the person who asked for it.",
};

/** A link or token of one type. Resolves to the token. */
export const token = (type: FileType | "minutes", description = "Link or token."): Param =>
  coded({ name: "token", yields: "string", lookups: LINK_LOOKUPS, options: [type] }, description);

/** A link or token of one of `types`. Resolves to the token, the type, and the link's table, view and sheet. */
export function link(types: readonly FileType[], description = "Link or token."): Param {
  const yields = "{ token: string; type: string; table?: string; view?: string; sheet?: string }";
  return coded({ name: "link", yields, lookups: LINK_LOOKUPS, options: types }, description);
}

/** All drive file types. */
export const ANY_FILE: readonly FileType[] = [
  "docx",
  "doc",
  "sheet",
  "bitable",
  "slides",
  "mindnote",
  "file",
  "folder",
];
