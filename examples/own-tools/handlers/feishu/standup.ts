import { invalid } from "@mud/feishu-tools/handler";
import type { Handler } from "./types.ts";

export const remindMember: Handler<"standup.remind_member"> = async ({ chat, user, topic }, context) => {
  const members = await context.all("im.v1.chatMembers.get", { path: { chat_id: chat } });
  if (!members.some(({ member_id }) => member_id === user)) {
    throw invalid(`user "${user}" is not a member of chat "${chat}".`, "Check the name with im.list_members.");
  }
  const text = `Please post your stand-up update on ${topic}.`;
  context.plan.show("message", text);
  context.plan.hide("topic");
  // A "text" message would interpret an <at> tag in `topic` as a mention. A "post" message shows it literally.
  const content = JSON.stringify({ zh_cn: { content: [[{ tag: "text", text }]] } });
  const { message_id } = context.plan.add("im.v1.message.create", {
    query: { receive_id_type: "open_id" },
    body: { receive_id: user, msg_type: "post", content },
  });
  return { message_id };
};
