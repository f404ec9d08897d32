/**
 * A document's blocks, and the platform's rules for changing them.
 * @module
 */
import { throwApiError } from "../api.ts";

/** A block in wire format. The payload's key is the name of the block type. */
export interface Block {
  /** The block's id. The root block's id is the document's token. */
  block_id: string;
  /** Feishu's type code, such as 1 for the page or 2 for text. */
  block_type: number;
  /** The parent's `block_id`, or an empty string for the root block. */
  parent_id?: string;
  /** The `block_id` of each direct child, in order. */
  children?: string[];
  /** The payload, such as `text` or `image`. */
  [payload: string]: unknown;
}

/** A block to create, with its child drafts. */
export interface Draft {
  /** Feishu's type code, such as 2 for text. */
  block_type: number;
  /** The blocks to create under this one, in order. */
  childDrafts?: Draft[];
  /** The payload, as in {@link Block}. */
  [payload: string]: unknown;
}

/** The payload fields that the sandbox reads. */
export interface Payload {
  elements?: { text_run?: { content: string }; mention_user?: { user_id: string } }[];
  style?: object;
  token?: string;
  property?: { row_size: number; column_size: number; merge_info?: object[]; column_width?: number[] };
  cells?: string[];
}

/** Sets the payload fields in `change` on the block `id`. */
export interface BlockUpdate {
  id: string;
  change: object;
  /** Replaces the block's children: the ids of those to keep, and drafts of new ones. */
  children?: (string | Draft)[];
}

export const BLOCK_TYPE = { page: 1, text: 2, file: 23, image: 27, table: 31, view: 33, board: 43, grid: 24 };
/** A callout, a column and a table cell. */
const NONEMPTY_CONTAINER_TYPES = [19, 25, 32];
const LIMITS = { blocks: 1000, images: 20, mentions: 200, cells: 2000, columns: 100, characters: 100_000 };
/** A request may name a revision at most this far behind the latest. */
const MAX_REVISION_AGE = 1000;
const STRUCTURAL_KEYS = ["block_id", "block_type", "parent_id", "children"];

export const getPayload = (block: Block): Payload =>
  block[Object.keys(block).find((key) => !STRUCTURAL_KEYS.includes(key)) ?? ""] ?? {};

export const getBlockText = (block: Block): string =>
  (getPayload(block).elements ?? []).map(({ text_run }) => text_run?.content ?? "").join("");

/** Returns the ids of the comments that are anchored in `elements`. */
export const listCommentIds = (elements: readonly object[] = []): string[] =>
  elements.flatMap(Object.values).flatMap((element) => element?.text_element_style?.comment_ids ?? []);

/** Throws if Feishu would reject the creation of `blocks`. */
export function validateNewBlocks(blocks: readonly Block[]): void {
  if (blocks.length < 1 || blocks.length > LIMITS.blocks) throwApiError(99992402, "field validation failed");
  const images = blocks.filter(({ block_type }) => block_type === BLOCK_TYPE.image);
  const mentions = blocks.flatMap((block) => getPayload(block).elements ?? []).filter((element) =>
    element.mention_user
  );
  if (images.length > LIMITS.images || mentions.length > LIMITS.mentions) {
    throwApiError(1770035, "resource count exceed limit");
  }
  for (const block of blocks) {
    const { property, token, elements } = getPayload(block);
    if (listCommentIds(elements).length > 0) throwApiError(1770001, "invalid param");
    const childCount = block.children?.length ?? 0;
    if (token || property?.merge_info || getBlockText(block).length > LIMITS.characters) {
      throwApiError(1770001, "invalid param");
    }
    if (NONEMPTY_CONTAINER_TYPES.includes(block.block_type) && childCount === 0) {
      throwApiError(1770041, "open schema mismatch");
    }
    if (!property) continue;
    if (property.column_size > LIMITS.columns) throwApiError(1770010, "too many table column");
    if (childCount > LIMITS.cells) throwApiError(1770011, "too many table cell");
    if (childCount !== property.row_size * property.column_size) throwApiError(1770001, "invalid param");
  }
}

/** Throws if Feishu would reject the deletion of `count` children of `parent`. */
export function validateDeletion({ block_type, children = [] }: Block, count: number): void {
  const isEmptied = NONEMPTY_CONTAINER_TYPES.includes(block_type) && count === children.length;
  if (isEmptied || block_type === BLOCK_TYPE.table || block_type === BLOCK_TYPE.grid) {
    throwApiError(1770031, "block not support to delete children");
  }
}

/** A document's content. */
export interface Document {
  /** The document id, which is also the id of its root block and the token of its drive file. */
  readonly token: string;
  /** Starts at 1 and is incremented by each edit. */
  readonly revision: number;
  /** All blocks, in pre-order. */
  readonly blocks: Block[];
  /** Returns the direct children of the block `id`, which defaults to the root. */
  listChildren(id?: string): Block[];
  /** Inserts `drafts` under the block `parent` at `index`, where -1 appends. Returns the new children of `parent`. */
  insert(parent: string, index: number, drafts: Draft[]): Block[];
  /** Deletes the children of the block `parent` from index `start` up to, but excluding, `end`. */
  remove(parent: string, start: number, end: number): void;
  /** Sets fields of the payload of the block `id`, such as `elements`. */
  update(id: string, change: object): void;
}

