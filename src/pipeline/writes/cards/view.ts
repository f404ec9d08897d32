/**
 * The text of an approval card in each state.
 * @module
 */
import type { ApprovalOutcome } from "../../../core/approval_channel.ts";
import type { ApprovalCardView } from "../../../declaration/approval_card.ts";
import type { Language } from "../../../declaration/tools.ts";

/** `approved` means that the decision is recorded, and that no call has consumed it. */
export type CardState = "undecided" | "approved" | "expired" | ApprovalOutcome;

/** The parts of a card that do not depend on its state. */
export interface CardContent {
  language: Language;
  heading: string;
  /** The preview, or the notice that replaces one which is too large. */
  body: string;
  /** The formatted time at which the request expires. */
  expiry: string;
}

const TONES: Partial<Record<CardState, ApprovalCardView["tone"]>> = {
  undecided: "pending",
  done: "success",
  partial: "failure",
  failed: "failure",
  unknown: "failure",
};

const ENGLISH_TEXTS = {
  approve: "Approve",
  decline: "Decline",
  undecided: "Nothing is written until you approve. This request expires on {expiry}.",
  approved: "Approved. If the assistant has stopped waiting, tell it to continue before {expiry}.",
  running: "Approved and started. If this card does not change, the outcome is unknown: check the result.",
  declined: "Declined. Nothing was written.",
  expired: "Expired. Nothing was written.",
  done: "Done.",
  pending: "Submitted. The platform had not finished processing it.",
  partial: "Failed after a part of it was written. Ask the assistant for details.",
  failed: "Failed. Nothing was written. Ask the assistant for the cause.",
  unknown: "The outcome is unknown: it may have been written. Check the result before you repeat it.",
  tooLarge: "The preview is too large for a card, so it cannot be approved here.",
  useOtherChannel:
    "Review it on the approval page, or with the approve command in a terminal on the assistant's machine.",
  useSmallerCalls:
    "Ask the assistant to split it into smaller calls, or use a client that shows an approval page or a terminal prompt.",
  notApprover: "Only the approver can decide this request.",
  invalidCard: "This card is not a valid approval request.",
  closed: "This request is no longer open.",
};

export const CARD_TEXTS: Record<Language, typeof ENGLISH_TEXTS> = {
  en: ENGLISH_TEXTS,
  zh: {
    approve: "批准",
    decline: "拒绝",
    undecided: "批准之前不会做任何更改。此请求将于 {expiry} 过期。",
    approved: "已批准。如果助手已停止等待，请在 {expiry} 之前让它继续。",
    running: "已批准并开始执行。如果此卡片不再更新，则结果未知，请自行核实。",
    declined: "已拒绝，没有做任何更改。",
    expired: "已过期，没有做任何更改。",
    done: "已完成。",
    pending: "已提交，平台当时尚未处理完毕。",
    partial: "执行失败，但部分内容已写入。详情请询问助手。",
    failed: "执行失败，没有做任何更改。原因请询问助手。",
    unknown: "结果未知，可能已经写入。重试之前请先核实。",
    tooLarge: "预览内容超出卡片的大小上限，无法在此批准。",
    useOtherChannel: "请在批准页面中查看，或在助手所在机器的终端中运行 approve 命令。",
    useSmallerCalls: "请让助手拆分为较小的操作，或改用能显示批准页面或终端提示的客户端。",
    notApprover: "只有批准人可以处理此请求。",
    invalidCard: "此卡片不是有效的批准请求。",
    closed: "此请求已关闭。",
  },
};

export function createCardView(
  { language, heading, body, expiry }: CardContent,
  { cardId, state, isTooLarge }: { cardId: string; state: CardState; isTooLarge: boolean },
): ApprovalCardView {
  const texts = CARD_TEXTS[language];
  const buttons = [
    ...isTooLarge ? [] : [{ label: texts.approve, cardId, approved: true }],
    { label: texts.decline, cardId, approved: false },
  ];
  return {
    title: heading,
    body,
    status: texts[state].replace("{expiry}", expiry),
    tone: TONES[state] ?? "neutral",
    buttons: state === "undecided" ? buttons : [],
  };
}
