import { createErrorFactory } from "../../core/errors.ts";
import { isWriteStep, type Step } from "../../core/plan.ts";
import { getSettingName } from "../../core/settings.ts";
import type { ProviderProfile } from "../../declaration/profile.ts";
import { isRecord } from "../../utils/json.ts";
import type { CallContext, ExecutionState } from "../context.ts";

/** Returns the ids of the resources that the write steps name. An id may be a reference to a created resource. */
export function listTargets(steps: readonly Step[], { targetFields }: ProviderProfile): string[] {
  const requestParts = steps.filter(isWriteStep).flatMap(({ request }) => [request.path, request.query, request.body]);
  const ids = requestParts.filter(isRecord).flatMap((part) => targetFields.flatMap((field) => part[field] ?? []));
  return [...new Set(ids.map(String))].filter(Boolean);
}

/** Returns the `targets` of a plan. They omit the resources that it creates. */
export function collectTargets(
  { steps, nonce }: { steps: readonly Step[]; nonce: string },
  { targets, aliases }: ExecutionState,
  profile: ProviderProfile,
): string[][] {
  const listIds = (selected: readonly Step[]): string[] =>
    [...new Set([...targets, ...listTargets(selected, profile)])].filter((id) => id && !id.includes(nonce));
  // Only a later step, such as an upload, may name no resource.
  if (listIds(steps.filter(isWriteStep).slice(0, 1)).length === 0) return [];
  return listIds(steps).map((id) => [id, aliases.get(id) ?? []].flat());
}

/** Throws unless each of `targets` is in the `writeTargets` of both the app and the caller. */
export function checkTargets(targets: readonly string[][], { targetAllowlists, app: { profile } }: CallContext): void {
  if (targetAllowlists.length === 0) return;
  const deniedIds = targets
    .filter((ids) => !targetAllowlists.every((allowlist) => ids.some((id) => allowlist.includes(id))))
    .map(([id]) => id);
  if (targets.length > 0 && deniedIds.length === 0) return;
  const cause = deniedIds.length > 0
    ? `${deniedIds.join(", ")} is not among them`
    : "this write has no identifiable target";
  throw createErrorFactory("policy", "target_not_allowed")(
    `Writes are limited to listed resources, and ${cause}.`,
    `Nothing was written. The operator sets the list, in ${getSettingName(profile, "writeTargets")} or for the caller.`,
  );
}
