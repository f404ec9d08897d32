import { extractRoutingLine, type PlatformManifest, type Schema } from "../../declaration/compiled.ts";
import { RISKS } from "../../declaration/tools.ts";
import { type Envelope, getEnvelopeFacts, groupEnvelopesByDomain } from "./envelope.ts";
import { formatCode, formatPage, formatTable } from "./markdown.ts";

/** Describes a parameter's type in a few words. */
export function formatSchemaType({ type, enum: choices, items, properties }: Schema): string {
  if (items) return `list of ${formatSchemaType(items)}`;
  if (properties) {
    return `{ ${
      Object.entries(properties).map(([name, property]) => `${name}: ${formatSchemaType(property)}`).join(", ")
    } }`;
  }
  return choices?.join(" / ") ?? type!;
}

function createToolRow(tool: Envelope): string[] {
  const { risk, identities, calls, presets, extra_scopes: toolScopes = [] } = getEnvelopeFacts(tool);
  const requiredCalls = calls.filter(({ lookup }) => !lookup);
  const scopes = requiredCalls.flatMap(({ scopes, user_scopes = scopes, extra_scopes, identities: callIdentities }) =>
    identities.filter((identity) => callIdentities.includes(identity)).flatMap((
      identity,
    ) => [...(identity === "user" ? user_scopes : scopes).slice(0, 1), ...extra_scopes?.[identity] ?? []])
  );
  return [
    formatCode(tool.name) + (requiredCalls.some(({ unconfirmed }) => unconfirmed) ? " †" : ""),
    tool.description.split(/(?<=\.) /)[0],
    risk,
    identities.join(", "),
    [...new Set([...scopes, ...toolScopes])].map(formatCode).join(" "),
    presets.map((preset) => `@${preset}`).join(" "),
  ];
}

/** Returns a row for each write tool: whether `undo_write` reverses it, and what is restored. */
function createUndoRows({ tools, documentation }: PlatformManifest): string[][] {
  return tools.filter(({ name, risk }) => risk !== "read" && !documentation.tools[name].role)
    .map(({ name, undo, undoCalls }) => [
      formatCode(name),
      undoCalls ? "yes" : "no",
      undoCalls ? documentation.tools[name].undoEffect ?? (undo || "") : undo || "Cannot be undone",
    ]);
}

/** Renders the tool reference: each tool's risk, identities, scopes and undo, and the decision for each API area. */
export function renderReference(manifest: PlatformManifest): string {
  const { platform, tools, documentation } = manifest;
  const domains = groupEnvelopesByDomain(manifest);
  const counts = RISKS.map((risk) => `${tools.filter((tool) => tool.risk === risk).length} ${risk}`).join(", ");
  const unconfirmedRows = Object.entries(documentation.endpoints).flatMap(([id, endpoint]) =>
    endpoint.unconfirmed ? [[formatCode(id), endpoint.unconfirmed]] : []
  );
  const decisionRows = Object.entries(documentation.decisions).map((
    [name, { state, reason = "" }],
  ) => [name, state, reason]);
  const undoRows = createUndoRows(manifest);
  return formatPage(
    `# Tools of ${platform}`,
    `${tools.length} tools in ${domains.length} domains: ${counts}. The scopes are the narrowest for each tool's own ` +
      "calls; resolving names and links requires a few more, and `export scopes` prints the full list for a tool " +
      "set. Parameters are documented in the skills next to this file. † marks an unconfirmed endpoint contract.",
    ...domains.flatMap(([domain, tools]) => [
      `## ${domain}`,
      extractRoutingLine(documentation.guides[domain]),
      formatTable(["Tool", "Summary", "Risk", "Identities", "Scopes", "Presets"], tools.map(createToolRow)),
    ]),
    ...undoRows.length > 0
      ? [
        "## Undo",
        `For a write that ${formatCode(`${platform}.undo_write`)} reverses, the last column states what it restores. ` +
        "For any other write, it states how to reverse the write by other means, if that is possible.",
        formatTable(["Tool", formatCode("undo_write"), "Undo"], undoRows),
      ]
      : [],
    ...unconfirmedRows.length > 0
      ? ["## Unconfirmed", formatTable(["Endpoint", "Source and caveats"], unconfirmedRows)]
      : [],
    ...decisionRows.length > 0
      ? ["## Areas of the API", formatTable(["Area", "Decision", "Reason"], decisionRows)]
      : [],
  );
}
