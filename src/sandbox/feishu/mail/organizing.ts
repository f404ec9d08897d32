import { type Api, throwApiError } from "../api.ts";
import { getMessages } from "./reading.ts";
import { MAILBOX_PATH, type MailStore } from "./store.ts";

interface ModifyBody {
  message_ids?: string[];
  add_label_ids?: string[];
  remove_label_ids?: string[];
  add_folder?: string;
}

const DESTINATION_FOLDERS = ["INBOX", "SENT", "SPAM", "ARCHIVED"];
const SYSTEM_LABELS = ["UNREAD", "IMPORTANT", "OTHER", "FLAGGED"];

export function serveMailOrganizing(api: Api, store: MailStore): void {
  api.addRoute<ModifyBody>(`POST ${MAILBOX_PATH}/messages/batch_modify`, (call) => {
    const mailbox = store.open(call);
    const { message_ids = [], add_label_ids: added = [], remove_label_ids: removed = [], add_folder } = call.body;
    const labelIds = [...SYSTEM_LABELS, ...mailbox.labels.map(({ id }) => id)];
    const folderIds = [...DESTINATION_FOLDERS, ...mailbox.folders.map(({ id }) => id)];
    if (
      [...added, ...removed].some((id) => !labelIds.includes(id)) || (add_folder && !folderIds.includes(add_folder))
    ) {
      throwApiError(1236008, "label or folder not exist");
    }
    for (const mail of getMessages(mailbox, message_ids, 1230007)) {
      mail.label_ids = [...new Set([...mail.label_ids, ...added])].filter((id) => !removed.includes(id));
      mail.folder_id = add_folder ?? mail.folder_id;
    }
  });
  api.addRoute<ModifyBody>(`POST ${MAILBOX_PATH}/messages/batch_trash`, (call) => {
    const messages = getMessages(store.open(call), call.body.message_ids ?? [], 1230001);
    if (messages.some(({ folder_id }) => folder_id === "DRAFT")) throwApiError(1230001, "param is invalid");
    for (const mail of messages) mail.folder_id = "TRASH";
  });
}
