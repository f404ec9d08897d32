import { invalid } from "../../../src/core/errors.ts";
import { splitIntoBatches } from "../../../src/handler/batching.ts";
import { mapConcurrently } from "../../../src/handler/concurrency.ts";
import { loadForPreview } from "../../../src/handler/error_capture.ts";
import type { NamedEntity } from "../../../src/handler/matching.ts";
import { defineOperation } from "../../../src/handler/operations.ts";
import { readIfPermitted } from "../shared/optional_read.ts";
import type { Context, Handler } from "../types.ts";
import { describeMail } from "./content.ts";
import { describeFolder, describeLabel } from "./mailbox.ts";

type ReadContext = Context<"mail.v1.userMailboxMessage.batchGet">;
type ReadEndpoint = "mail.v1.userMailboxMessage.batchGet" | "mail.v1.userMailboxFolder.list";
type WriteEndpoint = "mail.v1.userMailboxMessage.batchModify" | "mail.v1.userMailboxMessage.batchTrash";
type OrganizeContext = Context<ReadEndpoint | WriteEndpoint>;

/** A label to add or remove. `path` is its name. */
interface LabelChange {
  id: string;
  path?: string;
  isSet: boolean;
}

/** The target state of a message. Without `folderId`, it stays in its folder. */
interface MailChange {
  folderId?: string;
  labels: LabelChange[];
}

/** At most `BATCH_SIZE` messages of one mailbox, and the change that applies to them. */
interface Batch {
  mailbox: string;
  ids: string[];
  change: MailChange;
}

/** The parts of a message that a change concerns. `labelIds` are those of its labels that the change names. */
interface MailState extends NamedEntity {
  folderId?: string;
  labelIds: string[];
}

const BATCH_SIZE = 20;
const TRASH = "TRASH";
/** No endpoint moves a message into these folders. */
const UNREACHABLE_FOLDERS = ["DRAFT", "SCHEDULED"];

/** Returns the states of the messages that the response contains, in the order of `ids`. */
async function fetchStates({ mailbox, ids, change }: Batch, { call }: ReadContext): Promise<MailState[]> {
  const { messages = [] } = await call("mail.v1.userMailboxMessage.batchGet", {
    path: { user_mailbox_id: mailbox },
    body: { format: "metadata", message_ids: ids },
  });
  return ids.flatMap((id) => {
    const mail = messages.find(({ message_id }) => message_id === id);
    if (!mail) return [];
    const labelIds = change.labels.map(({ id }) => id).filter((id) => mail.label_ids?.includes(id));
    return { ...describeMail({ ...mail, message_id: id }), folderId: change.folderId && mail.folder_id, labelIds };
  });
}

const readStates = defineOperation("mail.read_message_states", fetchStates);

/** Returns the part of `change` that `state` does not have yet. */
const subtractState = ({ folderId, labels }: MailChange, state: MailState): MailChange => ({
  folderId: folderId === state.folderId ? undefined : folderId,
  labels: labels.filter(({ id, isSet }) => state.labelIds.includes(id) !== isSet),
});

const isEmptyChange = ({ folderId, labels }: MailChange): boolean => !folderId && labels.length === 0;

const confirmBatch = defineOperation("mail.confirm_batch", async (batch: Batch, context: ReadContext) => {
  const states = await readIfPermitted(fetchStates(batch, context)) ?? [];
  const appliedStates = states.filter((state) => isEmptyChange(subtractState(batch.change, state)));
  return appliedStates.length === batch.ids.length ? {} : undefined;
});

async function showChange(
  { mailbox, state, change }: { mailbox: string; state: MailState; change: MailChange },
  context: OrganizeContext,
): Promise<void> {
  const { folderId, labels } = subtractState(change, state);
  const mail = { id: state.id, name: state.name };
  for (const label of labels) context.plan.change([mail, describeLabel(label)], !label.isSet, label.isSet);
  if (!folderId) return;
  const folderIds = [state.folderId ?? "", folderId];
  const listFolders = async (): Promise<{ id?: string; name: string }[]> =>
    (await context.call("mail.v1.userMailboxFolder.list", { path: { user_mailbox_id: mailbox } })).items ?? [];
  // Only a system folder has an id in uppercase letters.
  const folders = folderIds.every((id) => /^[A-Z]*$/.test(id))
    ? []
    : await loadForPreview(() => context.cached(`mail folders:${mailbox}`, listFolders, 60), context);
  const [before, after] = folderIds
    .map((id) => describeFolder({ id, path: folders?.find((folder) => folder.id === id)?.name }));
  context.plan.change([mail, { label: "current_folder" }], before, after);
}

/** Appends the request for `batch`. `countName` is the result field that counts its messages. */
function addBatchStep(batch: Batch, countName: string, { plan }: OrganizeContext): void {
  const { mailbox, ids, change: { folderId, labels } } = batch;
  const path = { user_mailbox_id: mailbox };
  const options = {
    interruptible: true,
    count: { [countName]: ids.length },
    itemIds: ids,
    confirm: { operation: confirmBatch, input: batch },
  };
  if (folderId === TRASH) {
    return void plan.add("mail.v1.userMailboxMessage.batchTrash", { path, body: { message_ids: ids } }, options);
  }
  const { add, remove } = Object.groupBy(labels, ({ isSet }) => isSet ? "add" : "remove");
  const body = {
    message_ids: ids,
    add_label_ids: add?.map(({ id }) => id),
    remove_label_ids: remove?.map(({ id }) => id),
    add_folder: folderId,
  };
  plan.add("mail.v1.userMailboxMessage.batchModify", { path, body }, options);
}

