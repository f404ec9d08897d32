import type { Diagnostics } from "./diagnostics.ts";
import type { Surface } from "./surface.ts";

export const getApiArea = (endpoint: string): string => endpoint.split(".")[0];

/**
 * Checks that every API area has a decision, and that tools call exactly the curated areas. Does nothing if no decision
 * is declared.
 */
export function checkDecisions({ curation: { decisions }, methods, tools }: Surface, diagnostics: Diagnostics): void {
  const [firstDecision] = decisions.values();
  if (!firstDecision) return;
  const toolNameByArea = new Map(
    tools.flatMap(({ spec }) => [...spec.calls, ...spec.lookups].map((id) => [getApiArea(id), spec.name])),
  );
  for (const area of new Set([...decisions.keys(), ...[...methods.keys()].map(getApiArea), ...toolNameByArea.keys()])) {
    const reportError = diagnostics.createReporter(firstDecision.file, area);
    const decision = decisions.get(area)?.value;
    const toolName = toolNameByArea.get(area);
    if (!decision) reportError("invalidDecision", "The API area has no decision.", "Add it to the `decisions` export.");
    else if (decision.state === "curated" && !toolName) {
      reportError("invalidDecision", "No tool calls this curated API area.", "Mark it deferred.");
    } else if (decision.state !== "curated" && toolName) {
      reportError(
        "invalidDecision",
        `The API area is ${decision.state}, but ${toolName} calls it.`,
        "Remove the tool, or change the decision.",
      );
    }
  }
}
