/**
 * Approval cards in Feishu's card schema 2.0, and their `card.action.trigger` callbacks.
 * @module
 */
import {
  APPROVAL_CARD_MARKER,
  type ApprovalCardFormat,
  type ApprovalCardView,
} from "../../src/declaration/approval_card.ts";
import type { EndpointSpec } from "../../src/declaration/compiled.ts";
import { getByPath, type UnknownRecord } from "../../src/utils/json.ts";

/** Feishu limits the request to 30 KB. The rest is reserved for the other fields and for a longer status. */
const MAX_CONTENT_BYTES = 29_000;
const HEADER_COLORS = { pending: "orange", success: "green", failure: "red", neutral: "grey" };
const MESSAGE_ENDPOINT = /^im\.v1\.message\.(patch|update|delete|forward|mergeForward)$/;

const SEND_ENDPOINT: EndpointSpec = {
  id: "im.v1.message.create",
  http: "POST",
  route: "/open-apis/im/v1/messages",
  identities: ["tenant"],
  scopes: ["im:message:send_as_bot", "im:message"],
  writes: true,
  key: ["body", "uuid"],
};
/** It replaces the whole card, so it is not marked as a write and is retried like a read. */
const UPDATE_ENDPOINT: EndpointSpec = {
  id: "im.v1.message.patch",
  http: "PATCH",
  route: "/open-apis/im/v1/messages/:message_id",
  identities: ["tenant"],
  scopes: ["im:message:update", ...SEND_ENDPOINT.scopes],
};

/** Feishu may parse mention markup even in plain text, so its first character is replaced by the full-width form. */
const createPlainText = (text: string): UnknownRecord => ({
  tag: "plain_text",
  content: text.replace(/<(?=\/?at\b)/gi, "＜").replace(/@(?=_all\b)/g, "＠"),
});

const renderCard = ({ title, body, status, tone, buttons }: ApprovalCardView): UnknownRecord => ({
  schema: "2.0",
  config: { update_multi: true, enable_forward: false },
  header: { title: createPlainText(title), template: HEADER_COLORS[tone] },
  body: {
    elements: [
      { tag: "div", text: createPlainText(body) },
      { tag: "hr" },
      { tag: "div", element_id: APPROVAL_CARD_MARKER, text: createPlainText(status) },
      ...buttons.map(({ label, cardId, approved }) => ({
        tag: "button",
        type: approved ? "primary" : "default",
        width: "fill",
        text: createPlainText(label),
        behaviors: [{ type: "callback", value: { [APPROVAL_CARD_MARKER]: cardId, approved } }],
      })),
    ],
  },
});

const serializeCard = (view: ApprovalCardView): string => JSON.stringify(renderCard(view));

export const approvalCardFormat: ApprovalCardFormat = {
  endpoints: [SEND_ENDPOINT, UPDATE_ENDPOINT],
  // The card is a JSON string inside the JSON body, so it is escaped twice.
  isWithinSizeLimit: (view) =>
    new TextEncoder().encode(JSON.stringify(serializeCard(view))).length <= MAX_CONTENT_BYTES,
  createSendRequest: (view, { recipient, key }) => ({
    endpoint: SEND_ENDPOINT,
    request: {
      query: { receive_id_type: "open_id" },
      body: { receive_id: recipient, msg_type: "interactive", content: serializeCard(view), uuid: key },
    },
  }),
  readMessageId: (response) => getByPath(response, ["message_id"]),
  createUpdateRequest: (view, messageId) => ({
    endpoint: UPDATE_ENDPOINT,
    request: { path: { message_id: messageId }, body: { content: serializeCard(view) } },
  }),
  parseClick(payload) {
    const getField = (path: string): unknown => getByPath(payload, path.split("."));
    const cardId = getField(`event.action.value.${APPROVAL_CARD_MARKER}`);
    const approved = getField("event.action.value.approved");
    if (typeof cardId !== "string" || typeof approved !== "boolean") return;
    return {
      cardId,
      approved,
      appId: getField("header.app_id"),
      operatorId: getField("event.operator.open_id"),
      messageId: getField("event.context.open_message_id"),
    };
  },
  createClickResponse: (notice, view) => ({
    toast: { type: view ? "info" : "error", content: notice },
    ...view && { card: { type: "raw", data: renderCard(view) } },
  }),
  listAffectedMessages: (endpointId, { path, body }) =>
    MESSAGE_ENDPOINT.test(endpointId) ? [path?.message_id ?? getByPath(body, ["message_id_list"])].flat() : [],
};
