import type { Context, Handler } from "../types.ts";
import { fetchBotMessage } from "./target_message.ts";

type BuzzRequest = {
  path: { message_id: string };
  query: { user_id_type: "open_id" };
  body: { user_id_list: string[] };
};

/** Returns the request that all three buzz endpoints take. Throws unless the bot sent `message`. */
async function buildBuzzRequest(
  { message, users }: { message: string; users: string[] },
  context: Context<"im.v1.message.get">,
): Promise<BuzzRequest> {
  await fetchBotMessage(message, "Only the sender can buzz a message. Ask them to do it in Feishu.", context);
  return { path: { message_id: message }, query: { user_id_type: "open_id" }, body: { user_id_list: users } };
}

export const buzzInApp: Handler<"im.buzz_in_app"> = async (args, context) =>
  context.plan.add("im.v1.message.urgentApp", await buildBuzzRequest(args, context));

export const buzzBySms: Handler<"im.buzz_by_sms"> = async (args, context) =>
  context.plan.add("im.v1.message.urgentSms", await buildBuzzRequest(args, context));

export const buzzByPhone: Handler<"im.buzz_by_phone"> = async (args, context) =>
  context.plan.add("im.v1.message.urgentPhone", await buildBuzzRequest(args, context));
