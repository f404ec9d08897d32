/**
 * Codecs that resolve a mailbox, and its folders, labels and templates by name.
 * @module
 */
import { forbidden, invalid, signInRequired, ToolError } from "../../../src/core/errors.ts";
import { tryCall } from "../../../src/handler/error_capture.ts";
import { truncateText } from "../../../src/utils/text.ts";
import type { CodecParameter } from "../../../src/handler/context.ts";
import { normalizeName, selectByName } from "../../../src/handler/matching.ts";
import type { PreviewValue } from "../../../src/handler/plan.ts";
import { findVerifiedRequester } from "../shared/me.ts";
import { findPeople } from "../shared/people.ts";
import type { Codec, CodecContext } from "../types.ts";
import { isAddress } from "./addresses.ts";

/** A system folder or label. `path` is its name in the search API. */
interface SystemEntry {
  id: string;
  path: string;
  aliases: string[];
}

const SYSTEM_FOLDERS: SystemEntry[] = [
  { id: "INBOX", path: "inbox", aliases: ["收件箱"] },
  { id: "SENT", path: "sent", aliases: ["已发送", "发件箱"] },
  { id: "DRAFT", path: "draft", aliases: ["drafts", "草稿箱"] },
  { id: "ARCHIVED", path: "archive", aliases: ["归档", "已归档"] },
  { id: "SPAM", path: "spam", aliases: ["junk", "垃圾邮件"] },
  { id: "TRASH", path: "trash", aliases: ["已删除"] },
];
const SYSTEM_LABELS: SystemEntry[] = [
  { id: "FLAGGED", path: "flagged", aliases: ["旗标", "已加旗标"] },
  { id: "IMPORTANT", path: "priority", aliases: ["重要邮件"] },
  { id: "OTHER", path: "other", aliases: ["其他邮件"] },
];
const TEMPLATE_ID = /^\d{12,}$/;

const findSystemEntry = (input: string, entries: SystemEntry[]): SystemEntry | undefined =>
  entries.find(({ id, path, aliases }) =>
    [id, path, ...aliases].some((alias) => normalizeName(alias) === normalizeName(input))
  );

export const isSystemFolder = (id: string): boolean => SYSTEM_FOLDERS.some((folder) => folder.id === id);

/** Returns the display name of a folder: a translation for a system folder, and otherwise its `path` or its id. */
export function describeFolder({ id, path }: { id: string; path?: string }): PreviewValue {
  return isSystemFolder(id) ? { label: `folder=${id}` } : { id, name: path };
}

/** Like {@link describeFolder}, for a label. */
export function describeLabel({ id, path }: { id: string; path?: string }): PreviewValue {
  const isSystemLabel = id === "UNREAD" || SYSTEM_LABELS.some((label) => label.id === id);
  return isSystemLabel ? { label: `label=${id}` } : { id, name: path };
}

const getMailboxPath = ({ resolvedArgs }: CodecParameter): { user_mailbox_id: string } => ({
  user_mailbox_id: String(resolvedArgs.mailbox),
});

/**
 * Throws unless `address` belongs to the requester, if there is one. The tenant token can access many users' mailboxes.
 */
async function checkOwner(address: string, context: CodecContext<"mailbox">): Promise<void> {
  const requester = await findVerifiedRequester(context);
  if (!requester) return;
  const owners = await tryCall(findPeople([address], context));
  if (owners instanceof ToolError && owners.info.category !== "not_found") throw owners;
  if (!(owners instanceof ToolError) && owners[0].id === requester) return;
  throw forbidden(
    `mailbox ${truncateText(address)} does not belong to the requester.`,
    "To access a shared mailbox, the requester must sign in.",
  );
}

export const mailboxCodec: Codec<"mailbox"> = async (input, context) => {
  const isUser = context.identity === "user";
  if (/^(me|我)?$/i.test(input)) {
    if (isUser) return { value: "me", shown: { label: "own_mailbox" } };
    throw signInRequired(
      "The app has no mailbox of its own.",
      "Pass an address as mailbox, or ask the user to sign in.",
    );
  }
  if (!isAddress(input)) {
    throw invalid(`mailbox: "${truncateText(input)}" is not an e-mail address.`, "Pass the mailbox's address.");
  }
  if (!isUser) await checkOwner(input, context);
  return { value: input };
};

export const folderCodec: Codec<"mailFolder"> = async (input, { call }, param) => {
  const systemEntry = findSystemEntry(input, SYSTEM_FOLDERS);
  if (systemEntry) return { value: systemEntry, shown: describeFolder(systemEntry) };
  const { items = [] } = await call("mail.v1.userMailboxFolder.list", { path: getMailboxPath(param) });
  const byId = new Map(items.map((folder) => [folder.id, folder]));
  const folders = items.map(({ id = "", name, parent_folder_id: parent }) => {
    const names = [name];
    for (
      let ancestor = byId.get(parent);
      ancestor && names.length < items.length;
      ancestor = byId.get(ancestor.parent_folder_id)
    ) {
      names.unshift(ancestor.name);
    }
    return { id, name, path: names.join("/") };
  });
  const pathMatches = folders.filter(({ path }) => path === input);
  const { id, path } = pathMatches.length === 1 ? pathMatches[0] : selectByName(input, folders, "folder");
  return { value: { id, path }, shown: path };
};

export const labelCodec: Codec<"mailLabel"> = async (input, { call }, param) => {
  const systemEntry = findSystemEntry(input, SYSTEM_LABELS);
  if (systemEntry) return { value: systemEntry, shown: describeLabel(systemEntry) };
  const { items = [] } = await call("mail.v1.userMailboxLabel.list", { path: getMailboxPath(param) });
  const { id, name = id } = selectByName(input, items.map(({ id = "", name }) => ({ id, name })), "label");
  return { value: { id, path: name }, shown: name };
};

export const templateCodec: Codec<"mailTemplate"> = async (input, { call, isPreviewed }, param) => {
  const isId = TEMPLATE_ID.test(input);
  if (isId && !isPreviewed) return { value: input };
  const { items = [] } = await call("mail.v1.userMailboxTemplate.list", { path: getMailboxPath(param) });
  const templates = items.map(({ template_id: id = "", name }) => ({ id, name }));
  const template = isId
    ? templates.find(({ id }) => id === input) ?? { id: input }
    : selectByName(input, templates, "template");
  return { value: template.id, shown: template };
};
