import type { EventFragment } from "../declaration/event_protocol.ts";

/** An incomplete delivery is never acknowledged, so the platform sends it again. */
const FRAGMENT_TIMEOUT_MS = 10_000;
const MAX_FRAGMENT_COUNT = 4096;
const MAX_BUFFERED_BYTES = 16 * 2 ** 20;

interface PartialDelivery {
  count: number;
  parts: Map<number, Uint8Array>;
  byteCount: number;
  expiresAt: number;
}

/** Joins the fragments of one connection, which may be interleaved, repeated and out of order. */
export class FragmentBuffer {
  /** In order of expiry. */
  readonly #deliveries = new Map<string, PartialDelivery>();
  #byteCount = 0;

  /** Returns the delivery's body if `fragment` completes it. Throws if its `index` or `count` is out of range. */
  addFragment({ deliveryId, index, count, bytes }: EventFragment): string | undefined {
    const isInRange = index >= 0 && index < count && count <= MAX_FRAGMENT_COUNT;
    if (!isInRange || ![index, count].every(Number.isInteger)) {
      throw new RangeError(
        `A fragment has index ${index} and count ${count}; the maximum count is ${MAX_FRAGMENT_COUNT}.`,
      );
    }
    for (const [id, { expiresAt }] of this.#deliveries) {
      if (expiresAt > Date.now() && this.#byteCount + bytes.length <= MAX_BUFFERED_BYTES) break;
      this.#removeDelivery(id);
    }
    if (this.#deliveries.get(deliveryId)?.count !== count) {
      this.#removeDelivery(deliveryId);
      const expiresAt = Date.now() + FRAGMENT_TIMEOUT_MS;
      this.#deliveries.set(deliveryId, { count, parts: new Map(), byteCount: 0, expiresAt });
    }
    const delivery = this.#deliveries.get(deliveryId)!;
    if (delivery.parts.has(index)) return;
    delivery.parts.set(index, bytes);
    delivery.byteCount += bytes.length;
    this.#byteCount += bytes.length;
    if (delivery.parts.size < count) return;
    this.#removeDelivery(deliveryId);
    // A fragment can end inside a UTF-8 sequence.
    const decoder = new TextDecoder();
    const decodePart = (partIndex: number): string =>
      decoder.decode(delivery.parts.get(partIndex), { stream: partIndex < count - 1 });
    return [...Array(count).keys()].map(decodePart).join("");
  }

  #removeDelivery(id: string): void {
    this.#byteCount -= this.#deliveries.get(id)?.byteCount ?? 0;
    this.#deliveries.delete(id);
  }
}
