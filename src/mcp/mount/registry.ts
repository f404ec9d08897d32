import type { Risk } from "../../declaration/tools.ts";
import type { LoadedTool } from "../../core/provider.ts";
import { findFreeformProblems } from "../../pipeline/arguments.ts";
import { scanForInjection } from "../../pipeline/output/scan.ts";
import { computeDigest } from "../../utils/digest.ts";
import type { AppSettings } from "../../core/settings.ts";
import type { RemoteToolDefinition } from "./connection.ts";
import { getConfiguredRisk, listConfiguredNames, toLocalName } from "./names.ts";
import type { MountSettings } from "./options.ts";

/** One tool of a mounted server, with the details that the host needs to review it. */
export interface MountedTool {
  /** The tool's name on the server, which `MountOptions` uses. */
  remoteName: string;
  /** The dotted local name. */
  name: string;
  /** The SHA-256 of `definition`, in hex. */
  digest: string;
  /** `held` means quarantined until the host accepts `digest`. `unusable` means that the definition is unsupported. */
  state: "on" | "off" | "held" | "unusable";
  /** The reason for the state `held` or `unusable`. */
  reason?: string;
  /** Undefined if the tool is not enabled. */
  risk?: Risk;
  /** The fields of the server's definition that `digest` covers. */
  definition: Record<string, unknown>;
}

/** A remote tool. `tool` is set if `state` is `on`. */
export type RegistryEntry = MountedTool & { tool?: LoadedTool };

/** Creates a tool from `definition`. Throws if its input schema is unsupported. */
export type ToolFactory = (
  definition: RemoteToolDefinition,
  metadata: { name: string; risk: Risk; digest: string },
) => LoadedTool;

const DIGEST_FIELDS = ["name", "title", "description", "inputSchema", "outputSchema", "annotations"];

/** Tracks a server's tools, and which of their definitions the host has accepted. */
export class RemoteToolRegistry {
  readonly settings: MountSettings;
  readonly contentScan: AppSettings["contentScan"];
  readonly createTool: ToolFactory;
  /** Sorted by name. Undefined until the first `updateTools`. */
  entries?: readonly RegistryEntry[];
  /** The digests from `pins` and `acceptDigest`, by remote name. */
  readonly #acceptedDigests: Map<string, string>;
  /** The digests that are trusted on first use, by remote name. */
  readonly #firstSeenDigests = new Map<string, string>();

  constructor(
    settings: MountSettings,
    contentScan: AppSettings["contentScan"],
    createTool: ToolFactory,
  ) {
    this.settings = settings;
    this.contentScan = contentScan;
    this.createTool = createTool;
    this.#acceptedDigests = new Map(Object.entries(settings.pins ?? {}));
  }

  #getQuarantineReason({ remoteName, digest, definition }: RegistryEntry): string | undefined {
    const trustedDigest = this.#acceptedDigests.get(remoteName) ?? this.#firstSeenDigests.get(remoteName);
    if (trustedDigest !== undefined && trustedDigest !== digest) return "its definition has changed";
    if (trustedDigest !== undefined) return;
    if (this.settings.pins) return "it has no entry in pins";
    // Otherwise a server could bypass the quarantine by renaming a changed tool.
    if (this.entries && !listConfiguredNames(this.settings).includes(remoteName)) {
      return "it was added after the first listing";
    }
    const isSuspicious = findFreeformProblems(definition).some((problem) => problem.forbiddenCharacter) ||
      (this.contentScan !== "off" && scanForInjection(JSON.stringify(definition)).length > 0);
    if (isSuspicious) return "its definition has hidden characters, or text that looks like instructions";
    this.#firstSeenDigests.set(remoteName, digest);
  }

  #evaluateTool(entry: RegistryEntry, hasDuplicateName: boolean): RegistryEntry {
    const { name, risk, digest } = entry;
    if (!risk) return entry;
    if (!digest) return { ...entry, state: "unusable", reason: "its definition is nested too deeply" };
    if (hasDuplicateName) return { ...entry, state: "unusable", reason: "another tool has the same name" };
    const quarantineReason = this.#getQuarantineReason(entry);
    if (quarantineReason) return { ...entry, state: "held", reason: quarantineReason };
    try {
      const cachedTool = this.entries?.find((previous) => previous.digest === digest)?.tool;
      return {
        ...entry,
        state: "on",
        tool: cachedTool ?? this.createTool(entry.definition as RemoteToolDefinition, { name, risk, digest }),
      };
    } catch (error) {
      return {
        ...entry,
        state: "unusable",
        reason: `its input schema is unsupported, because ${(error as Error).message}`,
      };
    }
  }

  #evaluateTools(entries: readonly RegistryEntry[]): readonly RegistryEntry[] {
    const entriesByName = Map.groupBy(entries, ({ name }) => name);
    return this.entries = entries.map(({ tool: _tool, reason: _reason, ...entry }) =>
      this.#evaluateTool({ ...entry, state: "off" }, entriesByName.get(entry.name)!.length > 1)
    );
  }

  /** Replaces `entries` with the server's current `definitions`, and evaluates each one. */
  async updateTools(definitions: readonly RemoteToolDefinition[]): Promise<readonly RegistryEntry[]> {
    const entries = await Promise.all(definitions.map(async (fullDefinition): Promise<RegistryEntry> => {
      const definition = Object.fromEntries(
        Object.entries(fullDefinition).filter(([key]) => DIGEST_FIELDS.includes(key)),
      );
      const name = toLocalName(this.settings.prefix, fullDefinition.name);
      const risk = getConfiguredRisk(name, this.settings);
      // A definition that is nested too deeply to serialize gets no digest, and must not fail the others.
      const digest = await computeDigest(definition).catch(() => "");
      return {
        remoteName: fullDefinition.name,
        name,
        risk,
        digest,
        state: "off",
        definition: digest ? definition : {},
      };
    }));
    return this.#evaluateTools(entries.sort((a, b) => a.name < b.name ? -1 : 1));
  }

  acceptDigest(remoteName: string, digest: string): void {
    this.#acceptedDigests.set(remoteName, digest);
    if (this.entries) this.#evaluateTools(this.entries);
  }
}
