import type { Risk } from "../../declaration/tools.ts";
import { computeFingerprint } from "../../utils/digest.ts";
import type { MountSettings } from "./options.ts";

const MAX_WIRE_NAME_LENGTH = 40;

/**
 * Returns the dotted local name of a remote tool. If `remoteName` is too long or has characters that model providers
 * reject, it is truncated and suffixed with its own fingerprint, so the result never depends on the other tools.
 */
export function toLocalName(prefix: string, remoteName: string): string {
  const maxLength = MAX_WIRE_NAME_LENGTH - prefix.length - 1;
  if (/^[\w-]+$/.test(remoteName) && remoteName.length <= maxLength) return `${prefix}.${remoteName}`;
  const suffix = `_${computeFingerprint(remoteName)}`;
  return `${prefix}.${remoteName.replace(/[^\w-]/g, "_").slice(0, maxLength - suffix.length)}${suffix}`;
}

/** Returns the risk that the settings assign to the tool with the local name `name`, or undefined if it is disabled. */
export function getConfiguredRisk(
  name: string,
  { prefix, readTools, writeTools, highRiskTools }: MountSettings,
): Risk | undefined {
  const isListedIn = (list: readonly string[]): boolean =>
    list.some((remoteName) => toLocalName(prefix, remoteName) === name);
  if (isListedIn(readTools)) return "read";
  if (isListedIn(highRiskTools)) return "high-risk-write";
  if (isListedIn(writeTools.filter((entry) => entry.startsWith("-")).map((entry) => entry.slice(1)))) return;
  if (writeTools.includes("*") || isListedIn(writeTools)) return "write";
}

/** Returns the remote names that the settings list explicitly, without wildcards and exclusions. */
export const listConfiguredNames = ({ readTools, writeTools, highRiskTools }: MountSettings): string[] =>
  [...readTools, ...writeTools, ...highRiskTools].filter((entry) => !/^[-*]/.test(entry));
