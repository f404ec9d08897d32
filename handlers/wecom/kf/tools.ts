import { loadForPreview } from "../../../src/handler/error_capture.ts";
import { type NamedEntity, selectByName } from "../../../src/handler/matching.ts";
import { checkByteLength } from "../shared/wire.ts";
import type { Codec, Handler } from "../types.ts";

const ACCOUNT_ID = /^wk[\w-]{10,}$/;
const MAX_BYTES = 2048;

export const accountCodec: Codec<"account"> = async (input, context) => {
  const listAccounts = (): Promise<NamedEntity[]> =>
    context.cached(
      "service accounts",
      async () => (await context.all("kf.account.list", {})).map(({ open_kfid: id, name }) => ({ id, name })),
    );
  const account = ACCOUNT_ID.test(input)
    ? (await loadForPreview(listAccounts, context))?.find(({ id }) => id === input) ?? { id: input }
    : selectByName(input, await listAccounts(), "service account");
  return { value: account.id, shown: account };
};

export const sendMessage: Handler<"wecom_kf.send_message"> = ({ account, customer_id, text }, context) => {
  checkByteLength("text", text, MAX_BYTES);
  const { msgid } = context.plan.add("kf.message.send", {
    body: { touser: customer_id, open_kfid: account, msgtype: "text", text: { content: text } },
  });
  context.tip("WeCom accepted the message. Delivery is unconfirmed: WeCom reports it only by callback.");
  return { message_id: msgid };
};
