import { type Api, type ApiCall, createDeduplicator, getPage, throwApiError } from "../api.ts";
import { DEMO_BOARD, DEMO_DOCUMENTS, DEMO_IMAGE, DEMO_NODES, drawDemoImage } from "./seed.ts";
import { createHeadingBlock, createTextBlock } from "./drafts.ts";
import {
  type Block,
  BLOCK_TYPE,
  BlockTree,
  type Document,
  type Draft,
  getBlockText,
  getPayload,
  listCommentIds,
  type Payload,
  validateDeletion,
  validateNewBlocks,
} from "./model.ts";
import { convertTableRequest, type TableRequest } from "./tables.ts";
import { serveChunkedUploads, type UploadFields } from "../chunked_uploads.ts";
import type { DriveFile, FileStore, Role } from "../files.ts";

/** A file embedded in a document, Base or spreadsheet. */
export interface Media {
  /** The content, with its file name and MIME type. */
  file: File;
  /** The block, or else the file, that it was uploaded to. */
  parent: string;
  /** The token of the drive file whose viewers may download it. */
  containerToken: string;
}

/** The content of the drive's documents. */
export interface Documents {
  /** The documents, by token. */
  all: ReadonlyMap<string, Document>;
  /** The embedded images and attachments, by file token. */
  media: Map<string, Media>;
  /** Adds a document and its drive file. Without `owner`, the demo user owns it. */
  add(
    file: Pick<DriveFile, "title"> & Partial<Pick<DriveFile, "token" | "owner" | "folder" | "wiki">>,
    content?: Draft[],
  ): Document;
  /** Adds a document with `blockCount` top-level blocks: paragraphs, and one heading in every 50. */
  addLongDocument(blockCount: number): Document;
  /** Returns a document's title and text, one line per block, or an empty string for an unknown `token`. */
  getText(token: string): string;
}

/** {@link Documents}, with the block trees that the routes edit. */
interface DocumentStore extends Documents {
  all: Map<string, BlockTree>;
}

interface UpdateRequest extends TableRequest {
  block_id: string;
  update_text_elements?: Payload;
  update_text_style?: Payload;
  update_text?: Payload;
  replace_image?: Payload;
  replace_file?: Payload;
}

const LIMITS = { page: 500, children: 50, updates: 200, title: 800, mediaBytes: 20 * 2 ** 20 };
/** The most inline elements of each kind in one update request. */
const ELEMENT_LIMITS = { mention_user: 100, mention_doc: 50, reminder: 30 };
const DOCUMENT_PATH = "/docx/v1/documents/:document_id";
const BLOCK_PATH = `${DOCUMENT_PATH}/blocks/:block_id`;

function createDocuments(api: Api, files: FileStore): DocumentStore {
  const all = new Map<string, BlockTree>();
  const documents: DocumentStore = {
    all,
    media: new Map(),
    add(file, content = []) {
      const { token } = files.add({ ...file, type: "docx" });
      const document = new BlockTree(token, file.title, () => api.generateId("blk"));
      if (content.length > 0) document.insert(token, -1, structuredClone(content));
      all.set(token, document);
      return document;
    },
    addLongDocument: (length) =>
      documents.add(
        { title: `${length} blocks` },
        Array.from({ length }, (_, index) =>
          index % 50
            ? createTextBlock(`第 ${index} 段：这是一段用来测量的文字。`)
            : createHeadingBlock(1, `第 ${index / 50 + 1} 章`)),
      ),
    getText: (token) =>
      (all.get(token)?.blocks ?? []).map(getBlockText).filter(Boolean).map((line) => `${line}\n`).join(""),
  };
  return documents;
}

