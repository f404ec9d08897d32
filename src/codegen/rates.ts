/**
 * Checks the `rates` export of a platform's curation, and compiles it into the specs of the endpoints.
 * @module
 */
import type { RateLimit, RateLimitSpec, RateWindow } from "../declaration/mod.ts";
import { suggestName } from "../utils/suggestions.ts";
import { isInheritedDeclaration } from "./base.ts";
import { Diagnostics, type ErrorReporter } from "./diagnostics.ts";
import { resolveRequestField } from "./endpoints.ts";
import { sortEntries } from "./shape.ts";
import type { CompileContext } from "./tools.ts";

type RateContext = Pick<CompileContext, "methods" | "curation" | "endpoints">;

const WINDOW_SECONDS = [["perSecond", 1], ["perMinute", 60], ["perHour", 3600]] as const;

function compileWindows(limit: RateLimit, reportError: ErrorReporter): RateWindow[] {
  const windows = WINDOW_SECONDS.flatMap(([field, seconds]) => {
    const count = limit[field];
    if (count === undefined) return [];
    if (!Number.isInteger(count) || count < 1) {
      reportError("contradiction", `\`${field}\` is ${count}.`, "Use a positive integer.");
    }
    return [{ count, seconds }];
  });
  if (windows.length === 0) {
    reportError("missingFacts", "The rate limit has no window.", "Set `perSecond`, `perMinute` or `perHour`.");
  }
  return windows;
}

/** Expands `a.{b,c}` to `a.b` and `a.c`. */
function expandBraces(pattern: string): string[] {
  const [, prefix, names] = /^(.*)\{(.*)\}$/.exec(pattern) ?? [];
  return names?.split(",").map((name) => prefix + name.trim()) ?? [pattern];
}

/** Returns the ids that `patterns` match. Each must be a declared endpoint or a method of the SDK. */
function resolveEndpointIds(
  patterns: readonly string[],
  { methods, curation }: RateContext,
  reportError: ErrorReporter,
): Set<string> {
  const knownIds = new Set([...curation.endpoints.keys(), ...methods.keys()]);
  return new Set(
    patterns.flatMap(expandBraces).flatMap((pattern) => {
      if (knownIds.has(pattern)) return [pattern];
      const ids = pattern.endsWith("*") ? [...knownIds].filter((id) => id.startsWith(pattern.slice(0, -1))) : [];
      if (ids.length === 0) {
        const fix = suggestName(pattern, [...knownIds]) || "Remove it.";
        reportError("unknownMethod", `${pattern} matches no declared endpoint and no method of the SDK.`, fix);
      }
      return ids;
    }),
  );
}

/** Sets `rates` in the spec of each endpoint that a declared limit applies to. */
export async function applyRateLimits(context: RateContext, diagnostics: Diagnostics): Promise<void> {
  for (const [name, declaration] of sortEntries(context.curation.rates)) {
    const { file, value: limit } = declaration;
    // An inherited limit may name a method or a field that the project's SDK version lacks. It then does not apply.
    const collector = isInheritedDeclaration(declaration) ? new Diagnostics() : diagnostics;
    await collector.captureErrors(file, name, (reportError) => {
      const { shared, separator } = limit;
      const windows = compileWindows(limit, reportError);
      if (separator && !limit.keyField) {
        reportError("contradiction", "`separator` is set without `keyField`.", "Set `keyField`, or remove it.");
      }
      for (const id of resolveEndpointIds(limit.endpoints, context, reportError)) {
        const endpoint = context.endpoints.get(id);
        if (!endpoint) continue;
        const reportFieldError: ErrorReporter = (kind, problem, fix) => reportError(kind, `${id}: ${problem}`, fix);
        const keyField = limit.keyField
          ? resolveRequestField(endpoint.request, limit.keyField, reportFieldError)
          : undefined;
        if (limit.keyField && !keyField) continue;
        const spec: RateLimitSpec = { name, windows, shared, keyField, separator };
        endpoint.spec.rates = [...endpoint.spec.rates ?? [], spec];
      }
    });
  }
}
