/**
 * Confines write mode to the resources that it creates, and records which of them still exist.
 * @module
 */
import type { ErrorInfo } from "../declaration/errors.ts";
import type { ApiRequest } from "../declaration/profile.ts";
import type { Identity } from "../declaration/tools.ts";
import { ToolError } from "../core/errors.ts";
import { getByPath } from "../utils/json.ts";
import { CheckError } from "./outcomes.ts";
import type { Suite, WriteScope } from "./suite.ts";

/** A resource that the run created. It has no `id` if the reply to its creation was lost or had none. */
export interface CreatedResource {
  kind: string;
  identity: Identity;
  id?: string;
  removal?: [endpoint: string, request: ApiRequest];
  /** The error of the latest attempt to remove it. */
  removalError?: ErrorInfo;
}

/** Throws if `identity` lacks the scope of `endpoint`. */
type ScopeGuard = (endpoint: string, identity: Identity) => void;

export class Ledger {
  /** The created resources that have not been removed. */
  readonly remaining: Set<CreatedResource> = new Set();
  readonly #createdIds = new Set<unknown>();
  /** The resources with a removal whose reply was lost. Only for these does a later `not_found` confirm the removal. */
  readonly #possiblyRemoved = new Set<CreatedResource>();
  readonly #requireScope: ScopeGuard;
  readonly #rules: Suite["writeRules"];
  readonly #scope: WriteScope;
  readonly #unusedKinds: string[];

  /** `confirmedKinds` has the kind of each resource that the user has agreed to, once for each. */
  constructor(
    rules: Suite["writeRules"],
    confirmedKinds: readonly string[],
    scope: Omit<WriteScope, "isCreated">,
    requireScope: ScopeGuard,
  ) {
    this.#requireScope = requireScope;
    this.#rules = rules;
    this.#unusedKinds = [...confirmedKinds];
    this.#scope = { ...scope, isCreated: (id) => this.#createdIds.has(id) };
  }

  /** Calls `send` if the rules allow the write, and records what it creates or removes. Throws otherwise. */
  async guardWrite(
    { endpoint, request, identity }: { endpoint: string; request: ApiRequest; identity: Identity },
    send: () => Promise<unknown>,
  ): Promise<unknown> {
    const rule = this.#rules[endpoint];
    const creation = rule?.creates;
    if (!rule?.isAllowed(request, this.#scope) || (creation && !this.#unusedKinds.includes(creation.kind))) {
      throw new CheckError("write_refused", endpoint);
    }
    if (!creation) {
      const removedId = rule.removes && request.path?.[rule.removes];
      const resource = this.remaining.values().find(({ id }) => id !== undefined && id === removedId);
      return resource ? this.#sendRemoval(resource, send) : send();
    }
    const { kind, idPath, getRemoval } = creation;
    // A check can create as another identity than the first, whose scopes were not checked before the confirmation.
    const [removalEndpoint] = getRemoval("", request);
    this.#requireScope(removalEndpoint, identity);
    this.#unusedKinds.splice(this.#unusedKinds.indexOf(kind), 1);
    const reply = await send().catch((error) => {
      if (error instanceof ToolError && error.info.subtype !== "outcome_unknown") this.#unusedKinds.push(kind);
      else this.remaining.add({ kind, identity });
      throw error;
    });
    const id = getByPath(reply, idPath.split("."));
    if (typeof id !== "string" || !id) this.remaining.add({ kind, identity });
    // A replayed idempotency key returns the id of a resource that is already recorded.
    else if (!this.#createdIds.has(id)) {
      this.#createdIds.add(id);
      this.remaining.add({ kind, identity, id, removal: getRemoval(id, request) });
    }
    return reply;
  }

  async #sendRemoval(resource: CreatedResource, send: () => Promise<unknown>): Promise<unknown> {
    try {
      const reply = await send();
      this.remaining.delete(resource);
      return reply;
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (error.info.subtype === "outcome_unknown") this.#possiblyRemoved.add(resource);
      if (error.info.category === "not_found" && this.#possiblyRemoved.has(resource)) this.remaining.delete(resource);
      resource.removalError = error.info;
      throw error;
    }
  }
}
