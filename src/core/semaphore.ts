import type { Deadline } from "./deadline.ts";

const POLL_INTERVAL_MS = 4;
/** A waiter that has not polled for this long keeps its position, but no permit is reserved for it. */
const WAITER_TIMEOUT_MS = 1000;

/** One acquisition. A call can make several with the same deadline. */
interface Ticket {
  deadline: Deadline;
  polledAt: number;
}

/** The tickets of one key. */
interface TicketQueue {
  holders: Set<Ticket>;
  /** In order of arrival. */
  waiters: Set<Ticket>;
}

/**
 * Limits the number of concurrent tasks per key, and grants permits first-in first-out. Waiters poll instead of awaiting
 * the holder, because on Workers a promise never settles once its request has ended. For the same reason, a permit
 * expires at its holder's deadline, and a waiter that stops polling is skipped.
 */
export class KeyedSemaphore {
  readonly permits: number;
  readonly #queues = new Map<string, TicketQueue>();

  constructor(permits: number) {
    this.permits = permits;
  }

  /** Grants `ticket` a permit if more permits are free than there are waiters before it. */
  #tryAcquire({ holders, waiters }: TicketQueue, ticket: Ticket): boolean {
    ticket.polledAt = Date.now();
    if (holders.size >= this.permits) {
      holders.forEach((holder) => holder.deadline.remainingMs < 0 && holders.delete(holder));
    }
    let freeCount = this.permits - holders.size;
    for (const waiter of waiters) {
      if (freeCount <= 0) break;
      if (waiter === ticket) {
        holders.add(ticket);
        return waiters.delete(ticket);
      }
      if (waiter.deadline.remainingMs < 0) waiters.delete(waiter);
      else if (ticket.polledAt - waiter.polledAt < WAITER_TIMEOUT_MS) freeCount--;
    }
    return false;
  }

  async run<T>(key: string, deadline: Deadline, task: () => Promise<T>): Promise<T> {
    const queue = this.#queues.get(key) ?? { holders: new Set(), waiters: new Set() };
    const ticket: Ticket = { deadline, polledAt: 0 };
    this.#queues.set(key, queue);
    queue.waiters.add(ticket);
    try {
      while (!this.#tryAcquire(queue, ticket)) await deadline.sleep(POLL_INTERVAL_MS);
      return await task();
    } finally {
      // An expired ticket may have been removed already, and `key` may then have a new queue.
      const isRemoved = queue.holders.delete(ticket) || queue.waiters.delete(ticket);
      if (isRemoved && queue.holders.size + queue.waiters.size === 0) this.#queues.delete(key);
    }
  }
}