/** Returns the change that takes a message from `current` back to `previous`, and skips a folder that has changed. */
function invertChange(
  change: MailChange,
  { previous, current }: { previous: MailState; current: MailState },
  { plan }: OrganizeContext,
): MailChange {
  const applied = subtractState(change, previous);
  const labels = applied.labels.map((label) => ({ ...label, isSet: !label.isSet }));
  const inverse = subtractState({ folderId: applied.folderId && previous.folderId, labels }, current);
  if (!applied.folderId || current.folderId === previous.folderId && current.folderId) return inverse;
  const isMovable = inverse.folderId && !UNREACHABLE_FOLDERS.includes(inverse.folderId);
  if (isMovable && current.folderId === applied.folderId) return inverse;
  plan.skipUndo({ id: current.id, name: current.name });
  return { labels: inverse.labels };
}

const undoBatch = defineOperation("mail.undo_batch", async (
  { previousStates, ...batch }: Batch & { previousStates: MailState[] },
  context: OrganizeContext,
) => {
  const { plan } = context;
  const { mailbox, ids, change } = batch;
  plan.lock(mailbox, ids);
  const currentStates = await plan.watch(readStates, batch);
  const inverses: { id: string; change: MailChange }[] = [];
  for (const id of ids) {
    const [previous, current] = [previousStates, currentStates].map((states) => states.find((one) => one.id === id));
    if (!previous || !current) {
      plan.skipUndo({ id, name: previous?.name });
      continue;
    }
    const inverse = invertChange(change, { previous, current }, context);
    await showChange({ mailbox, state: current, change: inverse }, context);
    // The endpoint that moves a message to the trash takes no labels.
    const parts = inverse.folderId === TRASH
      ? [{ labels: inverse.labels }, { folderId: TRASH, labels: [] }]
      : [inverse];
    inverses.push(...parts.filter((part) => !isEmptyChange(part)).map((part) => ({ id, change: part })));
  }
  for (const group of Map.groupBy(inverses, ({ change }) => JSON.stringify(change)).values()) {
    addBatchStep({ mailbox, ids: group.map(({ id }) => id), change: group[0].change }, "restored", context);
  }
});

/** Plans `change` for `messages` in batches, and returns their count. */
async function planChange(
  { mailbox, messages, change }: { mailbox: string; messages: readonly string[]; change: MailChange },
  countName: string,
  context: OrganizeContext,
): Promise<number> {
  const { plan } = context;
  const messageIds = [...new Set(messages)];
  const batches = splitIntoBatches(messageIds, BATCH_SIZE).map((ids) => ({ mailbox, ids, change }));
  const statesByBatch = await readIfPermitted(mapConcurrently(batches, (batch) => fetchStates(batch, context)));
  const draft = change.folderId === TRASH && statesByBatch?.flat().find(({ folderId }) => folderId === "DRAFT");
  if (draft) {
    throw invalid(`Message ${draft.id} is a draft, which cannot be trashed.`, "Use mail.delete_draft.");
  }
  plan.lock(mailbox, messageIds);
  for (const [index, batch] of batches.entries()) {
    const previousStates = statesByBatch?.[index];
    if (previousStates) plan.expect(readStates, batch, previousStates);
    addBatchStep(batch, countName, context);
    if (previousStates) plan.undo(undoBatch, { ...batch, previousStates });
    for (const state of previousStates ?? []) await showChange({ mailbox, state, change }, context);
  }
  plan.show(
    "messages",
    batches.length > 1
      ? { label: "mail_count", values: { count: messageIds.length } }
      : messageIds.map((id) => ({ id, name: statesByBatch?.[0].find((state) => state.id === id)?.name })),
  );
  return messageIds.length;
}

export const updateMessages: Handler<"mail.update_messages"> = async (args, context) => {
  const { mailbox, messages, read, flagged, folder, add_labels = [], remove_labels = [] } = args;
  if (folder?.id === TRASH || folder?.id === "DRAFT") {
    throw invalid(
      `Messages cannot be moved to ${folder.path} with the folder parameter.`,
      "To delete them, use mail.trash_messages.",
    );
  }
  const labels: LabelChange[] = [
    ...add_labels.map(({ id, path }) => ({ id, path, isSet: true })),
    ...remove_labels.map(({ id, path }) => ({ id, path, isSet: false })),
  ];
  if (read !== undefined) labels.push({ id: "UNREAD", isSet: !read });
  if (flagged !== undefined) labels.push({ id: "FLAGGED", isSet: flagged });
  const conflicting = labels.find(({ id, isSet }) => labels.some((other) => other.id === id && other.isSet !== isSet));
  if (conflicting) throw invalid(`Label ${conflicting.id} is both added and removed.`, "Either add it or remove it.");
  const change = { folderId: folder?.id, labels };
  return { updated: await planChange({ mailbox, messages, change }, "updated", context) };
};

export const trashMessages: Handler<"mail.trash_messages"> = async ({ mailbox, messages }, context) => ({
  trashed: await planChange({ mailbox, messages, change: { folderId: TRASH, labels: [] } }, "trashed", context),
});