function serveMedia(api: Api, files: FileStore, { all, media }: DocumentStore): void {
  const getContainerToken = ({ extra = "{}", parent_node }: UploadFields): string =>
    JSON.parse(extra).drive_route_token ?? parent_node;

  function checkAccess(fields: UploadFields, call: ApiCall): void {
    if (fields.parent_type !== "ccm_import_open") files.openFile(getContainerToken(fields), call, { role: "edit" });
    if (fields.parent_type.startsWith("docx_")) all.get(getContainerToken(fields))?.get(fields.parent_node);
  }

  function storeMedia(fields: UploadFields, content: Blob): string {
    const token = api.generateId("boxcn");
    const file = new File([content], fields.file_name, { type: content.type });
    media.set(token, { file, parent: fields.parent_node, containerToken: getContainerToken(fields) });
    return token;
  }

  api.addRoute<UploadFields & { file: File }>("POST /drive/v1/medias/upload_all", (call) => {
    const { file, size } = call.body;
    if (file.size !== Number(size)) {
      throwApiError(1062009, "the actual size is inconsistent with the parameter declaration size");
    }
    if (file.size > LIMITS.mediaBytes) throwApiError(1061043, "file size beyond limit");
    checkAccess(call.body, call);
    return { file_token: storeMedia(call.body, file) };
  });
  serveChunkedUploads(api, "/drive/v1/medias", { checkAccess, store: storeMedia });
  api.addRoute("GET /drive/v1/medias/:file_token/download", (call) => {
    const { file, containerToken } = media.get(call.path.file_token) ?? throwApiError(1061003, "not found", 404);
    files.openFile(containerToken, call, { role: "view" });
    const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(file.name)}`;
    return new Response(file, { headers: { "content-disposition": disposition } });
  });
}

/** Builds draft trees from a flat list of blocks with temporary ids. */
function buildDraftTrees(topLevelIds: readonly string[], blocks: readonly Block[]): Draft[] {
  const unusedBlocks = new Map(blocks.map((block) => [block.block_id, block]));
  const buildDraft = (id: string): Draft => {
    const block = unusedBlocks.get(id) ?? throwApiError(1770006, "schema mismatch");
    unusedBlocks.delete(id);
    return { ...structuredClone(block), childDrafts: block.children?.map(buildDraft) };
  };
  const drafts = topLevelIds.map(buildDraft);
  return unusedBlocks.size === 0 ? drafts : throwApiError(1770006, "schema mismatch");
}

function applyUpdates(document: BlockTree, requests: readonly UpdateRequest[], media: Documents["media"]): void {
  const ids = new Set(requests.map(({ block_id }) => block_id));
  if (requests.length > LIMITS.updates || ids.size < requests.length) throwApiError(1770001, "invalid param");
  const allElements = requests.flatMap((request) =>
    (request.update_text_elements ?? request.update_text)?.elements ?? []
  );
  for (const [kind, limit] of Object.entries(ELEMENT_LIMITS)) {
    if (allElements.filter((element) => kind in element).length > limit) {
      throwApiError(1770035, "resource count exceed limit");
    }
  }
  const changes = requests.map(({ block_id, replace_image, replace_file, ...operations }) => {
    const tableUpdate = convertTableRequest(document.get(block_id), operations);
    if (tableUpdate) return tableUpdate;
    const payload = getPayload(document.get(block_id));
    const file = replace_image ?? replace_file;
    if (file && media.get(file.token!)?.parent !== block_id) throwApiError(1770013, "relation mismatch");
    if (file) {
      return { id: block_id, change: replace_file ? { ...file, name: media.get(file.token!)!.file.name } : file };
    }
    if (!payload.elements) throwApiError(1770024, "invalid operation");
    const { elements = payload.elements, style } = operations.update_text_elements ?? operations.update_text_style ??
      operations.update_text ?? throwApiError(1770001, "invalid param");
    if (elements.some((element) => "undefined" in element)) throwApiError(1770024, "invalid operation");
    // An update may move the block's comments among its elements, and cannot add one.
    const hasNewComment = !new Set(listCommentIds(elements)).isSubsetOf(new Set(listCommentIds(payload.elements)));
    if (elements.length === 0 || hasNewComment) throwApiError(1770001, "invalid param");
    return { id: block_id, change: { elements, style: { ...payload.style, ...style } } };
  });
  document.updateAll(changes);
}

export function serveDocuments(api: Api, files: FileStore): Documents {
  const documents = createDocuments(api, files);
  const { all, media } = documents;
  const runOnce = createDeduplicator();
  for (const { content, ...file } of DEMO_DOCUMENTS) documents.add(file, content);
  const demoImage = new File([drawDemoImage()], "架构.png", { type: "image/png" });
  const demoToken = DEMO_DOCUMENTS[0].token;
  media.set(DEMO_IMAGE, { file: demoImage, parent: demoToken, containerToken: demoToken });

  function openDocument(call: ApiCall, role: Role = "view"): BlockTree {
    const { token, title } = files.openFile(call.path.document_id, call, { type: "docx", role });
    // A file that another domain created, such as a wiki page, starts empty.
    if (!all.has(token)) all.set(token, new BlockTree(token, title, () => api.generateId("blk")));
    return all.get(token)!;
  }

  /** Returns the blocks at `document_revision_id`. An earlier revision requires edit access. */
  function listRequestedBlocks(call: ApiCall): Block[] {
    const revision = Number(call.query.get("document_revision_id") ?? -1);
    const isLatest = revision === -1 || revision === openDocument(call).revision;
    return openDocument(call, isLatest ? "view" : "edit").listBlocksAt(revision);
  }

  function addEditRoute<Body>(
    route: string,
    applyEdit: (document: BlockTree, call: ApiCall<Body>) => object | void,
  ): void {
    api.addRoute<Body>(route, (call) => {
      const document = openDocument(call, "edit");
      return runOnce(call.query.get("client_token"), () => ({
        ...applyEdit(document, call),
        document_revision_id: document.revision,
      }));
    });
  }

  api.addRoute<{ title?: string; folder_token?: string }>("POST /docx/v1/documents", (call) => {
    const { title = "", folder_token: folder } = call.body;
    if ([...title].length > LIMITS.title) throwApiError(1770001, "invalid param");
    if (folder) {
      files.openFile(folder, call, { type: "folder", role: "edit", codes: { notFound: 1770039, forbidden: 1770040 } });
    }
    const { token, revision } = documents.add({ title, folder, owner: call.actor });
    return { document: { document_id: token, revision_id: revision, title } };
  });
  api.addRoute(`GET ${DOCUMENT_PATH}`, (call) => {
    const { token, revision } = openDocument(call);
    return { document: { document_id: token, revision_id: revision, title: files.all.get(token)!.title } };
  });
  api.addRoute(
    `GET ${DOCUMENT_PATH}/raw_content`,
    (call) => ({ content: documents.getText(openDocument(call).token) }),
  );
  api.addRoute(`GET ${DOCUMENT_PATH}/blocks`, (call) => getPage(listRequestedBlocks(call), call, LIMITS.page));
  api.addRoute(`GET ${BLOCK_PATH}`, (call) => ({
    block: listRequestedBlocks(call).find(({ block_id }) => block_id === call.path.block_id) ??
      throwApiError(1770002, "not found", 404),
  }));
  api.addRoute(
    `GET ${BLOCK_PATH}/children`,
    (call) => {
      const document = openDocument(call);
      const { block_id } = call.path;
      const flattenTree = (
        block: Block,
      ): Block[] => [block, ...document.listChildren(block.block_id).flatMap(flattenTree)];
      // With `with_descendants`, the listing is in pre-order and includes the block itself.
      const hasDescendants = call.query.get("with_descendants") === "true";
      return getPage(
        hasDescendants ? flattenTree(document.get(block_id)) : document.listChildren(block_id),
        call,
        LIMITS.page,
      );
    },
  );

  addEditRoute<{ children_id: string[]; descendants: Block[]; index?: number }>(
    `POST ${BLOCK_PATH}/descendant`,
    (document, call) => {
      const { children_id, descendants, index = -1 } = call.body;
      const block_id_relations: object[] = [];
      validateNewBlocks(descendants);
      const children = document.insert(
        call.path.block_id,
        index,
        buildDraftTrees(children_id, descendants),
        (block, buildDraft) => {
          block_id_relations.push({ temporary_block_id: buildDraft.block_id, block_id: block.block_id });
        },
      );
      return { children, block_id_relations };
    },
  );
  addEditRoute<{ children: Block[]; index?: number }>(`POST ${BLOCK_PATH}/children`, (document, { path, body }) => {
    if (body.children.length > LIMITS.children) throwApiError(99992402, "field validation failed");
    validateNewBlocks(body.children);
    const drafts = structuredClone(body.children).map((block): Draft => {
      if (block.block_type === BLOCK_TYPE.board) {
        return { ...block, board: { token: api.generateId("wbdcnSandboxBoard") } };
      }
      return block.block_type === BLOCK_TYPE.file
        ? { block_type: BLOCK_TYPE.view, view: {}, childDrafts: [block] }
        : block;
    });
    return { children: document.insert(path.block_id, body.index ?? -1, drafts) };
  });
  addEditRoute<{ start_index: number; end_index: number }>(
    `DELETE ${BLOCK_PATH}/children/batch_delete`,
    (document, { path, body }) => {
      validateDeletion(document.get(path.block_id), body.end_index - body.start_index);
      document.remove(path.block_id, body.start_index, body.end_index);
    },
  );
  addEditRoute<{ requests: UpdateRequest[] }>(
    `PATCH ${DOCUMENT_PATH}/blocks/batch_update`,
    (document, { body: { requests } }) => {
      const { token } = document;
      applyUpdates(document, requests, media);
      if (requests.some(({ block_id }) => block_id === token)) {
        files.all.get(token)!.title = getBlockText(
          document.get(token),
        );
      }
    },
  );

  api.addRoute("GET /board/v1/whiteboards/:whiteboard_id/nodes", (call) => {
    if (call.path.whiteboard_id !== DEMO_BOARD) throwApiError(2890003, "record missing");
    files.openFile(demoToken, call, { role: "view" });
    return { nodes: DEMO_NODES };
  });
  serveMedia(api, files, documents);
  return documents;
}
