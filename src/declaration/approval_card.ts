/**
 * What a platform supplies so that an approval request can be sent as an interactive message.
 * @module
 */
import type { UnknownRecord } from "../utils/json.ts";
import type { EndpointSpec } from "./compiled.ts";

/** Identifies an approval card in its JSON. It is not a secret, and no tool may send a card that contains it. */
export const APPROVAL_CARD_MARKER = "mud_approval";

/** The content of an approval card. Every string is plain text. */
export interface ApprovalCardView {
  /** The heading. */
  title: string;
  /** The preview. */
  body: string;
  /** The request's state, as a sentence. */
  status: string;
  /** Selects the card's color. */
  tone: "pending" | "success" | "failure" | "neutral";
  /** A click returns `cardId` and `approved`. */
  buttons: { label: string; cardId: string; approved: boolean }[];
}

/** A click on a button of an approval card. Its fields are not yet verified. */
export interface ApprovalCardClick {
  /** From the button. */
  cardId: string;
  /** From the button. */
  approved: boolean;
  /** The app that received the callback. */
  appId: unknown;
  /** The user who clicked. */
  operatorId: unknown;
  /** The message that contains the button. */
  messageId: unknown;
}

/** An endpoint with the arguments of one request. */
export interface ApprovalCardRequest {
  /** It is called as the app. */
  endpoint: EndpointSpec;
  /** Its path parameters, query and body. */
  request: { path?: UnknownRecord; query?: UnknownRecord; body?: unknown };
}

/** A platform's wire format for approval cards. */
export interface ApprovalCardFormat {
  /** The endpoints that send and update a card. */
  endpoints: readonly EndpointSpec[];
  /** Whether `view` is within the platform's size limit. */
  isWithinSizeLimit(view: ApprovalCardView): boolean;
  /** Returns the request that sends `view` to the user `recipient`. A repeat with the same `key` sends nothing. */
  createSendRequest(view: ApprovalCardView, options: { recipient: string; key: string }): ApprovalCardRequest;
  /** Returns the message id in the response to that request. */
  readMessageId(response: unknown): unknown;
  /** Returns the request that replaces the card `messageId` with `view`. */
  createUpdateRequest(view: ApprovalCardView, messageId: string): ApprovalCardRequest;
  /** Returns the click in a callback's payload, or undefined if it is not on an approval card. */
  parseClick(payload: unknown): ApprovalCardClick | undefined;
  /** Returns the response to a callback. It shows `notice` to the operator, and replaces the card with `view`, if any. */
  createClickResponse(notice: string, view?: ApprovalCardView): UnknownRecord;
  /** Returns the ids of the messages that a request to the endpoint `endpointId` edits, recalls or forwards. */
  listAffectedMessages(endpointId: string, request: ApprovalCardRequest["request"]): unknown[];
}
