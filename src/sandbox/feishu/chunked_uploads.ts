/**
 * The three routes of a chunked upload, which drive files and media share.
 * @module
 */
import { type Api, type ApiCall, throwApiError } from "./api.ts";

const BLOCK_BYTES = 4 * 2 ** 20;
const MAX_NAME_LENGTH = 250;

/** The fields that describe an upload. */
export interface UploadFields {
  file_name: string;
  parent_type: string;
  parent_node: string;
  size: number | string;
  extra?: string;
}

/** Where an upload goes. `checkAccess` throws unless the caller may upload there, and `store` returns the token. */
interface UploadDestination {
  checkAccess(fields: UploadFields, call: ApiCall): void;
  store(fields: UploadFields, content: Blob, call: ApiCall): string;
}

export function serveChunkedUploads(api: Api, collection: string, { checkAccess, store }: UploadDestination): void {
  const sessions = new Map<string, { fields: UploadFields; actor: string; blockCount: number; blocks: Blob[] }>();

  function openSession({ body, actor }: ApiCall<{ upload_id: string }>): NonNullable<ReturnType<typeof sessions.get>> {
    const session = sessions.get(body.upload_id) ?? throwApiError(1061021, "upload id expire");
    return session.actor === actor ? session : throwApiError(1062007, "upload user not match");
  }

  api.addRoute<UploadFields>(`POST ${collection}/upload_prepare`, (call) => {
    const { body: fields, actor } = call;
    if (!fields.file_name || fields.file_name.length > MAX_NAME_LENGTH) throwApiError(1061002, "params error");
    checkAccess(fields, call);
    const upload_id = api.generateId("71");
    const blockCount = Math.ceil(Number(fields.size) / BLOCK_BYTES);
    sessions.set(upload_id, { fields, actor, blockCount, blocks: [] });
    return { upload_id, block_size: BLOCK_BYTES, block_num: blockCount };
  });
  api.addRoute<{ upload_id: string; seq: string; size: string; file: File }>(
    `POST ${collection}/upload_part`,
    (call) => {
      const { fields, blockCount, blocks } = openSession(call);
      const { size, file } = call.body;
      const seq = Number(call.body.seq);
      if (!(seq >= 0 && seq < blockCount)) throwApiError(1062011, "block num out of bounds");
      if (file.size !== Number(size) || file.size !== Math.min(BLOCK_BYTES, Number(fields.size) - seq * BLOCK_BYTES)) {
        throwApiError(1062009, "the actual size is inconsistent with the parameter declaration size");
      }
      blocks[seq] = file;
      return {};
    },
  );
  api.addRoute<{ upload_id: string; block_num: number }>(`POST ${collection}/upload_finish`, (call) => {
    const { fields, blockCount, blocks } = openSession(call);
    if (call.body.block_num !== blockCount) throwApiError(1061002, "params error");
    if (blocks.filter(Boolean).length < blockCount) throwApiError(1062010, "block missing, please upload all blocks");
    checkAccess(fields, call);
    sessions.delete(call.body.upload_id);
    return { file_token: store(fields, new Blob(blocks), call) };
  });
}