/** A {@link Document}, with the operations that the routes use. */
export class BlockTree implements Document {
  readonly token: string;
  revision = 1;
  readonly #blocks = new Map<string, Block>();
  readonly #generateId: () => string;
  #cachedBlocks?: Block[];
  /** For each recent revision, the previous version of every block that it changed or deleted. */
  readonly #history = new Map<number, Block[]>();
  #replacedBlocks: Block[] = [];

  /** Creates an empty document. The root block's id is `token`, and its text is `title`. */
  constructor(token: string, title: string, generateId: () => string) {
    this.token = token;
    const page = { elements: [{ text_run: { content: title } }] };
    this.#blocks.set(token, { block_id: token, block_type: BLOCK_TYPE.page, parent_id: "", children: [], page });
    this.#generateId = generateId;
  }

  /** Returns the block `id`. Throws if there is none. */
  get(id: string): Block {
    return this.#blocks.get(id) ?? throwApiError(1770002, "not found", 404);
  }

  listChildren(id: string = this.token): Block[] {
    return (this.get(id).children ?? []).map((child) => this.get(child));
  }

  get blocks(): Block[] {
    const flattenTree = (block: Block): Block[] => [block, ...this.listChildren(block.block_id).flatMap(flattenTree)];
    return this.#cachedBlocks ??= flattenTree(this.get(this.token));
  }

  /** Implements {@link Document.insert}, and calls `onCreate` with each new block and its draft. */
  insert(parent: string, index: number, drafts: Draft[], onCreate?: (block: Block, draft: Draft) => void): Block[] {
    const parentBlock = this.get(parent);
    const siblings = parentBlock.children ?? [];
    const insertIndex = index === -1 ? siblings.length : index;
    if (!(insertIndex >= 0 && insertIndex <= siblings.length)) throwApiError(1770001, "invalid param");
    this.#savePreviousVersion(parentBlock);
    const createdBlocks = drafts.map((draft) => this.#createBlock(draft, parent, onCreate));
    parentBlock.children = [
      ...siblings.slice(0, insertIndex),
      ...createdBlocks.map(({ block_id }) => block_id),
      ...siblings.slice(insertIndex),
    ];
    this.incrementRevision();
    return createdBlocks;
  }

  #createBlock(draft: Draft, parent_id: string, onCreate?: (block: Block, draft: Draft) => void): Block {
    const { childDrafts = [], ...fields } = draft;
    const block: Block = { ...fields, block_id: this.#generateId(), parent_id };
    this.#blocks.set(block.block_id, block);
    block.children = childDrafts.length > 0
      ? childDrafts.map((child) => this.#createBlock(child, block.block_id, onCreate).block_id)
      : undefined;
    onCreate?.(block, draft);
    return block;
  }

  #deleteSubtree(id: string): void {
    this.get(id).children?.forEach((child) => this.#deleteSubtree(child));
    this.#savePreviousVersion(this.get(id));
    this.#blocks.delete(id);
  }

  remove(parent: string, start: number, end: number): void {
    const siblings = this.get(parent).children ?? [];
    if (!(start >= 0 && start < end && end <= siblings.length)) throwApiError(1770001, "invalid param");
    this.#savePreviousVersion(this.get(parent));
    siblings.slice(start, end).forEach((id) => this.#deleteSubtree(id));
    this.get(parent).children = siblings.toSpliced(start, end - start);
    this.incrementRevision();
  }

  update(id: string, change: object): void {
    this.updateAll([{ id, change }]);
  }

  /** Like {@link Document.update}, for several blocks in one revision. */
  updateAll(updates: readonly BlockUpdate[]): void {
    for (const { id, change, children } of updates) {
      const block = this.get(id);
      this.#savePreviousVersion(block);
      const payload = Object.assign(getPayload(block), change);
      if (!children) continue;
      new Set(block.children).difference(new Set(children)).forEach((child) => this.#deleteSubtree(child));
      block.children = children.map((child) =>
        typeof child === "string" ? child : this.#createBlock(child, id).block_id
      );
      if (payload.cells) payload.cells = block.children;
    }
    this.incrementRevision();
  }

  /** Returns all blocks as they were at `revision`, in pre-order. -1 is the latest. */
  listBlocksAt(revision: number): Block[] {
    if (revision === -1 || revision === this.revision) return this.blocks;
    if (!(revision >= 1 && revision < this.revision)) throwApiError(1770001, "invalid param");
    if (this.revision - revision > MAX_REVISION_AGE) throwApiError(1770021, "too old document");
    const blocks = new Map(this.#blocks);
    for (let later = this.revision; later > revision; later--) {
      for (const block of this.#history.get(later)!) blocks.set(block.block_id, block);
    }
    const flattenTree = (
      id: string,
    ): Block[] => [blocks.get(id)!, ...blocks.get(id)!.children?.flatMap(flattenTree) ?? []];
    return flattenTree(this.token);
  }

  /** `children` is shared with the copy, so edits replace that array and never modify it. */
  #savePreviousVersion({ children, ...fields }: Block): void {
    this.#replacedBlocks.push({ ...structuredClone(fields), children });
  }

  /** Increments `revision` and invalidates the cached block list. */
  incrementRevision(): void {
    this.#history.set(++this.revision, this.#replacedBlocks);
    this.#history.delete(this.revision - MAX_REVISION_AGE);
    this.#replacedBlocks = [];
    this.#cachedBlocks = undefined;
  }
}
