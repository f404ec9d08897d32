/**
 * Converts fetched blocks to ones that a request accepts, so that an undo keeps the styles that Markdown cannot express.
 * @module
 */
import { type Element, isEmbed, type Node, type Payload, walkNodes } from "./blocks.ts";
import { computeCost, isWithinLimits, REQUEST_LIMITS } from "./limits.ts";
import { createBlankText, createTextRun } from "./markdown/parse_text.ts";
import { decodeUrl } from "./markdown/render_text.ts";

/** The embeds whose payload describes them completely. The content of the others is stored outside the document. */
const RESTORABLE_EMBED = /^(grid|iframe|chat_card|image)$/;
const NONEMPTY_CONTAINER = /^(callout|grid_column|table_cell|quote_container)$/;
const CREATABLE_ELEMENTS = ["text_run", "mention_user", "mention_doc", "reminder", "equation", "link_preview"] as const;
const READ_ONLY_FIELDS = ["cells", "merge_info", "sequence"];

/** Something that an undo cannot recreate: the whole of `node`, its inline files and blocks, or its merged cells. */
export interface Loss {
  node: Node;
  part: "block" | "inline" | "merge";
}

/** Whether removing `removedCount` children would leave `parent` empty, which the API rejects for its type. */
export const isEmptiedContainer = (parent: Node | undefined, removedCount: number): boolean =>
  parent?.children.length === removedCount && NONEMPTY_CONTAINER.test(parent.type);

const isCreatableElement = (element: Element): boolean => CREATABLE_ELEMENTS.some((kind) => element[kind]);

/**
 * Returns `elements` as a request accepts them. A request cannot add a comment id or a link preview, so only the comment
 * ids that `currentNode` has are kept, and a preview becomes a link.
 */
export function convertToWritableElements(elements: readonly Element[], currentNode?: Node): Element[] {
  const currentJson = JSON.stringify(currentNode?.data.elements ?? []);
  const writableElements = elements.map((element) => {
    if (!element.link_preview) return element;
    const url = decodeUrl(element.link_preview.url);
    return createTextRun(element.link_preview.title || url, { link: { url: encodeURIComponent(url) } });
  });
  const json = JSON.stringify(writableElements, (key, value) => {
    if (key !== "comment_ids") return value;
    const ids = (value as string[]).filter((id) => currentJson.includes(`"${id}"`));
    return ids.length > 0 ? ids : undefined;
  });
  return elements.length > 0 ? JSON.parse(json) : [createTextRun("")];
}

function isRestorable(node: Node): boolean {
  if (isEmbed(node) && !RESTORABLE_EMBED.test(node.type)) return false;
  // These are created in one request, with all of their descendants.
  return !/^(table|grid)$/.test(node.type) || isWithinLimits(computeCost(walkNodes([node])), REQUEST_LIMITS);
}

/**
 * Returns copies of `nodes` that can be created, and appends what they lack to `losses`. `isAvailable` tells whether the
 * file of an image can still be downloaded.
 */
export function convertToRestorableNodes(
  nodes: readonly Node[],
  losses: Loss[],
  isAvailable: (source: string) => boolean = () => true,
): Node[] {
  return nodes.flatMap((node) => {
    if (!isRestorable(node) || (node.source && !isAvailable(node.source))) {
      losses.push({ node, part: "block" });
      return [];
    }
    const { elements, property } = node.data;
    if (elements && !elements.every(isCreatableElement)) losses.push({ node, part: "inline" });
    if (property?.merge_info?.some(({ row_span = 1, col_span = 1 }) => row_span * col_span > 1)) {
      losses.push({ node, part: "merge" });
    }
    const data: Payload = JSON.parse(
      JSON.stringify(node.data, (key, value) => READ_ONLY_FIELDS.includes(key) ? undefined : value),
    );
    if (elements) data.elements = convertToWritableElements(elements.filter(isCreatableElement));
    const children = convertToRestorableNodes(node.children, losses, isAvailable);
    if (children.length === 0 && NONEMPTY_CONTAINER.test(node.type)) {
      children.push(createBlankText());
    }
    return { ...node, data, children };
  });
}
