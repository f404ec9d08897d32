/** A value, or a promise of it. */
export type MaybePromise<T> = T | Promise<T>;

/** The subset of `fetch` that this package calls. */
export type Fetch = (url: string, init: RequestInit) => Promise<Response>;
