/**
 * Creates, copies, moves and renames wiki pages.
 * @module
 */
import { partiallyRejected, ToolError, upstream } from "../../../src/core/errors.ts";
import { loadForPreview, tryCall } from "../../../src/handler/error_capture.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { Deferred, PreviewValue } from "../../../src/handler/plan.ts";
import { pollJob } from "../../../src/handler/polling.ts";
import { type CreatedDocument, type DocumentEndpoint, isDocumentUnchanged } from "../drive/created_entries.ts";
import type { Api, Context, Handler } from "../types.ts";

type WikiNode = NonNullable<Api["wiki.v2.space.getNode"]["reply"]["node"]>;
type NodeContext = Context<"wiki.v2.space.getNode">;
type DeleteContext = Context<
  DocumentEndpoint | "wiki.v2.space.getNode" | "wiki.v2.spaceNode.delete" | "wiki.v2.task.get"
>;
type MoveContext = Context<"wiki.v2.space.getNode" | "wiki.v2.space.get" | "wiki.v2.spaceNode.move">;
type TitleContext = Context<"wiki.v2.space.getNode" | "wiki.v2.spaceNode.updateTitle">;

/** A page's parent. `node_token` is undefined at the top of a space. */
interface Location {
  space_id: string;
  node_token?: string;
}

interface CreatedPage extends CreatedDocument {
  nodeToken: string;
}

interface PageChange<Value> {
  nodeToken: string;
  before: Value;
  after: Value;
}

const getLocation = ({ space_id, parent_node_token }: Pick<WikiNode, "space_id" | "parent_node_token">): Location => ({
  space_id: space_id!,
  node_token: parent_node_token || undefined,
});
const isSameLocation = (a: Location, b: Location): boolean =>
  a.space_id === b.space_id && a.node_token === b.node_token;

/** Returns the page, or undefined if it has been deleted. */
async function fetchNode(token: string, { call }: NodeContext): Promise<WikiNode | undefined> {
  const response = await tryCall(call("wiki.v2.space.getNode", { query: { token } }));
  if (!(response instanceof ToolError)) return response.node;
  if (response.info.category !== "not_found") throw response;
}

/** Returns the id of the page's space if the page is unchanged and has no subpages. */
const findUnchangedPage = defineOperation(
  "wiki.find_unchanged_page",
  async (page: CreatedPage, context: DeleteContext) => {
    const node = await fetchNode(page.nodeToken, context);
    return node && !node.has_child && await isDocumentUnchanged.run(page, context) ? node.space_id : undefined;
  },
);

const waitForDeletion = defineOperation(
  "wiki.wait_for_deletion",
  async ({ task_id }: { task_id?: string }, context: Context<"wiki.v2.task.get">) => {
    if (!task_id) return;
    const checkJobStatus = async (): Promise<true | undefined> => {
      const { task } = await context.call("wiki.v2.task.get", {
        path: { task_id },
        query: { task_type: "delete_node" },
      });
      const status = task?.simple_task_result?.status;
      if (status?.startsWith("fail")) throw upstream("The page's deletion failed.", "Delete it in Feishu.");
      return status === "success" || undefined;
    };
    await pollJob(checkJobStatus, "Check the page with wiki.get_node.", context);
  },
);

const deletePage = defineOperation("wiki.delete_page", async (page: CreatedPage, { plan }: DeleteContext) => {
  const subject = { id: page.nodeToken, name: page.title };
  const space_id = await plan.watch(findUnchangedPage, page);
  if (!space_id) return plan.skipUndo(subject);
  plan.lock(page.token);
  plan.note("deletes_page", { name: subject });
  // Without `include_children`, a subpage that is added after the check moves up and is not deleted.
  const { task_id } = plan.add("wiki.v2.spaceNode.delete", {
    path: { space_id, node_token: page.nodeToken },
    body: { obj_type: "wiki", include_children: false },
  });
  plan.compute(waitForDeletion, { task_id });
});

function addDeletionUndo(node: Deferred<WikiNode>, { plan }: DeleteContext, sourceToken?: string): void {
  const nodeToken = plan.requireField(node.node_token, "Check wiki.list_nodes before retrying.");
  plan.undo(deletePage, { nodeToken, token: node.obj_token, type: node.obj_type, title: node.title, sourceToken });
}

