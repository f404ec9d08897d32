import { text, type Tools } from "@mud/feishu-tools/declare";
import { chat, person } from "@mud/feishu-tools/declare/feishu";

// These endpoints are declared by the package. Any other endpoint requires an `endpoints` export here.
export const tools: Tools = {
  "standup.get_host": {
    description: "Tell who hosts a team's stand-up, which is the owner of its chat.",
    keywords: ["站会主持人", "谁主持站会", "daily scrum"],
    effect: "read",
    calls: ["im.v1.chat.get"],
    params: { chat: chat().to("chat_id") },
    returns: [{ team: "name", host: "owner_id as Person" }],
    example: { chat: "oc_1a2b" },
  },
  "standup.remind_member": {
    description: "Remind one member of a team to post their stand-up update.",
    keywords: ["催站会", "站会提醒", "nudge"],
    effect: "write",
    undo: "Recall it with im.recall_message.",
    calls: ["im.v1.chatMembers.get", "im.v1.message.create"],
    handler: true,
    params: { chat: chat(), user: person("Name, e-mail or id."), topic: text().max(100).default("today's work") },
    returns: "{ message_id?: string }",
    example: { chat: "oc_1a2b", user: "ou_3c4d" },
  },
};
