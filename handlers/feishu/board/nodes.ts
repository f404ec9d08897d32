import { invalid, notFound, upstream } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { Api, Context, Handler } from "../types.ts";

type BoardNode = NonNullable<Api["board.v1.whiteboardNode.list"]["reply"]["nodes"]>[number];
type NewNode = NonNullable<NonNullable<Api["board.v1.whiteboardNode.create"]["request"]["body"]>["nodes"]>[number];

async function fetchNodes(board: string, context: Context<"board.v1.whiteboardNode.list">): Promise<BoardNode[]> {
  return (await context.call("board.v1.whiteboardNode.list", { path: { whiteboard_id: board } })).nodes ?? [];
}

function getNodeText({ text, section, table, connector }: BoardNode): string {
  const texts = [text, ...connector?.captions?.data ?? [], ...table?.cells?.map((cell) => cell.text) ?? []];
  const plainTexts = texts.map((text) =>
    // Rich text takes precedence over `text`.
    text?.rich_text?.paragraphs?.map(({ elements = [] }) =>
      elements.map(({ text_element, link_element: link, mention_user_element: user, mention_doc_element: page }) =>
        user ? `@${user.user_id}` : (text_element ?? link)?.text || (link?.herf ?? page?.doc_url)
      ).join("")
    ).join("\n") || text?.text
  );
  return [section?.title, table?.title, ...plainTexts].filter(Boolean).join(" | ");
}

const getParentId = (node: BoardNode): string | undefined =>
  node.parent_id || node.mind_map_node?.parent_id || node.mind_map?.parent_id;

const roundOptional = (value?: number): number | undefined => value === undefined ? value : Math.round(value);

export const listNodes: Handler<"board.list_nodes"> = async ({ board }, context) =>
  (await fetchNodes(board, context)).map((node) => {
    const { id, type, connector, composite_shape, image, x, y, width, height } = node;
    return {
      node_id: id,
      type: composite_shape?.type ?? type,
      text: getNodeText(node),
      parent_id: getParentId(node),
      from: (connector?.start?.attached_object ?? connector?.start_object)?.id,
      to: (connector?.end?.attached_object ?? connector?.end_object)?.id,
      image: image?.token && `media:${image.token}`,
      ...type !== "connector" &&
        { x: roundOptional(x), y: roundOptional(y), width: roundOptional(width), height: roundOptional(height) },
    };
  });

const checkCreatedNodes = defineOperation(
  "board.check_created_nodes",
  ({ ids = [], expectedCount }: { ids?: string[]; expectedCount: number }, context: Context<never>) => {
    if (ids.length < expectedCount) {
      context.partial(
        upstream(`Feishu created ${ids.length} of ${expectedCount} nodes.`, "Check which with board.list_nodes."),
      );
    }
    return ids;
  },
);

export const addNodes: Handler<"board.add_nodes"> = async ({ board, shapes = [], arrows = [] }, context) => {
  const ids = shapes.flatMap(({ id }) => id ?? []);
  if (new Set(ids).size < ids.length) {
    throw invalid("Two items of shapes have the same id.", "Use a unique id for each shape.");
  }
  const blankIndex = shapes.findIndex(({ shape, text }) => shape === "text_shape" && !text);
  if (blankIndex >= 0) throw invalid(`shapes[${blankIndex}] is a text shape without text.`, "Pass its text.");
  const endpointIds = arrows.flatMap(({ from, to }) => [from, to]);
  const textsById = new Map(shapes.map(({ id, text }) => [id, text]));
  if (endpointIds.some((id) => !textsById.has(id))) {
    for (const node of await fetchNodes(board, context)) textsById.getOrInsert(node.id, getNodeText(node));
  }
  const unknownId = endpointIds.find((id) => !textsById.has(id));
  if (unknownId) {
    throw notFound(
      `No shape has the id "${truncateText(unknownId)}".`,
      "In arrows, use an id from shapes or of an existing node.",
    );
  }

  const createAttachment = (id: string): { attached_object: { id: string; snap_to: "auto" } } => ({
    attached_object: { id, snap_to: "auto" },
  });
  const nodes: NewNode[] = [
    ...shapes.map(({ shape = "round_rect", text, width = 160, height = 80, ...position }): NewNode => ({
      ...position,
      width,
      height,
      text: text === undefined ? undefined : { text },
      ...shape === "text_shape" || shape === "sticky_note"
        ? { type: shape }
        : { type: "composite_shape", composite_shape: { type: shape } },
    })),
    ...arrows.map(({ from, to, text }): NewNode => ({
      type: "connector",
      connector: {
        start: createAttachment(from),
        end: { ...createAttachment(to), arrow_style: "line_arrow" },
        captions: text === undefined ? undefined : { data: [{ text }] },
      },
    })),
  ];
  const { plan } = context;
  const describeShape = (id: string): PreviewValue => ({ id, name: textsById.get(id) });
  plan.show(
    "arrows",
    arrows.map(({ from, to, text = "" }) => ({
      label: "arrow",
      values: { from: describeShape(from), to: describeShape(to), text },
    })),
  );
  const response = plan.add("board.v1.whiteboardNode.create", { path: { whiteboard_id: board }, body: { nodes } });
  return { node_ids: plan.compute(checkCreatedNodes, { ids: response.ids, expectedCount: nodes.length }) };
};

/** Returns the nodes `ids` and their descendants, which a deletion removes too. */
function selectSubtrees(nodes: readonly BoardNode[], ids: readonly string[]): BoardNode[] {
  const childrenByParent = Map.groupBy(nodes, getParentId);
  const selectedIds = new Set<string | undefined>(ids);
  for (const id of selectedIds) childrenByParent.get(id)?.forEach((child) => child.id && selectedIds.add(child.id));
  return nodes.filter(({ id }) => selectedIds.has(id)).sort((a, b) => a.id! < b.id! ? -1 : 1);
}

const readSubtrees = defineOperation(
  "board.read_subtrees",
  async ({ board, ids }: { board: string; ids: string[] }, context: Context<"board.v1.whiteboardNode.list">) =>
    selectSubtrees(await fetchNodes(board, context), ids),
);

export const deleteNodes: Handler<"board.delete_nodes"> = async ({ board, nodes }, context) => {
  const ids = [...new Set(nodes)];
  const { plan } = context;
  const removedNodes = await plan.watch(readSubtrees, { board, ids });
  // The delete response does not report unknown ids, so check them first.
  const missingIds = ids.filter((id) => !removedNodes.some((node) => node.id === id));
  if (missingIds.length > 0) {
    throw notFound(
      `The whiteboard has no node ${truncateText(missingIds.join(", "))}.`,
      "Get node ids from board.list_nodes.",
    );
  }
  plan.lock(board, removedNodes.map(({ id }) => id!));
  plan.hide("nodes");
  for (const node of removedNodes) {
    plan.change([{ label: "nodes" }], getNodeText(node) || { label: "node_without_text" });
  }
  plan.add("board.v1.whiteboardNode.batchDelete", { path: { whiteboard_id: board }, body: { ids } });
  return { deleted: ids.length };
};
