import type { Context, Handler } from "../types.ts";
import { buildReplyEnvelope, composeMail, resolveSender } from "./compose.ts";

function planSend(
  mailbox: string,
  raw: string,
  { plan }: Context<"mail.v1.userMailboxMessage.send">,
): { message_id: string; thread_id: string } {
  plan.lock(mailbox, []);
  return plan.add("mail.v1.userMailboxMessage.send", { path: { user_mailbox_id: mailbox }, body: { raw } });
}

export const sendMessage: Handler<"mail.send_message"> = async (args, context) => {
  const { from } = await resolveSender(args.mailbox, context);
  return planSend(args.mailbox, await composeMail({ ...args, from }, args, context), context);
};

export const replyMessage: Handler<"mail.reply_message"> = async (args, context) => {
  const sender = await resolveSender(args.mailbox, context);
  const envelope = await buildReplyEnvelope(args, sender, context);
  return planSend(args.mailbox, await composeMail({ ...envelope, from: sender.from }, args, context), context);
};
