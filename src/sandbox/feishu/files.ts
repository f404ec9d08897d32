import { type Api, type ApiCall, APP_ID, BOT_OPEN_ID, serializeUserIds, throwApiError } from "./api.ts";
import { DEMO_USER_ID, TENANT_DOMAIN } from "./people.ts";

/** A collaborator's permission on a file. */
export type Role = "view" | "edit" | "full_access";

/** Collaborator roles, in ascending order of privilege. */
export const ROLES: readonly Role[] = ["view", "edit", "full_access"];

/** The reference does not state how long indexing takes. */
const INDEXING_DELAY_MS = 30_000;
const MAX_METADATA_REQUESTS = 200;

/** Each file type's token prefix, URL path and error codes. */
const FILE_TYPES = {
  docx: { prefix: "doxcn", path: "docx", notFound: 1770002, forbidden: 1770032 },
  sheet: { prefix: "shtcn", path: "sheets", notFound: 1310214, forbidden: 1310213 },
  bitable: { prefix: "bascn", path: "base", notFound: 1254040, forbidden: 91403 },
  file: { prefix: "boxcn", path: "file", notFound: 1061003, forbidden: 1061004 },
  folder: { prefix: "fldcn", path: "drive/folder", notFound: 1061003, forbidden: 1061004 },
};

/** A drive file's metadata. The file type's domain stores the content under the same token. */
export interface DriveFile {
  /** The file id, which is the last segment of `url`. */
  token: string;
  /** The file type. `bitable` is a Base, and `file` is an uploaded file. */
  type: "docx" | "sheet" | "bitable" | "file" | "folder";
  /** The display name, which search matches. */
  title: string;
  /** The link on the tenant's domain. */
  url: string;
  /** The owner's open_id or app id. The owner has every permission. */
  owner: string;
  /** The collaborators' roles, by open_id, chat id or app id. */
  members: Map<string, Role>;
  /** The parent folder's token. If undefined, the file is in the wiki or in its owner's root folder. */
  folder?: string;
  /** The wiki node token, if the file is in the wiki. */
  wiki?: string;
  /** The node token of the parent page. If undefined, a wiki page is at the top of the space. */
  wikiParent?: string;
  /** The creation time in Unix ms. */
  createdAt: number;
  /** The time in Unix ms from which search finds the file. */
  searchableAt: number;
  /** The time of the latest edit in Unix ms. It is undefined until the first edit. */
  modifiedAt?: number;
}

/** The metadata of the drive's and the wiki's files. */
export interface Files {
  /** The files and folders, by token. */
  all: Map<string, DriveFile>;
  /**
   * Adds a file that only `owner` can open. Without `owner`, the demo user owns it and the app can edit it. A file with
   * an `owner` and no `token`, as the API creates one, is searchable after 30 seconds.
   */
  add(
    file: Pick<DriveFile, "type" | "title"> & Partial<Pick<DriveFile, "token" | "owner" | "folder" | "wiki">>,
  ): DriveFile;
}

/** {@link Files}, with the access check that the routes use. */
export interface FileStore extends Files {
  /**
   * Returns the file if the caller has at least `role`. Otherwise throws one of `codes`, by default the type's.
   * Requiring the `edit` role on a document of a given `type` counts as an edit of its content.
   */
  openFile(
    token: string,
    call: Pick<ApiCall, "actor">,
    requirement: { type?: DriveFile["type"]; role: Role; codes?: { notFound: number; forbidden: number } },
  ): DriveFile;
}

export function hasRole({ owner, members }: DriveFile, actor: string, role: Role): boolean {
  return owner === actor || ROLES.indexOf(members.get(actor)!) >= ROLES.indexOf(role);
}

export function serveFiles(api: Api): FileStore {
  const all = new Map<string, DriveFile>();
  const files: FileStore = {
    all,
    add({ type, token: fixedToken, owner, ...rest }) {
      const token = fixedToken ?? api.generateId(FILE_TYPES[type].prefix);
      const createdAt = api.now();
      const searchableAt = owner && !fixedToken ? createdAt + INDEXING_DELAY_MS : 0;
      const members = new Map<string, Role>(owner ? [] : [[APP_ID, "edit"]]);
      const url = `https://${TENANT_DOMAIN}/${FILE_TYPES[type].path}/${token}`;
      all.set(token, { ...rest, type, token, url, owner: owner ?? DEMO_USER_ID, members, createdAt, searchableAt });
      return all.get(token)!;
    },
    openFile(token, { actor }, { type, role, codes = FILE_TYPES[type ?? "file"] }) {
      const file = all.get(token);
      if (!file || (type ?? file.type) !== file.type) throwApiError(codes.notFound, "not found", 404);
      if (!hasRole(file, actor, role)) throwApiError(codes.forbidden, "forbidden", 403);
      // Each edit advances the time by at least a second, so that it is visible under a fixed clock.
      if (role === "edit" && type && type !== "folder") {
        file.modifiedAt = Math.max(api.now(), (file.modifiedAt ?? file.createdAt) + 1000);
        api.emitEvent("drive.file.edit_v1", {
          file_type: type,
          file_token: token,
          operator_id_list: [serializeUserIds(actor === APP_ID ? BOT_OPEN_ID : actor)],
          subscriber_id_list: [serializeUserIds(file.owner === APP_ID ? BOT_OPEN_ID : file.owner)],
        });
      }
      return file;
    },
  };

  api.addRoute<{ request_docs: { doc_token: string; doc_type: string }[]; with_url?: boolean }>(
    "POST /drive/v1/metas/batch_query",
    (call) => {
      if (call.body.request_docs.length > MAX_METADATA_REQUESTS) throwApiError(99992402, "field validation failed");
      const { metas = [], failed = [] } = Object.groupBy(call.body.request_docs, ({ doc_token, doc_type }) => {
        const file = all.get(doc_token);
        return file?.type === doc_type && hasRole(file, call.actor, "view") ? "metas" : "failed";
      });
      return {
        metas: metas.map((requestedDoc) => {
          const { title, url, owner: owner_id, createdAt, modifiedAt = createdAt } = all.get(requestedDoc.doc_token)!;
          const [create_time, latest_modify_time] = [createdAt, modifiedAt].map((ms) => String(Math.floor(ms / 1000)));
          return {
            ...requestedDoc,
            title,
            url: call.body.with_url ? url : "",
            owner_id,
            create_time,
            latest_modify_time,
          };
        }),
        failed_list: failed.map(({ doc_token: token, doc_type }) => ({
          token,
          code: all.get(token)?.type === doc_type ? 970003 : 970005,
        })),
      };
    },
  );
  return files;
}
