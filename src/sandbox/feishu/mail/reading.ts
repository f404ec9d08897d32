import { getPage, throwApiError } from "../api.ts";
import type { Router } from "../server.ts";
import {
  type Mail,
  type MailAddress,
  type Mailbox,
  MAILBOX_PATH,
  type MailStore,
  serializeMail,
  SYSTEM_FOLDERS,
} from "./store.ts";

interface SearchBody {
  query?: string;
  filter?: {
    from?: string[];
    to?: string[];
    folder?: string[];
    has_attachment?: boolean;
    is_unread?: boolean;
    create_time?: { start_time?: string; end_time?: string };
  };
}

/** An attachment's download URL works twice, within two hours. */
interface Download {
  filename: string;
  bytes: Uint8Array;
  remainingCount: number;
  expiresAt: number;
}

const DOWNLOAD_PATH = "/space/api/box/stream/download/authcode/";
const DOWNLOAD_TTL_MS = 2 * 3600_000;
const MAX_BATCH_SIZE = 20;
const MAX_QUERY_LENGTH = 50;

const isUnread = ({ label_ids }: Mail): boolean => label_ids.includes("UNREAD");
const listNewestFirst = ({ messages }: Mailbox): Mail[] => messages.toSorted((a, b) => b.time - a.time);

/** Returns the messages `ids`. Throws the error `missingCode` if one does not exist. */
export function getMessages({ messages }: Mailbox, ids: readonly string[], missingCode: number): Mail[] {
  if (ids.length > MAX_BATCH_SIZE) throwApiError(1230001, "param is invalid");
  return ids.map((id) =>
    messages.find(({ message_id }) => message_id === id) ?? throwApiError(missingCode, "message not found")
  );
}

function getFolderPath(mailbox: Mailbox, id: string): string {
  const folder = mailbox.folders.find((folder) => folder.id === id);
  if (!folder) return SYSTEM_FOLDERS[id];
  const { name, parent_folder_id: parentId } = folder;
  return parentId === "0" ? name : `${getFolderPath(mailbox, parentId)}/${name}`;
}

function matchesSearch(mail: Mail, { query = "", filter = {} }: SearchBody, mailbox: Mailbox): boolean {
  const { from, to, folder, has_attachment, is_unread, create_time: { start_time, end_time } = {} } = filter;
  const includesAddress = (addresses: MailAddress[], expected?: string[]): boolean =>
    !expected || addresses.some(({ mail_address }) => expected.includes(mail_address));
  const participants = [mail.head_from, ...mail.to].flatMap(({ mail_address, name }) => [mail_address, name]);
  const text = [mail.subject, mail.text, ...participants].join("\n").toLowerCase();
  const hasAttachment = Boolean(mail.attachments?.length);
  return query.toLowerCase().split(/\s+/).every((word) => text.includes(word)) &&
    includesAddress([mail.head_from], from) && includesAddress(mail.to, to) &&
    (folder?.includes(getFolderPath(mailbox, mail.folder_id)) ?? true) &&
    (has_attachment ?? hasAttachment) === hasAttachment && (is_unread ?? isUnread(mail)) === isUnread(mail) &&
    (!start_time || mail.time >= Date.parse(start_time)) && (!end_time || mail.time <= Date.parse(end_time));
}

