import type { AlertKind } from "../../../../src/markdown/tree.ts";

/** The `background_color` of the callout for each alert: light blue, green, purple, yellow and red. */
export const ALERT_COLORS: Record<AlertKind, number> = { note: 5, tip: 4, important: 6, warning: 3, caution: 1 };

/** Returns the first line of the alert for a callout with the background `color`. */
export function getAlertMarker(color?: number): string {
  const [kind = "note"] = Object.entries(ALERT_COLORS).find(([, alertColor]) => alertColor === color) ?? [];
  return `[!${kind.toUpperCase()}]`;
}
