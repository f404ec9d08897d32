import {
  isRecord,
  type Path,
  RISKS,
  type ToolDocumentation,
  type ToolSpec,
  type UnknownRecord,
} from "../../declaration/mod.ts";
import { type Envelope, getEnvelopeFacts } from "../reports/envelope.ts";
import { compareCalls } from "./calls.ts";
import { type Change, compareFields, compareSets, type FieldRules, formatPath, type SetRule } from "./changes.ts";
import { compareParameters } from "./parameters.ts";
import { compareResults } from "./results.ts";
import { isSameJson } from "../../utils/json.ts";

const TOOL_RULES: FieldRules<ToolSpec> & FieldRules<ToolDocumentation["tools"][string]> = {
  title: { label: "title", widens: false },
  destructive: { label: "destructive flag", widens: (_, after) => !after },
  local: { label: "local flag", widens: true },
  preferredLookups: { label: "lookups as the preferred identity", widens: true },
  savesFiles: { label: "local file saving", widens: true },
  extraScopes: { label: "extra scopes", widens: true },
  undoCalls: { label: "undo endpoints", widens: true },
  undoEffect: { label: "undo effect", widens: false },
  undo: { label: "undo text", widens: false },
  oneOf: { label: "exactly-one-of groups", widens: true },
  someOf: { label: "at-least-one-of groups", widens: true },
  mask: { label: "update mask field", widens: true, format: formatPath },
  from: { label: "result source", widens: true, format: formatPath },
  list: { label: "list source", widens: true, format: formatPath },
  events: { label: "events", widens: true },
  long: { label: "paginated text field", widens: false },
  partialIf: {
    label: "partial-failure fields",
    widens: false,
    format: (paths: Path[]) => paths.map(formatPath).join(", "),
  },
  uses: { label: "handler, codecs and views", widens: true },
  role: { label: "discovery role", widens: true },
  needs: { label: "host requirement", widens: true },
  keywords: { label: "keywords", widens: false },
  example: { label: "example", widens: false },
  lowerRisk: { label: "reason for lower risk", widens: false },
  affordance: { label: "affordance", widens: false },
};

const PRESET_RULE: SetRule<Envelope> = {
  getMembers: (tool) => getEnvelopeFacts(tool).presets,
  addedText: "now in the preset",
  removedText: "no longer in the preset",
  widensOn: "addition",
};

function* compareRisks(before: Envelope, after: Envelope): Generator<Change> {
  const [oldRisk, newRisk] = [before, after].map((tool) => getEnvelopeFacts(tool).risk);
  if (oldRisk === newRisk) return;
  const isLowered = RISKS.indexOf(newRisk) < RISKS.indexOf(oldRisk);
  yield { widens: isLowered, description: `risk ${isLowered ? "lowered" : "raised"} from ${oldRisk} to ${newRisk}` };
}

function listLeafValues(source: UnknownRecord = {}, prefix = ""): [path: string, value: unknown][] {
  return Object.entries(source).flatMap(([key, value]) =>
    isRecord(value) && Object.keys(value).length > 0
      ? listLeafValues(value, `${prefix}${key}.`)
      : [[prefix + key, value] as [string, unknown]]
  );
}

function compareFixedValues(before: Envelope, after: Envelope): Iterable<Change> {
  const [oldValues, newValues] = [before, after].map((tool) =>
    Object.fromEntries(listLeafValues(getEnvelopeFacts(tool).fixed))
  );
  return compareFields(oldValues, newValues, { prefix: "fixed value " });
}

/** The envelope keys that have a comparison function of their own. All others are compared by `TOOL_RULES`. */
const COMPARATORS: [keys: string[], compare: (before: Envelope, after: Envelope) => Iterable<Change>][] = [
  [["risk"], compareRisks],
  [["identities", "calls"], compareCalls],
  [["presets"], (before, after) => compareSets(before, after, [PRESET_RULE])],
  [["output_schema", "sources", "returns", "header"], compareResults],
  [["description"], (_, after) => [{ widens: false, description: `description is now "${after.description}"` }]],
  [["parameters", "params"], compareParameters],
  [["fixed"], compareFixedValues],
];

const flattenEnvelope = (tool: Envelope): UnknownRecord => ({
  ...Object.fromEntries(Object.entries(tool).filter(([key]) => !key.startsWith("x-"))),
  ...getEnvelopeFacts(tool),
});

/** Compares two envelopes of one tool. `undefined` means that the tool does not exist on that side. */
export function* compareTools(before: Envelope | undefined, after: Envelope | undefined): Generator<Change> {
  if (!after) return yield { widens: false, description: "tool removed" };
  if (!before) return yield { widens: true, description: `tool added (${getEnvelopeFacts(after).risk})` };
  const [oldFields, newFields] = [before, after].map(flattenEnvelope);
  for (const [keys, compare] of COMPARATORS) {
    const changedKeys = keys.filter((key) => !isSameJson(oldFields[key], newFields[key]));
    if (changedKeys.length === 0) continue;
    const changes = [...compare(before, after)];
    // A difference that `compare` does not describe, such as a new order, still has to be reported.
    yield* changes.length > 0 ? changes : [{ widens: true, description: `${changedKeys.join(" and ")} changed` }];
  }
  const comparedKeys = Object.fromEntries(COMPARATORS.flatMap(([keys]) => keys).map((key) => [key, null]));
  yield* compareFields(oldFields, newFields, { rules: { ...TOOL_RULES, ...comparedKeys } });
}
