/**
 * The approval card: a message from the app to its `approver`, whose buttons decide a stored request.
 * @module
 */
import type {
  ApprovalOutcome,
  ApprovalPresentation,
  ApprovalRequest,
  PresentationContext,
} from "../../../core/approval_channel.ts";
import { Deadline } from "../../../core/deadline.ts";
import { forbidden, ToolError, upstream } from "../../../core/errors.ts";
import type { EventHub } from "../../../core/event_hub.ts";
import type { WriteStep } from "../../../core/plan.ts";
import type { ToolProvider } from "../../../core/provider.ts";
import type { Store } from "../../../core/store.ts";
import type { ApprovalCardClick, ApprovalCardFormat, ApprovalCardRequest } from "../../../declaration/approval_card.ts";
import type { UnknownRecord } from "../../../utils/json.ts";
import type { GuardedApprovalChannel } from "../../context.ts";
import { findPageApproval, recordDecision } from "../approval_page.ts";
import { CARD_TIP } from "../approval_rules.ts";
import { formatTime } from "../translator.ts";
import { type CardRecord, CardRecords, computeCardId } from "./records.ts";
import { CARD_TEXTS, type CardContent, type CardState, createCardView } from "./view.ts";

/** With the default wait of 45 s, a call still returns within the 60 s timeout of most clients. */
const REQUEST_TIMEOUT_SECONDS = 10;
/** The response to a click replaces the card, so an update that arrived before that response would be lost. */
const MIN_UPDATE_DELAY_MS = 1000;
/** On Workers each poll is a subrequest. */
const POLL_INTERVAL_MS = 1000;
/** The states in which no call has consumed the request. */
const OPEN_STATES: readonly CardState[] = ["undecided", "approved"];

const MESSAGE = "Not done: nothing is written until the approver approves the card that was sent to them.";
const TOO_LARGE_CAUSE = "The preview is too large for an approval card. Smaller calls can be approved by card.";

export interface CardChannelOptions {
  app: ToolProvider;
  format: ApprovalCardFormat;
  store: Store;
  /** Returns the maximum time that a call waits for a click. */
  getWaitMs(): number;
  /** Whether a later channel can present a request that is too large for a card. */
  hasFallback: boolean;
  now(): number;
  getEventHub(): Promise<EventHub>;
  /** Receives a failure to update a card, which must not change the result of a write. */
  reportError(error: unknown): void;
}

/** Sends, decides and updates the approval cards of one app. */
export class CardChannel implements GuardedApprovalChannel {
  readonly #options: CardChannelOptions;
  readonly #records: CardRecords;
  readonly #expiryTimers = new Map<string, ReturnType<typeof setTimeout>>();

  constructor(options: CardChannelOptions) {
    this.#options = options;
    this.#records = new CardRecords(options.store);
  }

