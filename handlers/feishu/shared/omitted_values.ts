import { invalid } from "../../../src/core/errors.ts";

/** Guards a write that replaces a whole resource. Throws if it would lose `lostNames`, unless the caller allows that. */
export function assertNothingDiscarded(
  lostNames: readonly string[],
  { discard_omitted }: { discard_omitted?: boolean },
  reason: string,
): void {
  if (lostNames.length === 0 || discard_omitted) return;
  throw invalid(
    `${reason}, so the current values of these omitted arguments would be lost: ${lostNames.join(", ")}.`,
    "Pass the values to keep. To discard the others, set discard_omitted to true.",
    { would_lose: lostNames },
  );
}
