import { type Directory, findMember } from "./directory.ts";
import { type Api, CREDENTIALS, throwApiError } from "./server.ts";

/** A message from the app, and the userids of its recipients. */
export interface Message {
  /** The id that `message/recall` takes. */
  msgid: string;
  /** The distinct userids, with departments and tags expanded to their members. */
  recipients: string[];
  /** The body of a text or Markdown message, or a text card's description. */
  content?: string;
  /** Whether the app recalled the message. */
  recalled: boolean;
}

interface SendBody {
  agentid: number;
  touser?: string;
  toparty?: string;
  totag?: string;
  text?: { content: string };
  markdown?: { content: string };
  textcard?: { description: string };
}

export function serveMessages({ addRoute, generateId }: Api, directory: Directory): Message[] {
  const messages: Message[] = [];
  const { members, departments, tags } = directory;
  const listDepartmentUserIds = (id: number): string[] => [
    ...members.filter(({ department }) => department.includes(id)).map(({ userid }) => userid),
    ...departments.filter(({ parentid }) => parentid === id).flatMap((child) => listDepartmentUserIds(child.id)),
  ];

  addRoute<SendBody>("POST message/send", ({ agentid, touser, toparty, totag, text, markdown, textcard }) => {
    if (String(agentid) !== CREDENTIALS.agentId) throwApiError(40056, "invalid agentid");
    const recipients = new Set<string>();
    /** Adds the users of each `|`-separated id to `recipients`, and returns the ids that match no user. */
    const addRecipients = (ids: string | undefined, resolveUserIds: (id: string) => string[]): string =>
      (ids?.split("|") ?? []).filter((id) => resolveUserIds(id).map((userid) => recipients.add(userid)).length === 0)
        .join("|");
    const invalidIds = {
      invaliduser: addRecipients(
        touser,
        (id) => touser === "@all" ? listDepartmentUserIds(1) : [findMember(directory, id)?.userid ?? []].flat(),
      ),
      invalidparty: addRecipients(toparty, (id) => listDepartmentUserIds(Number(id))),
      invalidtag: addRecipients(totag, (id) => tags.find(({ tagid }) => tagid === Number(id))?.userids ?? []),
    };
    if (recipients.size === 0) throwApiError(81013, "user & party & tag all invalid");
    const msgid = generateId("msg");
    const content = (text ?? markdown)?.content ?? textcard?.description;
    messages.push({ msgid, recipients: [...recipients], content, recalled: false });
    return { msgid, ...invalidIds };
  });
  addRoute<{ msgid: string }>("POST message/recall", ({ msgid }) => {
    (messages.find((message) => message.msgid === msgid) ?? throwApiError(40058, "invalid msgid")).recalled = true;
  });
  return messages;
}
