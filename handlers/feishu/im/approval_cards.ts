/**
 * Keeps tools from sending, editing, recalling or forwarding an approval card. These checks use the card's content, so
 * they also cover the cards of another deployment of the app.
 * @module
 */
import { forbidden } from "../../../src/core/errors.ts";
import { APPROVAL_CARD_MARKER } from "../../../src/declaration/approval_card.ts";
import type { RawMessage } from "./content.ts";

/** The marker as a whole JSON key or value. The quotes are escaped if it is inside a JSON string. */
const MARKER_STRING = new RegExp(String.raw`"${APPROVAL_CARD_MARKER}\\*"`);
const MARKER_ELEMENT = new RegExp(String.raw`"element_id"\s*:\s*"${APPROVAL_CARD_MARKER}"`);

/** Throws if the serialized card `content` contains the marker of an approval card. */
export function rejectApprovalMarker(content: string): void {
  if (!MARKER_STRING.test(content)) return;
  throw forbidden(
    `The card contains "${APPROVAL_CARD_MARKER}", which is reserved for approval cards.`,
    "Remove it. No tool can send an approval card.",
  );
}

/** Throws if `message` is an approval card. */
export function rejectApprovalCard({ message_id: id, msg_type: type, body }: RawMessage): void {
  if (type !== "interactive" || !MARKER_ELEMENT.test(body?.content ?? "")) return;
  throw forbidden(`Message ${id} is an approval card, which no tool can edit, recall or forward.`, "Do not retry.");
}