export function serveMailReading(api: Router, store: MailStore): void {
  const downloads = new Map<string, Download>();
  api.addRoute(`GET ${MAILBOX_PATH}/messages`, (call) => {
    const { query } = call;
    if (!query.has("page_size")) throwApiError(1230001, "invalid param");
    const [folderId, labelId] = [query.get("folder_id"), query.get("label_id")];
    const matches = listNewestFirst(store.open(call)).filter((mail) =>
      (!folderId || mail.folder_id === folderId) && (!labelId || mail.label_ids.includes(labelId)) &&
      (query.get("only_unread") !== "true" || isUnread(mail))
    );
    return getPage(matches.map(({ message_id }) => message_id), call, MAX_BATCH_SIZE);
  });
  api.addRoute<{ message_ids?: string[]; format?: string }>(`POST ${MAILBOX_PATH}/messages/batch_get`, (call) => ({
    messages: getMessages(store.open(call), call.body.message_ids ?? [], 1230006)
      .map((mail) => serializeMail(mail, call.body.format)),
  }));
  api.addRoute(`GET ${MAILBOX_PATH}/messages/:id`, (call) => {
    const mail = store.open(call).messages.find(({ message_id }) => message_id === call.path.id) ??
      throwApiError(1234034, "message not found", 404);
    return { message: serializeMail(mail, call.query.get("format")) };
  });
  api.addRoute(`GET ${MAILBOX_PATH}/messages/:id/attachments/download_url`, (call) => {
    const [{ attachments = [] }] = getMessages(store.open(call), [call.path.id], 1230001);
    const ids = call.query.getAll("attachment_ids");
    const links = attachments.filter(({ id }) => ids.includes(id)).map(({ id, filename, bytes }) => {
      const code = api.generateId("download_");
      downloads.set(code, { filename, bytes, remainingCount: 2, expiresAt: api.now() + DOWNLOAD_TTL_MS });
      return { attachment_id: id, download_url: `${call.origin}${DOWNLOAD_PATH}?code=${code}` };
    });
    return { download_urls: links, failed_ids: ids.filter((id) => !attachments.some((file) => file.id === id)) };
  });
  api.addPublicRoute(`GET ${DOWNLOAD_PATH}`, ({ query }) => {
    const download = downloads.get(query.code);
    if (!download || download.remainingCount-- <= 0 || download.expiresAt < api.now()) {
      return new Response(null, { status: 403 });
    }
    const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(download.filename)}`;
    return new Response(download.bytes.slice(), { headers: { "content-disposition": disposition } });
  });
  api.addRoute(`GET ${MAILBOX_PATH}/threads/:id`, (call) => {
    const { path: { id }, query } = call;
    const thread = listNewestFirst(store.open(call)).filter(({ thread_id }) => thread_id === id);
    if (thread.length === 0) throwApiError(1236022, "mail thread not found", 404);
    const messages = thread.filter(({ folder_id }) =>
      query.get("include_spam_trash") === "true" || !["SPAM", "TRASH"].includes(folder_id)
    );
    return { thread: { id, messages: messages.map((mail) => serializeMail(mail, query.get("format"))) } };
  });
  api.addRoute<SearchBody>(`POST ${MAILBOX_PATH}/search`, (call) => {
    const mailbox = store.open(call);
    if ((call.body.query?.length ?? 0) > MAX_QUERY_LENGTH) throwApiError(1230001, "param is invalid");
    const hits = listNewestFirst(mailbox)
      .filter((mail) => (mail.searchableAt ?? 0) <= api.now() && matchesSearch(mail, call.body, mailbox))
      .map(({ message_id, thread_id, subject: title, head_from: from, time }) => ({
        id: `hit_${message_id}`,
        meta_data: { message_biz_id: message_id, thread_id, title, from, create_time: new Date(time).toISOString() },
      }));
    return { ...getPage(hits, call, 15), total: hits.length };
  }, "user");
  api.addRoute(`GET ${MAILBOX_PATH}/folders`, (call) => {
    const { folders, messages } = store.open(call);
    const systemFolders = Object.entries(SYSTEM_FOLDERS).map(([id, name]) => ({ id, name, parent_folder_id: "0" }));
    const items = [...systemFolders, ...folders].map((folder) => ({
      ...folder,
      folder_type: folders.includes(folder) ? 2 : 1,
      unread_message_count: messages.filter((mail) => mail.folder_id === folder.id && isUnread(mail)).length,
    }));
    return { items };
  });
  api.addRoute(`GET ${MAILBOX_PATH}/labels`, (call) => {
    const { labels, messages } = store.open(call);
    const countUnread = (id: string): number =>
      messages.filter((mail) => mail.label_ids.includes(id) && isUnread(mail)).length;
    return { items: labels.map((label) => ({ ...label, messages_unread: countUnread(label.id) })) };
  });
}