export const createNode: Handler<"wiki.create_node"> = ({ parent, title, type }, context) => {
  const response = context.plan.add("wiki.v2.spaceNode.create", {
    path: { space_id: parent.space_id },
    body: { obj_type: type, node_type: "origin", parent_node_token: parent.node_token, title },
  }, { verifyEcho: true });
  addDeletionUndo(response.node, context);
  return response;
};

export const copyNode: Handler<"wiki.copy_node"> = ({ node, parent, title }, context) => {
  const response = context.plan.add("wiki.v2.spaceNode.copy", {
    path: { space_id: node.space_id, node_token: node.node_token },
    body: { target_space_id: parent.space_id, target_parent_token: parent.node_token, title },
  }, { verifyEcho: true });
  addDeletionUndo(response.node, context, node.obj_token);
  return response;
};

const readLocation = defineOperation("wiki.read_location", async (nodeToken: string, context: NodeContext) => {
  const node = await fetchNode(nodeToken, context);
  return node && getLocation(node);
});

const verifyLocation = defineOperation(
  "wiki.verify_location",
  ({ node, expected }: { node?: WikiNode; expected: Location }, { partial }: NodeContext) => {
    if (!node?.space_id || isSameLocation(getLocation(node), expected)) return;
    partial(partiallyRejected("The response shows the page under another parent.", "Check it with wiki.get_node."));
  },
);

async function describeLocation({ space_id, node_token }: Location, context: MoveContext): Promise<PreviewValue> {
  if (node_token) {
    return { id: node_token, name: (await loadForPreview(() => fetchNode(node_token, context), context))?.title };
  }
  const response = await loadForPreview(() => context.call("wiki.v2.space.get", { path: { space_id } }), context);
  return { label: "space_top", values: { name: { id: space_id, name: response?.space?.name } } };
}

async function addMoveSteps(
  { nodeToken, before, after }: PageChange<Location>,
  context: MoveContext,
): Promise<WikiNode> {
  const { plan } = context;
  plan.lock(nodeToken, ["location"]);
  plan.change([{ label: "location" }], await describeLocation(before, context), await describeLocation(after, context));
  const { node } = plan.add("wiki.v2.spaceNode.move", {
    path: { space_id: before.space_id, node_token: nodeToken },
    body: { target_space_id: after.space_id, target_parent_token: after.node_token },
  });
  plan.compute(verifyLocation, { node, expected: after });
  return node;
}

const restoreLocation = defineOperation(
  "wiki.restore_location",
  async ({ nodeToken, before, after }: PageChange<Location>, context: MoveContext) => {
    const current = await context.plan.watch(readLocation, nodeToken);
    if (!current || !isSameLocation(current, after)) return context.plan.skipUndo({ label: "location" });
    await addMoveSteps({ nodeToken, before: after, after: before }, context);
  },
);

export const moveNode: Handler<"wiki.move_node"> = async ({ node, parent: { space_id, node_token } }, context) => {
  const change = { nodeToken: node.node_token, before: getLocation(node), after: { space_id, node_token } };
  context.plan.expect(readLocation, change.nodeToken, change.before);
  context.plan.note("inherits_parent_access");
  const movedNode = await addMoveSteps(change, context);
  context.plan.undo(restoreLocation, change);
  return { node: movedNode };
};

const readTitle = defineOperation("wiki.read_title", async (nodeToken: string, context: NodeContext) => {
  const node = await fetchNode(nodeToken, context);
  return node && { space_id: node.space_id!, title: node.title ?? "" };
});

function addTitleStep(
  space_id: string,
  { nodeToken, before, after }: PageChange<string>,
  { plan }: TitleContext,
): void {
  plan.lock(nodeToken, ["title"]);
  plan.change([{ label: "title" }], before, after);
  plan.add("wiki.v2.spaceNode.updateTitle", { path: { space_id, node_token: nodeToken }, body: { title: after } });
}

const restoreTitle = defineOperation(
  "wiki.restore_title",
  async ({ nodeToken, before, after }: PageChange<string>, context: TitleContext) => {
    const current = await context.plan.watch(readTitle, nodeToken);
    if (current?.title !== after) return context.plan.skipUndo({ label: "title" });
    addTitleStep(current.space_id, { nodeToken, before: after, after: before }, context);
  },
);

export const updateTitle: Handler<"wiki.update_title"> = ({ node, title }, context) => {
  const change = { nodeToken: node.node_token, before: node.title ?? "", after: title };
  context.plan.expect(readTitle, change.nodeToken, { space_id: node.space_id, title: change.before });
  addTitleStep(node.space_id, change, context);
  context.plan.undo(restoreTitle, change);
};
