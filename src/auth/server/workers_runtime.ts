/**
 * The Workers APIs that the OAuth provider uses, for Node and Deno. `provider_loader.ts` imports them into the
 * provider's module scope, so no global changes.
 * @module
 */
import { createPublicFetch } from "./public_fetch.ts";

/** The URL of this module, whose extension differs in the npm build. */
export const RUNTIME_URL: string = import.meta.url;

/** The provider imports this class only to test whether a handler extends it. */
export class WorkerEntrypoint {}

/** The provider fetches client ID metadata documents, and the key sets that they name. */
export const fetch: ReturnType<typeof createPublicFetch> = createPublicFetch();

/** The provider requires this flag before it fetches a client's URL. The `fetch` above gives the same guarantee. */
export const Cloudflare = { compatibilityFlags: { global_fetch_strictly_public: true } };

/** Hides Deno's Cache API, which never evicts an entry. */
export const caches = undefined;
