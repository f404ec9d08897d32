/**
 * The tree representation of a document's blocks, and conversion to and from the API format.
 * @module
 */

export interface TextStyle {
  bold?: boolean;
  italic?: boolean;
  strikethrough?: boolean;
  underline?: boolean;
  inline_code?: boolean;
  /** The URL is percent-encoded as a whole. */
  link?: { url: string };
}

/** An inline element of a block's text. It has one of these keys, or a key that this code does not know. */
export interface Element {
  text_run?: { content: string; text_element_style?: TextStyle };
  mention_user?: { user_id: string };
  mention_doc?: { token: string; url?: string; title?: string };
  link_preview?: { url: string; title?: string };
  equation?: { content: string };
  reminder?: { expire_time: string };
  file?: { file_token?: string };
  inline_block?: { block_id: string };
}

/** The type-specific data of a block, stored under the name of its type. */
export interface Payload {
  elements?: Element[];
  style?: { done?: boolean; language?: number; sequence?: string; align?: number; background_color?: string };
  property?: {
    row_size: number;
    column_size: number;
    header_row?: boolean;
    column_width?: number[];
    merge_info?: { row_span?: number; col_span?: number }[];
  };
  background_color?: number;
  caption?: { content?: string };
  component?: { url?: string };
  width?: number;
  height?: number;
  align?: number;
  token?: string;
  name?: string;
  url?: string;
  task_id?: string;
  chat_id?: string;
  source_document_id?: string;
}

export interface Block {
  block_id: string;
  block_type: number;
  parent_id?: string;
  children?: string[];
}

export interface Node {
  /** Undefined until the node is written. In a placeholder, it is the id of the existing block to keep. */
  id?: string;
  type: string;
  data: Payload;
  children: Node[];
  /** The file reference of an image. */
  source?: string;
  /** The number of an ordered list item in the Markdown source. */
  number?: number;
}

/** Block type names, indexed by `block_type - 1`. */
const BLOCK_TYPES =
  `page text heading1 heading2 heading3 heading4 heading5 heading6 heading7 heading8 heading9 bullet ordered
  code quote equation todo bitable callout chat_card diagram divider file grid grid_column iframe image isv mindnote sheet
  table table_cell view quote_container task okr okr_objective okr_key_result okr_progress add_ons jira_issue wiki_catalog
  board agenda agenda_item agenda_item_title agenda_item_content link_preview source_synced reference_synced
  sub_page_list ai_template`.split(/\s+/);

const MARKDOWN_TYPE =
  /^(text|heading\d|bullet|ordered|todo|code|quote(_container)?|equation|callout|divider|image|table(_cell)?|grid_column)$/;

export const createNode = (type: string, data: Payload = {}, children: Node[] = []): Node => ({ type, data, children });

/** Converts `block` to a node without children. */
export function convertToNode(block: Block): Node {
  const type = BLOCK_TYPES[block.block_type - 1] ?? "unknown";
  const data = (block as Block & Partial<Record<string, Payload>>)[type] as Payload | undefined ?? {};
  const source = type === "image" && data.token ? `media:${data.token}` : undefined;
  return { id: block.block_id, type, data, children: [], source };
}

/** Converts a node to a block for a create request. An image is created empty, and its file is set afterwards. */
export const convertToBlock = ({ type, data }: Node): { block_type: number } => ({
  block_type: BLOCK_TYPES.indexOf(type) + 1,
  [type]: type === "image" ? {} : data,
});

/** Yields `nodes` and their descendants in document order. */
export function* walkNodes(nodes: readonly Node[]): Generator<Node> {
  for (const node of nodes) {
    yield node;
    yield* walkNodes(node.children);
  }
}

/** Returns the level of a heading, or `Infinity` for any other node. */
export const getHeadingLevel = ({ type }: Node): number => Number(/^heading(\d)$/.exec(type)?.[1] ?? Infinity);
export const isHeading = (node: Node): boolean => getHeadingLevel(node) < Infinity;
export const isListItem = ({ type }: Node): boolean => type === "bullet" || type === "ordered" || type === "todo";

/** Whether Markdown can only reference the block and cannot create it. */
export const isEmbed = ({ type, source }: Node): boolean => !MARKDOWN_TYPE.test(type) || (type === "image" && !source);

/** Whether Markdown can only reference the inline element, such as a reminder. */
export const isInlineEmbed = (element: Element): boolean =>
  !(element.text_run ?? element.mention_user ?? element.mention_doc ?? element.link_preview ?? element.equation);

export const hasEmbed = (node: Node): boolean => isEmbed(node) || (node.data.elements ?? []).some(isInlineEmbed);

/** Returns the node's own text, without markup or children. */
export const getPlainText = ({ data: { elements = [] } }: Node): string =>
  elements.map((element) =>
    (element.text_run ?? element.equation)?.content ?? (element.mention_doc ?? element.link_preview)?.title ?? ""
  ).join("");

export const getMentionedUserIds = (nodes: Iterable<Node>): string[] =>
  [...nodes].flatMap(({ data }) => data.elements ?? []).flatMap(({ mention_user }) => mention_user?.user_id ?? []);
