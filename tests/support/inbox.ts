import { createTestToolkit, NOW } from "./sandbox.ts";

export const USER_ID = "ou_chenjing";
export const formatMention = (id) => `<at user_id="${id}"></at>`;

/**
 * Creates a toolkit whose user is in no chat yet. `requests` records each API request's URL. `postMessage` takes
 * `minutesAgo`, `threadRoot` and any stored field; call it in chronological order within a chat.
 */
export function createInboxFixture({ intercept = undefined, ...options } = {}) {
  const requests = [];
  const { sandbox, toolkit } = createTestToolkit({
    ...options,
    intercept(url, init, forward) {
      requests.push(url);
      return intercept?.(url, init, forward);
    },
  });
  const { all: groups, directChats, seedMessage } = sandbox.chats;
  groups.length = directChats.length = 0;
  let messageCount = 0;
  const addChat = (list, id, fields) => (list.push({ chat_id: `oc_${id}`, ...fields }), `oc_${id}`);
  return {
    toolkit,
    requests,
    addGroup: (name) => addChat(groups, name, { name, members: [USER_ID, "ou_lisi"] }),
    addDirectChat: (peerId) => addChat(directChats, peerId, { members: [USER_ID, peerId] }),
    postMessage: (chat_id, text, { minutesAgo = 10, threadRoot = undefined, ...fields } = {}) =>
      seedMessage({
        message_id: `om_seeded${++messageCount}`,
        chat_id,
        sender: "ou_lisi",
        msg_type: "text",
        content: JSON.stringify({ text }),
        deleted: false,
        createdAt: NOW - minutesAgo * 60_000,
        ...fields,
      }, threadRoot),
    listInbox: (args = {}) => toolkit.call("im.list_inbox", args),
  };
}