  async presentRequest(
    request: ApprovalRequest,
    context: PresentationContext,
  ): Promise<ApprovalPresentation | undefined> {
    const cardId = await computeCardId(request);
    const hub = await this.#options.getEventHub();
    await hub.connect();
    let record = await this.#records.getRecord(cardId);
    const connectionError = await hub.getConnectionError();
    if (connectionError) {
      context.unavailableCauses.add(`A click on an approval card cannot be received: ${connectionError}`);
      // A card that was sent stays valid, because the connection may recover during the wait.
      if (!record?.messageId) return;
    }
    record ??= await this.#createCard(cardId, request);
    try {
      if (record && !record.messageId) await this.#sendCard(cardId, record);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      const { message, hint, subtype } = error.info;
      const cause = subtype === "outcome_unknown" ? "its delivery was not confirmed." : `${message} ${hint}`;
      return void context.unavailableCauses.add(`The approval card could not be sent: ${cause}`);
    }
    if (record?.isTooLarge) return void context.unavailableCauses.add(TOO_LARGE_CAUSE);
    return { message: MESSAGE, tip: CARD_TIP, waitMs: this.#options.getWaitMs(), pollIntervalMs: POLL_INTERVAL_MS };
  }

  async reportOutcome(request: ApprovalRequest, outcome: ApprovalOutcome): Promise<void> {
    const cardId = await computeCardId(request);
    const record = await this.#records.changeRecord(cardId, { state: outcome });
    // `running` is stored so that the card cannot expire. It is shown only in the response to a click.
    if (!record?.messageId || outcome === "running") return;
    // If this fails, the card stays in the index of open cards, and is updated when its request expires.
    await this.#updateCard(cardId, record);
    clearTimeout(this.#expiryTimers.get(cardId));
    this.#expiryTimers.delete(cardId);
    await this.#records.closeCard(cardId);
  }

  /** Returns the response to a callback, or undefined if it is not a click on an approval card. It sends no request. */
  async handleCallback(payload: unknown): Promise<UnknownRecord | undefined> {
    const { app, format } = this.#options;
    const click = format.parseClick(payload);
    if (!click) return;
    const [record, content] = await this.#loadCard(click.cardId);
    const texts = CARD_TEXTS[content?.language ?? app.settings.language];
    const isSameCard = record?.messageId !== undefined && click.messageId === record.messageId &&
      click.appId === record.appId && app.id === record.appId;
    if (!isSameCard || !content) return format.createClickResponse(texts.invalidCard);
    if (click.operatorId !== record.approver) return format.createClickResponse(texts.notApprover);
    if (click.approved && record.isTooLarge) return format.createClickResponse(texts.tooLarge);
    const { state } = await this.#applyClick(click, record);
    if (state === "undecided") return format.createClickResponse(texts.closed);
    const view = createCardView(content, { ...record, cardId: click.cardId, state });
    return format.createClickResponse(view.status, view);
  }

  /** Throws if one of `steps` edits, recalls or forwards an approval card. It needs no scope to read messages. */
  async checkSteps(steps: readonly WriteStep[]): Promise<void> {
    const ids = steps.flatMap(({ endpoint, request }) => this.#options.format.listAffectedMessages(endpoint, request));
    for (const id of ids) {
      if (typeof id !== "string" || !await this.#records.isCardMessage(id)) continue;
      throw forbidden(`Message ${id} is an approval card, which no tool can edit, recall or forward.`, "Do not retry.");
    }
  }

  close(): Promise<void> {
    this.#expiryTimers.forEach((timer) => clearTimeout(timer));
    this.#expiryTimers.clear();
    return Promise.resolve();
  }

  async #loadCard(cardId: string): Promise<[CardRecord?, CardContent?]> {
    const record = await this.#records.getRecord(cardId);
    return record ? [record, await this.#records.getContent(cardId)] : [];
  }

  /** Records the decision, unless the request already has one or has expired. Returns the card's current record. */
  async #applyClick({ cardId, approved }: ApprovalCardClick, record: CardRecord): Promise<CardRecord> {
    const { store } = this.#options;
    const now = this.#options.now();
    // It is stored first, because a waiting call may finish the write as soon as the decision is stored.
    const { state } = await this.#records.changeRecord(cardId, { clickedAt: now }) ?? record;
    if (record.request.expiresAt <= now || !OPEN_STATES.includes(state)) {
      return await this.#records.changeRecord(cardId, { state: "expired" }, OPEN_STATES) ?? record;
    }
    const approval = await recordDecision(store, { ...record.request, approved, now });
    const change = approval ? { state: approval.approved ? "approved" : "declined" } as const : {};
    return await this.#records.changeRecord(cardId, change, ["undecided"]) ?? record;
  }

  /** Returns undefined if the request was closed concurrently, which the call's next poll reports. */
  async #createCard(cardId: string, request: ApprovalRequest): Promise<CardRecord | undefined> {
    const { app, format, store, hasFallback } = this.#options;
    const approval = await findPageApproval(store, request.caller, request.ticket);
    if (!approval) return;
    const { language, heading, message } = approval.question;
    const expiry = formatTime({ time: request.expiresAt }, { language, timeZone: app.settings.timeZone });
    const content = { language, heading, expiry, body: message.slice(heading.length).trimStart() };
    const state = "undecided";
    const isTooLarge = !format.isWithinSizeLimit(createCardView(content, { cardId, state, isTooLarge: false }));
    if (isTooLarge) {
      // No part of the preview is shown, because an excerpt could omit a recipient.
      const texts = CARD_TEXTS[language];
      content.body = `${texts.tooLarge}\n${hasFallback ? texts.useOtherChannel : texts.useSmallerCalls}`;
    }
    const record: CardRecord = {
      version: 1,
      request,
      appId: app.id,
      approver: app.settings.approver!,
      isTooLarge,
      state,
    };
    await this.#records.createRecord(cardId, record, content);
    return record;
  }

  /** `cardId` is the idempotency key, so concurrent calls and retries create one message. */
  async #sendCard(cardId: string, record: CardRecord): Promise<void> {
    const { format, now, reportError } = this.#options;
    const view = createCardView((await this.#records.getContent(cardId))!, { ...record, cardId });
    const response = await this.#sendRequest(
      format.createSendRequest(view, { recipient: record.approver, key: cardId }),
    );
    const messageId = format.readMessageId(response);
    if (typeof messageId !== "string") throw upstream("The response has no message id.", "Repeat the call.");
    await this.#records.markSent(cardId, record, messageId);
    const expireCards = (time: number): Promise<void> => this.#expireCards(time).catch(reportError);
    const { expiresAt } = record.request;
    clearTimeout(this.#expiryTimers.get(cardId));
    const timer = setTimeout(() => {
      this.#expiryTimers.delete(cardId);
      expireCards(expiresAt);
    }, expiresAt - now());
    // The timer must not keep the process alive.
    (timer as { unref?(): void }).unref?.();
    this.#expiryTimers.set(cardId, timer);
    // No timer survives a process or a Worker's request, so each new card also updates those that have expired.
    await expireCards(now());
  }

  async #expireCards(now: number): Promise<void> {
    const cardIds = await this.#records.takeExpiredCards(this.#options.app.id, now);
    await Promise.all(cardIds.map(async (cardId) => {
      const record = await this.#records.changeRecord(cardId, { state: "expired" }, OPEN_STATES);
      if (record) await this.#updateCard(cardId, record);
    }));
  }

  async #updateCard(cardId: string, record: CardRecord): Promise<void> {
    const { format, now } = this.#options;
    const content = await this.#records.getContent(cardId);
    if (!content) return;
    const delayMs = Math.min((record.clickedAt ?? 0) + MIN_UPDATE_DELAY_MS - now(), MIN_UPDATE_DELAY_MS);
    if (delayMs > 0) await new Deadline(Infinity).sleep(delayMs);
    await this.#sendRequest(
      format.createUpdateRequest(createCardView(content, { ...record, cardId }), record.messageId!),
    );
  }

  /** A card is not part of a write, so its requests are not counted in a call's usage. */
  #sendRequest({ endpoint, request }: ApprovalCardRequest): Promise<unknown> {
    return this.#options.app.send!(endpoint, request, {
      identity: "tenant",
      deadline: new Deadline(REQUEST_TIMEOUT_SECONDS),
      secrets: new Set(),
      usage: { requests: 0, writes: 0 },
    });
  }
}
