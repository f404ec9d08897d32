import { type EndpointSpec, type Identity, RISKS, type ToolDeclaration } from "../declaration/mod.ts";
import type { ErrorReporter } from "./diagnostics.ts";

const splitWords = (name: string): string[] => name.split(/[._]|(?=[A-Z])/).map((word) => word.toLowerCase());

/** Reports a declared `effect` that is lower than `endpoints` imply, or a write that has no write endpoint. */
export function checkRisk(
  tool: ToolDeclaration,
  endpoints: readonly EndpointSpec[],
  { dangerWords, reportError }: { dangerWords: readonly string[]; reportError: ErrorReporter },
): void {
  const writes = endpoints.filter(({ writes }) => writes);
  if (tool.effect === "read") {
    for (const { id, http } of writes) {
      const fix = "Declare the tool as a write, or set `reads` on the endpoint if it has no side effects.";
      reportError("riskTooLow", `The effect is "read", but ${id} is a ${http}.`, fix);
    }
    return;
  }
  if (writes.length === 0 && !tool.savesFiles) {
    reportError("contradiction", `The effect is "${tool.effect}", but no endpoint is a write.`, 'Declare "read".');
  }
  const highRiskEndpoint = writes.find(({ id, http }) =>
    http === "DELETE" || splitWords(id).some((word) => dangerWords.includes(word))
  );
  if (highRiskEndpoint && RISKS.indexOf(tool.effect) < RISKS.indexOf("high-risk-write") && !tool.lowerRisk) {
    const fix = 'Declare "high-risk-write", or give the reason in `lowerRisk`.';
    reportError("riskTooLow", `${highRiskEndpoint.id} makes the tool high risk.`, fix);
  }
}

/** Returns true if `tool` may modify or delete existing data. */
export function isDestructive(tool: ToolDeclaration, calls: readonly EndpointSpec[]): boolean {
  if (tool.effect !== "read" && tool.destructive !== undefined) return tool.destructive;
  return tool.effect === "high-risk-write" || (tool.effect === "write" && tool.savesFiles) ||
    calls.some(({ id, http, writes }) => writes && (http !== "POST" || /update|move|set|patch/.test(id.toLowerCase())));
}

/** Returns the identities that all of `calls` support, restricted to `tool.identities` if that is set. */
export function resolveIdentities(
  tool: ToolDeclaration,
  calls: readonly EndpointSpec[],
  reportError: ErrorReporter,
): Identity[] {
  const findUnsupportedCall = (identity: Identity): EndpointSpec | undefined =>
    calls.filter(({ id }) => tool.calls.includes(id) || tool.callsAs?.[identity].includes(id))
      .find(({ identities }) => !identities.includes(identity));
  for (const identity of tool.identities ?? Object.keys(tool.callsAs ?? {}) as Identity[]) {
    const call = findUnsupportedCall(identity);
    if (call) {
      reportError(
        "unsupportedIdentity",
        `${call.id} does not accept a ${identity} token.`,
        `Remove "${identity}" from \`identities\`.`,
      );
    }
  }
  const allowedIdentities = (tool.identities ?? ["tenant", "user"] as const).filter((identity) =>
    !findUnsupportedCall(identity)
  );
  if (allowedIdentities.length === 0 && !tool.identities) {
    reportError(
      "unsupportedIdentity",
      "No identity is accepted by every endpoint in `calls`.",
      "Split the tool, or move a call to `lookups`.",
    );
  }
  return allowedIdentities;
}
