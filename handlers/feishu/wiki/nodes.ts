import { upstream } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { requireField } from "../../../src/handler/required_field.ts";
import { pollJob } from "../../../src/handler/polling.ts";
import type { Api, Context, Handler } from "../types.ts";
import { findNode } from "./resolve.ts";

type MovableType = Api["wiki.v2.spaceNode.moveDocsToWiki"]["request"]["body"]["obj_type"];

export const getNode: Handler<"wiki.get_node"> = async ({ node }, context) => ({ node: await findNode(node, context) });

async function waitForJob(
  ticket: string,
  context: Context<"wiki.v2.task.get">,
): Promise<{ url?: string; ticket?: string }> {
  const fetchMovedNodeToken = async (): Promise<string | undefined> => {
    const { task } = await context.call("wiki.v2.task.get", {
      path: { task_id: ticket },
      query: { task_type: "move" },
    });
    const result = task?.move_result?.[0];
    if (result && result.status < 0) {
      throw upstream(
        `The move failed: ${result.status_msg}.`,
        "The caller needs manage permission on file and edit permission on parent.",
      );
    }
    return result?.status === 0 ? result.node?.node_token : undefined;
  };
  const nodeToken = await pollJob(fetchMovedNodeToken, "Pass this ticket to wiki.get_job_status.", context);
  return nodeToken ? { url: nodeToken } : { ticket };
}

const finishMove = defineOperation(
  "wiki.finish_move",
  async ({ url, ticket }: { url?: string; ticket?: string }, context: Context<"wiki.v2.task.get">) => {
    if (url) return { url };
    const hint = "Pass the file's link to wiki.get_node to check whether it moved.";
    return await waitForJob(requireField(ticket, "wiki_token or task_id", hint), context);
  },
);

export const addFile: Handler<"wiki.add_file"> = ({ file, parent }, { plan, target }) => {
  target(file.token);
  plan.lock(`location:${file.token}`);
  plan.note("inherits_parent_access");
  const { wiki_token, task_id } = plan.add("wiki.v2.spaceNode.moveDocsToWiki", {
    path: { space_id: parent.space_id },
    body: { obj_type: file.type as MovableType, obj_token: file.token, parent_wiki_token: parent.node_token },
  });
  plan.reportProgress({ ticket: task_id });
  return plan.compute(finishMove, { url: wiki_token, ticket: task_id });
};

export const getJobStatus: Handler<"wiki.get_job_status"> = ({ ticket }, context) => waitForJob(ticket, context);
