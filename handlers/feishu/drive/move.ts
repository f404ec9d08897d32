import { invalid, upstream } from "../../../src/core/errors.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { pollJob } from "../../../src/handler/polling.ts";
import { loadPreviewName } from "../shared/links.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import type { Api, Context, Handler } from "../types.ts";
import { type DriveEntry, fetchMetadata, type MetadataContext } from "./metadata.ts";

type EntryType = NonNullable<NonNullable<Api["drive.v1.file.move"]["request"]["body"]>["type"]>;
type JobResult = { done: boolean; ticket?: string };
type JobContext = Context<"drive.v1.file.taskCheck">;
type ListContext = Context<"drive.v1.file.list">;
type MoveContext = Context<"drive.v1.file.move" | "drive.v1.file.taskCheck" | "drive.v1.file.list">;

export type DeleteEndpoint = "drive.v1.file.delete" | "drive.v1.file.taskCheck";

interface Folder {
  token: string;
  shown: PreviewValue;
}

interface Move extends DriveEntry {
  source?: Folder;
  destination: Folder;
}

/** The most folders to list while searching for an entry's parent. */
const MAX_SEARCHED_FOLDERS = 20;

function rejectWikiPage({ type }: DriveEntry, hint: string): void {
  if (type === "wiki") throw invalid("file is a wiki page, which is not in a drive folder.", hint);
}

/** Only moving or deleting a folder is asynchronous, so `ticket` is undefined for other types. */
const waitForJob = defineOperation(
  "drive.wait_for_job",
  async ({ ticket }: { ticket?: string }, context: JobContext): Promise<JobResult> => {
    if (!ticket) return { done: true };
    const checkJobStatus = async (): Promise<true | undefined> => {
      const { status } = await context.call("drive.v1.file.taskCheck", { query: { task_id: ticket } });
      if (status?.startsWith("fail")) {
        throw upstream(
          `The move or deletion failed with status "${status}".`,
          "List the folder to see which files remain.",
        );
      }
      return status === "success" || undefined;
    };
    const done = await pollJob(checkJobStatus, "Pass this ticket to drive.get_job_status.", context);
    return done ? { done } : { done: false, ticket };
  },
);

function addWaitStep(ticket: string, { plan }: JobContext): JobResult {
  plan.reportProgress({ ticket });
  return plan.compute(waitForJob, { ticket });
}

/** No endpoint returns an entry's parent, so this searches the caller's own drive, breadth first. */
async function findParent(token: string, context: ListContext): Promise<Folder | undefined> {
  const queue: { token?: string; shown: PreviewValue }[] = [{ shown: { label: "root_folder" } }];
  for (let index = 0; index < Math.min(queue.length, MAX_SEARCHED_FOLDERS); index++) {
    const { token: folder_token, shown } = queue[index];
    const entries = await context.all("drive.v1.file.list", { query: { folder_token } });
    const entry = entries.find((candidate) => candidate.token === token);
    const parentToken = entry && (folder_token ?? entry.parent_token);
    if (entry) return parentToken ? { token: parentToken, shown } : undefined;
    for (const { type, token: id, name } of entries) {
      if (type === "folder") queue.push({ token: id, shown: { id, name } });
    }
  }
}

const isInFolder = defineOperation(
  "drive.is_in_folder",
  async ({ token, folder }: { token: string; folder: string }, context: ListContext) =>
    (await context.all("drive.v1.file.list", { query: { folder_token: folder } })).some((entry) =>
      entry.token === token
    ),
);

const confirmMove = defineOperation("drive.confirm_move", async (move: Move, context: ListContext) => {
  const { token, type, source, destination } = move;
  if (await isInFolder.run({ token, folder: destination.token }, context)) return {};
  // A folder's move may still be running.
  if (type !== "folder" && source && await isInFolder.run({ token, folder: source.token }, context)) return false;
});

function addMoveStep(move: Move, { plan }: MoveContext): string {
  const { token, type, source, destination } = move;
  plan.lock(`location:${token}`);
  plan.change([{ label: "location" }], source?.shown ?? { label: "unknown_value" }, destination.shown);
  return plan.add("drive.v1.file.move", {
    path: { file_token: token },
    body: { type: type as EntryType, folder_token: destination.token },
  }, { confirm: { operation: confirmMove, input: move } }).task_id;
}

const restoreParent = defineOperation("drive.restore_parent", async (move: Required<Move>, context: MoveContext) => {
  const { token, source, destination } = move;
  if (!await context.plan.watch(isInFolder, { token, folder: destination.token })) {
    return context.plan.skipUndo({ label: "location" });
  }
  addWaitStep(addMoveStep({ ...move, source: destination, destination: source }, context), context);
});

export const moveFile: Handler<"drive.move_file"> = async ({ file: { token, type }, folder }, context) => {
  rejectWikiPage({ token, type }, "Use wiki.move_node.");
  const source = await readIfPermitted(findParent(token, context));
  const shown = await loadPreviewName({ token: folder, type: "folder" }, context) ?? { id: folder };
  const destination = { token: folder, shown };
  if (source) context.plan.expect(isInFolder, { token, folder: source.token }, true);
  context.plan.note("inherits_folder_access");
  const ticket = addMoveStep({ token, type, source, destination }, context);
  if (source) context.plan.undo(restoreParent, { token, type, source, destination });
  else context.tip("The previous folder could not be determined, so undo_write cannot reverse this write.");
  return addWaitStep(ticket, context);
};

/** Plans moving an entry to the trash, and returns a reference to the job's result. */
export function addDeleteStep({ token, type }: DriveEntry, context: Context<DeleteEndpoint>): JobResult {
  context.plan.lock(token);
  const request = { path: { file_token: token }, query: { type: type as EntryType } };
  return addWaitStep(context.plan.add("drive.v1.file.delete", request).task_id, context);
}

const readVersion = defineOperation("drive.read_version", async (entry: DriveEntry, context: MetadataContext) => {
  const metadata = await fetchMetadata(entry, context);
  return [metadata?.title, metadata?.latest_modify_time];
});

export const deleteFile: Handler<"drive.delete_file"> = async ({ file: { token, type } }, context) => {
  rejectWikiPage({ token, type }, "Ask the user to delete it in Feishu.");
  if (type === "folder") context.plan.note("deletes_folder_contents");
  await readIfPermitted(context.plan.watch(readVersion, { token, type }));
  return addDeleteStep({ token, type }, context);
};

export const getJobStatus: Handler<"drive.get_job_status"> = (args, context) => waitForJob.run(args, context);
