import type { ToolProvider } from "../../core/provider.ts";
import type { EndpointSpec } from "../../declaration/compiled.ts";
import type { CallContext } from "../context.ts";

/** The lifetime of a pending approval. */
export const APPROVAL_TTL_MS = 10 * 60_000;

/** The tip of a call that returns before its approval card is decided. */
export const CARD_TIP = "Ask the approver to decide on the card in their chat with the app. A reply or a reaction " +
  "does not approve. Then repeat this call with the same arguments.";

type CardApp = Pick<ToolProvider, "profile" | "settings">;

export const supportsCards = ({ profile, settings }: CardApp): boolean =>
  settings.events !== "off" && profile.loadApprovalCardFormat !== undefined;

const sendsCards = (app: CardApp): boolean => supportsCards(app) && Boolean(app.settings.approver);

/** Returns the endpoints that `app` calls for approval cards, or an empty array if it sends none. */
export const loadCardEndpoints = async (app: CardApp): Promise<readonly EndpointSpec[]> =>
  sendsCards(app) ? (await app.profile.loadApprovalCardFormat!()).endpoints : [];

/** Returns the caller's app that sends approval cards. It also sends those for the caller's other providers. */
export const findCardSender = ({ availableTools }: CallContext): ToolProvider | undefined =>
  availableTools.providers.find(sendsCards);

/** Returns true for `high-risk-write`, and for `write` unless `approval` is `"host"`. Returns false for a dry run. */
export function requiresApproval(
  { app, tool: { spec: { risk } }, args }: Pick<CallContext, "app" | "tool" | "args">,
): boolean {
  return risk !== "read" && !args.dry_run && !(risk === "write" && app.settings.approval === "host");
}
