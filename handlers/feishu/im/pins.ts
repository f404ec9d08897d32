import { defineOperation } from "../../../src/handler/operations.ts";
import type { Context, Handler } from "../types.ts";
import { getMessageChatId } from "./codecs.ts";
import { readIfPermitted } from "../shared/optional_read.ts";

type ReadContext = Context<"im.v1.message.get" | "im.v1.pin.list">;
/** The id of the user or app that pinned a message, or null if it is not pinned. */
type PinOperator = string | null;

const CONTENT_KEYS = ["pin"];
const NO_CHANGE_TIP = "The call did not change the pin, so there is nothing to undo.";

const getPinOperator = defineOperation("im.get_pin_operator", async (messageId: string, context: ReadContext) => {
  const query = { chat_id: await getMessageChatId(messageId, context) };
  for await (const pins of context.each("im.v1.pin.list", { query })) {
    const pin = pins.find(({ message_id }) => message_id === messageId);
    if (pin) return pin.operator_id ?? "";
  }
  return null;
});

/** Pinning and unpinning succeed even if they change nothing, so an undo needs the previous state. */
const findPreviousOperator = defineOperation(
  "im.find_previous_pin_operator",
  (messageId: string, context: ReadContext) => readIfPermitted(Promise.resolve(getPinOperator.run(messageId, context))),
);

const undoPin = defineOperation("im.undo_pin", async (
  { messageId, before, after }: { messageId: string; before?: PinOperator; after?: string },
  context: Context<"im.v1.message.get" | "im.v1.pin.list" | "im.v1.pin.delete">,
) => {
  const { plan } = context;
  if (typeof before === "string") return context.tip(NO_CHANGE_TIP);
  plan.lock(messageId, CONTENT_KEYS);
  if (before === undefined || await plan.watch(getPinOperator, messageId) !== after) {
    return plan.skipUndo({ label: "pin" });
  }
  plan.change([{ label: "pin" }], true, false);
  plan.add("im.v1.pin.delete", { path: { message_id: messageId } });
});

const undoUnpin = defineOperation("im.undo_unpin", async (
  { messageId, before }: { messageId: string; before?: PinOperator },
  context: Context<"im.v1.message.get" | "im.v1.pin.list" | "im.v1.pin.create">,
) => {
  const { plan } = context;
  if (before === null) return context.tip(NO_CHANGE_TIP);
  plan.lock(messageId, CONTENT_KEYS);
  if (before === undefined || await plan.watch(getPinOperator, messageId) !== null) {
    return plan.skipUndo({ label: "pin" });
  }
  plan.change([{ label: "pin" }], false, true);
  plan.add("im.v1.pin.create", { body: { message_id: messageId } });
});

export const pinMessage: Handler<"im.pin_message"> = ({ message: messageId }, { plan }) => {
  plan.lock(messageId, CONTENT_KEYS);
  const before = plan.compute(findPreviousOperator, messageId);
  const { pin } = plan.add("im.v1.pin.create", { body: { message_id: messageId } });
  plan.undo(undoPin, { messageId, before, after: pin.operator_id });
};

export const unpinMessage: Handler<"im.unpin_message"> = ({ message: messageId }, { plan }) => {
  plan.lock(messageId, CONTENT_KEYS);
  const before = plan.compute(findPreviousOperator, messageId);
  plan.add("im.v1.pin.delete", { path: { message_id: messageId } });
  plan.undo(undoUnpin, { messageId, before });
};
