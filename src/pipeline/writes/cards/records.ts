/**
 * The stored state of approval cards. The process that receives a click is often not the one that sent the card.
 * @module
 */
import type { ApprovalRequest } from "../../../core/approval_channel.ts";
import type { Store, StoreKey } from "../../../core/store.ts";
import { getJson, putJson, updateRecord } from "../../../storage/json_records.ts";
import { computeDigest } from "../../../utils/digest.ts";
import type { CardContent, CardState } from "./view.ts";

const OWNER = "approval_cards";
/** The same as the journal's, because a card's content is user content. */
const RETENTION_MS = 7 * 86_400_000;
const CARD_ID_LENGTH = 32;
const MAX_OPEN_CARDS = 300;
const OPEN_CARDS_KEY: StoreKey = [OWNER, "open"];

export interface CardRecord {
  version: 1;
  request: ApprovalRequest;
  appId: string;
  approver: string;
  /** If true, the card does not show the preview, and cannot approve. */
  isTooLarge: boolean;
  state: CardState;
  /** Absent until the platform has confirmed the message. */
  messageId?: string;
  /** The time of the deciding click, in epoch milliseconds. */
  clickedAt?: number;
}

/** A card whose request may still expire. */
interface OpenCard {
  cardId: string;
  appId: string;
  expiresAt: number;
}

/** A one-way function of the request, so a card reveals neither the ticket nor the caller. */
export const computeCardId = async ({ caller, ticket }: ApprovalRequest): Promise<string> =>
  (await computeDigest([OWNER, caller, ticket])).slice(0, CARD_ID_LENGTH);

const parseRecord = (stored?: string): CardRecord | undefined => stored === undefined ? stored : JSON.parse(stored);
const parseOpenCards = (stored = "{}"): OpenCard[] => JSON.parse(stored).cards ?? [];

export class CardRecords {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** `cardId` may be unverified input. */
  async getRecord(cardId: string): Promise<CardRecord | undefined> {
    return cardId.length === CARD_ID_LENGTH ? parseRecord(await this.#store.get([OWNER, `card:${cardId}`])) : undefined;
  }

  getContent(cardId: string): Promise<CardContent | undefined> {
    return getJson(this.#store, [OWNER, `content:${cardId}`]);
  }

  /** Stores a card that is about to be sent. An existing record is kept. */
  async createRecord(cardId: string, record: CardRecord, content: CardContent): Promise<void> {
    await putJson(this.#store, [OWNER, `content:${cardId}`], content, RETENTION_MS);
    await this.#store.swap([OWNER, `card:${cardId}`], { to: JSON.stringify(record), ttlMs: RETENTION_MS });
  }

  /** Applies `change` if the card's state is one of `fromStates`, or in any state by default. Returns the record. */
  async changeRecord(
    cardId: string,
    change: Partial<CardRecord>,
    fromStates?: readonly CardState[],
  ): Promise<CardRecord | undefined> {
    const key: StoreKey = [OWNER, `card:${cardId}`];
    while (true) {
      const from = await this.#store.get(key);
      const current = parseRecord(from);
      if (!current || fromStates?.includes(current.state) === false) return current;
      const changed = { ...current, ...change };
      if (await this.#store.swap(key, { from, to: JSON.stringify(changed), ttlMs: RETENTION_MS })) return changed;
    }
  }

  /** Records that the card was sent as `messageId`. */
  async markSent(cardId: string, { appId, request: { expiresAt } }: CardRecord, messageId: string): Promise<void> {
    await Promise.all([
      this.changeRecord(cardId, { messageId }),
      this.#store.swap([OWNER, `message:${messageId}`], { to: "1", ttlMs: RETENTION_MS }),
      this.#updateOpenCards((cards) => [...cards, { cardId, appId, expiresAt }]),
    ]);
  }

  async isCardMessage(messageId: string): Promise<boolean> {
    return await this.#store.get([OWNER, `message:${messageId}`]) !== undefined;
  }

  /** Removes the cards of `appId` that expired by `now` from the index of open cards, and returns their ids. */
  async takeExpiredCards(appId: string, now: number): Promise<string[]> {
    const expiredIds = parseOpenCards(await this.#store.get(OPEN_CARDS_KEY))
      .flatMap((card) => card.appId === appId && card.expiresAt <= now ? card.cardId : []);
    if (expiredIds.length > 0) {
      await this.#updateOpenCards((cards) => cards.filter(({ cardId }) => !expiredIds.includes(cardId)));
    }
    return expiredIds;
  }

  /** Removes a card that has reached a final state from the index of open cards. */
  closeCard(cardId: string): Promise<void> {
    return this.#updateOpenCards((cards) => cards.filter((card) => card.cardId !== cardId));
  }

  #updateOpenCards(update: (cards: OpenCard[]) => OpenCard[]): Promise<void> {
    return updateRecord(this.#store, OPEN_CARDS_KEY, {
      // The oldest entries are dropped, so that the index stays below the store's limit on a value.
      update: (stored) => JSON.stringify({ version: 1, cards: update(parseOpenCards(stored)).slice(-MAX_OPEN_CARDS) }),
      ttlMs: RETENTION_MS,
    });
  }
}
