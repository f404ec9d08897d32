import { type Api, type ApiCall, getPage, throwApiError } from "./api.ts";
import { serveChunkedUploads, type UploadFields } from "./chunked_uploads.ts";
import { serveComments } from "./comments.ts";
import { createDownloadResponse, type Exports, serveExports } from "./exports.ts";
import { type ContentStores, copyFile } from "./file_contents.ts";
import type { DriveFile } from "./files.ts";
import { type Imports, serveImports } from "./imports.ts";
import { servePermissions } from "./permissions.ts";
import { serveWiki } from "./wiki.ts";

/** Uploaded content, and export and import jobs. */
export interface Drive {
  /** The bytes of each uploaded file, by token. */
  contents: Map<string, Blob>;
  /** The export jobs, and the status that they report. */
  exports: Exports;
  /** The status that import jobs report. */
  imports: Imports;
}

const MAX_UPLOAD_BYTES = 20 * 2 ** 20;
const MAX_NAME_BYTES = 256;
const MAX_CHILDREN = 1500;

const getRootToken = ({ actor }: Pick<ApiCall, "actor">): string => `nodcnRoot_${actor}`;

function checkName(name: string): void {
  if (!name || new TextEncoder().encode(name).length > MAX_NAME_BYTES) throwApiError(1061002, "params error");
}

const getEditTime = ({ createdAt, modifiedAt = createdAt }: DriveFile): number => modifiedAt;

export function serveDrive(
  api: Api,
  domains: Omit<ContentStores, "uploads">,
): Drive {
  const { people, files } = domains;
  const contents = new Map<string, Blob>();
  const stores = { ...domains, uploads: contents };
  files.add({ type: "folder", token: "fldcnProject", title: "项目资料" });
  files.add({ type: "file", token: "boxcnChecklist", title: "上线清单.txt", folder: "fldcnProject" });
  contents.set("boxcnChecklist", new Blob(["1. 备份数据库\n2. 灰度发布\n3. 通知客服\n"]));

  /** Checks the caller's `role` and returns the folder token, or undefined for the caller's root folder. */
  const resolveFolder = (token: string | null | undefined, call: ApiCall, role: "view" | "edit"): string | undefined =>
    !token || token === getRootToken(call) ? undefined : files.openFile(token, call, { type: "folder", role }).token;
  const listChildren = (folder: string | undefined, { actor }: ApiCall): DriveFile[] =>
    [...files.all.values()].filter((file) => file.folder === folder && !file.wiki && (folder || file.owner === actor));

  function addFile(file: Pick<DriveFile, "type" | "title">, parent: string, call: ApiCall): DriveFile {
    const folder = resolveFolder(parent, call, "edit");
    if (listChildren(folder, call).length >= MAX_CHILDREN) throwApiError(1062507, "parent node out of sibling num");
    return files.add({ ...file, folder, owner: call.actor });
  }

  function storeUpload({ file_name: title, parent_node }: UploadFields, content: Blob, call: ApiCall): string {
    const { token } = addFile({ type: "file", title }, parent_node, call);
    contents.set(token, content);
    return token;
  }

  function deleteFile({ token }: DriveFile): void {
    files.all.delete(token);
    for (const file of files.all.values()) if (file.folder === token) deleteFile(file);
  }

  api.addRoute("GET /drive/explorer/v2/root_folder/meta", (call) => ({ token: getRootToken(call) }));
  api.addRoute("GET /drive/v1/files", (call) => {
    const folder = resolveFolder(call.query.get("folder_token"), call, "view");
    const children = listChildren(folder, call).reverse().sort((a, b) => getEditTime(b) - getEditTime(a));
    // The root folder is not paginated: `page_size` is ignored.
    const page = folder ? getPage(children, call, 200) : { items: children, has_more: false, page_token: undefined };
    const entries = page.items.map((file) => {
      const { token, title: name, type, url, owner: owner_id, createdAt } = file;
      const [created_time, modified_time] = [createdAt, getEditTime(file)].map((ms) => String(Math.floor(ms / 1000)));
      return {
        token,
        name,
        type,
        url,
        owner_id,
        parent_token: folder ?? getRootToken(call),
        created_time,
        modified_time,
      };
    });
    return { files: entries, has_more: page.has_more, next_page_token: page.page_token };
  });
  api.addRoute<{ name: string; folder_token: string }>("POST /drive/v1/files/create_folder", (call) => {
    checkName(call.body.name);
    const { token, url } = addFile({ type: "folder", title: call.body.name }, call.body.folder_token, call);
    return { token, url };
  });
  api.addRoute<UploadFields & { file: File }>(
    "POST /drive/v1/files/upload_all",
    (call) => {
      const { size, file } = call.body;
      if (file.size === 0 || file.size !== Number(size)) throwApiError(1061002, "params error");
      if (file.size > MAX_UPLOAD_BYTES) throwApiError(1061043, "file size beyond limit");
      return { file_token: storeUpload(call.body, file, call) };
    },
  );
  serveChunkedUploads(api, "/drive/v1/files", {
    checkAccess: ({ parent_node }, call) => resolveFolder(parent_node, call, "edit"),
    store: storeUpload,
  });
  api.addRoute("GET /drive/v1/files/:token/download", (call) => {
    const { token, title } = files.openFile(call.path.token, call, { type: "file", role: "view" });
    return createDownloadResponse(contents.get(token) ?? "", title);
  });
  api.addRoute<{ type: DriveFile["type"]; folder_token: string }>("POST /drive/v1/files/:token/move", (call) => {
    const file = files.openFile(call.path.token, call, { type: call.body.type, role: "full_access" });
    file.folder = resolveFolder(call.body.folder_token, call, "edit");
    return { task_id: file.type === "folder" ? api.generateId("73") : undefined };
  });
  api.addRoute("GET /drive/v1/files/task_check", () => ({ status: "success" }));
  api.addRoute<{ name: string; type: DriveFile["type"]; folder_token: string }>(
    "POST /drive/v1/files/:token/copy",
    (call) => {
      const { name, type, folder_token } = call.body;
      checkName(name);
      if (type === "folder") throwApiError(1061002, "params error");
      const source = files.openFile(call.path.token, call, { type, role: "view" });
      const { token, url } = copyFile(source, {
        title: name,
        folder: resolveFolder(folder_token, call, "edit"),
        owner: call.actor,
      }, stores);
      return { file: { token, name, type, url, parent_token: folder_token } };
    },
  );
  api.addRoute("DELETE /drive/v1/files/:token", (call) => {
    const type = call.query.get("type") as DriveFile["type"];
    deleteFile(files.openFile(call.path.token, call, { type, role: "full_access" }));
    return { task_id: type === "folder" ? api.generateId("73") : undefined };
  });

  servePermissions(api, people, files);
  serveComments(api, files);
  serveWiki(api, stores);
  return { contents, exports: serveExports(api, stores), imports: serveImports(api, stores) };
}
